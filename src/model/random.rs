//! Small random models, and their solutions by brute force, for the tests of every engine.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{
    Fact, Flat, FlatObjective, FlatRole, Form, Posted, Snapshot, View,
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

/// Every assignment that a flat model allows, in order. A variable with many codes is bisected, and a
/// part of it dropped if a sum's bounds rule that out; so it must be tied to the others.
pub(crate) fn assignments(flat: &Flat) -> Vec<Vec<i64>> {
    fn extend(flat: &Flat, domains: Flat, found: &mut Vec<Vec<i64>>) {
        let is_hopeless = |posted: &Posted| {
            let values: Option<Vec<i64>> = posted.scope.iter().map(|view| view.value(&domains)).collect();
            posted.guard.is_none_or(|guard| domains.is_true(guard))
                && match (values, posted.as_sum()) {
                    (Some(values), _) => !posted.constraint.holds(&values),
                    (_, Some((scales, least, most))) => {
                        let terms = || scales.iter().map(|&it| i128::from(it)).zip(&posted.scope);
                        let ends = |(scale, view): (i128, &View)| [view.min(&domains), view.max(&domains)].map(|it| scale * i128::from(it));
                        let sum = |pick: fn(i128, i128) -> i128| terms().map(ends).map(|[a, b]| pick(a, b)).fold(0, i128::wrapping_add);
                        sum(i128::min) > most || sum(i128::max) < least
                    }
                    (_, None) => is_wrong_result(posted, &domains),
                }
        };
        let is_false = |clause: &[Fact]| clause.iter().all(|&fact| domains.is_false(fact));
        if domains.is_refuted || flat.clauses.iter().any(is_false) || flat.constraints.iter().any(is_hopeless) {
            return;
        }
        let Some(var) = flat.vars().find(|&var| domains.value(var).is_none()) else {
            return found.push(flat.vars().map(|var| domains.min(var)).collect());
        };
        let half = Fact::at_most(var, domains.min(var).midpoint(domains.max(var)).min(domains.max(var) - 1));
        for half in [half, !half] {
            let mut part = domains.clone();
            part.cut(half);
            extend(flat, part, found);
        }
    }
    let mut found = Vec::new();
    extend(flat, Flat { variables: flat.variables.clone(), is_refuted: flat.is_refuted, ..Flat::default() }, &mut found);
    found
}

/// Whether a function's operands are fixed, and its result cannot be their value.
fn is_wrong_result(posted: &Posted, domains: &Flat) -> bool {
    let Some((result, operands)) = posted.scope.split_last() else { return false };
    let Some(values) = operands.iter().map(|it| it.value(domains)).collect::<Option<Vec<i64>>>() else {
        return false;
    };
    let value = match posted.constraint.form() {
        Form::Arithmetic(operation) => operation.apply(values[0], values[1]),
        Form::Abs => values[0].checked_abs(),
        Form::Least => values.iter().copied().min(),
        Form::Greatest => values.iter().copied().max(),
        Form::Element { first } => values.get((values[0].wrapping_sub(first) as usize).wrapping_add(1)).copied(),
        _ => return false,
    };
    value.is_none_or(|value| !result.contains(domains, value))
}

/// Knapsacks, equations and clauses over a few small variables, with an objective that is a sum. One
/// in four has coefficients near the limits of 64 bits.
pub(crate) fn linear_model(seed: u64) -> Flat {
    use crate::constraints::linear::{Linear, sum_bounds};

    let (mut random, mut flat) = (Pcg64Mcg::seed_from_u64(seed), Flat::default());
    for _ in 0..random.random_range(4..=7) {
        let (min, max) = *[(0, 1), (0, 1), (0, 1), (0, 1), (-1, 2), (3, 5)].choose(&mut random).unwrap();
        flat.add_variable(min, max, FlatRole::Answer);
    }
    let vars: Vec<Var> = flat.vars().collect();
    flat.written = vars.len();
    let largest = if seed % 4 == 3 { *[1 << 40, 1 << 58, i64::MAX].choose(&mut random).unwrap() } else { 1 + (seed % 3 * 9) as i64 };
    let fact = |random: &mut Pcg64Mcg, flat: &Flat| {
        let var = *vars.choose(random).unwrap();
        Fact::at_least(var, flat.max(var)).is(random.random_ratio(1, 4))
    };
    for _ in 0..random.random_range(0..7) {
        flat.add_clause([fact(&mut random, &flat), fact(&mut random, &flat)], 0);
    }
    for _ in 0..random.random_range(1..4) {
        let scope: Vec<View> = vars.iter().filter(|_| random.random_ratio(3, 4)).map(|&var| var.into()).collect();
        let scales: Vec<i64> = scope.iter().map(|_| random.random_range(-largest / 3..=largest)).collect();
        let middle = scales.iter().zip(&scope).map(|(&scale, view)| {
            i128::from(scale) * i128::from(random.random_range(view.min(&flat)..=view.max(&flat)))
        });
        let (middle, (low, high)): (i128, _) = (middle.sum(), sum_bounds(&flat, &scales, &scope));
        let (least, most) = *[(low, middle), (low, middle + 1), (middle, high), (middle, middle)].choose(&mut random).unwrap();
        let guard = random.random_ratio(1, 5).then(|| fact(&mut random, &flat));
        flat.constraints.push(Posted { constraint: Linear { scales, least, most }.into(), scope, guard, rule: 0 });
    }
    let mut scope: Vec<View> = vars.iter().map(|&var| var.into()).collect();
    let mut scales: Vec<i64> = vars.iter().map(|_| random.random_range(-1..=largest.min(1 << 56))).collect();
    let (low, high) = sum_bounds(&flat, &scales, &scope);
    let total = flat.add_variable(low as i64, high as i64, FlatRole::Defined);
    scope.push(total.into());
    scales.push(-1);
    flat.post(Linear { scales, least: 0, most: 0 }, scope, 0);
    let sense = if random.random_ratio(1, 4) { Sense::Minimize } else { Sense::Maximize };
    flat.objective = Some(FlatObjective { sense, value: total.into() });
    flat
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
