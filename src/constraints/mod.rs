//! The vocabulary: one file to a constraint, and one line in [`BUNDLED`].

pub mod all_different;
mod crowding;
pub mod exact_cover;
pub mod graph;
pub mod sequence;
pub mod table;
mod word;

pub use word::{Call, Reading, Word};

/// The constraints that every `.puz` file may call.
pub const BUNDLED: &[Word] = &[
    all_different::WORD,
    exact_cover::WORD,
    graph::connected::WORD,
    graph::single_loop::WORD,
    graph::single_path::WORD,
    sequence::matches::WORD,
    sequence::runs::WORD,
];
