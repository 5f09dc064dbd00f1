//! Holds each driver against brute force, on random flat models that reach every encoding.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Lister, Optimiser, Outcome, Session};
use crate::constraints::all_different::AllDifferent;
use crate::constraints::count::Count;
use crate::constraints::equal::Equal;
use crate::constraints::extreme::Extreme;
use crate::constraints::linear::Linear;
use crate::constraints::pairs::Pairs;
use crate::constraints::table::Table;
use crate::engine::{Budget, Meter};
use crate::model::{
    Constraint, Fact, Flat, FlatObjective, FlatRole, Posted, Relation, Sense, SharedConstraint,
    Snapshot, Var, View,
};

/// A constraint with only its definition.
#[derive(Debug)]
struct Scrambled(i64);

impl Constraint for Scrambled {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().fold(self.0, |hash, value| (hash * 31 + value.rem_euclid(97)) % 101) % 4 != 0
    }
}

struct Sample {
    flat: Flat,
    /// The codes that each variable could have. Clauses keep a wide one to a few.
    codes: Vec<Vec<i64>>,
    rng: Pcg64Mcg,
}

impl Sample {
    fn new(seed: u64) -> Self {
        let mut sample =
            Self { flat: Flat::default(), codes: vec![], rng: Pcg64Mcg::seed_from_u64(seed) };
        (0..sample.rng.random_range(2..=5)).for_each(|_| sample.add_variable());
        sample.flat.written = sample.codes.len();
        for _ in 0..sample.rng.random_range(0..4) {
            let facts = sample.facts(2..4);
            sample.flat.add_clause(facts, 0);
        }
        (0..sample.rng.random_range(1..4)).for_each(|_| sample.add_constraint());
        sample
    }

    fn add_variable(&mut self) {
        let role = if self.rng.random_bool(0.25) { FlatRole::Helper } else { FlatRole::Answer };
        let min = self.rng.random_range(-2..2);
        let span = [1, 1, 2, 3, 4, 5, 300, 3000][self.rng.random_range(0..8)];
        let var = self.flat.add_variable(min, min + span, role);
        if span > 5 {
            self.flat
                .add_clause([Fact::at_most(var, min + 2), Fact::at_least(var, min + span - 1)], 0);
        }
        if self.rng.random_bool(0.3) {
            self.flat.cut(Fact::unequal(var, min + 1));
        }
        self.codes.push(
            (min..=min + span).filter(|code| code - min < 5 || min + span - code < 2).collect(),
        );
    }

    fn var(&mut self) -> Var {
        Var(self.rng.random_range(0..self.codes.len() as u32))
    }

    fn fact(&mut self) -> Fact {
        use Relation::*;
        let var = self.var();
        let codes = &self.codes[var.index()];
        let value = codes[self.rng.random_range(0..codes.len())];
        Fact { var, relation: [Equal, Unequal, AtLeast, Below][self.rng.random_range(0..4)], value }
    }

    fn facts(&mut self, count: std::ops::Range<usize>) -> Vec<Fact> {
        (0..self.rng.random_range(count)).map(|_| self.fact()).collect()
    }

    fn affine(&mut self) -> View {
        let scale = [1, 1, 1, -1, 2][self.rng.random_range(0..5)];
        View::Affine { var: self.var(), scale, offset: self.rng.random_range(-1..2) }
    }

    /// A table of values below `limit`, or a fact for a wide variable.
    fn table(&mut self, limit: i64) -> View {
        let var = self.var();
        let (first, last) = (self.flat.min(var), self.flat.max(var));
        if last - first > 5 {
            return View::Fact(self.fact());
        }
        View::Table {
            var,
            first,
            table: (first..=last).map(|_| self.rng.random_range(0..limit)).collect(),
        }
    }

    fn view(&mut self) -> View {
        match self.rng.random_range(0..10) {
            0 => View::Constant(self.rng.random_range(0..3)),
            1 => View::Fact(self.fact()),
            2 | 3 => self.table(4),
            _ => self.affine(),
        }
    }

