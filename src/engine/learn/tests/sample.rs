//! Small random flat models, with every kind of view, guard and encoding.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::constraints::all_different::AllDifferent;
use crate::constraints::count::Count;
use crate::constraints::equal::Equal;
use crate::constraints::extreme::Extreme;
use crate::constraints::linear::Linear;
use crate::constraints::pairs::Pairs;
use crate::constraints::table::Table;
use crate::model::{
    Boxed, Cell, Constraint, Domains, Event, Fact, Flat, FlatRole, Narrowed, Posted, Priority,
    Propagator, Reason, Relation, Setup, SharedConstraint, Snapshot, Var, View,
};

/// The sum is odd. Its propagator is deferred, and goes wrong if it misses any change.
#[derive(Debug)]
pub(super) struct CostlyParity;

impl Constraint for CostlyParity {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().fold(0, |all, value| all ^ value) & 1 == 1
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        (0..).zip(scope).for_each(|(tag, view)| setup.track(view, Event::Fixed, tag));
        setup.priority = Priority::Costly;
        Some(Box::new(Tally { scope: scope.to_vec(), fixed: setup.new_cells([0]) }))
    }
}

struct Tally {
    scope: Vec<View>,
    fixed: Cell,
}

impl<D: Domains> Propagator<D> for Tally {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        let news = changed.iter().filter(|&&tag| self.scope[tag as usize].value(d).is_some());
        let fixed = news.fold(d.cell(self.fixed), |all, tag| all | 1 << tag);
        d.set_cell(self.fixed, fixed);
        let values: Vec<i64> = self.scope.iter().map(|view| view.min(d)).collect();
        let is_broken = fixed.count_ones() as usize == values.len() && !CostlyParity.holds(&values);
        d.post_lazily(Fact::constant(!is_broken), 0)
    }

    fn explain(&mut self, _: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        reason.domains(then, &self.scope);
    }
}

/// A constraint with only its definition.
#[derive(Debug)]
struct Scrambled(i64);

impl Constraint for Scrambled {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().fold(self.0, |hash, value| (hash * 31 + value.rem_euclid(97)) % 101) % 4 != 0
    }
}

pub(super) struct Sample {
    pub flat: Flat,
    /// The codes that each variable could have. Clauses keep a wide one to a few.
    codes: Vec<Vec<i64>>,
    rng: Pcg64Mcg,
}

impl Sample {
    pub(super) fn new(seed: u64) -> Self {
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

    pub(super) fn facts(&mut self, count: std::ops::Range<usize>) -> Vec<Fact> {
        (0..self.rng.random_range(count)).map(|_| self.fact()).collect()
    }

    pub(super) fn affine(&mut self) -> View {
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
        let constraint: SharedConstraint = match draw(0, 10) {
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
            7 => CostlyParity.into(),
            8 => {
                let least = draw(-2, 8).into();
                let sum =
                    Linear { scales: vec![1; 2], least, most: least + i128::from(draw(0, 3)) };
                scope = vec![self.var().into(), self.var().into()];
                let constraint = AllDifferent.into();
                self.flat.constraints.push(Posted {
                    constraint,
                    scope: scope.clone(),
                    guard: None,
                    rule: 0,
                });
                sum.into()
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

    pub(super) fn brute_force(&self) -> Vec<Vec<i64>> {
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

    pub(super) fn answers(&self, assignment: &[i64]) -> Vec<i64> {
        let answers = self.flat.vars().filter(|&var| self.flat.role(var) == FlatRole::Answer);
        answers.map(|var| assignment[var.index()]).collect()
    }
}
