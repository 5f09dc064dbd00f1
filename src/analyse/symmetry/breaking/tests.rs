//! Holds what is kept against brute force: a solution and the optimum must both survive.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::keep_representatives;
use crate::constraints::abs::Abs;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::equal::Equal;
use crate::constraints::extreme::Extreme;
use crate::constraints::linear::Linear;
use crate::model::{
    Constraint, Fact, Flat, FlatObjective, FlatRole, Posted, Sense, Snapshot, Var, View,
};

fn post(flat: &mut Flat, constraint: impl Constraint, vars: &[Var], guard: Option<Fact>) {
    let scope = vars.iter().map(|&var| View::from(var)).collect();
    flat.constraints.push(Posted { constraint: constraint.into(), scope, guard, rule: 0 });
}

/// The objective of each solution, or 0 without one.
fn objectives(flat: &Flat) -> Vec<i64> {
    fn extend(flat: &Flat, assignment: &mut Vec<i64>, found: &mut Vec<i64>) {
        let set = assignment.len();
        let is_due = |posted: &&Posted| {
            let vars = posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|g| g.var));
            vars.max().is_some_and(|last| last.index() + 1 == set)
        };
        if !flat.constraints.iter().filter(is_due).all(|posted| posted.holds(assignment)) {
            return;
        }
        if set == flat.variables.len() {
            let value =
                flat.objective.as_ref().map_or(0, |objective| objective.value.under(assignment));
            return found.extend(flat.holds(assignment).then_some(value));
        }
        for code in flat.codes(Var(set as u32)) {
            assignment.push(code);
            extend(flat, assignment, found);
            assignment.pop();
        }
    }
    let mut found = Vec::new();
    extend(flat, &mut Vec::new(), &mut found);
    found
}

/// Checks one model, and says whether any solution was thrown away.
fn loses_only_repeats(mut flat: Flat, seed: u64) -> bool {
    let before = objectives(&flat);
    keep_representatives(&mut flat);
    let after = objectives(&flat);
    let is_maximum =
        flat.objective.as_ref().is_some_and(|objective| objective.sense == Sense::Maximize);
    let best = |all: &[i64]| {
        if is_maximum { all.iter().copied().max() } else { all.iter().copied().min() }
    };
    assert_eq!(best(&after), best(&before), "seed {seed}");
    after.len() < before.len()
}

/// Now and then, something that spoils the symmetry in whole or in part.
fn spoil(flat: &mut Flat, vars: &[Var], rng: &mut Pcg64Mcg) {
    let [a, b] = [(); 2].map(|_| vars[rng.random_range(0..vars.len())]);
    let value = rng.random_range(0..4);
    match rng.random_range(0..14) {
        0 => flat.cut(Fact::equal(a, value)),
        1 => flat.cut(Fact::unequal(a, value)),
        2 => flat.cut(Fact::at_least(a, value)),
        3 => flat.add_clause([Fact::equal(a, value), Fact::at_least(b, 2)], 0),
        4 => post(flat, Equal, &[a, b], Some(Fact::unequal(b, value))),
        5 => post(flat, Linear { scales: vec![1, -1], least: -9, most: -1 }, &[a, b], None),
        _ => {}
    }
}

fn optimise_maximum(flat: &mut Flat, terms: &[Var], rng: &mut Pcg64Mcg) {
    let result = flat.add_variable(if rng.random_bool(0.1) { 3 } else { 0 }, 4, FlatRole::Answer);
    let terms = &terms[usize::from(rng.random_bool(0.1))..];
    if rng.random_bool(0.7) {
        post(flat, Extreme::Greatest, &[terms, &[result]].concat(), None);
    } else {
        terms.iter().for_each(|&term| {
            post(flat, Linear { scales: vec![1, -1], least: -9, most: 0 }, &[term, result], None)
        });
    }
    let sense = if rng.random_bool(0.1) { Sense::Maximize } else { Sense::Minimize };
    flat.objective = Some(FlatObjective { sense, value: result.into() });
}

#[test]
fn colourings_keep_their_optimum() {
    let is_reduced = |&seed: &u64| {
        let (mut flat, mut rng) = (Flat::default(), Pcg64Mcg::seed_from_u64(seed));
        let last = rng.random_range(2..4);
        let vars: Vec<Var> = (0..5).map(|_| flat.add_variable(0, last, FlatRole::Answer)).collect();
        for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
            // Mostly a ring of five, which needs more colours than its largest clique.
            if rng.random_bool(if a - b == 1 || a - b == 4 { 0.9 } else { 0.2 }) {
                post(&mut flat, AllDifferent, &[vars[a], vars[b]], None);
            }
        }
        spoil(&mut flat, &vars, &mut rng);
        if rng.random_bool(0.8) {
            optimise_maximum(&mut flat, &vars, &mut rng);
        }
        loses_only_repeats(flat, seed)
    };
    assert!((0..200).filter(is_reduced).count() > 100);
}

#[test]
fn arrangements_keep_their_optimum() {
    let is_reduced = |&seed: &u64| {
        let (mut flat, mut rng) = (Flat::default(), Pcg64Mcg::seed_from_u64(seed));
        let vars: Vec<Var> = (0..4).map(|_| flat.add_variable(0, 3, FlatRole::Answer)).collect();
        post(&mut flat, AllDifferent, &vars, None);
        let mut lengths = Vec::new();
        for at in 1..4 {
            let [gap, length] = [-3, 0].map(|min| flat.add_variable(min, 3, FlatRole::Defined));
            let (other, shift) = (vars[rng.random_range(0..at)], rng.random_bool(0.1).into());
            post(
                &mut flat,
                Linear { scales: vec![1, -1, -1], least: shift, most: shift },
                &[vars[at], other, gap],
                None,
            );
            post(&mut flat, Abs, &[gap, length], None);
            lengths.push(length);
        }
        spoil(&mut flat, &vars, &mut rng);
        optimise_maximum(&mut flat, &lengths, &mut rng);
        loses_only_repeats(flat, seed)
    };
    assert!((0..100).filter(is_reduced).count() > 30);
}
