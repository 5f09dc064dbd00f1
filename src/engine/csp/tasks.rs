//! Cuts a search tree into tasks of about equal size.

use super::branching::{Decision, rough_size};
use super::descent::Descent;
use super::shape::Stage;
use crate::engine::{Budget, Halt};

/// The decisions that lead to each task, from left to right.
pub(super) fn cut(
    descent: &mut Descent,
    tasks: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Decision>>, Halt> {
    let mut open: Vec<Subtree> = Subtree::at(Vec::new(), descent, budget)?.into_iter().collect();
    // Dead branches use up rounds too, so that a thin, deep tree is not walked here.
    for _ in 0..2 * tasks {
        let splittable =
            open.iter().enumerate().filter_map(|(at, tree)| Some((at, tree.size, tree.decision?)));
        let Some((at, _, decision)) =
            splittable.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| open.len() < tasks)
        else {
            break;
        };
        let mut halves = Vec::new();
        for branch in [decision, decision.negated()] {
            halves.extend(Subtree::at([&open[at].path[..], &[branch]].concat(), descent, budget)?);
        }
        open.splice(at..=at, halves);
    }
    Ok(open.into_iter().map(|tree| tree.path).collect())
}

struct Subtree {
    path: Vec<Decision>,
    /// How it splits, if it does so among the answers.
    decision: Option<Decision>,
    /// A guess at the logarithm of its size.
    size: f32,
}

impl Subtree {
    /// `None` if it fails at once.
    fn at(
        path: Vec<Decision>,
        descent: &mut Descent,
        budget: &Budget,
    ) -> Result<Option<Self>, Halt> {
        if !descent.go_to(&path, budget)? {
            return Ok(None);
        }
        let decision = descent
            .choose()
            .filter(|(_, stage)| *stage == Stage::Answers)
            .map(|(decision, _)| decision);
        let shape = &descent.brancher.shape;
        // The bits of a float grow nearly as its logarithm does, and the same on every machine.
        let logarithm = |size: f32| (size.to_bits() - 1_f32.to_bits()) as f32;
        let sizes = shape.vars[..shape.ends[0]]
            .iter()
            .map(|&var| logarithm(rough_size(&descent.space.store, var)));
        Ok(Some(Self { path, decision, size: sizes.sum() }))
    }
}
