//! Moves and passes on one state.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16, u64x8};

use super::ITEM_BITS;
use super::pack::{LANES, Pack};
use super::rows::Rows;
use crate::engine::cover::set::ones_of;

pub(super) enum Settled {
    Dead,
    Solved,
    /// A solution, to which some live options could still be added.
    Optional,
    /// The item to branch on.
    Fork(usize),
}

/// With `COUNTED`, items may have multiplicities. With `TINY`, a set of options is one word and so
/// is a set of items, which the compiler makes the most of.
pub(super) struct Cursor<'a, S, const COUNTED: bool, const TINY: bool> {
    pub simd: S,
    pub pack: &'a Pack,
    pub depth: usize,
    pub rows: &'a mut Rows,
    pub chosen: &'a mut Vec<u32>,
    pub forced: &'a mut [u16],
    pub passes: u64,
}

impl<S: Simd, const COUNTED: bool, const TINY: bool> Cursor<'_, S, COUNTED, TINY> {
    #[inline(always)]
    pub(super) fn words(&self) -> usize {
        if TINY { 1 } else { self.pack.words }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        if TINY { 2 } else { self.pack.width() }
    }

    /// The live options of an item, in one word.
    #[inline(always)]
    pub(super) fn held(&self, state: &[u64], lane: usize, word: usize) -> u64 {
        state[word] & self.pack.columns[lane / LANES * self.words() + word].0[lane % LANES]
    }

    #[inline(always)]
    pub(super) fn option_count(&self, state: &[u64], lane: usize) -> u32 {
        let mut count = 0;
        for word in 0..self.words() {
            count += self.held(state, lane, word).count_ones();
        }
        count
    }

    #[inline(always)]
    pub(super) fn take(&mut self, state: &mut [u64], needs: &mut [[i32; LANES]], option: usize) {
        let (simd, words, width) = (self.simd, self.words(), self.width());
        self.chosen.push(self.pack.options[option]);
        let row = &self.rows.get(simd, self.depth, option)[..width];
        let removed = if COUNTED { words } else { width };
        state[..removed].iter_mut().zip(row).for_each(|(word, row)| *word &= !row);
        if !COUNTED {
            return;
        }
        for (group, (need, floor)) in needs.iter_mut().zip(&self.pack.floors).enumerate() {
            let held = mask32x16::from_bitmask(simd, group_of(&row[words..], group).into());
            let before = i32x16::load_array(simd, *need);
            let after = held.select(before - 1, before);
            *need = after.to_array();
            let full = (held & after.simd_eq(i32x16::load_array(simd, *floor))).to_bitmask();
            state[words + group / 4] &= !(full << (group % 4 * LANES));
            for lane in ones_of(full) {
                for (live, block) in
                    state[..words].iter_mut().zip(&self.pack.columns[group * words..])
                {
                    *live &= !block.0[lane % LANES];
                }
            }
        }
    }

    /// Makes every forced move.
    #[inline(always)]
    pub(super) fn settle(&mut self, state: &mut [u64], needs: &mut [[i32; LANES]]) -> Settled {
        let (state, words) = (&mut state[..self.width()], self.words());
        loop {
            if !COUNTED && state[words..].iter().all(|&open| open == 0) {
                return Settled::Solved;
            }
            if let Some(settled) = self.pass(state, needs) {
                return settled;
            }
            for group in 0..self.forced.len() {
                for lane in ones_of(self.forced[group].into()) {
                    let is_needy = match COUNTED {
                        true => needs[group][lane % LANES] > 0,
                        false => group_of(&state[words..], group) >> lane & 1 == 1,
                    };
                    if is_needy {
                        let held = |word| (word, self.held(state, group * LANES + lane, word));
                        let Some((word, bits)) = (0..words).map(held).find(|held| held.1 != 0)
                        else {
                            return Settled::Dead;
                        };
                        self.take(state, needs, 64 * word + bits.trailing_zeros() as usize);
                    }
                }
            }
        }
    }

    /// Counts every item's branches. Returns `None` if some have just one, and marks those.
    #[inline(always)]
    fn pass(&mut self, state: &[u64], needs: &[[i32; LANES]]) -> Option<Settled> {
        let simd = self.simd;
        let (live, open) = state.split_at(self.words());
        let mut best = u32x16::splat(simd, u32::MAX);
        let mut lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut any_forced = 0;
        self.passes += 1;
        for (group, weights) in self.pack.weights.iter().enumerate() {
            let mut needy = group_of(open, group);
            let mut branches = i32x16::splat(simd, 0);
            if TINY || needy != 0 {
                branches = self.counts(live, group);
            }
            if COUNTED {
                let need = i32x16::load_array(simd, needs[group]);
                let (zero, is_needy) = (i32x16::splat(simd, 0), need.simd_gt(0));
                needy = is_needy.to_bitmask() as u16;
                branches = is_needy.select((branches + 1 - need).max(zero), zero);
            }
            if branches.simd_eq(0).to_bitmask() as u16 & needy != 0 {
                return Some(Settled::Dead);
            }
            self.forced[group] = branches.simd_eq(1).to_bitmask() as u16;
            any_forced |= self.forced[group];
            // Positive floats order as their bits do. An item that needs nothing scores zero, which
            // the subtraction turns into the worst score of all.
            let score = branches.to_float::<f32x16<S>>() * f32x16::load_array(simd, *weights);
            let score = (score.bitcast::<u32x16<S>>() - 1) & (u32::MAX << ITEM_BITS);
            best = best.min(score | lanes);
            lanes += LANES as u32;
        }
        if any_forced != 0 {
            return None;
        }
        let best = best.reduce_min();
        Some(if best < u32::MAX << ITEM_BITS {
            Settled::Fork((best % (1 << ITEM_BITS)) as usize)
        } else if live.iter().all(|&word| word == 0) {
            Settled::Solved
        } else {
            Settled::Optional
        })
    }

    /// How many live options each item of a group has.
    #[inline(always)]
    fn counts(&self, live: &[u64], group: usize) -> i32x16<S> {
        let simd = self.simd;
        let (mut low, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for (&word, block) in
            live.iter().zip(&self.pack.columns[group * live.len()..][..live.len()])
        {
            low += (u64x8::from_slice(simd, &block.0[..8]) & word).count_ones();
            high += (u64x8::from_slice(simd, &block.0[8..]) & word).count_ones();
        }
        simd.narrow_u64x8(low, high).bitcast()
    }
}

#[inline(always)]
fn group_of(items: &[u64], group: usize) -> u16 {
    (items[group / 4] >> (group % 4 * LANES)) as u16
}
