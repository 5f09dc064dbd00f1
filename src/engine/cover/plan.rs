//! Picks the way to search a matrix.
//!
//! A short pilot search comes first, and settles small problems with no planning at all. After that
//! each refinement is allowed a fraction of the estimated work that it could save. Work is counted,
//! never timed, so the plan depends only on the matrix and the purpose.

use fearless_simd::Level;
use rand_pcg::Pcg32;

use super::cut::cut;
use super::explore::{Branch, Explorer, Run};
use super::links::Residual;
use super::probe::{Failures, probe};
use super::shape::{Search, Shape, explorer};
use super::sweep::Sweep;
use super::{Purpose, Settings, counting, presolve};
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Count, Halt, Meter};

/// The pilot's work, and how much more it gets for each entry. Counting has quicker ways to try.
const PILOT_WORK: (u64, u64) = (1_000_000, 100);
const COUNTING_PILOT_WORK: (u64, u64) = (100_000, 10);
/// No refinement is allowed more work than this.
const MOST_WORK: f64 = 5e8;
const LONG_SEARCH: f64 = 1e8;
const TASK_WORK: f64 = 4e5;
const MOST_TASKS: f64 = 8192.0;

/// What a search found before it ended.
#[derive(Default)]
pub struct Findings {
    /// The solutions, unless they were only counted.
    pub solutions: Vec<Vec<u32>>,
    pub count: Count,
    pub nodes: u64,
    pub failures: u64,
    /// Whether there are no more.
    pub is_whole: bool,
}

pub enum Way {
    /// Planning found all that was wanted.
    Known(Findings),
    Branches {
        tasks: Vec<Branch>,
        weights: Vec<f32>,
    },
    Sweep {
        sweep: Box<dyn Sweep>,
        tasks: usize,
    },
}

pub struct Plan {
    /// The matrix that is searched, unless that is the one given.
    pub rest: Option<Residual>,
    pub way: Way,
    pub method: String,
}

/// Searches until the purpose is served, or returns `None` once `work` or the nodes are used up.
pub fn pilot(
    explorer: &mut dyn Explorer,
    purpose: Purpose,
    work: u64,
    budget: &Budget,
) -> Result<Option<Findings>, Halt> {
    let (mut meter, mut solutions) = (Meter::new(budget), Vec::new());
    let mut keep = |solution: &[u32]| {
        solutions.push(solution.to_vec());
        if purpose == Purpose::First(solutions.len() as u64) { Err(Halt::Enough) } else { Ok(()) }
    };
    let mut run =
        Run::new(&mut meter, if purpose == Purpose::Count { None } else { Some(&mut keep) });
    run.most_work = work;
    let (outcome, count) = (explorer.search(&mut run), run.solutions);
    match outcome {
        Err(Halt::NodeLimit) => return Ok(None),
        Err(Halt::Enough) if purpose == Purpose::First(count as u64) => {}
        other => other?,
    }
    let (nodes, failures) = (meter.nodes, meter.failures);
    Ok(Some(Findings {
        solutions,
        count: count.into(),
        nodes,
        failures,
        is_whole: outcome.is_ok(),
    }))
}

pub fn plan(matrix: &Matrix, settings: Settings, budget: &Budget) -> Result<Plan, Halt> {
    let planner = Planner { level: settings.level, budget };
    let mut first = explorer(matrix, &[], settings.tuned_level());
    let (work, each) =
        if settings.purpose == Purpose::Count { COUNTING_PILOT_WORK } else { PILOT_WORK };
    let work = work + each * matrix.entries().len() as u64;
    let method = first.name().to_string();
    if let Some(findings) = pilot(&mut *first, settings.purpose, work, budget)? {
        return Ok(Plan { rest: None, way: Way::Known(findings), method });
    }
    let whole = vec![Branch::whole()];
    let estimate = planner.estimate(&mut *first, &whole, 0.0, None)?.max(work as f64);
    if settings.plain {
        let tasks = planner.tasks(&mut *first, whole, estimate)?;
        return Ok(Plan { rest: None, way: Way::Branches { tasks, weights: Vec::new() }, method });
    }
    drop(first);

    let Some(rest) = presolve::settled(matrix, Vec::new()) else { return Ok(Plan::refuted()) };
    if settings.purpose == Purpose::Count {
        return counting::plan(&planner, rest, estimate);
    }
    // A search for a few solutions may end long before its tree does.
    let stake = if settings.purpose == Purpose::List { f64::MAX } else { 100.0 * work as f64 };
    let Some(rest) = planner.pruned(rest, estimate.min(stake))? else { return Ok(Plan::refuted()) };
    let branching = planner.branching(&rest.matrix, &whole, stake)?;
    let method = branching.method.clone();
    let way = planner.branches(&rest.matrix, whole, branching)?;
    Ok(Plan { rest: Some(rest), way, method })
}

