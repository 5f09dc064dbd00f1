//! What `solve` can do with a puzzle besides solving it.

pub mod answer;
pub mod cite;
pub mod compare;
mod effort;
pub mod export;
mod fingerprint;
pub mod forced;
pub mod generate;
mod graft;
pub mod hint;
pub mod models;
mod mus;
mod nearby;
pub mod reference;
pub mod same_as;
pub mod shards;
pub mod slips;
#[cfg(test)]
mod tests;
pub mod trace;
mod trouble;
pub mod why;

pub use effort::Effort;
pub use trouble::Trouble;
