#![doc = include_str!("../docs/library.md")]
#![warn(unreachable_pub)]
// The tools and the pictures are reached only through the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analyse;
mod base;
#[cfg(feature = "cli")]
pub mod cli;
pub mod compile;
pub mod constraints;
pub mod data;
mod engine;
#[cfg(any(test, fuzzing))]
#[path = "../fuzz/targets.rs"]
pub mod fuzzing;
pub mod model;
pub mod puzzle;
mod render;
pub mod search;
mod syntax;
mod tools;

pub use base::{Cancel, Diagnostic, Value};
pub use model::Goal;
pub use puzzle::{Puzzle, Recipe, Solution};
pub use search::{Engine, Request, Status};

/// All that a new constraint needs, for `use puzlang::extend::*`.
pub mod extend {
    pub use crate::constraints::check::{Counterexample, Fault, Strength, check, strength};
    pub use crate::constraints::{Call, Reading, Word};
    pub use crate::model::{
        Atom, Automaton, Boxed, Cell, Comparison, Constraint, Domains, Draft, Event, Expr, Fact,
        Fail, Form, Inequality, Narrowed, Propagator, Reason, Relation, Setup, SharedConstraint,
        Snapshot, State, Symmetry, View,
    };
}

/// The insides that the tests in `tests/` look at. No part of the interface.
#[doc(hidden)]
pub mod insides {
    pub use crate::analyse::queens::QueensBoard;
    pub use crate::base::{limits, text::with_commas};
    pub use crate::engine::{Budget, Meter, local::Local};
    pub use crate::model::evaluate::Evaluation;
    pub use crate::tools::reference::markdown;
}
