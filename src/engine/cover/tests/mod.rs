//! Dancing links are held against brute force, and everything else against dancing links.

mod distinct;
mod matrices;

use fearless_simd::Level;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::bits::Bits;
use super::explore::{Branch, Explorer, Run};
use super::links::Dance;
use super::*;
use crate::data::matrix::{Entry, Item};
use crate::engine::{Count, Meter};

/// What an explorer finds below some branches, in order; `None` if that takes many nodes.
fn found(
    explorer: &mut dyn Explorer,
    branches: &[Branch],
    most_nodes: u64,
) -> Option<Vec<Vec<u32>>> {
    let (budget, mut solutions) = (Budget::default().with_max_nodes(Some(most_nodes)), Vec::new());
    let mut meter = Meter::new(&budget);
    for branch in branches {
        let mut keep = |chosen: &[u32]| {
            solutions.push(sorted(chosen.to_vec()));
            Ok(())
        };
        explorer.go_to(&branch.path);
        explorer.search(&mut Run::new(&mut meter, Some(&mut keep))).ok()?;
    }
    Some(solutions)
}

fn all_found(explorer: &mut dyn Explorer) -> Vec<Vec<u32>> {
    found(explorer, &[Branch::whole()], u64::MAX).unwrap()
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

/// The solutions in increasing order, unless the search is long.
fn reference(matrix: &Matrix) -> Option<Vec<Vec<u32>>> {
    found(&mut Dance::new(matrix, None), &[Branch::whole()], 1500).map(sorted)
}

/// Random matrices of one word and of several, each with its solutions.
fn cases(count: u64) -> impl Iterator<Item = (Matrix, Vec<Vec<u32>>)> {
    (0..count).filter_map(|seed| {
        let (items, options) = [(6, 12), (14, 40), (40, 150), (130, 200)][seed as usize % 4];
        let matrix = matrices::random(seed, items, options);
        reference(&matrix).map(|solutions| (matrix, solutions))
    })
}

fn listed(cover: &dyn Tree) -> Vec<Vec<i64>> {
    let (budget, mut solutions, mut walker) = (Budget::default(), Vec::new(), cover.walker());
    for task in 0..cover.tasks() {
        let mut keep = |solution: &[i64]| {
            solutions.push(solution.to_vec());
            Ok(())
        };
        walker.list(task, &mut Meter::new(&budget), &mut keep).unwrap();
    }
    solutions
}

fn counted(tree: &dyn Tree) -> Count {
    let (budget, mut total, mut walker) = (Budget::default(), Count::ZERO, tree.walker());
    for task in (0..tree.tasks()).rev() {
        walker.count(task, &mut Meter::new(&budget), &mut total).unwrap();
    }
    total
}

fn planned(matrix: &Matrix, purpose: Purpose) -> Cover<'_> {
    Cover::new(matrix, Settings::new(purpose, false), &Budget::default()).unwrap()
}

#[test]
fn links_find_what_brute_force_finds() {
    for seed in 0..400 {
        let matrix = matrices::random(seed, 6, 9);
        let options = matrix.option_count() as u32;
        let subset = |bits: u32| (0..options).filter(|option| bits >> option & 1 == 1).collect();
        let holds =
            |set: &Vec<u32>| matrix.is_solution(&Vec::from_iter(set.iter().map(|&o| o.into())));
        let expected = sorted((0..1 << options).map(subset).filter(holds).collect());
        assert_eq!(reference(&matrix), Some(expected), "{matrix:?}");
    }
}

#[test]
fn bit_columns_list_the_same_in_the_same_order_at_every_level() {
    for (matrix, expected) in cases(120) {
        let weights: Vec<f32> =
            (0..matrix.items().len()).map(|item| 1.0 + (item % 3) as f32).collect();
        let list = |(_, level)| all_found(&mut Bits::new(&matrix, &weights, level));
        let scalar = ("no vectors", Level::fallback());
        let lists: Vec<_> = levels().into_iter().chain([scalar]).map(list).collect();
        assert!(lists.iter().all(|list| *list == lists[0]), "{matrix:?}");
        assert_eq!(sorted(lists[0].clone()), expected, "{matrix:?}");
    }
}

