//! The search for a first or a best solution: it learns where failures come from, and restarts.

use std::sync::Arc;

use super::branching::{Brancher, Order};
use super::descent::{Descent, Step};
use super::shape::Shape;
use super::space::Space;
use crate::engine::{Budget, Halt, Meter};
use crate::model::{Fact, Flat};

/// The first run may fail this often, and each later one half as often again.
const FIRST_RUN: u64 = 64;

/// Reports each solution once, in no useful order. After [`Seeker::beat`] it reports only better ones.
pub struct Seeker<'a> {
    flat: &'a Flat,
    descent: Descent,
    seed: u64,
    /// How often this run may fail, and the total at which it ends.
    run_length: u64,
    restart_at: u64,
    solution: Vec<i64>,
}

impl<'a> Seeker<'a> {
    pub const NANOSECONDS_PER_WORK: u64 = 20;

    pub fn new(
        flat: &'a Flat,
        assumptions: &[Fact],
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut brancher = Brancher::new(Arc::new(Shape::new(flat, false)), Order::Weighted);
        brancher.increment = 1.0;
        let descent = Descent::new(Space::new(flat, true), brancher, assumptions, budget)?;
        Ok(Self {
            flat,
            descent,
            seed,
            run_length: FIRST_RUN,
            restart_at: FIRST_RUN,
            solution: Vec::new(),
        })
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.descent.space.work
    }

    /// Searches on for about this much work.
    pub fn run(&mut self, work: u64, meter: &mut Meter) -> Result<Step, Halt> {
        let end = self.descent.space.work.saturating_add(work);
        loop {
            match self.descent.run(self.flat, meter, end, self.restart_at)? {
                Step::Solution => {
                    self.descent.read(self.flat.variables.len(), &mut self.solution);
                    // A restart would find it again.
                    self.restart_at = u64::MAX;
                    return Ok(Step::Solution);
                }
                Step::Paused if self.descent.failures >= self.restart_at => {
                    self.run_length += self.run_length / 2;
                    self.restart_at = self.descent.failures + self.run_length;
                    self.descent.brancher.shuffle_values(self.seed);
                    self.descent.go_to(&[], meter.budget())?;
                }
                step => return Ok(step),
            }
        }
    }

    /// The codes of the written variables in the latest solution.
    pub fn solution(&self) -> &[i64] {
        &self.solution[..self.flat.written]
    }

    /// The objective's value in the latest solution.
    pub fn objective(&self) -> Option<i64> {
        Some(self.flat.objective.as_ref()?.value.under(&self.solution))
    }

    /// From now on, only solutions with a strictly better objective than this are wanted.
    pub fn beat(&mut self, value: i64) {
        let Some(objective) = &self.flat.objective else { return };
        let bound = objective.better_than(value);
        if std::mem::replace(&mut self.descent.bound, bound) == bound {
            return;
        }
        self.descent.tries_completions = true;
        self.descent.brancher.guide = Some(self.solution.clone()).filter(|codes| !codes.is_empty());
        self.restart_at = self.descent.failures + self.run_length;
    }
}
