//! Holds each driver against brute force.

mod sample;

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use self::sample::{CostlyParity, Sample};
use super::analyse::MOST_SPELLED;
use super::belief_propagation::BeliefPropagation;
use super::{Learn, Lister, Optimiser, Session};
use crate::analyse::symmetry::breaking::keep_representatives;
use crate::analyse::{Flattening, flatten};
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::Circuit;
use crate::constraints::lex_less::LexLess;
use crate::constraints::linear::Linear;
use crate::constraints::permutation::Permutation;
use crate::engine::{Budget, Count, Meter, Reached, Tree};
use crate::model::random::{self, Maker};
use crate::model::{
    Constraint, Fact, Flat, FlatObjective, FlatRole, Posted, Sense, Snapshot, Trail, Var, View,
};

fn all_hold(facts: &[Fact], assignment: &[i64]) -> bool {
    facts.iter().all(|fact| fact.holds(assignment[fact.var.index()]))
}

/// Lists in spells of `spell` work.
fn list(flat: &Flat, clues: &[Fact], spell: u64) -> Vec<Vec<i64>> {
    let (budget, mut found) = (Budget::default(), Vec::new());
    let (mut lister, mut meter) = (Lister::new(flat, clues), Meter::new(&budget));
    loop {
        match lister.next(lister.steps().saturating_add(spell), &mut meter).unwrap() {
            Reached::Solution => found.push(lister.assignment().to_vec()),
            Reached::WorkLimit => {}
            Reached::End => return found,
        }
    }
}

fn optimum(flat: &Flat, objective: &FlatObjective) -> (Option<i64>, usize) {
    let (budget, mut best, mut steps) = (Budget::default(), None, 0);
    let (mut optimiser, mut meter) = (Optimiser::new(flat, objective, &[]), Meter::new(&budget));
    loop {
        match optimiser.improve(optimiser.steps() + 50, &mut meter).unwrap() {
            Reached::Solution => {
                assert!(flat.holds(optimiser.assignment()));
                (best, steps) = (Some(objective.value.under(optimiser.assignment())), steps + 1);
            }
            Reached::WorkLimit => {}
            Reached::End => return (best, steps),
        }
    }
}

fn post(flat: &mut Flat, constraint: impl Constraint, scope: impl IntoIterator<Item = View>) {
    let scope = scope.into_iter().collect();
    flat.constraints.push(Posted { constraint: constraint.into(), scope, guard: None, rule: 0 });
}

const SAMPLES: u64 = 300;

