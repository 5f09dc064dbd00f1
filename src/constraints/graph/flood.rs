//! Breadth-first search, with memory that is reused.

use super::Network;

pub(crate) struct Flood {
    /// A node is reached when its stamp is `round`.
    stamps: Vec<u64>,
    round: u64,
    reached: Vec<u32>,
}

impl Flood {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { stamps: vec![0; nodes], round: 1, reached: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.round += 1;
        self.reached.clear();
    }

    #[inline]
    pub(crate) fn has(&self, node: u32) -> bool {
        self.stamps[node as usize] == self.round
    }

    /// Says whether the node is new.
    #[inline]
    pub(crate) fn add(&mut self, node: u32) -> bool {
        let is_new = !self.has(node);
        if is_new {
            self.stamps[node as usize] = self.round;
            self.reached.push(node);
        }
        is_new
    }

    /// Nearest first.
    #[inline]
    pub(crate) fn reached(&self) -> &[u32] {
        &self.reached
    }

    /// Spreads afresh from `start` through the nodes that `enter` accepts. It may be asked about
    /// a node again after refusing it.
    #[inline]
    pub(crate) fn fill(
        &mut self,
        network: &Network,
        start: u32,
        mut enter: impl FnMut(u32) -> bool,
    ) {
        self.fill_until(network, start, |node| Some(enter(node)));
    }

    /// As `fill`, but stops as soon as `enter` gives `None`. Says whether it ran to the end.
    #[inline]
    pub(crate) fn fill_until(
        &mut self,
        network: &Network,
        start: u32,
        mut enter: impl FnMut(u32) -> Option<bool>,
    ) -> bool {
        self.clear();
        self.add(start);
        let mut next = 0;
        while let Some(&node) = self.reached.get(next) {
            for link in network.links(node) {
                if !self.has(link.node) {
                    match enter(link.node) {
                        Some(true) => _ = self.add(link.node),
                        Some(false) => {}
                        None => return false,
                    }
                }
            }
            next += 1;
        }
        true
    }
}
