//! The propagator of `connected`.
//!
//! One depth-first search from a true node finds what cannot be reached, which must be false, and
//! by Tarjan's low links the cut nodes between true ones, which must be true. The reason for
//! either is two nodes and a minimal wall of false nodes between them. Where the group has a least
//! size, a cut node is true too if it would be too small without what lies behind.

use std::sync::Arc;

use super::splits::Splits;
use super::{Flood, Indicators, Network};
use crate::model::{Domains, Fact, Narrowed, Priority, Propagator, Reason, Setup, Snapshot, View};

/// A node on the search's stack.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    links_done: u32,
    /// The earliest node that its subtree touches.
    low: u32,
    has_true: bool,
}

pub(super) struct Joining {
    /// Nodes past the conditions are junctions: free to pass through, and never required.
    network: Arc<Network>,
    indicators: Indicators,
    /// If positive, node 0 is true and so are this many nodes in all.
    least: u32,
    /// If present, it searches only when this says that it may find something cut off.
    splits: Option<Splits>,
    /// When the search came to each node, or 0.
    order: Vec<u32>,
    stack: Vec<Visit>,
    cuts: Vec<u32>,
    /// Each open cut node, and how many nodes it and one part that hangs on it have.
    behind: Vec<[u32; 2]>,
    near: Flood,
    far: Flood,
}

/// The order of a false node, which never lowers a low link.
const WALL: u32 = u32::MAX;

impl Joining {
    pub(super) fn new(
        network: Arc<Network>,
        least: u32,
        splits: Option<Splits>,
        scope: &[View],
        setup: &mut Setup,
    ) -> Option<Self> {
        let nodes = network.nodes();
        setup.priority =
            if splits.is_some() || least > 0 { Priority::Medium } else { Priority::Costly };
        Some(Self {
            indicators: Indicators::new(scope, nodes, setup)?,
            network,
            least,
            splits,
            behind: Vec::new(),
            order: Vec::new(),
            stack: Vec::new(),
            cuts: Vec::new(),
            near: Flood::new(nodes),
            far: Flood::new(nodes),
        })
    }

