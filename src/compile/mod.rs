//! A program and its params to a [`Model`].
//!
//! The compiler is an evaluator. What is constant it works out; what depends on a variable becomes
//! an [unknown](term) that carries expressions of the model. `show` is the same evaluator, run
//! once the variables have values.
//!
//! `fault`, `term`, `placed`, `memo` and `supply` are plain data. `compiler` is the evaluator's state,
//! and the other files each add one job to it. Those call each other as the language nests.

mod arguments;
mod arithmetic;
pub(crate) mod builtins;
mod call;
mod cases;
mod codes;
mod compare;
mod compiler;
mod declare;
mod describe;
mod evaluate;
mod fault;
mod idle;
mod index;
mod kinds;
mod loops;
mod members;
mod memo;
mod param;
mod placed;
mod program;
mod region;
mod require;
mod reuse;
mod show;
mod signature;
mod statement;
mod supply;
mod table;
mod term;

use std::sync::Arc;

use crate::base::{Diagnostic, Span};
use crate::data::ParamType;
use crate::model::Model;
use compiler::Compiler;
pub use fault::CompileError;
use program::SlotKind;
pub(crate) use program::{Program, RULE_SETS, rule_set};
pub(crate) use show::{Shown, Shows};
pub use supply::CompileOptions;
pub(crate) use supply::Supply;

#[derive(Debug, Default)]
pub struct Compiled {
    pub model: Model,
    pub shows: Shows,
    pub warnings: Vec<Diagnostic>,
    /// Loops whose body never ran, but which `warnings` leaves out because the data may be the cause.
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
        for param in &self.params {
            let value = compiler.slots[param.slot].clone();
            compiler.model.params.extend(value.map(|value| (param.name().to_owned(), value)));
        }
        compiler.frame_declarations();
        compiler.model.sources = self.sources.clone();
        let idle_loops = compiler.warn_of_idle_code();
        let params = self.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Param(_)));
        Ok(Compiled {
            model: compiler.model,
            shows: Shows::new(self, compiler.shows, compiler.terms, compiler.slots),
            warnings: compiler.warnings,
            idle_loops,
            unused_params: params.filter(|slot| slot.readers == 0).map(|slot| slot.span).collect(),
        })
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
