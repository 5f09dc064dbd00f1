//! The true edges form exactly one loop.

use std::sync::Arc;

use super::Network;
use super::faces::faces;
use super::looping::Looping;
use crate::base::{Position, Value};
use crate::constraints::{Reading, Word};
use crate::model::{Boxed, Constraint, Domains, Form, Setup, View};

pub(crate) const WORD: Word = Word {
    signature: "single_loop(line)",
    doc: "The true edges of `line` form exactly one loop, which is not empty and neither touches \
          nor crosses itself. `line` is keyed by edges, such as `links(g)` or `borders(g)`.",
    build: |call| {
        let (network, nodes) = Network::of_edges(&call.keys(0)?)?;
        call.list(0, Reading::Conditions)?;
        let places: Option<Vec<Position>> = nodes.iter().map(Value::as_position).collect();
        let faces = places.and_then(|places| faces(&network, &places)).map(Arc::new);
        Ok(SingleLoop { network: network.into(), faces }.into())
    },
};

/// The scope has a condition for each edge.
#[derive(Debug)]
pub(crate) struct SingleLoop {
    pub network: Arc<Network>,
    /// Its dual, if it lies on a grid.
    pub faces: Option<Arc<Network>>,
}

impl Constraint for SingleLoop {
    fn holds(&self, values: &[i64]) -> bool {
        let network = &self.network;
        values.iter().any(|&drawn| drawn != 0)
            && (0..network.nodes() as u32).all(|node| matches!(network.degree(node, values), 0 | 2))
            && network.edges_are_joined(values)
    }

    fn form(&self) -> Form<'_> {
        Form::SingleLoop { network: &self.network, faces: self.faces.as_ref() }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        Some(Box::new(Looping::new(self.network.clone(), scope, setup)?))
    }
}
