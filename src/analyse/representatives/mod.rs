//! Throws away solutions for which another is known to be as good.
//!
//! What is left has a solution if the model had one, and has the same optimum. So this is for
//! finding one solution or one best solution, never for listing, counting or uniqueness.

mod chain;
mod graph;
mod reversal;
#[cfg(test)]
mod tests;
mod values;

use crate::model::{Flat, Var};

pub fn keep_representatives(flat: &mut Flat) {
    if !flat.is_refuted {
        values::order_interchangeable(flat);
    }
    // Halving a search pays where it has to be exhaustive.
    if !flat.is_refuted && flat.objective.is_some() {
        reversal::keep_one_direction(flat);
        chain::keep_lower_middles(flat);
    }
}

/// Sets of variables that a symmetry must change together. A pinned set cannot change at all.
struct Classes {
    parents: Vec<u32>,
    /// By variable.
    is_pinned: Vec<bool>,
}

impl Classes {
    fn new(flat: &Flat) -> Self {
        let count = flat.variables.len();
        Self { parents: (0..count as u32).collect(), is_pinned: vec![false; count] }
    }

    fn root(&mut self, var: Var) -> usize {
        let mut at = var.index();
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }

    fn join(&mut self, mut vars: impl Iterator<Item = Var>) {
        let Some(root) = vars.next().map(|first| self.root(first)) else { return };
        for var in vars {
            let other = self.root(var);
            self.parents[other] = root as u32;
        }
    }

    fn pin(&mut self, var: Var) {
        self.is_pinned[var.index()] = true;
    }

    /// The sets with no pinned member, each in order.
    fn free(mut self) -> Vec<Vec<Var>> {
        let count = self.parents.len() as u32;
        let mut members: Vec<(usize, Var)> =
            (0..count).map(|at| (self.root(Var(at)), Var(at))).collect();
        members.sort_unstable();
        let is_free =
            |class: &&[(usize, Var)]| class.iter().all(|(_, var)| !self.is_pinned[var.index()]);
        let classes = members.chunk_by(|a, b| a.0 == b.0).filter(is_free);
        classes.map(|class| class.iter().map(|&(_, var)| var).collect()).collect()
    }
}
