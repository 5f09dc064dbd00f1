//! Telling the one solution that stands for its class.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Symmetries, Unsettled};
use crate::model::Var;

/// The images of one solution may hold this many literals in all.
const MOST_HELD: usize = 1 << 26;

impl Symmetries {
    /// Whether a solution with none of the [`Self::later_twins`] is the least of its orbit.
    ///
    /// It walks the orbit, least images first, so all but the least find a lesser one at once.
    pub(crate) fn is_least(
        &self,
        assignment: &[i64],
        is_halted: &dyn Fn() -> bool,
    ) -> Result<bool, Unsettled> {
        let vars = (0..assignment.len() as u32).map(Var).zip(assignment);
        let literals = vars.filter_map(|(var, &code)| self.literals.literal(var, code));
        let own: Vec<u32> = literals.filter(|&l| (l as usize) < self.literals.answers).collect();
        let mut seen: FxHashSet<Vec<u32>> = FxHashSet::from_iter([own.clone()]);
        let mut waiting = BinaryHeap::from([Reverse(own.clone())]);
        while let Some(Reverse(solution)) = waiting.pop() {
            for generator in &self.group.generators {
                let mut image: Vec<u32> = solution.iter().map(|&l| generator.image(l)).collect();
                image.sort_unstable();
                if image < own {
                    return Ok(false);
                }
                if seen.insert(image.clone()) {
                    waiting.push(Reverse(image));
                }
            }
            if seen.len() * (own.len() + 16) > MOST_HELD {
                return Err(Unsettled::TooMuchWork);
            }
            if seen.len() > 64 && is_halted() {
                return Err(Unsettled::Halted);
            }
        }
        Ok(true)
    }
}
