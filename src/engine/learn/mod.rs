//! The learning engine: lazy clause generation, which is conflict-driven clause learning (CDCL) over
//! propagators that explain themselves.
//!
//! Domains are spelled out in literals, by the direct or the order encoding (`model::LearnStore`).
//! Constraints that make good clauses or at-most-ones are run as such (`decomposition`); the others
//! keep the propagators that the backtracker uses. From each conflict the solver learns the clause of
//! the first UIP (`analyse`) and jumps back. It decides by VSIDS with phase saving, and restarts and
//! forgets clauses by their LBD (`schedule`, `reduce`). It may consult the linear relaxation at each
//! node (`relaxing`).
//!
//! [`Solver`](solver::Solver) holds the state: clauses in one arena, and for each literal a list of
//! the clauses that watch it and a list of what it sets off. On top of it stand three drivers:
//! [`Lister`] goes through the solutions, [`Optimiser`] finds ever better ones, and [`Session`]
//! answers a tool's questions. The portfolio has three more: [`CoreSearch`], [`NeighbourhoodSearch`]
//! and [`StreamlinedSearch`]. Each can be paused after a counted amount of work, and resumed.

mod analyse;
mod arena;
mod belief_propagation;
mod cores;
mod decomposition;
mod deferral;
mod lister;
mod load;
mod minimise;
mod neighbourhoods;
mod optimiser;
mod orders;
mod phases;
mod probing;
mod propagate;
mod propagators;
mod pseudocosts;
mod reduce;
mod relaxing;
mod schedule;
mod search;
mod session;
mod sharing;
mod solver;
mod streamlining;
mod sums;
#[cfg(test)]
mod tests;
mod tree;
mod vsids;
mod watch_lists;
mod writer;

pub(crate) use cores::CoreSearch;
pub(crate) use lister::Lister;
pub(crate) use neighbourhoods::NeighbourhoodSearch;
pub(crate) use optimiser::Optimiser;
pub(crate) use session::Session;
pub(crate) use sharing::Sharing;
pub(crate) use streamlining::StreamlinedSearch;
pub(crate) use tree::Learn;

/// About how long a step of its counted work takes.
pub(crate) const NANOSECONDS_PER_STEP: u64 = 10;
