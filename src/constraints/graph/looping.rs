//! The propagator of `single_loop`.
//!
//! Each node has no true edges or two, so the true edges are paths. The cell of a path's end holds
//! its other end and its length, which makes joining two paths constant work. A path may close
//! only if it is all there is.

use std::sync::Arc;

use super::{Indicators, Network};
use crate::model::{Cell, Domains, Fact, Narrowed, Propagator, Reason, Setup, Snapshot, View};

pub(super) struct Looping {
    network: Arc<Network>,
    indicators: Indicators,
    /// For each node, the length of the path that ends there, above the number of its other end.
    paths: Cell,
    pending: Vec<u32>,
}

impl Looping {
    pub(super) fn new(network: Arc<Network>, scope: &[View], setup: &mut Setup) -> Option<Self> {
        let indicators = Indicators::new(scope, scope.len(), setup)?;
        let paths = setup.new_cells(0..network.nodes() as u64);
        Some(Self { network, indicators, paths, pending: Vec::new() })
    }

    fn keep_degree<D: Domains>(&mut self, d: &mut D, node: u32) -> Narrowed {
        let indicators = &self.indicators;
        let edges = || self.network.links(node).iter().map(|link| link.edge);
        let known = |truth: bool| {
            let edges = edges().filter(move |&edge| indicators.is(edge, truth));
            edges.map(move |edge| indicators.fact(edge).is(truth))
        };
        let open = || edges().filter(|&edge| indicators.is_open(edge));
        let (truth, needs_false) = match (known(true).count(), open().count()) {
            (3.., _) => return Err(d.fail(|_, why| why.extend(known(true).take(3)))),
            (1, 0) => return Err(d.fail(|_, why| why.extend(known(true).chain(known(false))))),
            (2, 1..) => (false, false),
            (on, 1) => (on == 1, true),
            _ => return Ok(()),
        };
        for edge in open() {
            d.post(indicators.fact(edge).is(truth), |_, why| {
                why.extend(known(true).chain(known(false).filter(|_| needs_false)));
            })?;
            self.pending.push(edge);
        }
        Ok(())
    }

    /// Joins the paths at the ends of an edge that has become true.
    fn join<D: Domains>(&mut self, d: &mut D, edge: u32) -> Narrowed {
        let [a, b] = self.network.ends(edge);
        let [from_a, from_b] = [a, b].map(|end| d.cell(self.paths.at(end as usize)));
        let (first, last) = (from_a as u32, from_b as u32);
        if first == b {
            return self.close(d, edge);
        }
        let length = (from_a >> 32) + (from_b >> 32) + 1;
        d.set_cell(self.paths.at(first as usize), length << 32 | u64::from(last));
        d.set_cell(self.paths.at(last as usize), length << 32 | u64::from(first));
        for link in self.network.links(first).iter().filter(|link| link.node == last) {
            if self.indicators.is_open(link.edge) && u64::from(self.indicators.count(true)) > length
            {
                d.post_lazily(!self.indicators.fact(link.edge), link.edge)?;
                self.pending.push(link.edge);
            }
        }
        Ok(())
    }

    /// The edge has closed a loop, so all the others are false.
    fn close<D: Domains>(&mut self, d: &mut D, edge: u32) -> Narrowed {
        let mut is_on_loop = vec![false; self.network.edges()];
        let whole = self.around(edge, |other| self.indicators.is(other, true));
        whole.iter().for_each(|&other| is_on_loop[other as usize] = true);
        let others = || (0..self.indicators.len()).filter(|&other| !is_on_loop[other as usize]);
        if others().any(|other| d.is_true(self.indicators.fact(other))) {
            return d.post_lazily(!self.indicators.fact(edge), edge);
        }
        let token = self.indicators.len() + edge;
        others().try_for_each(|other| d.post_lazily(!self.indicators.fact(other), token))
    }

    /// A loop made of `edge`, which comes first, and edges that are on.
    fn around(&self, edge: u32, is_on: impl Fn(u32) -> bool) -> Vec<u32> {
        let [start, goal] = self.network.ends(edge);
        // The store may hold true edges that the degree rule has yet to refuse, so paths can fork.
        let mut came_by = vec![u32::MAX; self.network.nodes()];
        came_by[start as usize] = edge;
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            for link in self.network.links(node) {
                if came_by[link.node as usize] == u32::MAX && link.edge != edge && is_on(link.edge)
                {
                    came_by[link.node as usize] = link.edge;
                    stack.push(link.node);
                }
            }
        }
        let (mut whole, mut node) = (vec![edge], goal);
        while node != start {
            let back = came_by[node as usize];
            let [a, b] = self.network.ends(back);
            whole.push(back);
            node ^= a ^ b;
        }
        whole
    }
}

impl<D: Domains> Propagator<D> for Looping {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.indicators.load(d);
        self.pending.clear();
        self.pending.extend(changed);
        // A node that only one edge meets gets no event.
        if self.indicators.count(true) + self.indicators.count(false) == 0 {
            (0..self.network.nodes() as u32).try_for_each(|node| self.keep_degree(d, node))?;
        }
        let mut next = 0;
        while let Some(&edge) = self.pending.get(next) {
            next += 1;
            let Some(truth) = self.indicators.read(d, edge) else { continue };
            self.network.ends(edge).into_iter().try_for_each(|end| self.keep_degree(d, end))?;
            if truth {
                self.join(d, edge)?;
            }
        }
        if self.indicators.count(false) == self.indicators.len() {
            let all = (0..self.indicators.len()).map(|edge| !self.indicators.fact(edge));
            return Err(d.fail(|_, why| why.extend(all)));
        }
        Ok(())
    }

    /// A token is an edge that must not close a loop, or, counted on from those, one that has.
    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let edges = self.indicators.len();
        let is_on = |edge: u32| then.is_true(self.indicators.fact(edge));
        let whole = self.around(token % edges, is_on);
        let is_closed = token >= edges;
        reason.extend(whole[usize::from(!is_closed)..].iter().map(|&e| self.indicators.fact(e)));
        if !is_closed {
            let mut is_on_loop = vec![false; edges as usize];
            whole.iter().for_each(|&edge| is_on_loop[edge as usize] = true);
            let other = (0..edges).find(|&edge| !is_on_loop[edge as usize] && is_on(edge));
            reason.extend(other.map(|edge| self.indicators.fact(edge)));
        }
    }
}
