//! Estimates how likely each literal is, by belief propagation over the exactly-ones.
//!
//! Where a puzzle is mostly such choices, as a Latin square is, deciding the likeliest literal again
//! and again leads to a solution far sooner than activity does. Each choice tells each of its
//! literals the odds that the others leave it, and a literal's odds are the product of what it is told.

use crate::model::{Lit, Trail};

/// Exact messages leave out all of a literal's own weight. On the short cycles of a grid they then
/// run to certainties that are often wrong, so a little is left in.
const OWN_WEIGHT_LEFT_OUT: f32 = 0.85;
const FIRST_SWEEPS: usize = 10;

#[derive(Clone, Copy, Debug)]
struct Edge {
    lit: Lit,
    /// The reciprocal of what the choice last told the literal.
    doubt: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Beliefs {
    /// The literals of every choice, end to end.
    members: Vec<Lit>,
    member_ends: Vec<u32>,
    /// The same for those that were open at the last reset.
    edges: Vec<Edge>,
    edge_ends: Vec<u32>,
    /// By literal.
    odds: Vec<f32>,
    /// The open edges of one choice, each with its literal's odds from the other choices.
    open: Vec<(u32, f32)>,
}

impl Beliefs {
    pub fn add_choice(&mut self, lits: &[Lit]) {
        self.members.extend_from_slice(lits);
        self.member_ends.push(self.members.len() as u32);
    }

    /// The sum of the choices' sizes.
    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// Starts again from even odds.
    pub fn reset(&mut self, trail: &Trail, work: &mut u64) {
        self.odds.clear();
        self.odds.resize(2 * trail.switches(), 1.0);
        self.edges.clear();
        self.edge_ends.clear();
        let mut start = 0;
        for &end in &self.member_ends {
            let open = self.members[start..end as usize].iter().filter(|&&lit| trail.is_open(lit));
            self.edges.extend(open.map(|&lit| Edge { lit, doubt: 1.0 }));
            self.edge_ends.push(self.edges.len() as u32);
            start = end as usize;
        }
        self.edge_ends.dedup();
        for _ in 0..FIRST_SWEEPS {
            self.sweep(trail, work);
        }
    }

    /// Renews each message once, and returns the likeliest open literal.
    pub fn sweep(&mut self, trail: &Trail, work: &mut u64) -> Option<Lit> {
        *work += self.edges.len() as u64 / 2;
        let (mut start, mut best) = (0, (0.0, None));
        for &end in &self.edge_ends {
            let edges = &mut self.edges[start..end as usize];
            start = end as usize;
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
