//! Subtour cuts: a tour has fewer arcs within a set of nodes than that set has nodes.

use super::Round;
use crate::base::UnionFind;
use crate::engine::lp::row::LinearSum;

/// The search for a least cut takes cubic time, so it is made on at most this many groups of nodes.
const MOST_GROUPS: usize = 200;

#[derive(Default)]
pub(in crate::engine::lp) struct Tour {
    /// For each node, its possible successors, each with a sum that is 1 if it is the successor.
    pub arcs: Vec<Vec<(usize, LinearSum)>>,
}

impl Tour {
    pub(super) fn separate(&self, round: &mut Round) {
        let mut used: Vec<(u32, u32, f64)> = Vec::new();
        for (from, arcs) in (0..).zip(&self.arcs) {
            round.work += 4 * arcs.len() as u64;
            let values = arcs.iter().map(|(to, arc)| (from, *to as u32, arc.value(round.point)));
            used.extend(values.filter(|arc| arc.2 > 1e-6));
        }
        let parts = self.groups(used.iter());
        if parts.len() > 1 {
            return parts.iter().for_each(|part| self.offer(part, round));
        }
        // Some least cut keeps the ends of each whole arc together.
        let groups = self.groups(used.iter().filter(|arc| arc.2 > 1.0 - 1e-6));
        if groups.len() <= MOST_GROUPS {
            self.separate_by_least_cuts(groups, &used, round);
        }
    }

    /// The sets of nodes that these arcs connect.
    fn groups<'a>(&self, arcs: impl Iterator<Item = &'a (u32, u32, f64)>) -> Vec<Vec<usize>> {
        let mut sets = UnionFind::new(self.arcs.len());
        arcs.for_each(|&(from, to, _)| _ = sets.union(from, to));
        let mut groups = vec![Vec::new(); self.arcs.len()];
        (0..self.arcs.len()).for_each(|node| groups[sets.find(node as u32) as usize].push(node));
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Stoer and Wagner's method. Each phase finds a cut, and then merges two groups.
    fn separate_by_least_cuts(
        &self,
        mut groups: Vec<Vec<usize>>,
        used: &[(u32, u32, f64)],
        round: &mut Round,
    ) {
        let mut group_of = vec![0; self.arcs.len()];
        groups
            .iter()
            .enumerate()
            .for_each(|(at, all)| all.iter().for_each(|&it| group_of[it] = at));
        let mut weights = vec![vec![0.0; groups.len()]; groups.len()];
        for &(from, to, value) in used {
            let (a, b) = (group_of[from as usize], group_of[to as usize]);
            weights[a][b] += value;
            weights[b][a] += value;
        }
        let mut alive: Vec<usize> = (0..groups.len()).collect();
        while alive.len() > 1 {
            round.work += (alive.len() * alive.len()) as u64;
            let mut waiting: Vec<(usize, f64)> = alive.iter().map(|&at| (at, 0.0)).collect();
            let (mut before, mut last) = (0, (0, 0.0));
            while let Some(next) =
                (0..waiting.len()).max_by(|&a, &b| waiting[a].1.total_cmp(&waiting[b].1))
            {
                (before, last) = (last.0, waiting.swap_remove(next));
                waiting.iter_mut().for_each(|(at, weight)| *weight += weights[last.0][*at]);
            }
            let merged = std::mem::take(&mut groups[last.0]);
            if last.1 < 1.98 {
                self.offer(&merged, round);
            }
            groups[before].extend(merged);
            alive.retain(|&at| at != last.0);
            for &at in &alive {
                weights[before][at] += weights[last.0][at];
                weights[at][before] = weights[before][at];
            }
        }
    }

    /// The smaller side of a cut gives the shorter row.
    fn offer(&self, nodes: &[usize], round: &mut Round) {
        let is_smaller = 2 * nodes.len() <= self.arcs.len();
        let mut is_inside = vec![!is_smaller; self.arcs.len()];
        nodes.iter().for_each(|&node| is_inside[node] = is_smaller);
        let mut cut = LinearSum::of([], 1);
        for (arcs, _) in self.arcs.iter().zip(&is_inside).filter(|(_, is_inside)| **is_inside) {
            cut.constant -= 1;
            arcs.iter().filter(|(to, _)| is_inside[*to]).for_each(|(_, arc)| cut.add(1, arc));
        }
        round.offer(cut);
    }
}
