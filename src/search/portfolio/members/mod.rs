//! Each engine as a member of the portfolio.

mod backtracking;
mod cover;
mod learning;
mod local;

use super::member::Member;
use super::{Aim, Problem};
use crate::engine::{Budget, Halt};
use crate::search::Engine;

/// Sets a member up, unless it cannot take the problem.
pub(super) fn join<'a>(
    engine: Engine,
    problem: &'a Problem<'a>,
    aim: Aim,
    budget: &Budget,
) -> Result<Option<Box<dyn Member + 'a>>, Halt> {
    Ok(match engine {
        Engine::Csp => Some(Box::new(backtracking::new(problem, budget)?)),
        Engine::Learn => Some(learning::new(problem, aim)),
        Engine::Dlx => cover::new(problem).map(|member| Box::new(member) as _),
        Engine::Local => Some(Box::new(local::new(problem, budget)?)),
        Engine::Auto => None,
    })
}

/// About how many nanoseconds [`join`] takes, with what a first turn has to load.
pub(super) fn set_up_work(engine: Engine, problem: &Problem) -> u64 {
    let measures = || problem.measures();
    match engine {
        Engine::Csp => 200 * measures().terms,
        Engine::Learn => 100 * measures().terms + 30 * measures().literals,
        Engine::Dlx => 500_000 + 100 * measures().terms + 80 * measures().literals,
        Engine::Local | Engine::Auto => 100 * problem.model.exprs.size() as u64,
    }
}
