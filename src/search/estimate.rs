//! Estimates the size of a search by running a sample of it.
//!
//! The best sample is some of the search's own tasks, drawn at random. Where even one task is too
//! long, random paths from the root stand in: each says that the tree has as many nodes at a depth
//! as the product of the branches above it (Knuth, 1975).

use std::time::Duration;

use num_traits::ToPrimitive;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::choose::{self, ChosenTree, Refusal};
use super::{Engine, Request, cover};
use crate::analyse::lower::{Lowering, lower};

use crate::base::{Diagnostic, Instant, Stop};
use crate::data::matrix::Matrix;
use crate::engine::cover::{Purpose, Settings, sampler};
use crate::engine::learn::Session;
use crate::engine::{Budget, Count, Halt, Meter};
use crate::model::{Fact, Flat, FlatRole, Goal, Model, Snapshot};

/// Fewer finished tasks than this say too little.
const FEWEST_TASKS: usize = 8;

/// A variable with more values than this is cut in half, not tried value by value.
const WIDEST_BRANCHING: u64 = 1024;

type Random = rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub(crate) struct Estimate {
    pub nodes: f64,
    pub solutions: f64,
    /// The time on one thread, where the sample tells.
    pub seconds: Option<f64>,
    /// The number of solutions, if the sample was the whole search.
    pub exact: Option<Count>,
    /// What was sampled.
    pub method: String,
}

/// Estimates a model's search in about `time`, leaving any objective aside. `None` if no sample ends in that time.
pub(crate) fn estimate(
    model: &Model,
    request: &Request,
    time: Duration,
) -> Result<Option<Estimate>, Diagnostic> {
    let model = &Model { objective: None, ..model.clone() };
    let by_tasks = from_tasks(request, time, |budget, run| match request.textbook {
        Some(method) => {
            super::textbook::with_plan(model, method, request.seed, None, run).map(drop)
        }
        None => choose::with_plan(model, request, budget, None, run),
    })?;
    Ok(by_tasks.or_else(|| {
        let flat = request.flatten(model);
        let is_cover = matches!(request.engine, Engine::Auto | Engine::Dlx) && !flat.has_helpers();
        let how = Lowering { direct_only: request.engine == Engine::Auto, ..Lowering::default() };
        match is_cover.then(|| lower(&flat, how)) {
            Some(Ok(lowered)) => probe_matrix(&lowered.matrix, request, time),
            _ => probe_flat(&flat, request, time),
        }
    }))
}

pub(crate) fn estimate_matrix(
    matrix: &Matrix,
    request: &Request,
    time: Duration,
) -> Result<Option<Estimate>, Diagnostic> {
    let by_tasks = from_tasks(request, time, |budget, run| {
        cover::with_matrix(matrix, request, budget, run).map(drop)
    })?;
    Ok(by_tasks.or_else(|| probe_matrix(matrix, request, time)))
}

fn budget_of(request: &Request, time: Duration) -> Budget {
    Budget::new(Stop { deadline: Instant::now().checked_add(time), ..request.stop() }, None)
}