#[test]
fn lists_each_solution_once_however_it_is_paused() {
    for seed in 0..SAMPLES {
        let mut sample = Sample::new(seed);
        let clues = sample.facts(0..2);
        let solutions = sample.brute_force().into_iter().filter(|all| all_hold(&clues, all));
        let mut expected: Vec<_> = solutions.map(|all| sample.answers(&all)).collect();
        expected.sort();
        expected.dedup();
        let found = list(&sample.flat, &clues, u64::MAX);
        assert_eq!(found, list(&sample.flat, &clues, 7), "seed {seed}");
        assert!(found.iter().all(|all| sample.flat.holds(all)), "seed {seed}");
        let mut found: Vec<_> = found.iter().map(|all| sample.answers(all)).collect();
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn finds_the_optimum() {
    for seed in SAMPLES..2 * SAMPLES {
        let mut sample = Sample::new(seed);
        let sense = if seed % 2 == 0 { Sense::Minimize } else { Sense::Maximize };
        let objective = FlatObjective { sense, value: sample.affine() };
        sample.flat.objective = Some(objective.clone());
        let values = sample.brute_force().into_iter().map(|all| objective.value.under(&all));
        let best = if sense == Sense::Minimize { values.min() } else { values.max() };
        assert_eq!(optimum(&sample.flat, &objective).0, best, "seed {seed}");
    }
}

#[test]
fn a_session_gives_solutions_cores_and_sound_domains() {
    let budget = Budget::default();
    for seed in 2 * SAMPLES..3 * SAMPLES {
        let mut sample = Sample::new(seed);
        let (flat, mut solutions) = (sample.flat.clone(), sample.brute_force());
        let (mut session, mut meter) = (Session::new(&flat, &[]), Meter::new(&budget));
        for round in 0..6 {
            let assumed = sample.facts(0..5);
            let mut fitting = solutions.iter().filter(|all| all_hold(&assumed, all));
            let has_failed = if round % 2 == 0 {
                session.shuffle(seed);
                let found = session.solve(&assumed, &mut meter).unwrap();
                assert!(found.is_none_or(|found| fitting.any(|all| all == found)), "seed {seed}");
                found.is_none()
            } else {
                let left = session.propagate(&assumed, &mut meter).unwrap();
                left.inspect(|left| {
                    assert!(assumed.iter().all(|&fact| left.is_true(fact)), "seed {seed}");
                    assert!(
                        fitting.all(|all| flat.vars().all(|v| left.contains(v, all[v.index()])))
                    );
                })
                .is_none()
            };
            if has_failed {
                let core: Vec<Fact> = session.core().iter().map(|&at| assumed[at]).collect();
                assert!(!solutions.iter().any(|all| all_hold(&core, all)), "seed {seed}");
            }
            let clause = sample.facts(2..4);
            session.add_clause(&clause);
            solutions.retain(|all| clause.iter().any(|&fact| all_hold(&[fact], all)));
        }
    }
}

#[test]
fn counts_through_many_restarts_and_reductions() {
    let mut flat = Flat::default();
    let queens: Vec<Var> = (0..9).map(|_| flat.add_variable(0, 8, FlatRole::Answer)).collect();
    for slope in -1..=1 {
        let line = |&var: &Var| View::Affine { var, scale: 1, offset: slope * i64::from(var.0) };
        post(&mut flat, AllDifferent, queens.iter().map(line));
    }
    assert_eq!(list(&flat, &[], u64::MAX).len(), 352);
}

#[test]
fn many_solutions_are_shared_out_among_tasks() {
    let mut flat = Flat { written: 7, ..Flat::default() };
    let roles = [FlatRole::Answer; 5].into_iter().chain([FlatRole::Helper; 2]);
    let vars: Vec<Var> = roles.map(|role| flat.add_variable(1, 7, role)).collect();
    post(&mut flat, AllDifferent, vars.iter().map(|&var| var.into()));
    let budget = Budget::default();
    let tree = Learn::for_all(&flat, &[Fact::unequal(vars[0], 3)], &budget).unwrap();
    let (mut walker, mut total) = (tree.walker(), Count::ZERO);
    (0..tree.tasks())
        .for_each(|task| walker.count(task, &mut Meter::new(&budget), &mut total).unwrap());
    assert!(tree.tasks() > 1);
    assert_eq!(total, Count::from(6_u32 * 6 * 5 * 4 * 3));
}

#[test]
fn proves_that_pigeons_do_not_fit() {
    let mut flat = Flat::default();
    let pigeons: Vec<Var> = (0..8).map(|_| flat.add_variable(1, 7, FlatRole::Answer)).collect();
    for (at, &a) in pigeons.iter().enumerate() {
        pigeons[..at].iter().for_each(|&b| post(&mut flat, AllDifferent, [a.into(), b.into()]));
    }
    assert!(list(&flat, &[], u64::MAX).is_empty());
}

#[test]
fn crosses_a_vast_range_in_few_steps() {
    const VAST: i64 = 1_000_000_000_000;
    let mut flat = Flat::default();
    let [x, y] = [(); 2].map(|_| flat.add_variable(0, VAST, FlatRole::Answer));
    post(
        &mut flat,
        Linear { scales: vec![3, 1], least: VAST.into(), most: VAST.into() },
        [x.into(), y.into()],
    );
    let objective = FlatObjective { sense: Sense::Maximize, value: x.into() };
    flat.objective = Some(objective.clone());
    let (best, steps) = optimum(&flat, &objective);
    assert_eq!(best, Some(VAST / 3));
    assert!(steps < 100, "{steps} steps");
}

#[test]
fn written_models_have_the_solutions_that_brute_force_finds() {
    const MAKERS: &[Maker] = &[
        |_| AllDifferent.into(),
        |_| CostlyParity.into(),
        |_| Circuit.into(),
        |length| LexLess { length: length / 2, allows_equal: false }.into(),
        |length| Permutation { length: length / 2 }.into(),
    ];
    for seed in 0..SAMPLES / 2 {
        let model = random::model(seed, MAKERS);
        let expected = random::solutions(&model);
        let answers = expected.keys().next().map_or(0, Vec::len);
        let mut flat = flatten(&model, Flattening::default());
        let mut found: Vec<_> =
            list(&flat, &[], 100).iter().map(|all| all[..answers].to_vec()).collect();
        found.sort();
        assert!(found.iter().eq(expected.keys()), "seed {seed}");

        keep_representatives(&mut flat);
        let (objective, values) = (flat.objective.as_ref().unwrap(), expected.values().copied());
        let best = if objective.sense == Sense::Minimize { values.min() } else { values.max() };
        assert_eq!(optimum(&flat, objective).0, best, "seed {seed}");
    }
}

#[test]
fn a_sum_of_different_terms_has_just_its_solutions() {
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    for least in -3..16 {
        let mut flat = Flat::default();
        let mut add = |_| {
            flat.add_variable(rng.random_range(-1..2), rng.random_range(2..6), FlatRole::Answer)
        };
        let vars: Vec<Var> = (0..4).map(&mut add).collect();
        let terms = || vars.iter().map(|&var| View::from(var));
        post(&mut flat, AllDifferent, terms());
        post(
            &mut flat,
            Linear { scales: vec![1; 3], least, most: least + least % 2 },
            terms().take(3),
        );
        let all = (0..7_i64.pow(4))
            .map(|n| (0..4).map(|at| n / 7_i64.pow(at) % 7 - 1).collect::<Vec<_>>());
        let (expected, mut found): (BTreeSet<_>, _) =
            (all.filter(|all| flat.holds(all)).collect(), list(&flat, &[], 50));
        found.sort();
        assert!(found.iter().eq(&expected), "a sum of {least}");
    }
}

#[test]
fn listing_a_wide_domain_sheds_its_literals_and_keeps_its_place() {
    let mut flat = Flat::default();
    flat.add_variable(1, 3000, FlatRole::Answer);
    flat.add_variable(0, 1 << 40, FlatRole::Helper);
    let budget = Budget::default();
    let (mut lister, mut meter) = (Lister::new(&flat, &[]), Meter::new(&budget));
    let mut found = Vec::new();
    while lister.next(u64::MAX, &mut meter).unwrap() == Reached::Solution {
        found.push(lister.assignment()[0]);
        lister.solver.most_booleans = 200;
        assert!(lister.solver.store.trail.booleans() < 300);
    }
    found.sort_unstable();
    assert!(found.into_iter().eq(1..=3000));
}

#[test]
fn belief_propagation_favours_the_literal_of_most_solutions() {
    // Of the three ways to pair these rows and columns off, `a` and `g` are each in two.
    let mut trail = Trail::default();
    let [a, b, c, d, e, f, g] = [(); 7].map(|_| trail.add_boolean());
    let mut belief_propagation = BeliefPropagation::default();
    for choice in [&[a, b][..], &[c, d, e], &[f, g], &[a, c], &[b, d, f], &[e, g]] {
        belief_propagation.add_choice(choice);
    }
    belief_propagation.reset(&trail, &mut 0);
    assert!([Some(a), Some(g)].contains(&belief_propagation.iterate(&trail, &mut 0)));
}

#[test]
fn with_no_room_for_reasons_it_blames_the_decisions_and_loses_nothing() {
    let budget = Budget::default();
    for seed in 0..300 {
        let flat = flatten(&random::model(seed, &[|_| AllDifferent.into()]), Flattening::default());
        let (mut lister, mut meter) = (Lister::new(&flat, &[]), Meter::new(&budget));
        lister.solver.reload(&budget).unwrap();
        lister.solver.store.most_facts = seed as usize % 8;
        let mut solutions = 0;
        loop {
            lister.solver.analysis.spelled = MOST_SPELLED - seed as usize % 5;
            match lister.next(lister.steps() + 1, &mut meter).unwrap() {
                Reached::Solution => solutions += 1,
                Reached::End => break,
                Reached::WorkLimit => {}
            }
        }
        assert_eq!(solutions, list(&flat, &[], 50).len(), "seed {seed}");
    }
}

#[test]
fn a_conflict_after_a_long_creep_is_analysed() {
    let mut flat = Flat::default();
    let [x, y] = [(); 2].map(|_| flat.add_variable(0, 5_000, FlatRole::Answer));
    let guard = Fact::equal(flat.add_variable(0, 1, FlatRole::Answer), 1);
    for (scope, guard) in [([x, y], None), ([y, x], Some(guard)), ([y, x], Some(!guard))] {
        let constraint = Linear { scales: vec![1, -1], least: -5_000, most: -1 }.into();
        flat.constraints.push(Posted {
            constraint,
            scope: scope.map(View::from).into(),
            guard,
            rule: 0,
        });
    }
    assert_eq!(list(&flat, &[], 1 << 20), Vec::<Vec<i64>>::new());
}
