//! What taking each option removes from a state. A row is worked out when it is first wanted, from
//! the same option's row in the pack above, and at the top from the matrix.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rustc_hash::FxHashMap;

use super::pack::{Pack, extract};
use crate::base::Lists;
use crate::data::matrix::Matrix;
use crate::engine::cover::set::ones;

/// The most words of rows that one pack keeps.
const CACHE_WORDS: usize = 1 << 17;

#[derive(Default)]
struct Cache {
    words: usize,
    width: usize,
    /// The option whose row is in each slot. Their number is a power of two.
    tags: Vec<u32>,
    rows: Vec<u64>,
    /// The state above that was packed, and each option's place in it.
    kept: Vec<u64>,
    places: Vec<u32>,
}

impl Cache {
    #[inline(always)]
    fn reset(&mut self, pack: &Pack) {
        (self.words, self.width) = (pack.words, pack.width());
        let slots = pack.options.len().min(CACHE_WORDS / self.width).next_power_of_two();
        self.tags.clear();
        self.tags.resize(slots, u32::MAX);
        if self.rows.len() < slots * self.width {
            self.rows = vec![0; slots * self.width];
        }
    }
}

pub(super) struct Rows {
    /// One for each pack.
    caches: Vec<Cache>,
    /// A row for each item, and for each of its colours: what holding it removes.
    removals: Vec<u64>,
    /// Each option's removals.
    kinds: Lists<u32>,
}

impl Rows {
    pub(super) fn new(matrix: &Matrix, items: &[u32], pack: &Pack, depth: usize) -> Self {
        let (width, item_count) = (pack.width(), matrix.items().len());
        let mut removals = vec![0; item_count * width];
        let mut kinds = Lists::default();
        let mut colours = FxHashMap::default();
        for (option, entries) in matrix.options().enumerate() {
            let (word, bit) = (option / 64, 1 << (option % 64));
            kinds.push(entries.iter().map(|entry| {
                let mut kind = entry.item as usize;
                if matrix.item(entry.item).bounds().1 == 1 {
                    removals[kind * width + word] |= bit;
                }
                if entry.colour > 0 {
                    kind = *colours.entry(*entry).or_insert(removals.len() / width);
                    removals.resize(removals.len().max((kind + 1) * width), 0);
                    removals[kind * width + word] |= bit;
                }
                kind as u32
            }));
        }
        for (entry, kind) in colours {
            for word in 0..pack.words {
                removals[kind * width + word] ^= removals[entry.item as usize * width + word];
            }
        }
        for (lane, &item) in items.iter().enumerate() {
            removals[item as usize * width + pack.words + lane / 64] = 1 << (lane % 64);
        }
        let mut caches: Vec<Cache> = (0..depth).map(|_| Cache::default()).collect();
        caches[0].reset(pack);
        Self { caches, removals, kinds }
    }

    /// Forgets the rows at `depth`, where `pack` was just made from `state`.
    #[inline(always)]
    pub(super) fn repacked(&mut self, depth: usize, pack: &Pack, state: &[u64]) {
        let words = self.caches[depth - 1].words;
        let cache = &mut self.caches[depth];
        cache.reset(pack);
        cache.kept.clear();
        cache.kept.extend_from_slice(state);
        cache.places.clear();
        for place in ones(&state[..words]) {
            cache.places.push(place as u32);
        }
    }

    #[inline(always)]
    pub(super) fn get<S: Simd>(&mut self, simd: S, depth: usize, option: usize) -> &[u64] {
        let tags = &self.caches[depth].tags;
        let slot = option & (tags.len() - 1);
        if tags[slot] != option as u32 {
            work_out(simd, self, depth, option, slot);
        }
        let cache = &self.caches[depth];
        &cache.rows[slot * cache.width..][..cache.width]
    }
}

#[simd]
#[inline(never)]
fn work_out<S: Simd>(simd: S, rows: &mut Rows, depth: usize, option: usize, slot: usize) {
    let place = rows.caches[depth].places.get(option).map(|&place| place as usize);
    if let Some(place) = place {
        rows.get(simd, depth - 1, place);
    }
    let (above, rest) = rows.caches.split_at_mut(depth);
    let cache = &mut rest[0];
    cache.tags[slot] = option as u32;
    let row = &mut cache.rows[slot * cache.width..][..cache.width];
    if let Some((above, place)) = above.last().zip(place) {
        let old = &above.rows[(place & (above.tags.len() - 1)) * above.width..][..above.width];
        let (options, items) = row.split_at_mut(cache.words);
        squeeze(simd, &old[..above.words], &cache.kept[..above.words], options);
        squeeze(simd, &old[above.words..], &cache.kept[above.words..], items);
    } else {
        row.fill(0);
        row[option / 64] = 1 << (option % 64);
        for &kind in &rows.kinds[option] {
            let removal = &rows.removals[kind as usize * cache.width..];
            row.iter_mut().zip(removal).for_each(|(word, removed)| *word |= removed);
        }
    }
}

/// Writes the bits of `set` that lie under `masks`, moved together.
#[inline(always)]
fn squeeze<S: Simd>(simd: S, set: &[u64], masks: &[u64], out: &mut [u64]) {
    let (mut pending, mut filled, mut at) = (0, 0, 0);
    for (&word, &mask) in set.iter().zip(masks) {
        let (bits, length) = (extract(simd, word, mask), mask.count_ones());
        pending |= bits << filled;
        if filled + length >= 64 {
            out[at] = pending;
            (pending, at) = (bits.unbounded_shr(64 - filled), at + 1);
        }
        filled = (filled + length) % 64;
    }
    if let Some(last) = out.get_mut(at) {
        *last = pending;
    }
}
