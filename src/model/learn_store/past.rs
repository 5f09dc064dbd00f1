//! The domains at an earlier point of the trail, read from the literals alone.

use super::{Kind, LearnStore, Lit, Segment};
use crate::model::{Fact, Relation, Snapshot, Var};

/// An earlier bound is sought this many segments back from the present one, and then by bisection.
const MOST_WALKED: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Past<'a> {
    store: &'a LearnStore,
    position: u32,
}

impl LearnStore {
    /// The domains when the trail had this length, at which all its literals were channelled.
    pub(crate) fn past(&self, position: u32) -> Past<'_> {
        Past { store: self, position }
    }

    /// The domains before any decision.
    pub(crate) fn root(&self) -> Past<'_> {
        self.past(self.trail.end_of(0) as u32)
    }

    /// The domains now. Unlike the store's own cache, this covers variables that nothing reads.
    pub(crate) fn now(&self) -> Past<'_> {
        self.past(u32::MAX)
    }
}

impl Past<'_> {
    #[inline]
    fn was(&self, lit: Lit) -> bool {
        self.store.trail.was_true(lit, self.position)
    }

    #[inline(never)]
    fn was_true_by_domain(&self, fact: Fact) -> bool {
        super::present::is_true_by_domain(self, fact)
    }

    /// The highest segment that passes a test, which the lowest does, and all up to some point.
    #[cold]
    fn last_segment(&self, var: Var, passes: impl Fn(&Segment) -> bool) -> &Segment {
        let (store, encoding) = (self.store, &self.store.encodings[var.index()]);
        let (mut low, mut high) = (encoding.first, encoding.last);
        while low < high {
            let middle = low.wrapping_add_unsigned(high.abs_diff(low).div_ceil(2));
            (low, high) = match passes(store.segment(store.segment_at(var, middle))) {
                true => (middle, high),
                false => (low, middle - 1),
            };
        }
        store.segment(store.segment_at(var, low))
    }

    fn holds_segment(&self, segment: u32, code: i64) -> bool {
        let segment = self.store.segment(segment);
        code >= segment.first
            && !self.was(!segment.at_least)
            && !self.was(self.store.segment(segment.next).at_least)
            && segment.equal.is_none_or(|equal| !self.was(!equal))
    }
}

impl Snapshot for Past<'_> {
    #[inline]
    fn min(&self, var: Var) -> i64 {
        let encoding = &self.store.encodings[var.index()];
        match encoding.kind {
            Kind::Binary if self.was(encoding.greater) => encoding.last,
            Kind::Binary => encoding.first,
            Kind::Direct => {
                let gone = self.store.code_lits(var).iter().take_while(|&&lit| self.was(!lit));
                encoding.first + gone.count() as i64
            }
            _ => {
                let mut segment = self.store.segment(encoding.state.low);
                for _ in 0..MOST_WALKED {
                    if self.was(segment.at_least) {
                        return segment.first;
                    }
                    segment = self.store.segment(segment.previous);
                }
                self.last_segment(var, |segment| self.was(segment.at_least)).first
            }
        }
    }

    #[inline]
    fn max(&self, var: Var) -> i64 {
        let encoding = &self.store.encodings[var.index()];
        match encoding.kind {
            Kind::Binary if self.was(!encoding.greater) => encoding.first,
            Kind::Binary => encoding.last,
            Kind::Direct => {
                let lits = self.store.code_lits(var).iter().rev();
                encoding.last - lits.take_while(|&&lit| self.was(!lit)).count() as i64
            }
            _ => {
                let mut segment = self.store.segment(encoding.state.high);
                for _ in 0..MOST_WALKED {
                    if self.was(!segment.at_least) {
                        return segment.before;
                    }
                    segment = self.store.segment(segment.next);
                }
                self.store
                    .segment(self.last_segment(var, |segment| !self.was(!segment.at_least)).next)
                    .before
            }
        }
    }

    #[inline]
    fn contains(&self, var: Var, code: i64) -> bool {
        let encoding = &self.store.encodings[var.index()];
        encoding.spans(code)
            && match encoding.kind {
                Kind::Binary => !self.was(!encoding.binary_lit(Fact::equal(var, code))),
                Kind::Direct => !self.was(!self.store.code_lits(var)[encoding.offset(code)]),
                _ => self.holds_segment(self.store.segment_at(var, code), code),
            }
    }

    #[inline(always)]
    fn is_true(&self, fact: Fact) -> bool {
        let encoding = &self.store.encodings[fact.var.index()];
        match encoding.kind {
            Kind::Binary => self.was(encoding.binary_lit(fact)),
            Kind::Direct if matches!(fact.relation, Relation::Equal | Relation::Unequal) => {
                self.store.direct_lit(fact).is_some_and(|lit| self.was(lit))
            }
            _ => self.was_true_by_domain(fact),
        }
    }

    fn holes(&self, var: Var) -> Vec<i64> {
        let (min, max) = (self.min(var), self.max(var));
        if matches!(self.store.kind(var), Kind::Binary | Kind::Direct) {
            return (min..max).filter(|&code| !self.contains(var, code)).collect();
        }
        let mut holes = Vec::new();
        let mut segment = self.store.segment(self.store.segment_at(var, min));
        while self.store.segment(segment.next).before < max {
            segment = self.store.segment(segment.next);
            holes.extend(segment.before + 1..segment.first);
            holes.extend(segment.equal.filter(|&equal| self.was(!equal)).map(|_| segment.first));
        }
        holes
    }
}
