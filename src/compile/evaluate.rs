//! The value of each kind of expression.

use std::fmt::Write;

use smallvec::SmallVec;

use super::compiler::{Compiler, Values, deeper};
use super::fault::{Fault, Outcome};
use super::program::Binding;
use crate::base::{Array, Diagnostic, Span, Value};
use crate::data::GridSpec;
use crate::model::{Comparison, Expr};
use crate::syntax::ast::{Comparator, Expression, ExpressionKind, Identifier, Operator};

impl<'a> Compiler<'a> {
    #[inline]
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> Outcome<Value> {
        let value = match &expression.kind {
            ExpressionKind::Literal(value) => return Ok(value.clone()),
            ExpressionKind::Name(name) => self.read(name),
            ExpressionKind::Index(within, keys) if let Some(found) = self.look_up(within, keys) => {
                return Ok(found);
            }
            _ => deeper(|| self.compound(expression)),
        };
        value.map_err(|fault| self.place(fault, expression.span))
    }

    /// `xs[k]` where both are names and the key is there, which is what loops mostly ask.
    #[inline]
    fn look_up(&self, within: &Expression, keys: &[Expression]) -> Option<Value> {
        let named = |expression: &Expression| {
            let ExpressionKind::Name(name) = &expression.kind else { return None };
            let Binding::Slot(slot) = *self.program.binding(name) else { return None };
            self.slots[slot].as_ref().filter(|_| self.solved.is_none())
        };
        let [key] = keys else { return None };
        named(within)?.as_array()?.get(named(key).filter(|key| !key.has_unknowns())?).cloned()
    }

