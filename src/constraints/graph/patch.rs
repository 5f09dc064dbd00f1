//! A small connected group around one node: the members of a region whose size has a bound.
//!
//! A node may join only if the way to it takes no more new nodes than the group has room for. While
//! some member is still apart from the root, the way must take that in too: a tree on three nodes
//! is at least half as long as the three ways between them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Indicators, Network};
use crate::model::{
    Boxed, Constraint, Domains, Fact, Narrowed, Priority, Propagator, Reason, Setup, Snapshot, View,
};

/// The scope has a condition for each node. Node 0 must be true, the true nodes joined to it, and
/// no more than `most`.
#[derive(Debug)]
pub(crate) struct Patch {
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
            indicators: Indicators::new(scope, scope.len(), setup)?,
            network: self.network.clone(),
            most: self.most.into(),
            known: Vec::new(),
            from_root: Costs::default(),
            from_other: Costs::default(),
            unwalled: Costs::default(),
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

    /// The false nodes that keep the cost of a way up to `cost`, given the costs from its other
    /// end if no node were false.
    fn walls<'a>(
        &'a self,
        unwalled: &'a Costs,
        cost: i64,
        known: &'a [Option<bool>],
    ) -> impl Iterator<Item = u32> {
        let through = self.of.iter().zip(&unwalled.of).map(|(before, after)| before + after - 1);
        let nodes = (0..).zip(through.zip(known));
        nodes
            .filter(move |(_, (through, truth))| *through < cost && **truth == Some(false))
            .map(|(node, _)| node)
    }
}

struct Reaching {
    network: Arc<Network>,
    most: i64,
    indicators: Indicators,
    /// What a reason may use of each node.
    known: Vec<Option<bool>>,
    from_root: Costs,
    from_other: Costs,
    unwalled: Costs,
}

impl Reaching {
    fn fill_known(&mut self, node: u32, then: &impl Snapshot) {
        self.known.clear();
        self.known.extend(
            (0..self.indicators.len()).map(|other| then.truth(self.indicators.fact(other))),
        );
        for member in [0, node] {
            self.known[member as usize] = Some(true);
        }
    }

    /// Why `node` is too far from the root, were there no other members.
    fn explain_alone(&mut self, node: u32, why: &mut Reason) -> bool {
        let Self { network, known, from_root, unwalled, indicators, .. } = self;
        let room = self.most - 2;
        let walls = |other: u32| known[other as usize].filter(|&on| !on || other == node);
        from_root.fill(network, 0, room, walls);
        if from_root.of[node as usize] != FAR {
            return false;
        }
        unwalled.fill(network, node, room, |other| (other == 0).then_some(true));
        why.extend(from_root.walls(unwalled, room + 1, known).map(|wall| !indicators.fact(wall)));
        true
    }

    /// Why `node` is too far, given the room that the other members take.
    fn explain_crowded(&mut self, node: u32, why: &mut Reason) {
        let Self { network, known, from_root, from_other, unwalled, indicators, .. } = self;
        let members = || (0..indicators.len()).filter(|&other| known[other as usize] == Some(true));
        let room = self.most - members().count() as i64;
        why.extend(members().filter(|&other| other != node).map(|other| indicators.fact(other)));
        let mut explain_cost = |from: &Costs, to: u32| {
            let cost = from.of[to as usize].min(room + 1);
            unwalled.fill(network, to, cost - 1, |other| known[other as usize].filter(|&on| on));
            why.extend(from.walls(unwalled, cost, known).map(|wall| !indicators.fact(wall)));
        };
        from_root.fill(network, 0, room, |other| known[other as usize]);
        let direct = from_root.of[node as usize];
        if direct > room {
            return explain_cost(from_root, node);
        }
        from_other.fill(network, node, room, |other| known[other as usize]);
        let around =
            |other: u32| direct + from_root.of[other as usize] + from_other.of[other as usize];
        match members().find(|&other| around(other) / 2 > room) {
            Some(third) => {
                explain_cost(from_root, node);
                explain_cost(from_root, third);
                explain_cost(from_other, third);
            }
            // Conditions that share a variable can have settled more than the inference saw.
            None => {
                let walls =
                    (0..indicators.len()).filter(|&wall| known[wall as usize] == Some(false));
                why.extend(walls.map(|wall| !indicators.fact(wall)));
            }
        }
    }
}

impl<D: Domains> Propagator<D> for Reaching {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.indicators.load(d);
        d.post(self.indicators.fact(0), |_, _| {})?;
        let news = changed.iter().chain(&[0]).filter_map(|&node| self.indicators.read(d, node));
        if news.count() == 0 {
            return Ok(());
        }
        let Self { network, indicators, from_root, from_other, .. } = self;
        let room = self.most - i64::from(indicators.count(true));
        if room < 0 {
            return Err(
                d.fail(|_, why| why.extend(indicators.all(true).map(|n| indicators.fact(n))))
            );
        }
        from_root.fill(network, 0, room, |node| indicators.truth(node));
        let farthest =
            indicators.all(true).max_by_key(|&node| from_root.of[node as usize]).unwrap_or(0);
        let gap = from_root.of[farthest as usize];
        if gap > room {
            return indicators.set(d, farthest, false, farthest);
        }
        if gap > 0 {
            from_other.fill(network, farthest, room, |node| indicators.truth(node));
        }
        for node in 0..indicators.len() {
            let direct = from_root.of[node as usize];
            let cost =
                if gap > 0 { (gap + direct + from_other.of[node as usize]) / 2 } else { direct };
            if cost > room && !indicators.is(node, false) {
                indicators.set(d, node, false, node)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, node: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        self.fill_known(node, then);
        // A reason that does without the other members serves more often.
        if !self.explain_alone(node, reason) {
            self.explain_crowded(node, reason);
        }
    }
}
