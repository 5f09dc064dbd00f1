//! Constraints on the shape that true cells, nodes or edges make.

pub mod connected;
mod network;
pub mod single_loop;
pub mod single_path;

pub use network::Network;
