//! The true edges form exactly one path between two nodes.

use std::sync::Arc;

use super::Network;
use crate::base::Value;
use crate::constraints::{Call, Reading, Word};
use crate::model::{Constraint, SharedConstraint};

pub const WORD: Word = Word {
    signature: "single_path(line, a, b)",
    doc: "The true edges of `line` form exactly one path from `a` to `b`, which neither touches \
          nor crosses itself. The ends may be unknowns. From a node to itself, the path is empty.",
    build,
};

/// The scope has a condition for each edge, then the numbers of the two end nodes.
#[derive(Debug)]
pub struct SinglePath(pub Arc<Network>);

fn build(call: &mut dyn Call) -> Result<SharedConstraint, String> {
    let (network, nodes) = Network::of_edges(&call.keys(0)?)?;
    call.list(0, Reading::Conditions)?;
    let listed: Vec<Value> = nodes.iter().cloned().collect();
    for argument in [1, 2] {
        if let Some(end) = call.constant(argument).ok().filter(|end| !nodes.contains(end)) {
            return Err(format!("no edge of the line meets {}", end.quoted()));
        }
        call.one(argument, Reading::IndexIn(&listed))?;
    }
    Ok(SinglePath(network.into()).into())
}

impl Constraint for SinglePath {
    fn holds(&self, values: &[i64]) -> bool {
        let network = &self.0;
        let (values, ends) = values.split_at(network.edges());
        let nodes = 0..network.nodes() as i64;
        let fits = |node: i64| match network.degree(node as u32, values) {
            degree if ends[0] == ends[1] => degree == 0,
            degree if ends.contains(&node) => degree == 1,
            degree => degree == 0 || degree == 2,
        };
        ends.iter().all(|end| nodes.contains(end))
            && nodes.into_iter().all(fits)
            && network.edges_are_joined(values)
    }
}
