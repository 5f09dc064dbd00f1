//! Keeps the chains of fixed successors, and stops each from closing before it has every node.

use crate::model::{Cell, Domains, Event, Narrowed, Propagator, Reason, Setup, View};

pub(super) struct Chains {
    next: Vec<View>,
    /// For a chain's first and last node, the other one and the chain's length.
    ends: Cell,
    /// For each node, whether its successor is joined on, and one more than its predecessor.
    links: Cell,
}

const IS_JOINED: u64 = 1 << 32;

impl Chains {
    pub(super) fn new(next: &[View], setup: &mut Setup) -> Self {
        for (node, view) in next.iter().enumerate() {
            setup.track(view, Event::Fixed, node as u32);
        }
        let ends = setup.new_cells((0..next.len() as u64).map(|node| node | 1 << 32));
        Self { next: next.to_vec(), ends, links: setup.new_cells(vec![0; next.len()]) }
    }

    fn other_end(&self, d: &impl Domains, node: usize) -> (usize, usize) {
        let word = d.cell(self.ends.at(node));
        (word as u32 as usize, (word >> 32) as usize)
    }

    /// Adds the steps of a chain.
    fn explain(&self, d: &impl Domains, mut node: usize, steps: usize, reason: &mut Reason) {
        for _ in 0..steps {
            let next = self.next[node].min(d);
            reason.equal(&self.next[node], next);
            node = next as usize;
        }
    }

    fn join<D: Domains>(&self, d: &mut D, from: usize, to: i64) -> Narrowed {
        let (view, nodes) = (&self.next[from], self.next.len());
        let Some(to) = usize::try_from(to).ok().filter(|&to| to < nodes) else {
            return Err(d.fail(|_, reason| reason.equal(view, to)));
        };
        if let Some(rival) = (d.cell(self.links.at(to)) as u32).checked_sub(1) {
            return view.remove(d, to as i64, |_, reason| {
                reason.equal(&self.next[rival as usize], to as i64)
            });
        }
        d.set_cell(self.links.at(to), d.cell(self.links.at(to)) | (from as u64 + 1));
        d.set_cell(self.links.at(from), d.cell(self.links.at(from)) | IS_JOINED);
        let ((first, before), (last, after)) = (self.other_end(d, from), self.other_end(d, to));
        if first == to {
            return if before == nodes {
                Ok(())
            } else {
                Err(d.fail(|d, r| self.explain(d, first, before, r)))
            };
        }
        let length = before + after;
        d.set_cell(self.ends.at(first), last as u64 | (length as u64) << 32);
        d.set_cell(self.ends.at(last), first as u64 | (length as u64) << 32);
        if length == nodes {
            return Ok(());
        }
        self.next[last]
            .remove(d, first as i64, |d, reason| self.explain(d, first, length - 1, reason))
    }
}

impl<D: Domains> Propagator<D> for Chains {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        for node in changed.iter().map(|&node| node as usize) {
            if d.cell(self.links.at(node)) & IS_JOINED == 0
                && let Some(next) = self.next[node].value(d)
            {
                self.join(d, node, next)?;
            }
        }
        Ok(())
    }
}
