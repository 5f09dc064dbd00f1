//! What a message says of a value, and of the place where it arose.

use std::fmt::{self, Write};

use super::compiler::Compiler;
use super::fault::Fault;
use super::term::Term;
use crate::base::{Data, Diagnostic, Span, Value};
use crate::model::{Node, Step, Support};

/// An error names at most this many of the calls that led to it.
const MOST_CALLS_SHOWN: usize = 4;

/// A value in a message is cut to about this many bytes.
const BRIEF: usize = 48;

impl Compiler<'_> {
    /// Puts a fault at `span`, unless it has its place already.
    #[cold]
    pub(super) fn place(&self, fault: Fault, span: Span) -> Fault {
        fault.map(
            |error| if error.location.is_some() { error } else { self.in_context(error, span) },
        )
    }

    /// Gives a diagnostic its place, and the loop values and calls that led there.
    pub(super) fn in_context(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        let sources = &self.program.sources;
        let mut diagnostic = diagnostic.at(sources.locate(span));
        let mut levels = self.trail.split(|entry| matches!(entry.step, Step::Call(_))).rev();
        let mut bindings = || {
            let named = levels.next().into_iter().flatten().filter_map(|entry| match &entry.step {
                Step::Binding(name, value) => {
                    Some(format!("{} = {}", sources.text(*name), self.brief(value)))
                }
                _ => None,
            });
            Some(named.collect::<Vec<String>>().join(", ")).filter(|all| !all.is_empty())
        };
        if let Some(bindings) = bindings() {
            diagnostic = diagnostic.note(format!("here {bindings}"));
        }
        let calls = self.trail.iter().rev().filter_map(|entry| match entry.step {
            Step::Call(call) => Some(call),
            _ => None,
        });
        let total = calls.clone().count();
        let mut shown: Vec<Span> = Vec::new();
        for (index, call) in calls.enumerate() {
            let bindings = bindings();
            if (shown.len() + 1 < MOST_CALLS_SHOWN || index + 1 == total) && !shown.contains(&call)
            {
                let label = bindings
                    .map_or("in this call".into(), |all| format!("in this call, where {all}"));
                diagnostic = diagnostic.related(sources.locate(call), label);
                shown.push(call);
            }
        }
        diagnostic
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
