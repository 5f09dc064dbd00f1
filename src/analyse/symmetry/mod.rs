//! The symmetries of any flat model, as permutations of its literals.
//!
//! A literal is a variable with one of its values, and a solution is a set of literals. Each
//! constraint is drawn as a piece of a coloured [`graph`] that says which sets satisfy it, so a
//! symmetry of the graph maps solutions to solutions. It may exchange variables with values, as
//! turning a board of queens does.

mod graph;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::lower::Obstacle;
use crate::base::limits::SYMMETRY_WORK;
use crate::model::{Flat, Var};

/// Solutions are compared with at most this many literals' worth of their images at once.
const MOST_HELD: usize = 1 << 25;

pub struct Symmetries {
    /// Each answer variable that is not fixed, its codes, and the number of its first literal.
    answers: Vec<(Var, Vec<i64>, u32)>,
    /// Each generator's image of each of those literals.
    generators: Vec<Vec<u32>>,
    pub order: num_bigint::BigUint,
}

/// Why the symmetries are not known.
pub enum Unsettled {
    TooLarge(Obstacle),
    TooMuchWork,
}

impl Symmetries {
    pub fn of(flat: &Flat) -> Result<Self, Unsettled> {
        let drawn = graph::draw(flat).map_err(Unsettled::TooLarge)?;
        let group = drawn.graph.automorphisms(&[], &mut (SYMMETRY_WORK.most as u64));
        if !group.is_complete {
            return Err(Unsettled::TooMuchWork);
        }
        let generators = group
            .generators
            .iter()
            .map(|generator| generator.images(drawn.graph.vertex_count())[..drawn.points].to_vec());
        Ok(Self { answers: drawn.answers, generators: generators.collect(), order: group.order })
    }

    /// Whether a solution comes first in its class. `None` if the class is too large to tell.
    ///
    /// It walks the class, least images first, so all but the first find a lesser one at once.
    pub fn is_first(&self, assignment: &[i64]) -> Option<bool> {
        let literal = |(var, codes, first): &(Var, Vec<i64>, u32)| {
            first + codes.partition_point(|&code| code < assignment[var.index()]) as u32
        };
        let own: Vec<u32> = self.answers.iter().map(literal).collect();
        let mut seen: FxHashSet<Vec<u32>> = FxHashSet::from_iter([own.clone()]);
        let mut waiting = BinaryHeap::from([Reverse(own.clone())]);
        while let Some(Reverse(solution)) = waiting.pop() {
            for generator in &self.generators {
                let mut image: Vec<u32> =
                    solution.iter().map(|&literal| generator[literal as usize]).collect();
                image.sort_unstable();
                if image < own {
                    return Some(false);
                }
                if seen.insert(image.clone()) {
                    waiting.push(Reverse(image));
                }
            }
            if seen.len() * (own.len() + 8) > MOST_HELD {
                return None;
            }
        }
        Some(true)
    }
}