fn from_tasks(
    request: &Request,
    time: Duration,
    with_plan: impl FnOnce(&Budget, &mut dyn FnMut(ChosenTree)) -> Result<(), Refusal>,
) -> Result<Option<Estimate>, Diagnostic> {
    let (started, budget, mut estimate) =
        (Instant::now(), budget_of(request, time.mul_f64(0.75)), None);
    let planned = with_plan(&budget, &mut |plan| {
        let mut tasks: Vec<usize> = (0..plan.tree.tasks()).collect();
        tasks.shuffle(&mut Random::seed_from_u64(request.seed));
        let (mut walker, mut meter, mut solutions) =
            (plan.tree.walker(), Meter::new(&budget), Count::ZERO);
        let (planning, mut sample) = (started.elapsed(), (0, 0, Count::ZERO, Duration::ZERO));
        for &task in &tasks {
            let mut listed: u64 = 0;
            let walked = budget.check().and_then(|()| match request.goal {
                Goal::Count => walker.count(task, &mut meter, &mut solutions),
                _ => walker.list(task, &mut meter, &mut |_| {
                    listed += 1;
                    Ok(())
                }),
            });
            if walked.is_err() {
                break;
            }
            solutions += listed;
            sample = (sample.0 + 1, meter.nodes, solutions.clone(), started.elapsed() - planning);
        }
        let (done, nodes, solutions, spent) = sample;
        let (scale, is_whole) = (tasks.len() as f64 / done.max(1) as f64, done == tasks.len());
        estimate = (is_whole || done >= FEWEST_TASKS).then(|| Estimate {
            nodes: scale * nodes as f64,
            solutions: scale * solutions.to_f64().unwrap_or(f64::MAX),
            seconds: Some(planning.as_secs_f64() + scale * spent.as_secs_f64()),
            exact: is_whole.then_some(solutions),
            method: match is_whole {
                true => format!("the whole search on `{}`", plan.engine),
                false => format!(
                    "{done} of the {} tasks of the search on `{}`",
                    tasks.len(),
                    plan.engine
                ),
            },
        });
    });
    match planned {
        Err(Refusal::Invalid(error)) => Err(error),
        _ => Ok(estimate),
    }
}

/// The mean of as many probes as fit in the time that tasks leave. Each gives nodes and solutions.
fn mean(
    request: &Request,
    time: Duration,
    tree: &str,
    mut probe: impl FnMut(&mut Random, &mut Meter) -> Result<[f64; 2], Halt>,
) -> Option<Estimate> {
    let (budget, mut random) = (budget_of(request, time / 4), Random::seed_from_u64(request.seed));
    let (mut meter, mut sums, mut probes) = (Meter::new(&budget), [0.0; 2], 0_u32);
    while let Ok([nodes, solutions]) = budget.check().and_then(|()| probe(&mut random, &mut meter))
    {
        (sums, probes) = ([sums[0] + nodes, sums[1] + solutions], probes + 1);
    }
    let [nodes, solutions] = sums.map(|sum: f64| (sum / f64::from(probes)).min(f64::MAX));
    let method =
        format!("{probes} random paths through the tree of {tree}, with no memo or symmetry");
    (probes > 0).then_some(Estimate { nodes, solutions, seconds: None, exact: None, method })
}

fn probe_matrix(matrix: &Matrix, request: &Request, time: Duration) -> Option<Estimate> {
    let mut sample = sampler(matrix, Settings::new(Purpose::List, request.plain));
    mean(request, time, "exact cover", |random, _| {
        Ok(sample(random)).map(|sample| [sample.nodes, sample.solutions])
    })
}

fn probe_flat(flat: &Flat, request: &Request, time: Duration) -> Option<Estimate> {
    let mut session = Session::new(flat, &[]);
    mean(request, time, "backtracking", |random, meter| {
        let (mut path, mut width, mut nodes): (Vec<Fact>, f64, f64) = (Vec::new(), 1.0, 1.0);
        loop {
            meter.budget().check()?;
            let Some(domains) = session.propagate(&path, meter)? else { return Ok([nodes, 0.0]) };
            let open = flat
                .vars()
                .filter(|&var| flat.role(var) == FlatRole::Answer && domains.size(var) > 1);
            let Some(var) = open.min_by_key(|&var| domains.size(var)) else {
                return Ok([
                    nodes,
                    if session.solve(&path, meter)?.is_some() { width } else { 0.0 },
                ]);
            };
            let branches: Vec<Fact> = if domains.size(var) > WIDEST_BRANCHING {
                let lower_half =
                    Fact::at_most(var, domains.min(var).midpoint(domains.max(var) - 1));
                vec![lower_half, !lower_half]
            } else {
                domains.codes(var).map(|code| Fact::equal(var, code)).collect()
            };
            path.push(branches[random.random_range(0..branches.len())]);
            width *= branches.len() as f64;
            nodes += width;
        }
    })
}
