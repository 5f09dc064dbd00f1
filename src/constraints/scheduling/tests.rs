use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::cumulative::{ALWAYS, Cumulative, Resource};
use super::no_overlap::{Machine, NoOverlap};
use crate::constraints::check::{check, check_views};
use crate::model::{Constraint, Var, View};

/// Starts, and then so many lists of sizes, of which a few are unknowns.
fn random_tasks(
    seed: u64,
    lists: usize,
    extra: usize,
) -> (Vec<std::ops::RangeInclusive<i64>>, Vec<View>) {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let tasks = random.random_range(2..=4);
    let mut domains: Vec<_> =
        (0..tasks).map(|_| random.random_range(-1..2)..=random.random_range(2..6)).collect();
    let mut scope: Vec<View> = (0..tasks as u32).map(|at| Var(at).into()).collect();
    for at in 0..lists * tasks + extra {
        let size = random.random_range(1..4) + i64::from(at >= lists * tasks);
        scope.push(match domains.len() < 5 && random.random_ratio(1, 5) {
            true => {
                domains.push(size - 2..=size);
                Var(domains.len() as u32 - 1).into()
            }
            false => View::Constant(size),
        });
    }
    (domains, scope)
}

#[test]
fn the_definitions_are_the_load_at_each_time() {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for _ in 0..2000 {
        let values: Vec<i64> =
            (0..10).map(|at| random.random_range(if at < 3 { -3..5 } else { 0..4 })).collect();
        let load = |time, need: &dyn Fn(usize) -> i64| {
            (0..3)
                .filter(|&at| (values[at]..values[at] + values[3 + at]).contains(&time))
                .map(need)
                .sum::<i64>()
        };
        assert_eq!(NoOverlap.holds(&values[..6]), (-3..9).all(|time| load(time, &|_| 1) <= 1));
        assert_eq!(
            Cumulative.holds(&values),
            (-3..9).all(|time| load(time, &|at| values[6 + at]) <= values[9])
        );
    }
    assert!(!NoOverlap.holds(&[0, 5, -1, 1]) && !Cumulative.holds(&[0, 1, -1, 1]));
    assert!(NoOverlap.holds(&[i64::MIN, -1, i64::MAX, i64::MAX]));
    assert!(!Cumulative.holds(&[i64::MAX, i64::MAX, 1, 1, i64::MAX, i64::MAX, i64::MAX]));
}

#[test]
fn a_machine_agrees_with_its_definition() {
    for seed in 0..60 {
        let (domains, scope) = random_tasks(seed, 1, 0);
        check_views(Machine, &domains, &scope).unwrap();
    }
    check(NoOverlap, &[0..=3, 0..=3, 1..=2, -1..=2, 0..=2, 2..=2]).unwrap();
    check(NoOverlap, &[i64::MAX - 2..=i64::MAX, i64::MAX - 2..=i64::MAX, 0..=2, 1..=2]).unwrap();
}

#[test]
fn a_resource_agrees_with_its_definition() {
    for seed in 0..60 {
        let (domains, scope) = random_tasks(seed, 2, 1);
        let window = if seed % 3 == 0 { 1..4 } else { ALWAYS };
        check_views(Resource { window }, &domains, &scope).unwrap();
    }
    check(Cumulative, &[0..=2, 0..=2, -1..=2, 1..=2, 1..=2, 2..=2, 1..=3]).unwrap();
}
