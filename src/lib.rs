//! State a puzzle's rules, and get the answer fast.

pub mod analyse;
pub mod base;
pub mod compile;
pub mod constraints;
pub mod data;
pub mod engine;
pub mod model;
pub mod render;
pub mod syntax;
