//! The true cells, nodes or edges are one group.

use std::sync::Arc;

use super::Network;
use super::joining::Joining;
use super::splits::Splits;
use crate::base::Value;
use crate::constraints::{Call, Reading, Word};
use crate::model::{Boxed, Constraint, Domains, Form, Setup, SharedConstraint, View};

pub(crate) const WORD: Word = Word {
    signature: "connected(on, g?)",
    doc: "The true cells of a grid or solid, the true nodes of the graph `g`, or the true edges \
          are one group, or there are none. Cells join through their sides.",
    build,
};

/// The scope has a condition for each node of the network, or for each edge.
#[derive(Debug)]
pub(crate) enum Connected {
    Nodes(Arc<Network>),
    /// Node 0 is true, and so are at least this many in all.
    Rooted(Arc<Network>, u32),
    Edges(Arc<Network>),
    /// The edges of a loop in the plane, and its faces. No edge of a loop is a bridge, so it is
    /// enough to look again when the network falls apart, which the faces show.
    Loop(Arc<Network>, Arc<Network>),
}

fn build(call: &mut dyn Call) -> Result<SharedConstraint, String> {
    let keys = call.keys(0)?;
    call.list(0, Reading::Conditions)?;
    let are_nodes =
        |graph: Value| graph.as_graph().is_none_or(|g| g.neighbours(&keys[0]).is_some());
    let has_edges = keys.first().is_some_and(|key| key.as_edge().is_some())
        && (call.arguments() == 1 || !are_nodes(call.constant(1)?));
    Ok(match has_edges {
        true => Connected::Edges(Network::of_edges(&keys)?.0.into()),
        false => Connected::Nodes(super::network_of(call, &keys)?.into()),
    }
    .into())
}

impl Constraint for Connected {
    fn holds(&self, values: &[i64]) -> bool {
        match self {
            Connected::Rooted(network, least) => {
                values[0] != 0
                    && values.iter().sum::<i64>() >= (*least).into()
                    && Connected::Nodes(network.clone()).holds(values)
            }
            Connected::Edges(network) | Connected::Loop(network, _) => {
                network.edges_are_joined(values)
            }
            Connected::Nodes(network) => {
                values.iter().position(|&on| on != 0).is_none_or(|start| {
                    let reached =
                        network.reach(start as u32, |link| values[link.node as usize] != 0);
                    values.iter().zip(reached).all(|(&on, reached)| on == 0 || reached)
                })
            }
        }
    }

    fn form(&self) -> Form<'_> {
        match self {
            Connected::Nodes(network) => Form::ConnectedNodes(network),
            Connected::Edges(network) | Connected::Loop(network, _) => {
                Form::ConnectedEdges(network)
            }
            Connected::Rooted(..) => Form::Other,
        }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (network, splits) = match self {
            Connected::Nodes(network) | Connected::Rooted(network, _) => (network.clone(), None),
            Connected::Edges(network) => (network.subdivided().into(), None),
            Connected::Loop(network, faces) => (
                network.subdivided().into(),
                Some(Splits::new(network.clone(), faces.clone(), setup)),
            ),
        };
        let least = if let Connected::Rooted(_, least) = self { *least } else { 0 };
        Some(Box::new(Joining::new(network, least, splits, scope, setup)?))
    }
}
