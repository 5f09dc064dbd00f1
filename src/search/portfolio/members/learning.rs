//! Lazy clause generation, to list solutions or by branch and bound.

use crate::engine::learn::{Lister, NANOSECONDS_PER_STEP, Optimiser, Sharing};
use crate::engine::{Halt, Reached};
use crate::search::portfolio::member::{Member, Standing, Turn};
use crate::search::portfolio::{Aim, Problem};

pub(super) fn new<'a>(problem: &'a Problem, aim: Aim) -> Box<dyn Member + 'a> {
    let flat = problem.flat();
    match flat.objective.as_ref().filter(|_| aim == Aim::Optimum) {
        Some(objective) => Box::new(Optimiser::new(flat, objective, &[])),
        None => Box::new(Lister::new(flat, &[])),
    }
}

impl Member for Lister<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        self.sharing().import(turn.news());
        let until = self.steps() + turn.work.div_ceil(NANOSECONDS_PER_STEP);
        loop {
            match self.next(until, &mut turn.meter)? {
                Reached::Solution => turn.offer(self.assignment())?,
                outcome => return Ok(standing(outcome, self.sharing(), turn)),
            }
        }
    }

    fn work(&self) -> u64 {
        self.steps() * NANOSECONDS_PER_STEP
    }
}

impl Member for Optimiser<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        if let Some((solution, objective)) = turn.incumbent() {
            self.beat(objective, solution);
        }
        self.sharing().import(turn.news());
        let until = self.steps() + turn.work.div_ceil(NANOSECONDS_PER_STEP);
        loop {
            match self.improve(until, &mut turn.meter)? {
                Reached::Solution => turn.offer(self.assignment())?,
                outcome => return Ok(standing(outcome, self.sharing(), turn)),
            }
        }
    }

    fn work(&self) -> u64 {
        self.steps() * NANOSECONDS_PER_STEP
    }
}

fn standing(outcome: Reached, mut sharing: Sharing, turn: &mut Turn) -> Standing {
    if outcome == Reached::End {
        return Standing::Exhausted;
    }
    turn.share(sharing.export());
    // A clause that spans nearly every level says no more than backtracking would. One that spans few
    // prunes all over the tree.
    Standing::Paused(sharing.mean_lbd_and_level().map_or(1.0, |(lbd, level)| {
        let skipped = ((1.0 - lbd / level) / 0.35).clamp(0.3, 1.0);
        skipped * skipped * (6.0 / lbd).clamp(1.0, 3.0)
    }))
}