#[test]
fn counters_find_what_links_find() {
    let suits = |(matrix, _): &(Matrix, _)| {
        let shape = shape::Shape::of(matrix);
        !shape.has_multiplicities && shape.longest <= counters::LONGEST_COLUMN
    };
    for (matrix, expected) in cases(300).filter(suits) {
        let mut counters = counters::Counters::new(&matrix);
        let whole = vec![Branch::whole()];
        let tasks = cut::cut(&mut counters, whole, 3, u64::MAX, &Budget::default()).unwrap();
        assert_eq!(sorted(found(&mut counters, &tasks, u64::MAX).unwrap()), expected, "{matrix:?}");
    }
}

#[test]
fn the_memo_counts_what_no_search_could_list() {
    let count = |explorer: &mut dyn Explorer| {
        let budget = Budget::default().with_max_nodes(Some(1_000_000));
        plan::pilot(explorer, Purpose::Count, u64::MAX, &budget).unwrap().unwrap().count
    };
    let matrix = matrices::dominoes(10, 10);
    assert_eq!(count(&mut Bits::new(&matrix, &[], Level::new())), 258_584_046_368_u64.into());
    assert_eq!(count(&mut counters::Counters::new(&matrix)), 258_584_046_368_u64.into());
    for (matrix, expected) in cases(120) {
        let mut explorer = shape::explorer(&matrix, &[], Some(Level::new()));
        assert_eq!(count(&mut *explorer), expected.len().into(), "{matrix:?}");
    }
}

#[test]
fn handing_over_loses_nothing() {
    for (matrix, expected) in cases(200) {
        let solutions = all_found(&mut Dance::new(&matrix, Some(Level::new())));
        assert_eq!(sorted(solutions), expected, "{matrix:?}");
    }
}

#[test]
fn tasks_share_out_the_solutions() {
    for (matrix, expected) in cases(120) {
        for level in [None, Some(Level::new())] {
            let mut explorer = shape::explorer(&matrix, &[], level);
            let whole = vec![Branch::whole()];
            let tasks = cut::cut(&mut *explorer, whole, 9, u64::MAX, &Budget::default()).unwrap();
            assert_eq!(
                sorted(found(&mut *explorer, &tasks, u64::MAX).unwrap()),
                expected,
                "{matrix:?}"
            );
        }
    }
}

#[test]
fn presolve_keeps_every_solution() {
    for (matrix, expected) in cases(160) {
        let prune =
            |rest| presolve::pruned(rest, Level::new(), u64::MAX, &Budget::default()).unwrap();
        let mut solutions = Vec::new();
        if let Some(rest) = presolve::settled(&matrix, Vec::new()).and_then(prune) {
            for chosen in all_found(&mut Dance::new(&rest.matrix, None)) {
                let options = chosen.iter().map(|&option| rest.options[option as usize]);
                solutions.push(sorted(options.chain(rest.taken.iter().copied()).collect()));
            }
        }
        assert_eq!(sorted(solutions), expected, "{matrix:?}");
    }
}

/// Counts by a frontier search in each order: in one wide trial, and in tasks planned by a narrow one.
fn check_frontier_searches(matrix: &Matrix, roots: &[Branch], expected: usize) -> usize {
    let budget = Budget::default();
    let (mut meter, mut checked) = (Meter::new(&budget), 0);
    for mut search in
        frontier::orders(matrix).filter_map(|order| frontier::new(matrix, &order, roots))
    {
        let Some(count) = search.trial(500, &mut meter).unwrap().count else { continue };
        let (narrow, mut total) = (search.trial(2, &mut meter).unwrap(), Count::ZERO);
        for task in 0..search.cut(&narrow, 5, &mut meter).unwrap() {
            search.counter()(task, &mut meter, &mut total).unwrap();
        }
        assert_eq!((count, total), (expected.into(), expected.into()), "{matrix:?}");
        checked += 1;
    }
    checked
}

#[test]
fn frontier_searches_count_right_in_every_order() {
    let check = |(matrix, expected): (Matrix, Vec<_>)| {
        let rest = presolve::settled(&matrix, Vec::new())?;
        Some(check_frontier_searches(&rest.matrix, &[Branch::whole()], expected.len()))
    };
    assert!(cases(120).filter_map(check).sum::<usize>() > 200);
}

