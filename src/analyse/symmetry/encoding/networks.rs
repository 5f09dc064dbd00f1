//! Constraints on a network, and regions. The network is drawn whole, so its own symmetries show.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Encoder;
use super::circuit::{Gate, Kind};
use crate::analyse::symmetry::Unsettled;
use crate::base::Network;
use crate::model::{Board, Expr, Form, RegionSum};

impl Encoder<'_> {
    /// The gate for a form's holding, if it is about a network.
    pub(super) fn network(
        &mut self,
        form: Form,
        scope: &[Expr],
    ) -> Result<Option<Gate>, Unsettled> {
        Ok(Some(match form {
            Form::ConnectedNodes(network) => self.on_nodes(network, scope)?,
            Form::ConnectedEdges(network) => self.on_edges(Kind::ConnectedEdges, network, scope)?,
            Form::SingleLoop { network, .. } => self.on_edges(Kind::SingleLoop, network, scope)?,
            Form::Circuit => self.tour(scope)?,
            _ => return Ok(None),
        }))
    }

    /// The gate for each condition's being true, unless it never is.
    fn possible(&mut self, conditions: &[Expr]) -> Result<Vec<Option<Gate>>, Unsettled> {
        let never = self.circuit.constant(false);
        conditions
            .iter()
            .map(|&it| Ok(Some(self.rails(it)?[1]).filter(|&gate| gate != never)))
            .collect()
    }

    fn on_nodes(&mut self, network: &Network, scope: &[Expr]) -> Result<Gate, Unsettled> {
        let nodes = self.possible(scope)?.into_iter();
        let nodes: Vec<Option<Gate>> =
            nodes.map(|on| Some(self.circuit.fresh(Kind::Node, [on?]))).collect();
        let edge = |&[a, b]: &[u32; 2]| {
            Some(self.circuit.gate(Kind::Edge, [nodes[a as usize]?, nodes[b as usize]?]))
        };
        let mut parts: Vec<Gate> = network.all_ends().iter().filter_map(edge).collect();
        parts.extend(nodes.into_iter().flatten());
        Ok(self.circuit.gate(Kind::ConnectedNodes, parts))
    }

    fn on_edges(
        &mut self,
        kind: Kind,
        network: &Network,
        scope: &[Expr],
    ) -> Result<Gate, Unsettled> {
        let nodes: Vec<Gate> =
            (0..network.nodes()).map(|_| self.circuit.fresh(Kind::Node, [])).collect();
        let edges = self.possible(scope)?.into_iter().zip(network.all_ends());
        let edge = |(on, &[a, b]): (Option<Gate>, &[u32; 2])| {
            Some(self.circuit.fresh(Kind::Edge, [on?, nodes[a as usize], nodes[b as usize]]))
        };
        let edges: Vec<Gate> = edges.filter_map(edge).collect();
        Ok(self.circuit.gate(kind, edges))
    }

    /// Each node has a port for the arcs out, and one for those in. Nothing says which direction is
    /// which, so a tour may be reversed.
    fn tour(&mut self, successors: &[Expr]) -> Result<Gate, Unsettled> {
        let mut arcs: Vec<[Vec<Gate>; 2]> = vec![Default::default(); successors.len()];
        for (from, term) in self.all_values(successors)?.into_iter().enumerate() {
            for (to, gate) in
                term.into_iter().filter(|it| (0..successors.len() as i64).contains(&it.0))
            {
                let arc = self.circuit.fresh(Kind::Edge, [gate]);
                arcs[from][0].push(arc);
                arcs[to as usize][1].push(arc);
            }
        }
        let ports: Vec<[Gate; 2]> = arcs
            .into_iter()
            .map(|own| own.map(|arcs| self.circuit.fresh(Kind::Port, arcs)))
            .collect();
        let mut parts: Vec<Gate> =
            ports.iter().map(|&own| self.circuit.gate(Kind::Node, own)).collect();
        parts.extend(
            [0, 1].map(|way| self.circuit.gate(Kind::Direction, ports.iter().map(|own| own[way]))),
        );
        Ok(self.circuit.gate(Kind::Tour, parts))
    }

    /// The gate for a board, and for each of its cells.
    fn board(&mut self, board: &Arc<Board>) -> Result<(Gate, Arc<[Gate]>), Unsettled> {
        if let Some(known) = self.boards.get(&Arc::as_ptr(board)) {
            return Ok(known.clone());
        }
        let (mut cells, mut by_value) = (Vec::new(), BTreeMap::<i64, Vec<Gate>>::new());
        for term in self.all_values(&board.cells)? {
            let place = |(value, gate): (i64, Gate)| {
                *by_value
                    .entry(value)
                    .or_default()
                    .push_mut(self.circuit.fresh(Kind::Place(0), [gate]))
            };
            let places: Vec<Gate> = term.into_iter().map(place).collect();
            cells.push(self.circuit.fresh(Kind::Node, places));
        }
        let mut parts = cells.clone();
        parts.extend(
            by_value.into_values().map(|places| self.circuit.gate(Kind::Value(None), places)),
        );
        for (&cell, around) in cells.iter().zip(&board.adjacent) {
            parts.extend(
                around.iter().map(|&it| self.circuit.gate(Kind::Edge, [cell, cells[it as usize]])),
            );
        }
        let drawn = (self.circuit.gate(Kind::Board, parts), Arc::from(cells));
        self.boards.insert(Arc::as_ptr(board), drawn.clone());
        Ok(drawn)
    }

    pub(super) fn region_cases(
        &mut self,
        sum: &RegionSum,
        (min, max): (i64, i64),
    ) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let (board, cells) = self.board(&sum.board)?;
        let weights = cells.iter().zip(sum.weights.iter()).filter(|(_, weight)| **weight != 0);
        let weights: Vec<(Gate, i128)> =
            weights.map(|(&cell, &weight)| (cell, weight.into())).collect();
        let weights = self.circuit.weighted(Kind::Sum, &weights);
        let start = self.circuit.gate(Kind::Start, [cells[sum.start as usize]]);
        let total = self.circuit.gate(Kind::Region, [board, weights, start]);
        let case = |value: i64| {
            self.spend(0)?;
            Ok((value, self.circuit.gate(Kind::Within(value.into(), value.into()), [total])))
        };
        (min..=max).map(case).collect()
    }
}
