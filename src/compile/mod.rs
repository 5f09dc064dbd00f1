//! A program and its params to a [`Model`].
//!
//! The compiler is an evaluator. What is constant it works out; what depends on a variable becomes
//! an [unknown](term) that carries expressions of the model. `show` is the same evaluator, run
//! once the variables have values.

mod arguments;
mod arithmetic;
pub mod builtins;
mod call;
mod cases;
mod codes;
mod compare;
mod compiler;
mod declare;
mod evaluate;
mod fault;
mod index;
mod loops;
mod members;
mod param;
mod program;
mod region;
mod require;
mod show;
mod statement;
mod term;

use std::sync::Arc;
use std::time::Instant;

use crate::base::{Diagnostic, Location, Span, Value};
use crate::data::{DataError, ParamType};
use crate::model::Model;
use compiler::Compiler;
pub use fault::CompileError;
pub use program::{Param, Program, RULE_SETS, rule_set};
pub use show::{Shown, Shows};

/// Where the values of params come from, when they come from data.
pub trait Supply {
    /// The value for a param of this type, if the data has one.
    fn value(&mut self, param: &str, wanted: &ParamType) -> Result<Option<Value>, DataError>;

    /// Where the data has that value, or its item `key`.
    fn locate(&self, _param: &str, _wanted: &ParamType, _key: Option<&Value>) -> Option<Location> {
        None
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CompileOptions<'a> {
    pub deadline: Option<Instant>,
    /// A grid param to leave as the model's [`ClueSlot`](crate::model::ClueSlot), if only one `given` reads it.
    pub slot: Option<&'a str>,
}

#[derive(Debug, Default)]
pub struct Compiled {
    pub model: Model,
    pub shows: Shows,
    pub warnings: Vec<Diagnostic>,
    /// Loops that were reached, but whose body never ran.
    pub idle_loops: Vec<Span>,
    /// The params that nothing reads.
    pub unused_params: Vec<Span>,
}

impl Program {
    pub fn compile(
        self: &Arc<Self>,
        supply: &mut dyn Supply,
        options: CompileOptions,
    ) -> Result<Compiled, CompileError> {
        let mut compiler = Compiler::new(self, supply, options);
        compiler.run_file(self.files.len() - 1)?;
        Ok(compiler.finish(self))
    }

    /// The type of one of [`Self::params`], which may depend on the values of others.
    pub fn param_type(
        &self,
        param: usize,
        supply: &mut dyn Supply,
    ) -> Result<ParamType, CompileError> {
        Ok(Compiler::new(self, supply, CompileOptions::default())
            .param_type(&self.params[param])?)
    }
}
