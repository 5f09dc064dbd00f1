//! Branch and bound. Each solution makes the next one's objective strictly better.
//!
//! Besides such steps it tries leaps, each an assumption with a limit on its work. While solutions
//! come easily it asks for twice the gain each time, so a wide range takes few steps. When it is
//! stuck it asks for nearly the best that the domains allow: so tight a problem propagates well, and
//! is often quicker to solve or to refute.

use super::sharing::Sharing;
use super::solver::Solver;
use crate::engine::{Halt, Meter, Reached};
use crate::model::{Fact, Flat, FlatObjective, Sense};

/// How much work a step may take before a leap is tried. It doubles each time.
const FIRST_PATIENCE: u64 = 1 << 18;
/// After a solution that took no more than these, the stride grows faster.
const FEW_CONFLICTS: u64 = 2;

#[derive(Clone, Copy, Debug)]
enum Attempt {
    Step,
    /// A leap by `stride`.
    Stride(Fact),
    /// A leap to the far end of the domain.
    Far(Fact),
}

pub(crate) struct Optimiser<'a> {
    solver: Solver<'a>,
    objective: &'a FlatObjective,
    best: Option<i64>,
    attempt: Attempt,
    /// The work at which the attempt is given up.
    deadline: u64,
    patience: u64,
    stride: u64,
    /// How many there had been at its last solution.
    conflicts: u64,
    assignment: Vec<i64>,
}

impl<'a> Optimiser<'a> {
    pub(crate) fn new(flat: &'a Flat, objective: &'a FlatObjective, clues: &[Fact]) -> Self {
        Self {
            solver: Solver::new(flat, clues),
            objective,
            best: None,
            attempt: Attempt::Step,
            deadline: 4 * FIRST_PATIENCE,
            patience: FIRST_PATIENCE,
            stride: 0,
            conflicts: 0,
            assignment: Vec::new(),
        }
    }

    /// The work done so far.
    pub(crate) fn steps(&self) -> u64 {
        self.solver.work
    }

    /// To deal with other searches, while it is paused.
    pub(crate) fn sharing(&mut self) -> Sharing<'_, 'a> {
        Sharing(&mut self.solver)
    }

    /// A code for each variable of the flat model, in the last solution that it found.
    pub(crate) fn assignment(&self) -> &[i64] {
        &self.assignment
    }

    /// Looks from now on only for solutions that are better than `value`. If that is news, it
    /// starts near `solution`, which has codes for the first few variables.
    pub(crate) fn beat(&mut self, value: i64, solution: &[i64]) {
        let is_news = self.best.is_none_or(|best| match self.objective.sense {
            Sense::Minimize => value < best,
            Sense::Maximize => value > best,
        });
        if is_news {
            self.best = Some(value);
            self.step();
            self.solver.require(&[self.objective.better_than(value)]);
            if !solution.is_empty() {
                self.solver.follow(solution);
            }
        }
    }

    /// Looks for a better solution, until its `work` reaches `until`. `End` proves there is none.
    pub(crate) fn improve(&mut self, until: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        loop {
            let outcome = self.solver.search(self.deadline.min(until), meter)?;
            let is_out_of_work = outcome == Reached::WorkLimit && self.steps() < self.deadline;
            if is_out_of_work || self.solver.is_refuted {
                return Ok(outcome);
            }
            let deadline = self.deadline;
            match (outcome, self.attempt) {
                (Reached::Solution, _) => {
                    let conflicts = self.solver.schedule.conflicts;
                    let was_easy = conflicts - std::mem::replace(&mut self.conflicts, conflicts)
                        <= FEW_CONFLICTS;
                    self.accept_solution();
                    let longer = if was_easy {
                        self.stride.max(1).saturating_mul(8)
                    } else {
                        self.stride.saturating_mul(2)
                    };
                    self.leap_by(longer.max(1), meter);
                    return Ok(Reached::Solution);
                }
                (Reached::End, Attempt::Stride(goal)) => {
                    self.rule_out(goal);
                    self.leap_by(self.stride / 2, meter);
                }
                (Reached::End, Attempt::Far(goal)) => {
                    self.rule_out(goal);
                    self.leap_far(deadline, meter);
                }
                (_, Attempt::Stride(_)) => {
                    self.step();
                    self.leap_by(self.stride / 4, meter);
                }
                (_, Attempt::Far(_)) => self.step(),
                (_, Attempt::Step) => {
                    let allowance = self.patience / 2;
                    (self.patience, self.stride) = (self.patience.saturating_mul(2), 0);
                    self.step();
                    if !self.solver.is_relaxed {
                        self.leap_far(self.steps() + allowance, meter);
                    }
                }
            }
        }
    }

    fn accept_solution(&mut self) {
        let solver = &mut self.solver;
        solver.read_assignment(&mut self.assignment);
        solver.phases.aim_at(solver.store.trail.lits());
        if self.best.is_none() {
            self.patience = self.patience.max(solver.work);
        }
        self.beat(self.objective.value.under(&self.assignment), &[]);
    }

    fn step(&mut self) {
        self.solver.retract(0);
        (self.attempt, self.deadline) = (Attempt::Step, self.steps().saturating_add(self.patience));
    }

    fn rule_out(&mut self, goal: Fact) {
        self.step();
        self.solver.require(&[!goal]);
    }

    /// Goes no more than half way.
    fn leap_by(&mut self, stride: u64, meter: &mut Meter) {
        self.stride = stride;
        let skipped = |room: u64| stride.saturating_sub(1).min(room / 2);
        self.attempt = self.assume_gain(skipped, meter).map_or(Attempt::Step, Attempt::Stride);
    }

    fn leap_far(&mut self, deadline: u64, meter: &mut Meter) {
        if let Some(goal) = self.assume_gain(|room| room - room / 8, meter) {
            (self.attempt, self.deadline) = (Attempt::Far(goal), deadline);
        }
    }

    /// Assumes away the worst values that are left: `skipped` says how many, from how many are better.
    fn assume_gain(&mut self, skipped: impl Fn(u64) -> u64, meter: &mut Meter) -> Option<Fact> {
        // The search meets a halt again for itself.
        self.solver.settle(usize::MAX, meter).ok().filter(|&is_consistent| is_consistent)?;
        let (min, max) = self.objective.value.bounds(&self.solver.store.now());
        let further = skipped(max.abs_diff(min)).checked_sub(1)?;
        let goal = self.objective.better_than(match self.objective.sense {
            Sense::Minimize => max.saturating_sub_unsigned(further),
            Sense::Maximize => min.saturating_add_unsigned(further),
        });
        self.solver.assume(goal);
        Some(goal)
    }
}
