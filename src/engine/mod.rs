//! The search algorithms. They know nothing of syntax, files or printing.

pub mod cover;
pub mod csp;
mod cut;
pub mod kernels;
pub mod learn;
pub mod local;
mod meter;
pub mod textbook;
mod tree;

pub use meter::{Budget, Halt, Meter};
pub use tree::{Count, Found, Reached, Tree, Walker};
