//! Views: functions of one variable, which cost no variable and no propagator of their own.

use std::sync::Arc;

use super::{Domains, Fact, Narrowed, Reason, Relation, Snapshot, Var, ones};

/// A term of a flat constraint. Several views in one scope may share a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Constant(i64),
    /// `scale * code + offset`, which fits 64 bits within the variable's bounds. `scale` is not 0.
    Affine {
        var: Var,
        scale: i64,
        offset: i64,
    },
    /// `table[code - first]`. The table covers the variable's bounds.
    Table {
        var: Var,
        first: i64,
        table: Arc<[i64]>,
    },
    /// 1 if the fact holds, else 0.
    Fact(Fact),
}

impl From<Var> for View {
    fn from(var: Var) -> Self {
        View::Affine { var, scale: 1, offset: 0 }
    }
}

impl From<Fact> for View {
    fn from(fact: Fact) -> Self {
        match fact {
            Fact::TRUE => View::Constant(1),
            Fact::FALSE => View::Constant(0),
            _ => View::Fact(fact),
        }
    }
}

impl View {
    #[inline]
    pub fn var(&self) -> Option<Var> {
        match *self {
            View::Constant(_) => None,
            View::Affine { var, .. } | View::Table { var, .. } => Some(var),
            View::Fact(fact) => Some(fact.var),
        }
    }

    /// Its value when its variable has this code.
    #[inline]
    pub fn at(&self, code: i64) -> i64 {
        match self {
            View::Constant(value) => *value,
            View::Affine { scale, offset, .. } => scale.wrapping_mul(code).wrapping_add(*offset),
            View::Table { first, table, .. } => table[(code - first) as usize],
            View::Fact(fact) => fact.holds(code).into(),
        }
    }

    /// Its value under an assignment of every variable.
    #[inline]
    pub fn under(&self, assignment: &[i64]) -> i64 {
        self.at(self.var().map_or(0, |var| assignment[var.index()]))
    }

    /// The one fact that says the same as comparing the view with `value`. A table has none.
    #[inline]
    pub fn fact(&self, relation: Relation, value: i64) -> Option<Fact> {
        Some(match *self {
            View::Affine { var, scale, offset } => match value.checked_sub(offset) {
                Some(value) if scale == 1 => Fact { var, relation, value },
                _ => scaled_fact(var, scale, relation, i128::from(value) - i128::from(offset)),
            },
            View::Constant(constant) => Fact::constant(relation.holds(constant, value)),
            View::Fact(fact) => match (relation.holds(0, value), relation.holds(1, value)) {
                (off, on) if off == on => Fact::constant(on),
                (_, on) => fact.is(on),
            },
            View::Table { .. } => return None,
        })
    }

    /// That a condition is true. A condition in the scope of a called constraint always has this.
    #[inline]
    pub fn as_fact(&self) -> Option<Fact> {
        self.fact(Relation::AtLeast, 1)
    }

    /// Visits facts that together say the same as comparing the view with `value`.
    #[inline]
    pub fn each_fact(&self, relation: Relation, value: i64, mut visit: impl FnMut(Fact)) {
        match self {
            View::Table { var, first, table } => {
                table_facts(*var, *first, table, |entry| relation.holds(entry, value), &mut visit);
            }
            _ => self.fact(relation, value).into_iter().for_each(visit),
        }
    }

    /// Its value for each code that is left, so perhaps with repeats and in any order.
    pub fn values<'a>(&'a self, d: &'a impl Snapshot) -> impl Iterator<Item = i64> + 'a {
        let (codes, known) = match *self {
            View::Affine { var, .. } | View::Table { var, .. } => (Some(d.codes(var)), None),
            _ => (None, Some(self.min(d)..=self.max(d))),
        };
        codes.into_iter().flatten().map(|code| self.at(code)).chain(known.into_iter().flatten())
    }

    #[inline]
    pub fn min(&self, d: &impl Snapshot) -> i64 {
        match *self {
            View::Affine { var, scale, .. } => {
                self.at(if scale > 0 { d.min(var) } else { d.max(var) })
            }
            View::Constant(value) => value,
            View::Fact(fact) => d.is_true(fact).into(),
            View::Table { var, .. } => self.table_bounds(d, var).0,
        }
    }

