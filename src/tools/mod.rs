//! What `solve` can do with a puzzle besides solving it.

pub(crate) mod answer;
pub(crate) mod cite;
pub(crate) mod compare;
pub(crate) mod counting;
mod effort;
pub(crate) mod export;
mod fingerprint;
pub(crate) mod forced;
pub(crate) mod generate;
mod graft;
pub(crate) mod hint;
pub(crate) mod models;
mod mus;
mod nearby;
pub(crate) mod reference;
pub(crate) mod same_as;
pub(crate) mod shards;
pub(crate) mod slips;
#[cfg(test)]
mod tests;
pub(crate) mod trace;
mod trouble;
pub(crate) mod why;

pub(crate) use effort::Effort;
pub(crate) use trouble::Trouble;
