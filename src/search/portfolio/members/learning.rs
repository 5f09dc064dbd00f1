//! The members that are built on lazy clause generation.

use crate::engine::learn::{
    CoreSearch, Lister, NANOSECONDS_PER_STEP, NeighbourhoodSearch, Optimiser, Sharing,
    StreamlinedSearch,
};
use crate::engine::{Halt, Reached};
use crate::model::Fact;
use crate::search::portfolio::member::{Member, Standing, Turn};
use crate::search::portfolio::{Aim, Approach, Problem};

pub(super) fn new<'a>(
    approach: Approach,
    problem: &'a Problem,
    aim: Aim,
) -> Option<Box<dyn Member + 'a>> {
    if approach == Approach::Streamlining {
        let (flat, streamliners) = problem.streamlined.get()?;
        return Some(Box::new(StreamlinedSearch::new(flat, streamliners)));
    }
    let flat =
        if approach == Approach::Neighbourhoods { problem.whole() } else { problem.latest() };
    let is_relaxed = approach == Approach::Relaxing;
    let Some(objective) = flat.objective.as_ref().filter(|_| aim == Aim::Optimum) else {
        return Some(Box::new(Prover::new(Lister::new(flat, &[]), is_relaxed)));
    };
    Some(match approach {
        Approach::Cores => Box::new(Prover::new(CoreSearch::new(flat, objective)?, false)),
        Approach::Neighbourhoods => {
            Box::new(NeighbourhoodSearch::new(flat, objective, problem.request.seed))
        }
        _ => Box::new(Prover::new(Optimiser::new(flat, objective, &[]), is_relaxed)),
    })
}

/// A complete search by the learning engine.
trait Driver<'a>: Send {
    /// Whether its worth is the bound that it proves, and not its clauses.
    const RAISES_BOUND: bool = false;

    fn sharing(&mut self) -> Sharing<'_, 'a>;

    fn beat(&mut self, _objective: i64, _solution: &[i64]) {}

    /// Searches until the next solution, which it offers, or until its steps reach `until`.
    fn advance(&mut self, until: u64, turn: &mut Turn) -> Result<Reached, Halt>;
}

impl<'a> Driver<'a> for Lister<'a> {
    fn sharing(&mut self) -> Sharing<'_, 'a> {
        self.sharing()
    }

    fn advance(&mut self, until: u64, turn: &mut Turn) -> Result<Reached, Halt> {
        let reached = self.next(until, &mut turn.meter)?;
        (reached == Reached::Solution).then(|| turn.offer(self.assignment())).transpose()?;
        Ok(reached)
    }
}

impl<'a> Driver<'a> for Optimiser<'a> {
    fn sharing(&mut self) -> Sharing<'_, 'a> {
        self.sharing()
    }

    fn beat(&mut self, objective: i64, solution: &[i64]) {
        self.beat(objective, solution);
    }

    fn advance(&mut self, until: u64, turn: &mut Turn) -> Result<Reached, Halt> {
        let reached = self.improve(until, &mut turn.meter)?;
        (reached == Reached::Solution).then(|| turn.offer(self.assignment())).transpose()?;
        Ok(reached)
    }
}

impl<'a> Driver<'a> for CoreSearch<'a> {
    const RAISES_BOUND: bool = true;

    fn sharing(&mut self) -> Sharing<'_, 'a> {
        self.sharing()
    }

    fn beat(&mut self, objective: i64, _: &[i64]) {
        self.beat(objective);
    }

    fn advance(&mut self, until: u64, turn: &mut Turn) -> Result<Reached, Halt> {
        let reached = self.improve(until, &mut turn.meter)?;
        (reached == Reached::Solution).then(|| turn.offer(self.assignment())).transpose()?;
        Ok(reached)
    }
}

