//! One round of pruning, in all lanes at once, and the choice of where to guess.
//!
//! Boxes are pruned in turn, each seeing what the ones before it have just learnt. Rows and columns
//! have no rule of their own: a digit takes a different triad in each box of a band or a stack, and
//! with the singles of each box that implies the singles of every house.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Across, LaneSet, corner};
use super::{ANY_DIGIT, CELLS, LANES};

/// What a pass found. The other lanes are still making progress.
#[derive(Default)]
pub(super) struct Verdicts {
    /// Solved or refuted.
    pub ended: LaneSet,
    pub solved: LaneSet,
    pub stuck: LaneSet,
}

/// A vector of sets of digits, of any width up to [`LANES`].
pub(super) trait Digits<S: Simd>: SimdInt<S, Element = u16> {}

impl<S: Simd, V: SimdInt<S, Element = u16>> Digits<S> for V {}

/// The candidates of the three rows of a box, then those of its three columns.
type Triads<V> = [[V; 3]; 2];

/// Prunes the `busy` lanes, and sets `cuts` for those that are stuck.
#[inline(always)]
pub(super) fn propagate<S: Simd>(
    simd: S,
    cells: &mut [Across; CELLS],
    cuts: &mut Across,
    busy: LaneSet,
) -> Verdicts {
    propagate_by::<S, S::u16s>(simd, cells, cuts, busy)
}

/// The same with vectors of a given width, so that any processor can test every width.
#[simd]
pub(super) fn propagate_by<S: Simd, V: Digits<S>>(
    simd: S,
    cells: &mut [Across; CELLS],
    cuts: &mut Across,
    busy: LaneSet,
) -> Verdicts {
    let width = V::LEN;
    let mut verdicts = Verdicts::default();
    for first in (0..LANES / width).map(|group| group * width) {
        let lanes = (busy.0 >> first) & (u32::MAX >> (LANES - width));
        if lanes == 0 {
            continue;
        }
        let mut group = Group::<S, V> { simd, cells, first, width: PhantomData };
        let mut triads = [[[V::splat(simd, 0); 3]; 2]; 9];
        for (box_index, triads) in triads.iter_mut().enumerate() {
            *triads = triads_of(&group.load(box_index));
        }
        let Pruned { refuted, settled, idle } = group.prune(&mut triads);
        let stuck = idle & !(refuted | settled) & lanes;
        if stuck != 0 {
            choose_cut(simd, &triads).store_slice(&mut cuts.0[first..first + width]);
        }
        verdicts.ended.0 |= ((refuted | settled) & lanes) << first;
        verdicts.solved.0 |= (settled & !refuted & lanes) << first;
        verdicts.stuck.0 |= stuck << first;
    }
    verdicts
}

/// As many lanes as fill a vector.
struct Group<'a, S, V> {
    simd: S,
    cells: &'a mut [Across; CELLS],
    first: usize,
    width: PhantomData<V>,
}

impl<S: Simd, V: Digits<S>> Group<'_, S, V> {
    #[inline(always)]
    fn load(&self, box_index: usize) -> [V; 9] {
        let cells = &self.cells[corner(box_index)..][..21];
        let mut x = [V::splat(self.simd, 0); 9];
        for (i, x) in x.iter_mut().enumerate() {
            let lanes = &cells[i / 3 * 9 + i % 3].0[self.first..][..V::LEN];
            *x = V::from_slice(self.simd, lanes);
        }
        x
    }

    #[inline(always)]
    fn store(&mut self, box_index: usize, x: &[V; 9]) {
        let cells = &mut self.cells[corner(box_index)..][..21];
        for (i, x) in x.iter().enumerate() {
            x.store_slice(&mut cells[i / 3 * 9 + i % 3].0[self.first..][..V::LEN]);
        }
    }

    #[inline(always)]
    fn prune(&mut self, triads: &mut [Triads<V>; 9]) -> Pruned {
        let zero = V::splat(self.simd, 0);
        let (mut placeable, mut least) = (zero | ANY_DIGIT, zero | ANY_DIGIT);
        let (mut total, mut boxes_changed) = (zero, zero);
        for band in 0..3 {
            for stack in 0..3 {
                let box_index = band * 3 + stack;
                let beside = |step: usize| &triads[band * 3 + (stack + step) % 3][0];
                let below = |step: usize| &triads[(band + step) % 3 * 3 + stack][1];
                let rows = left_by(beside(1), beside(2));
                let columns = left_by(below(1), below(2));
                let mut x = self.load(box_index);
                for i in 0..9 {
                    x[i] &= rows[i / 3] & columns[i % 3];
                }
                spread_singles(&mut x);
                fill_locked(&mut x);
                self.store(box_index, &x);

                let now = triads_of(&x);
                placeable &= now[0][0] | now[0][1] | now[0][2];
                for x in x {
                    least = least.min(x);
                }
                total += sum(&now);
                let is_same = sum(&now).simd_eq(sum(&triads[box_index]));
                boxes_changed += is_same.select(zero, zero + 1);
                triads[box_index] = now;
            }
        }
        Pruned {
            refuted: (placeable.simd_ne(ANY_DIGIT) | least.simd_eq(0)).to_bitmask() as u32,
            settled: total.simd_eq(18 * ANY_DIGIT).to_bitmask() as u32,
            idle: boxes_changed.simd_le(1).to_bitmask() as u32,
        }
    }
}

