//! Propagation and backtracking, with dom/wdeg and restarts.

use crate::engine::csp::RestartingSearch;
use crate::engine::{Budget, Halt, Reached};
use crate::search::portfolio::Problem;
use crate::search::portfolio::member::{Member, Standing, Turn};

pub(super) fn new<'a>(problem: &'a Problem, budget: &Budget) -> Result<RestartingSearch<'a>, Halt> {
    RestartingSearch::new(problem.latest(), &[], problem.request.seed, budget)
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
        let by_depth = if turn.is_optimising() { by_depth / 2.0 } else { by_depth };
        Ok(Standing::Paused(
            self.part_done().map_or(by_depth, |part| (60.0 * part).clamp(0.1, 10.0)),
        ))
    }

    fn work(&self) -> u64 {
        self.steps() * RestartingSearch::NANOSECONDS_PER_STEP
    }
}