/// The plan for listing the solutions below some branches of a matrix that is to stay as it is.
pub fn below(
    planner: &Planner,
    rest: Residual,
    roots: Vec<Branch>,
    settings: Settings,
) -> Result<Plan, Halt> {
    let mut explorer = explorer(&rest.matrix, &[], settings.tuned_level());
    let estimate = planner.estimate(&mut *explorer, &roots, f64::MAX, None)?;
    let (tasks, method) = (planner.tasks(&mut *explorer, roots, estimate)?, explorer.name().into());
    drop(explorer);
    Ok(Plan { rest: Some(rest), way: Way::Branches { tasks, weights: Vec::new() }, method })
}

impl Plan {
    pub fn refuted() -> Self {
        let findings = Findings { nodes: 1, failures: 1, is_whole: true, ..Findings::default() };
        Self { rest: None, way: Way::Known(findings), method: "presolve".into() }
    }
}

/// A rule for branching, and the estimated work of the search under it.
pub struct Branching {
    weights: Vec<f32>,
    pub method: String,
    pub estimate: f64,
    /// The most work that the search is thought to be worth preparing for.
    stake: f64,
}

pub struct Planner<'a> {
    pub level: Level,
    pub budget: &'a Budget,
}

impl Planner<'_> {
    /// The work allowed for one part in `parts` of an estimate.
    pub fn allowance(&self, estimate: f64, parts: f64) -> u64 {
        let limited = self.budget.max_nodes.map_or(f64::MAX, |nodes| 100.0 * nodes as f64);
        // Planning runs on one thread, so a long search gives it a smaller share.
        let estimate = estimate.min(limited);
        (estimate.min((estimate * LONG_SEARCH).sqrt()) / parts).min(MOST_WORK) as u64
    }

    /// The work of searching below `roots`, from as many probes as it, or the `stake`, is worth.
    fn estimate(
        &self,
        explorer: &mut dyn Explorer,
        roots: &[Branch],
        stake: f64,
        mut failures: Option<&mut Failures>,
    ) -> Result<f64, Halt> {
        let (mut random, start) = (Pcg32::new(0, 0), explorer.spent());
        let (mut sum, mut paths) = (0.0, 0.0);
        for width in [8, 32, 128, 512, 2048] {
            self.budget.check()?;
            sum += width as f64
                * probe(explorer, roots, width, &mut random, failures.as_deref_mut()).work;
            paths += width as f64;
            let (estimate, spent) = (sum / paths, explorer.spent() - start);
            let least = if width == 8 && stake > 0.0 { 4_000_000 } else { 200_000 };
            let is_outclassed = stake > 0.0 && estimate > 100.0 * stake;
            if is_outclassed
                || 4 * spent > self.allowance(stake.min(estimate), 25.0).clamp(least, 50_000_000)
            {
                break;
            }
        }
        Ok(sum / paths)
    }

    pub fn pruned(&self, rest: Residual, estimate: f64) -> Result<Option<Residual>, Halt> {
        presolve::pruned(rest, self.level, self.allowance(estimate, 16.0), self.budget)
    }

    /// The better of branching by fewest options, and by the failure rates seen under that.
    pub fn branching(
        &self,
        matrix: &Matrix,
        roots: &[Branch],
        stake: f64,
    ) -> Result<Branching, Halt> {
        let try_out = |weights: Vec<f32>| {
            let mut failures = Failures::new(matrix.items().len());
            let mut explorer = explorer(matrix, &weights, Some(self.level));
            let estimate = self.estimate(&mut *explorer, roots, stake, Some(&mut failures))?;
            let rule = if weights.is_empty() { "fewest options" } else { "failure rate" };
            let method = format!("{}, branching by {rule}", explorer.name());
            Ok((Branching { weights, method, estimate, stake }, failures))
        };
        let (plain, failures) = try_out(Vec::new())?;
        if Shape::of(matrix).search() != Search::Bits || plain.estimate > 4.0 * stake {
            return Ok(plain);
        }
        let (weighted, _) = try_out(failures.weights())?;
        Ok(if weighted.estimate < 0.8 * plain.estimate { weighted } else { plain })
    }

    pub fn branches(
        &self,
        matrix: &Matrix,
        roots: Vec<Branch>,
        branching: Branching,
    ) -> Result<Way, Halt> {
        let Branching { weights, estimate, stake, .. } = branching;
        let mut explorer = explorer(matrix, &weights, Some(self.level));
        Ok(Way::Branches {
            tasks: self.tasks(&mut *explorer, roots, estimate.min(10.0 * stake))?,
            weights,
        })
    }

    pub fn task_count(estimate: f64) -> usize {
        (estimate / TASK_WORK).clamp(1.0, MOST_TASKS) as usize
    }

    fn tasks(
        &self,
        explorer: &mut dyn Explorer,
        roots: Vec<Branch>,
        estimate: f64,
    ) -> Result<Vec<Branch>, Halt> {
        // Probes mostly fall short of a lopsided tree, so a few dozen tasks are always made.
        let (wanted, work) =
            (Self::task_count(estimate).max(32), self.allowance(estimate, 50.0).max(200_000));
        cut(explorer, roots, wanted, work, self.budget)
    }
}
