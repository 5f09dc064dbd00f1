//! What follows from a single loop: its edges are connected, and in the plane it has two sides.
//!
//! A variable for each face says whether it is inside. They follow from the edges, but with them a
//! learning engine can reason about parity, which it cannot do in few clauses over edges alone.

use crate::base::Network;
use std::sync::Arc;

use super::Flattener;
use crate::constraints::graph::connected::Connected;
use crate::model::{Expr, Fact};

impl Flattener<'_> {
    /// Posts what follows from a loop that must hold.
    pub(super) fn add_sides(
        &mut self,
        network: &Arc<Network>,
        faces: Option<&Arc<Network>>,
        scope: &[Expr],
    ) {
        let line: Vec<Fact> = scope.iter().map(|&edge| self.fact(edge)).collect();
        let joined = match faces {
            Some(faces) => Connected::Loop(network.clone(), faces.clone()),
            None => Connected::Edges(network.clone()),
        };
        self.post(joined, line.iter().map(|&f| f.into()).collect(), Fact::TRUE);
        let Some(faces) = faces else { return };
        let mut is_inside = vec![Fact::FALSE];
        is_inside.extend((1..faces.nodes()).map(|_| Fact::is_true(self.new_variable((0, 1)))));
        for (edge, &drawn) in (0..).zip(&line) {
            let [a, b] = faces.ends(edge).map(|face| is_inside[face as usize]);
            for side in [false, true] {
                self.clause(drawn, [a.is(side), b.is(side)]);
                self.clause(!drawn, [a.is(side), b.is(!side)]);
            }
        }
    }
}
