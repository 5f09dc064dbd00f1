use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::engine::Budget;

/// Row by row, with nothing clever.
fn plain_solutions(open: &[u64], queens: &mut Vec<u8>, solutions: &mut Vec<Vec<u8>>) {
    let row = queens.len();
    let Some(&columns) = open.get(row) else { return solutions.push(queens.clone()) };
    for column in crate::model::ones(columns) {
        let spares = |(r, &c): (usize, &u8)| ![0, row - r].contains(&column.abs_diff(c.into()));
        if queens.iter().enumerate().all(spares) {
            queens.push(column as u8);
            plain_solutions(open, queens, solutions);
            queens.pop();
        }
    }
}

fn joined(join: &Join) -> Count {
    let (budget, mut total) = (Budget::default(), Count::default());
    (0..join.tasks())
        .for_each(|task| join.count(task, &mut Meter::new(&budget), &mut total).unwrap());
    total
}

fn listed(open: &[u64], nodes: f64) -> Vec<Vec<u8>> {
    let (budget, mut solutions) = (Budget::default(), Vec::new());
    for task in Position::root(open).into_tasks(nodes) {
        let mut keep = |queens: &[u8]| {
            solutions.push(queens.to_vec());
            Ok(())
        };
        task.search(&mut Meter::new(&budget), &mut keep).unwrap();
    }
    solutions
}

fn empty_board(n: usize) -> Vec<u64> {
    vec![u64::MAX >> (64 - n); n]
}

/// Blocks random squares, and their images under a random group of symmetries.
fn random_board(n: usize, blocks: usize, random: &mut Pcg64Mcg) -> Vec<u64> {
    let generators: [u8; 2] = [0, 1].map(|_| random.random_range(0..8));
    let mut open = empty_board(n);
    let mut pending: Vec<[usize; 2]> =
        (0..blocks).map(|_| [0, 1].map(|_| random.random_range(0..n))).collect();
    while let Some([row, column]) = pending.pop() {
        if open[row] >> column & 1 == 1 {
            open[row] ^= 1 << column;
            pending.extend(generators.map(|bits| {
                let [r, c] = if bits & 4 == 0 { [row, column] } else { [column, row] };
                [(r, 1), (c, 2)].map(|(at, bit)| if bits & bit == 0 { at } else { n - 1 - at })
            }));
        }
    }
    open
}

#[test]
fn both_methods_agree_with_plain_search_under_every_group_of_symmetries() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut groups_seen = std::collections::BTreeSet::new();
    for round in 0..300 {
        let n = 4 + round % 6;
        let open = random_board(n, random.random_range(0..n), &mut random);
        let mut expected = Vec::new();
        plain_solutions(&open, &mut Vec::new(), &mut expected);
        let join = Join::new(&open);
        groups_seen.insert(join.symmetries());
        assert_eq!(joined(&join), expected.len().into(), "{open:?}");
        let mut solutions = listed(&open, 0.0);
        assert_eq!(solutions, listed(&open, 1e5), "tasks keep the order: {open:?}");
        solutions.sort();
        assert_eq!(solutions, expected, "{open:?}");
    }
    assert_eq!(Vec::from_iter(groups_seen), [1, 2, 4, 8]);
}

#[test]
fn wide_words_agree_with_backtracking() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for n in 16..=join::LARGEST {
        // A solution with nine of its queens lifted.
        let mut open = vec![0; n];
        let solution = first_solution(&random_board(n, n, &mut random)).0;
        let freed = rand::seq::index::sample(&mut random, n, 9);
        solution.iter().enumerate().for_each(|(row, column)| open[row] = 1 << column);
        freed.iter().for_each(|row| open[row] = empty_board(n)[0]);
        assert_eq!(joined(&Join::new(&open)), listed(&open, 0.0).len().into(), "{open:?}");
    }
}

fn first_solution(open: &[u64]) -> (Vec<u8>, u64) {
    let (budget, mut first) = (Budget::default(), Vec::new());
    let mut meter = Meter::new(&budget);
    let outcome = Position::root(open).search(&mut meter, &mut |queens| {
        first = queens.to_vec();
        Err(Halt::Enough)
    });
    assert_eq!(outcome, Err(Halt::Enough));
    (first, meter.nodes)
}

#[test]
fn a_first_solution_takes_few_nodes_at_every_size() {
    for n in 4..=64 {
        let nodes = first_solution(&empty_board(n)).1;
        assert!(nodes < 20_000, "{n} queens took {nodes} nodes");
    }
}

#[test]
fn a_stopped_join_has_counted_no_more_than_there_are() {
    let join = Join::new(&empty_board(11));
    let (budget, mut total) = (Budget::default().with_max_nodes(Some(1_000)), Count::default());
    let mut meter = Meter::new(&budget);
    let outcome = (0..join.tasks()).try_for_each(|task| join.count(task, &mut meter, &mut total));
    assert_eq!(outcome, Err(Halt::NodeLimit));
    assert!(total > Count::default() && total < joined(&join));
}
