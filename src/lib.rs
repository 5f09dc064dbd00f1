#![doc = include_str!("../docs/library.md")]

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

/// All that a new constraint needs, for `use puzlang::extend::*`.
pub mod extend {
    pub use crate::constraints::check::{Strength, check, strength};
    pub use crate::constraints::{Call, Reading, Word};
    pub use crate::model::{
        Atom, Automaton, Boxed, Constraint, Domains, Draft, Event, Expr, Fact, Form, Inequality,
        Narrowed, Propagator, Reason, Setup, Snapshot, State, Symmetry, View,
    };
}
