//! Moves a batch of partial solutions through one layer.
//!
//! The loops write every candidate, and advance only past the ones that they keep: a branch there
//! would be mispredicted half the time.

use std::ops::Add;

use super::layer::{Block, Exit, Layer, overlap};
use super::partials::{Frontier, Packed, Partial, Pool};
use crate::engine::{Halt, Meter};

/// States are expanded this many at a time.
const TILE: usize = 256;
/// A step ends early once it has made this many times the batch's width.
const MOST_GROWTH: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub entered: u64,
    /// Those that had still to cover the layer's item, after merging.
    pub expanded: u64,
    pub hits: u64,
    pub work: u64,
    pub merge_work: u64,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            entered: self.entered + other.entered,
            expanded: self.expanded + other.expanded,
            hits: self.hits + other.hits,
            work: self.work + other.work,
            merge_work: self.merge_work + other.merge_work,
        }
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Stepper<const K: usize> {
    open: Vec<Partial<K>>,
    /// A hash table of places in a batch, from 1.
    slots: Vec<u32>,
}

impl<const K: usize> Stepper<K> {
    pub(super) fn merge(&mut self, frontier: &mut Frontier<K>) -> Tally {
        let (length, tally) = merge(&mut frontier.partials, &mut frontier.pool, &mut self.slots);
        frontier.partials.truncate(length);
        tally
    }

    /// Replaces the frontier by the next layer's. If that grows far past `width`, also returns the
    /// partial solutions that have not been through the layer.
    pub(super) fn step(
        &mut self,
        layer: &Layer<K>,
        frontier: &mut Frontier<K>,
        merges: bool,
        width: usize,
        meter: &mut Meter,
    ) -> Result<(Tally, Option<Frontier<K>>), Halt> {
        let entered = frontier.len();
        let mut open = self.sort_out(layer, &mut frontier.partials);
        let mut tally = Tally::default();
        if merges {
            (open, tally) = merge(&mut self.open[..open], &mut frontier.pool, &mut self.slots);
        }
        let look_ups: usize = layer.blocks.iter().map(Block::look_up_work).sum();
        (tally.entered, tally.expanded) = (entered as u64, open as u64);
        tally.work = (100 + entered * (1 + K)) as u64;

        let (mut unexpanded, mut done) = (None, 0);
        let tile = (TILE / layer.blocks.len()).max(1);
        while done < open {
            let (before, parents) = (frontier.len(), &self.open[done..open.min(done + tile)]);
            for block in &layer.blocks {
                expand(block, &layer.exit, parents, open, &mut frontier.partials);
            }
            let children = frontier.len() - before;
            done += parents.len();
            tally.work += (parents.len() * look_ups + children * (3 + K)) as u64;
            meter.tick(children.max(parents.len()) as u64)?;
            if done < open && frontier.len() > MOST_GROWTH * width {
                if merges {
                    tally = tally + self.merge(frontier);
                }
                if frontier.len() > MOST_GROWTH / 2 * width {
                    unexpanded =
                        Some(Frontier::new(self.open[done..open].to_vec(), &frontier.pool));
                    break;
                }
            }
        }
        frontier.tidy();
        Ok((tally, unexpanded))
    }

    /// Passes on the partial solutions that have covered the layer's item, and moves the others
    /// to `open`. Returns how many those are.
    fn sort_out(&mut self, layer: &Layer<K>, partials: &mut Vec<Partial<K>>) -> usize {
        if self.open.len() < partials.len() {
            self.open.resize(partials.len(), Partial::BLANK);
        }
        let (exit, covered) = (layer.exit, layer.covered);
        let (all, others) = (&mut partials[..], &mut self.open[..]);
        let (mut passed, mut open) = (0, 0);
        for index in 0..all.len() {
            let Partial { state, count } = all[index];
            let is_covered = overlap(state, covered);
            others[open] = Partial { state, count };
            open += usize::from(!is_covered);
            all[passed] = Partial { state: exit.passed(state), count };
            passed += usize::from(is_covered & exit.allows(state));
        }
        partials.truncate(passed);
        open
    }
}

/// Appends the children of `parents`, which are part of a batch of `batch`.
fn expand<const K: usize>(
    block: &Block<K>,
    exit: &Exit<K>,
    parents: &[Partial<K>],
    batch: usize,
    children: &mut Vec<Partial<K>>,
) {
    // The parents that still have options to try, and those options.
    let (mut places, mut options, mut waiting) = ([0_u8; TILE], [0_u64; TILE], 0);
    let tables = block.tables(batch);
    for (place, parent) in parents.iter().enumerate() {
        let fitting = match tables {
            Some(tables) => {
                tables.iter().fold(u64::MAX >> (64 - block.moves.len()), |all, table| {
                    all & table.allowed
                        [usize::from((parent.state[table.word % K] >> table.shift) as u8)]
                })
            }
            None => block.fitting(parent.state),
        };
        (places[waiting % TILE], options[waiting % TILE]) = (place as u8, fitting);
        waiting += usize::from(fitting != 0);
    }
    let (exit, mut made) = (*exit, [Partial::BLANK; TILE]);
    while waiting > 0 {
        let (mut left, mut kept) = (0, 0);
        for index in 0..waiting.min(TILE) {
            let (place, fitting) = (places[index], options[index]);
            let parent = parents[usize::from(place)];
            let state = block.moves[fitting.trailing_zeros() as usize].made(parent.state);
            made[kept % TILE] = Partial { state: exit.passed(state), count: parent.count };
            kept += usize::from(exit.allows(state));
            let rest = fitting & (fitting - 1);
            (places[left % TILE], options[left % TILE]) = (place, rest);
            left += usize::from(rest != 0);
        }
        children.extend_from_slice(&made[..kept]);
        waiting = left;
    }
}

#[inline(always)]
fn hash<const K: usize>(state: Packed<K>) -> u64 {
    let mix = |hash: u64, word: u64| {
        (hash ^ word ^ (hash ^ word) >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    state.into_iter().fold(0, mix)
}

/// Joins the partial solutions that have the same state. Returns how many are left, at the front.
fn merge<const K: usize>(
    partials: &mut [Partial<K>],
    pool: &mut Pool,
    slots: &mut Vec<u32>,
) -> (usize, Tally) {
    let size = (2 * partials.len() + partials.len().min(1 << 16) * 2).next_power_of_two().max(2);
    slots.clear();
    slots.resize(size, 0);
    let (shift, mut kept) = (64 - size.ilog2(), 0);
    for index in 0..partials.len() {
        let partial = partials[index];
        let mut slot = (hash(partial.state) >> shift) as usize;
        loop {
            let Some(place) = slots[slot].checked_sub(1) else {
                partials[kept] = partial;
                kept += 1;
                slots[slot] = kept as u32;
                break;
            };
            let earlier = &mut partials[place as usize];
            if earlier.state == partial.state {
                earlier.count = pool.add(earlier.count, partial.count);
                break;
            }
            slot = (slot + 1) & (size - 1);
        }
    }
    let merge_work =
        (partials.len() * (4 + K + size.ilog2().saturating_sub(17) as usize * 2)) as u64;
    (kept, Tally { hits: (partials.len() - kept) as u64, merge_work, ..Tally::default() })
}
