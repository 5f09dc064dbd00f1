//! What ends an evaluation early, and how it gets its place.

use std::fmt;

use super::Compiler;
use crate::base::{Diagnostic, Span};
use crate::model::{Overflow, Step};

/// An error names at most this many of the calls that led to it.
const MOST_CALLS_SHOWN: usize = 4;

/// Why there is no model.
#[derive(Clone, Debug)]
pub enum CompileError {
    Invalid(Diagnostic),
    /// Time ran out, or Ctrl-C was pressed.
    Stopped,
}

#[derive(Debug)]
pub(super) enum Fault {
    Invalid(Diagnostic),
    /// A missing key, a zero divisor and the like: an error for constants, but only a value to
    /// rule out when it is one case of an unknown.
    Undefined(Diagnostic),
    Stopped,
}

pub(super) type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn undefined(message: impl Into<String>) -> Self {
        Fault::Undefined(Diagnostic::error(message))
    }

    pub fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::error(message).help(help).into()
    }

    pub fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Fault::Invalid(error) => Fault::Invalid(change(error)),
            Fault::Undefined(error) => Fault::Undefined(change(error)),
            Fault::Stopped => Fault::Stopped,
        }
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Fault::Invalid(error)
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Fault::Invalid(message.into())
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Overflow> for Fault {
    fn from(_: Overflow) -> Self {
        Diagnostic::error("this can overflow")
            .note("integers have 64 bits: they end at about ±9.2 × 10 ** 18")
            .into()
    }
}

impl From<Fault> for CompileError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Invalid(error) | Fault::Undefined(error) => CompileError::Invalid(error),
            Fault::Stopped => CompileError::Stopped,
        }
    }
}

impl From<Diagnostic> for CompileError {
    fn from(error: Diagnostic) -> Self {
        CompileError::Invalid(error)
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            CompileError::Invalid(error) => error.fmt(f),
            CompileError::Stopped => f.write_str("stopped while compiling"),
        }
    }
}

impl std::error::Error for CompileError {}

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
}
