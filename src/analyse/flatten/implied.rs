//! Consequences of several constraints together, which no one propagator would see.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::constraints::linear::{Linear, sum_bounds};
use crate::model::{Fact, Flat, Form, Posted, Relation, Sense, Snapshot, Var, View};

/// A variable is looked for in at most this many `all_different`s.
const MOST_MEMBERSHIPS: usize = 8;
/// At most this many limits, on sums of at most this many terms, are priced.
const MOST_LIMITS: usize = 32;
const MOST_PRICED_TERMS: usize = 5_000;
/// Prices are rounded to multiples of one over this.
const PRICE_UNIT: f64 = 256.0;

/// The difference of two members of an `all_different` is not 0.
pub(super) fn cut_zero_differences(flat: &mut Flat, sums: &FxHashMap<Vec<(i64, View)>, Var>) {
    let mut memberships: FxHashMap<&View, Vec<usize>> = FxHashMap::default();
    for (index, posted) in flat.constraints.iter().enumerate().filter(|_| !sums.is_empty()) {
        if posted.certain_form() == Form::AllDifferent {
            for view in &posted.scope {
                let all = memberships.entry(view).or_default();
                all.extend((all.len() < MOST_MEMBERSHIPS).then_some(index));
            }
        }
    }
    let differ = |a: &View, b: &View| {
        memberships
            .get(a)
            .zip(memberships.get(b))
            .is_some_and(|(a, b)| a.iter().any(|index| b.contains(index)))
    };
    let cuts = sums
        .iter()
        .filter(|(terms, _)| matches!(&terms[..], [(1, a), (-1, b)] if a != b && differ(a, b)));
    let cuts: Vec<Fact> = cuts.map(|(_, &var)| Fact::unequal(var, 0)).collect();
    cuts.into_iter().for_each(|fact| flat.cut(fact));
}

/// A sum of bare variables that is at most `most`.
struct Limit {
    terms: Vec<(Var, i64)>,
    most: i128,
}

/// The limits that a constraint sets from above and from below, if it is a sum of bare variables.
fn limits(flat: &Flat, posted: &Posted) -> Option<[Option<Limit>; 2]> {
    let (scales, views, least, most) = as_sum(flat, posted)?;
    let bare = |view: &View| view.var().filter(|&var| *view == var.into());
    let vars: Vec<Var> = views.iter().map(bare).collect::<Option<_>>()?;
    let (low, high) = sum_bounds(flat, &scales, &views);
    let is_small = scales.iter().all(|scale| scale.unsigned_abs() < 1 << 30)
        && low.abs().max(high.abs()) < 1 << 40;
    let limit = |sign: i64, most| Limit {
        terms: vars.iter().zip(&scales).map(|(&var, scale)| (var, sign * scale)).collect(),
        most,
    };
    is_small
        .then(|| [(most < high).then(|| limit(1, most)), (least > low).then(|| limit(-1, -least))])
}

fn as_sum(flat: &Flat, posted: &Posted) -> Option<(Vec<i64>, Vec<View>, i128, i128)> {
    (3..=MOST_PRICED_TERMS).contains(&posted.scope.len()).then_some(())?;
    let (least, most) = match posted.certain_form() {
        Form::Sum { scales, least, most } => {
            return Some((scales.to_vec(), posted.scope.clone(), least, most));
        }
        Form::Count { least, most } => (least, most),
        _ => return None,
    };
    let indicator = |view: &View| match *view {
        View::Fact(Fact { var, relation: Relation::AtLeast, value: 1 })
            if (flat.min(var), flat.max(var)) == (0, 1) =>
        {
            Some(var.into())
        }
        _ => None,
    };
    let views = posted.scope.iter().map(indicator).collect::<Option<Vec<View>>>()?;
    Some((vec![1; views.len()], views, least.into(), most.into()))
}

