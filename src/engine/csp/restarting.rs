//! The search for a first or a best solution.
//!
//! One depth-first search explores: it weights variables by their failures, and restarts. If
//! that takes long, the tree under the best bound so far is sampled now and then, and a second
//! depth-first search sets out to walk all of it in the way that looks quickest.

use std::borrow::Cow;
use std::sync::Arc;

use super::branching::{Brancher, Heuristic};
use super::depth_first::DepthFirst;
use super::propagated;
use super::shape::Shape;
use super::space::{Space, Thoroughness};
use super::strategy::Strategy;
use crate::analyse::fuse::fused;
use crate::engine::{Budget, Halt, Meter, Reached};
use crate::model::{Fact, Flat, Snapshot};

/// The first run may fail this often, and each later one half as often again.
const FIRST_RUN: u64 = 64;
/// The first review comes after this much work.
const FIRST_REVIEW: u64 = 1_000_000;
/// Clauses from elsewhere are taken in once it has worked this many steps for each term of the model.
const STEPS_BETWEEN_REBUILDS: u64 = 1000;
/// A longer search can afford a better sample, so one is taken each time that it has grown so much.
const RETUNING: u64 = 8;
/// A whole tree is affordable at this many times the work done so far.
const AFFORDABLE: f64 = 100.0;

/// Reports each solution once, in no useful order. After [`RestartingSearch::beat`] it reports only
/// better ones.
pub(crate) struct RestartingSearch<'a> {
    /// The model, with the clauses that it has been given.
    flat: Cow<'a, Flat>,
    /// The work at which the explorer was built, and whether `flat` has grown since.
    built_at: u64,
    is_stale: bool,
    /// Clauses of at most two facts that the explorer had shown when it last restarted.
    nogoods: Vec<[Fact; 2]>,
    /// What the explorer searches, if not `flat`.
    fused: Option<Flat>,
    assumptions: Vec<Fact>,
    explorer: DepthFirst,
    prover: Option<Prover>,
    is_provers_turn: bool,
    work: u64,
    /// The work at which to decide anew which depth-first search runs.
    review_at: u64,
    /// The work at which the tree was last sampled.
    tuned_at: u64,
    seed: u64,
    /// How often this run may fail, and the total at which it ends.
    run_length: u64,
    restart_at: u64,
    solution: Vec<i64>,
}

struct Prover {
    strategy: Strategy,
    depth_first: DepthFirst,
    /// The work that its whole tree was estimated to take, under this bound.
    estimate: f64,
    bound: Fact,
    start: u64,
}

impl Prover {
    fn done(&self) -> f64 {
        (self.depth_first.space.work - self.start) as f64
    }

    /// The work of its whole tree. The further that it is past its estimate, the further it may yet go.
    fn expected(&self) -> f64 {
        let overrun = (self.done() / self.estimate).max(1.0);
        self.estimate * overrun * overrun
    }
}

impl<'a> RestartingSearch<'a> {
    pub(crate) const NANOSECONDS_PER_STEP: u64 = 4;

    pub(crate) fn new(
        flat: &'a Flat,
        assumptions: &[Fact],
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let (explorer, fused) = explorer(flat, assumptions, budget)?;
        Ok(Self {
            explorer,
            flat: Cow::Borrowed(flat),
            built_at: 0,
            is_stale: false,
            nogoods: Vec::new(),
            fused,
            assumptions: assumptions.to_vec(),
            prover: None,
            is_provers_turn: false,
            work: 0,
            review_at: u64::MAX,
            tuned_at: 0,
            seed,
            run_length: FIRST_RUN,
            restart_at: FIRST_RUN,
            solution: Vec::new(),
        })
    }

    /// Lets it walk the whole tree beside its restarts, before it has a solution to beat. It may then
    /// report a solution twice.
    pub(crate) fn allow_repeats(&mut self) {
        self.review_at = 4 * FIRST_REVIEW;
    }

    /// The work done so far.
    pub(crate) fn steps(&self) -> u64 {
        self.work
    }

