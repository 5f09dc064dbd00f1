//! One puzzle spread over all the lanes, which share a stack of branches.

use fearless_simd::Level;

use super::lanes::{LaneSet, Lanes};
use super::propagate::Verdicts;
use super::{CELLS, Grid, LANES};
use crate::engine::cut::{Split, cut};
use crate::engine::{Halt, Meter};

/// A search that has found nothing in this many nodes starts again from the shaved puzzle.
const FRUITLESS_NODES: u64 = 1 << 13;

pub(super) struct Wide {
    lanes: Box<Lanes>,
    saved: Vec<Grid>,
}

impl Wide {
    pub(super) fn new(level: Level) -> Self {
        Self { lanes: Lanes::new(level), saved: vec![[0; CELLS]; LANES] }
    }

    /// Reports each solution, in an order that depends only on the puzzle.
    pub(super) fn list(
        &mut self,
        puzzle: &Grid,
        meter: &mut Meter,
        mut found: impl FnMut(&Grid) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut solution = [0; CELLS];
        self.search(puzzle, meter, &mut |lanes, mut solved| {
            solved.try_for_each(|lane| {
                lanes.get(lane, &mut solution);
                found(&solution)
            })
        })
    }

    /// Adds the number of solutions to `total`; on a halt, those found so far.
    pub(super) fn count(
        &mut self,
        puzzle: &Grid,
        meter: &mut Meter,
        total: &mut u64,
    ) -> Result<(), Halt> {
        self.search(puzzle, meter, &mut |_, solved| {
            *total += solved.len();
            Ok(())
        })
    }

    fn search(
        &mut self,
        puzzle: &Grid,
        meter: &mut Meter,
        found: &mut dyn FnMut(&Lanes, LaneSet) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.saved[0] = *puzzle;
        let mut depth = 1;
        let mut busy = LaneSet::default();
        let mut guesses = 0;
        let mut shave_at = meter.nodes + FRUITLESS_NODES;
        loop {
            if meter.nodes >= shave_at {
                self.saved[0] = shave(&mut self.lanes, puzzle);
                (depth, busy, shave_at) = (1, LaneSet::default(), u64::MAX);
            }
            let mut taken = 0;
            for lane in busy.complement().take(depth) {
                depth -= 1;
                self.lanes.put(lane, &self.saved[depth]);
                busy.insert(lane);
                taken += 1;
            }
            if busy.is_empty() {
                return Ok(());
            }
            meter.tick(guesses + taken)?;
            let verdicts = self.lanes.propagate(busy);
            busy.0 &= !verdicts.ended.0;
            meter.failures += verdicts.ended.len() - verdicts.solved.len();
            if !verdicts.solved.is_empty() {
                shave_at = u64::MAX;
                found(&self.lanes, verdicts.solved)?;
            }
            if self.saved.len() < depth + LANES {
                self.saved.resize(depth + LANES, [0; CELLS]);
            }
            for lane in verdicts.stuck {
                self.lanes.guess(lane, &mut self.saved[depth]);
                depth += 1;
            }
            guesses = verdicts.stuck.len();
        }
    }
}

/// Propagates each grid until it is solved, refuted or stuck, and shows `visit` the lane of each.
fn settle(
    lanes: &mut Lanes,
    grids: &[Grid],
    mut visit: impl FnMut(usize, &mut Lanes, usize, &Verdicts),
) {
    for (chunk_index, chunk) in grids.chunks(LANES).enumerate() {
        let mut busy = LaneSet::default();
        for (lane, grid) in chunk.iter().enumerate() {
            lanes.put(lane, grid);
            busy.insert(lane);
        }
        while !busy.is_empty() {
            let verdicts = lanes.propagate(busy);
            for lane in verdicts.ended.chain(verdicts.stuck) {
                visit(chunk_index * LANES + lane, lanes, lane, &verdicts);
                busy.remove(lane);
            }
        }
    }
}

/// Removes each candidate that pruning alone refutes, until there is none.
///
/// A sparse grid can hide a contradiction in one corner, which a search would meet again under
/// every way to fill the rest.
fn shave(lanes: &mut Lanes, puzzle: &Grid) -> Grid {
    let mut grid = *puzzle;
    loop {
        let before = grid;
        for cell in 0..CELLS {
            let digits = (0..9).map(|digit| 1 << digit).filter(|digit| grid[cell] & digit != 0);
            let trials: Vec<Grid> = digits
                .map(|digit| {
                    let mut trial = grid;
                    trial[cell] = digit;
                    trial
                })
                .collect();
            settle(lanes, &trials, |index, _, lane, verdicts| {
                if verdicts.ended.contains(lane) && !verdicts.solved.contains(lane) {
                    grid[cell] &= !trials[index][cell];
                }
            });
        }
        if grid == before {
            return grid;
        }
    }
}

/// Cuts a puzzle into at least `wanted` parts, unless they are all solved before that.
/// Each solution belongs to exactly one part.
pub(super) fn split(level: Level, puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let mut lanes = Lanes::new(level);
    let root = shave(&mut lanes, puzzle);
    let split = |grid: &Grid, size: u64| {
        let mut split = Split::Parts(Vec::new());
        settle(&mut lanes, &[*grid], |_, lanes, lane, verdicts| {
            if verdicts.stuck.contains(lane) {
                let mut halves = [[0; CELLS]; 2];
                lanes.guess(lane, &mut halves[0]);
                lanes.get(lane, &mut halves[1]);
                split = Split::Parts(halves.map(|half| (half, size - 1)).into());
            } else if verdicts.solved.contains(lane) {
                split = Split::Whole;
            }
        });
        Ok(split)
    };
    cut(vec![root], wanted, split).expect("splitting never halts")
}
