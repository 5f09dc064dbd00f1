//! Picks the way to search a matrix.
//!
//! A short pilot search comes first, and settles small problems with no planning at all. After that
//! each refinement is allowed a fraction of the estimated work that it could save. Work is counted,
//! never timed, so the plan depends only on the matrix and the purpose.

use super::explore::{Branch, Explorer, Run};
use super::frontier::FrontierSearch;
use super::links::Residual;
use super::planner::Planner;
use super::shape::explorer;
use super::{Purpose, Settings, counting, presolve};
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Count, Halt, Meter};

/// The pilot's work, and how much more it gets for each entry. Counting has quicker ways to try.
const PILOT_WORK: (u64, u64) = (1_000_000, 100);
const COUNTING_PILOT_WORK: (u64, u64) = (100_000, 10);
/// A pilot gives up once the solutions that it has kept hold this many options.
const MOST_KEPT: usize = 1 << 20;
/// A search for a few solutions may end long before its tree does. It is expected to last this many
/// times as long as the pilot that it outlasted.
const FIRST_STAKE: f64 = 100.0;

/// What a search found before it ended.
#[derive(Default)]
pub(super) struct Findings {
    /// The solutions, unless they were only counted.
    pub solutions: Vec<Vec<u32>>,
    pub count: Count,
    pub nodes: u64,
    pub failures: u64,
    /// Whether there are no more.
    pub is_whole: bool,
}

pub(super) enum Way {
    /// Planning found all that was wanted.
    Known(Findings),
    Branches {
        tasks: Vec<Branch>,
        weights: Vec<f32>,
    },
    FrontierSearch {
        search: Box<dyn FrontierSearch>,
        tasks: usize,
    },
}

pub(super) struct CoverPlan {
    /// The matrix that is searched, unless that is the one given.
    pub rest: Option<Residual>,
    pub way: Way,
    pub method: String,
}

/// Searches until the purpose is served, or returns `None` once `work`, the nodes or its memory
/// are used up.
pub(super) fn pilot(
    explorer: &mut dyn Explorer,
    purpose: Purpose,
    work: u64,
    budget: &Budget,
) -> Result<Option<Findings>, Halt> {
    let (mut meter, mut solutions, mut kept) = (Meter::new(budget), Vec::new(), 0);
    let mut keep = |solution: &[u32]| {
        if kept > MOST_KEPT && solutions.len() > 1 {
            return Err(Halt::NodeLimit);
        }
        kept += solution.len() + 8;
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

pub(super) fn pilot_work(matrix: &Matrix, purpose: Purpose) -> u64 {
    let (work, each) = if purpose == Purpose::Count { COUNTING_PILOT_WORK } else { PILOT_WORK };
    work + each * matrix.entries().len() as u64
}

pub(super) fn plan(
    matrix: &Matrix,
    settings: Settings,
    budget: &Budget,
) -> Result<CoverPlan, Halt> {
    let mut first = explorer(matrix, &[], settings.tuned_level());
    match pilot(&mut *first, settings.purpose, pilot_work(matrix, settings.purpose), budget)? {
        Some(findings) => {
            Ok(CoverPlan { rest: None, way: Way::Known(findings), method: first.name().into() })
        }
        None => beyond_pilot(matrix, first, settings, budget),
    }
}

/// The plan for a search that has outlasted its pilot, which ran on `first`.
pub(super) fn beyond_pilot(
    matrix: &Matrix,
    mut first: Box<dyn Explorer + '_>,
    settings: Settings,
    budget: &Budget,
) -> Result<CoverPlan, Halt> {
    let (work, method) = (pilot_work(matrix, settings.purpose), first.name().to_string());
    let is_first = matches!(settings.purpose, Purpose::First(_));
    let stake = if is_first { FIRST_STAKE * work as f64 } else { f64::INFINITY };
    let (planner, whole) =
        (Planner { level: settings.level, budget, stake }, vec![Branch::whole()]);
    let estimate = planner.rough_estimate(&mut *first, &whole)?.max(work as f64);
    if settings.plain {
        let tasks = planner.tasks(&mut *first, whole, estimate)?;
        return Ok(CoverPlan {
            rest: None,
            way: Way::Branches { tasks, weights: Vec::new() },
            method,
        });
    }
    drop(first);

    let Some(rest) = presolve::settled(matrix, Vec::new()) else { return Ok(CoverPlan::refuted()) };
    if settings.purpose == Purpose::Count {
        return counting::plan(&planner, rest, estimate);
    }
    let Some(rest) = planner.pruned(rest, estimate)? else { return Ok(CoverPlan::refuted()) };
    let branching = planner.branching(&rest.matrix, &whole, f64::INFINITY)?;
    let method = branching.method.clone();
    let way = planner.branches(&rest.matrix, whole, branching)?;
    Ok(CoverPlan { rest: Some(rest), way, method })
}

/// The plan for listing the solutions below some branches of a matrix that is to stay as it is.
pub(super) fn below(
    rest: Residual,
    roots: Vec<Branch>,
    settings: Settings,
    budget: &Budget,
) -> Result<CoverPlan, Halt> {
    let planner = Planner { level: settings.level, budget, stake: f64::INFINITY };
    let mut explorer = explorer(&rest.matrix, &[], settings.tuned_level());
    let estimate = planner.rough_estimate(&mut *explorer, &roots)?;
    let (tasks, method) = (planner.tasks(&mut *explorer, roots, estimate)?, explorer.name().into());
    drop(explorer);
    Ok(CoverPlan { rest: Some(rest), way: Way::Branches { tasks, weights: Vec::new() }, method })
}

impl CoverPlan {
    pub(super) fn refuted() -> Self {
        let findings = Findings { nodes: 1, failures: 1, is_whole: true, ..Findings::default() };
        Self { rest: None, way: Way::Known(findings), method: "presolve".into() }
    }
}
