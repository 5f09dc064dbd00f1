//! What ends an evaluation early.

use std::fmt;

use crate::base::Diagnostic;
use crate::model::Overflow;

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
    pub(super) fn undefined(message: impl Into<String>) -> Self {
        Fault::Undefined(Diagnostic::error(message))
    }

    pub(super) fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::error(message).help(help).into()
    }

    pub(super) fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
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
