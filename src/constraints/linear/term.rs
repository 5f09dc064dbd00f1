//! The terms of a sum, and the numbers that it is worked in.

use num_traits::{PrimInt, WrappingAdd, WrappingSub};

use crate::model::{Cell, Domains, Fact, Flat, Narrowed, Reason, Relation, Snapshot, Var, View};

/// A whole number that can be kept in cells.
pub(super) trait Number: Send + PrimInt + WrappingAdd + WrappingSub {
    fn words(self) -> impl Iterator<Item = u64>;
    /// The number with this index, in a row of them that starts at `first`.
    fn load(d: &impl Domains, first: Cell, index: usize) -> Self;
    fn store(self, d: &mut impl Domains, first: Cell, index: usize);
}

impl Number for i64 {
    fn words(self) -> impl Iterator<Item = u64> {
        [self as u64].into_iter()
    }

    #[inline(always)]
    fn load(d: &impl Domains, first: Cell, index: usize) -> Self {
        d.cell(first.at(index)) as i64
    }

    #[inline(always)]
    fn store(self, d: &mut impl Domains, first: Cell, index: usize) {
        d.set_cell(first.at(index), self as u64);
    }
}

impl Number for i128 {
    fn words(self) -> impl Iterator<Item = u64> {
        [self as u64, (self >> 64) as u64].into_iter()
    }

    #[inline(always)]
    fn load(d: &impl Domains, first: Cell, index: usize) -> Self {
        i128::from(d.cell(first.at(2 * index))) | i128::from(d.cell(first.at(2 * index + 1))) << 64
    }

    #[inline(always)]
    fn store(self, d: &mut impl Domains, first: Cell, index: usize) {
        self.words().enumerate().for_each(|(at, word)| d.set_cell(first.at(2 * index + at), word));
    }
}

/// One term of a sum. *Side* 0 is the limit from below, and side 1 that from above.
pub(super) trait Term: Send {
    type Number: Number;
    /// Whether narrowing one term leaves the others alone.
    const IS_ALONE: bool;

    fn view(&self) -> View;
    fn is_rising(&self) -> bool;
    fn bounds(&self, d: &impl Snapshot) -> [Self::Number; 2];
    /// The bound that is furthest from breaking `side`.
    fn end(&self, d: &impl Snapshot, side: usize) -> Self::Number;
    /// Adds that it is at its `end` or beyond, less as much of `spare` as it can use.
    fn blame(&self, side: usize, end: Self::Number, spare: Self::Number, reason: &mut Reason);
    /// How to say that the term is within `room` of its end that is furthest from breaking `side`.
    fn limit(&self, d: &impl Snapshot, side: usize, room: Self::Number) -> (Relation, i64);
    fn post(&self, d: &mut impl Domains, limit: (Relation, i64), token: u32) -> Narrowed;
    /// The value of the term when its variable has this code.
    fn at(&self, code: i64) -> Self::Number;
}

#[derive(Clone, Copy)]
pub(super) struct Scaled {
    pub var: Var,
    pub scale: i64,
}

impl Term for Scaled {
    type Number = i64;
    const IS_ALONE: bool = true;

    fn view(&self) -> View {
        self.var.into()
    }

    fn is_rising(&self) -> bool {
        self.scale > 0
    }

    #[inline(always)]
    fn bounds(&self, d: &impl Snapshot) -> [i64; 2] {
        let (a, b) = (self.scale * d.min(self.var), self.scale * d.max(self.var));
        [a.min(b), a.max(b)]
    }

    #[inline(always)]
    fn end(&self, d: &impl Snapshot, side: usize) -> i64 {
        self.scale * if self.is_rising() == (side == 1) { d.min(self.var) } else { d.max(self.var) }
    }

    #[inline(always)]
    fn blame(&self, side: usize, end: i64, spare: i64, reason: &mut Reason) {
        let size = self.scale.abs();
        let (code, steps) =
            if size == 1 { (end * self.scale, spare) } else { (end / self.scale, spare / size) };
        reason.push(match self.is_rising() == (side == 1) {
            true => Fact::at_least(self.var, code - steps),
            false => Fact::at_most(self.var, code + steps),
        });
    }

    #[inline(always)]
    fn limit(&self, d: &impl Snapshot, side: usize, room: i64) -> (Relation, i64) {
        let steps = if self.scale.abs() == 1 { room } else { room / self.scale.abs() };
        if self.is_rising() == (side == 1) {
            (Relation::Below, d.min(self.var) + steps + 1)
        } else {
            (Relation::AtLeast, d.max(self.var) - steps)
        }
    }