    #[inline]
    pub fn max(&self, d: &impl Snapshot) -> i64 {
        match *self {
            View::Affine { var, scale, .. } => {
                self.at(if scale > 0 { d.max(var) } else { d.min(var) })
            }
            View::Constant(value) => value,
            View::Fact(fact) => (!d.is_false(fact)).into(),
            View::Table { var, .. } => self.table_bounds(d, var).1,
        }
    }

    #[inline]
    pub fn bounds(&self, d: &impl Snapshot) -> (i64, i64) {
        match *self {
            View::Table { var, .. } => self.table_bounds(d, var),
            View::Fact(fact) => (d.is_true(fact).into(), (!d.is_false(fact)).into()),
            _ => (self.min(d), self.max(d)),
        }
    }

    #[inline(never)]
    fn table_bounds(&self, d: &impl Snapshot, var: Var) -> (i64, i64) {
        let (mut min, mut max, mut first, last) = (i64::MAX, i64::MIN, d.min(var), d.max(var));
        loop {
            for at in ones(d.word(var, first)) {
                let value = self.at(first + at as i64);
                (min, max) = (min.min(value), max.max(value));
            }
            if last - first < 64 {
                return (min, max);
            }
            first += 64;
        }
    }

    /// Its value, if only one is left.
    #[inline]
    pub fn value(&self, d: &impl Snapshot) -> Option<i64> {
        match *self {
            View::Affine { var, .. } => d.value(var).map(|code| self.at(code)),
            View::Constant(value) => Some(value),
            View::Fact(fact) => d.truth(fact).map(i64::from),
            View::Table { var, .. } => {
                let value = self.at(d.min(var));
                d.codes(var).all(|code| self.at(code) == value).then_some(value)
            }
        }
    }

    #[inline]
    pub fn contains(&self, d: &impl Snapshot, value: i64) -> bool {
        match self.fact(Relation::Equal, value) {
            Some(fact) => !d.is_false(fact),
            None => self.values(d).any(|own| own == value),
        }
    }

    /// Makes the view stand in this relation to `value`.
    #[inline]
    pub fn post<D: Domains>(
        &self,
        d: &mut D,
        relation: Relation,
        value: i64,
        mut why: impl FnMut(&D, &mut Reason),
    ) -> Narrowed {
        match self.fact(relation, value) {
            Some(fact) => d.post(fact, why),
            None if D::EXPLAINS => self.post_on_table(d, relation, value, &mut why),
            None => self.post_on_table(d, relation, value, &mut |_, _| {}),
        }
    }

    /// There is one copy of this for each store, not one for each place that posts.
    #[inline(never)]
    fn post_on_table<D: Domains>(
        &self,
        d: &mut D,
        relation: Relation,
        value: i64,
        why: &mut dyn FnMut(&D, &mut Reason),
    ) -> Narrowed {
        self.retain(d, |own| relation.holds(own, value), |d, _, reason| why(d, reason))
    }

    /// As `post`, with the reason left to `Propagator::explain`.
    #[inline]
    pub fn post_lazily<D: Domains>(
        &self,
        d: &mut D,
        relation: Relation,
        value: i64,
        token: u32,
    ) -> Narrowed {
        if !D::EXPLAINS {
            return self.post(d, relation, value, |_, _| {});
        }
        let mut outcome = Ok(());
        self.each_fact(relation, value, |fact| {
            outcome = outcome.and_then(|()| d.post_lazily(fact, token))
        });
        outcome
    }

    #[inline]
    pub fn fix<D: Domains>(
        &self,
        d: &mut D,
        value: i64,
        why: impl FnMut(&D, &mut Reason),
    ) -> Narrowed {
        self.post(d, Relation::Equal, value, why)
    }

    #[inline]
    pub fn remove<D: Domains>(
        &self,
        d: &mut D,
        value: i64,
        why: impl FnMut(&D, &mut Reason),
    ) -> Narrowed {
        self.post(d, Relation::Unequal, value, why)
    }

    #[inline]
    pub fn set_min<D: Domains>(
        &self,
        d: &mut D,
        min: i64,
        why: impl FnMut(&D, &mut Reason),
    ) -> Narrowed {
        self.post(d, Relation::AtLeast, min, why)
    }

    #[inline]
    pub fn set_max<D: Domains>(
        &self,
        d: &mut D,
        max: i64,
        why: impl FnMut(&D, &mut Reason),
    ) -> Narrowed {
        max.checked_add(1).map_or(Ok(()), |next| self.post(d, Relation::Below, next, why))
    }

