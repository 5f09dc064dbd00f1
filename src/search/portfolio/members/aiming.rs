//! Backtracking for a solution that meets the proven bound. If there is none, the bound moves by one.
//!
//! So tight a problem is often much easier than one that asks only for something better.

use crate::engine::csp::RestartingSearch;
use crate::engine::{Halt, Reached};
use crate::model::Sense;
use crate::search::portfolio::Approach;
use crate::search::portfolio::Problem;
use crate::search::portfolio::member::{Member, Standing, Turn};
use crate::search::portfolio::members::set_up_work;

pub(super) struct Aiming<'a> {
    problem: &'a Problem<'a>,
    /// The bound that it aims at, and the search for that.
    attempt: Option<(i64, RestartingSearch<'a>)>,
    work: u64,
}

pub(super) fn new<'a>(problem: &'a Problem<'a>) -> Aiming<'a> {
    Aiming { problem, attempt: None, work: 0 }
}

impl Member for Aiming<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        let flat = self.problem.latest();
        let Some((objective, bound)) = flat.objective.as_ref().zip(turn.bound()) else {
            return Ok(Standing::Retired);
        };
        let search = match &mut self.attempt {
            Some((aim, search)) if *aim == bound => search,
            attempt => {
                self.work += set_up_work(Approach::Aiming, self.problem);
                let (goal, seed) = ([objective.as_good_as(bound)], self.problem.request.seed);
                &mut attempt
                    .insert((bound, RestartingSearch::new(flat, &goal, seed, turn.meter.budget())?))
                    .1
            }
        };
        let before = search.work();
        let reached = search
            .search(turn.work.div_ceil(RestartingSearch::NANOSECONDS_PER_STEP), &mut turn.meter);
        self.work += search.work() - before;
        match reached? {
            Reached::Solution => turn.offer(search.solution())?,
            Reached::End => {
                _ = turn.prove(bound.saturating_add(if objective.sense == Sense::Minimize {
                    1
                } else {
                    -1
                }))
            }
            Reached::WorkLimit => {}
        }
        Ok(Standing::Paused(1.0))
    }

    fn work(&self) -> u64 {
        self.work
    }
}
