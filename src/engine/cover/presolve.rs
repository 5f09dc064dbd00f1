//! Takes the options that are in every solution, and drops those that are plainly in none.

use fearless_simd::Level;

use super::explore::{Decision, Explorer, Node};
use super::links::{Dance, Residual};
use super::shape::explorer;
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Halt};

/// The matrix after its forced moves, without `dropped`; `None` if it then has no solution.
pub(super) fn settled(matrix: &Matrix, dropped: Vec<u32>) -> Option<Residual> {
    let mut dance = Dance::new(matrix, None);
    dance.step(&Decision::Skip(dropped.into()));
    (!matches!(dance.look().node, Node::Dead)).then(|| dance.links.residual())
}

/// Drops each option whose forced moves lead to a dead end, round after round, within `work`.
/// A round counts only if it is whole, so that the matrix keeps its symmetry.
pub(super) fn pruned(
    mut rest: Residual,
    level: Level,
    mut work: u64,
    budget: &Budget,
) -> Result<Option<Residual>, Halt> {
    loop {
        let Some(dead) = dead_options(&rest.matrix, level, &mut work, budget)? else {
            return Ok(Some(rest));
        };
        let is_worth_repeating = 10 * dead.len() > rest.matrix.option_count();
        let Some(inner) = settled(&rest.matrix, dead) else { return Ok(None) };
        rest = rest.narrowed(inner);
        if !is_worth_repeating {
            return Ok(Some(rest));
        }
    }
}

fn dead_options(
    matrix: &Matrix,
    level: Level,
    work: &mut u64,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Halt> {
    let (mut explorer, mut dead) = (explorer(matrix, &[], Some(level)), Vec::new());
    let options = matrix.option_count() as u32;
    for option in 0..options {
        explorer.go_to(&[Decision::Take(option)]);
        if matches!(explorer.look().node, Node::Dead) {
            dead.push(option);
        }
        if option % 16 == 15 {
            budget.check()?;
            if explorer.spent() / u64::from(option) > *work / u64::from(options) {
                return Ok(None);
            }
        }
    }
    *work = work.saturating_sub(explorer.spent());
    Ok((!dead.is_empty()).then_some(dead))
}
