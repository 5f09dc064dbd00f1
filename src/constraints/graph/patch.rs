//! A small connected group around one node: the members of a region whose size has a bound.
//!
//! A node may join only if the way to it takes no more new nodes than the group has room for.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Network, Switches};
use crate::model::{
    Boxed, Constraint, Domains, Fact, Narrowed, Priority, Propagator, Reason, Setup, Snapshot, View,
};

/// The scope has a condition for each node. Node 0 must be true, the true nodes joined to it, and
/// no more than `most`.
#[derive(Debug)]
pub struct Patch {
    pub network: Arc<Network>,
    pub most: u32,
}

impl Constraint for Patch {
    fn holds(&self, values: &[i64]) -> bool {
        let reached = self.network.reach(0, |link| values[link.node as usize] != 0);
        values[0] != 0
            && values.iter().sum::<i64>() <= self.most.into()
            && values.iter().zip(reached).all(|(&on, reached)| on == 0 || reached)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.priority = Priority::Medium;
        Some(Box::new(Reaching {
            switches: Switches::new(scope, scope.len(), setup)?,
            network: self.network.clone(),
            most: self.most.into(),
            known: Vec::new(),
            from_root: Costs::default(),
            from_node: Costs::default(),
        }))
    }
}

/// For each node, the fewest nodes that are not yet true on a way to it, both ends included.
#[derive(Default)]
struct Costs {
    of: Vec<i64>,
    queue: VecDeque<u32>,
}

const FAR: i64 = i32::MAX as i64;

impl Costs {
    /// A way may end on a false node, but not pass it. Costs above `most` are left at `FAR`.
    #[inline]
    fn fill(
        &mut self,
        network: &Network,
        start: u32,
        most: i64,
        known: impl Fn(u32) -> Option<bool>,
    ) {
        self.of.clear();
        self.of.resize(network.nodes(), FAR);
        self.of[start as usize] = 0;
        self.queue.push_back(start);
        while let Some(node) = self.queue.pop_front() {
            let so_far = self.of[node as usize];
            for link in network.links(node) {
                if self.of[link.node as usize] != FAR {
                    continue;
                }
                let truth = known(link.node);
                let cost = so_far + i64::from(truth != Some(true));
                if cost <= most {
                    self.of[link.node as usize] = cost;
                    match truth {
                        Some(true) => self.queue.push_front(link.node),
                        None => self.queue.push_back(link.node),
                        Some(false) => {}
                    }
                }
            }
        }
    }
}

struct Reaching {
    network: Arc<Network>,
    most: i64,
    switches: Switches,
    /// What a reason may use of each node.
    known: Vec<Option<bool>>,
    from_root: Costs,
    from_node: Costs,
}

impl Reaching {
    /// If `known`, where `node` is true, leaves no way to it, writes the facts that this needs.
    fn explain_too_far(&mut self, node: u32, why: &mut Reason) -> bool {
        let Self { network, known, from_root, from_node, switches, .. } = self;
        let room = self.most - known.iter().filter(|truth| **truth == Some(true)).count() as i64;
        from_root.fill(network, 0, room, |other| known[other as usize]);
        if room >= 0 && from_root.of[node as usize] <= room {
            return false;
        }
        // A false node matters only if a short way could pass it, were no other node false.
        from_node.fill(network, node, room, |other| known[other as usize].filter(|&truth| truth));
        for (other, truth) in (0..).zip(known.iter()).filter(|(other, _)| *other != node) {
            let through = from_root.of[other as usize] + from_node.of[other as usize] - 1;
            match *truth {
                Some(true) => why.push(switches.fact(other)),
                Some(false) if through <= room => why.push(!switches.fact(other)),
                _ => {}
            }
        }
        true
    }
}

impl<D: Domains> Propagator<D> for Reaching {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.switches.load(d);
        d.post(self.switches.fact(0), |_, _| {})?;
        let news = changed.iter().chain(&[0]).filter_map(|&node| self.switches.read(d, node));
        if news.count() == 0 {
            return Ok(());
        }
        let switches = &self.switches;
        let room = self.most - i64::from(switches.count(true));
        if room < 0 {
            return Err(d.fail(|_, why| why.extend(switches.all(true).map(|n| switches.fact(n)))));
        }
        self.from_root.fill(&self.network, 0, room, |node| switches.truth(node));
        for node in 0..self.switches.len() {
            if self.from_root.of[node as usize] == FAR && !self.switches.is(node, false) {
                self.switches.set(d, node, false, node)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, node: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        // The other members take up room, but a reason that does without them serves more often.
        for needs_members in [false, true] {
            self.known.clear();
            self.known.extend((0..self.switches.len()).map(|other| match other {
                _ if other == 0 || other == node => Some(true),
                _ => then.truth(self.switches.fact(other)).filter(|&on| !on || needs_members),
            }));
            if self.explain_too_far(node, reason) {
                return;
            }
        }
    }
}
