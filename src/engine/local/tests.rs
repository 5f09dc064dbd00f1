use super::*;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::Circuit;
use crate::constraints::permutation::Permutation;
use crate::engine::Budget;
use crate::model::random::{self, Maker};
use crate::model::{Constraint, Evaluation};

/// A constraint with nothing but its definition.
#[derive(Debug)]
struct EvenSum;

impl Constraint for EvenSum {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().fold(0, |all, value| all ^ value) & 1 == 0
    }
}

const MAKERS: &[Maker] = &[
    |_| AllDifferent.into(),
    |_| EvenSum.into(),
    |_| Circuit.into(),
    |length| Permutation { length: length / 2 }.into(),
];

/// The objective as a number to make small, if the assignment keeps the rules.
fn cost(model: &Model, assignment: &[i64]) -> Option<i64> {
    let (objective, mut evaluation) = (model.objective.as_ref()?, Evaluation::default());
    let is_solution = model.broken_rules(assignment, &mut evaluation).next().is_none();
    is_solution.then(|| minimised(objective.sense, evaluation.value(objective.value)))
}

#[test]
fn the_circuit_agrees_with_the_model_after_every_move() {
    for seed in 0..400 {
        let model = random::model(seed, MAKERS);
        let mut local = Local::new(&model, seed, &Budget::default()).unwrap();
        for _ in 0..60 {
            let state = &local.state;
            let followed = state.objective().filter(|_| !state.breaks_a_rule());
            assert_eq!(followed, cost(&model, state.assignment()), "seed {seed}");
            if state.is_solved() {
                local.keep_solution();
            }
            if local.is_finished() {
                break;
            }
            local.try_a_move();
        }
    }
}

#[test]
fn it_reaches_the_best_solution_of_small_models() {
    let budget = Budget::default();
    for seed in 0..400 {
        let model = random::model(seed, MAKERS);
        let sense = model.objective.as_ref().unwrap().sense;
        let least =
            random::solutions(&model).into_values().map(|value| minimised(sense, value)).min();
        let mut local = Local::new(&model, seed, &Budget::default()).unwrap();
        let mut costs = (0..2_000).map(|_| {
            local.run(1_000, &mut Meter::new(&budget)).unwrap();
            local.best().map(|best| cost(&model, best).expect("a solution"))
        });
        assert!(costs.any(|cost| cost == least), "seed {seed}");
    }
}
