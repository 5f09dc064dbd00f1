//! What can be learnt about a model before searching it.

pub mod automorphism;
pub mod clash;
mod flatten;
pub mod fuse;
pub mod lower;
pub mod mirrors;
mod probe;
pub mod queens;
pub mod representatives;
pub mod sudoku;
pub mod symmetry;

pub use flatten::{Flattening, flatten};