    fn add_constraint(&mut self) {
        let arity = self.rng.random_range(2..5);
        let mut scope: Vec<View> = (0..arity).map(|_| self.view()).collect();
        let mut draw = |low: i64, high: i64| self.rng.random_range(low..high);
        let constraint: SharedConstraint = match draw(0, 8) {
            0 => AllDifferent.into(),
            1 => Scrambled(draw(0, 100)).into(),
            2 => Extreme::Greatest.into(),
            3 => Table::new((0..60).map(|_| (0..arity).map(|_| draw(-1, 4)).collect()).collect())
                .into(),
            4 => {
                let (scales, least) = (
                    (0..arity).map(|_| [-2, -1, 1, 3][draw(0, 4) as usize]).collect(),
                    draw(-4, 4),
                );
                Linear { scales, least: least.into(), most: (least + draw(0, 3).pow(3)).into() }
                    .into()
            }
            6 => {
                let rows = (0..7).map(|_| (draw(0, 128) | draw(0, 128)) as u64).collect();
                scope.truncate(2);
                Pairs::new([-2, -2], rows).into()
            }
            5 => {
                scope.truncate(2);
                Equal.into()
            }
            _ => {
                let (length, least) = (draw(2, 9), draw(0, 4) as u32);
                let most = least + draw(0, 3) as u32;
                let condition =
                    |at| if at % 4 == 3 { self.table(2) } else { View::Fact(self.fact()) };
                scope = (0..length).map(condition).collect();
                Count { least, most }.into()
            }
        };
        let guard = self.rng.random_bool(0.4).then(|| self.fact());
        self.flat.constraints.push(Posted { constraint, scope, guard, rule: 0 });
    }

    fn brute_force(&self) -> Vec<Vec<i64>> {
        let mut all = vec![Vec::new()];
        for codes in &self.codes {
            let longer = |start: &Vec<i64>| {
                codes.iter().map(|&c| [start, &[c][..]].concat()).collect::<Vec<_>>()
            };
            all = all.iter().flat_map(longer).collect();
        }
        all.retain(|assignment| self.flat.holds(assignment));
        all
    }

    fn answers(&self, assignment: &[i64]) -> Vec<i64> {
        let answers = self.flat.vars().filter(|&var| self.flat.role(var) == FlatRole::Answer);
        answers.map(|var| assignment[var.index()]).collect()
    }
}

fn all_hold(facts: &[Fact], assignment: &[i64]) -> bool {
    facts.iter().all(|fact| fact.holds(assignment[fact.var.index()]))
}

/// Lists in spells of `spell` work.
fn list(flat: &Flat, clues: &[Fact], spell: u64) -> Vec<Vec<i64>> {
    let (budget, mut found) = (Budget::default(), Vec::new());
    let (mut lister, mut meter) = (Lister::new(flat, clues), Meter::new(&budget));
    loop {
        match lister.next(lister.work().saturating_add(spell), &mut meter).unwrap() {
            Outcome::Solved => found.push(lister.assignment().to_vec()),
            Outcome::Paused => {}
            Outcome::Refuted => return found,
        }
    }
}

fn optimum(flat: &Flat, objective: &FlatObjective) -> (Option<i64>, usize) {
    let (budget, mut best, mut steps) = (Budget::default(), None, 0);
    let (mut optimiser, mut meter) = (Optimiser::new(flat, objective, &[]), Meter::new(&budget));
    loop {
        match optimiser.improve(optimiser.work() + 50, &mut meter).unwrap() {
            Outcome::Solved => {
                assert!(flat.holds(optimiser.assignment()));
                (best, steps) = (Some(objective.value.under(optimiser.assignment())), steps + 1);
            }
            Outcome::Paused => {}
            Outcome::Refuted => return (best, steps),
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
