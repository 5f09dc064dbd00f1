//! What `solve` can do with a puzzle besides solving it.

pub mod compare;
pub mod export;
pub mod reference;
pub mod shards;
pub mod trace;
