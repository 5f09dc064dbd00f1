//! Short sums over a pick among unknowns, such as `arrive[next[i]] >= arrive[i] + way[i, next[i]]`.
//!
//! The bounds of the pick and of the table are each the loosest over all indices. Saying the sum once
//! for each index ties the right unknown to the right entry.

use rustc_hash::FxHashMap;

use super::Gain;
use crate::constraints::linear::Linear;
use crate::model::{Fact, Flat, Form, Posted, Snapshot, Var, View};

const MOST_TERMS: usize = 4;
/// No more sums than this are added.
const MOST_CASES: u64 = 1 << 15;

pub(super) fn split_by_index(flat: &mut Flat) -> Gain {
    let mut picks: FxHashMap<Var, (&View, i64, &[View])> = FxHashMap::default();
    for posted in &flat.constraints {
        if let (Form::Element { first }, [index, options @ .., result]) =
            (posted.certain_form(), &posted.scope[..])
        {
            picks.extend(
                result
                    .var()
                    .filter(|&var| *result == var.into())
                    .map(|var| (var, (index, first, options))),
            );
        }
    }
    let (mut cases, mut room) = (Vec::new(), MOST_CASES);
    for posted in
        flat.constraints.iter().filter(|it| !picks.is_empty() && it.scope.len() <= MOST_TERMS)
    {
        let Form::Sum { scales, least, most } = posted.constraint.form() else { continue };
        let pick =
            |view: &View| picks.get(&view.var().filter(|&var| *view == var.into())?).copied();
        let Some(var) = posted.scope.iter().find_map(|view| pick(view)?.0.var()) else { continue };
        let is_by_index = |view: &&View| {
            view.var() == Some(var) || pick(view).is_some_and(|it| it.0.var() == Some(var))
        };
        if posted.scope.iter().filter(is_by_index).count() < 2
            || posted.guard.is_some_and(|it| it.var != var)
        {
            continue;
        }
        let Some(left) = room.checked_sub(flat.size(var)) else { continue };
        room = left;
        let case = |code: i64| {
            let (mut terms, mut known) = (Vec::new(), 0);
            for (&scale, view) in scales.iter().zip(&posted.scope) {
                let view = match pick(view).filter(|it| it.0.var() == Some(var)) {
                    Some((index, first, options)) => {
                        options.get(usize::try_from(index.at(code).checked_sub(first)?).ok()?)?
                    }
                    None => view,
                };
                match view.value(flat).or((view.var() == Some(var)).then(|| view.at(code))) {
                    Some(value) => {
                        known += i128::from(i32::try_from(scale).ok()?) * i128::from(value)
                    }
                    None => terms.push((scale, view.clone())),
                }
            }
            let (scales, scope) = terms.into_iter().unzip();
            let constraint = Linear { scales, least: least - known, most: most - known }.into();
            Some(Posted {
                constraint,
                scope,
                guard: Some(Fact::equal(var, code)),
                rule: posted.rule,
            })
        };
        cases.extend(
            flat.codes(var)
                .filter(|&code| posted.guard.is_none_or(|it| it.holds(code)))
                .filter_map(case),
        );
    }
    let gain = if cases.is_empty() { Gain::Nothing } else { Gain::Great };
    flat.constraints.extend(cases);
    gain
}
