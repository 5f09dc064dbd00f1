//! The true edges form exactly one path between two nodes.

use std::sync::Arc;

use super::Network;
use super::single_loop::SingleLoop;
use crate::base::Value;
use crate::constraints::{Call, Reading, Word};
use crate::model::{Comparison, Constraint, Draft, Expr, SharedConstraint};

pub(crate) const WORD: Word = Word {
    signature: "single_path(line, a, b)",
    doc: "The true edges of `line` form exactly one path from `a` to `b`, which neither touches \
          nor crosses itself. The ends may be unknowns. From a node to itself, the path is empty.",
    build,
};

/// The scope has a condition for each edge, then the numbers of the two end nodes.
#[derive(Debug)]
pub(crate) struct SinglePath(pub Arc<Network>);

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

    /// Two new nodes, joined to each other and one to each end, close the path into a loop.
    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let network = &self.0;
        let nodes = network.nodes() as u32;
        let (line, path_ends) = scope.split_at(network.edges());
        let mut ends = network.all_ends().to_vec();
        let mut line = line.to_vec();
        ends.push([nodes, nodes + 1]);
        line.push(Expr::TRUE);
        for (hub, &end) in (nodes..).zip(path_ends) {
            let (first, last) = exprs.bounds(end);
            for node in first.max(0)..=last.min(i64::from(nodes) - 1) {
                let number = exprs.constant(node);
                ends.push([hub, node as u32]);
                line.push(exprs.compare(Comparison::Equal, end, number));
            }
        }
        let closed =
            SingleLoop { network: Network::new(nodes as usize + 2, ends).into(), faces: None };
        Some(exprs.holds(closed.into(), line))
    }
}
