//! Numbers for the literals.

use std::ops::Range;

use crate::base::Lists;
use crate::model::{Model, Role, Var};

/// The answers' literals come first, then the helpers', each by variable and then by code.
/// A variable that the rules fix has none.
#[derive(Default)]
pub(super) struct Literals {
    meanings: Vec<(Var, i64)>,
    /// By variable.
    stretches: Vec<Range<u32>>,
    /// How many of them are the answers'.
    pub answers: usize,
    /// Each set of two or more twins among the answers' literals, in increasing order.
    pub twins: Lists<u32>,
}

impl Literals {
    /// `codes` has those of each variable in increasing order, or none if it is fixed.
    pub(super) fn new(model: &Model, codes: &[Vec<i64>]) -> Self {
        let mut literals = Self { stretches: vec![0..0; codes.len()], ..Self::default() };
        for role in [Role::Answer, Role::Helper] {
            literals.answers = literals.meanings.len();
            for index in (0..codes.len()).filter(|&index| model.variables[index].role == role) {
                let start = literals.meanings.len() as u32;
                literals
                    .meanings
                    .extend(codes[index].iter().map(|&code| (Var(index as u32), code)));
                literals.stretches[index] = start..literals.meanings.len() as u32;
            }
        }
        literals
    }

    pub(super) fn len(&self) -> usize {
        self.meanings.len()
    }

    pub(super) fn meaning(&self, literal: u32) -> (Var, i64) {
        self.meanings[literal as usize]
    }

    pub(super) fn var(&self, literal: u32) -> Var {
        self.meaning(literal).0
    }

    pub(super) fn of(&self, var: Var) -> Range<u32> {
        self.stretches.get(var.index()).map_or(0..0, Range::clone)
    }

    /// The literals of the same variable as this one.
    pub(super) fn siblings(&self, literal: u32) -> Range<u32> {
        self.of(self.var(literal))
    }

    pub(super) fn literal(&self, var: Var, code: i64) -> Option<u32> {
        let Range { start, end } = self.of(var);
        let at = self.meanings[start as usize..end as usize].binary_search(&(var, code)).ok()?;
        Some(start + at as u32)
    }

    /// The variables that have literals, in their order.
    pub(super) fn vars(&self) -> impl Iterator<Item = Var> + Clone {
        self.meanings.chunk_by(|a, b| a.0 == b.0).map(|own| own[0].0)
    }

    pub(super) fn answer_vars(&self) -> impl Iterator<Item = Var> + Clone {
        self.vars().take_while(|&var| (self.of(var).start as usize) < self.answers)
    }

    pub(super) fn twin_sets(&self) -> impl Iterator<Item = &[u32]> {
        self.twins.iter()
    }

    /// Extends a permutation of first twins to the others: the k-th of a set goes to the k-th.
    pub(super) fn carry_twins(&self, images: &mut [u32]) {
        let sets: Vec<&[u32]> = self.twin_sets().collect();
        for twins in &sets {
            if let Ok(at) = sets.binary_search_by_key(&images[twins[0] as usize], |set| set[0]) {
                twins.iter().zip(sets[at]).for_each(|(&from, &to)| images[from as usize] = to);
            }
        }
    }
}