    /// Its work so far, as a part of what the tree that it is walking should take, once it has one.
    pub(crate) fn part_done(&self) -> Option<f64> {
        self.prover.as_ref().map(|prover| self.work as f64 / prover.expected())
    }

    /// The part of the answers that are fixed at a usual failure, once it has seen a few.
    pub(crate) fn failure_depth(&self) -> Option<f64> {
        let ((samples, open), answers) =
            (self.explorer.samples, self.explorer.brancher.shape.ends[0]);
        (samples >= 2).then(|| 1.0 - open as f64 / samples as f64 / answers.max(1) as f64)
    }

    /// Searches on for about this much work.
    pub(crate) fn search(&mut self, work: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        let end = self.work.saturating_add(work);
        loop {
            if self.work >= self.review_at {
                self.review(meter.budget())?;
            }
            let (flat, depth_first, failures) = match &mut self.prover {
                Some(prover) if self.is_provers_turn => {
                    (&*prover.strategy.flat, &mut prover.depth_first, u64::MAX)
                }
                _ => {
                    (self.fused.as_ref().unwrap_or(&self.flat), &mut self.explorer, self.restart_at)
                }
            };
            let before = depth_first.space.work;
            let step = depth_first.run(
                flat,
                meter,
                before.saturating_add(end.min(self.review_at).saturating_sub(self.work)),
                failures,
            )?;
            self.work += depth_first.space.work - before;
            match step {
                Reached::Solution => {
                    depth_first.read(flat.variables.len(), &mut self.solution);
                    // A restart would find it again.
                    self.restart_at = u64::MAX;
                    return Ok(step);
                }
                Reached::WorkLimit if depth_first.failures >= failures => {
                    self.restart(meter.budget())?
                }
                Reached::WorkLimit if self.work < end => {}
                step => return Ok(step),
            }
        }
    }

    fn restart(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.run_length += self.run_length / 2;
        self.restart_at = self.explorer.failures + self.run_length;
        self.nogoods = self.explorer.short_nogoods().collect();
        let size = (self.flat.constraints.len()
            + self.flat.clauses.len()
            + self.flat.variables.len()) as u64;
        if self.is_stale && self.work > self.built_at + STEPS_BETWEEN_REBUILDS * size {
            let (fresh, fused) = explorer(&self.flat, &self.assumptions, budget)?;
            self.explorer.move_to(fresh);
            (self.fused, self.built_at, self.is_stale) = (fused, self.work, false);
        }
        self.explorer.brancher.shuffle_values(self.seed);
        self.explorer.go_to(&[], budget).map(drop)
    }

    /// Whether a clause means the same to the explorer as it does in the model.
    fn is_portable(&self, clause: &[Fact; 2]) -> bool {
        self.fused.is_none() || clause.iter().all(|fact| fact.var.index() < self.flat.written)
    }

    /// Requires one of two facts, which may be the same, from some later restart on.
    pub(crate) fn add_clause(&mut self, clause: [Fact; 2]) {
        if self.is_portable(&clause) && !clause.iter().any(|&fact| self.flat.is_true(fact)) {
            let facts = if clause[0] == clause[1] { &clause[..1] } else { &clause };
            self.flat.to_mut().add_clause(facts.iter().copied(), 0);
            self.is_stale = true;
        }
    }

    /// Clauses that hold in each solution that it has yet to report, a lone fact written twice.
    pub(crate) fn take_nogoods(&mut self) -> Vec<[Fact; 2]> {
        let mut nogoods = std::mem::take(&mut self.nogoods);
        nogoods.retain(|clause| self.is_portable(clause));
        nogoods
    }

