use std::collections::BTreeSet;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

fn permutations(count: u32) -> Vec<Vec<u32>> {
    (0..count).fold(vec![Vec::new()], |shorter, new| {
        let with = |old: &Vec<u32>, at| [&old[..at], &[new], &old[at..]].concat();
        shorter.iter().flat_map(|old| (0..=old.len()).map(move |at| with(old, at))).collect()
    })
}

#[test]
fn small_graphs_have_the_symmetries_that_brute_force_finds() {
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..300 {
        let count = random.random_range(1..=6);
        let (points, density) = (random.random_range(1..=count), random.random::<f64>());
        let colours: Vec<u32> = (0..count).map(|_| random.random_ratio(1, 8).into()).collect();
        let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges: Vec<_> = pairs.filter(|_| random.random_bool(density)).collect();
        let fixed: Vec<u32> = (0..count).filter(|_| random.random_ratio(1, 10)).collect();

        let is_symmetry = |map: &Vec<u32>| {
            let to = |vertex: u32| map[vertex as usize];
            let kind = |vertex: u32| (vertex < points, colours[vertex as usize]);
            (0..count).all(|vertex| kind(vertex) == kind(to(vertex)))
                && fixed.iter().all(|&vertex| to(vertex) == vertex)
                && edges.iter().all(|&(a, b)| edges.contains(&(to(a).min(to(b)), to(a).max(to(b)))))
        };
        let all = permutations(count).into_iter().filter(is_symmetry);
        let expected: BTreeSet<_> = all.map(|map| map[..points as usize].to_vec()).collect();

        let graph = ColouredGraph::new(colours.clone(), points as usize, &edges);
        let group = graph.automorphisms(&fixed, &mut Work::new(1_000_000, &|| false));
        assert!(group.is_complete);
        assert_eq!(group.order, expected.len().into());
        assert_eq!(BTreeSet::from_iter(group.elements(points as usize)), expected);
    }
}

#[test]
fn cycles_that_look_alike_to_refinement_are_told_apart() {
    let cycle =
        |from: u32, length: u32| (0..length).map(move |k| (from + k, from + (k + 1) % length));
    let edges: Vec<_> = cycle(0, 3).chain(cycle(3, 6)).chain(cycle(9, 3)).collect();
    let group = ColouredGraph::new(vec![0; 12], 12, &edges)
        .automorphisms(&[], &mut Work::new(1_000_000, &|| false));
    assert_eq!(group.order, BigUint::from(6_u32 * 6 * 2 * 12));
}

#[test]
fn too_little_work_gives_a_subgroup_with_its_true_order() {
    let graph = ColouredGraph::new(vec![0; 7], 7, &[]);
    let orders: BTreeSet<usize> = (0..40)
        .map(|step| {
            let group = graph.automorphisms(&[], &mut Work::new(step * 25, &|| false));
            let order = group.elements(7).len();
            assert_eq!((&group.order, group.is_complete), (&order.into(), order == 5040));
            order
        })
        .collect();
    assert!(orders.len() > 3 && orders.contains(&5040));
}
