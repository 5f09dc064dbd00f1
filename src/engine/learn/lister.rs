//! Goes through the solutions, in memory that does not grow with their number.
//!
//! The decisions that led to a solution become assumptions. Flipping the last one that is not yet
//! flipped gives the next part of the space, as in a backtracker, and within each part the solver is
//! free to learn and restart. What it learns holds in every part.

use super::search::lower_half;
use super::sharing::Sharing;
use super::solver::Solver;
use crate::engine::{Halt, Meter, Reached};
use crate::model::{Fact, Flat, FlatRole, Kind, Lit, Snapshot};

pub(crate) struct Lister<'a> {
    pub(super) solver: Solver<'a>,
    /// For each assumption, whether its negation has been searched.
    is_flipped: Vec<bool>,
    solutions: u64,
    is_at_solution: bool,
    assignment: Vec<i64>,
}

impl<'a> Lister<'a> {
    /// Lists the solutions in which the clues hold. It pays no heed to an objective.
    pub(crate) fn new(flat: &'a Flat, clues: &[Fact]) -> Self {
        let solver = Solver::new(flat, clues);
        Self { solver, is_flipped: vec![], solutions: 0, is_at_solution: false, assignment: vec![] }
    }

    /// The work done so far.
    pub(crate) fn steps(&self) -> u64 {
        self.solver.work
    }

    /// To deal with other searches, while it is paused.
    pub(crate) fn sharing(&mut self) -> Sharing<'_, 'a> {
        Sharing(&mut self.solver)
    }

    /// Looks for another solution, until its `work` reaches `until`. Pausing changes nothing.
    pub(crate) fn next(&mut self, until: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        if self.is_at_solution {
            self.leave_solution(meter)?;
            self.is_at_solution = false;
        }
        loop {
            let outcome = self.solver.search(until, meter)?;
            if outcome != Reached::End || self.solver.is_refuted {
                self.is_at_solution = outcome == Reached::Solution;
                return Ok(outcome);
            }
            self.is_flipped.truncate(self.solver.level() as usize + 1);
            self.flip();
        }
    }

    /// A code for each variable of the flat model, after `Reached::Solution`.
    pub(crate) fn assignment(&mut self) -> &[i64] {
        self.solver.read_assignment(&mut self.assignment);
        &self.assignment
    }

    fn leave_solution(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.assume_decisions(meter)?;
        self.solutions += 1;
        if self.solutions > 1 {
            self.is_flipped.resize(self.solver.assumptions.len(), false);
            self.flip();
            return Ok(());
        }
        // Most puzzles have one solution, and a clause against it leaves the proof of that free.
        let Solver { store, assumptions, .. } = &self.solver;
        let other: Vec<Fact> = assumptions.iter().filter_map(|&lit| store.fact_of(!lit)).collect();
        self.solver.retract(0);
        self.solver.require(&other);
        Ok(())
    }

    /// Extends the assumptions until they leave the answers no values but their present ones. Only
    /// what the answers settle is assumed, or two parts could share a solution.
    fn assume_decisions(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let solver = &mut self.solver;
        while (solver.assumptions.len() as u32) < solver.level() {
            let (trail, level) = (&solver.store.trail, solver.assumptions.len() as u32);
            let decision = trail.lits()[trail.end_of(level)];
            let fact = solver.store.fact_of(decision);
            if fact.is_none_or(|fact| solver.flat.role(fact.var) == FlatRole::Helper) {
                solver.read_assignment(&mut self.assignment);
                solver.backtrack(level);
                return self.assume_answers(meter);
            }
            solver.assumptions.push(decision);
        }
        Ok(())
    }

    fn assume_answers(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let flat = self.solver.flat;
        for var in flat.vars().filter(|&var| flat.role(var) == FlatRole::Answer) {
            let code = self.assignment[var.index()];
            if matches!(self.solver.store.kind(var), Kind::Binary | Kind::Direct) {
                let lit = self.solver.single_lit(Fact::equal(var, code));
                self.assume(lit, meter)?;
                continue;
            }
            // Halving keeps the stack of assumptions shallow, however many codes are listed.
            while self.solver.store.value(var).is_none() {
                let half = lower_half(&self.solver.store, var);
                let lit = self.solver.single_lit(half.is(half.holds(code)));
                self.assume(lit, meter)?;
            }
        }
        Ok(())
    }

    fn assume(&mut self, lit: Lit, meter: &mut Meter) -> Result<(), Halt> {
        if self.solver.store.trail.is_open(lit) {
            self.solver.assumptions.push(lit);
            self.solver.decide(lit);
            let is_consistent = self.solver.settle(usize::MAX, meter)?;
            debug_assert!(is_consistent, "part of a solution has no conflict");
        }
        Ok(())
    }

    /// Moves on from the part that the first `is_flipped.len()` assumptions mark out.
    ///
    /// The solutions not yet listed are those under the assumptions, and those under each unflipped
    /// one's negation with the assumptions before it.
    fn flip(&mut self) {
        let Some(last) = self.is_flipped.iter().rposition(|&is_flipped| !is_flipped) else {
            self.solver.is_refuted = true;
            return;
        };
        let lit = self.solver.assumptions[last];
        self.solver.retract(last);
        self.solver.assumptions.push(!lit);
        self.is_flipped.truncate(last);
        self.is_flipped.push(true);
    }
}
