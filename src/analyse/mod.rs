//! What can be learnt about a model before searching it.

pub(crate) mod clash;
mod clique_cover;
mod flatten;
pub(crate) mod fuse;
pub(crate) mod lower;
pub(crate) mod presolve;
mod probe;
pub(crate) mod queens;
pub(crate) mod reword;
pub(crate) mod sudoku;
pub(crate) mod symmetry;

pub(crate) use flatten::{Flattening, flatten};
pub(crate) use probe::Probe;

/// Runs a step of a recursion that is as deep as an expression.
fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
