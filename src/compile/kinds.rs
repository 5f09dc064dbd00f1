//! Reading a value as a number or a condition, and making an unknown a value.

use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Choice, Number, Term};
use crate::base::{Data, Diagnostic, UnknownId, Value};
use crate::model::Expr;

impl Compiler<'_> {
    pub(super) fn unknown(&mut self, term: Term) -> Value {
        self.terms.push(term);
        Data::Unknown(UnknownId(self.terms.len() as u32 - 1)).into()
    }

    #[inline]
    pub(super) fn term(&self, value: &Value) -> Option<&Term> {
        if let Data::Unknown(id) = value.data() { Some(&self.terms[id.0 as usize]) } else { None }
    }

    pub(super) fn as_choice(&self, value: &Value) -> Option<Arc<Choice>> {
        if let Term::Choice(choice) = self.term(value)? { Some(choice.clone()) } else { None }
    }

    /// A condition as a value. If it was made from unknowns, it is one even where it is decided.
    #[inline]
    pub(super) fn truth(&mut self, condition: Expr, is_unknown: bool) -> Value {
        match condition {
            Expr::TRUE | Expr::FALSE if is_unknown => {
                Data::Unknown(UnknownId((condition == Expr::TRUE).into())).into()
            }
            Expr::TRUE => true.into(),
            Expr::FALSE => false.into(),
            _ => self.unknown(Term::Truth(condition)),
        }
    }

    pub(super) fn is_number(&self, value: &Value) -> bool {
        value.as_int().is_some()
            || matches!(self.term(value), Some(Term::Number(_) | Term::Truth(_)))
    }

    pub(super) fn is_condition(&self, value: &Value) -> bool {
        value.as_bool().is_some() || matches!(self.term(value), Some(Term::Truth(_)))
    }

    /// Whether it is an unknown of mixed kinds that `is_number` has been asked about. It may then
    /// stand for a number, and is undefined where it is not one.
    pub(super) fn was_tested(&self, value: &Value) -> bool {
        self.as_choice(value).is_some_and(|choice| {
            self.tested.contains(&choice.index) && choice.values().any(|it| self.is_number(it))
        })
    }

    /// Whether it is a choice with no defined option, which stands for a value of any kind.
    pub(super) fn is_nothing(&self, value: &Value) -> bool {
        self.as_choice(value).is_some_and(|choice| choice.values().next().is_none())
    }

    #[inline]
    pub(super) fn number(&mut self, value: &Value) -> Outcome<Number> {
        match (value.as_int(), self.term(value)) {
            (Some(number), _) => Ok(Number::total(self.model.exprs.constant(number))),
            (_, Some(Term::Number(number))) => Ok(*number),
            (_, Some(Term::Truth(condition))) => Ok(Number::total(*condition)),
            _ if self.is_nothing(value) => Ok(Number { value: Expr::FALSE, defined: Expr::FALSE }),
            _ if self.was_tested(value) => {
                let choice = self.choice(value)?;
                let numbers = choice
                    .options
                    .iter()
                    .map(|option| option.clone().filter(|it| self.is_number(it)));
                let number = self.merge(choice.index, numbers.collect(), choice.defined)?;
                self.number(&number)
            }
            _ => Err(self.mismatch("a number", value)),
        }
    }

    #[inline]
    pub(super) fn condition(&self, value: &Value) -> Outcome<Expr> {
        match (value.as_bool(), self.term(value)) {
            (Some(truth), _) => Ok(if truth { Expr::TRUE } else { Expr::FALSE }),
            (_, Some(Term::Truth(condition))) => Ok(*condition),
            _ if self.is_nothing(value) => Ok(Expr::FALSE),
            _ => {
                let fault = self.mismatch("a condition", value);
                Err(match value.items() {
                    _ if value.as_int().is_some() => fault.map(|e| {
                        e.help("compare it with something; for one of several values, write `x in [1, 2]`")
                    }),
                    _ if self.is_number(value) => {
                        fault.map(|e| e.help("compare it with something, as in `… > 0`"))
                    }
                    Some(items) if items.iter().take(1).any(|item| self.is_condition(&item)) => {
                        fault
                            .map(|e| e.help("for a list of conditions, write `all(…)` or `any(…)`"))
                    }
                    _ => fault,
                })
            }
        }
    }

    /// An integer that must be known before the search.
    pub(super) fn integer(&self, value: &Value) -> Outcome<i64> {
        value.as_int().ok_or_else(|| match self.is_number(value) {
            true => self.must_be_known(value),
            false => self.mismatch("a number", value),
        })
    }

    /// The condition that no part of a value is undefined.
    pub(super) fn defined(&mut self, value: &Value) -> Expr {
        let parts: Vec<Expr> = match (self.term(value).cloned(), value.as_array()) {
            (Some(Term::Number(number)), _) => return number.defined,
            (Some(Term::Open(members)), _) => return members.defined,
            (Some(Term::Choice(choice)), _) => {
                if choice
                    .options
                    .iter()
                    .all(|option| option.as_ref().is_some_and(|value| !value.has_unknowns()))
                {
                    return choice.defined;
                }
                let each = choice
                    .options
                    .iter()
                    .map(|option| option.as_ref().map_or(Expr::FALSE, |v| self.defined(v)));
                let each = each.collect();
                vec![choice.defined, self.pick_condition(choice.index, each)]
            }
            (_, Some(array)) if array.has_unknowns() => {
                array.items().iter().map(|item| self.defined(item)).collect()
            }
            _ => return Expr::TRUE,
        };
        self.model.exprs.all(parts)
    }

    #[cold]
    pub(super) fn mismatch(&self, wanted: &str, found: &Value) -> Fault {
        format!("expected {wanted}, but found {}", self.describe(found)).into()
    }

    pub(super) fn must_be_known(&self, found: &Value) -> Fault {
        Diagnostic::error("this must be known before the search starts")
            .label(format!("it depends on unknowns: {}", self.describe(found)))
            .into()
    }
}
