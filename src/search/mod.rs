//! From a model and a request to an outcome: the goal, the choice of engine, threads and limits.

mod choose;
mod classes;
mod cover;
mod estimate;
mod goal;
mod judge;
mod local;
mod optimise;
pub(crate) mod ordered;
mod outcome;
mod portfolio;
mod request;
mod run;
pub(crate) mod shared_matrix;
pub(crate) mod sudokus;
mod textbook;

pub(crate) use estimate::{Estimate, estimate, estimate_matrix};
pub(crate) use goal::solve;
pub use goal::solve_matrix;
pub use outcome::{Format, Found, Observer, Outcome, Stats, Status, SymmetryGroup};
pub(crate) use request::cores;
pub use request::{Engine, Progress, Request, Shard};

pub use crate::engine::textbook::{Method, Propagation, ValueOrder, VarOrder};
pub use crate::engine::{Count, Halt};