    pub(super) fn evaluate_all(&mut self, expressions: &'a [Expression]) -> Outcome<Values> {
        let mut values = Values::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression)?);
        }
        Ok(values)
    }

    /// Evaluates an expression that must be true or false.
    #[inline]
    pub(super) fn test(&mut self, expression: &'a Expression) -> Outcome<Expr> {
        let value = self.evaluate(expression)?;
        self.met_unknown |= value.has_unknowns();
        self.condition(&value).map_err(|fault| self.place(fault, expression.span))
    }

    /// Evaluates an expression that may not depend on unknowns.
    pub(super) fn known(&mut self, expression: &'a Expression) -> Outcome<Value> {
        let value = self.evaluate(expression)?;
        if value.has_unknowns() {
            Err(self.place(self.must_be_known(&value), expression.span))
        } else {
            Ok(value)
        }
    }

    #[inline]
    fn read(&mut self, name: &Identifier) -> Outcome<Value> {
        match *self.program.binding(name) {
            Binding::Slot(slot) => match &self.slots[slot] {
                Some(value) if self.solved.is_none() => Ok(value.clone()),
                Some(_) => self.read_solved(slot),
                None => self.force(slot),
            },
            Binding::Constant(ref value) => Ok(value.clone()),
            _ => unreachable!("a name that is read is bound to a value"),
        }
    }

    fn compound(&mut self, expression: &'a Expression) -> Outcome<Value> {
        use ExpressionKind::*;
        match &expression.kind {
            Literal(_) | Name(_) => self.evaluate(expression),
            Interpolation(parts) => self.interpolate(parts),
            Drawing(picture) => {
                self.spend(picture.bytes().len())?;
                Ok(self.drawing(*picture, &GridSpec::default()).map_err(Diagnostic::from)?)
            }
            Tuple(items) | List(items) => {
                self.spend(items.len())?;
                let items = self.evaluate_all(items)?;
                let is_tuple = matches!(expression.kind, Tuple(_));
                self.measured(if is_tuple { Value::tuple(&items) } else { Value::list(items) })
            }
            Array(entries) => {
                self.spend(entries.len())?;
                let entries =
                    entries.iter().map(|(key, item)| Ok((self.known(key)?, self.evaluate(item)?)));
                let entries = entries.collect::<Outcome<_>>()?;
                self.keyed(entries)
            }
            Comprehension(comprehension) => self.comprehend(comprehension),
            Call(name, arguments) => self.call(name, arguments, expression.span),
            Index(within, keys) => self.indexed(within, keys, expression.span),
            Negation(operand) => self.evaluate(operand).and_then(|value| self.negate(&value)),
            Operations(first, rest) => {
                let mut value = self.evaluate(first)?;
                for (operator, operand) in rest {
                    let right = self.evaluate(operand)?;
                    if matches!(operator, Operator::Through | Operator::UpTo) {
                        self.watch_range(expression.span, &value, &right);
                    }
                    let result = self.operate(*operator, &value, &right);
                    value =
                        result.map_err(|fault| self.place(fault, first.span.to(operand.span)))?;
                }
                Ok(value)
            }
            If(parts) => self.choose(parts),
            Comparisons(..) | Not(_) | And(_) | Or(_) | Implies(_) | Equivalent(_) => {
                let (condition, is_unknown) = self.noting(|this| this.logic(expression))?;
                Ok(self.truth(condition, is_unknown))
            }
        }
    }

    /// The condition that a comparison or a connective states.
    fn logic(&mut self, expression: &'a Expression) -> Outcome<Expr> {
        use ExpressionKind::*;
        Ok(match &expression.kind {
            Comparisons(first, rest) => self.comparisons(first, rest)?,
            Not(operand) => self.test(operand).map(|condition| self.model.exprs.not(condition))?,
            And(all) => self.tests_until(all, Expr::FALSE).map(|all| self.model.exprs.all(all))?,
            Or(all) => self.tests_until(all, Expr::TRUE).map(|all| self.model.exprs.any(all))?,
            Implies(both) => match self.test(&both[0])? {
                Expr::FALSE => Expr::TRUE,
                premise => self
                    .test(&both[1])
                    .map(|consequence| self.model.exprs.implies(premise, consequence))?,
            },
            Equivalent(both) => {
                let (a, b) = (self.evaluate(&both[0])?, self.evaluate(&both[1])?);
                for (value, side) in [(&a, &both[0]), (&b, &both[1])] {
                    self.condition(value).map_err(|fault| self.place(fault, side.span))?;
                }
                self.met_unknown |= a.has_unknowns() || b.has_unknowns();
                self.compare(Comparator::Equal, &a, &b)?
            }
            _ => self.test(expression)?,
        })
    }

    /// Tests each in turn, skipping the rest once one is the constant that decides.
    fn tests_until(
        &mut self,
        all: &'a [Expression],
        deciding: Expr,
    ) -> Outcome<SmallVec<[Expr; 8]>> {
        let mut conditions = SmallVec::new();
        for expression in all {
            conditions.push(self.test(expression)?);
            if conditions.last() == Some(&deciding) {
                break;
            }
        }
        Ok(conditions)
    }

    fn comparisons(
        &mut self,
        first: &'a Expression,
        rest: &'a [(Comparator, Expression)],
    ) -> Outcome<Expr> {
        let (mut left, mut left_span) = (self.evaluate(first)?, first.span);
        let mut holds = Expr::TRUE;
        for (comparator, operand) in rest {
            let link = match (comparator, &operand.kind) {
                (Comparator::In | Comparator::NotIn, ExpressionKind::Operations(start, end))
                    if self.is_number(&left)
                        && matches!(end[0].0, Operator::Through | Operator::UpTo) =>
                {
                    self.between(&left, operand.span, start, &end[0], *comparator == Comparator::In)
                }
                _ => {
                    let right = self.evaluate(operand)?;
                    if *comparator == Comparator::Less && self.is_condition(&left) {
                        self.check_arrow(operand)?;
                    }
                    self.met_unknown |= depends_on_unknowns(*comparator, &left, &right);
                    let link = self.compare(*comparator, &left, &right);
                    left = right;
                    link
                }
            };
            let link = link.map_err(|fault| self.place(fault, left_span.to(operand.span)))?;
            holds = if holds == Expr::TRUE { link } else { self.model.exprs.all([holds, link]) };
            left_span = operand.span;
            if holds == Expr::FALSE {
                break;
            }
        }
        Ok(holds)
    }

    /// Between conditions, `a <- b` would be read as `a < -b`, which never holds.
    fn check_arrow(&mut self, right: &'a Expression) -> Outcome<()> {
        let ExpressionKind::Negation(operand) = &right.kind else { return Ok(()) };
        let arrow = Span { start: right.span.start - 1, end: right.span.start + 1, ..right.span };
        let source = &self.program.sources.get(arrow.file).text;
        if source.get(arrow.bytes()) != Some("<-") {
            return Ok(());
        }
        let value = self.evaluate(operand)?;
        if !self.is_condition(&value) {
            return Ok(());
        }
        let help = "for an implication, swap the sides and write `->`";
        Err(self.place(Fault::with_help("there is no `<-`", help), arrow))
    }

    /// `x in a..b` as two comparisons, so that the ends may be unknowns of any width.
    fn between(
        &mut self,
        item: &Value,
        range: Span,
        start: &'a Expression,
        end: &'a (Operator, Expression),
        inside: bool,
    ) -> Outcome<Expr> {
        let (start, last) = (self.evaluate(start)?, self.evaluate(&end.1)?);
        self.watch_range(range, &start, &last);
        self.met_unknown |= [&start, item, &last].into_iter().any(Value::has_unknowns);
        let [start, item, last] = [self.number(&start)?, self.number(item)?, self.number(&last)?];
        let exprs = &mut self.model.exprs;
        let upper = if end.0 == Operator::UpTo { Comparison::Less } else { Comparison::AtMost };
        let both = [
            exprs.compare(Comparison::AtMost, start.value, item.value),
            exprs.compare(upper, item.value, last.value),
        ];
        let within = exprs.all(both);
        let holds = if inside { within } else { exprs.not(within) };
        Ok(exprs.all([start.defined, item.defined, last.defined, holds]))
    }

    fn choose(&mut self, [condition, then, otherwise]: &'a [Expression; 3]) -> Outcome<Value> {
        match self.noting(|this| this.test(condition))? {
            (decided @ (Expr::TRUE | Expr::FALSE), is_unknown) => {
                let value = self.evaluate(if decided == Expr::TRUE { then } else { otherwise })?;
                if is_unknown { self.always(Some(value)) } else { Ok(value) }
            }
            (condition, _) => {
                let (then, otherwise) = (self.evaluate(then)?, self.evaluate(otherwise)?);
                self.merge(condition, vec![Some(otherwise), Some(then)], Expr::TRUE)
            }
        }
    }

    fn indexed(
        &mut self,
        within: &'a Expression,
        keys: &'a [Expression],
        span: Span,
    ) -> Outcome<Value> {
        let within = self.evaluate(within)?;
        let key = match keys {
            [only] => self.evaluate(only)?,
            _ if within.sequence().is_some_and(|items| !items.is_empty()) => {
                return Err(Fault::with_help(
                    "a list takes one key, not several",
                    "for a list of lists, write `xs[a][b]`",
                ));
            }
            _ => Value::tuple(&self.evaluate_all(keys)?),
        };
        self.met_undefined = false;
        let found = self.index(&within, &key, None)?;
        if self.met_undefined {
            self.warn(span, || {
                Diagnostic::warning("this index can fall outside its array")
                    .note("where it does, the nearest condition around it is false")
            });
        }
        Ok(found)
    }

    pub(super) fn keyed(&mut self, entries: Vec<(Value, Value)>) -> Outcome<Value> {
        self.spend(2 * entries.len())?;
        let array = Array::from_entries(entries)
            .map_err(|key| format!("the key {} stands twice", self.brief(&key)))?;
        self.measured(array.into())
    }

    fn interpolate(&mut self, parts: &'a [Expression]) -> Outcome<Value> {
        let mut text = String::new();
        for part in parts {
            let value = self.known(part)?;
            self.reserve(value.extent().0)?;
            // A range is written out, so that it reads like the list that it is.
            let value = if matches!(value.data(), crate::base::Data::Range(_)) {
                Value::list(self.array(&value)?.items().to_vec())
            } else {
                value
            };
            write!(text, "{value}").expect("a string takes any text");
            crate::base::limits::LIST_SIZE.check(text.len())?;
        }
        Ok(Value::text(text))
    }
}

/// Lists of different lengths are unequal whatever they hold, so `xs == []` is a constant.
fn depends_on_unknowns(comparator: Comparator, a: &Value, b: &Value) -> bool {
    let differ_in_length = || a.items().zip(b.items()).is_some_and(|(a, b)| a.len() != b.len());
    (a.has_unknowns() || b.has_unknowns())
        && !(matches!(comparator, Comparator::Equal | Comparator::Unequal) && differ_in_length())
}
