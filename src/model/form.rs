//! What a constraint can say of itself, beside `holds`.
//!
//! Analyses, lowering, kernels and engines read these descriptions and never a constraint's type, so
//! a constraint of one's own gets whatever a bundled one does. The checker holds each against `holds`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Arithmetic, Comparison};
use crate::base::{Network, Value};

/// For each part and choice, the indices of its items in increasing order, or `None` if it holds
/// something that is no item.
pub(crate) type Parts = [Vec<Option<Box<[u32]>>>];

/// A well-known relation that a constraint is. A *condition* is a term that is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form<'a> {
    /// None of these.
    Other,
    /// At least one of the conditions is true.
    Clause,
    /// From `least` to `most` of the conditions are true.
    Count { least: u32, most: u32 },
    /// The sum of each scale times its term is from `least` to `most`, which are below 2^100 in size.
    Sum { scales: &'a [i64], least: i128, most: i128 },
    /// That sum is not `value`. No scale is 0.
    SumUnequal { scales: &'a [i64], value: i128 },
    /// The values are one of these rows, which are in increasing order without repeats.
    Table(&'a [Vec<i64>]),
    /// Any relation between two terms of few values. `holds` says which.
    Binary,
    /// No two terms are equal.
    AllDifferent,
    /// The scope is some terms, then a condition for each. No two whose conditions hold are equal.
    MembersDiffer,
    /// The two terms are equal.
    Equal,
    /// The comparison holds between each term and the next.
    Chain(Comparison),
    /// The first `length` terms rearrange the others.
    Permutation { length: usize },
    /// The first `length` terms come before the others, as words do in a dictionary.
    LexLess { length: usize, allows_equal: bool },
    /// Each term is the index of one part's choice, and each item is in exactly one part.
    ExactCover { items: &'a [Value], parts: &'a Parts },
    /// Each term is the index of a node's successor, and following them visits every node.
    Circuit,
    /// The first term picks one of the next, which are numbered from `first`. The last equals it.
    Element { first: i64 },
    /// The last term is the least of the others.
    Least,
    /// The last term is the greatest of the others.
    Greatest,
    /// The second term is the absolute value of the first.
    Abs,
    /// The third term is the result of this operation on the first two.
    Arithmetic(Arithmetic),
    /// The scope is some tasks' starts, then their durations, none negative. No two run at once.
    NoOverlap,
    /// The runs of true conditions have these lengths, which are positive.
    Runs(&'a [usize]),
    /// There is a condition for each node, and no edge joins two true ones.
    Apart(&'a Arc<Network>),
    /// There is a condition for each node, and the true ones are one group or none.
    ConnectedNodes(&'a Arc<Network>),
    /// The same, with a condition for each edge.
    ConnectedEdges(&'a Arc<Network>),
    /// There is a condition for each edge, and the true ones are one loop. `faces` is the network's
    /// dual, if it is drawn in the plane.
    SingleLoop { network: &'a Arc<Network>, faces: Option<&'a Arc<Network>> },
}

/// A change to the values of a scope that never changes whether a constraint holds.
///
/// An *order* lists the places of the scope: the term at `order[i]` moves to place `i`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Putting the terms in this order.
    Reorder(Vec<usize>),
    /// Putting them in any order.
    AnyOrder,
    /// Adding the same number to every value.
    Shift,
    /// Putting the terms in this order, and then taking every value from the same number.
    Reflect(Vec<usize>),
    /// Renaming the values in any way that keeps different ones apart.
    AnyRenaming,
}

impl Symmetry {
    /// Whether its order, if it has one, lists each place of a scope once.
    pub(crate) fn fits(&self, arity: usize) -> bool {
        let (Symmetry::Reorder(order) | Symmetry::Reflect(order)) = self else { return true };
        let mut places = order.clone();
        places.sort_unstable();
        places.into_iter().eq(0..arity)
    }
}

/// What a linear rule can weigh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    /// The value at this place of the scope.
    Value(usize),
    /// 1 if the term at this place has this value, else 0.
    Is(usize, i64),
}

/// One row of a linear relaxation: the sum of each scale times its atom is at most `most`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inequality {
    pub terms: Vec<(i64, Atom)>,
    pub most: i64,
}

/// All that the values read so far mean for the rest. Equal states are merged, so keep it small.
pub type State = SmallVec<[i64; 4]>;

/// A deterministic automaton that reads a scope from its first term to its last.
pub trait Automaton {
    /// The state before any term.
    fn start(&self) -> State;

    /// The state after the term at `place` has `value`, or `None` if the constraint is then broken.
    fn next(&self, state: &State, place: usize, value: i64) -> Option<State>;

    /// Whether the constraint holds, in the state after the last term.
    fn accepts(&self, state: &State) -> bool;

    /// Whether it accepts these values.
    fn run(&self, values: &[i64]) -> bool {
        let mut steps = values.iter().enumerate();
        let last =
            steps.try_fold(self.start(), |state, (place, &value)| self.next(&state, place, value));
        last.is_some_and(|state| self.accepts(&state))
    }
}
