//! What can be learnt about a model before searching it.

pub mod automorphism;
pub mod queens;
pub mod sudoku;
mod flatten;

pub use flatten::{Flattening, flatten};
