//! Flattening and the backtracker together, against brute force on the written model.

use std::collections::BTreeMap;

use crate::analyse::{Flattening, flatten};
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::Circuit;
use crate::constraints::lex_less::LexLess;
use crate::constraints::ordered::Chain;
use crate::constraints::permutation::Permutation;
use crate::constraints::table::Table;
use crate::engine::csp::{Csp, Purpose, RestartingSearch, Settings};
use crate::engine::{Budget, Count, Meter, Reached, Tree};
use crate::model::random::{self, Maker};
use crate::model::{Comparison, Constraint, Evaluation, Flat, Model, Sense};

#[derive(Debug)]
struct OddSum;

impl Constraint for OddSum {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().fold(0, |all, value| all ^ value) & 1 == 1
    }
}

const MAKERS: &[Maker] = &[
    |_| AllDifferent.into(),
    |_| AllDifferent.into(),
    |_| OddSum.into(),
    |_| Circuit.into(),
    |_| Chain(Comparison::Less).into(),
    |length| LexLess { length: length / 2, allows_equal: false }.into(),
    |length| Permutation { length: length / 2 }.into(),
    |length| {
        Table::new(
            (0..20).map(|row| (0..length).map(|at| ((row * 7) >> at) % 4 - 1).collect()).collect(),
        )
        .into()
    },
];

fn agree(model: &Model, flat: &Flat, expected: &BTreeMap<Vec<i64>, i64>, seed: u64) {
    let (budget, mut evaluation) = (Budget::default(), Evaluation::default());
    let meter = &mut Meter::new(&budget);
    let answers = expected.keys().next().map_or(0, Vec::len);
    for purpose in [Purpose::First, Purpose::Count, Purpose::Sorted] {
        let csp = Csp::new(flat, &flat.selectors, Settings { purpose, seed }, &budget).unwrap();
        let (mut walker, mut listed, mut count) = (csp.walker(), Vec::new(), Count::ZERO);
        for task in 0..csp.tasks() {
            let mut found = |codes: &[i64]| {
                assert_eq!(model.broken_rules(codes, &mut evaluation).count(), 0, "seed {seed}");
                listed.push(codes[..answers].to_vec());
                Ok(())
            };
            walker.list(task, meter, &mut found).unwrap();
            walker.count(task, meter, &mut count).unwrap();
        }
        if purpose != Purpose::Sorted {
            listed.sort();
        }
        assert!(listed.iter().eq(expected.keys()), "seed {seed}, {purpose:?}");
        assert_eq!(count, expected.len().into(), "seed {seed}, {purpose:?}");
    }

    let (mut restarting, mut best) =
        (RestartingSearch::new(flat, &flat.selectors, seed, &budget).unwrap(), None);
    while restarting.search(u64::MAX, meter).unwrap() == Reached::Solution {
        best = restarting.objective();
        restarting.beat_latest();
    }
    let is_maximized = model.objective.as_ref().unwrap().sense == Sense::Maximize;
    let values = expected.values().copied();
    assert_eq!(best, if is_maximized { values.max() } else { values.min() }, "seed {seed}");
}

#[test]
fn random_models_have_the_solutions_that_brute_force_finds() {
    for seed in 0..150 {
        let model = random::model(seed, MAKERS);
        let flat = flatten(&model, Flattening { plain: seed % 7 == 0, selectors: seed % 5 == 0 });
        agree(&model, &flat, &random::solutions(&model), seed);
    }
}

#[test]
fn a_search_that_forgets_its_way_back_recomputes_it() {
    let budget = Budget::default();
    for seed in 0..300 {
        let flat = flatten(&random::model(seed, MAKERS), Flattening::default());
        let strategy = super::Strategy::first(flat, true);
        let solutions = |spare_entries: usize| {
            let (mut depth_first, mut all) = (strategy.depth_first(&budget).unwrap(), Vec::new());
            depth_first.spare_entries = spare_entries;
            let meter = &mut Meter::new(&budget);
            while depth_first.run(&strategy.flat, meter, u64::MAX, u64::MAX).unwrap()
                == Reached::Solution
            {
                depth_first.read(strategy.flat.written, all.push_mut(Vec::new()));
            }
            all
        };
        assert_eq!(solutions(seed as usize % 3), solutions(1 << 20), "seed {seed}");
    }
}
