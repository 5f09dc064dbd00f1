//! What `solve` can do with a puzzle besides solving it.

pub mod export;
