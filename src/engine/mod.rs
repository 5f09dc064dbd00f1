//! The search algorithms. They know nothing of syntax, files or printing.

pub(crate) mod cover;
pub(crate) mod csp;
mod cut;
pub(crate) mod kernels;
pub(crate) mod learn;
pub(crate) mod local;
pub(crate) mod lp;
mod meter;
pub(crate) mod textbook;
mod tree;

pub use meter::{Budget, Halt, Meter};
pub use tree::Count;
pub(crate) use tree::{Found, Reached, Tree, Walker};
