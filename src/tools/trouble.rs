//! What keeps a tool from giving any answer.

use crate::base::Diagnostic;
use crate::compile::CompileError;
use crate::engine::Halt;
use crate::model::Overflow;

#[derive(Debug)]
pub(crate) enum Trouble {
    Invalid(Diagnostic),
    /// The tool needs a solution, and there is none.
    NoSolution,
    /// The tool needs a unique solution, and there is a second.
    Multiple,
    /// A limit was reached.
    Stopped,
}

impl From<Diagnostic> for Trouble {
    fn from(error: Diagnostic) -> Self {
        Trouble::Invalid(error)
    }
}

impl From<Halt> for Trouble {
    fn from(_: Halt) -> Self {
        Trouble::Stopped
    }
}

impl From<CompileError> for Trouble {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Invalid(error) => Trouble::Invalid(error),
            CompileError::Stopped => Trouble::Stopped,
        }
    }
}

impl From<Overflow> for Trouble {
    fn from(_: Overflow) -> Self {
        Diagnostic::error("joining the rules makes an expression that could pass 64 bits").into()
    }
}
