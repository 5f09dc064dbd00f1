//! State a puzzle's rules, and get the answer fast.

pub mod analyse;
pub mod base;
pub mod cli;
pub mod compile;
pub mod constraints;
pub mod data;
pub mod engine;
pub mod model;
pub mod puzzle;
pub mod render;
pub mod search;
pub mod syntax;
pub mod tools;

pub use base::{Diagnostic, Value};
pub use model::Goal;
pub use puzzle::{Puzzle, Recipe, Solution};
pub use search::{Engine, Request, Status};
