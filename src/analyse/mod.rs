//! What can be learnt about a model before searching it.

pub mod automorphism;
mod flatten;
pub mod lower;
pub mod clash;
pub mod queens;
pub mod representatives;
pub mod sudoku;

pub use flatten::{Flattening, flatten};