/// Sets of a group's lanes.
struct Pruned {
    /// A cell is empty, or a box has no place for a digit.
    refuted: u32,
    /// The triads sum to the least that is possible, so each digit has one cell in each box. Unless
    /// it is refuted this is a solution: the last box of each band and stack was pruned by the
    /// other two as they now stand.
    settled: u32,
    /// So little has changed that a guess is a better use of the next pass.
    idle: u32,
}

#[inline(always)]
fn triads_of<S: Simd, V: Digits<S>>(x: &[V; 9]) -> Triads<V> {
    [
        [x[0] | x[1] | x[2], x[3] | x[4] | x[5], x[6] | x[7] | x[8]],
        [x[0] | x[3] | x[6], x[1] | x[4] | x[7], x[2] | x[5] | x[8]],
    ]
}

#[inline(always)]
fn sum<S: Simd, V: Digits<S>>([[a, b, c], [d, e, f]]: &Triads<V>) -> V {
    *a + *b + *c + (*d + *e + *f)
}

/// The digits that each triad may hold, given the other two boxes of its band or stack.
#[inline(always)]
fn left_by<S: Simd, V: Digits<S>>(a: &[V; 3], b: &[V; 3]) -> [V; 3] {
    [a[1] & b[2] | a[2] & b[1], a[0] & b[2] | a[2] & b[0], a[0] & b[1] | a[1] & b[0]]
}

/// The digits that are candidates in more than one of three triads.
#[inline(always)]
fn open<S: Simd, V: Digits<S>>(&[a, b, c]: &[V; 3]) -> V {
    a & b | (a | b) & c
}

#[inline(always)]
fn without_lowest<S: Simd, V: Digits<S>>(digits: V) -> V {
    digits & (digits - 1)
}

/// A cell's only candidate leaves the rest of the box. The singles are summed rather than joined,
/// so that two equal ones wipe each other out; a carry can only spoil a grid that is lost anyway.
#[inline(always)]
fn spread_singles<S: Simd, V: Digits<S>>(x: &mut [V; 9]) {
    let zero = V::splat(x[0].token(), 0);
    let (mut singles, mut taken) = (*x, zero);
    for single in &mut singles {
        *single = without_lowest(*single).simd_eq(0).select(*single, zero);
        taken += *single;
    }
    for i in 0..9 {
        x[i] &= !(taken - singles[i]);
    }
}

/// A digit with one triad left is locked there. Three such digits fill their triad, and a digit
/// that is locked in both a row and a column fills the cell where they cross.
#[inline(always)]
fn fill_locked<S: Simd, V: Digits<S>>(x: &mut [V; 9]) {
    let mut locked = triads_of(x);
    let mut allowed = locked;
    let zero = V::splat(x[0].token(), 0);
    for way in 0..2 {
        let open = open(&locked[way]);
        for i in 0..3 {
            locked[way][i] &= !open;
            let has_room = without_lowest(without_lowest(locked[way][i])).simd_eq(0);
            allowed[way][i] = locked[way][i] | has_room.select(!zero, zero);
        }
    }
    for (i, x) in x.iter_mut().enumerate() {
        let (row, column) = (i / 3, i % 3);
        let crossing = locked[0][row] & locked[1][column];
        *x = crossing.simd_eq(0).select(*x & allowed[0][row] & allowed[1][column], crossing);
    }
}

/// The cut to guess in: one in the band or stack that is nearest to being settled, and there in the
/// box with the most still open the other way, where a guess has the most to prune.
#[inline(always)]
fn choose_cut<S: Simd, V: Digits<S>>(simd: S, triads: &[Triads<V>; 9]) -> V {
    const CUT_BITS: u32 = 5;
    let zero = V::splat(simd, 0);
    let mut counts = [[zero; 2]; 9];
    let mut lines = [[zero; 3]; 2];
    for (b, [rows, columns]) in triads.iter().enumerate() {
        counts[b] = [open(rows).count_ones(), open(columns).count_ones()];
        lines[0][b / 3] += counts[b][0];
        lines[1][b % 3] += counts[b][1];
    }
    let mut best = !zero;
    for (b, counts) in counts.iter().enumerate() {
        for (way, line) in [lines[0][b / 3], lines[1][b % 3]].into_iter().enumerate() {
            let rank = line + line + 9 - counts[1 - way];
            let ranked_cut = (rank << CUT_BITS) + (2 * b + way) as u16;
            best = best.min(ranked_cut | counts[way].simd_eq(0).select(!zero, zero));
        }
    }
    best & ((1 << CUT_BITS) - 1)
}
