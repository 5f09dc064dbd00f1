//! Searches written for one structure each, which `analyse` recognises.

pub mod queens;
pub mod sudoku;
