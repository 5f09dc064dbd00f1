//! Domains of more than one word. Only what lies between a domain's bounds means anything.

use std::collections::BTreeSet;

use super::{BacktrackStore, Change, Domain};
use crate::model::{Cell, Domains, Fact, Fail, Flat, Narrowed, Relation, Snapshot, Var, ones};

/// A domain has a bit for each code if that takes fewer words than this,
const MOST_WORDS: u64 = 1 << 12;
/// and all cells together stay fewer than this.
const MOST_CELLS: usize = 1 << 23;
/// The store is full with this many changes on its trail, or this many scattered holes.
const MOST_CHANGES: usize = 1 << 24;
const MOST_SCATTERED: usize = 1 << 23;

/// Cells in which a set bit is a hole, and the code of the first bit.
#[derive(Clone, Copy, Debug)]
struct Bitmap {
    cells: Cell,
    first: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Holes {
    /// For each wide domain. Those without a bitmap have their holes in `scattered`.
    bitmaps: Vec<Option<Bitmap>>,
    scattered: BTreeSet<(Var, i64)>,
    trail: Vec<(Var, i64)>,
}

impl Holes {
    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: usize) {
        if mark < self.trail.len() {
            self.trail.drain(mark..).for_each(|hole| _ = self.scattered.remove(&hole));
        }
    }
}

impl BacktrackStore {
    /// Makes room for a wide domain's holes, and returns its place.
    pub(super) fn add_wide(&mut self, flat: &Flat, var: Var) -> i64 {
        let (first, words) = (flat.min(var), flat.max(var).abs_diff(flat.min(var)) / 64 + 1);
        let bitmap = (words < MOST_WORDS && self.cells.len() < MOST_CELLS).then(|| {
            let cells = Cell(self.cells.len() as u32);
            // A spare word at the end lets any 64 codes be read as two words.
            self.cells.extend(
                (0..words as i64).map(|word| !flat.word(var, first + 64 * word)).chain([0]),
            );
            Bitmap { cells, first }
        });
        if bitmap.is_none() {
            self.holes.scattered.extend(flat.holes(var).into_iter().map(|hole| (var, hole)));
        }
        self.holes.bitmaps.push(bitmap);
        self.holes.bitmaps.len() as i64 - 1
    }

    #[inline]
    fn bitmap(&self, var: Var) -> Option<Bitmap> {
        self.holes.bitmaps[self.domains[var.index()].base as usize]
    }

    /// The holes of a domain that has no bits at all.
    pub(super) fn scattered_holes(&self, var: Var) -> Option<impl Iterator<Item = i64>> {
        let between = (var, self.min(var))..=(var, self.max(var));
        (self.bits(var) == 0 && self.bitmap(var).is_none())
            .then(|| self.holes.scattered.range(between).map(|hole| hole.1))
    }

    #[inline]
    pub(super) fn is_hole(&self, var: Var, code: i64) -> bool {
        match self.bitmap(var) {
            Some(Bitmap { cells, first }) => {
                let at = (code - first) as usize;
                self.cell(cells.at(at / 64)) >> (at % 64) & 1 == 1
            }
            None => self.holes.scattered.contains(&(var, code)),
        }
    }

    pub(super) fn wide_word(&self, var: Var, first: i64) -> u64 {
        let (low, high) = (self.min(var).max(first), self.max(var).min(first.saturating_add(63)));
        if low > high {
            return 0;
        }
        let holes = match self.bitmap(var) {
            Some(bitmap) => {
                let at = (low - bitmap.first) as usize;
                let [a, b] =
                    [0, 1].map(|next| u128::from(self.cell(bitmap.cells.at(at / 64 + next))));
                ((b << 64 | a) >> (at % 64)) as u64
            }
            None => self
                .holes
                .scattered
                .range((var, low)..=(var, high))
                .map(|hole| 1 << (hole.1 - low))
                .sum(),
        };
        (!holes & u64::MAX >> (63 - (high - low))) << (low - first)
    }

    pub(super) fn wide_size(&self, var: Var) -> u64 {
        let (min, max) = (self.min(var), self.max(var));
        match self.scattered_holes(var) {
            Some(holes) => (max.abs_diff(min) - holes.count() as u64).saturating_add(1),
            None => (min..=max)
                .step_by(64)
                .map(|first| u64::from(self.wide_word(var, first).count_ones()))
                .sum(),
        }
    }

    /// The fact's value is within the bounds.
    pub(super) fn assume_wide(&mut self, Fact { var, relation, value }: Fact) -> Narrowed {
        if self.trail.len() >= MOST_CHANGES || self.holes.trail.len() >= MOST_SCATTERED {
            self.is_full = true;
            return Err(Fail);
        }
        let Domain { mut min, mut max, .. } = self.domains[var.index()];
        let change = Change { var, bits: 0, min, max };
        match relation {
            Relation::Equal if min == max => return Ok(()),
            Relation::Equal if self.is_hole(var, value) => return Err(Fail),
            Relation::Equal => (min, max) = (value, value),
            Relation::AtLeast => min = self.first_from(var, value),
            Relation::Below if value == min => return Err(Fail),
            Relation::Below => max = self.last_from(var, value - 1),
            Relation::Unequal if min == max => return Err(Fail),
            Relation::Unequal if value == min => min = self.first_from(var, min + 1),
            Relation::Unequal if value == max => max = self.last_from(var, max - 1),
            Relation::Unequal if self.is_hole(var, value) => return Ok(()),
            Relation::Unequal => self.add_hole(var, value),
        }
        self.trail.push(change);
        let domain = &mut self.domains[var.index()];
        (domain.min, domain.max) = (min, max);
        Ok(())
    }

    pub(super) fn remove_wide_word(&mut self, var: Var, first: i64, word: u64) -> Narrowed {
        let (gone, changes) = (self.wide_word(var, first) & word, self.trail.len());
        ones(gone).try_for_each(|at| self.assume_wide(Fact::unequal(var, first + at as i64)))?;
        self.trail.truncate(changes + 1);
        Ok(())
    }

    fn add_hole(&mut self, var: Var, code: i64) {
        if let Some(Bitmap { cells, first }) = self.bitmap(var) {
            let at = (code - first) as usize;
            self.set_cell(cells.at(at / 64), self.cell(cells.at(at / 64)) | 1 << (at % 64));
        } else {
            self.holes.scattered.insert((var, code));
            self.holes.trail.push((var, code));
        }
    }

    #[inline]
    fn first_from(&self, var: Var, mut code: i64) -> i64 {
        while self.is_hole(var, code) {
            code += 1;
        }
        code
    }

    #[inline]
    fn last_from(&self, var: Var, mut code: i64) -> i64 {
        while self.is_hole(var, code) {
            code -= 1;
        }
        code
    }
}
