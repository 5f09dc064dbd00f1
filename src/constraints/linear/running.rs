//! Bounds propagation for a long sum, which keeps its rooms up to date as terms change.

use std::cmp::Reverse;

use num_traits::Zero;

use super::bounds::Bounds;
use super::term::{Number, Term};
use crate::model::{
    Cell, Domains, Fact, Narrowed, Priority, Propagator, Reason, Setup, Snapshot, View,
};

/// The terms come widest first, so a look for those to narrow ends at the first that fits.
pub(super) struct Running<T: Term> {
    bounds: Bounds<T>,
    /// The room of each side, and then each term's ends as those rooms count them.
    seen: Cell,
    /// The terms before this one are fixed.
    first_open: Cell,
    /// Whether the last term is the objective that this sum defines. Each new bound of that would take
    /// a literal and prune nothing, so after the first run it is narrowed only once the rest are fixed.
    has_total: bool,
    has_run: bool,
}

impl<T: Term> Running<T> {
    pub(super) fn new<D: Domains>(
        mut terms: Vec<T>,
        limits: [T::Number; 2],
        binds: [bool; 2],
        setup: &mut Setup,
    ) -> Self {
        let flat = setup.flat;
        let objective = flat.objective.as_ref().and_then(|objective| objective.value.var());
        let objective =
            objective.filter(|var| var.index() >= flat.written && limits[0] == limits[1]);
        let is_total =
            |term: &T| D::EXPLAINS && objective.is_some() && term.view().var() == objective;
        terms.sort_by_cached_key(|term| {
            let [min, max] = term.bounds(flat);
            (is_total(term), Reverse(max - min))
        });
        let has_total = terms.last().is_some_and(is_total);
        let bounds = Bounds::new(terms, limits, binds, flat);
        for (tag, term) in (0..).zip(&bounds.terms) {
            setup.track(&term.view(), bounds.event(term), tag);
        }
        setup.priority = Priority::Medium;
        let codes = |term: &T| {
            if let View::Table { var, .. } = term.view() {
                flat.size(var).min(256) as u32
            } else {
                0
            }
        };
        setup.cost =
            4 + bounds.terms.len() as u32 / 4 + bounds.terms.iter().map(codes).sum::<u32>() / 16;
        setup.is_incremental = true;
        let ends = bounds.roots.iter().flat_map(|&[min, max]| [max, min]);
        let seen =
            setup.new_cells(bounds.rooms(flat).0.into_iter().chain(ends).flat_map(Number::words));
        Self { bounds, seen, first_open: setup.new_cells([0]), has_total, has_run: false }
    }

    /// Brings a side's room up to date, and returns it.
    #[inline(always)]
    fn follow(&self, d: &mut impl Domains, side: usize, changed: &[u32]) -> T::Number {
        let before = T::Number::load(d, self.seen, side);
        let mut room = before;
        for &index in changed {
            let place = 2 + 2 * index as usize + side;
            let old = T::Number::load(d, self.seen, place);
            let new = self.bounds.terms[index as usize].end(d, side);
            if new != old {
                room = room - if side == 1 { new - old } else { old - new };
                new.store(d, self.seen, place);
            }
        }
        if room != before {
            room.store(d, self.seen, side);
        }
        room
    }

    fn skip_fixed(&self, d: &mut impl Domains) -> usize {
        let known = d.cell(self.first_open) as usize;
        let is_fixed = |term: &&T| term.view().var().is_none_or(|var| d.min(var) == d.max(var));
        let first = known + self.bounds.terms[known..].iter().take_while(is_fixed).count();
        if first > known {
            d.set_cell(self.first_open, first as u64);
        }
        first
    }
}

impl<D: Domains, T: Term> Propagator<D> for Running<T> {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        let is_first = !std::mem::replace(&mut self.has_run, true);
        let count = self.bounds.terms.len() - usize::from(self.has_total);
        for side in 0..2 {
            if !self.bounds.binds[side] {
                continue;
            }
            let room = self.follow(d, side, changed);
            if room < T::Number::zero() {
                return Err(d.fail(|d, reason| self.bounds.explain_breach(d, side, reason)));
            }
            let may_be_wider =
                |&at: &usize| self.bounds.roots[at][1] - self.bounds.roots[at][0] > room;
            if !self.has_total && !may_be_wider(&0) {
                continue;
            }
            let first = self.skip_fixed(d);
            for index in (first..count).take_while(may_be_wider) {
                let [max, min] =
                    [0, 1].map(|side| T::Number::load(d, self.seen, 2 + 2 * index + side));
                if max - min > room {
                    self.bounds.narrow(d, index, side, room)?;
                    // No event tells of an end that no limit binds.
                    if !self.bounds.binds[1 - side] && !T::IS_ALONE {
                        self.bounds.terms[index].end(d, 1 - side).store(
                            d,
                            self.seen,
                            3 + 2 * index - side,
                        );
                    }
                }
            }
            if self.has_total && (is_first || first >= count) {
                self.bounds.narrow(d, count, side, room)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, fact: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        Propagator::<D>::explain(&mut self.bounds, token, fact, then, reason);
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        self.bounds.is_refuted(d, reason)
    }
}
