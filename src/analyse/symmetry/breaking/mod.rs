//! Throws away solutions for which another is known to be as good.
//!
//! What is left has a solution if the model had one, and has the same optimum. So this is for
//! finding one solution or one best solution, never for listing, counting or uniqueness.

mod chain;
mod found;
mod graph;
mod leaders;
mod reversal;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use self::found::Found;
use crate::base::UnionFind;
use crate::model::{Flat, Var};

/// Breaks the symmetries that show in linear time, and says whether there were any.
pub(crate) fn keep_representatives(flat: &mut Flat) -> bool {
    let size = |flat: &Flat| (flat.clauses.len(), flat.constraints.len(), flat.is_refuted);
    let (domains, old_size) = (flat.variables.clone(), size(flat));
    if !flat.is_refuted {
        values::order_interchangeable(flat);
    }
    // Halving a search pays where it has to be exhaustive.
    if !flat.is_refuted && flat.objective.is_some() {
        reversal::keep_one_direction(flat);
        chain::keep_lower_middles(flat);
    }
    flat.variables != domains || size(flat) != old_size
}

/// Sets of variables that a symmetry must change together. A pinned set cannot change at all.
struct Classes {
    sets: UnionFind,
    /// By variable.
    is_pinned: Vec<bool>,
}

impl Classes {
    fn new(flat: &Flat) -> Self {
        let count = flat.variables.len();
        Self { sets: UnionFind::new(count), is_pinned: vec![false; count] }
    }

    fn join(&mut self, mut vars: impl Iterator<Item = Var>) {
        let Some(first) = vars.next() else { return };
        vars.for_each(|var| _ = self.sets.union(first.0, var.0));
    }

    fn pin(&mut self, var: Var) {
        self.is_pinned[var.index()] = true;
    }

    /// The sets with no pinned member, each in order.
    fn free(self) -> Vec<Vec<Var>> {
        let count = self.is_pinned.len() as u32;
        let mut members: Vec<(u32, Var)> =
            (0..count).map(|at| (self.sets.find(at), Var(at))).collect();
        members.sort_unstable();
        let is_free =
            |class: &&[(u32, Var)]| class.iter().all(|(_, var)| !self.is_pinned[var.index()]);
        let classes = members.chunk_by(|a, b| a.0 == b.0).filter(is_free);
        classes.map(|class| class.iter().map(|&(_, var)| var).collect()).collect()
    }
}
