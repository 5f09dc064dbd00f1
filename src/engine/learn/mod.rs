//! The learning engine: lazy clause generation.
//!
//! Domains are spelled out in literals (`model::LearnStore`). Constraints that make good clauses or
//! at-most-ones are run as such (`forms`); the others keep the propagators that the backtracker
//! uses, and explain themselves when asked. From each conflict the solver learns a clause, jumps
//! back, and next decides the switches that recent conflicts were about.
//!
//! [`Solver`](solver::Solver) holds the state: clauses in one arena, and for each literal a list of
//! the clauses that watch it and a list of what it sets off. On top of it stand three drivers:
//! [`Lister`] goes through the solutions, [`Optimiser`] finds ever better ones, and [`Session`]
//! answers a tool's questions. Each can be paused after a counted amount of work, and resumed.

mod analyse;
mod arena;
mod beliefs;
mod deferral;
mod forms;
mod lister;
mod lists;
mod load;
mod minimise;
mod optimiser;
mod order;
mod phases;
mod propagate;
mod propagators;
mod reduce;
mod schedule;
mod search;
mod session;
mod solver;
mod sums;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub use lister::Lister;
pub use optimiser::Optimiser;
pub use search::Outcome;
pub use session::Session;
pub use tree::Learn;
