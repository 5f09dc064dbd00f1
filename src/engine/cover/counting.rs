//! Picks the way to count: a frontier search or backtracking, with symmetry or without.

use super::explore::Branch;
use super::frontier::{self, FrontierSearch, ItemOrder, Trial};
use super::links::Residual;
use super::plan::{CoverPlan, Findings, Way};
use super::planner::{Planner, task_count};
use super::symmetry::{self, Roots};
use crate::base::text::with_commas;
use crate::data::matrix::Matrix;
use crate::engine::{Halt, Meter};

/// Trials start at this width, and widen by this factor.
const NARROWEST: usize = 64;
const WIDENING: usize = 8;
/// Trials run on one thread, so a search longer than this spends a smaller share on them.
const SHORT_SEARCH: f64 = 3e8;
/// Probes fall short of a tree's size more often than trials do, and by about this factor.
const PROBE_SHORTFALL: f64 = 1.5;
/// Merging by this factor may save more than symmetry, whose roots seldom merge with one another.
const STRONG_SHRINKAGE: f64 = 4.0;
/// The work of laying out a frontier search, and of finding the symmetries, for each entry of the
/// matrix.
const LAYOUT_WORK: f64 = 20.0;
const SYMMETRY_WORK: f64 = 60.0;

struct Candidate {
    order: ItemOrder,
    search: Box<dyn FrontierSearch>,
    trial: Trial,
    /// By what factor the last widening cut the estimate; before any, a guess.
    gain: f64,
    uses_symmetry: bool,
}

impl Candidate {
    fn next_cost(&self) -> f64 {
        (WIDENING as u64 * self.trial.spent) as f64
    }

    /// The less, the better. A narrow trial undervalues an order in which much merges.
    fn standing(&self) -> f64 {
        match self.trial {
            Trial { count: Some(_), .. } => 0.0,
            Trial { width: NARROWEST, estimate, shrinkage, .. } => {
                estimate / shrinkage.min(16.0).sqrt().sqrt()
            }
            Trial { estimate, .. } => estimate,
        }
    }

    fn method(&self, symmetry: &str) -> String {
        let memo = if self.trial.uses_memo() { " with a memo" } else { "" };
        format!(
            "frontier search in a fixed order{memo}{}",
            if self.uses_symmetry { symmetry } else { "" }
        )
    }

    /// A wider batch helps only by merging more. `best` is the least estimate of any way.
    fn is_worth_widening(&self, best: f64) -> bool {
        let Trial { width, estimate, batches, shrinkage, .. } = self.trial;
        let (cost, is_best) = (self.next_cost(), estimate <= best);
        let is_nearly_exact = is_best && batches < 3.0 * WIDENING as f64 && estimate < SHORT_SEARCH;
        let is_gaining = self.gain > 1.3 && estimate < best * self.gain * self.gain * self.gain;
        // The trial may cost one part in so many of the best estimate.
        let parts = match () {
            _ if is_best && self.gain > 8.0 && width > NARROWEST => 1.0,
            _ if is_best && (is_gaining || width < 4096) => {
                (4.0 + 4.0 * estimate / SHORT_SEARCH).min(25.0)
            }
            _ if is_gaining || width < 4096 && estimate < 4.0 * best => 12.0,
            _ if shrinkage > 10.0 && estimate <= 2.0 * best => 25.0,
            _ => f64::INFINITY,
        };
        width < self.search.widest() && (is_nearly_exact || cost < best / parts)
    }
}

struct Race<'a> {
    meter: Meter<'a>,
    planner: &'a Planner<'a>,
    /// The estimated work of backtracking.
    backtracking: f64,
    /// The best first.
    candidates: Vec<Candidate>,
}

pub(super) fn plan(planner: &Planner, rest: Residual, estimate: f64) -> Result<CoverPlan, Halt> {
    let unlimited = planner.budget.with_max_nodes(None);
    let mut race = Race {
        meter: Meter::new(&unlimited),
        planner,
        backtracking: estimate,
        candidates: Vec::new(),
    };
    let whole = vec![Branch::whole()];
    let Some(rest) = planner.pruned(rest, estimate)? else { return Ok(CoverPlan::refuted()) };
    let matrix = &rest.matrix;
    // Trials that cost less than a look for symmetry come before it.
    let cheap = 1e6 + 4.0 * SYMMETRY_WORK * matrix.entries().len() as f64;
    let is_cheap = |leader: &Candidate| leader.trial.shrinkage > 2.0 && leader.next_cost() < cheap;
    race.enter(matrix, frontier::orders(matrix), &whole)?;
    race.widen(&is_cheap)?;
    let (roots, note) = match race.symmetric(matrix)? {
        Some(roots) => (roots.branches, format!(", {} symmetries", with_commas(roots.symmetries))),
        None => (whole, String::new()),
    };
    race.widen(&is_cheap)?;
    if let Some(plan) = race.finished(&note) {
        return Ok(plan);
    }

    let rival = race.candidates.first().map_or(f64::INFINITY, |leader| leader.trial.estimate);
    let branching = planner.branching(matrix, &roots, rival)?;
    race.backtracking = PROBE_SHORTFALL * branching.estimate;
    race.widen(&|_| true)?;
    if let Some(plan) = race.finished(&note) {
        return Ok(plan);
    }

    let leader = race.candidates.into_iter().next();
    match leader.filter(|leader| leader.trial.estimate < race.backtracking) {
        Some(leader) => {
            let (method, Candidate { mut search, trial, .. }) = (leader.method(&note), leader);
            let tasks = search.cut(&trial, task_count(trial.estimate), &mut race.meter)?;
            Ok(CoverPlan { rest: None, way: Way::FrontierSearch { search, tasks }, method })
        }
        None => {
            let method = format!("{}{note}", branching.method);
            let way = planner.branches(matrix, roots, branching)?;
            Ok(CoverPlan { rest: Some(rest), way, method })
        }
    }
}