    /// The two searches alternate. The prover has the longer turns if its tree looks affordable.
    fn review(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.is_provers_turn = !self.is_provers_turn;
        let bound = self.explorer.bound;
        let is_stale =
            |prover: &Prover| prover.bound != bound || self.work > RETUNING * self.tuned_at;
        if self.is_provers_turn && self.prover.as_ref().is_none_or(is_stale) {
            self.tuned_at = self.work;
            let facts = [&self.assumptions[..], &[bound]].concat();
            let mut tuned = Strategy::first(propagated(&self.flat, &facts, budget)?, false)
                .tuned(self.work / 4, budget)?;
            self.work += tuned.spent;
            tuned.depth_first.tries_completions = true;
            let (estimate, start) = (tuned.estimate(), tuned.depth_first.space.work);
            match &mut self.prover {
                // Starting again under the better bound would lose more than it gains.
                Some(old) if old.strategy.is_like(&tuned.strategy) => {
                    (old.bound, old.estimate) = (bound, estimate)
                }
                Some(old) if old.bound != bound && estimate < 8.0 * old.done() => {
                    (old.bound, old.estimate) = (bound, estimate)
                }
                Some(old) if old.bound == bound && estimate > old.expected() / 2.0 => {}
                slot => {
                    *slot = Some(Prover {
                        strategy: tuned.strategy,
                        depth_first: tuned.depth_first,
                        bound,
                        estimate,
                        start,
                    })
                }
            }
        }
        let is_affordable = self.part_done().is_some_and(|part| AFFORDABLE * part > 1.0);
        self.review_at = self.work
            + match self.is_provers_turn {
                true if is_affordable => 3 * self.work,
                false if is_affordable => self.work / 16,
                // With no bound to tighten, a tree that is out of reach stays so for a while.
                true if bound == Fact::TRUE => 0,
                _ => self.work / 2,
            };
        Ok(())
    }

    /// The codes of the written variables in the latest solution.
    pub(crate) fn solution(&self) -> &[i64] {
        &self.solution[..self.flat.written]
    }

    /// The objective's value in the latest solution.
    pub(crate) fn objective(&self) -> Option<i64> {
        Some(self.flat.objective.as_ref()?.value.under(&self.solution))
    }

    /// From now on, only solutions that beat the latest are wanted.
    pub(crate) fn beat_latest(&mut self) {
        self.objective().into_iter().for_each(|value| self.beat(value, &self.solution.clone()));
    }

    /// From now on, only solutions with a strictly better objective than this are wanted.
    /// If that is news, it looks near `solution`, which has codes for the first few variables.
    pub(crate) fn beat(&mut self, value: i64, solution: &[i64]) {
        let Some(bound) =
            self.flat.objective.as_ref().map(|objective| objective.better_than(value))
        else {
            return;
        };
        if std::mem::replace(&mut self.explorer.bound, bound) == bound {
            return;
        }
        self.prover.iter_mut().for_each(|prover| prover.depth_first.bound = bound);
        (self.explorer.tries_completions, self.explorer.brancher.is_hopeful) = (true, false);
        self.explorer.brancher.guide = solution.to_vec();
        self.restart_at = self.explorer.failures + self.run_length;
        if self.review_at == u64::MAX {
            self.review_at = 2 * self.work + FIRST_REVIEW;
        }
    }
}

/// A depth-first search that restarts, and the model that it searches if that is not `flat`.
fn explorer(
    flat: &Flat,
    assumptions: &[Fact],
    budget: &Budget,
) -> Result<(DepthFirst, Option<Flat>), Halt> {
    let mut shape = Shape::new(flat, false);
    let places_values = shape.places_defined_values();
    let fused = (!places_values && assumptions.iter().all(|fact| fact.var.index() < flat.written))
        .then(|| fused(flat))
        .flatten();
    if let Some(fused) = &fused {
        shape = Shape::new(fused, false);
    }
    let mut brancher = Brancher::new(
        Arc::new(shape),
        if places_values { Heuristic::DomWdegOrValue } else { Heuristic::DomWdeg },
    );
    (brancher.increment, brancher.is_hopeful) = (1.0, true);
    let space = Space::new(fused.as_ref().unwrap_or(flat), Thoroughness::Thorough, budget)?;
    Ok((DepthFirst::new(space, brancher, assumptions, budget)?, fused))
}
