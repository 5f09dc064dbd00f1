//! How a run ends.

use std::io;

use super::terminal;
use crate::base::Diagnostic;
use crate::compile::CompileError;
use crate::search::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// The goal was reached.
    Reached = 0,
    /// There is no solution, or a check found a fault.
    No = 1,
    Error = 2,
    Stopped = 3,
    Multiple = 4,
    /// As a shell reports a signal: 128 and its number.
    Interrupted = 130,
    Terminated = 143,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved | Status::Unique | Status::Optimal => Exit::Reached,
            Status::None => Exit::No,
            Status::Stopped => Exit::Stopped,
            Status::Multiple => Exit::Multiple,
        }
    }
}

/// What cuts a run short.
#[derive(Debug)]
pub(super) enum Failure {
    Invalid(Diagnostic),
    /// A limit was reached before there was anything to print.
    Stopped,
    Output(io::Error),
}

impl Failure {
    pub(super) fn report(self) -> Exit {
        match self {
            Failure::Invalid(error) => {
                terminal::report(&error);
                Exit::Error
            }
            Failure::Stopped => {
                terminal::status("stopped", "before there was anything to show");
                Exit::Stopped
            }
            Failure::Output(error) => {
                Failure::from(Diagnostic::error(format!("cannot write the output: {error}")))
                    .report()
            }
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure::Invalid(error)
    }
}

impl From<CompileError> for Failure {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Invalid(error) => Failure::Invalid(error),
            CompileError::Stopped => Failure::Stopped,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}
