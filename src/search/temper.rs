//! Which engine a model is likely to suit, judged by what it is made of.

use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::OneCycle;
use crate::constraints::linear::Linear;
use crate::model::{Flat, Posted, Snapshot};

/// With more open answers than this, backtracking seldom recovers from an early mistake.
const MOST_FOR_BACKTRACKING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Temper {
    /// Mostly conditions. Failures have short reasons, which are worth learning.
    Logical,
    /// Many unknowns, each tied to a few of the others.
    Sprawling,
    /// Few unknowns, bound by sums and tables, where learning slows each node and saves few.
    Compact,
}

impl Temper {
    pub(super) fn of(flat: &Flat) -> Self {
        let open = || flat.vars().filter(|&var| flat.value(var).is_none());
        let unknowns = open().take_while(|var| var.index() < flat.written).count();
        let switches = open().filter(|&var| flat.size(var) == 2).count();
        let is_weighted = |posted: &Posted| posted.constraint.downcast::<Linear>().is_some();
        let is_pair = |posted: &&Posted| {
            posted.scope.len() == 2 && posted.constraint.downcast::<AllDifferent>().is_some()
        };
        let is_tour = |posted: &Posted| posted.constraint.downcast::<OneCycle>().is_some();
        let conditions = flat.clauses.len()
            + flat.constraints.iter().filter(|posted| posted.guard.is_some()).count();
        if flat.constraints.iter().any(is_tour)
            || flat.clauses.is_empty() && flat.constraints.iter().all(is_weighted)
        {
            Temper::Compact
        } else if 2 * switches > open().count() || conditions > 2 * unknowns {
            Temper::Logical
        } else if unknowns > MOST_FOR_BACKTRACKING
            || flat.constraints.iter().filter(is_pair).count() > unknowns
        {
            Temper::Sprawling
        } else {
            Temper::Compact
        }
    }

    pub(super) fn learning_leads(self) -> bool {
        self != Temper::Compact
    }

    pub(super) fn describe(self) -> &'static str {
        match self {
            Temper::Logical => "the rules are mostly conditions",
            Temper::Sprawling => "there are many unknowns, loosely tied",
            Temper::Compact => "there are few unknowns, tightly tied",
        }
    }

    /// How much of a round goes to exact cover, to backtracking and to learning.
    ///
    /// Exact cover is the quickest on an easy matrix and hopeless on a hard one, so its share dwindles.
    pub(super) fn shares(self, number: usize, round: u64) -> [u64; 3] {
        let cover = match number {
            0 => round,
            _ if number % 2 == 1 => 0,
            _ if self == Temper::Compact => round,
            _ => round / 8,
        };
        match self {
            Temper::Logical if number < 4 => [cover, 0, round],
            Temper::Logical => [cover, round / 16, round],
            Temper::Sprawling => [cover, round / 8, round],
            Temper::Compact if number < 2 => [cover, round, 0],
            Temper::Compact => [cover, round, round / 4],
        }
    }
}
