//! Covers the edges of a graph by cliques, greedily.

use crate::base::Lists;

/// How many look-ups it may make for each edge. After that, each edge is its own clique.
const WORK_PER_EDGE: usize = 64;

/// Each edge is in one or more of the cliques. No edge joins a node to itself.
pub(super) fn clique_cover(nodes: usize, edges: impl Iterator<Item = [u32; 2]>) -> Vec<Vec<u32>> {
    let mut arcs: Vec<[u32; 2]> = edges.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    arcs.sort_unstable();
    arcs.dedup();
    let neighbours = Lists::grouped(nodes, arcs.iter().map(|&[a, b]| (a as usize, b)));
    let (mut is_covered, mut work) = (vec![false; arcs.len()], WORK_PER_EDGE * arcs.len());
    let mut cliques = Vec::new();
    for (at, &[a, b]) in arcs.iter().enumerate().filter(|(_, [a, b])| a < b) {
        if is_covered[at] {
            continue;
        }
        let (mut clique, mut candidates) = (vec![a], Vec::new());
        candidates.extend(neighbours[a as usize].iter().filter(|_| work > 0).take(work));
        let mut next = Some(b);
        while let Some(member) = next {
            clique.push(member);
            work = work.saturating_sub(candidates.len());
            candidates.retain(|it| neighbours[member as usize].binary_search(it).is_ok());
            next = candidates.first().copied();
        }
        clique.sort_unstable();
        for (place, &later) in clique.iter().enumerate() {
            let covered =
                clique[..place].iter().filter_map(|&it| arcs.binary_search(&[it, later]).ok());
            covered.for_each(|at| is_covered[at] = true);
        }
        cliques.push(clique);
    }
    cliques
}
