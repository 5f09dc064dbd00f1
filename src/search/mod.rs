//! From a model and a request to an outcome: the goal, the choice of engine, threads and limits.

mod choose;
mod cover;
mod goal;
mod local;
mod optimise;
pub mod ordered;
mod outcome;
mod race;
mod request;
mod run;
pub mod sudokus;
mod temper;

pub use goal::{solve, solve_matrix};
pub use outcome::{Format, Found, Observer, Outcome, Stats, Status};
pub use request::{Engine, Progress, Request, Shard, cores};
