//! Each engine as a member of the portfolio.

mod aiming;
mod backtracking;
mod cover;
mod learning;
mod local;

use super::member::Member;
use super::{Aim, Approach, Problem};
use crate::engine::{Budget, Halt};

/// Sets a member up, unless it cannot take the problem.
pub(super) fn join<'a>(
    approach: Approach,
    problem: &'a Problem<'a>,
    aim: Aim,
    budget: &Budget,
) -> Result<Option<Box<dyn Member + 'a>>, Halt> {
    Ok(match approach {
        Approach::Backtracking => Some(Box::new(backtracking::new(problem, aim, budget)?)),
        Approach::Aiming => Some(Box::new(aiming::new(problem))),
        Approach::Cover => cover::new(problem).map(|member| Box::new(member) as _),
        Approach::Local => Some(Box::new(local::new(problem, budget)?)),
        _ => learning::new(approach, problem, aim),
    })
}

/// About how many nanoseconds [`join`] takes, with what a first turn has to load.
pub(super) fn set_up_work(approach: Approach, problem: &Problem) -> u64 {
    let measures = || problem.measures();
    match approach {
        Approach::Backtracking | Approach::Aiming => 200 * measures().terms,
        Approach::Cover => 500_000 + 100 * measures().terms + 80 * measures().literals,
        Approach::Relaxing => 200 * measures().terms + 150 * measures().literals,
        Approach::Local => 100 * problem.model.exprs.size() as u64,
        _ => 100 * measures().terms + 30 * measures().literals,
    }
}
