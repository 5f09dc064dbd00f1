//! A matching of at most 64 views to values, on words of bits, and the Hall sets that it reveals.
//!
//! A Hall set is some views with just as many values between them. No other view can have those.

use crate::model::{Narrowed, ones};

pub(super) struct Matching {
    /// Each view's value as a set of one. It outlives backtracking, as a first guess.
    value_of: [u64; 64],
    view_of: [u8; 64],
    matched: u64,
}

impl Default for Matching {
    fn default() -> Self {
        Self { value_of: [0; 64], view_of: [0; 64], matched: 0 }
    }
}

impl Matching {
    /// Matches all the `open` views, or returns some views and the too few values that they have.
    pub(super) fn complete(&mut self, sets: &[u64; 64], open: u64) -> Result<(), (u64, u64)> {
        let mut unmatched: u64 = 0;
        self.matched = 0;
        for view in ones(open) {
            let value = self.value_of[view] & sets[view] & !self.matched;
            if value == 0 {
                unmatched |= 1 << view;
            } else {
                self.assign(view, value);
            }
        }
        for view in ones(unmatched) {
            let mut seen = 0;
            if !self.augment(sets, view, &mut seen) {
                return Err((self.views_of(seen) | 1 << view, seen));
            }
        }
        Ok(())
    }

    fn assign(&mut self, view: usize, value: u64) {
        self.value_of[view] = value;
        self.view_of[value.trailing_zeros() as usize] = view as u8;
        self.matched |= value;
    }

    fn views_of(&self, values: u64) -> u64 {
        ones(values).fold(0, |views, value| views | 1 << self.view_of[value])
    }

    fn augment(&mut self, sets: &[u64; 64], view: usize, seen: &mut u64) -> bool {
        let (free, unseen) = (sets[view] & !self.matched, sets[view] & !*seen);
        if free != 0 {
            self.assign(view, free & free.wrapping_neg());
            return true;
        }
        *seen |= unseen;
        let moved =
            ones(unseen).find(|&value| self.augment(sets, self.view_of[value].into(), seen));
        moved.inspect(|&value| self.assign(view, 1 << value)).is_some()
    }

    /// The values that the views matched to `values` could move to, at any number of steps.
    fn reach(&self, sets: &[u64; 64], mut values: u64) -> u64 {
        let mut done = 0;
        while values != done {
            let next = (values & !done).trailing_zeros() as usize;
            done |= 1 << next;
            values |= sets[usize::from(self.view_of[next])];
        }
        values
    }

    /// Visits enough Hall sets, as views and values, to rule out every value that no matching uses.
    pub(super) fn each_hall_set(
        &self,
        sets: &[u64; 64],
        open: u64,
        mut visit: impl FnMut(u64, u64) -> Narrowed,
    ) -> Narrowed {
        // A value is loose if its view can move, perhaps in a chain, to a value that is unmatched.
        let mut left = self.matched & !self.reaching(sets, !self.matched, self.matched);
        while left != 0 {
            let start = left & left.wrapping_neg();
            let values = self.reach(sets, start);
            let views = self.views_of(values);
            if views != open {
                visit(views, values)?;
            }
            left &= !self.reaching(sets, start, values & left);
        }
        Ok(())
    }

    /// `targets`, and the values among `candidates` whose views can move to them in a chain.
    fn reaching(&self, sets: &[u64; 64], mut targets: u64, candidates: u64) -> u64 {
        loop {
            let before = targets;
            for value in ones(candidates & !targets) {
                targets |=
                    u64::from(sets[usize::from(self.view_of[value])] & targets != 0) << value;
            }
            if targets == before {
                return targets;
            }
        }
    }
}
