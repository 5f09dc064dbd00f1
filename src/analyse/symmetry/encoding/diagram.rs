//! A constraint with an automaton, as its reduced decision diagrams from either end.
//!
//! A reduced diagram depends only on the relation and the order of the scope. So it shows every
//! renaming of values, and the two together show reversal.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Encoder;
use super::circuit::Gate;
use crate::analyse::symmetry::Unsettled;
use crate::base::Lists;
use crate::model::Automaton;

/// What an arc costs, in steps of work.
const ARC_COST: u64 = 100;

/// Node 0 of the first layer is the root.
struct Diagram {
    /// By layer and node, its arcs: a case of that layer's term, and a node of the next layer.
    layers: Vec<Lists<(usize, u32)>>,
    /// By node of the layer after the last.
    accepts: Vec<bool>,
}

type Cases = Vec<(i64, Gate)>;

impl Encoder<'_> {
    pub(super) fn diagrams(
        &mut self,
        automaton: &dyn Automaton,
        terms: &[Cases],
    ) -> Result<Gate, Unsettled> {
        let forward = self.unfold(
            terms.iter().map(Vec::len),
            automaton.start(),
            |state, place, case| automaton.next(state, place, terms[place][case].0),
            |state| automaton.accepts(state),
        )?;
        let backward = self.reversed(&forward, terms)?;
        let roots = [self.root(&forward, terms.iter()), self.root(&backward, terms.iter().rev())];
        Ok(self.circuit.and(roots))
    }

    /// A node for each state that can be reached after each term. `widths` are the terms' numbers of cases.
    fn unfold<S: AsRef<[T]> + Eq + Hash, T>(
        &mut self,
        widths: impl Iterator<Item = usize>,
        start: S,
        next: impl Fn(&S, usize, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Diagram, Unsettled> {
        let (mut layers, mut states) =
            (Vec::new(), IndexSet::<S, FxBuildHasher>::from_iter([start]));
        for (place, width) in widths.enumerate() {
            let mut layer = Lists::default();
            for state in std::mem::take(&mut states) {
                self.spend((ARC_COST + 20 * state.as_ref().len() as u64) * width as u64)?;
                let arc =
                    |case| Some((case, states.insert_full(next(&state, place, case)?).0 as u32));
                layer.push((0..width).filter_map(arc));
            }
            layers.push(layer);
        }
        Ok(Diagram { layers, accepts: states.iter().map(accepts).collect() })
    }

    /// The subset construction: a state is the forward nodes that accept what has been read.
    fn reversed(&mut self, forward: &Diagram, terms: &[Cases]) -> Result<Diagram, Unsettled> {
        // From the last layer on: for each node of the next, the arcs into it.
        let (mut arcs_into, mut nodes) = (Vec::new(), forward.accepts.len());
        for layer in forward.layers.iter().rev() {
            let arcs = (0..).zip(layer.iter()).flat_map(|(from, arcs)| {
                arcs.iter().map(move |&(case, to)| (to as usize, (case, from)))
            });
            arcs_into.push(Lists::<(usize, u32)>::grouped(nodes, arcs));
            nodes = layer.len();
        }
        let accepting = (0..).zip(&forward.accepts).filter(|(_, accepts)| **accepts);
        let before = |nodes: &Vec<u32>, place: usize, case: usize| {
            let arcs = nodes.iter().flat_map(|&node| &arcs_into[place][node as usize]);
            let mut before: Vec<u32> = arcs.filter(|arc| arc.0 == case).map(|arc| arc.1).collect();
            before.sort_unstable();
            Some(before).filter(|before| !before.is_empty())
        };
        let start: Vec<u32> = accepting.map(|(node, _)| node).collect();
        self.unfold(terms.iter().rev().map(Vec::len), start, before, |nodes| !nodes.is_empty())
    }

    /// Equal gates are shared, which reduces the diagram as it is drawn from the bottom up.
    fn root<'t>(
        &mut self,
        diagram: &Diagram,
        terms: impl DoubleEndedIterator<Item = &'t Cases>,
    ) -> Gate {
        let mut below: Vec<Gate> =
            diagram.accepts.iter().map(|&it| self.circuit.constant(it)).collect();
        for (layer, term) in diagram.layers.iter().rev().zip(terms.rev()) {
            let node = |arcs: &[(usize, u32)]| {
                let mut arcs: Vec<(Gate, Gate)> =
                    arcs.iter().map(|&(case, to)| (below[to as usize], term[case].1)).collect();
                arcs.sort_unstable();
                let branch = |alike: &[(Gate, Gate)]| {
                    let cases = alike.iter().map(|arc| arc.1);
                    let taken = if alike.len() < term.len() {
                        self.circuit.or(cases)
                    } else {
                        self.circuit.constant(true)
                    };
                    self.circuit.and([taken, alike[0].0])
                };
                let branches: Vec<Gate> = arcs.chunk_by(|a, b| a.0 == b.0).map(branch).collect();
                self.circuit.or(branches)
            };
            below = layer.iter().map(node).collect();
        }
        below[0]
    }
}
