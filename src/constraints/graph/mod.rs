//! Constraints on the shape that true cells, nodes or edges make.

pub mod apart;
mod board;
pub mod connected;
mod faces;
mod flood;
mod joining;
mod looping;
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
use switches::Switches;

use super::Call;
pub use crate::base::Network;
use crate::base::Value;

/// The network among the keys of a call such as `connected(on)` or `connected(on, g)`.
fn network_of(call: &dyn Call, keys: &[Value]) -> Result<Network, String> {
    match call.arguments() {
        1 => Network::of_cells(keys),
        _ => Network::of_nodes(keys, call.constant(1)?.as_graph().ok_or("`g` must be a graph")?),
    }
}
