//! Bounds propagation for a sum: no term may use more than the room that the others leave.

use num_traits::{PrimInt, WrappingAdd, Zero};

use crate::model::{
    Domains, Event, Fact, Narrowed, Priority, Propagator, Reason, Relation, Setup, Snapshot, Var,
    View,
};

/// A sum with more terms than this waits for cheaper propagators.
const MOST_CHEAP: usize = 8;

/// One term of a sum. *Side* 0 is the limit from below, and side 1 that from above.
pub(super) trait Term: Send {
    type Number: Send + PrimInt + WrappingAdd;
    /// Whether narrowing one term leaves the others alone.
    const IS_ALONE: bool;

    fn view(&self) -> View;
    fn is_rising(&self) -> bool;
    fn bounds(&self, d: &impl Snapshot) -> [Self::Number; 2];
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
}

impl Viewed {
    pub(super) fn new(scale: i64, view: &View) -> Self {
        let is_sorted = matches!(view, View::Table { table, .. } if table.is_sorted());
        Self { view: view.clone(), scale, is_sorted }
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

pub(super) struct Bounds<T: Term> {
    terms: Vec<T>,
    limits: [T::Number; 2],
    /// Whether each side can be broken at all.
    binds: [bool; 2],
    /// Each term's bounds before any propagation.
    roots: Vec<[T::Number; 2]>,
}

impl<T: Term> Bounds<T> {
    pub(super) fn new(
        terms: Vec<T>,
        limits: [T::Number; 2],
        binds: [bool; 2],
        setup: &mut Setup,
    ) -> Self {
        for term in &terms {
            let event = match binds {
                [true, true] => Event::Bounds,
                [_, from_above] if from_above == term.is_rising() => Event::Min,
                _ => Event::Max,
            };
            setup.watch(&term.view(), event);
        }
        setup.priority = if terms.len() <= MOST_CHEAP { Priority::Cheap } else { Priority::Medium };
        setup.is_idempotent = T::IS_ALONE && binds != [true, true];
        let roots = terms.iter().map(|term| term.bounds(setup.flat)).collect();
        Self { terms, limits, binds, roots }
    }

    /// How far the sum can stay from each limit, and the widest range of a term.
    #[inline(always)]
    fn rooms(&self, d: &impl Snapshot) -> ([T::Number; 2], T::Number) {
        let (mut low, mut high, mut widest) =
            (T::Number::zero(), T::Number::zero(), T::Number::zero());
        for term in &self.terms {
            let [min, max] = term.bounds(d);
            (low, high, widest) =
                (low.wrapping_add(&min), high.wrapping_add(&max), widest.max(max - min));
        }
        ([high - self.limits[0], self.limits[1] - low], widest)
    }

    /// Adds the bounds that use up a side's room, leaving out as many as `spare` pays for.
    fn explain_side(
        &self,
        d: &impl Snapshot,
        side: usize,
        except: Option<usize>,
        mut spare: T::Number,
        reason: &mut Reason,
    ) {
        for (_, (term, root)) in
            self.terms.iter().zip(&self.roots).enumerate().filter(|(at, _)| Some(*at) != except)
        {
            let now = term.bounds(d);
            let used = if side == 1 { now[0] - root[0] } else { root[1] - now[1] };
            if used <= spare {
                spare = spare - used;
            } else if term.is_rising() == (side == 1) {
                let view = term.view();
                reason.at_least(&view, view.min(d));
            } else {
                let view = term.view();
                reason.at_most(&view, view.max(d));
            }
        }
    }

    /// Whether a side is broken. If so, and there is a reason to write, it adds why.
    fn is_broken(
        &self,
        d: &impl Snapshot,
        rooms: [T::Number; 2],
        reason: Option<&mut Reason>,
    ) -> bool {
        let broken = (0..2).find(|&side| rooms[side] < T::Number::zero());
        if let (Some(side), Some(reason)) = (broken, reason) {
            self.explain_side(d, side, None, !rooms[side], reason);
        }
        broken.is_some()
    }
}

impl<D: Domains, T: Term> Propagator<D> for Bounds<T> {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (rooms, widest) = self.rooms(d);
        if self.is_broken(d, rooms, None) {
            return Err(d.fail(|d, reason| _ = self.is_broken(d, rooms, Some(reason))));
        }
        for side in (0..2).filter(|&side| self.binds[side]) {
            // Narrowing for one side uses up room on the other.
            let (rooms, widest) = if side == 1 && rooms[0] < widest && self.binds[0] {
                self.rooms(d)
            } else {
                (rooms, widest)
            };
            if rooms[side] < T::Number::zero() {
                return Err(d.fail(|d, reason| _ = self.is_broken(d, rooms, Some(reason))));
            }
            for (index, term) in self.terms.iter().enumerate().filter(|_| rooms[side] < widest) {
                let [min, max] = term.bounds(d);
                if max - min > rooms[side] {
                    term.post(d, term.limit(d, side, rooms[side]), (2 * index + side) as u32)?;
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, fact: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let (index, side) = (token as usize / 2, token as usize % 2);
        let mut spare = T::Number::zero();
        if T::IS_ALONE && matches!(fact.relation, Relation::Below | Relation::AtLeast) {
            // The nearest code that the fact rules out passes the limit by one more than this.
            let term = &self.terms[index];
            let refused = term.at(fact.value - i64::from(fact.relation == Relation::AtLeast));
            let [min, max] = term.bounds(then);
            let used = if side == 1 { refused - min } else { max - refused };
            spare = spare.max(!(self.rooms(then).0[side] - used));
        }
        self.explain_side(then, side, Some(index), spare, reason);
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        self.is_broken(d, self.rooms(d).0, D::EXPLAINS.then_some(reason))
    }
}
