//! The portfolio: several engines seek the first few solutions, or the best one, together.
//!
//! The search goes in rounds. In a round each [`member`] that is due runs for a counted amount of
//! work, knowing only what was in the [`pool`] when the round began, so the members of a round can run
//! side by side. At the barrier after it their reports are merged in a fixed order. The outcome then
//! depends on neither the clock nor the number of threads.
//!
//! A member's part of a round follows the progress that it reports, starting from a prior: see
//! [`shares`] and [`measures`]. A new method joins by implementing [`member::Member`], and taking a
//! seat in [`members`].

mod approach;
mod measures;
mod member;
mod members;
mod pool;
mod problem;
mod shares;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use self::approach::Approach;
use self::member::{Report, Seat, Standing};
pub(super) use self::pool::Aim;
use self::pool::Pool;
pub(super) use self::problem::{Problem, Spares, Stage};
use super::Engine;
use super::ordered::{Feed, in_order};
use crate::analyse::presolve::Gain;
use crate::engine::{Budget, Found, Halt, Meter, Tree, Walker};

/// No round is longer than this many nanoseconds, unless the first is, so that news travels soon.
const LONGEST_ROUND: u64 = 100_000_000;
/// A turn that is shorter than this is not worth a thread.
const SHORTEST_PARALLEL_TURN: u64 = 500_000;

/// Hears of solutions at each barrier, when the aim is an optimum.
pub(super) trait Referee {
    /// Checks a solution, and gives its objective.
    fn check(&mut self, _solution: &[i64]) -> Result<i64, Halt> {
        Ok(0)
    }

    /// A solution that it has checked beats all before it.
    fn improved(&mut self, _solution: &[i64], _objective: i64) {}

    /// No solution has a better objective than this.
    fn bounded(&mut self, _bound: i64) {}
}

/// For a search with no objective, whose solutions are checked as they are reported.
impl Referee for () {}

pub(super) struct Portfolio<'a> {
    problem: &'a Problem<'a>,
    seats: Vec<Seat<'a>>,
    pool: Pool<'a>,
    findings: Findings,
}

/// What a portfolio has found. As a tree, it reports that again.
#[derive(Default)]
pub(super) struct Findings {
    /// The member that settled it, or else the last to add a solution.
    pub engine: Engine,
    pub solutions: Vec<Vec<i64>>,
    /// Whether there are no more, or no better.
    pub is_exhausted: bool,
    pub halt: Option<Halt>,
    pub nodes: u64,
    pub failures: u64,
    /// Each member that has had a turn, and its work.
    work: Vec<(Approach, u64)>,
}

impl<'a> Portfolio<'a> {
    /// An engine that cannot take the problem retires at its first turn.
    pub(super) fn new(problem: &'a Problem<'a>, engines: &[Engine], aim: Aim) -> Self {
        let approaches = Approach::all_of(engines, aim == Aim::Optimum, problem.request.plain);
        Self {
            problem,
            seats: approaches.into_iter().map(Seat::new).collect(),
            pool: Pool::new(problem.model, aim),
            findings: Findings { engine: engines[0], ..Findings::default() },
        }
    }

    /// Starts from a solution that is known.
    pub(super) fn beat(&mut self, solution: &[i64], objective: i64) {
        self.pool.improve(solution.to_vec(), objective);
    }

    /// Searches until the aim is met or shown to be out of reach, or the rounds would pass `most_work`.
    pub(super) fn run(
        mut self,
        most_work: u64,
        budget: &Budget,
        referee: &mut dyn Referee,
    ) -> Option<Findings> {
        // Cancelling this stops only the turns that come after a winner's.
        let budget = budget.with_max_nodes(budget.max_nodes);
        match self.play(most_work, &budget, referee) {
            ControlFlow::Continue(()) => return None,
            ControlFlow::Break(halt) => self.findings.halt = halt,
        }
        Some(Findings { solutions: self.pool.into_solutions(), ..self.findings })
    }

    fn play(
        &mut self,
        most_work: u64,
        budget: &Budget,
        referee: &mut dyn Referee,
    ) -> ControlFlow<Option<Halt>> {
        if let Err(halt) = Meter::new(budget).tick(1) {
            return ControlFlow::Break(Some(halt));
        }
        self.findings.nodes = 1;
        if shares::open(&mut self.seats, self.problem, self.pool.aim) {
            self.round(budget, referee)?;
        }
        let mut length = shares::first_round(self.problem);
        let (longest, mut total) = (LONGEST_ROUND.max(length), 0_u64);
        while length <= most_work - total {
            for stage in [Stage::Presolved, Stage::Extended] {
                if self.pool.stage < stage
                    && total >= shares::work_before(stage, self.problem, self.pool.aim)
                {
                    self.advance(stage, total, budget);
                }
            }
            shares::deal(&mut self.seats, self.problem, &self.pool, length);
            self.round(budget, referee)?;
            total += length;
            length = longest.min(length + length / 2);
        }
        ControlFlow::Continue(())
    }

