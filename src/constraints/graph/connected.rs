//! The true cells, nodes or edges are one group.

use std::sync::Arc;

use super::Network;
use super::joining::Joining;
use crate::constraints::{Call, Reading, Word};
use crate::model::{Boxed, Constraint, Domains, Setup, SharedConstraint, View};

pub const WORD: Word = Word {
    signature: "connected(on, g?)",
    doc: "The true cells of a grid or solid, the true nodes of the graph `g`, or the true edges \
          are one group, or there are none. Cells join through their sides.",
    build,
};

/// The scope has a condition for each node of the network, or for each edge.
#[derive(Debug)]
pub enum Connected {
    Nodes(Arc<Network>),
    Edges(Arc<Network>),
}

fn build(call: &mut dyn Call) -> Result<SharedConstraint, String> {
    let keys = call.keys(0)?;
    call.list(0, Reading::Conditions)?;
    let graph = (call.arguments() > 1).then(|| call.constant(1)).transpose()?;
    let graph = graph.as_ref().map(|g| g.as_graph().ok_or("`g` must be a graph")).transpose()?;
    let has_edges = keys.first().is_some_and(|key| {
        key.as_edge().is_some() && graph.is_none_or(|graph| graph.neighbours(key).is_none())
    });
    Ok(match graph {
        _ if has_edges => Connected::Edges(Network::of_edges(&keys)?.0.into()),
        Some(graph) => Connected::Nodes(Network::of_nodes(&keys, graph)?.into()),
        None => Connected::Nodes(Network::of_cells(&keys)?.into()),
    }
    .into())
}

impl Constraint for Connected {
    fn holds(&self, values: &[i64]) -> bool {
        match self {
            Connected::Edges(network) => network.edges_are_joined(values),
            Connected::Nodes(network) => {
                values.iter().position(|&on| on != 0).is_none_or(|start| {
                    let reached =
                        network.reach(start as u32, |link| values[link.node as usize] != 0);
                    values.iter().zip(reached).all(|(&on, reached)| on == 0 || reached)
                })
            }
        }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let network = match self {
            Connected::Nodes(network) => network.clone(),
            Connected::Edges(network) => network.subdivided().into(),
        };
        Some(Box::new(Joining::new(network, scope, setup)?))
    }
}
