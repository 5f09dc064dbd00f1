//! One task at a time.

use super::cumulative::ALWAYS;
use super::edge_finding::EdgeFinding;
use super::overload::{Regrading, overload};
use super::tasks::Tasks;
use super::{MOST_PAIRED, are_apart, read_tasks};
use crate::constraints::Word;
use crate::model::{Boxed, Constraint, Domains, Draft, Expr, Form, Priority, Scorer, Setup, View};

pub(crate) const WORD: Word = Word {
    signature: "no_overlap(starts, durations)",
    doc: "No two tasks run at once. A task runs from its start for its duration, which may be 0 but \
          not less.",
    build: |call| read_tasks(call, &["durations"]).map(|()| NoOverlap.into()),
};

/// The scope is the starts, then the durations.
#[derive(Debug)]
pub(crate) struct NoOverlap;

fn grade(values: &[i64]) -> u128 {
    let (starts, durations) = values.split_at(values.len() / 2);
    overload([starts, durations, &[]], 1, &ALWAYS)
}

impl Constraint for NoOverlap {
    fn holds(&self, values: &[i64]) -> bool {
        grade(values) == 0
    }

    fn form(&self) -> Form<'_> {
        Form::NoOverlap
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let (starts, durations) = scope.split_at(scope.len() / 2);
        let mut parts = vec![exprs.holds(Machine.into(), scope.to_vec())];
        for b in (0..starts.len()).filter(|_| starts.len() <= MOST_PAIRED) {
            for a in 0..b {
                parts.extend(are_apart([a, b].map(|at| (starts[at], durations[at])), exprs));
            }
        }
        Some(exprs.all(parts))
    }
}

/// The same relation, for which the propagator counts on rules for the pairs beside it for speed.
#[derive(Debug)]
pub(crate) struct Machine;

impl Constraint for Machine {
    fn holds(&self, values: &[i64]) -> bool {
        NoOverlap.holds(values)
    }

    fn form(&self) -> Form<'_> {
        Form::NoOverlap
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (starts, durations) = scope.split_at(scope.len() / 2);
        let tasks = Tasks::new([starts, durations, &[]], setup)?;
        setup.priority = Priority::Medium;
        setup.cost += (2 * starts.len() * starts.len()) as u32;
        Some(Box::new(EdgeFinding { tasks }))
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        Some(Box::new(Regrading { values: vec![0; bounds.len()], grade }))
    }
}