impl Race<'_> {
    /// The least estimate of any way.
    fn best(&self) -> f64 {
        self.candidates.iter().map(|c| c.trial.estimate).fold(self.backtracking, f64::min)
    }

    fn finished(&self, note: &str) -> Option<CoverPlan> {
        let leader = self.candidates.first()?;
        let findings = Findings {
            count: leader.trial.count.clone()?,
            nodes: self.meter.nodes,
            is_whole: true,
            ..Findings::default()
        };
        let is_within_limit =
            self.planner.budget.max_nodes.is_none_or(|most| findings.nodes <= most);
        is_within_limit.then(|| CoverPlan {
            rest: None,
            way: Way::Known(findings),
            method: leader.method(note),
        })
    }

    fn is_over(&self) -> bool {
        let is_past_limit =
            self.planner.budget.max_nodes.is_some_and(|most| self.meter.nodes > most);
        is_past_limit || self.candidates.first().is_some_and(|leader| leader.trial.count.is_some())
    }

    fn rank(&mut self) {
        self.candidates.sort_by(|a, b| a.standing().total_cmp(&b.standing()));
    }

    /// Gives each order a narrow trial, while that is a small part of the best estimate.
    fn enter(
        &mut self,
        matrix: &Matrix,
        mut orders: impl Iterator<Item = ItemOrder>,
        roots: &[Branch],
    ) -> Result<(), Halt> {
        let mut spent = 0.0;
        while !self.is_over() && spent <= self.planner.allowance(self.best(), 8.0) as f64 {
            let Some(order) = orders.next() else { break };
            self.planner.budget.check()?;
            spent += LAYOUT_WORK * matrix.entries().len() as f64;
            if self.candidates.iter().any(|known| known.order == order) {
                continue;
            }
            if let Some(search) = frontier::new(matrix, &order, roots) {
                let trial = search.trial(NARROWEST, &mut self.meter)?;
                spent += trial.spent as f64;
                let gain = trial.shrinkage.max(2.0);
                let uses_symmetry = roots.iter().any(|root| !root.path.is_empty());
                self.candidates.push(Candidate { order, search, trial, gain, uses_symmetry });
                self.rank();
            }
        }
        Ok(())
    }

    /// Widens the trials while that promises more than it costs, and drops the orders that lag.
    fn widen(&mut self, goes_on: &dyn Fn(&Candidate) -> bool) -> Result<(), Halt> {
        while let Some(leader) = self.candidates.first().filter(|leader| goes_on(leader)) {
            let (cost, best) = (leader.next_cost(), self.best());
            if self.is_over() || !leader.is_worth_widening(best) {
                break;
            }
            let rivals = (best / (24.0 * cost)).min(self.candidates.len() as f64 / 2.0 + 0.5);
            self.candidates.truncate((rivals as usize).max(1));
            for candidate in &mut self.candidates {
                let trial = candidate.search.trial(
                    candidate.search.widest().min(WIDENING * candidate.trial.width),
                    &mut self.meter,
                )?;
                candidate.gain = candidate.trial.estimate / trial.estimate;
                candidate.trial = trial;
                if candidate.trial.count.is_some() {
                    break;
                }
            }
            self.rank();
        }
        Ok(())
    }

    /// Looks for symmetry. If it saves anything, the frontier searches start again from its roots.
    fn symmetric(&mut self, matrix: &Matrix) -> Result<Option<Roots>, Halt> {
        let work = self.planner.allowance(self.best(), 8.0);
        if self.is_over() || (work as f64) < SYMMETRY_WORK * matrix.entries().len() as f64 {
            return Ok(None);
        }
        let order = self.candidates.first().map(|leader| &leader.order);
        let place = |option| order.map_or(0, |order| order.pivot(matrix, option as usize).0);
        let roots = symmetry::roots(matrix, &place, work, self.planner.budget)?;
        if let Some(roots) = &roots {
            let orders: Vec<ItemOrder> = self.candidates.iter().map(|c| c.order.clone()).collect();
            let leader = self.candidates.drain(..).next();
            self.enter(matrix, orders.into_iter(), &roots.branches)?;
            self.candidates
                .extend(leader.filter(|leader| leader.trial.shrinkage > STRONG_SHRINKAGE));
            self.rank();
        }
        Ok(roots)
    }
}
