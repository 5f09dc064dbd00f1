//! Constraints on the shape that true cells, nodes or edges make.

pub(crate) mod apart;
mod board;
pub(crate) mod connected;
mod faces;
mod flood;
mod indicators;
mod joining;
mod looping;
pub(crate) mod patch;
pub(crate) mod region_sums;
pub(crate) mod single_loop;
pub(crate) mod single_path;
mod splits;
mod summing;
#[cfg(test)]
mod tests;

pub(crate) use flood::Flood;
use indicators::Indicators;

use super::Call;
pub(crate) use crate::base::Network;
use crate::base::Value;

/// The network among the keys of a call such as `connected(on)` or `connected(on, g)`.
fn network_of(call: &dyn Call, keys: &[Value]) -> Result<Network, String> {
    match call.arguments() {
        1 => Network::of_cells(keys),
        _ => Network::of_nodes(keys, call.constant(1)?.as_graph().ok_or("`g` must be a graph")?),
    }
}
