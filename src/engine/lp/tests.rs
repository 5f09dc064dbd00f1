//! Holds the rows, the cuts and the proofs against brute force.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Column, Creep, Ending, Lp, Relaxation, Row};
use crate::analyse::{Flattening, flatten};
use crate::constraints::all_different::AllDifferent;
use crate::constraints::brute_force::{assignments, is_small, linear_model};
use crate::constraints::circuit::Circuit;
use crate::model::random::{self, Maker};
use crate::model::{Flat, Snapshot};

fn point(columns: &[Column], solution: &[i64]) -> Vec<i64> {
    let value = |column: &Column| match *column {
        Column::Value(var) => solution[var.index()],
        Column::Indicator(fact) => fact.holds(solution[fact.var.index()]).into(),
    };
    columns.iter().map(value).collect()
}

fn meets(row: &Row, point: &[i64]) -> bool {
    let sum = row
        .terms
        .iter()
        .map(|&(at, scale)| i128::from(scale) * i128::from(point[at as usize]))
        .sum();
    (i128::from(row.least)..=row.most.into()).contains(&sum)
}

/// Cuts at the root, and then proves under random bounds. Returns how many cuts and how many bounds
/// that are the true optimum there were.
fn hold_against_brute_force(flat: &Flat, seed: u64) -> (usize, usize) {
    let Some(relaxation) = Relaxation::of(flat, flat, &|var| flat.size(var) < seed % 6) else {
        return (0, 0);
    };
    let (mut lp, solutions) = (Lp::new(relaxation), assignments(flat));
    let (mut random, mut cuts, mut exact) = (Pcg64Mcg::seed_from_u64(seed), 0, 0);
    for round in 0..14 {
        for column in 0..lp.columns.len() {
            let (min, max) = lp.root[column];
            let value = random.random_range(min..=max);
            let narrower = *[(min, value), (value, max)].choose(&mut random).unwrap();
            lp.set_bounds(
                column,
                if round > 5 && random.random_ratio(1, 4) { narrower } else { (min, max) },
            );
        }
        let ending = lp.solve(None, 10_000_000);
        lp.prove(ending);
        let mut costs = Vec::new();
        for solution in &solutions {
            let point = point(&lp.columns, solution);
            assert!(
                lp.pool.iter().all(|it| meets(&it.row, &point)),
                "seed {seed}: a row loses {solution:?}"
            );
            if point.iter().zip(&lp.bounds).all(|(value, (min, max))| (min..=max).contains(&value))
            {
                let cost = lp.cost.as_ref().map_or(0, |it| {
                    i128::from(solution[it.var.index()]) * if it.is_negated { -1 } else { 1 }
                });
                let above = |&(at, scale): &(u32, i128)| {
                    let (min, max) = lp.bounds[at as usize];
                    scale
                        * (i128::from(point[at as usize])
                            - i128::from(if scale > 0 { min } else { max }))
                };
                assert!(
                    lp.proof.terms.iter().map(above).sum::<i128>() <= lp.proof.room(cost),
                    "seed {seed}"
                );
                costs.push(cost);
            }
        }
        exact += usize::from(
            lp.proof.least_cost().is_some() && lp.proof.least_cost() == costs.into_iter().min(),
        );
        cuts += if ending == Ending::Optimal { lp.cut(super::Effort::Dense) } else { 0 };
    }
    (cuts, exact)
}

#[test]
fn every_solution_of_a_linear_model_meets_every_cut_and_proof() {
    let counts = (0..400).map(|seed| hold_against_brute_force(&linear_model(seed), seed));
    let (cuts, exact) = counts.fold((0, 0), |all, own| (all.0 + own.0, all.1 + own.1));
    assert!(cuts > 200 && exact > 1000, "{cuts} cuts, {exact} exact bounds");
}

#[test]
fn every_solution_of_a_written_model_meets_every_row() {
    const MAKERS: &[Maker] = &[|_| AllDifferent.into(), |_| Circuit.into()];
    for seed in 0..400 {
        let flat = flatten(&random::model(seed, MAKERS), Flattening::default());
        if !flat.is_refuted && is_small(&flat) {
            hold_against_brute_force(&flat, seed);
        }
    }
}

#[test]
fn tours_and_machines_get_cuts_that_lose_nothing() {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut cuts = [0, 0];
    for seed in 0..20 {
        let mut list = |count, most: i64| {
            format!("{:?}", (0..count).map(|_| random.random_range(1..most)).collect::<Vec<_>>())
        };
        let texts = [
            format!(
                "let (x, y) = ({}, {})\nvar next[6] in 0..5\ncircuit(next)\n\
                 minimize sum([abs(x[i] - x[j]) + abs(y[i] - y[j]) for j in 0..5][next[i]] for i in 0..5)",
                list(6, 50),
                list(6, 50)
            ),
            format!(
                "var s[3] in 0..9\nno_overlap(s, {})\nminimize sum(w * s[i] for w at i in {})",
                list(3, 4),
                list(3, 9)
            ),
        ];
        for (text, cuts) in texts.iter().zip(&mut cuts) {
            let puzzle = crate::Puzzle::from_text(text).unwrap();
            *cuts +=
                hold_against_brute_force(&flatten(puzzle.model(), Flattening::default()), 6 * seed)
                    .0;
        }
    }
    assert!(cuts.iter().all(|&cuts| cuts > 10), "{cuts:?}");
}

#[test]
fn a_leap_loses_no_solution() {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut leaps = 0;
    for _ in 0..60 {
        let mut term = || {
            let shapes = [
                "a",
                "b",
                "max(a, b)",
                "min(a, b + 2)",
                "2 * a - b",
                "abs(b - 5)",
                "(if c then a else b)",
            ];
            format!("{} + {}", shapes.choose(&mut random).unwrap(), random.random_range(0..3))
        };
        let text = format!(
            "var a, b in 0..5000; var c in bool\n{} <= {}\n{} < {}",
            term(),
            term(),
            term(),
            term()
        );
        let puzzle = crate::Puzzle::from_text(&text).unwrap();
        let flat = flatten(puzzle.model(), Flattening::default());
        let Some(mut creep) = Creep::new(&flat).filter(|_| !flat.is_refuted) else { continue };
        let mut narrowed = flat.clone();
        creep.pause(&narrowed, u32::MAX.into(), &mut 0);
        narrowed.variables.iter_mut().filter(|it| it.max > it.min + 9).for_each(|it| it.min += 1);
        let Some(leap) = creep.pause(&narrowed, u32::MAX.into(), &mut 0) else { continue };
        leaps += 1;
        let ends = || (0..12).chain(4990..=5000);
        for (a, b) in ends().flat_map(|a| ends().map(move |b| (a, b))) {
            let mut part = flat.clone();
            let codes =
                flat.vars().zip([a, b]).map(|(var, code)| crate::model::Fact::equal(var, code));
            codes
                .chain(leap.reason.facts.iter().copied())
                .chain([!leap.fact])
                .for_each(|fact| part.cut(fact));
            assert!(part.is_refuted || assignments(&part).is_empty(), "{text}");
        }
    }
    assert!(leaps > 5, "{leaps} leaps");
}
