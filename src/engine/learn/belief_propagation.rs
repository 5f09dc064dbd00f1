//! Estimates how likely each literal is, by belief propagation over the exactly-ones.
//!
//! Where a puzzle is mostly such choices, as a Latin square is, deciding the likeliest literal again
//! and again leads to a solution far sooner than activity does. Each choice tells each of its
//! literals the odds that the others leave it, and a literal's odds are the product of what it is told.

use crate::base::Lists;
use crate::model::{Lit, Trail};

/// Exact messages leave out all of a literal's own weight. On the short cycles of a grid they then
/// run to certainties that are often wrong, so a little is left in.
const OWN_WEIGHT_LEFT_OUT: f32 = 0.85;
const FIRST_ITERATIONS: usize = 10;

#[derive(Clone, Copy, Debug)]
struct Edge {
    lit: Lit,
    /// The reciprocal of what the choice last told the literal.
    doubt: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct BeliefPropagation {
    /// The literals of each choice.
    members: Lists<Lit>,
    /// The same for those that were open at the last reset.
    edges: Lists<Edge>,
    /// By literal.
    odds: Vec<f32>,
    /// The open edges of one choice, each with its literal's odds from the other choices.
    open: Vec<(u32, f32)>,
}

impl BeliefPropagation {
    pub(super) fn add_choice(&mut self, lits: &[Lit]) {
        self.members.push(lits.iter().copied());
    }

    /// The sum of the choices' sizes.
    pub(super) fn size(&self) -> usize {
        self.members.items().len()
    }

    /// Starts again from even odds.
    pub(super) fn reset(&mut self, trail: &Trail, work: &mut u64) {
        self.odds.clear();
        self.odds.resize(2 * trail.booleans(), 1.0);
        let is_open = |lit: &&Lit| trail.is_open(**lit);
        let choices = self.members.iter().filter(|choice| choice.iter().any(|lit| is_open(&lit)));
        let edges =
            choices.map(|lits| lits.iter().filter(is_open).map(|&lit| Edge { lit, doubt: 1.0 }));
        self.edges = edges.collect();
        for _ in 0..FIRST_ITERATIONS {
            self.iterate(trail, work);
        }
    }

    /// Renews each message once, and returns the likeliest open literal.
    pub(super) fn iterate(&mut self, trail: &Trail, work: &mut u64) -> Option<Lit> {
        *work += self.edges.items().len() as u64 / 2;
        let mut best = (0.0, None);
        for choice in 0..self.edges.len() {
            let edges = &mut self.edges[choice];
            if self.open.len() < edges.len() {
                self.open.resize(edges.len(), (0, 0.0));
            }
            let (mut count, mut total) = (0, 0.0);
            for (at, edge) in edges.iter().enumerate() {
                let is_open = trail.is_open(edge.lit);
                let own = (self.odds[edge.lit.index()] * edge.doubt).clamp(1e-9, 1e9);
                self.open[count] = (at as u32, own);
                count += usize::from(is_open);
                total += own * f32::from(is_open);
            }
            for &(at, own) in &self.open[..count] {
                let edge = &mut edges[at as usize];
                edge.doubt = total - OWN_WEIGHT_LEFT_OUT * own;
                let odds = own / edge.doubt;
                self.odds[edge.lit.index()] = odds;
                if odds > best.0 {
                    best = (odds, Some(edge.lit));
                }
            }
        }
        best.1
    }
}
