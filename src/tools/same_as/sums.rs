//! Proves comparisons of sums by algebra. Clause learning would need a case for nearly every
//! assignment to see that `2 * sum(x) == 100` says what `sum(x) == 50` does.

use std::collections::BTreeMap;

use crate::model::{Comparison, Expr, Exprs, Form, Node};

/// Only so many premises are kept, since each claim may be tried against each.
const MOST_PREMISES: usize = 2000;

/// A sum of terms that are not themselves sums. Whatever would overflow gives `None`.
#[derive(Clone, Default)]
struct LinearForm {
    scales: BTreeMap<Expr, i128>,
    offset: i128,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.saturating_abs() } else { gcd(b, a % b) }
}

impl LinearForm {
    fn of(
        exprs: &Exprs,
        terms: impl IntoIterator<Item = (i128, Expr)>,
        offset: i128,
    ) -> Option<Self> {
        let (mut form, mut pending) = (Self { offset, ..Self::default() }, Self::default());
        terms.into_iter().try_for_each(|(scale, term)| pending.add(scale, term))?;
        // Operands have lower numbers, so each expression is opened once.
        while let Some((term, scale)) = pending.scales.pop_last() {
            let scaled = |value: i64| scale.checked_mul(value.into());
            match exprs.node(term) {
                Node::Const(value) => form.offset = form.offset.checked_add(scaled(*value)?)?,
                Node::Linear { terms, offset } => {
                    form.offset = form.offset.checked_add(scaled(*offset)?)?;
                    terms
                        .iter()
                        .try_for_each(|&(inner, term)| pending.add(scaled(inner)?, term))?;
                }
                _ => form.add(scale, term)?,
            }
        }
        Some(form)
    }

    fn add(&mut self, scale: i128, term: Expr) -> Option<()> {
        let total = self.scales.remove(&term).unwrap_or(0).checked_add(scale)?;
        self.scales.extend((total != 0).then_some((term, total)));
        Some(())
    }

    /// `own * self + times * other`.
    fn plus(&self, own: i128, times: i128, other: &LinearForm) -> Option<LinearForm> {
        let mut sum = LinearForm::default();
        for (factor, form) in [(own, self), (times, other)] {
            sum.offset = sum.offset.checked_add(factor.checked_mul(form.offset)?)?;
            form.scales
                .iter()
                .try_for_each(|(&term, scale)| sum.add(scale.checked_mul(factor)?, term))?;
        }
        Some(sum)
    }

    /// A positive multiple of it, plus the multiple of `other` that cancels a term.
    fn without(&self, term: Expr, other: &LinearForm) -> Option<LinearForm> {
        let (own, theirs) = (*self.scales.get(&term)?, *other.scales.get(&term)?);
        let common = gcd(own, theirs) * theirs.signum();
        self.plus(theirs / common, (own / common).checked_neg()?, other)
    }

    /// As small as can be, and at least 0 just when it was.
    fn tightened(mut self) -> LinearForm {
        let common = self.scales.values().fold(0, |all, &it| gcd(all, it)).max(1);
        self.scales.values_mut().for_each(|scale| *scale /= common);
        LinearForm { offset: self.offset.div_euclid(common), ..self }
    }

    fn is_never_negative(&self, exprs: &Exprs) -> bool {
        let least = self.scales.iter().try_fold(self.offset, |least, (&term, scale)| {
            let (min, max) = exprs.bounds(term);
            least
                .checked_add(scale.checked_mul(if scale.is_positive() { min } else { max }.into())?)
        });
        least.is_some_and(|least| least >= 0)
    }
}

/// Forms that are all at least 0 just when a condition holds, if it compares sums. An equation has two.
fn forms(exprs: &Exprs, condition: Expr) -> Option<Vec<LinearForm>> {
    let Node::Compare(comparison, a, b) = *exprs.node(condition) else { return None };
    let rise = |low, high, offset| LinearForm::of(exprs, [(-1, low), (1, high)], offset);
    Some(match comparison {
        Comparison::Equal => vec![rise(a, b, 0)?, rise(b, a, 0)?],
        Comparison::AtMost => vec![rise(a, b, 0)?],
        Comparison::Less => vec![rise(a, b, -1)?],
        Comparison::Unequal => return None,
    })
}

/// Terms that all differ, and have just as many values, add up to the sum of those.
fn total(exprs: &Exprs, condition: Expr) -> Option<Vec<LinearForm>> {
    let Node::Holds(constraint, terms) = exprs.node(condition) else { return None };
    (constraint.form() == Form::AllDifferent).then_some(())?;
    let min = i128::from(terms.iter().map(|&it| exprs.bounds(it).0).min()?);
    let max = i128::from(terms.iter().map(|&it| exprs.bounds(it).1).max()?);
    let sum = (max - min + 1 == terms.len() as i128).then(|| (min + max) * (max - min + 1) / 2)?;
    [1, -1]
        .into_iter()
        .map(|sign| LinearForm::of(exprs, terms.iter().map(|&it| (sign, it)), -sign * sum))
        .collect()
}

#[derive(Default)]
pub(super) struct Sums {
    /// Forms that are 0, in echelon form: each lacks the last terms of those before it.
    equations: Vec<LinearForm>,
    /// Forms that are at least 0, as they were written and less what the equations cancel.
    bounds: Vec<[LinearForm; 2]>,
}

impl Sums {
    pub(super) fn new(exprs: &Exprs, premises: impl Iterator<Item = Expr>) -> Self {
        let known = premises.filter_map(|it| forms(exprs, it).or_else(|| total(exprs, it)));
        let known: Vec<Vec<LinearForm>> = known.take(MOST_PREMISES).collect();
        let mut sums = Self::default();
        for equation in known.iter().filter(|forms| forms.len() == 2) {
            // Rounding is safe: if it changes anything, the premises have no solution.
            let reduced = sums.reduced(&equation[0]).filter(|it| !it.scales.is_empty());
            sums.equations.extend(reduced);
        }
        let both = |form: LinearForm| Some([sums.reduced(&form)?, form.tightened()]);
        sums.bounds = known.into_iter().flatten().filter_map(both).collect();
        sums
    }

    fn reduced(&self, form: &LinearForm) -> Option<LinearForm> {
        self.equations.iter().try_fold(form.clone().tightened(), |form, equation| {
            match equation
                .scales
                .last_key_value()
                .filter(|(term, _)| form.scales.contains_key(term))
            {
                Some((&term, _)) => Some(form.without(term, equation)?.tightened()),
                None => Some(form),
            }
        })
    }

    /// Whether a claim follows from the equations, one more premise, and the terms' own bounds.
    pub(super) fn proves(&self, exprs: &Exprs, claim: Expr) -> bool {
        let follows = |form: &LinearForm, version: usize| {
            let from_bound = |bound: &LinearForm| {
                let is_alike = |(term, scale): &(&Expr, &i128)| {
                    bound.scales.get(term).is_some_and(|it| it.signum() == scale.signum())
                };
                let rest = form
                    .scales
                    .iter()
                    .find(is_alike)
                    .and_then(|(&term, _)| form.without(term, bound));
                rest.is_some_and(|rest| rest.is_never_negative(exprs))
            };
            form.is_never_negative(exprs) || self.bounds.iter().any(|it| from_bound(&it[version]))
        };
        let holds = |form: &LinearForm| {
            self.reduced(form).is_some_and(|it| follows(&it, 0)) || follows(form, 1)
        };
        forms(exprs, claim).is_some_and(|forms| forms.iter().all(holds))
    }
}
