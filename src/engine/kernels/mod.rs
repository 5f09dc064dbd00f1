//! Searches written for one structure each, which `analyse` recognises.

pub(crate) mod queens;
pub(crate) mod sudoku;
