//! Flat models for tests: random linear ones, and the solutions of any by brute force.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::linear::{Linear, sum_bounds};
use crate::model::{Fact, Flat, FlatObjective, FlatRole, Form, Posted, Sense, Snapshot, Var, View};

/// Every assignment that a flat model allows, in order. A variable with many codes is bisected, and a
/// part of it dropped if a sum's bounds rule that out; so it must be tied to the others.
pub(crate) fn assignments(flat: &Flat) -> Vec<Vec<i64>> {
    fn extend(flat: &Flat, domains: Flat, found: &mut Vec<Vec<i64>>) {
        let is_hopeless = |posted: &Posted| {
            let values: Option<Vec<i64>> =
                posted.scope.iter().map(|view| view.value(&domains)).collect();
            posted.guard.is_none_or(|guard| domains.is_true(guard))
                && match (values, posted.as_sum()) {
                    (Some(values), _) => !posted.constraint.holds(&values),
                    (_, Some((scales, least, most))) => {
                        let terms = || scales.iter().map(|&it| i128::from(it)).zip(&posted.scope);
                        let ends = |(scale, view): (i128, &View)| {
                            [view.min(&domains), view.max(&domains)]
                                .map(|it| scale * i128::from(it))
                        };
                        let sum = |pick: fn(i128, i128) -> i128| {
                            terms().map(ends).map(|[a, b]| pick(a, b)).fold(0, i128::wrapping_add)
                        };
                        sum(i128::min) > most || sum(i128::max) < least
                    }
                    (_, None) => is_wrong_result(posted, &domains),
                }
        };
        let is_false = |clause: &[Fact]| clause.iter().all(|&fact| domains.is_false(fact));
        if domains.is_refuted
            || flat.clauses.iter().any(is_false)
            || flat.constraints.iter().any(is_hopeless)
        {
            return;
        }
        let Some(var) = flat.vars().find(|&var| domains.value(var).is_none()) else {
            return found.push(flat.vars().map(|var| domains.min(var)).collect());
        };
        let half = Fact::at_most(
            var,
            domains.min(var).midpoint(domains.max(var)).min(domains.max(var) - 1),
        );
        for half in [half, !half] {
            let mut part = domains.clone();
            part.cut(half);
            extend(flat, part, found);
        }
    }
    let mut found = Vec::new();
    extend(
        flat,
        Flat { variables: flat.variables.clone(), is_refuted: flat.is_refuted, ..Flat::default() },
        &mut found,
    );
    found
}

/// Whether [`assignments`] is quick. It may have to go through the codes of a defined variable.
pub(crate) fn is_small(flat: &Flat) -> bool {
    let written: u64 = flat.vars().take(flat.written).map(|var| flat.size(var)).product();
    written <= 256 && flat.variables.len() <= 24 && flat.vars().all(|var| flat.size(var) <= 256)
}

/// Whether a function's operands are fixed, and its result cannot be their value.
fn is_wrong_result(posted: &Posted, domains: &Flat) -> bool {
    let Some((result, operands)) = posted.scope.split_last() else { return false };
    let Some(values) = operands.iter().map(|it| it.value(domains)).collect::<Option<Vec<i64>>>()
    else {
        return false;
    };
    let value = match posted.constraint.form() {
        Form::Arithmetic(operation) => operation.apply(values[0], values[1]),
        Form::Abs => values[0].checked_abs(),
        Form::Least => values.iter().copied().min(),
        Form::Greatest => values.iter().copied().max(),
        Form::Element { first } => {
            values.get((values[0].wrapping_sub(first) as usize).wrapping_add(1)).copied()
        }
        _ => return false,
    };
    value.is_none_or(|value| !result.contains(domains, value))
}

/// Knapsacks, equations and clauses over a few small variables, with an objective that is a sum. One
/// in four has coefficients near the limits of 64 bits.
pub(crate) fn linear_model(seed: u64) -> Flat {
    let (mut random, mut flat) = (Pcg64Mcg::seed_from_u64(seed), Flat::default());
    for _ in 0..random.random_range(4..=7) {
        let (min, max) =
            *[(0, 1), (0, 1), (0, 1), (0, 1), (-1, 2), (3, 5)].choose(&mut random).unwrap();
        flat.add_variable(min, max, FlatRole::Answer);
    }
    let vars: Vec<Var> = flat.vars().collect();
    flat.written = vars.len();
    let largest = if seed % 4 == 3 {
        *[1 << 40, 1 << 58, i64::MAX].choose(&mut random).unwrap()
    } else {
        1 + (seed % 3 * 9) as i64
    };
    let fact = |random: &mut Pcg64Mcg, flat: &Flat| {
        let var = *vars.choose(random).unwrap();
        Fact::at_least(var, flat.max(var)).is(random.random_ratio(1, 4))
    };
    for _ in 0..random.random_range(0..7) {
        flat.add_clause([fact(&mut random, &flat), fact(&mut random, &flat)], 0);
    }
    for _ in 0..random.random_range(1..4) {
        let scope: Vec<View> =
            vars.iter().filter(|_| random.random_ratio(3, 4)).map(|&var| var.into()).collect();
        let scales: Vec<i64> =
            scope.iter().map(|_| random.random_range(-largest / 3..=largest)).collect();
        let middle = scales.iter().zip(&scope).map(|(&scale, view)| {
            i128::from(scale) * i128::from(random.random_range(view.min(&flat)..=view.max(&flat)))
        });
        let (middle, (low, high)): (i128, _) = (middle.sum(), sum_bounds(&flat, &scales, &scope));
        let (least, most) = *[(low, middle), (low, middle + 1), (middle, high), (middle, middle)]
            .choose(&mut random)
            .unwrap();
        let guard = random.random_ratio(1, 5).then(|| fact(&mut random, &flat));
        flat.constraints.push(Posted {
            constraint: Linear { scales, least, most }.into(),
            scope,
            guard,
            rule: 0,
        });
    }
    let mut scope: Vec<View> = vars.iter().map(|&var| var.into()).collect();
    let mut scales: Vec<i64> =
        vars.iter().map(|_| random.random_range(-1..=largest.min(1 << 56))).collect();
    let (low, high) = sum_bounds(&flat, &scales, &scope);
    let total = flat.add_variable(low as i64, high as i64, FlatRole::Defined);
    scope.push(total.into());
    scales.push(-1);
    flat.post(Linear { scales, least: 0, most: 0 }, scope, 0);
    let sense = if random.random_ratio(1, 4) { Sense::Minimize } else { Sense::Maximize };
    flat.objective = Some(FlatObjective { sense, value: total.into() });
    flat
}
