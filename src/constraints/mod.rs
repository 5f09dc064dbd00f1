//! The vocabulary: one file to a constraint, and one line in [`BUNDLED`].

pub mod abs;
pub mod all_different;
mod arithmetic;
pub mod check;
pub mod circuit;
pub mod count;
pub mod differences;
pub mod element;
pub mod equal;
pub mod exact_cover;
pub mod extreme;
pub mod graph;
pub mod lex_less;
pub mod linear;
pub mod negation;
pub mod ordered;
pub mod pairs;
pub mod palette;
pub mod permutation;
mod scorers;
pub mod sequence;
mod standard;
pub mod table;
mod word;

pub use standard::{completed, spelled_out};
pub use word::{Call, Reading, Word};

/// The constraints that every `.puz` file may call.
pub const BUNDLED: &[Word] = &[
    all_different::WORD,
    ordered::ALL_EQUAL,
    ordered::INCREASING,
    permutation::WORD,
    exact_cover::WORD,
    circuit::WORD,
    lex_less::WORD,
    graph::apart::WORD,
    graph::connected::WORD,
    graph::single_loop::WORD,
    graph::single_path::WORD,
    sequence::matches::WORD,
    sequence::runs::WORD,
];
