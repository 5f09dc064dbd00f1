//! Arithmetic on numbers and tuples, ranges, and `++`.

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Members, Number, Term};
use crate::base::{Data, Position, Value};
use crate::model::{Arithmetic, Comparison, Expr, Overflow};
use crate::syntax::ast::Operator;

/// A sum being built.
#[derive(Default)]
pub(super) struct Sum {
    terms: smallvec::SmallVec<[(i64, Expr); 4]>,
    offset: i128,
    defined: Vec<Expr>,
    has_unknowns: bool,
}

impl Sum {
    /// An empty sum for the members of a list, which is an unknown if the list is open.
    pub(super) fn over(members: &Members) -> Self {
        let mut sum = Self { has_unknowns: members.is_open, ..Self::default() };
        sum.require(members.defined);
        sum
    }

    fn require(&mut self, defined: Expr) {
        if defined != Expr::TRUE {
            self.defined.push(defined);
            self.has_unknowns = true;
        }
    }
}

impl Compiler<'_> {
    #[inline]
    pub(super) fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        let arithmetic = match operator {
            Operator::Join => return self.join(a, b),
            Operator::Through | Operator::UpTo => return self.range(operator, a, b),
            Operator::Plus | Operator::Minus if let Some(moved) = moved(operator, a, b) => {
                return Ok(moved.into());
            }
            _ if !self.is_number(a) || !self.is_number(b) => {
                return self.operate_on_parts(operator, a, b);
            }
            Operator::Plus | Operator::Minus => {
                let sign: i64 = if operator == Operator::Plus { 1 } else { -1 };
                let mut sum = Sum::default();
                self.add(&mut sum, 1, a, Expr::TRUE)?;
                self.add(&mut sum, sign, b, Expr::TRUE)?;
                return self.total(sum);
            }
            Operator::Times => Arithmetic::Product,
            Operator::Over => Arithmetic::Quotient,
            Operator::Modulo => Arithmetic::Remainder,
            Operator::Power => Arithmetic::Power,
        };
        match (arithmetic, a.as_int(), b.as_int()) {
            (Arithmetic::Quotient | Arithmetic::Remainder, _, Some(0)) => {
                Err(Fault::undefined("division by zero"))
            }
            (Arithmetic::Power, _, Some(..0)) => {
                Err(Fault::undefined("an exponent cannot be negative"))
            }
            (_, Some(a), Some(b)) => Ok(arithmetic.apply(a, b).ok_or(Overflow)?.into()),
            _ => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                let exprs = &mut self.model.exprs;
                let allowed = match arithmetic {
                    Arithmetic::Product => Expr::TRUE,
                    Arithmetic::Power => exprs.compare(Comparison::AtMost, Expr::FALSE, b.value),
                    _ => exprs.compare(Comparison::Unequal, b.value, Expr::FALSE),
                };
                let value = exprs.arithmetic(arithmetic, a.value, b.value)?;
                let defined = exprs.all([a.defined, b.defined, allowed]);
                Ok(self.unknown(Term::Number(Number { value, defined })))
            }
        }
    }

    /// Adds `sign * value` to a sum wherever `present` holds.
    #[inline]
    pub(super) fn add(
        &mut self,
        sum: &mut Sum,
        sign: i64,
        value: &Value,
        present: Expr,
    ) -> Outcome<()> {
        if let (Some(number), Expr::TRUE) = (value.as_int(), present) {
            sum.offset += i128::from(sign) * i128::from(number);
            return Ok(());
        }
        sum.has_unknowns = true;
        if let Some(number) = value.as_int() {
            sum.terms.push((number.checked_mul(sign).ok_or(Overflow)?, present));
            return Ok(());
        }
        let (number, is_condition) = (self.number(value)?, self.is_condition(value));
        let exprs = &mut self.model.exprs;
        sum.terms.push(match present {
            Expr::TRUE => (sign, number.value),
            _ if is_condition => (sign, exprs.all([present, number.value])),
            _ => (sign, exprs.if_then_else(present, number.value, Expr::FALSE)),
        });
        if number.defined != Expr::TRUE {
            sum.require(exprs.implies(present, number.defined));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn total(&mut self, sum: Sum) -> Outcome<Value> {
        let offset = i64::try_from(sum.offset).map_err(|_| Overflow)?;
        if !sum.has_unknowns {
            return Ok(offset.into());
        }
        let value = self.model.exprs.linear(sum.terms, offset)?;
        let defined = self.model.exprs.all(sum.defined);
        Ok(self.unknown(Term::Number(Number { value, defined })))
    }

    pub(super) fn negate(&mut self, value: &Value) -> Outcome<Value> {
        self.operate(Operator::Times, value, &Value::from(-1_i64))
    }

    /// Arithmetic in which a side is not a number: by component, or by the cases of an unknown.
    fn operate_on_parts(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        if let Some(choice) = self.as_choice(a) {
            return self.split(&choice, &mut |this, a, _| this.operate(operator, a, b));
        }
        if let Some(choice) = self.as_choice(b) {
            return self.split(&choice, &mut |this, b, _| this.operate(operator, a, b));
        }
        let has_tuple = a.is_tuple() || b.is_tuple();
        // Positions in JSON are lists, so a pair of numbers may stand for a tuple.
        let are_positions = a.as_position().is_some() && b.as_position().is_some();
        let parts: Outcome<Vec<Value>> = match (operator, a.sequence(), b.sequence()) {
            (Operator::Plus, Some(_), Some(_)) if !has_tuple => {
                return Err(Fault::with_help("`+` does not join lists", "write `++`"));
            }
            (Operator::Plus | Operator::Minus | Operator::Modulo, Some(xs), Some(ys))
                if has_tuple || are_positions =>
            {
                if xs.len() != ys.len() {
                    return Err(format!(
                        "{} and {} differ in length",
                        self.describe(a),
                        self.describe(b)
                    )
                    .into());
                }
                xs.iter().zip(ys.iter()).map(|(x, y)| self.operate(operator, &x, &y)).collect()
            }
            (Operator::Times | Operator::Over | Operator::Modulo, Some(xs), None)
                if has_tuple || a.as_position().is_some() =>
            {
                xs.iter().map(|x| self.operate(operator, &x, b)).collect()
            }
            (Operator::Times, None, Some(ys)) if has_tuple || b.as_position().is_some() => {
                ys.iter().map(|y| self.operate(operator, a, &y)).collect()
            }
            (Operator::Plus, ..) if a.as_text().is_some() && b.as_text().is_some() => {
                return Err(Fault::with_help("`+` does not join texts", "write `++`"));
            }
            (Operator::Plus, ..)
                if [a, b].iter().any(|it| it.as_text().is_some() && !it.is_loose()) =>
            {
                return Err(Fault::with_help(
                    "`+` does not join texts",
                    "in a `show`, write `\"total: {x}\"`",
                ));
            }
            _ => {
                let culprit = if self.is_number(a) { b } else { a };
                let fault = self.mismatch("a number", culprit);
                return Err(match culprit.items() {
                    Some(_) => {
                        fault.map(|e| e.help("to work on each item, write `[… for x in xs]`"))
                    }
                    None if culprit.is_loose() => {
                        fault.map(|e| e.help("test it first, with `is_number(…)`"))
                    }
                    None => fault,
                });
            }
        };
        self.measured(Value::tuple(&parts?))
    }

    fn range(&mut self, operator: Operator, first: &Value, end: &Value) -> Outcome<Value> {
        if first.has_unknowns() || end.has_unknowns() {
            return self.by_constants(
                &Value::list([first.clone(), end.clone()]),
                &mut |this, ends| {
                    let ends = this.unpack(ends, 2)?;
                    this.range(operator, &ends[0], &ends[1])
                },
            );
        }
        let (first, end) = (self.integer(first)?, self.integer(end)?);
        Ok(match end.checked_sub((operator == Operator::UpTo).into()) {
            Some(last) => Value::range(first, last),
            None => Value::list([]),
        })
    }

    fn join(&mut self, a: &Value, b: &Value) -> Outcome<Value> {
        if let (Some(a), Some(b)) = (a.as_text(), b.as_text()) {
            self.reserve(a.len() + b.len())?;
            return Ok(Value::text([a, b].concat()));
        }
        let is_text = |value: &Value| {
            value.as_text().is_some()
                || self.as_choice(value).is_some_and(|c| c.values().all(|v| v.as_text().is_some()))
        };
        if is_text(a) && is_text(b) {
            return self.by_constants(&Value::list([a.clone(), b.clone()]), &mut |this, both| {
                let both = this.unpack(both, 2)?;
                this.join(&both[0], &both[1])
            });
        }
        if is_text(a) && self.is_number(b) || self.is_number(a) && is_text(b) {
            return Err(Fault::with_help(
                "`++` does not join a text with a number",
                "in a `show`, write `\"total: {x}\"`; elsewhere, `text(x)`",
            ));
        }
        let both = [self.members(a)?, self.members(b)?];
        self.concatenate(both.iter().map(|members| (Expr::TRUE, members)))
    }

    /// One list from several, each of which is there only where its condition holds.
    pub(super) fn concatenate<'m>(
        &mut self,
        lists: impl Iterator<Item = (Expr, &'m Members)> + Clone,
    ) -> Outcome<Value> {
        self.reserve(lists.clone().map(|(_, members)| members.list.len()).sum())?;
        let (mut items, mut present, mut defined) = (Vec::new(), Vec::new(), Vec::new());
        let is_open = lists.clone().any(|(_, members)| members.is_open);
        for (outer, members) in lists {
            items.extend_from_slice(members.list.items());
            present.extend(members.iter().map(|(inner, _)| self.model.exprs.all([outer, inner])));
            defined.push(self.model.exprs.implies(outer, members.defined));
        }
        let defined = self.model.exprs.all(defined);
        let joined = self.list_of(Members::new(items, present, defined, is_open));
        self.measured(joined)
    }
}

/// The sum or difference of two positions, if it is one too.
#[inline]
fn moved(operator: Operator, a: &Value, b: &Value) -> Option<Position> {
    let (Data::Position(a), Data::Position(b)) = (a.data(), b.data()) else { return None };
    let apply = if operator == Operator::Plus { i32::checked_add } else { i32::checked_sub };
    Some(Position::new(apply(a.row, b.row)?, apply(a.column, b.column)?))
}
