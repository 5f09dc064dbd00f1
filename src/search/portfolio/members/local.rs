//! Local search. It finds solutions, and a second one from a new start shows that there are several.

use crate::engine::local::Local;
use crate::engine::{Budget, Halt};
use crate::search::portfolio::member::{Member, Standing, Turn};
use crate::search::portfolio::members::set_up_work;
use crate::search::portfolio::{Approach, Problem};

pub(super) struct LocalMember<'a> {
    problem: &'a Problem<'a>,
    search: Local,
    /// How often it has started anew, and the work before that.
    restarts: u64,
    earlier_work: u64,
}

pub(super) fn new<'a>(problem: &'a Problem<'a>, budget: &Budget) -> Result<LocalMember<'a>, Halt> {
    let search = Local::new(problem.model, problem.request.seed, budget)?;
    Ok(LocalMember { problem, search, restarts: 0, earlier_work: 0 })
}

impl LocalMember<'_> {
    fn restart(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.earlier_work = self.work() + set_up_work(Approach::Local, self.problem);
        self.restarts += 1;
        let seed = self.problem.request.seed.wrapping_add(self.restarts);
        self.search = Local::new(self.problem.model, seed, budget)?;
        Ok(())
    }
}

impl Member for LocalMember<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        if let Some((_, objective)) = turn.incumbent() {
            self.search.beat(objective);
        }
        loop {
            let known = self.search.solutions();
            let outcome =
                self.search.run(turn.work.div_ceil(Local::NANOSECONDS_PER_STEP), &mut turn.meter);
            let found = self.search.best().filter(|_| self.search.solutions() > known);
            let is_new = found.is_some_and(|solution| turn.is_new(solution));
            found.map(|solution| turn.offer(solution)).transpose()?;
            outcome?;
            if !self.search.is_finished() {
                // Annealing seldom closes a gap of more than a few rules.
                let nearness = (3.0 / self.search.fewest_broken().max(1) as f64).min(1.0);
                return Ok(Standing::Paused((nearness * nearness).max(0.03)));
            }
            // Meeting a known solution again suggests that there is no other.
            if turn.is_optimising() || !is_new {
                return Ok(Standing::Retired);
            }
            self.restart(turn.meter.budget())?;
        }
    }

    fn work(&self) -> u64 {
        self.earlier_work + self.search.steps() * Local::NANOSECONDS_PER_STEP
    }
}
