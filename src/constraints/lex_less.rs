//! One list comes before another, as words do in a dictionary.

use super::{Reading, Word};
use crate::model::{
    Boxed, Constraint, Domains, Draft, Event, Expr, Form, Narrowed, Propagator, Reason, Setup,
    Snapshot, View,
};

pub(crate) const WORD: Word = Word {
    signature: "lex_less(xs, ys)",
    doc: "`xs` comes strictly before `ys`: it is less where they first differ, or is a shorter start of it.",
    build: |call| {
        let length = call.list(0, Reading::Ranks)?;
        call.list(1, Reading::Ranks)?;
        Ok(LexLess { length, allows_equal: false }.into())
    },
};

/// The scope is the first list, which has `length` terms, and then the second.
#[derive(Debug)]
pub(crate) struct LexLess {
    pub length: usize,
    pub allows_equal: bool,
}

impl Constraint for LexLess {
    fn holds(&self, values: &[i64]) -> bool {
        let (xs, ys) = values.split_at(self.length);
        xs < ys || self.allows_equal && xs == ys
    }

    fn form(&self) -> Form<'_> {
        Form::LexLess { length: self.length, allows_equal: self.allows_equal }
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let (xs, ys) = scope.split_at(self.length);
        let reversed = LexLess { length: ys.len(), allows_equal: !self.allows_equal };
        Some(exprs.holds(reversed.into(), [ys, xs].concat()))
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (xs, ys) = scope.split_at(self.length);
        setup.watch_all(xs, Event::Min);
        setup.watch_all(ys, Event::Max);
        let allows_tie = xs.len() < ys.len() + usize::from(self.allows_equal);
        Some(Box::new(Lex {
            pairs: xs.iter().cloned().zip(ys.iter().cloned()).collect(),
            allows_tie,
        }))
    }
}

/// Only the least that each `x` can be and the greatest that each `y` can be matter.
struct Lex {
    pairs: Vec<(View, View)>,
    /// Whether it holds when all the pairs are equal.
    allows_tie: bool,
}

impl Lex {
    /// If the pairs from `start` on are sure to lose, how far that takes.
    fn loses(&self, d: &impl Snapshot, start: usize) -> Option<usize> {
        for (at, (x, y)) in self.pairs.iter().enumerate().skip(start) {
            if x.min(d) != y.max(d) {
                return (x.min(d) > y.max(d)).then_some(at + 1);
            }
        }
        (!self.allows_tie).then_some(self.pairs.len())
    }

    /// Adds that in these pairs `x` cannot be less than `y`.
    fn explain_pairs(&self, d: &impl Snapshot, pairs: std::ops::Range<usize>, reason: &mut Reason) {
        for (x, y) in &self.pairs[pairs] {
            reason.at_least(x, x.min(d));
            reason.at_most(y, y.max(d));
        }
    }
}

impl<D: Domains> Propagator<D> for Lex {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        if let Some(end) = self.loses(d, 0) {
            return Err(d.fail(|d, reason| self.explain_pairs(d, 0..end, reason)));
        }
        for (at, (x, y)) in self.pairs.iter().enumerate() {
            let (min, max) = (x.min(d), y.max(d));
            let rest = if min < max { self.loses(d, at + 1) } else { None };
            let gap = i64::from(rest.is_some());
            let explain_others = |d: &D, reason: &mut Reason| {
                self.explain_pairs(d, 0..at, reason);
                self.explain_pairs(d, at + 1..rest.unwrap_or(at + 1), reason);
            };
            x.set_max(d, max - gap, |d, reason| {
                explain_others(d, reason);
                reason.at_most(y, max);
            })?;
            y.set_min(d, min + gap, |d, reason| {
                explain_others(d, reason);
                reason.at_least(x, min);
            })?;
            if min < max {
                break;
            }
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        self.loses(d, 0).inspect(|&end| self.explain_pairs(d, 0..end, reason)).is_some()
    }
}
