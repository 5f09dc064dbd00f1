//! Short clauses, to and from other searches of the same flat model.

use super::schedule::Schedule;
use super::solver::Solver;
use crate::model::{Fact, Lit, Sense};

/// No more learnt pairs than this wait to be passed on.
const MOST_WAITING: usize = 1024;
/// A mean over fewer conflicts than this says little.
const FEWEST_CONFLICTS: u64 = 50;

/// What has been learnt since the last export.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    pairs: Vec<[Fact; 2]>,
    /// How much of the root's trail has been passed on, or was plain from the start.
    units: Option<usize>,
}

/// A paused search, as others may deal with it. A clause is two facts, or one fact twice.
pub(crate) struct Sharing<'a, 'b>(pub(super) &'a mut Solver<'b>);

impl Sharing<'_, '_> {
    /// The work done so far.
    pub(crate) fn steps(&self) -> u64 {
        self.0.work
    }

    /// Has it consult the linear relaxation at every node.
    pub(crate) fn relax(&mut self) {
        self.0.is_relaxed = true;
    }

    /// The best objective that a solution which is still wanted can have.
    pub(crate) fn bound(&self) -> Option<i64> {
        let objective = self.0.flat.objective.as_ref().filter(|_| self.0.is_loaded)?;
        let (min, max) = objective.value.bounds(&self.0.store.root());
        Some(if objective.sense == Sense::Minimize { min } else { max })
    }

    /// How much the relaxation does, where 1 says nothing either way. `None` if there is none.
    pub(crate) fn worth_of_relaxation(&self) -> Option<f64> {
        let Solver { relaxing, store, schedule, is_relaxed, .. } = &*self.0;
        match relaxing {
            Some(relaxing) => Some(relaxing.worth(&store.root(), schedule.conflicts)),
            None => is_relaxed.then_some(1.0),
        }
    }

    /// Whether it has made decisions, and has yet to meet a conflict since this many.
    pub(crate) fn is_diving(&self, conflicts: &mut u64) -> bool {
        let now = self.0.schedule.conflicts;
        self.0.level() as usize > self.0.assumptions.len()
            && std::mem::replace(conflicts, now) == now
    }

    pub(crate) fn import(&mut self, clauses: impl Iterator<Item = [Fact; 2]>) {
        clauses.for_each(|clause| self.0.require(&clause));
    }

    /// How many levels a learnt clause has spanned, and how many there were, once that says anything.
    pub(crate) fn mean_lbd_and_level(&self) -> Option<(f64, f64)> {
        let Schedule { conflicts, totals: (lbd, level), .. } = self.0.schedule;
        let mean = |total: u64| total as f64 / conflicts as f64;
        (conflicts >= FEWEST_CONFLICTS).then(|| (mean(lbd), mean(level)))
    }

    /// The facts and pairs that it has learnt since the last call.
    pub(crate) fn export(&mut self) -> Vec<[Fact; 2]> {
        let Solver { store, outbox, .. } = &mut *self.0;
        let root = &store.trail.lits()[..store.trail.end_of(0)];
        let first =
            outbox.units.as_mut().map_or(root.len(), |units| std::mem::replace(units, root.len()));
        let units = root[first..].iter().filter_map(|&lit| store.fact_of(lit));
        units.map(|fact| [fact; 2]).chain(outbox.pairs.drain(..)).collect()
    }
}

impl Solver<'_> {
    /// Notes a learnt clause, at the level that it jumps back to.
    #[inline]
    pub(super) fn note_learnt(&mut self, clause: &[Lit]) {
        self.outbox.units.get_or_insert(self.store.trail.end_of(0));
        if let &[a, b] = clause
            && self.outbox.pairs.len() < MOST_WAITING
            && let (Some(a), Some(b)) = (self.store.fact_of(a), self.store.fact_of(b))
        {
            self.outbox.pairs.push([a, b]);
        }
    }
}
