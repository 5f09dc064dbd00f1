//! Tightens sums: a two-valued term that alone keeps a sum within its limit need weigh no more than
//! that takes. The solutions are the same, and the linear relaxation is closer to them.

use super::Gain;
use crate::constraints::linear::{Linear, sum_bounds};
use crate::model::{Fact, Flat, Form, Posted, Snapshot, View};

pub(super) fn tighten_sums(flat: &mut Flat) -> Gain {
    let mut gain = Gain::Nothing;
    for at in 0..flat.constraints.len() {
        if let Some((linear, scope)) = tightened(&flat.constraints[at], flat) {
            (flat.constraints[at].constraint, flat.constraints[at].scope) = (linear.into(), scope);
            gain = Gain::Slight;
        }
    }
    gain
}

fn tightened(posted: &Posted, flat: &Flat) -> Option<(Linear, Vec<View>)> {
    let Form::Sum { scales, least, most } = posted.constraint.form() else { return None };
    let (low, high) = sum_bounds(flat, scales, &posted.scope);
    // The sum times `sign` may be `excess` below its greatest value, or more.
    let (sign, excess) = match (least > low, most < high) {
        (false, true) => (1, i64::try_from(high - most).ok()?),
        (true, false) => (-1, i64::try_from(least - low).ok()?),
        _ => return None,
    };
    let heavier = |scale: i64, view: &View| {
        let (fact, [off, on]) = match *view {
            View::Fact(fact) if flat.truth(fact).is_none() => (fact, [0, 1]),
            View::Affine { var, .. } if flat.size(var) == 2 => (
                Fact::equal(var, flat.max(var)),
                [flat.min(var), flat.max(var)].map(|it| view.at(it)),
            ),
            _ => return None,
        };
        let weight = i128::from(sign) * i128::from(scale) * (i128::from(on) - i128::from(off));
        (weight.abs() > excess.into()).then(|| (sign * excess, fact.is(weight > 0).into()))
    };
    let terms = || scales.iter().zip(&posted.scope);
    terms().find_map(|(&scale, view)| heavier(scale, view))?;
    let (scales, scope): (Vec<i64>, Vec<View>) =
        terms().map(|(&scale, view)| heavier(scale, view).unwrap_or((scale, view.clone()))).unzip();
    let (low, high) = sum_bounds(flat, &scales, &scope);
    let excess = i128::from(excess);
    let (least, most) = if sign > 0 { (low, high - excess) } else { (low + excess, high) };
    Some((Linear { scales, least, most }, scope))
}
