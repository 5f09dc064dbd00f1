//! The propagator of `connected`.
//!
//! One depth-first search from a true node finds what cannot be reached, which must be false, and
//! by Tarjan's low links the cut nodes between true ones, which must be true. The reason for
//! either is two nodes and a minimal wall of false nodes between them.

use std::sync::Arc;

use super::{Flood, Network, Switches};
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

pub struct Joining {
    /// Nodes past the conditions are junctions: free to pass through, and never required.
    network: Arc<Network>,
    switches: Switches,
    /// When the search came to each node, or 0.
    order: Vec<u32>,
    stack: Vec<Visit>,
    cuts: Vec<u32>,
    near: Flood,
    far: Flood,
}

/// The order of a false node, which never lowers a low link.
const WALL: u32 = u32::MAX;

impl Joining {
    pub fn new(network: Arc<Network>, scope: &[View], setup: &mut Setup) -> Option<Self> {
        let nodes = network.nodes();
        setup.priority = Priority::Costly;
        Some(Self {
            switches: Switches::new(scope, nodes, setup)?,
            network,
            order: Vec::new(),
            stack: Vec::new(),
            cuts: Vec::new(),
            near: Flood::new(nodes),
            far: Flood::new(nodes),
        })
    }

    /// Fills `order`, and `cuts` with the open nodes that alone join true ones to `root`.
    fn search(&mut self, root: u32) {
        let Self { network, switches, order, stack, cuts, .. } = self;
        order.clear();
        order.resize(network.nodes(), 0);
        switches.all(false).for_each(|node| order[node as usize] = WALL);
        cuts.clear();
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
                    let has_true = switches.is(link.node, true);
                    top = Visit { node: link.node, links_done: 0, low: clock, has_true };
                    continue 'search;
                }
                top.low = top.low.min(*seen);
            }
            let Some(parent) = stack.pop() else { return };
            if top.has_true && top.low >= order[parent.node as usize] {
                cuts.extend(Some(parent.node).filter(|&node| switches.is_open(node)));
            }
            let (low, has_true) = (parent.low.min(top.low), parent.has_true | top.has_true);
            top = Visit { low, has_true, ..parent };
        }
    }

    /// Why `node` cannot have this truth: there would be two true nodes with a wall between them.
    fn explain_split(&mut self, then: &impl Snapshot, node: u32, truth: bool, why: &mut Reason) {
        let Self { network, switches, near, far, .. } = self;
        let is = |other: u32, wanted: bool| match other {
            _ if other == node => truth == wanted,
            _ => other < switches.len() && then.is_true(switches.fact(other).is(wanted)),
        };
        // Witnesses close to the node make the reason local.
        let nearest_true = |flood: &mut Flood, outside: Option<&Flood>| {
            let is_wanted = |other| outside.is_none_or(|side| !side.has(other)) && is(other, true);
            let mut found = Some(node).filter(|&node| is_wanted(node));
            flood.fill_until(network, node, |other| {
                found = found.or_else(|| is_wanted(other).then_some(other));
                found.is_none().then_some(true)
            });
            found.or_else(|| (0..switches.len()).find(|&other| is_wanted(other))).unwrap_or(node)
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
        why.extend(witnesses.map(|witness| switches.fact(witness)));
        far.fill(network, outside, |other| {
            if near.has(other) && other != node {
                why.push(!switches.fact(other));
            }
            !near.has(other)
        });
    }
}

impl<D: Domains> Propagator<D> for Joining {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.switches.load(d);
        let mut is_due = false;
        for &node in changed {
            // A true node beside another is cut off by nothing that does not cut off that one.
            let links = self.network.links(node);
            is_due |= self.switches.read(d, node).is_some_and(|truth| {
                is_due || !truth || !links.iter().any(|link| self.switches.is(link.node, true))
            });
        }
        let Some(root) = self.switches.all(true).next().filter(|_| is_due) else { return Ok(()) };
        self.search(root);
        let is_cut_off = |node: &u32| self.order[*node as usize] == 0;
        let stranded = self.switches.all(true).find(is_cut_off);
        if let Some(node) = stranded {
            return self.switches.set(d, node, false, 2 * node);
        }
        for node in (0..self.switches.len()).filter(is_cut_off) {
            self.switches.set(d, node, false, 2 * node)?;
        }
        let conditions = self.switches.len();
        let mut cuts = self.cuts.iter().filter(|&&node| node < conditions);
        cuts.try_for_each(|&node| self.switches.set(d, node, true, 2 * node + 1))
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        self.explain_split(then, token / 2, token % 2 == 0, reason);
    }
}
