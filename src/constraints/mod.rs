//! The vocabulary: one file to a constraint, and one line in [`BUNDLED`].

pub(crate) mod abs;
pub mod all_different;
mod arithmetic;
pub(crate) mod bit_coding;
#[cfg(test)]
pub(crate) mod brute_force;
pub(crate) mod check;
pub(crate) mod circuit;
pub(crate) mod congruences;
pub(crate) mod count;
pub(crate) mod differences;
pub(crate) mod element;
pub(crate) mod equal;
pub(crate) mod exact_cover;
pub(crate) mod extreme;
pub(crate) mod graph;
pub(crate) mod lex_less;
pub(crate) mod linear;
pub(crate) mod negation;
pub(crate) mod ordered;
pub(crate) mod pairs;
pub(crate) mod permutation;
pub(crate) mod scheduling;
mod scorers;
pub(crate) mod sequence;
mod standard;
pub(crate) mod table;
mod word;

pub(crate) use standard::{completed, spelled_out};
pub use word::{Call, Reading, Word};

/// The constraints that every `.puz` file may call.
pub(crate) const BUNDLED: &[Word] = &[
    all_different::WORD,
    ordered::ALL_EQUAL,
    ordered::INCREASING,
    permutation::WORD,
    exact_cover::WORD,
    circuit::WORD,
    lex_less::WORD,
    scheduling::no_overlap::WORD,
    scheduling::cumulative::WORD,
    graph::apart::WORD,
    graph::connected::WORD,
    graph::single_loop::WORD,
    graph::single_path::WORD,
    sequence::matches::WORD,
    sequence::runs::WORD,
];