    /// Members that join from now on get the stage's model. If it is much better, so do the others.
    fn advance(&mut self, stage: Stage, work: u64, budget: &Budget) {
        self.pool.stage = stage;
        if self.problem.advance(stage, work, budget) == Gain::Great {
            self.pool.forget_clauses();
            self.seats.iter_mut().for_each(Seat::start_again);
        }
    }

    /// Runs the turns that are due, and merges their reports in the order of the seats.
    ///
    /// The first report that ends the search voids those after it, which one thread never makes.
    fn round(&mut self, budget: &Budget, referee: &mut dyn Referee) -> ControlFlow<Option<Halt>> {
        let Self { problem, seats, pool, findings } = self;
        let long_turns = seats.iter().filter(|seat| seat.turn >= SHORTEST_PARALLEL_TURN).count();
        let threads =
            if budget.max_nodes.is_some() { 1 } else { problem.request.threads.min(long_turns) };
        let (nodes, mut reports) = (AtomicU64::new(findings.nodes), Vec::new());
        let take_turns = |feed: &mut dyn Feed<&mut Seat<'a>, Report>| {
            while let Some(seat) = feed.next() {
                let mut meter = Meter::new(budget);
                // A limit on nodes is for all the members together.
                meter.nodes = nodes.load(Ordering::Relaxed);
                let _ = feed.send(seat.take_turn(problem, pool, meter), 0);
            }
        };
        in_order(threads, seats.iter_mut().filter(|seat| seat.turn > 0), take_turns, |report| {
            nodes.fetch_add(report.nodes, Ordering::Relaxed);
            let is_last =
                matches!(report.end, Ok(Standing::Exhausted) | Err(Halt::Enough | Halt::NodeLimit));
            reports.push(report);
            if is_last {
                budget.cancel();
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });

        let mut halt = None;
        for mut report in reports {
            findings.note(&report);
            match pool.merge(&mut report, referee) {
                Ok(true) => findings.engine = report.approach.engine(),
                Ok(false) => {}
                Err(halt) => {
                    findings.engine = report.approach.engine();
                    return ControlFlow::Break(Some(halt));
                }
            }
            findings.is_exhausted = report.end == Ok(Standing::Exhausted) || pool.is_optimal();
            if findings.is_exhausted || pool.has_enough() {
                findings.engine = report.approach.engine();
                return ControlFlow::Break(None);
            }
            halt = halt.or(report.end.err().filter(|&halt| halt != Halt::OutOfMemory));
        }
        pool.bound().into_iter().for_each(|bound| referee.bounded(bound));
        seats.retain(|seat| !seat.has_retired);
        // These members retire only for want of memory.
        let is_hopeless = !seats.iter().any(|seat| seat.approach.is_steadfast());
        match halt.or(is_hopeless.then_some(Halt::OutOfMemory)) {
            None => ControlFlow::Continue(()),
            halt => ControlFlow::Break(halt),
        }
    }
}

impl Findings {
    fn note(&mut self, report: &Report) {
        (self.nodes, self.failures) = (self.nodes + report.nodes, self.failures + report.failures);
        if self.work.is_empty() {
            self.engine = report.approach.engine();
        }
        match self.work.iter_mut().find(|(approach, _)| *approach == report.approach) {
            Some((_, work)) => *work += report.work,
            None if report.work > 0 => self.work.push((report.approach, report.work)),
            None => {}
        }
    }

    /// For `--stats`: how the work was shared.
    pub(super) fn describe(&self) -> String {
        let total: u64 = self.work.iter().map(|&(_, work)| work).sum();
        let part = |&(approach, work): &(Approach, u64)| {
            format!("{} {}%", approach.name(), (100 * work + total / 2) / total)
        };
        match &self.work[..] {
            [] | [_] => "the first of the portfolio, and no other had a turn".into(),
            all => {
                format!("a portfolio of {}", all.iter().map(part).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Tree for Findings {
    fn tasks(&self) -> usize {
        1
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Findings {
    fn list(&mut self, _: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        (meter.nodes, meter.failures) = (meter.nodes + self.nodes, meter.failures + self.failures);
        self.solutions.iter().try_for_each(|solution| found(solution))?;
        self.halt.map_or(Ok(()), Err)
    }
}
