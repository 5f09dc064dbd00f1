//! Constraints on the shape that true cells, nodes or edges make.

pub mod apart;
mod board;
pub mod connected;
mod faces;
mod flood;
mod joining;
mod looping;
mod network;
pub mod patch;
pub mod region_sums;
pub mod single_loop;
pub mod single_path;
mod splits;
mod summing;
mod switches;
#[cfg(test)]
mod tests;

pub use flood::Flood;
pub use network::Network;
use switches::Switches;
