//! Clique cuts: of some literals that exclude each other in pairs, at most one is true.

use super::{Literal, Round};
use crate::base::Lists;
use crate::engine::lp::row::{LinearSum, Row};
use fixedbitset::FixedBitSet;

/// Cliques are sought among this many of the literals that are strictly between 0 and 1.
const MOST_NODES: usize = 512;
/// No more work than this, in nanoseconds, goes into one round.
const MOST_WORK: u64 = 3_000_000;

/// The conflict graph, as the cliques that single rows make.
pub(super) struct Conflicts {
    cliques: Lists<Literal>,
    /// By literal, the cliques that it is in.
    memberships: Lists<u32>,
}

impl Conflicts {
    pub(super) fn of<'a>(rows: impl Iterator<Item = &'a Row>, round: &mut Round) -> Self {
        let mut cliques = Lists::default();
        for (row, side) in rows.flat_map(|row| row.sides().map(|side| (row, side))) {
            round.work += 30 + 10 * row.terms.len() as u64;
            let (mut items, capacity) = round.knapsack(row, side);
            items.sort_by_key(|&(_, weight)| -weight);
            let pairs =
                items.windows(2).take_while(|pair| pair[0].1 + pair[1].1 > capacity).count();
            if pairs > 0 {
                cliques.push(items[..=pairs].iter().map(|&(literal, _)| literal));
            }
        }
        let members = (0..).zip(cliques.iter());
        let members = members.flat_map(|(at, all)| all.iter().map(move |it| (it.0 as usize, at)));
        Self { memberships: Lists::grouped(2 * round.point.len(), members), cliques }
    }

    /// Perhaps with repeats, and with the literal itself.
    fn neighbours(&self, literal: Literal) -> impl Iterator<Item = Literal> {
        let cliques = self.memberships[literal.0 as usize].iter();
        cliques.flat_map(|&at| &self.cliques[at as usize]).copied()
    }

    pub(super) fn separate(&self, round: &mut Round) {
        let (point, deadline) = (round.point, round.work + MOST_WORK);
        let is_node = |literal: &Literal| {
            (1e-3..1.0 - 1e-3).contains(&literal.value(point))
                && self.memberships[literal.0 as usize].len() > 1
        };
        let mut nodes: Vec<Literal> =
            (0..2 * point.len() as u32).map(Literal).filter(is_node).collect();
        nodes.sort_by(|a, b| b.value(point).total_cmp(&a.value(point)));
        nodes.truncate(MOST_NODES);
        let mut places = vec![None; 2 * point.len()];
        nodes.iter().enumerate().for_each(|(place, node)| places[node.0 as usize] = Some(place));
        let mut adjacent = vec![FixedBitSet::with_capacity(nodes.len()); nodes.len()];
        for (place, &node) in nodes.iter().enumerate() {
            for other in self.neighbours(node).filter(|&other| other != node) {
                round.work += 2;
                places[other.0 as usize].into_iter().for_each(|it| adjacent[place].insert(it));
            }
        }
        let mut is_covered = vec![false; nodes.len()];
        for first in 0..nodes.len() {
            if is_covered[first] || round.work > deadline {
                continue;
            }
            let (mut clique, mut candidates) = (vec![first], adjacent[first].clone());
            while let Some(next) = candidates.minimum() {
                clique.push(next);
                candidates &= &adjacent[next];
            }
            round.work += 60 + 20 * clique.len() as u64;
            if clique.iter().map(|&place| nodes[place].value(point)).sum::<f64>() > 1.02 {
                clique.iter().for_each(|&place| is_covered[place] = true);
                let mut cut = LinearSum::of([], -1);
                let clique =
                    self.maximal(clique.iter().map(|&place| nodes[place]).collect(), round);
                clique.into_iter().for_each(|literal| literal.add_to(&mut cut, 1));
                round.offer(cut);
            }
        }
    }

    /// Adds literals that the optimum does not use, since the next one might.
    fn maximal(&self, mut clique: Vec<Literal>, round: &mut Round) -> Vec<Literal> {
        let mut candidates: Vec<Literal> = self.neighbours(clique[0]).collect();
        candidates.sort_unstable();
        candidates.dedup();
        let mut beside = FixedBitSet::with_capacity(2 * round.point.len());
        for at in 0.. {
            let Some(&member) = clique.get(at).or(candidates.first()) else { break };
            clique.extend((at == clique.len()).then_some(member));
            beside.clear();
            for other in self.neighbours(member) {
                round.work += 2;
                beside.insert(other.0 as usize);
            }
            candidates.retain(|&other| other != member && beside.contains(other.0 as usize));
        }
        clique
    }
}
