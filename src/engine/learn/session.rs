//! A solver that a tool puts one question after another to. It keeps what it learns.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::solver::Solver;
use crate::engine::{Budget, Halt, Meter, Reached};
use crate::model::{Fact, Flat, Lit, Past};

pub(crate) struct Session<'a> {
    solver: Solver<'a>,
    /// The seed of a shuffle that is due before the next question.
    shuffle: Option<u64>,
    /// For each of the solver's assumptions, the index of the fact that it is part of.
    sources: Vec<usize>,
    core: Vec<usize>,
    assignment: Vec<i64>,
}

impl<'a> Session<'a> {
    /// A session on the solutions in which the clues hold. It pays no heed to an objective.
    pub(crate) fn new(flat: &'a Flat, clues: &[Fact]) -> Self {
        Self {
            solver: Solver::new(flat, clues),
            shuffle: None,
            sources: vec![],
            core: vec![],
            assignment: vec![],
        }
    }

    /// Requires one of the facts from now on.
    pub(crate) fn add_clause(&mut self, facts: &[Fact]) {
        self.solver.retract(0);
        self.solver.require(facts);
    }

    /// Makes the next search take its decisions at random, in a way that depends on the seed.
    pub(crate) fn shuffle(&mut self, seed: u64) {
        self.shuffle = Some(seed);
    }

    /// A code for each variable in a solution where the assumptions hold. Without one, see `core`.
    pub(crate) fn solve(
        &mut self,
        assumptions: &[Fact],
        meter: &mut Meter,
    ) -> Result<Option<&[i64]>, Halt> {
        self.solve_within(assumptions, u64::MAX, meter)
    }

    /// As [`Self::solve`], but halts with [`Halt::GaveUp`] after so much counted work.
    pub(crate) fn solve_within(
        &mut self,
        assumptions: &[Fact],
        work: u64,
        meter: &mut Meter,
    ) -> Result<Option<&[i64]>, Halt> {
        self.assume(assumptions, meter.budget())?;
        match self.solver.search(self.solver.work.saturating_add(work), meter)? {
            Reached::WorkLimit => Err(Halt::GaveUp),
            Reached::Solution => {
                self.solver.read_assignment(&mut self.assignment);
                Ok(Some(&self.assignment))
            }
            Reached::End => {
                self.blame_next_assumption();
                Ok(None)
            }
        }
    }

    /// The domains that the assumptions leave without any search. On a conflict, see `core`.
    ///
    /// Clauses that `solve` has learnt take part, so a session that never solves deduces the least.
    /// It halts with [`Halt::GaveUp`] if bounds creep for too long.
    pub(crate) fn propagate(
        &mut self,
        assumptions: &[Fact],
        meter: &mut Meter,
    ) -> Result<Option<Past<'_>>, Halt> {
        self.assume(assumptions, meter.budget())?;
        while self.solver.settle(self.solver.most_booleans, meter)? {
            match self.solver.assumptions.get(self.solver.level() as usize) {
                None => return Ok(Some(self.solver.store.now())),
                Some(&lit) if !self.solver.store.trail.is_false(lit) => self.solver.decide(lit),
                Some(_) => {
                    self.blame_next_assumption();
                    return Ok(None);
                }
            }
        }
        let mut conflict = Vec::new();
        if !self.solver.is_refuted {
            self.solver.read_conflict(&mut conflict);
        }
        self.blame(&conflict);
        self.solver.retract(0);
        Ok(None)
    }

    /// After a failure, the indices of some of the assumptions that cannot all hold, in order.
    pub(crate) fn core(&self) -> &[usize] {
        &self.core
    }

    /// How many conflicts it has learnt from: a measure of how hard its questions were.
    pub(crate) fn conflicts(&self) -> u64 {
        self.solver.schedule.conflicts
    }

    fn assume(&mut self, assumptions: &[Fact], budget: &Budget) -> Result<(), Halt> {
        self.solver.retract(0);
        if self.solver.needs_loading() {
            self.solver.reload(budget)?;
        }
        if let Some(mut rng) = self.shuffle.take().map(Pcg64Mcg::seed_from_u64) {
            self.solver.phases.shuffle(&mut rng);
            self.solver.vsids.shuffle(&mut rng);
        }
        self.sources.clear();
        for (index, &fact) in assumptions.iter().enumerate() {
            self.solver.assume(fact);
            self.sources.resize(self.solver.assumptions.len(), index);
        }
        Ok(())
    }

    fn blame_next_assumption(&mut self) {
        if self.solver.is_refuted {
            return self.core.clear();
        }
        let next = self.solver.level() as usize;
        self.blame(&[!self.solver.assumptions[next]]);
        self.core.push(self.sources[next]);
        self.core.dedup();
    }

    fn blame(&mut self, lits: &[Lit]) {
        let decisions = self.solver.decisions_behind(lits);
        let level_of = |&lit: &Lit| self.solver.store.trail.record(lit).level as usize;
        self.core.clear();
        self.core.extend(decisions.iter().map(|lit| self.sources[level_of(lit) - 1]));
        self.core.sort_unstable();
        self.core.dedup();
    }
}
