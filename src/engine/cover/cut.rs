//! Cuts the tree of a matrix into tasks.

use super::explore::{Branch, Choice, Decision, Explorer, Node};
use crate::engine::cut::{self, Split};
use crate::engine::{Budget, Halt};

/// Splits `roots` into about `wanted` branches, in the order of the tree, unless `work` runs out.
pub(super) fn cut(
    explorer: &mut dyn Explorer,
    roots: Vec<Branch>,
    wanted: usize,
    work: u64,
    budget: &Budget,
) -> Result<Vec<Branch>, Halt> {
    let most_spent = explorer.spent().saturating_add(work);
    cut::cut(roots, wanted, |branch, size| {
        if explorer.spent() >= most_spent {
            return Ok(Split::Whole);
        }
        budget.check()?;
        explorer.go_to(&branch.path);
        Ok(match explorer.look().node {
            Node::Dead => Split::Parts(Vec::new()),
            Node::Solved => Split::Whole,
            Node::Fork(choice) => {
                let (first, second, share) = halves(&choice);
                let first_size = (size as f64 * share) as u64;
                let second_size = size.saturating_sub(first_size);
                Split::Parts(vec![
                    (branch.then(first), first_size),
                    (branch.then(second), second_size),
                ])
            }
        })
    })
}

/// Two steps that share out a node's solutions, and the part of them that the first may expect.
fn halves(choice: &Choice) -> (Decision, Decision, f64) {
    let options = &choice.options[..];
    if choice.is_exclusive {
        let (first, second) = options.split_at(options.len() / 2);
        let share = first.len() as f64 / options.len() as f64;
        return (Decision::Skip(second.into()), Decision::Skip(first.into()), share);
    }
    let share = if choice.need == 0 { 0.5 } else { f64::from(choice.need) / options.len() as f64 };
    (Decision::Take(options[0]), Decision::Skip(options[..1].into()), share)
}
