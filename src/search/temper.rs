//! Which engine a model is likely to suit, judged by what it is made of.

use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::OneCycle;
use crate::constraints::exact_cover::ExactCover;
use crate::constraints::extreme::Extreme;
use crate::constraints::graph::region_sums::RegionSums;
use crate::constraints::linear::Linear;
use crate::model::{Flat, Posted, Snapshot, View};

/// With more open answers than this, backtracking seldom recovers from an early mistake.
const MOST_FOR_BACKTRACKING: usize = 64;

/// The same for the pieces of a tiling.
const MOST_PIECES: usize = 30;
/// How many rounds an engine that leads has to itself, so that an easy puzzle pays for one engine only.
const HEAD_START: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Temper {
    /// Mostly conditions. Failures have short reasons, which are worth learning.
    Logical,
    /// Pieces that have to fit together, and not few of them.
    Tiling,
    /// A few pieces that have to fit together, which is what exact cover is quickest at.
    Packing,
    /// Many unknowns in houses, and nothing else. Matching settles an easy one before learning is set up.
    Latin,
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
        let is_house = |posted: &Posted| {
            posted.scope.len() > 2 && posted.constraint.downcast::<AllDifferent>().is_some()
        };
        let is_tour = |posted: &Posted| posted.constraint.downcast::<OneCycle>().is_some();
        // The worst of many local quantities, such as the longest edge: bounding it ties few at a time.
        let is_bottleneck = |posted: &Posted| {
            let is_derived =
                |view: &&View| view.var().is_some_and(|var| var.index() >= flat.written);
            posted.constraint.downcast::<Extreme>().is_some()
                && flat
                    .objective
                    .as_ref()
                    .is_some_and(|goal| posted.scope.last() == Some(&goal.value))
                && posted.scope.iter().filter(is_derived).count() > unknowns
        };
        let has_regions = |posted: &Posted| posted.constraint.downcast::<RegionSums>().is_some();
        let conditions = flat.clauses.len()
            + flat.constraints.iter().filter(|posted| posted.guard.is_some()).count();
        let is_tiling = |posted: &Posted| posted.constraint.downcast::<ExactCover>().is_some();
        let binds_all = |posted: &Posted| {
            posted.scope.len() >= unknowns && posted.constraint.downcast::<AllDifferent>().is_some()
        };
        let any = |test: &dyn Fn(&Posted) -> bool| flat.constraints.iter().any(test);
        if any(&is_tour) || flat.clauses.is_empty() && flat.constraints.iter().all(is_weighted) {
            Temper::Compact
        } else if any(&is_tiling) {
            if unknowns > MOST_PIECES { Temper::Tiling } else { Temper::Packing }
        } else if any(&has_regions) || 2 * switches > open().count() || conditions > 2 * unknowns {
            Temper::Logical
        } else if unknowns > MOST_FOR_BACKTRACKING
            && !any(&binds_all)
            && flat.clauses.is_empty()
            && flat.constraints.iter().all(is_house)
            && flat.objective.is_none()
        {
            Temper::Latin
        } else if unknowns > MOST_FOR_BACKTRACKING && !any(&binds_all)
            || any(&is_bottleneck)
            || flat.constraints.iter().filter(is_pair).count() > unknowns
        {
            Temper::Sprawling
        } else {
            Temper::Compact
        }
    }

    pub(super) fn learning_leads(self) -> bool {
        !matches!(self, Temper::Compact | Temper::Packing)
    }

    pub(super) fn describe(self) -> &'static str {
        match self {
            Temper::Logical => "the rules are mostly conditions",
            Temper::Tiling => "many pieces have to fit together",
            Temper::Packing => "a few pieces have to fit together",
            Temper::Latin => "every rule is an all_different",
            Temper::Sprawling => "there are many unknowns, loosely tied",
            Temper::Compact => "there are few unknowns, tightly tied",
        }
    }

    /// How much of a round goes to exact cover, to backtracking and to learning.
    ///
    /// Exact cover starts afresh at each turn, so it has one in every second round.
    pub(super) fn shares(self, number: usize, round: u64) -> [u64; 3] {
        let cover = if number.is_multiple_of(2) { round } else { 0 };
        match self {
            Temper::Packing if number == 0 => [16 * round, 0, 0],
            Temper::Latin if number == 0 => [0, 4 * round, 0],
            Temper::Compact | Temper::Packing if number < HEAD_START => [cover, round, 0],
            Temper::Compact | Temper::Packing => [2 * cover, round, round / 4],
            Temper::Tiling if number == 0 => [0, 0, round],
            Temper::Tiling => [2 * (round - cover), 0, round],
            _ if number < HEAD_START => [0, 0, round],
            Temper::Logical => [cover / 8, round / 16, round],
            Temper::Sprawling | Temper::Latin => [cover / 8, round / 8, round],
        }
    }
}
