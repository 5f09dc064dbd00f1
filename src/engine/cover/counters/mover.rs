//! Moves on one state.

use super::LONGEST_COLUMN;
use super::lists::{Part, Rows, Tables};
use crate::engine::cover::set::ones_of;

const COVERED: u8 = u8::MAX;

/// Everything that moves need but the state itself.
pub(super) struct Mover {
    pub tables: Tables,
    rows: Rows,
    pub chosen: Vec<u32>,
    /// The first `queued` are items that fell to one option or none, which each does just twice.
    queue: Vec<u16>,
    queued: usize,
    pub is_dead: bool,
    removed: Vec<Part>,
    pub work: u64,
}

impl Mover {
    pub(super) fn new(tables: Tables, options: usize) -> Self {
        let (queue, removed) =
            (vec![0; 2 * tables.items.len() + 1], vec![Part::default(); options.div_ceil(64)]);
        Self {
            tables,
            rows: Rows::new(options),
            chosen: Vec::new(),
            queue,
            queued: 0,
            is_dead: false,
            removed,
            work: 0,
        }
    }

    /// Forgets the moves so far, and looks for forced ones among these counters.
    pub(super) fn reset(&mut self, counters: &[u8]) {
        self.chosen.clear();
        (self.queued, self.is_dead) = (0, counters.contains(&0));
        for item in memchr::memchr_iter(1, counters) {
            self.queue[self.queued] = item as u16;
            self.queued += 1;
        }
        self.work += 100 + counters.len() as u64 / 16;
    }

    /// Lowers the counters of the options in the first `parts` of `removed`.
    #[inline(always)]
    fn lower(&mut self, counters: &mut [u8], mut parts: usize) {
        let (queue, removed) = (&mut self.queue[..], &mut self.removed[..]);
        let (mut queued, mut fewest, mut options) = (self.queued, COVERED, 0);
        while let Some(Part { word, bits }) = removed.get_mut(parts.wrapping_sub(1)) {
            let option = 64 * *word as usize + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            parts -= usize::from(*bits == 0);
            for &item in &self.tables.covered[option] {
                let tally = &mut counters[usize::from(item)];
                *tally -= 1;
                queue[queued] = item;
                queued += usize::from(*tally <= 1);
                fewest = fewest.min(*tally);
            }
            options += 1;
        }
        self.queued = queued;
        self.is_dead |= fewest == 0;
        self.work += 30 + 10 * options;
    }

    pub(super) fn skip(&mut self, live: &mut [u64], counters: &mut [u8], option: usize) {
        self.removed[0] = Part { word: option as u32 / 64, bits: 1 << (option % 64) };
        live[option / 64] ^= self.removed[0].bits;
        self.lower(counters, 1);
    }

    #[inline(always)]
    pub(super) fn take(&mut self, live: &mut [u64], counters: &mut [u8], option: usize) {
        self.chosen.push(option as u32);
        self.tables.covered[option].iter().for_each(|&item| counters[usize::from(item)] = COVERED);
        live[option / 64] &= !(1 << (option % 64));
        let (removed, mut parts) = (&mut self.removed[..], 0);
        for &Part { word, bits } in self.rows.get(&self.tables, option) {
            let bits = live[word as usize] & bits;
            live[word as usize] ^= bits;
            removed[parts] = Part { word, bits };
            parts += usize::from(bits != 0);
        }
        self.lower(counters, parts);
    }

    /// An item's first live option that is not before `from`.
    #[inline(always)]
    pub(super) fn next_option(&self, live: &[u64], item: usize, from: usize) -> Option<usize> {
        for &Part { word, bits } in &self.tables.sets[item] {
            for place in ones_of(live[word as usize] & bits) {
                if 64 * word as usize + place >= from {
                    return Some(64 * word as usize + place);
                }
            }
        }
        None
    }

    /// Makes every forced move. Returns whether every item still has an option.
    #[inline(always)]
    pub(super) fn settle(&mut self, live: &mut [u64], counters: &mut [u8]) -> bool {
        let mut next = 0;
        while next < self.queued && !self.is_dead {
            let item = usize::from(self.queue[next]);
            next += 1;
            if counters[item] == 1
                && let Some(only) = self.next_option(live, item, 0)
            {
                self.take(live, counters, only);
            }
        }
        self.queued = 0;
        self.work += 20 + counters.len() as u64 / 32;
        !self.is_dead
    }
}

/// The item with the fewest options in a settled state, or `None` at a solution.
pub(super) fn best_item(counters: &[u8]) -> Option<usize> {
    memchr::memchr(2, counters).or_else(|| {
        let fewest = counters.iter().fold(COVERED, |fewest, &tally| fewest.min(tally));
        memchr::memchr(fewest, counters).filter(|_| usize::from(fewest) <= LONGEST_COLUMN)
    })
}
