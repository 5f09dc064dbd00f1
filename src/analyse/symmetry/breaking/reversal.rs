//! Reversal: turning the domains of some variables end over end gives another solution.

use super::Classes;
use crate::model::{Fact, Flat, Form, Posted, Snapshot, View};

/// Keeps the busiest variable of each reversible class in the lower half of its domain.
pub(super) fn keep_one_direction(flat: &mut Flat) {
    let mut classes = Classes::new(flat);
    let mut uses = vec![0_u32; flat.variables.len()];
    flat.clauses.iter().flatten().for_each(|fact| classes.pin(fact.var));
    flat.objective
        .iter()
        .filter_map(|objective| objective.value.var())
        .for_each(|var| classes.pin(var));
    flat.vars()
        .filter(|var| !flat.variables[var.index()].holes.is_empty())
        .for_each(|var| classes.pin(var));
    for posted in &flat.constraints {
        let (reversed, kept) = posted.scope.split_at(reversible_prefix(flat, posted).unwrap_or(0));
        classes.join(reversed.iter().filter_map(View::var));
        reversed.iter().filter_map(View::var).for_each(|var| uses[var.index()] += 1);
        let kept = kept.iter().filter_map(View::var);
        kept.chain(posted.guard.map(|guard| guard.var)).for_each(|var| classes.pin(var));
    }
    for class in classes.free() {
        let open = class.into_iter().filter(|&var| flat.value(var).is_none());
        if let Some(var) = open.rev().max_by_key(|var| uses[var.index()]) {
            let (min, max) = (flat.min(var), flat.max(var));
            flat.cut(Fact::at_most(var, min.saturating_add_unsigned(max.abs_diff(min) / 2)));
        }
    }
}

/// How many of the scope's first terms can be reversed together without changing its truth.
fn reversible_prefix(flat: &Flat, posted: &Posted) -> Option<usize> {
    // A term and its reverse add up to this.
    let doubled_centre = |view: &View| {
        let (min, max) =
            matches!(view, View::Affine { .. } | View::Constant(_)).then(|| view.bounds(flat))?;
        Some(i128::from(min) + i128::from(max))
    };
    let (constraint, scope) = (&posted.constraint, &posted.scope);
    if constraint.form() == Form::Abs {
        return (doubled_centre(&scope[0])? == 0).then_some(1);
    }
    let doubled_centres: Vec<i128> = scope.iter().map(doubled_centre).collect::<Option<_>>()?;
    let is_symmetric = match constraint.form() {
        Form::Sum { scales, least, most } => {
            let add = |sum: i128, (&scale, &doubled_centre): (&i64, &i128)| {
                sum.checked_add(doubled_centre.checked_mul(scale.into())?)
            };
            scales.iter().zip(&doubled_centres).try_fold(0, add)? == least.checked_add(most)?
        }
        Form::Table(rows) => rows.iter().all(|row| {
            let reversed = row
                .iter()
                .zip(&doubled_centres)
                .map(|(&value, doubled_centre)| i64::try_from(doubled_centre - i128::from(value)));
            reversed.collect::<Result<Vec<i64>, _>>().is_ok_and(|row| constraint.holds(&row))
        }),
        Form::Binary => {
            let reverse =
                |side: usize, value: i64| (doubled_centres[side] - i128::from(value)) as i64;
            let mut pairs =
                scope[0].values(flat).flat_map(|a| scope[1].values(flat).map(move |b| [a, b]));
            pairs.all(|[a, b]| {
                constraint.holds(&[a, b]) == constraint.holds(&[reverse(0, a), reverse(1, b)])
            })
        }
        Form::AllDifferent | Form::Equal => {
            doubled_centres.windows(2).all(|pair| pair[0] == pair[1])
        }
        _ => false,
    };
    is_symmetric.then_some(scope.len())
}
