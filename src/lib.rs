//! State a puzzle's rules, and get the answer fast.

pub mod base;
pub mod engine;