    /// Removes each value that `keep` refuses; `why` explains one. It visits the whole domain.
    pub fn retain<D: Domains>(
        &self,
        d: &mut D,
        mut keep: impl FnMut(i64) -> bool,
        mut why: impl FnMut(&D, i64, &mut Reason),
    ) -> Narrowed {
        let (View::Affine { var, .. } | View::Table { var, .. }) = *self else {
            for value in (self.min(d)..=self.max(d)).filter(|&value| !keep(value)) {
                let fact = self.fact(Relation::Unequal, value).unwrap_or(Fact::TRUE);
                d.post(fact, |d, reason| why(d, value, reason))?;
            }
            return Ok(());
        };
        for first in (d.min(var)..=d.max(var)).step_by(64) {
            let refused = ones(d.word(var, first)).filter(|&at| !keep(self.at(first + at as i64)));
            let refused = refused.fold(0, |word, at| word | 1 << at);
            d.remove_word(var, first, refused, |d, code, reason| why(d, self.at(code), reason))?;
        }
        Ok(())
    }
}

/// Compares `scale * code` with `value`.
fn scaled_fact(var: Var, scale: i64, relation: Relation, value: i128) -> Fact {
    let (size, signed) = (scale.unsigned_abs(), if scale > 0 { value } else { -value });
    let (floor, is_exact) = match (i64::try_from(signed), i64::try_from(size)) {
        _ if size == 1 => (signed, true),
        (Ok(a), Ok(b)) => (a.div_euclid(b).into(), a % b == 0),
        _ => (signed.div_euclid(size.into()), signed % i128::from(size) == 0),
    };
    let at_least = |code: i128| match i64::try_from(code) {
        Ok(code) if code > i64::MIN => Fact::at_least(var, code),
        _ => Fact::constant(code < 0),
    };
    let positive = match relation {
        Relation::Equal | Relation::Unequal => match i64::try_from(floor) {
            Ok(code) if is_exact => Fact::equal(var, code),
            _ => Fact::FALSE,
        },
        _ if scale > 0 => at_least(floor + i128::from(!is_exact)),
        _ => !at_least(floor + 1),
    };
    positive.is(matches!(relation, Relation::Equal | Relation::AtLeast))
}

/// Visits facts that together leave just the codes whose entries `keep` accepts.
fn table_facts(
    var: Var,
    first: i64,
    table: &[i64],
    keep: impl Fn(i64) -> bool,
    visit: &mut impl FnMut(Fact),
) {
    let code = |at: usize| first + at as i64;
    let (Some(low), Some(high)) =
        (table.iter().position(|&entry| keep(entry)), table.iter().rposition(|&entry| keep(entry)))
    else {
        return visit(Fact::FALSE);
    };
    if low == high {
        return visit(Fact::equal(var, code(low)));
    }
    visit(Fact::at_least(var, code(low)));
    visit(Fact::at_most(var, code(high)));
    (low..high).filter(|&at| !keep(table[at])).for_each(|at| visit(Fact::unequal(var, code(at))));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_facts_of_a_comparison_say_the_same_as_it() {
        let var = Var(0);
        let mut views = vec![
            View::Constant(2),
            View::Fact(Fact::equal(var, 1)),
            View::Table { var, first: -3, table: [4, 0, 4, -2, 1, 1, 0].into() },
        ];
        for scale in [-3, -1, 1, 2] {
            let offsets = [0, 5, i64::MAX - 9, i64::MIN + 9];
            views.extend(offsets.map(|offset| View::Affine { var, scale, offset }));
        }
        let ends = (0..20).flat_map(|step| [i64::MIN + step, i64::MAX - step]);
        for value in (-15..15).chain(ends) {
            for relation in [Relation::Equal, Relation::Unequal, Relation::AtLeast, Relation::Below]
            {
                for (view, code) in views.iter().flat_map(|view| (-3..=3).map(move |c| (view, c))) {
                    let mut all_hold = true;
                    view.each_fact(relation, value, |fact| {
                        assert_eq!(fact.word(-3) >> (code + 3) & 1 == 1, fact.holds(code));
                        all_hold &= fact.holds(code);
                    });
                    assert_eq!(all_hold, relation.holds(view.at(code), value), "{view:?} {value}");
                }
            }
        }
    }
}
