//! From a model and a request to an outcome: the goal, the choice of engine, threads and limits.

mod choose;
mod classes;
mod cover;
mod estimate;
mod goal;
mod judge;
mod local;
mod optimise;
pub mod ordered;
mod outcome;
mod portfolio;
mod request;
mod run;
pub mod shared_matrix;
pub mod sudokus;
mod textbook;

pub use estimate::{Estimate, estimate, estimate_matrix};
pub use goal::{solve, solve_matrix};
pub use outcome::{Format, Found, Observer, Outcome, Stats, Status};
pub use request::{Engine, Progress, Request, Shard, cores};
