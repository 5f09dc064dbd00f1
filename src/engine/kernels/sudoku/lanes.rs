//! Thirty-two grids side by side, and the moves of single grids in and out.

use fearless_simd::{Level, dispatch};

use super::propagate::{Verdicts, propagate};
use super::{CELLS, Grid, LANES};

/// One number for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Across(pub [u16; LANES]);

/// A set of lanes, which yields them in increasing order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LaneSet(pub u32);

impl LaneSet {
    pub(super) fn len(self) -> u64 {
        self.0.count_ones().into()
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    pub(super) fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    pub(super) fn remove(&mut self, lane: usize) {
        self.0 &= !(1 << lane);
    }

    pub(super) fn complement(self) -> Self {
        Self(!self.0)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// The first cell of a box. Boxes are numbered in reading order.
pub(super) const fn corner(box_index: usize) -> usize {
    box_index / 3 * 27 + box_index % 3 * 3
}

/// A *cut* is a box seen as three triads: cut `2b` is the rows of box `b`, and `2b + 1` its columns.
const CUTS: [[[u8; 3]; 3]; 18] = {
    let mut cuts = [[[0; 3]; 3]; 18];
    let mut i = 0;
    while i < 18 * 9 {
        let (cut, triad, place) = (i / 9, i / 3 % 3, i % 3);
        let offset = if cut % 2 == 0 { triad * 9 + place } else { place * 9 + triad };
        cuts[cut][triad][place] = (corner(cut / 2) + offset) as u8;
        i += 1;
    }
    cuts
};

pub(super) struct Lanes {
    level: Level,
    cells: [Across; CELLS],
    /// For each stuck lane, the cut in which to guess.
    cuts: Across,
}

impl Lanes {
    pub(super) fn new(level: Level) -> Box<Self> {
        Box::new(Self { level, cells: [Across::default(); CELLS], cuts: Across::default() })
    }

    /// Prunes the grids in the `busy` lanes once.
    pub(super) fn propagate(&mut self, busy: LaneSet) -> Verdicts {
        dispatch!(self.level, simd => propagate(simd, &mut self.cells, &mut self.cuts, busy))
    }

    #[inline]
    pub(super) fn put(&mut self, lane: usize, grid: &Grid) {
        for (cells, row) in
            self.cells.as_chunks_mut::<9>().0.iter_mut().zip(grid.as_chunks::<9>().0)
        {
            for (cell, &candidates) in cells.iter_mut().zip(row) {
                cell.0[lane] = candidates;
            }
        }
    }

    #[inline]
    pub(super) fn get(&self, lane: usize, grid: &mut Grid) {
        for (cell, candidates) in self.cells.iter().zip(grid) {
            *candidates = cell.0[lane];
        }
    }

    /// Splits a stuck grid in two. The lane keeps the branch where some digit lies in a certain
    /// triad, and `other` gets the branch where it does not.
    #[inline]
    pub(super) fn guess(&mut self, lane: usize, other: &mut Grid) {
        let cut = &CUTS[usize::from(self.cuts.0[lane])];
        let at = |cell: u8| self.cells[usize::from(cell)].0[lane];
        let digits_of = |[x, y, z]: [u8; 3]| at(x) | at(y) | at(z);
        let (a, b, c) = (digits_of(cut[0]), digits_of(cut[1]), digits_of(cut[2]));
        let open = a & b | (a | b) & c;
        let two_ways = open & !(a & b & c);
        let digits = if two_ways != 0 { two_ways } else { open };
        let digit = digits & digits.wrapping_neg();
        let chosen = usize::from(a & digit == 0);
        self.get(lane, other);
        for cell in cut[chosen] {
            other[usize::from(cell)] &= !digit;
        }
        for &cell in [cut[1 - chosen], cut[2]].as_flattened() {
            self.cells[usize::from(cell)].0[lane] &= !digit;
        }
    }
}
