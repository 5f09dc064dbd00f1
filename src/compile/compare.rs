//! Comparisons and `in`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Choice, Term, leaves};
use crate::base::{Array, Data, Kind, Value};
use crate::model::{Comparison, Expr};
use crate::syntax::ast::Comparator;

/// A shorter list is searched item by item, not through a set.
const SHORT_LIST: usize = 12;

/// An unknown with more values than this is not tried value by value against a list.
const MOST_TRIED: u64 = 4096;

fn constant(truth: bool) -> Expr {
    if truth { Expr::TRUE } else { Expr::FALSE }
}

/// Equality of constants. A text from data equals the enum name that it spells.
fn same(a: &Value, b: &Value) -> bool {
    match (a.data(), b.data()) {
        (Data::Name(name), Data::Text(text)) | (Data::Text(text), Data::Name(name)) => {
            name.spelling == **text
        }
        _ => a == b,
    }
}

/// Whether it is an array with other keys than a list has.
fn is_keyed(value: &Value) -> bool {
    value.as_array().is_some_and(|array| !array.is_list())
}

impl Compiler<'_> {
    /// The condition that the comparison holds. It is false where either side is undefined.
    pub(super) fn compare(
        &mut self,
        comparator: Comparator,
        a: &Value,
        b: &Value,
    ) -> Outcome<Expr> {
        use Comparator::*;
        let holds = match comparator {
            Equal | Unequal => self.equal(a, b)?,
            Less => self.ordered(Comparison::Less, a, b)?,
            AtMost => self.ordered(Comparison::AtMost, a, b)?,
            Greater => self.ordered(Comparison::Less, b, a)?,
            AtLeast => self.ordered(Comparison::AtMost, b, a)?,
            In | NotIn => self.contains(b, a)?,
        };
        let holds =
            if matches!(comparator, Unequal | NotIn) { self.model.exprs.not(holds) } else { holds };
        if !a.has_unknowns() && !b.has_unknowns() {
            return Ok(holds);
        }
        let parts = [self.defined(a), self.defined(b), holds];
        Ok(self.model.exprs.all(parts))
    }

    fn ordered(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Outcome<Expr> {
        if !a.has_unknowns() && !b.has_unknowns() {
            self.check_ordered(a, b)?;
            return Ok(constant(comparison.holds(a, b)));
        }
        if [a, b].iter().all(|side| self.is_number(side) || self.was_tested(side)) {
            let (a, b) = (self.number(a)?, self.number(b)?);
            let holds = self.model.exprs.compare(comparison, a.value, b.value);
            return Ok(self.model.exprs.all([a.defined, b.defined, holds]));
        }
        if (self.is_number(a) || self.is_number(b))
            && self.as_choice(a).or(self.as_choice(b)).is_none()
        {
            return Err(self.unlike(a, b));
        }
        let ((ranks, _), _) = self.ranks(&[a.clone(), b.clone()])?;
        Ok(self.model.exprs.compare(comparison, ranks[0], ranks[1]))
    }

    /// The condition that two values are equal, wherever both are defined.
    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Outcome<Expr> {
        if (is_keyed(a) || is_keyed(b)) && a.kind() == b.kind() {
            return self.arrays_equal(a, b);
        }
        if !a.has_unknowns() && !b.has_unknowns() {
            self.check_alike(a, b)?;
            self.spend(a.extent().0.min(b.extent().0) / 8)?;
            return Ok(constant(same(a, b)));
        }
        if self.is_number(a) && self.is_number(b) {
            return self.numbers_equal(a, b);
        }
        let example = |value: &Value| {
            self.as_choice(value)
                .map_or(Some(value.clone()), |choice| choice.values().next().cloned())
        };
        if let (Some(x), Some(y)) = (example(a), example(b))
            && !x.has_unknowns()
            && !y.has_unknowns()
            && x.kind() != y.kind()
        {
            self.check_alike(&x, &y).map_err(|_| self.unlike(a, b))?;
        }
        match (self.as_choice(a), self.as_choice(b)) {
            (Some(x), Some(y)) if x.is_plain() && y.is_plain() => {
                let (codes, _) = self.codes(&[a.clone(), b.clone()])?;
                Ok(self.model.exprs.compare(Comparison::Equal, codes[0], codes[1]))
            }
            (Some(choice), _) => {
                self.for_some_option(&choice, &mut |this, option| this.equal(option, b))
            }
            (_, Some(choice)) => {
                self.for_some_option(&choice, &mut |this, option| this.equal(a, option))
            }
            _ => self.collections_equal(a, b),
        }
    }

    /// Two arrays are compared key by key. Beside a list, an array is the list of its values.
    fn arrays_equal(&mut self, a: &Value, b: &Value) -> Outcome<Expr> {
        let (own, other) = (self.array(a)?, self.array(b)?);
        self.spend(own.len() + other.len())?;
        let partners: Option<Vec<Value>> = match is_keyed(a) && is_keyed(b) {
            true => own.entries().map(|(key, _)| other.get(&key).cloned()).collect(),
            false => Some(other.items().to_vec()),
        };
        match partners.filter(|_| own.len() == other.len()) {
            Some(partners) => {
                self.equal(&Value::list(own.items().iter().cloned()), &Value::list(partners))
            }
            None if !a.has_unknowns() && !b.has_unknowns() => Ok(Expr::FALSE),
            None => Err(Fault::with_help(
                format!("{} and {} do not have the same keys", self.describe(a), self.describe(b)),
                "compare `values(…)` of each, or `rows(…)` of a grid with a list of rows",
            )),
        }
    }

    fn numbers_equal(&mut self, a: &Value, b: &Value) -> Outcome<Expr> {
        let is_truth = |value: &Value| matches!(self.term(value), Some(Term::Truth(_)));
        let (a, b) = if is_truth(a) { (a, b) } else { (b, a) };
        let (is_truth, x, y) = (is_truth(a), self.number(a)?.value, self.number(b)?.value);
        Ok(match y {
            Expr::TRUE if is_truth => x,
            Expr::FALSE if is_truth => self.model.exprs.not(x),
            _ => self.model.exprs.compare(Comparison::Equal, x, y),
        })
    }

    /// The condition that `test` holds of the option that is picked.
    fn for_some_option(
        &mut self,
        choice: &Choice,
        test: &mut dyn FnMut(&mut Self, &Value) -> Outcome<Expr>,
    ) -> Outcome<Expr> {
        self.spend(choice.options.len())?;
        let each = choice
            .options
            .iter()
            .map(|option| option.as_ref().map_or(Ok(Expr::FALSE), |o| test(self, o)));
        let each = each.collect::<Outcome<_>>()?;
        Ok(self.pick_condition(choice.index, each))
    }

    fn collections_equal(&mut self, a: &Value, b: &Value) -> Outcome<Expr> {
        if let Some((open, other)) = [(a, b), (b, a)].into_iter().find(|(it, _)| self.is_open(it)) {
            let closed = Data::Array(self.array(open)?).into();
            return self.equal(&closed, other);
        }
        let both = a.items().zip(b.items()).filter(|_| a.kind() == b.kind());
        let Some((a_items, b_items)) = both else {
            return if a.is_loose() || b.is_loose() {
                Ok(Expr::FALSE)
            } else {
                Err(self.unlike(a, b))
            };
        };
        if a_items.len() != b_items.len() {
            return Ok(Expr::FALSE);
        }
        self.spend(a_items.len())?;
        let each = a_items
            .iter()
            .zip(b_items.iter())
            .map(|(a, b)| self.equal(&a, &b))
            .collect::<Outcome<Vec<Expr>>>()?;
        Ok(self.model.exprs.all(each))
    }

    /// The condition that `item` is in `list`, wherever both are defined.
    fn contains(&mut self, list: &Value, item: &Value) -> Outcome<Expr> {
        match (list.data(), self.term(list).cloned()) {
            _ if self.is_nothing(item) => return Ok(Expr::FALSE),
            (Data::Range(range), _) if self.is_number(item) && !range.is_empty() => {
                let (first, last) =
                    (Value::from(range.start as i64), Value::from((range.end - 1) as i64));
                let both = [
                    self.ordered(Comparison::AtMost, &first, item)?,
                    self.ordered(Comparison::AtMost, item, &last)?,
                ];
                return Ok(self.model.exprs.all(both));
            }
            (Data::Text(text), _) if let Some(part) = item.as_text() => {
                return Ok(constant(text.contains(part)));
            }
            (_, Some(Term::Choice(choice))) => {
                return self
                    .for_some_option(&choice, &mut |this, option| this.contains(option, item));
            }
            (_, Some(Term::Region(region)))
                if !item.has_unknowns() && !region.items.list.has_unknowns() =>
            {
                let items = region.items.list.items();
                items.first().map_or(Ok(()), |first| self.check_alike(item, first))?;
                let equal: Vec<usize> =
                    (0..items.len()).filter(|&index| same(&items[index], item)).collect();
                let count = self.region_count(&region, &equal)?;
                return Ok(self.model.exprs.compare(Comparison::AtMost, Expr::TRUE, count));
            }
            _ => {}
        }
        let members = self.members(list)?;
        let is_scalar = |member: &Value| {
            self.is_number(member) || matches!(member.kind(), Kind::Text | Kind::Name(_))
        };
        if item.is_tuple()
            && members.list.rectangle().is_some()
            && members.list.items().iter().all(is_scalar)
            && !members.list.is_empty()
        {
            return Err(Fault::with_help(
                "`in` looks among a grid's values, and none of them is a position",
                "to ask whether a cell is filled, write `p in keys(…)`",
            ));
        }
        let has_keyed = is_keyed(item) || members.list.items().first().is_some_and(is_keyed);
        if members.present.is_none()
            && !has_keyed
            && !members.list.has_unknowns()
            && let Some(known) = self.in_constants(&members.list, item)?
        {
            return Ok(known);
        }
        self.spend(members.list.len())?;
        let mut each = Vec::new();
        for (present, member) in members.iter() {
            let both = [present, self.equal(item, member)?];
            each.push(self.model.exprs.all(both));
        }
        Ok(self.model.exprs.any(each))
    }

    /// `item in list` for a list of constants, where there is a better way than item by item.
    fn in_constants(&mut self, list: &Arc<Array>, item: &Value) -> Outcome<Option<Expr>> {
        let Some(first) = list.items().first() else { return Ok(Some(Expr::FALSE)) };
        if !item.has_unknowns() {
            self.check_alike(item, first)?;
            let may_be_spelt = matches!(item.kind(), Kind::Text | Kind::Name(_))
                && (item.is_loose() || first.is_loose());
            if list.len() < SHORT_LIST || may_be_spelt {
                self.spend(list.len() / 8)?;
                return Ok(Some(constant(list.items().iter().any(|member| same(member, item)))));
            }
            let set = self.remember(list, "set", |this| {
                this.spend(list.len())?;
                Ok(list.items().iter().cloned().collect::<FxHashSet<Value>>())
            })?;
            return Ok(Some(constant(set.contains(item))));
        }
        let leaves = leaves(item);
        let is_one_unknown =
            leaves.len() == 1 && self.case_count(&leaves[0]) <= MOST_TRIED.max(list.len() as u64);
        if is_one_unknown {
            let truth = self.by_constants(item, &mut |this, item| {
                Ok((this.in_constants(list, item)? == Some(Expr::TRUE)).into())
            })?;
            return self.condition(&truth).map(Some);
        }
        match item.as_array().filter(|tuple| tuple.is_list()) {
            Some(tuple) => self.table(tuple.items(), list).map(Some),
            None => Ok(None),
        }
    }
}