    #[inline(always)]
    fn post(
        &self,
        d: &mut impl Domains,
        (relation, value): (Relation, i64),
        token: u32,
    ) -> Narrowed {
        d.post_lazily(Fact { var: self.var, relation, value }, token)
    }

    fn at(&self, code: i64) -> i64 {
        self.scale * code
    }
}

pub(super) struct Viewed {
    view: View,
    scale: i64,
    /// Whether it is a table whose entries never fall, so that its bounds are at its variable's.
    is_sorted: bool,
    /// For any other table, its few greatest and its few least entries with their codes, outermost
    /// first. One of them is usually still open, which saves reading the whole domain.
    extremes: [Vec<(i64, i64)>; 2],
}

const MOST_EXTREMES: usize = 12;

impl Viewed {
    pub(super) fn new(scale: i64, view: &View, flat: &Flat) -> Self {
        let is_sorted = matches!(view, View::Table { table, .. } if table.is_sorted());
        let mut entries: Vec<(i64, i64)> = match *view {
            View::Table { var, .. } if !is_sorted => {
                flat.codes(var).map(|code| (view.at(code), code)).collect()
            }
            _ => Vec::new(),
        };
        entries.sort_unstable();
        let greatest = entries.iter().rev().take(MOST_EXTREMES).copied().collect();
        entries.truncate(MOST_EXTREMES);
        Self { view: view.clone(), scale, is_sorted, extremes: [greatest, entries] }
    }

    #[inline(always)]
    fn view_bounds(&self, d: &impl Snapshot) -> (i64, i64) {
        match self.view {
            View::Table { var, .. } if self.is_sorted => {
                (self.view.at(d.min(var)), self.view.at(d.max(var)))
            }
            _ => self.view.bounds(d),
        }
    }
}

impl Term for Viewed {
    type Number = i128;
    const IS_ALONE: bool = false;

    fn view(&self) -> View {
        self.view.clone()
    }

    fn is_rising(&self) -> bool {
        self.scale > 0
    }

    #[inline]
    fn bounds(&self, d: &impl Snapshot) -> [i128; 2] {
        let (min, max) = self.view_bounds(d);
        let [a, b] = [min, max].map(|end| i128::from(self.scale) * i128::from(end));
        [a.min(b), a.max(b)]
    }

    #[inline]
    fn end(&self, d: &impl Snapshot, side: usize) -> i128 {
        let is_least = self.is_rising() == (side == 1);
        let is_open =
            |entry: &&(i64, i64)| self.view.var().is_some_and(|var| d.contains(var, entry.1));
        let value = match (self.extremes[usize::from(is_least)].iter().find(is_open), &self.view) {
            (Some(entry), _) => entry.0,
            (_, &View::Fact(fact)) => i64::from(d.is_true(fact.is(is_least)) == is_least),
            _ if is_least => self.view_bounds(d).0,
            _ => self.view_bounds(d).1,
        };
        i128::from(self.scale) * i128::from(value)
    }

    fn blame(&self, side: usize, end: i128, _: i128, reason: &mut Reason) {
        let value = if self.scale == 1 { end } else { end / i128::from(self.scale) } as i64;
        if self.is_rising() == (side == 1) {
            reason.at_least(&self.view, value);
        } else {
            reason.at_most(&self.view, value);
        }
    }

    fn limit(&self, d: &impl Snapshot, side: usize, room: i128) -> (Relation, i64) {
        let steps = (room as u64 / self.scale.unsigned_abs()) as i64;
        let steps =
            if room >> 64 == 0 { steps } else { (room / i128::from(self.scale).abs()) as i64 };
        let (min, max) = self.view_bounds(d);
        if self.is_rising() == (side == 1) {
            (Relation::Below, min.wrapping_add(steps) + 1)
        } else {
            (Relation::AtLeast, max.wrapping_sub(steps))
        }
    }

    fn post(
        &self,
        d: &mut impl Domains,
        (relation, value): (Relation, i64),
        token: u32,
    ) -> Narrowed {
        match &self.view {
            View::Table { var, first, table } if self.is_sorted => {
                let value = first + table.partition_point(|&entry| entry < value) as i64;
                d.post_lazily(Fact { var: *var, relation, value }, token)
            }
            view => view.post_lazily(d, relation, value, token),
        }
    }

    fn at(&self, code: i64) -> i128 {
        i128::from(self.scale) * i128::from(self.view.at(code))
    }
}
