//! Small random models, and their solutions by brute force, for the tests of every engine.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{
    Arithmetic, Comparison, Domain, Evaluation, Expr, Model, Objective, Origin, Role, Rule, Sense,
    SharedConstraint, Var, Variable,
};

/// Makes a constraint for a scope of this length.
pub(crate) type Maker = fn(usize) -> SharedConstraint;

struct Writer<'a> {
    model: Model,
    random: Pcg64Mcg,
    makers: &'a [Maker],
    /// What has been written so far, to be used again.
    numbers: Vec<Expr>,
    conditions: Vec<Expr>,
}

/// It has helpers if `seed` is odd, and always an objective. The answers come first.
pub(crate) fn model(seed: u64, makers: &[Maker]) -> Model {
    let random = Pcg64Mcg::seed_from_u64(seed);
    let mut writer = Writer {
        model: Model::default(),
        random,
        makers,
        numbers: Vec::new(),
        conditions: vec![Expr::TRUE],
    };
    let (count, kind) = (writer.random.random_range(2..=4_u32), writer.random.random_range(0..8));
    for index in 0..if kind == 0 { 2 * count } else { count } {
        let min = writer.random.random_range(-2..=1);
        let (min, max) = match (kind, index) {
            (0, _) => (0, 1),
            (1, 0) if count < 4 => (-140, 140),
            (2, 1) => (i64::MAX - 3, i64::MAX),
            (3, 1) => (i64::MIN, i64::MIN + 2),
            _ => (min, min + writer.random.random_range(1..=4)),
        };
        let role = if seed % 2 == 1 && index >= count / 2 { Role::Helper } else { Role::Answer };
        writer.model.variables.push(Variable { domain: Domain::Interval { min, max }, role });
        writer.numbers.push(writer.model.exprs.variable(Var(index), (min, max)));
    }
    for _ in 0..writer.random.random_range(1..=3) {
        let depth = writer.random.random_range(1..=3);
        let condition = writer.condition(depth);
        writer.model.rules.push(Rule { condition, origin: Origin::default() });
    }
    let sense = if writer.random.random() { Sense::Minimize } else { Sense::Maximize };
    writer.model.objective =
        Some(Objective { sense, value: writer.number(2), origin: Origin::default() });
    writer.model
}

/// The answers of each solution, in order, with the best objective that its helpers allow.
pub(crate) fn solutions(model: &Model) -> BTreeMap<Vec<i64>, i64> {
    let bounds: Vec<_> = model.variables.iter().map(|variable| variable.domain.bounds()).collect();
    let answers = model.variables.iter().filter(|variable| variable.role == Role::Answer).count();
    let mut codes: Vec<i64> = bounds.iter().map(|bounds| bounds.0).collect();
    let (mut found, mut evaluation) = (BTreeMap::new(), Evaluation::default());
    loop {
        if model.broken_rules(&codes, &mut evaluation).next().is_none() {
            let value =
                model.objective.as_ref().map_or(0, |objective| evaluation.value(objective.value));
            let best = found.entry(codes[..answers].to_vec()).or_insert(value);
            let is_maximized = model
                .objective
                .as_ref()
                .is_some_and(|objective| objective.sense == Sense::Maximize);
            *best = if is_maximized { value.max(*best) } else { value.min(*best) };
        }
        let Some(at) = (0..codes.len()).rfind(|&at| codes[at] < bounds[at].1) else { return found };
        codes[at] += 1;
        (at + 1..codes.len()).for_each(|later| codes[later] = bounds[later].0);
    }
}

impl Writer<'_> {
    fn several(&mut self, make: fn(&mut Self, u32) -> Expr, depth: u32) -> Vec<Expr> {
        (0..self.random.random_range(2..=4)).map(|_| make(self, depth)).collect()
    }

    fn number(&mut self, depth: u32) -> Expr {
        let depth = self.random.random_range(0..=depth);
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.random_range(0..6) {
                0 => self.model.exprs.constant(self.random.random_range(-2..=4)),
                1 => *self.numbers.choose(&mut self.random).unwrap(),
                _ => *self.numbers[..self.model.variables.len()].choose(&mut self.random).unwrap(),
            };
        };
        let (a, all) = (self.number(depth), self.several(Self::number, depth));
        let (min, max) = self.model.exprs.bounds(a);
        let made = match self.random.random_range(0..12) {
            0..=2 => {
                let scales = [1, 1, 1, 1, -1, -1, -1, 2, -3, i64::MIN / 4];
                let terms: Vec<_> = all
                    .iter()
                    .map(|&term| (*scales.choose(&mut self.random).unwrap(), term))
                    .collect();
                self.model.exprs.linear(terms, self.random.random_range(-1..=1)).ok()
            }
            3 => self
                .model
                .exprs
                .linear([(1, a), (-1, all[0])], 0)
                .and_then(|gap| self.model.exprs.abs(gap))
                .ok(),
            4 | 5 => {
                let ops = [
                    Arithmetic::Product,
                    Arithmetic::Quotient,
                    Arithmetic::Remainder,
                    Arithmetic::Power,
                ];
                self.model.exprs.arithmetic(*ops.choose(&mut self.random).unwrap(), a, all[0]).ok()
            }
            6 => Some(if self.random.random() {
                self.model.exprs.min(all)
            } else {
                self.model.exprs.max(all)
            }),
            7 if max.abs_diff(min) < 300 => {
                let table = (min..=max).map(|_| self.random.random_range(0..4)).collect();
                Some(self.model.exprs.lookup(a, table))
            }
            8 if max.abs_diff(min) < 8 => {
                let options = (min..=max).map(|_| self.number(depth)).collect();
                Some(self.model.exprs.element(a, options))
            }
            9 | 10 => {
                let conditions = self.several(Self::condition, depth);
                self.model
                    .exprs
                    .linear(conditions.into_iter().map(|condition| (1, condition)), 0)
                    .ok()
            }
            _ => Some(self.condition(depth)),
        };
        *self.numbers.push_mut(made.unwrap_or(a))
    }

    fn condition(&mut self, depth: u32) -> Expr {
        let inner = depth.saturating_sub(1);
        let made = match self.random.random_range(0..if depth == 0 { 6 } else { 13 }) {
            0 => *self.conditions.choose(&mut self.random).unwrap(),
            6 => {
                let negated = self.condition(inner);
                self.model.exprs.not(negated)
            }
            choice @ 7..=9 => {
                let parts = self.several(Self::condition, inner);
                if choice == 7 { self.model.exprs.all(parts) } else { self.model.exprs.any(parts) }
            }
            10 => {
                let (a, b) = (self.condition(inner), self.condition(inner));
                self.model.exprs.compare(Comparison::Equal, a, b)
            }
            11 | 12 if !self.makers.is_empty() => {
                let scope = self.several(Self::number, inner);
                self.model
                    .exprs
                    .holds(self.makers.choose(&mut self.random).unwrap()(scope.len()), scope)
            }
            _ => {
                let all =
                    [Comparison::Equal, Comparison::Unequal, Comparison::Less, Comparison::AtMost];
                let (a, b) = (self.number(depth), self.number(depth));
                self.model.exprs.compare(*all.choose(&mut self.random).unwrap(), a, b)
            }
        };
        *self.conditions.push_mut(made)
    }
}