/// Where the objective is a sum, and other sums limit its variables, adds the objective's equation
/// to multiples of those limits. Any multiples give a true rule. Those that a linear program would
/// choose give one that bounds the objective tightly, and says what each choice costs.
pub(super) fn price_limits(flat: &mut Flat) -> Option<()> {
    let objective = flat.objective.as_ref()?;
    let View::Affine { var: total, scale, .. } = objective.value else { return None };
    let is_definition = |posted: &&Posted| {
        posted.scope.last() == Some(&total.into()) && total.index() >= flat.written
    };
    let definition = flat
        .constraints
        .iter()
        .find(is_definition)
        .filter(|posted| matches!(posted.constraint.form(), Form::Sum { .. }))?;
    // With the definition read as `gain - terms <= 0`, each term's scale is what it costs to lower.
    let wants_high = (objective.sense == Sense::Maximize) == (scale > 0);
    let gain = limits(flat, definition)?
        .into_iter()
        .flatten()
        .find(|limit| limit.terms.last().is_some_and(|last| (last.1 > 0) == wants_high))?;
    let mut costs: FxHashMap<Var, f64> =
        gain.terms.iter().map(|&(var, scale)| (var, scale as f64)).collect();
    costs.remove(&total);
    let is_within = |limit: &Limit| limit.terms.iter().all(|(var, _)| costs.contains_key(var));
    let all = flat.constraints.iter().filter_map(|posted| limits(flat, posted)).flatten().flatten();
    let limits: Vec<Limit> = all.filter(is_within).take(MOST_LIMITS).collect();

    let mut prices = vec![0.0; limits.len()];
    for round in 0..if limits.len() == 1 { 1 } else { 24 } {
        for (limit, price) in limits.iter().zip(&mut prices) {
            let add = |costs: &mut FxHashMap<Var, f64>, price: f64| {
                limit.terms.iter().for_each(|&(var, scale)| {
                    *costs.entry(var).or_default() += price * scale as f64
                });
            };
            add(&mut costs, -*price);
            // Short early steps keep the first limit from taking all the price.
            let step =
                if limits.len() == 1 || round >= 16 { 1.0 } else { 1.0 / limits.len() as f64 };
            *price += step * (best_price(flat, limit, &costs) - *price);
            add(&mut costs, *price);
        }
    }
    let multiples: Vec<i64> =
        prices.iter().map(|price| (price * PRICE_UNIT).round().min(1e7) as i64).collect();
    multiples.iter().any(|&multiple| multiple > 0).then_some(())?;
    let (mut scales, mut most) = (BTreeMap::<Var, i64>::new(), 0);
    for (limit, multiple) in limits.iter().zip(multiples).chain([(&gain, PRICE_UNIT as i64)]) {
        limit
            .terms
            .iter()
            .for_each(|&(var, scale)| *scales.entry(var).or_default() += multiple * scale);
        most += i128::from(multiple) * limit.most;
    }
    scales.retain(|_, scale| *scale != 0);
    let (scope, scales): (Vec<View>, Vec<i64>) =
        scales.into_iter().map(|(var, scale)| (var.into(), scale)).unzip();
    let least = sum_bounds(flat, &scales, &scope).0.min(most);
    let rule = definition.rule;
    flat.constraints.push(Posted {
        constraint: Linear { scales, least, most }.into(),
        scope,
        guard: None,
        rule,
    });
    Some(())
}

/// The least price at which the limit is met when each variable goes to its cheaper end.
fn best_price(flat: &Flat, limit: &Limit, costs: &FxHashMap<Var, f64>) -> f64 {
    let (mut used, mut turns) = (0.0, Vec::new());
    for &(var, scale) in &limit.terms {
        let [a, b] = [flat.min(var), flat.max(var)].map(|end| scale as f64 * end as f64);
        let turn = -costs[&var] / scale as f64;
        used += if turn > 0.0 { a.max(b) } else { a.min(b) };
        turns.extend((turn > 0.0).then_some((turn, (a - b).abs())));
    }
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut price = 0.0;
    for (turn, saved) in turns {
        if used > limit.most as f64 {
            (price, used) = (turn, used - saved);
        }
    }
    price
}
