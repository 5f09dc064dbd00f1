//! The search for a first or a best solution.
//!
//! One descent explores: it weights variables by their failures, and restarts. When optimising, the
//! tree under the best bound so far is sampled now and then, and a second descent sets out to walk
//! all of it in the way that looks quickest.

use std::sync::Arc;

use super::branching::{Brancher, Order};
use super::descent::{Descent, Step};
use super::propagated;
use super::shape::Shape;
use super::space::{Space, Strength};
use super::strategy::Strategy;
use crate::analyse::fuse::fused;
use crate::engine::{Budget, Halt, Meter};
use crate::model::{Fact, Flat};

/// The first run may fail this often, and each later one half as often again.
const FIRST_RUN: u64 = 64;
/// The first review comes after this much work.
const FIRST_REVIEW: u64 = 1_000_000;
/// A whole tree is affordable at this many times the work done so far.
const AFFORDABLE: f64 = 100.0;

/// Reports each solution once, in no useful order. After [`Seeker::beat`] it reports only better ones.
pub struct Seeker<'a> {
    flat: &'a Flat,
    /// What the explorer searches, if not `flat`.
    fused: Option<Flat>,
    assumptions: Vec<Fact>,
    explorer: Descent,
    prover: Option<Prover>,
    is_provers_turn: bool,
    work: u64,
    /// The work at which to decide anew which descent runs.
    review_at: u64,
    seed: u64,
    /// How often this run may fail, and the total at which it ends.
    run_length: u64,
    restart_at: u64,
    solution: Vec<i64>,
}

struct Prover {
    strategy: Strategy,
    descent: Descent,
    /// The work that its whole tree was estimated to take, under this bound.
    estimate: f64,
    bound: Fact,
    start: u64,
}

impl Prover {
    fn done(&self) -> f64 {
        (self.descent.space.work - self.start) as f64
    }
}

impl<'a> Seeker<'a> {
    pub const NANOSECONDS_PER_WORK: u64 = 4;

    pub fn new(
        flat: &'a Flat,
        assumptions: &[Fact],
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut shape = Shape::new(flat, false);
        let places_values = shape.places_defined_values();
        let fused = (!places_values
            && assumptions.iter().all(|fact| fact.var.index() < flat.written))
        .then(|| fused(flat))
        .flatten();
        if let Some(fused) = &fused {
            shape = Shape::new(fused, false);
        }
        let mut brancher = Brancher::new(
            Arc::new(shape),
            if places_values { Order::WeightedOrValue } else { Order::Weighted },
        );
        (brancher.increment, brancher.is_hopeful) = (1.0, true);
        let space = Space::new(fused.as_ref().unwrap_or(flat), Strength::Thorough, budget)?;
        Ok(Self {
            explorer: Descent::new(space, brancher, assumptions, budget)?,
            flat,
            fused,
            assumptions: assumptions.to_vec(),
            prover: None,
            is_provers_turn: false,
            work: 0,
            review_at: u64::MAX,
            seed,
            run_length: FIRST_RUN,
            restart_at: FIRST_RUN,
            solution: Vec::new(),
        })
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether it is walking a tree that it expects to get to the end of.
    pub fn is_proving(&self) -> bool {
        self.prover.as_ref().is_some_and(|prover| {
            prover.estimate < AFFORDABLE * self.work as f64 && prover.done() < 8.0 * prover.estimate
        })
    }

    /// Searches on for about this much work.
    pub fn run(&mut self, work: u64, meter: &mut Meter) -> Result<Step, Halt> {
        let end = self.work.saturating_add(work);
        loop {
            if self.work >= self.review_at {
                self.review(meter.budget())?;
            }
            let (flat, descent, failures) = match &mut self.prover {
                Some(prover) if self.is_provers_turn => {
                    (&*prover.strategy.flat, &mut prover.descent, u64::MAX)
                }
                _ => {
                    (self.fused.as_ref().unwrap_or(self.flat), &mut self.explorer, self.restart_at)
                }
            };
            let before = descent.space.work;
            let step = descent.run(
                flat,
                meter,
                before.saturating_add(end.min(self.review_at).saturating_sub(self.work)),
                failures,
            )?;
            self.work += descent.space.work - before;
            match step {
                Step::Solution => {
                    descent.read(flat.variables.len(), &mut self.solution);
                    // A restart would find it again.
                    self.restart_at = u64::MAX;
                    return Ok(step);
                }
                Step::Paused if descent.failures >= failures => {
                    self.run_length += self.run_length / 2;
                    self.restart_at = descent.failures + self.run_length;
                    descent.brancher.shuffle_values(self.seed);
                    descent.go_to(&[], meter.budget())?;
                }
                Step::Paused if self.work < end => {}
                step => return Ok(step),
            }
        }
    }

    /// The two descents alternate. The prover has the longer turns if its tree looks affordable.
    fn review(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.is_provers_turn = !self.is_provers_turn;
        let bound = self.explorer.bound;
        if self.is_provers_turn && self.prover.as_ref().is_none_or(|prover| prover.bound != bound) {
            let facts = [&self.assumptions[..], &[bound]].concat();
            let mut tuned = Strategy::first(propagated(self.flat, &facts, budget)?, false)
                .tuned(self.work / 4, budget)?;
            self.work += tuned.spent;
            tuned.descent.tries_completions = true;
            let (estimate, start) = (tuned.estimate(), tuned.descent.space.work);
            match &mut self.prover {
                // Starting again under the better bound would lose more than it gains.
                Some(old) if old.strategy.is_like(&tuned.strategy) => {
                    (old.bound, old.estimate) = (bound, estimate)
                }
                Some(old) if estimate < 8.0 * old.done() => {
                    (old.bound, old.estimate) = (bound, estimate)
                }
                slot => {
                    *slot = Some(Prover {
                        strategy: tuned.strategy,
                        descent: tuned.descent,
                        bound,
                        estimate,
                        start,
                    })
                }
            }
        }
        let is_affordable = self.is_proving();
        self.review_at = self.work
            + match self.is_provers_turn {
                true if is_affordable => 3 * self.work,
                false if is_affordable => self.work / 16,
                _ => self.work / 2,
            };
        Ok(())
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
        let Some(bound) =
            self.flat.objective.as_ref().map(|objective| objective.better_than(value))
        else {
            return;
        };
        if std::mem::replace(&mut self.explorer.bound, bound) == bound {
            return;
        }
        self.prover.iter_mut().for_each(|prover| prover.descent.bound = bound);
        (self.explorer.tries_completions, self.explorer.brancher.is_hopeful) = (true, false);
        self.explorer.brancher.guide =
            Some(self.solution.clone()).filter(|codes| !codes.is_empty());
        self.restart_at = self.explorer.failures + self.run_length;
        if self.review_at == u64::MAX {
            self.review_at = 2 * self.work + FIRST_REVIEW;
        }
    }
}
