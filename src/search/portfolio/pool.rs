//! What the members know in common. It changes only at a barrier.

use super::member::Report;
use super::{Approach, Referee, Stage};
use crate::engine::Halt;
use crate::model::{Fact, Model, Role, Sense};

/// Clauses past this many are not passed on.
const MOST_CLAUSES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Aim {
    /// This many different solutions, whatever their objective.
    Solutions(usize),
    Optimum,
}

/// A solution is *still wanted* if it is not among `solutions`, or under an objective, if it beats
/// them. That set only shrinks, so a clause that holds for all of it goes on doing so.
pub(super) struct Pool<'a> {
    model: &'a Model,
    pub aim: Aim,
    pub stage: Stage,
    /// Under an objective, only the best.
    solutions: Vec<Vec<i64>>,
    objective: Option<i64>,
    /// No solution that is still wanted has a better objective.
    bound: Option<i64>,
    clauses: Vec<(Approach, [Fact; 2])>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(model: &'a Model, aim: Aim) -> Self {
        Self {
            model,
            aim,
            stage: Stage::Flattened,
            solutions: Vec::new(),
            objective: None,
            bound: None,
            clauses: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.solutions.len()
    }

    pub(super) fn has_enough(&self) -> bool {
        self.aim == Aim::Solutions(self.len())
    }

    pub(super) fn is_tighter(&self, bound: i64) -> bool {
        self.bound.is_none_or(|known| self.beats(known, bound))
    }

    /// No solution at all has a better objective than this.
    pub(super) fn bound(&self) -> Option<i64> {
        self.bound
            .map(|bound| self.objective.filter(|&best| self.beats(best, bound)).unwrap_or(bound))
    }

    /// Whether the incumbent has met the bound.
    pub(super) fn is_optimal(&self) -> bool {
        self.objective.is_some() && self.bound() == self.objective
    }

    pub(super) fn incumbent(&self) -> Option<(&[i64], i64)> {
        self.objective.map(|objective| (&self.solutions[0][..], objective))
    }

    /// For a new model, which may keep other solutions than the last did.
    pub(super) fn forget_clauses(&mut self) {
        self.clauses.clear();
    }

    pub(super) fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    /// The clauses from this one on, but for those that `approach` gave.
    pub(super) fn clauses_for(
        &self,
        approach: Approach,
        first: usize,
    ) -> impl Iterator<Item = [Fact; 2]> {
        let others = self.clauses[first..].iter().filter(move |&&(giver, _)| giver != approach);
        others.map(|&(_, clause)| clause)
    }

    /// The part of an assignment that is for the written variables.
    pub(super) fn written<'s>(&self, assignment: &'s [i64]) -> &'s [i64] {
        &assignment[..self.model.variables.len()]
    }

    /// Whether a solution differs in some answer from each in the pool, and from each of `others`.
    pub(super) fn is_new(&self, solution: &[i64], others: &[Vec<i64>]) -> bool {
        self.solutions.iter().chain(others).all(|known| {
            let mut codes = self.model.variables.iter().zip(known.iter().zip(solution));
            codes.any(|(variable, (a, b))| a != b && variable.role == Role::Answer)
        })
    }

    pub(super) fn improve(&mut self, solution: Vec<i64>, objective: i64) {
        (self.solutions, self.objective) = (vec![solution], Some(objective));
    }

    /// Takes what a report holds, and says whether that added a solution.
    pub(super) fn merge(
        &mut self,
        report: &mut Report,
        referee: &mut dyn Referee,
    ) -> Result<bool, Halt> {
        let clauses = report.clauses.drain(..).take(MOST_CLAUSES - self.clauses.len());
        self.clauses.extend(clauses.map(|clause| (report.approach, clause)));
        if let Some(bound) = report.bound.filter(|&bound| self.is_tighter(bound)) {
            self.bound = Some(bound);
        }
        let mut has_added = false;
        for solution in report.solutions.drain(..) {
            if self.aim == Aim::Optimum {
                let objective = referee.check(&solution)?;
                if self.objective.is_none_or(|best| self.beats(objective, best)) {
                    referee.improved(&solution, objective);
                    self.improve(solution, objective);
                    has_added = true;
                }
            } else if !self.has_enough() && self.is_new(&solution, &[]) {
                self.solutions.push(solution);
                has_added = true;
            }
        }
        Ok(has_added)
    }

    fn beats(&self, objective: i64, best: i64) -> bool {
        match self.model.objective.as_ref().map(|goal| goal.sense) {
            Some(Sense::Maximize) => objective > best,
            _ => objective < best,
        }
    }

    pub(super) fn into_solutions(self) -> Vec<Vec<i64>> {
        self.solutions
    }
}