#[test]
fn symmetric_roots_count_for_all() {
    let mut used = 0;
    for matrix in (0..300).map(|seed| matrices::symmetric(seed, 10, 10)) {
        let Some((expected, rest)) = reference(&matrix).zip(presolve::settled(&matrix, Vec::new()))
        else {
            continue;
        };
        let roots = symmetry::roots(&rest.matrix, &|option| option, 1 << 30, &Budget::default());
        let Some(roots) = roots.unwrap() else { continue };
        let share = |root: &Branch| {
            let solutions =
                found(&mut Dance::new(&rest.matrix, None), std::slice::from_ref(root), u64::MAX);
            root.weight as usize * solutions.unwrap().len()
        };
        assert_eq!(roots.branches.iter().map(share).sum::<usize>(), expected.len(), "{matrix:?}");
        check_frontier_searches(&rest.matrix, &roots.branches, expected.len());
        used += 1;
    }
    assert!(used > 50, "{used}");
}

#[test]
fn known_counts_come_out_whatever_the_plan() {
    for (matrix, count) in [
        (matrices::queens(10), "724"),
        (matrices::soma(), "11520"),
        (matrices::latin_squares(6), "812851200"),
        (matrices::dominoes(2, 200), "453973694165307953197296969697410619233826"),
        (matrices::dominoes(14, 14), "112202208776036178000000"),
    ] {
        assert_eq!(counted(&planned(&matrix, Purpose::Count)).to_string(), count);
    }
}

#[test]
fn a_small_search_is_one_task_and_a_large_one_is_many() {
    assert_eq!(planned(&matrices::queens(8), Purpose::List).tasks(), 1);
    let matrix = matrices::queens(11);
    let cover = planned(&matrix, Purpose::List);
    let mut solutions = sorted(listed(&cover));
    solutions.dedup();
    assert!(cover.tasks() > 10 && solutions.iter().all(|solution| matrix.is_solution(solution)));
    assert_eq!((solutions.len(), counted(&cover)), (2680, 2680_u32.into()));
}

#[test]
fn more_can_be_listed_than_were_foreseen() {
    let matrix = matrices::queens(8);
    assert_eq!(
        listed(&planned(&matrix, Purpose::First(2))),
        listed(&planned(&matrix, Purpose::List))
    );
}

#[test]
fn a_very_deep_search_takes_neither_stack_nor_quadratic_time() {
    let matrix = matrices::dominoes(200, 200);
    let (cover, budget) = (planned(&matrix, Purpose::First(1)), Budget::default());
    let outcome = cover.walker().list(0, &mut Meter::new(&budget), &mut |solution| {
        assert!(matrix.is_solution(solution));
        Err(Halt::Enough)
    });
    assert_eq!(outcome, Err(Halt::Enough));
}

#[test]
fn samples_average_to_the_number_of_solutions() {
    let (matrix, mut random) = (matrices::queens(8), Pcg64::seed_from_u64(0));
    for plain in [false, true] {
        let mut sample = sampler(&matrix, Settings::new(Purpose::Count, plain));
        let mean = (0..2000).map(|_| sample(&mut random).solutions).sum::<f64>() / 2000.0;
        assert!((80.0..104.0).contains(&mean), "{mean}");
    }
}

#[test]
fn a_resumable_search_misses_no_cover_however_it_is_cut() {
    let (budget, large) = (Budget::default(), matrices::queens(12));
    let covers = |matrix: &Matrix| {
        let (mut search, mut all, mut steps) = (Resumable::new(matrix), Vec::new(), 1);
        let mut keep = |options: &[i64]| {
            assert!(matrix.is_solution(options));
            all.push(options.to_vec());
            Ok(())
        };
        while !search.advance(1000, &mut Meter::new(&budget), &mut keep).unwrap() {
            steps += 1;
        }
        all.sort();
        all.dedup();
        (all.len(), steps)
    };
    for (matrix, expected) in cases(60) {
        assert_eq!(covers(&matrix).0, expected.len(), "{matrix:?}");
    }
    let (count, steps) = covers(&large);
    assert_eq!(count, 14_200);
    assert!(steps > 3, "{steps}");
}