struct Prover<D> {
    driver: D,
    is_relaxed: bool,
    steps: u64,
    /// Its steps when it last raised the bound.
    steps_at_bound: u64,
    /// Its conflicts at the start of its last turn.
    conflicts: u64,
    news: Vec<[Fact; 2]>,
}

impl<'a, D: Driver<'a>> Prover<D> {
    fn new(mut driver: D, is_relaxed: bool) -> Self {
        if is_relaxed {
            driver.sharing().relax();
        }
        Self { driver, is_relaxed, steps: 0, steps_at_bound: 0, conflicts: 0, news: Vec::new() }
    }

    fn standing(&mut self, turn: &mut Turn) -> Standing {
        let mut sharing = self.driver.sharing();
        turn.share(sharing.export());
        if sharing.bound().is_some_and(|bound| turn.prove(bound)) {
            self.steps_at_bound = self.steps;
        }
        if D::RAISES_BOUND {
            let freshness = self.steps_at_bound as f64 / self.steps.max(1) as f64;
            return Standing::Paused((freshness * freshness).max(0.05));
        }
        if self.is_relaxed {
            return sharing.worth_of_relaxation().map_or(Standing::Retired, Standing::Paused);
        }
        // A clause that spans nearly every level says no more than backtracking would. One that spans
        // few prunes all over the tree.
        Standing::Paused(sharing.mean_lbd_and_level().map_or(1.0, |(lbd, level)| {
            let skipped = ((1.0 - lbd / level) / 0.35).clamp(0.3, 1.0);
            // Long clauses in an optimisation are the mark of a sum that wants the relaxation.
            let least = if turn.is_optimising() { 0.15 } else { 1.0 };
            skipped * skipped * (6.0 / lbd).clamp(least, 3.0)
        }))
    }
}

impl<'a, D: Driver<'a>> Member for Prover<D> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        self.news.extend(turn.news());
        // Taking in news starts from the root, and a dive with the relaxation may last several turns.
        if !(self.is_relaxed && self.driver.sharing().is_diving(&mut self.conflicts)) {
            turn.incumbent()
                .inspect(|&(solution, objective)| self.driver.beat(objective, solution));
            self.driver.sharing().import(self.news.drain(..));
        }
        let until = self.steps + turn.work.div_ceil(NANOSECONDS_PER_STEP);
        loop {
            let reached = self.driver.advance(until, turn);
            self.steps = self.driver.sharing().steps();
            match reached {
                Ok(Reached::Solution) => {}
                Ok(Reached::End) => return Ok(Standing::Exhausted),
                Ok(Reached::WorkLimit) => return Ok(self.standing(turn)),
                Err(Halt::GaveUp) => return Ok(Standing::Retired),
                Err(halt) => return Err(halt),
            }
        }
    }

    fn work(&self) -> u64 {
        self.steps * NANOSECONDS_PER_STEP
    }
}

impl Member for NeighbourhoodSearch<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        let until = self.steps() + turn.work.div_ceil(NANOSECONDS_PER_STEP);
        if let Some((solution, objective)) = turn.incumbent() {
            self.adopt(objective, solution, &mut turn.meter)?;
        }
        while self.improve(until, &mut turn.meter)? {
            turn.offer(self.assignment())?;
        }
        Ok(Standing::Paused(1.0))
    }

    fn work(&self) -> u64 {
        self.steps() * NANOSECONDS_PER_STEP
    }
}

impl Member for StreamlinedSearch<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        let until = self.steps() + turn.work.div_ceil(NANOSECONDS_PER_STEP);
        turn.incumbent().inspect(|&(_, objective)| self.beat(objective));
        loop {
            match self.advance(until, &mut turn.meter)? {
                Reached::Solution => turn.offer(self.assignment())?,
                Reached::End => return Ok(Standing::Retired),
                Reached::WorkLimit => return Ok(Standing::Paused(1.0)),
            }
        }
    }

    fn work(&self) -> u64 {
        self.steps() * NANOSECONDS_PER_STEP
    }
}
