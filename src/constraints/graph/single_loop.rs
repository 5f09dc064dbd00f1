//! The true edges form exactly one loop.

use std::sync::Arc;

use super::Network;
use super::looping::Looping;
use crate::constraints::{Reading, Word};
use crate::model::{Boxed, Constraint, Domains, Setup, View};

pub const WORD: Word = Word {
    signature: "single_loop(line)",
    doc: "The true edges of `line` form exactly one loop, which is not empty and neither touches \
          nor crosses itself. `line` is keyed by edges, such as `links(g)` or `borders(g)`.",
    build: |call| {
        let (network, _) = Network::of_edges(&call.keys(0)?)?;
        call.list(0, Reading::Conditions)?;
        Ok(SingleLoop(network.into()).into())
    },
};

/// The scope has a condition for each edge.
#[derive(Debug)]
pub struct SingleLoop(pub Arc<Network>);

impl Constraint for SingleLoop {
    fn holds(&self, values: &[i64]) -> bool {
        let network = &self.0;
        values.iter().any(|&drawn| drawn != 0)
            && (0..network.nodes() as u32).all(|node| matches!(network.degree(node, values), 0 | 2))
            && network.edges_are_joined(values)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        Some(Box::new(Looping::new(self.0.clone(), scope, setup)?))
    }
}
