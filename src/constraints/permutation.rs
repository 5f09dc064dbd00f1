//! One list rearranges another.

use super::all_different::AllDifferent;
use super::table::Table;
use super::{Reading, Word};
use crate::model::{Comparison, Constraint, Draft, Expr, Form, SharedConstraint};

pub(crate) const WORD: Word = Word {
    signature: "permutation(xs, items)",
    doc: "`xs` rearranges the multiset `items`, which may hold unknowns.",
    build: |call| {
        let length = call.list(0, Reading::Codes)?;
        call.list(1, Reading::Codes)?;
        Ok(Permutation { length }.into())
    },
};

/// Each value is counted only if that takes at most this many comparisons in all.
const MOST_COMPARISONS: u64 = 1 << 20;

/// The scope is the first list, which has `length` terms, and then the second.
#[derive(Debug)]
pub(crate) struct Permutation {
    pub length: usize,
}

impl Constraint for Permutation {
    fn holds(&self, values: &[i64]) -> bool {
        let mut values = values.to_vec();
        let (xs, items) = values.split_at_mut(self.length);
        xs.sort_unstable();
        items.sort_unstable();
        xs == items
    }

    fn form(&self) -> Form<'_> {
        Form::Permutation { length: self.length }
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let (xs, items) = scope.split_at(self.length);
        if xs.len() != items.len() {
            return Some(Expr::FALSE);
        }
        let known = |all: &[Expr]| {
            all.iter().map(|&one| exprs.as_constant(one)).collect::<Option<Vec<i64>>>()
        };
        let (xs, items, mut values) = match (known(items), known(xs)) {
            (Some(values), _) => (xs, items, values),
            (_, Some(values)) => (items, xs, values),
            _ => return between_unknowns(xs, items, exprs),
        };
        values.sort_unstable();
        values.dedup();
        let mut conditions = among(xs, &values, exprs);
        if values.len() == xs.len() {
            conditions.push(exprs.holds(AllDifferent.into(), xs.to_vec()));
        } else {
            let values: Vec<Expr> = values.iter().map(|&value| exprs.constant(value)).collect();
            conditions.push(equally_often(xs, items, &values, exprs)?);
        }
        Some(exprs.all(conditions))
    }
}

/// That each of `xs` is one of these increasing values.
fn among(xs: &[Expr], values: &[i64], exprs: &mut Draft) -> Vec<Expr> {
    let (Some(&min), Some(&max)) = (values.first(), values.last()) else { return Vec::new() };
    if max.abs_diff(min) < values.len() as u64 {
        let (min, max) = (exprs.constant(min), exprs.constant(max));
        let ends = xs.iter().flat_map(|&x| [(min, x), (x, max)]);
        return ends.map(|(a, b)| exprs.compare(Comparison::AtMost, a, b)).collect();
    }
    let table =
        SharedConstraint::new(Table::new(values.iter().map(|&value| vec![value]).collect()));
    xs.iter().map(|&x| exprs.holds(table.clone(), vec![x])).collect()
}

/// Counts each value if there are few, and otherwise what equals each item.
fn between_unknowns(xs: &[Expr], items: &[Expr], exprs: &mut Draft) -> Option<Expr> {
    let bounds = xs.iter().chain(items).map(|&one| exprs.bounds(one));
    let (min, max) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let values: Vec<Expr> = if max.abs_diff(min) < 64.max(2 * xs.len() as u64) {
        (min..=max).map(|value| exprs.constant(value)).collect()
    } else {
        [xs, items].concat()
    };
    let mut conditions = vec![equally_often(xs, items, &values, exprs)?];
    let sums = [xs, items].map(|all| exprs.linear(all.iter().map(|&one| (1, one)), 0));
    if let [Ok(a), Ok(b)] = sums {
        conditions.push(exprs.compare(Comparison::Equal, a, b));
    }
    Some(exprs.all(conditions))
}

fn equally_often(xs: &[Expr], items: &[Expr], values: &[Expr], exprs: &mut Draft) -> Option<Expr> {
    if xs.len() as u64 * values.len() as u64 > MOST_COMPARISONS {
        return None;
    }
    let mut conditions = Vec::new();
    for &value in values {
        let [a, b] = [xs, items].map(|all| {
            let hits: Vec<_> =
                all.iter().map(|&one| (1, exprs.compare(Comparison::Equal, one, value))).collect();
            exprs.linear(hits, 0).ok()
        });
        conditions.push(exprs.compare(Comparison::Equal, a?, b?));
    }
    Some(exprs.all(conditions))
}
