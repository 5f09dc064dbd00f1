//! Solves 9x9 sudokus, thirty-two grids at a time.
//!
//! A cell is nine bits, its candidate digits. The same cell of every grid lies side by side, one
//! grid to a 16-bit lane, so a rule about a house is a few ANDs and ORs of whole vectors, with no
//! shift, shuffle or branch. There are always [`LANES`] lanes, taken as many at once as the
//! processor's vectors hold, so the search is the same on every machine.
//!
//! The reasoning is about *triads*: the three cells where a box meets a row or a column. A
//! [`propagate`] prunes every grid once. A lane that it leaves stuck guesses a digit's triad and
//! saves the other branch; a lane that it solves or refutes takes a saved branch.
//!
//! [`Batch`] gives each lane a puzzle of its own. [`wide`] spreads one puzzle over all the lanes,
//! and [`Sudoku`] cuts it into tasks for that.

mod batch;
pub(crate) mod digits;
mod lanes;
mod propagate;
#[cfg(test)]
mod tests;
mod tree;
mod wide;

pub(crate) use batch::{Batch, Tally};
pub(crate) use tree::Sudoku;

use crate::analyse::sudoku::{ANY_DIGIT, CELLS, Grid};

const LANES: usize = 32;
