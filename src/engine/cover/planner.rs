//! The steps that plans share: estimating, presolving, picking a rule for branching, cutting tasks.

use fearless_simd::Level;
use rand_pcg::Pcg32;

use super::cut::cut;
use super::explore::{Branch, Explorer};
use super::links::Residual;
use super::plan::Way;
use super::presolve;
use super::probe::{Failures, probe};
use super::shape::{Search, Shape, explorer};
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Halt};

/// No step is allowed more work than this.
const MOST_WORK: f64 = 4e8;
/// Planning runs on one thread, so a search longer than this gives it a smaller share.
const LONG_SEARCH: f64 = 1e8;
/// Probes go on until they have done this much work, and start no round past the other.
const LEAST_PROBING: u64 = 60_000;
const MOST_PROBING: u64 = 12_000_000;
const TASK_WORK: f64 = 4e5;
/// Probes mostly fall short of a lopsided tree, so a few dozen tasks are always made.
const LEAST_TASKS: usize = 32;
const MOST_TASKS: f64 = 8192.0;

/// A rule for branching, and the estimated work of the search under it.
pub(super) struct Branching {
    weights: Vec<f32>,
    pub method: String,
    pub estimate: f64,
}

pub(super) struct Planner<'a> {
    pub level: Level,
    pub budget: &'a Budget,
    /// The most work that the search is expected to do, however large its tree.
    pub stake: f64,
}

pub(super) fn task_count(estimate: f64) -> usize {
    ((estimate / TASK_WORK).min(MOST_TASKS) as usize).max(1)
}

impl Planner<'_> {
    /// The work allowed for one part in `parts` of an estimate.
    pub(super) fn allowance(&self, estimate: f64, parts: f64) -> u64 {
        let estimate = estimate.min(self.stake);
        (estimate.min((estimate * LONG_SEARCH).sqrt()) / parts).min(MOST_WORK) as u64
    }

    /// The work of searching below `roots`, from probes of these widths for as long as they are worth
    /// their cost. That ends at once if it is far above the work of a `rival`.
    fn estimate(
        &self,
        explorer: &mut dyn Explorer,
        roots: &[Branch],
        widths: &[usize],
        rival: f64,
        failures: &mut Option<Failures>,
    ) -> Result<f64, Halt> {
        let (mut random, start) = (Pcg32::new(0, 0), explorer.spent());
        let (mut sum, mut paths) = (0.0, 0.0);
        for &width in widths {
            self.budget.check()?;
            sum +=
                width as f64 * probe(explorer, roots, width, &mut random, failures.as_mut()).work;
            paths += width as f64;
            // The next round costs three times all before it.
            let allowed =
                self.allowance(rival.min(sum / paths), 100.0).clamp(LEAST_PROBING, MOST_PROBING);
            if sum / paths > 100.0 * rival || explorer.spent() - start > allowed {
                break;
            }
        }
        Ok(sum / paths)
    }

    pub(super) fn rough_estimate(
        &self,
        explorer: &mut dyn Explorer,
        roots: &[Branch],
    ) -> Result<f64, Halt> {
        self.estimate(explorer, roots, &[8, 32], f64::INFINITY, &mut None)
    }

    pub(super) fn pruned(&self, rest: Residual, estimate: f64) -> Result<Option<Residual>, Halt> {
        presolve::pruned(rest, self.level, self.allowance(estimate, 16.0), self.budget)
    }

    /// The better of branching by fewest options, and by the failure rates seen under that.
    /// `rival` is the work of another way to the same end.
    pub(super) fn branching(
        &self,
        matrix: &Matrix,
        roots: &[Branch],
        rival: f64,
    ) -> Result<Branching, Halt> {
        let try_out = |weights: Vec<f32>, failures: &mut Option<Failures>| {
            let mut explorer = explorer(matrix, &weights, Some(self.level));
            let estimate =
                self.estimate(&mut *explorer, roots, &[32, 128, 512, 2048], rival, failures)?;
            let rule = if weights.is_empty() { "fewest options" } else { "failure rate" };
            let method = format!("{}, branching by {rule}", explorer.name());
            Ok(Branching { weights, method, estimate })
        };
        let heeds_weights = Shape::of(matrix).search() == Search::Bits;
        let mut failures = heeds_weights.then(|| Failures::new(matrix.items().len()));
        let plain = try_out(Vec::new(), &mut failures)?;
        let Some(failures) = failures.filter(|_| plain.estimate < 4.0 * rival) else {
            return Ok(plain);
        };
        let weighted = try_out(failures.weights(), &mut None)?;
        Ok(if weighted.estimate < 0.8 * plain.estimate { weighted } else { plain })
    }

    pub(super) fn branches(
        &self,
        matrix: &Matrix,
        roots: Vec<Branch>,
        branching: Branching,
    ) -> Result<Way, Halt> {
        let Branching { weights, estimate, .. } = branching;
        let mut explorer = explorer(matrix, &weights, Some(self.level));
        Ok(Way::Branches { tasks: self.tasks(&mut *explorer, roots, estimate)?, weights })
    }

    pub(super) fn tasks(
        &self,
        explorer: &mut dyn Explorer,
        roots: Vec<Branch>,
        estimate: f64,
    ) -> Result<Vec<Branch>, Halt> {
        let work = self.allowance(estimate, 40.0).max(LEAST_TASKS as u64 * 10_000);
        cut(explorer, roots, task_count(estimate).max(LEAST_TASKS), work, self.budget)
    }
}
