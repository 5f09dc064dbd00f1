use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Network;
use super::connected::Connected;
use super::faces::faces;
use super::patch::Patch;
use super::region_sums::RegionSums;
use super::single_loop::SingleLoop;
use super::single_path::SinglePath;
use crate::base::{Rectangle, Value};
use crate::constraints::check::{check, check_views};
use crate::model::{Fact, Var, View};

fn grid(height: usize, width: usize) -> Arc<Network> {
    let cells: Vec<Value> = Rectangle { height, width }.positions().map(Value::from).collect();
    Network::of_cells(&cells).unwrap().into()
}

/// Two triangles and the bridge between them, a dead end, and an edge from a node to itself.
fn tangle() -> Arc<Network> {
    let ends = vec![[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3], [5, 6], [1, 1]];
    Network::new(8, ends).into()
}

fn indicators(count: usize) -> Vec<RangeInclusive<i64>> {
    vec![0..=1; count]
}

/// Conditions on five variables, some repeated and some negated.
fn entangled(count: usize) -> Vec<View> {
    (0..count as u32).map(|at| Fact::is_true(Var(at * 3 % 5)).is(at % 4 != 3).into()).collect()
}

#[test]
fn connected_agrees_with_its_definition() {
    for network in [grid(3, 3), tangle()] {
        check(Connected::Nodes(network.clone()), &indicators(network.nodes())).unwrap();
        let scope = entangled(network.nodes());
        check_views(Connected::Nodes(network), &indicators(5), &scope).unwrap();
    }
    check(Connected::Edges(tangle()), &indicators(9)).unwrap();
}

#[test]
fn single_loop_agrees_with_its_definition() {
    for network in [grid(2, 4), tangle(), grid(1, 1)] {
        let single = || SingleLoop { network: network.clone(), faces: None };
        check(single(), &indicators(network.edges())).unwrap();
        let scope = entangled(network.edges());
        check_views(single(), &indicators(5), &scope).unwrap();
    }
}

#[test]
fn the_faces_show_when_a_network_falls_apart() {
    let places: Vec<_> = Rectangle { height: 2, width: 4 }.positions().collect();
    let faces = faces(&grid(2, 4), &places).unwrap();
    assert_eq!(faces.nodes(), 4);
    check(Connected::Loop(grid(2, 4), faces.into()), &indicators(10)).unwrap();
}

#[test]
fn single_path_agrees_with_its_definition() {
    let domains = [indicators(7), vec![-1..=1, 1..=2]].concat();
    check(SinglePath(grid(2, 3)), &domains).unwrap();
}

#[test]
fn a_patch_agrees_with_its_definition() {
    for most in [3, 5] {
        check(Patch { network: grid(3, 3), most }, &indicators(9)).unwrap();
        check_views(Patch { network: grid(3, 3), most }, &indicators(5), &entangled(9)).unwrap();
        check(Connected::Rooted(grid(3, 3), most), &indicators(9)).unwrap();
    }
    check(Connected::Rooted(tangle(), 4), &indicators(8)).unwrap();
}

#[test]
fn region_sums_agree_with_their_definition() {
    let weights = [1, 0, 2, 1, 1, 1].into();
    let sums = RegionSums { network: grid(2, 3), weights, claims: [1, 5].into() };
    check(sums, &[indicators(6), vec![0..=1, 0..=4, 1..=1, 2..=3]].concat()).unwrap();

    // Each cell's value is its region's size.
    let sums = RegionSums { network: grid(2, 3), weights: [1; 6].into(), claims: (0..6).collect() };
    let cells = || (0..6).map(|cell| View::from(Var(cell)));
    let scope: Vec<View> = cells().chain(cells().flat_map(|n| [View::Constant(1), n])).collect();
    check_views(sums, &[1..=4, 1..=3, 2..=4, 1..=3, 2..=4, 1..=3], &scope).unwrap();
}
