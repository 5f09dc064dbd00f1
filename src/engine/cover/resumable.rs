//! A search for a few covers that goes on a step at a time, for the portfolio.

use super::cut::cut;
use super::explore::{Branch, Run};
use super::links::Residual;
use super::plan::{self, Way};
use super::shape::explorer;
use super::walker::spell_out;
use super::{Purpose, Settings};
use crate::data::matrix::Matrix;
use crate::engine::{Found, Halt, Meter};

/// A subtree that outlasts its work is cut into this many.
const PARTS: usize = 32;
/// Planning takes about as long as this many pilots, so it waits until the search has too.
const PILOTS_IN_A_PLAN: u64 = 12;
/// Setting a search up takes this much work for each entry, and going to a subtree this much.
const SET_UP_WORK: u64 = 20;
const SUBTREE_WORK: u64 = 1000;

/// Every cover that has not been reported lies in one of the `open` subtrees. One that has been may
/// come again, since a subtree that is left unfinished is cut up and searched anew.
pub(crate) struct Resumable<'a> {
    matrix: &'a Matrix,
    settings: Settings,
    /// What planning left of the matrix, and its weights for branching.
    rest: Option<Residual>,
    weights: Vec<f32>,
    is_planned: bool,
    /// The next is the last. Each has the part of the whole tree that it is taken to be.
    open: Vec<(Branch, f64)>,
    /// The work that one subtree may take.
    patience: u64,
    work: u64,
}

impl<'a> Resumable<'a> {
    pub(crate) fn new(matrix: &'a Matrix) -> Self {
        Self {
            matrix,
            settings: Settings::new(Purpose::First(1), false),
            rest: None,
            weights: Vec::new(),
            is_planned: false,
            open: vec![(Branch::whole(), 1.0)],
            patience: plan::pilot_work(matrix, Purpose::First(1)),
            work: 0,
        }
    }

    /// The work done so far, in counted nanoseconds.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// Roughly what part of the tree is behind it.
    pub(crate) fn done(&self) -> f64 {
        1.0 - self.open.iter().map(|(_, part)| part).sum::<f64>()
    }

    /// About how much work the next step may take, whatever it is given.
    pub(crate) fn next_stake(&self) -> u64 {
        self.patience / 2 + if self.is_due_to_plan() { self.planning_work() } else { 0 }
    }

    fn planning_work(&self) -> u64 {
        PILOTS_IN_A_PLAN * plan::pilot_work(self.matrix, self.settings.purpose)
    }

    /// A plan starts afresh, which is not worth it if the end is in sight.
    fn is_due_to_plan(&self) -> bool {
        !self.is_planned && self.work > self.planning_work() && self.done() < 0.25
    }

    /// Searches for about `work`, or until a subtree proves too large. Reports no cover twice in one
    /// call. Says whether the whole tree is done.
    pub(crate) fn advance(
        &mut self,
        work: u64,
        meter: &mut Meter,
        found: &mut Found,
    ) -> Result<bool, Halt> {
        if self.is_due_to_plan() {
            self.plan(meter)?;
        }
        let (rest, until) = (self.rest.as_ref(), self.work + work);
        let matrix = rest.map_or(self.matrix, |rest| &rest.matrix);
        let mut explorer = explorer(matrix, &self.weights, self.settings.tuned_level());
        self.work += SET_UP_WORK * matrix.entries().len() as u64;
        let mut solution = Vec::new();
        while let Some((branch, part)) = self.open.pop() {
            let mut visit = |chosen: &[u32]| {
                spell_out(chosen, rest, &mut solution);
                found(&solution)
            };
            explorer.go_to(&branch.path);
            let mut run = Run::new(meter, Some(&mut visit));
            run.most_work = self.patience.max(work);
            let (outcome, spent) = (explorer.search(&mut run), run.work);
            self.work += spent + SUBTREE_WORK;
            // That halt is the run's own, unless the meter agrees.
            if outcome == Err(Halt::NodeLimit) {
                meter.poll()?;
                self.patience = 2 * spent;
                let parts = cut(&mut *explorer, vec![branch], PARTS, spent / 8, meter.budget())?;
                let each = part / parts.len() as f64;
                self.open.extend(parts.into_iter().rev().map(|branch| (branch, each)));
                break;
            }
            outcome?;
            if self.work >= until {
                break;
            }
        }
        Ok(self.open.is_empty())
    }

    fn plan(&mut self, meter: &Meter) -> Result<(), Halt> {
        let first = explorer(self.matrix, &[], self.settings.tuned_level());
        let plan = plan::beyond_pilot(self.matrix, first, self.settings, meter.budget())?;
        self.work += self.planning_work();
        (self.rest, self.is_planned) = (plan.rest, true);
        self.open.clear();
        // Any other plan has found that there is no cover.
        if let Way::Branches { tasks, weights } = plan.way {
            let each = 1.0 / tasks.len() as f64;
            self.open.extend(tasks.into_iter().rev().map(|branch| (branch, each)));
            self.weights = weights;
        }
        Ok(())
    }
}
