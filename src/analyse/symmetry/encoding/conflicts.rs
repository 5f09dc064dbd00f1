//! Pairs of literals that no solution has together: the complement of the microstructure.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::circuit::Gate;

/// What a pair costs, and a member of a clique, in steps of work.
const PAIR_COST: u64 = 150;
const MEMBER_COST: u64 = 40;

pub(super) struct Conflicts {
    /// The lesser literal first.
    pub pairs: IndexSet<(Gate, Gate), FxBuildHasher>,
    /// Three or more literals that all conflict, in increasing order.
    pub cliques: IndexSet<Vec<Gate>, FxBuildHasher>,
    /// By literal, the numbers of its cliques in increasing order.
    memberships: Vec<SmallVec<[u32; 4]>>,
    cost: u64,
}

impl Conflicts {
    pub(super) fn new(literals: usize) -> Self {
        let (pairs, cliques) = Default::default();
        Self { pairs, cliques, memberships: vec![SmallVec::new(); literals], cost: 0 }
    }

    /// The work done since it was last asked.
    pub(super) fn take_cost(&mut self) -> u64 {
        std::mem::take(&mut self.cost)
    }

    /// Notes that these literals, which are in increasing order, all conflict.
    pub(super) fn add(&mut self, clique: &[Gate]) {
        match *clique {
            [] | [_] => {}
            [a, b] => self.cost += PAIR_COST * u64::from(self.pairs.insert((a, b))),
            _ => {
                self.cost += MEMBER_COST * clique.len() as u64;
                if let (number, true) = self.cliques.insert_full(clique.to_vec()) {
                    clique
                        .iter()
                        .for_each(|&own| self.memberships[own as usize].push(number as u32));
                }
            }
        }
    }

    pub(super) fn absorb(&mut self, other: &Conflicts) {
        self.pairs.extend(&other.pairs);
        other.cliques.iter().for_each(|clique| self.add(clique));
    }

    /// Whether two different literals conflict.
    pub(super) fn contains(&self, a: Gate, b: Gate) -> bool {
        let [own, other] = [a, b].map(|literal| &self.memberships[literal as usize]);
        own.iter().any(|clique| other.binary_search(clique).is_ok())
            || self.pairs.contains(&(a.min(b), a.max(b)))
    }
}
