//! Cuts a search tree into tasks, by halving the largest until there are enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::explore::{Branch, Choice, Explorer, Node, Step};
use crate::engine::{Budget, Halt};

/// Splits `roots` into about `wanted` branches, in the order of the tree, unless `work` runs out.
pub fn cut(
    explorer: &mut dyn Explorer,
    roots: Vec<Branch>,
    wanted: usize,
    work: u64,
    budget: &Budget,
) -> Result<Vec<Branch>, Halt> {
    // The branches form a list in the tree's order. A dead or halved one leaves a gap.
    let mut next: Vec<usize> = (1..roots.len()).chain([usize::MAX]).collect();
    let mut largest: BinaryHeap<_> = (0..roots.len()).map(|at| (u64::MAX, Reverse(at))).collect();
    let (mut count, most_spent) = (roots.len(), explorer.spent().saturating_add(work));
    let mut branches: Vec<Option<Branch>> = roots.into_iter().map(Some).collect();
    while count < wanted && explorer.spent() < most_spent {
        let Some((size, Reverse(at))) = largest.pop() else { break };
        let Some(branch) = branches[at].take() else { continue };
        budget.check()?;
        explorer.go_to(&branch.path);
        match explorer.look().node {
            Node::Dead => count -= 1,
            Node::Solved => branches[at] = Some(branch),
            Node::Fork(choice) => {
                let (first, second, share) = halves(&choice);
                let (added, first_size) = (branches.len(), (size as f64 * share) as u64);
                branches[at] = Some(branch.then(first));
                branches.push(Some(branch.then(second)));
                next.push(next[at]);
                next[at] = added;
                largest.push((first_size, Reverse(at)));
                largest.push((size.saturating_sub(first_size), Reverse(added)));
                count += 1;
            }
        }
    }
    let places = std::iter::successors(Some(0), |&at| next.get(at).copied());
    Ok(places.filter_map(|at| branches.get_mut(at)?.take()).collect())
}

/// Two steps that share out a node's solutions, and the part of them that the first may expect.
fn halves(choice: &Choice) -> (Step, Step, f64) {
    let options = &choice.options[..];
    if choice.is_exclusive {
        let (first, second) = options.split_at(options.len() / 2);
        let share = first.len() as f64 / options.len() as f64;
        return (Step::Skip(second.into()), Step::Skip(first.into()), share);
    }
    let share = if choice.need == 0 { 0.5 } else { f64::from(choice.need) / options.len() as f64 };
    (Step::Take(options[0]), Step::Skip(options[..1].into()), share)
}
