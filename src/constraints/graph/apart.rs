//! No two true cells or nodes are neighbours.

use std::sync::Arc;

use super::Network;
use crate::constraints::{Reading, Word};
use crate::model::{Constraint, Draft, Expr, Form};

pub(crate) const WORD: Word = Word {
    signature: "apart(on, g?)",
    doc: "No two true cells of a grid or solid share a side; or no two true nodes of the graph \
          `g` share an edge.",
    build: |call| {
        let network = super::network_of(call, &call.keys(0)?)?;
        call.list(0, Reading::Conditions)?;
        Ok(Apart(network.into()).into())
    },
};

/// The scope has a condition for each node. Flattening makes it a clause for each edge.
#[derive(Debug)]
pub(crate) struct Apart(pub Arc<Network>);

impl Constraint for Apart {
    fn holds(&self, values: &[i64]) -> bool {
        self.0.all_ends().iter().all(|ends| ends.iter().any(|&end| values[end as usize] == 0))
    }

    fn form(&self) -> Form<'_> {
        Form::Apart(&self.0)
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let both = |ends: &[u32; 2]| exprs.all(ends.map(|end| scope[end as usize]));
        let touching: Vec<Expr> = self.0.all_ends().iter().map(both).collect();
        Some(exprs.any(touching))
    }
}
