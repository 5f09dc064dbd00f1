//! The graph of variables that must differ: a large clique, a good order, and a greedy colouring.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

/// How many steps the search for a clique may take for each end of an edge.
const CLIQUE_WORK_PER_END: usize = 64;

pub(super) struct Graph {
    /// In increasing order.
    neighbours: Vec<Vec<u32>>,
}

impl Graph {
    pub(super) fn new(mut neighbours: Vec<Vec<u32>>) -> Self {
        for (node, all) in neighbours.iter_mut().enumerate() {
            all.sort_unstable();
            all.dedup();
            all.retain(|&other| other as usize != node);
        }
        Self { neighbours }
    }

    fn around(&self, node: u32) -> &[u32] {
        &self.neighbours[node as usize]
    }

    fn nodes(&self) -> std::ops::Range<u32> {
        0..self.neighbours.len() as u32
    }

    /// The best of the cliques that grow greedily from each node, up to a size of `enough`.
    pub(super) fn clique(&self, enough: usize) -> Vec<u32> {
        let mut starts: Vec<u32> = self.nodes().collect();
        starts.sort_by_key(|&node| Reverse(self.around(node).len()));
        let mut work = CLIQUE_WORK_PER_END * self.neighbours.iter().map(Vec::len).sum::<usize>();
        let (mut best, mut is_candidate) = (Vec::new(), vec![false; starts.len()]);
        for start in starts {
            if best.len() >= enough
                || self.around(start).len() < best.len()
                || work == 0 && !best.is_empty()
            {
                break;
            }
            let (mut clique, mut candidates) = (vec![start], self.around(start).to_vec());
            while clique.len() + candidates.len() > best.len() {
                candidates.iter().for_each(|&node| is_candidate[node as usize] = true);
                // Once the work is spent, any candidate will do.
                let rank = |&&node: &&u32| {
                    let around = if work > 0 { self.around(node) } else { &[] };
                    work = work.saturating_sub(around.len());
                    (
                        around.iter().filter(|&&other| is_candidate[other as usize]).count(),
                        around.len(),
                    )
                };
                let next = candidates.iter().max_by_key(rank).copied();
                candidates.iter().for_each(|&node| is_candidate[node as usize] = false);
                let Some(next) = next else {
                    best = clique;
                    break;
                };
                clique.push(next);
                candidates.retain(|node| self.around(next).binary_search(node).is_ok());
            }
        }
        best
    }

    /// Every node: those of `first`, and then always the one with the most neighbours before it.
    pub(super) fn order(&self, first: &[u32]) -> Vec<u32> {
        let mut order = Vec::new();
        self.visit_by_pressure(first, |node, pressed| {
            order.push(node);
            pressed.extend(self.around(node));
        });
        order
    }

    /// Colours from 0, each node taking the least that it can, and the most hemmed in going first.
    pub(super) fn greedy_colours(&self) -> Vec<usize> {
        let (mut colours, mut barred) = (vec![0; self.neighbours.len()], FxHashSet::default());
        self.visit_by_pressure(&[], |node, pressed| {
            let colour = (0_u32..).find(|&colour| !barred.contains(&(node, colour))).unwrap_or(0);
            colours[node as usize] = colour as usize;
            pressed
                .extend(self.around(node).iter().filter(|&&other| barred.insert((other, colour))));
        });
        colours
    }

    /// Visits `first`, then always the node that visits have pressed most, ties going by degree.
    fn visit_by_pressure(&self, first: &[u32], mut visit: impl FnMut(u32, &mut Vec<u32>)) {
        let entry =
            |node: u32, pressure: u32| (pressure, self.around(node).len() as u32, Reverse(node));
        let mut heap: BinaryHeap<_> = self.nodes().map(|node| entry(node, 0)).collect();
        let mut pressures = vec![Some(0); self.neighbours.len()];
        let (mut first, mut pressed) = (first.iter().copied(), Vec::new());
        while let Some(node) = first.next().or_else(|| heap.pop().map(|(_, _, Reverse(node))| node))
        {
            if pressures[node as usize].take().is_none() {
                continue;
            }
            visit(node, &mut pressed);
            for other in pressed.drain(..) {
                if let Some(pressure) = &mut pressures[other as usize] {
                    *pressure += 1;
                    heap.push(entry(other, *pressure));
                }
            }
        }
    }
}
