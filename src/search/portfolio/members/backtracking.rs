//! Propagation and backtracking, with dom/wdeg and restarts.

use crate::engine::csp::RestartingSearch;
use crate::engine::{Budget, Halt, Reached};
use crate::search::portfolio::member::{Member, Standing, Turn};
use crate::search::portfolio::{Aim, Problem};

/// A tree that should take this many times its work so far says nothing either way.
const AT_PAR: f64 = 150.0;

pub(super) fn new<'a>(
    problem: &'a Problem,
    aim: Aim,
    budget: &Budget,
) -> Result<RestartingSearch<'a>, Halt> {
    let mut search = RestartingSearch::new(problem.latest(), &[], problem.request.seed, budget)?;
    if aim != Aim::Optimum {
        search.allow_repeats();
    }
    Ok(search)
}

impl Member for RestartingSearch<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        turn.news().for_each(|clause| self.add_clause(clause));
        if let Some((solution, objective)) = turn.incumbent() {
            self.beat(objective, solution);
        }
        let until = self.steps() + turn.work.div_ceil(RestartingSearch::NANOSECONDS_PER_STEP);
        loop {
            match self.search(until.saturating_sub(self.steps()), &mut turn.meter)? {
                Reached::Solution => turn.offer(self.solution())?,
                Reached::End => return Ok(Standing::Exhausted),
                Reached::WorkLimit => break,
            }
            if turn.is_optimising() {
                self.beat_latest();
            }
        }
        turn.share(self.take_nogoods());
        // Failures near the leaves are soon mended. Those high in the tree are met over and over.
        let by_depth =
            self.failure_depth().map_or(1.0, |depth| (4.0 * depth * depth).clamp(0.3, 2.0));
        let by_size = self.part_done().map(|part| (AT_PAR * part).clamp(0.15, 20.0));
        Ok(Standing::Paused(if turn.is_optimising() {
            by_size.unwrap_or(by_depth / 2.0)
        } else {
            by_depth
        }))
    }

    fn work(&self) -> u64 {
        self.steps() * RestartingSearch::NANOSECONDS_PER_STEP
    }
}
