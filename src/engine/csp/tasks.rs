//! Cuts a search tree into tasks of about equal size.

use super::branching::{Decision, rough_size};
use super::depth_first::DepthFirst;
use super::shape::Stage;
use crate::engine::cut::{self, Split};
use crate::engine::{Budget, Halt};

/// The decisions that lead to each task, from left to right.
pub(super) fn cut(
    depth_first: &mut DepthFirst,
    tasks: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Decision>>, Halt> {
    let root = Subtree::at(Vec::new(), depth_first, budget)?.into_iter().collect();
    // Dead branches use up splits too, so that a thin, deep tree is not walked here.
    let mut splits = 0..2 * tasks;
    let subtrees = cut::cut(root, tasks, |tree: &Subtree, _| {
        let Some(decision) = tree.decision.filter(|_| splits.next().is_some()) else {
            return Ok(Split::Whole);
        };
        let mut halves = Vec::new();
        for branch in [decision, decision.negated()] {
            let half = Subtree::at([&tree.path[..], &[branch]].concat(), depth_first, budget)?;
            if let Some(half @ Subtree { size, .. }) = half {
                halves.push((half, size));
            }
        }
        Ok(Split::Parts(halves))
    })?;
    Ok(subtrees.into_iter().map(|tree| tree.path).collect())
}

struct Subtree {
    path: Vec<Decision>,
    /// How it splits, if it does so among the answers.
    decision: Option<Decision>,
    /// A guess at the logarithm of its size.
    size: u64,
}

impl Subtree {
    /// `None` if it fails at once.
    fn at(
        path: Vec<Decision>,
        depth_first: &mut DepthFirst,
        budget: &Budget,
    ) -> Result<Option<Self>, Halt> {
        if !depth_first.go_to(&path, budget)? {
            return Ok(None);
        }
        let decision = depth_first
            .choose()
            .filter(|(_, stage)| *stage == Stage::Answers)
            .map(|(decision, _)| decision);
        let shape = &depth_first.brancher.shape;
        // The bits of a float grow nearly as its logarithm does, and the same on every machine.
        let logarithm = |size: f32| u64::from(size.to_bits() - 1_f32.to_bits());
        let sizes = shape.vars[..shape.ends[0]]
            .iter()
            .map(|&var| logarithm(rough_size(&depth_first.space.store, var)));
        Ok(Some(Self { path, decision, size: sizes.sum() }))
    }
}
