//! Bounds propagation for a sum: no term may use more than the room that the others leave.

use num_traits::{WrappingAdd, WrappingSub, Zero};

use super::term::Term;
use crate::model::{Domains, Event, Fact, Flat, Narrowed, Propagator, Reason, Relation, Snapshot};

/// Adds up its terms at each run, which is the quickest way for a short sum.
pub(super) struct Bounds<T: Term> {
    pub terms: Vec<T>,
    pub limits: [T::Number; 2],
    /// Whether each side can be broken at all.
    pub binds: [bool; 2],
    /// Each term's bounds before any propagation.
    pub roots: Vec<[T::Number; 2]>,
    ends: Vec<T::Number>,
}

impl<T: Term> Bounds<T> {
    pub(super) fn new(
        terms: Vec<T>,
        limits: [T::Number; 2],
        binds: [bool; 2],
        flat: &Flat,
    ) -> Self {
        let roots = terms.iter().map(|term| term.bounds(flat)).collect();
        Self { terms, limits, binds, roots, ends: Vec::new() }
    }

    /// What must happen to a term for it to use up room.
    pub(super) fn event(&self, term: &T) -> Event {
        match self.binds {
            [true, true] => Event::Bounds,
            [_, from_above] if from_above == term.is_rising() => Event::Min,
            _ => Event::Max,
        }
    }

    /// How far the sum can stay from each limit, and the widest range of a term.
    #[inline(always)]
    pub(super) fn rooms(&self, d: &impl Snapshot) -> ([T::Number; 2], T::Number) {
        let (mut low, mut high, mut widest) =
            (T::Number::zero(), T::Number::zero(), T::Number::zero());
        for term in &self.terms {
            let [min, max] = term.bounds(d);
            (low, high, widest) =
                (low.wrapping_add(&min), high.wrapping_add(&max), widest.max(max - min));
        }
        ([high - self.limits[0], self.limits[1] - low], widest)
    }

    /// Notes each term's end for a side, and returns the room that they leave.
    fn read_ends(&mut self, d: &impl Snapshot, side: usize) -> T::Number {
        self.ends.clear();
        self.ends.extend(self.terms.iter().map(|term| term.end(d, side)));
        let total = self.ends.iter().fold(T::Number::zero(), |total, end| total.wrapping_add(end));
        let limit = self.limits[side];
        if side == 1 { limit.wrapping_sub(&total) } else { total.wrapping_sub(&limit) }
    }

    /// Adds the ends that use up a side's room. From the last term back, it leaves out as many as
    /// `spare` pays for. What is then left weakens the first.
    fn explain_ends(
        &self,
        side: usize,
        except: Option<usize>,
        mut spare: T::Number,
        reason: &mut Reason,
    ) {
        let (zero, mut latest) = (T::Number::zero(), None);
        for at in (0..self.terms.len()).rev().filter(|&at| Some(at) != except) {
            let (end, root) = (self.ends[at], self.roots[at]);
            let used = if side == 1 { end - root[0] } else { root[1] - end };
            if used <= spare {
                spare = spare - used;
            } else if let Some(before) = latest.replace(at) {
                self.terms[before].blame(side, self.ends[before], zero, reason);
            }
        }
        latest.inspect(|&at| self.terms[at].blame(side, self.ends[at], spare, reason));
    }

    /// Adds why a side that has no room is broken.
    pub(super) fn explain_breach(&mut self, d: &impl Snapshot, side: usize, reason: &mut Reason) {
        let room = self.read_ends(d, side);
        self.explain_ends(side, None, !room, reason);
    }

    /// Narrows a term that is wider than a side's room.
    #[inline(always)]
    pub(super) fn narrow(
        &self,
        d: &mut impl Domains,
        index: usize,
        side: usize,
        room: T::Number,
    ) -> Narrowed {
        let term = &self.terms[index];
        let [min, max] = term.bounds(d);
        if max - min <= room {
            return Ok(());
        }
        term.post(d, term.limit(d, side, room), (2 * index + side) as u32)
    }
}

impl<D: Domains, T: Term> Propagator<D> for Bounds<T> {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (mut rooms, mut widest) = self.rooms(d);
        for side in 0..2 {
            if rooms[side] < T::Number::zero() {
                return Err(d.fail(|d, reason| self.explain_breach(d, side, reason)));
            }
            if self.binds[side] && rooms[side] < widest {
                (0..self.terms.len())
                    .try_for_each(|index| self.narrow(d, index, side, rooms[side]))?;
                // Narrowing for one side uses up room on the other.
                if side == 0 && self.binds[1] {
                    (rooms, widest) = self.rooms(d);
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, fact: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let (index, side) = (token as usize / 2, token as usize % 2);
        let (room, mut spare) = (self.read_ends(then, side), T::Number::zero());
        if T::IS_ALONE && matches!(fact.relation, Relation::Below | Relation::AtLeast) {
            // The nearest code that the fact rules out passes the limit by one more than this.
            let refused = fact.value - i64::from(fact.relation == Relation::AtLeast);
            let (refused, end) = (self.terms[index].at(refused), self.ends[index]);
            let used = if side == 1 { refused - end } else { end - refused };
            spare = spare.max(!(room - used));
        }
        self.explain_ends(side, Some(index), spare, reason);
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let rooms = self.rooms(d).0;
        let broken = (0..2).find(|&side| rooms[side] < T::Number::zero());
        broken.filter(|_| D::EXPLAINS).inspect(|&side| self.explain_breach(d, side, reason));
        broken.is_some()
    }
}
