//! What can be learnt about a model before searching it.

pub mod clash;
mod flatten;
pub mod fuse;
pub mod lower;
mod probe;
pub mod queens;
pub mod sudoku;
pub mod symmetry;

pub use flatten::{Flattening, flatten};
pub use probe::Probe;

/// Runs a step of a recursion that is as deep as an expression.
fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
