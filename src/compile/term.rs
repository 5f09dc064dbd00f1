//! Unknowns: values that depend on variables.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::Compiler;
use super::fault::{Fault, Outcome};
use super::members::Members;
use super::region::Region;
use crate::base::{Data, Diagnostic, UnknownId, Value};
use crate::model::{Expr, Node, Support};

/// A value in a message is cut to about this many bytes.
const BRIEF: usize = 48;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(Number),
    /// A condition. It is never undefined: it is false instead.
    Truth(Expr),
    Choice(Arc<Choice>),
    Open(Arc<Members>),
    Region(Region),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: Expr,
    /// The condition under which the language gives it a value at all.
    pub defined: Expr,
}

impl Number {
    pub fn total(value: Expr) -> Self {
        Self { value, defined: Expr::TRUE }
    }
}

/// One of several values of any kind, picked by an integer.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub index: Expr,
    /// The least value of `index`.
    pub first: i64,
    /// One for each value within the bounds of `index`; `None` where it is undefined. No option is
    /// itself a choice, though it may hold one.
    pub options: Arc<[Option<Value>]>,
    /// What else must hold for it to be defined.
    pub defined: Expr,
}

impl Choice {
    pub fn values(&self) -> impl Iterator<Item = &Value> + Clone {
        self.options.iter().flatten()
    }
}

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

    #[inline]
    pub(super) fn truth(&mut self, condition: Expr) -> Value {
        match condition {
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
    fn is_nothing(&self, value: &Value) -> bool {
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

    /// What sort of thing a value is, for a message.
    pub(super) fn describe(&self, value: &Value) -> String {
        let brief = self.brief(value);
        match (value.data(), self.term(value)) {
            (Data::Int(_), _) => format!("the number {brief}"),
            (Data::Bool(_), _) => format!("`{brief}`"),
            (Data::Text(_), _) => format!("the text {brief}"),
            (Data::Name(name), _) => format!("the {} `{brief}`", name.enumeration.name),
            (Data::Edge(_), _) => format!("`{brief}`"),
            (Data::Graph(_), _) => "a graph".into(),
            (_, Some(Term::Number(_))) => "an unknown number".into(),
            (_, Some(Term::Truth(_))) => "a condition".into(),
            (_, Some(Term::Choice(choice))) => {
                match choice.values().find(|v| !self.is_number(v)).or(choice.values().next()) {
                    Some(example) if let Data::Name(name) = example.data() => {
                        format!("an unknown {}", name.enumeration.name)
                    }
                    Some(example) => format!("an unknown such as {}", self.describe(example)),
                    None => "an unknown with no values".into(),
                }
            }
            (_, Some(_)) => "a list whose members depend on unknowns".into(),
            _ if value.is_tuple() => format!("the tuple {brief}"),
            _ if value.sequence().is_some() => format!("the list {brief}"),
            _ if value.as_array().is_some_and(|array| array.rectangle().is_some()) => {
                "a grid".into()
            }
            _ => format!("the array {brief}"),
        }
    }

    /// A value as it might be written, cut short, with variables by their names.
    pub(super) fn brief(&self, value: &Value) -> String {
        let mut out = Clipped(String::new());
        if self.write_brief(value, &mut out).is_err() {
            out.0.push('…');
        }
        out.0
    }

    fn write_brief(&self, value: &Value, out: &mut Clipped) -> fmt::Result {
        let expr = match (self.term(value), value.as_array().filter(|array| array.has_unknowns())) {
            (Some(Term::Number(number)), _) => number.value,
            (Some(Term::Truth(condition)), _) => *condition,
            (Some(Term::Choice(choice)), _) => choice.index,
            (_, Some(array)) => {
                let [open, close] = if array.is_tuple() { ["(", ")"] } else { ["[", "]"] };
                for (index, item) in array.items().iter().enumerate() {
                    out.write_str(if index == 0 { open } else { ", " })?;
                    self.write_brief(item, out)?;
                }
                return out.write_str(close);
            }
            _ => return write!(out, "{}", value.quoted()),
        };
        match (self.model.exprs.node(expr), self.model.exprs.support(expr)) {
            (Node::Var(var), _) => out.write_str(&self.model.name_of(*var)),
            (_, Support::One(var)) => write!(out, "(from {})", self.model.name_of(var)),
            _ => out.write_str("(unknown)"),
        }
    }
}

/// Fails once it holds enough, which ends the writing of a huge value early.
struct Clipped(String);

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(BRIEF.saturating_sub(self.0.len()));
        self.0.push_str(&text[..room]);
        if room == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
