//! The symmetries of a matrix: the permutations of its options that some renaming of items and
//! colours undoes.

mod burnside;
mod distinct;
mod orbital;
mod roots;
mod twins;

pub use distinct::Distinct;
pub use roots::{Roots, roots};
use rustc_hash::FxHashMap;

use crate::analyse::automorphism::ColouredGraph;
use crate::base::interrupt;
use crate::data::matrix::Matrix;
use crate::engine::Halt;

/// The nanoseconds in a unit of the search for symmetries.
const WORK_UNIT: u64 = 4;

/// Why the classes of a matrix's solutions cannot be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Halted(Halt),
    /// The symmetries are not sorted out within the limit on that work.
    TooMuchWork,
}

impl Refusal {
    fn out_of_work() -> Self {
        if interrupt::requested() { Self::Halted(Halt::Interrupted) } else { Self::TooMuchWork }
    }
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// The options are the points. Each is joined to its items, through their colours if it gives any.
/// Options are alike only if they stand for equally many `copies`, where those are given.
pub fn graph(matrix: &Matrix, copies: &[u32]) -> ColouredGraph {
    let options = matrix.option_count();
    let (mut colours, mut kinds) = (vec![0; options], FxHashMap::default());
    colours[..copies.len()].copy_from_slice(copies);
    for item in matrix.items() {
        let fresh = kinds.len() as u32 + 1;
        colours.push(*kinds.entry(item).or_insert(fresh));
    }
    let (mut edges, mut shades) =
        (Vec::with_capacity(matrix.entries().len()), FxHashMap::default());
    for (option, entries) in (0..).zip(matrix.options()) {
        for entry in entries {
            let mut vertex = options as u32 + entry.item;
            if entry.colour > 0 {
                vertex = *shades.entry(entry).or_insert_with(|| {
                    edges.push((vertex, colours.len() as u32));
                    colours.push(0);
                    colours.len() as u32 - 1
                });
            }
            edges.push((option, vertex));
        }
    }
    ColouredGraph::new(colours, options, &edges)
}