    /// Fills `order`, and `cuts` with the open nodes that alone join true ones to `root`, or
    /// enough others. Returns how many nodes it reached.
    fn search(&mut self, root: u32) -> u32 {
        let Self { network, indicators, order, stack, cuts, behind, .. } = self;
        order.clear();
        order.resize(network.nodes(), 0);
        indicators.all(false).for_each(|node| order[node as usize] = WALL);
        cuts.clear();
        behind.clear();
        let mut clock = 1;
        order[root as usize] = clock;
        let mut top = Visit { node: root, links_done: 0, low: clock, has_true: true };
        'search: loop {
            for link in &network.links(top.node)[top.links_done as usize..] {
                top.links_done += 1;
                let seen = &mut order[link.node as usize];
                if *seen == 0 {
                    clock += 1;
                    *seen = clock;
                    stack.push(top);
                    let has_true = indicators.is(link.node, true);
                    top = Visit { node: link.node, links_done: 0, low: clock, has_true };
                    continue 'search;
                }
                top.low = top.low.min(*seen);
            }
            let Some(parent) = stack.pop() else { break };
            if top.low >= order[parent.node as usize] && indicators.is_open(parent.node) {
                match top.has_true {
                    true => cuts.push(parent.node),
                    false => behind.push([parent.node, clock - order[top.node as usize] + 2]),
                }
            }
            let (low, has_true) = (parent.low.min(top.low), parent.has_true | top.has_true);
            top = Visit { low, has_true, ..parent };
        }
        let needed = behind.iter().filter(|[_, lost]| clock - lost < self.least);
        cuts.extend(needed.map(|[node, _]| node));
        clock
    }

    /// If the root has too little room without `shut`, writes the walls around it.
    fn explain_cramped(
        &mut self,
        then: &impl Snapshot,
        shut: Option<u32>,
        why: &mut Reason,
    ) -> bool {
        let Self { network, indicators, near, .. } = self;
        let (before, mut room) = (why.facts.len(), 1);
        near.fill_until(network, 0, |node| {
            let is_wall = Some(node) != shut && then.is_false(indicators.fact(node));
            why.extend(is_wall.then(|| !indicators.fact(node)));
            let is_room = !is_wall && Some(node) != shut;
            room += u32::from(is_room);
            (room < self.least).then_some(is_room)
        });
        if room >= self.least {
            why.facts.truncate(before);
        }
        room < self.least
    }

    /// Why `node` cannot have this truth: there would be two true nodes with a wall between them.
    fn explain_split(&mut self, then: &impl Snapshot, node: u32, truth: bool, why: &mut Reason) {
        let Self { network, indicators, near, far, .. } = self;
        let is = |other: u32, wanted: bool| match other {
            _ if other == node => truth == wanted,
            _ => other < indicators.len() && then.is_true(indicators.fact(other).is(wanted)),
        };
        // Witnesses close to the node make the reason local.
        let nearest_true = |flood: &mut Flood, outside: Option<&Flood>| {
            let is_wanted = |other| outside.is_none_or(|side| !side.has(other)) && is(other, true);
            let mut found = Some(node).filter(|&node| is_wanted(node));
            flood.fill_until(network, node, |other| {
                found = found.or_else(|| is_wanted(other).then_some(other));
                found.is_none().then_some(true)
            });
            found.or_else(|| (0..indicators.len()).find(|&other| is_wanted(other))).unwrap_or(node)
        };
        let mut inside = nearest_true(far, None);
        near.fill(network, inside, |other| !is(other, false));
        let mut outside = nearest_true(far, Some(near));
        if near.reached().len() > network.nodes() / 4 {
            (inside, outside) = (outside, inside);
            near.fill(network, inside, |other| !is(other, false));
        }

        // The wall is those false nodes around `near` that the far side can get to.
        for at in 0..near.reached().len() {
            network.links(near.reached()[at]).iter().for_each(|link| _ = near.add(link.node));
        }
        let witnesses = [inside, outside].into_iter().filter(|&witness| witness != node);
        why.extend(witnesses.map(|witness| indicators.fact(witness)));
        far.fill(network, outside, |other| {
            if near.has(other) && other != node {
                why.push(!indicators.fact(other));
            }
            !near.has(other)
        });
    }
}

impl<D: Domains> Propagator<D> for Joining {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.indicators.load(d);
        let mut is_due = self.indicators.all(true).next().is_none();
        if self.least > 0 {
            d.post(self.indicators.fact(0), |_, _| {})?;
            self.indicators.read(d, 0);
        }
        for &node in changed {
            let Some(truth) = self.indicators.read(d, node) else { continue };
            is_due |= match &self.splits {
                Some(splits) => !truth && splits.remove(d, node, &self.indicators),
                // A true node beside another is cut off by nothing that does not cut off that one.
                None => {
                    !truth
                        || !self
                            .network
                            .links(node)
                            .iter()
                            .any(|link| self.indicators.is(link.node, true))
                }
            };
        }
        let Some(root) = self.indicators.all(true).next().filter(|_| is_due) else { return Ok(()) };
        if self.search(root) < self.least {
            return Err(d.fail(|d, why| _ = self.explain_cramped(d, None, why)));
        }
        let is_cut_off = |node: &u32| self.order[*node as usize] == 0;
        let stranded = self.indicators.all(true).find(is_cut_off);
        if let Some(node) = stranded {
            return self.indicators.set(d, node, false, 2 * node);
        }
        for node in (0..self.indicators.len()).filter(is_cut_off) {
            self.indicators.set(d, node, false, 2 * node)?;
        }
        let conditions = self.indicators.len();
        let mut cuts = self.cuts.iter().filter(|&&node| node < conditions);
        cuts.try_for_each(|&node| self.indicators.set(d, node, true, 2 * node + 1))
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let (node, is_true) = (token / 2, token % 2 == 1);
        if !(is_true && self.least > 0 && self.explain_cramped(then, Some(node), reason)) {
            self.explain_split(then, node, !is_true, reason);
        }
    }
}
