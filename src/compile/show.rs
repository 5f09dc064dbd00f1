//! `show`: expressions kept until there is a solution, and evaluated with its values.

use std::sync::Arc;

use super::compiler::{Compiler, Show, Solved};
use super::fault::{CompileError, Fault, Outcome};
use super::program::{Binding, Program, SlotKind};
use super::supply::{CompileOptions, Supply};
use super::term::{Term, settle};
use crate::base::Value;
use crate::data::{DataError, ParamType};
use crate::model::{Evaluation, Expr, Model};
use crate::syntax::ast::{Expression, ExpressionKind};

/// A puzzle's `show` statements, with all that they need.
#[derive(Debug, Default)]
pub struct Shows {
    program: Arc<Program>,
    shows: Vec<Show>,
    terms: Vec<Term>,
    slots: Vec<Option<Value>>,
}

/// What one `show` prints.
#[derive(Clone, Debug)]
pub enum Shown {
    /// A whole `var` or `helper`, by its index among the model's declarations, to be drawn by its shape.
    Declaration(usize),
    Value(Value),
}

struct NoData;

impl Supply for NoData {
    fn value(&mut self, _: &str, _: &ParamType) -> Result<Option<Value>, DataError> {
        Ok(None)
    }
}

impl Shows {
    pub(super) fn new(
        program: &Arc<Program>,
        shows: Vec<Show>,
        terms: Vec<Term>,
        slots: Vec<Option<Value>>,
    ) -> Self {
        if shows.is_empty() {
            Self::default()
        } else {
            Self { program: program.clone(), shows, terms, slots }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shows.is_empty()
    }

    /// What to print for a solution, in order.
    pub fn evaluate(&self, model: &Model, assignment: &[i64]) -> Result<Vec<Shown>, CompileError> {
        let mut evaluation = Evaluation::default();
        evaluation.run(&model.exprs, assignment);
        let mut no_data = NoData;
        let mut compiler = Compiler::new(&self.program, &mut no_data, CompileOptions::default());
        compiler.slots.clone_from(&self.slots);
        compiler.solved = Some(Solved { terms: &self.terms, evaluation: &evaluation });
        let mut shown = Vec::new();
        for show in self.shows.iter().filter(|show| evaluation.value(show.guard) != 0) {
            for (slot, value) in &show.locals {
                compiler.slots[*slot] = Some(value.clone());
            }
            shown.push(match self.declaration(&show.expression, model) {
                Some(declaration) => Shown::Declaration(declaration),
                None => Shown::Value(compiler.evaluate(&show.expression)?),
            });
        }
        Ok(shown)
    }

    fn declaration(&self, expression: &Expression, model: &Model) -> Option<usize> {
        let ExpressionKind::Name(name) = &expression.kind else { return None };
        let Binding::Slot(slot) = *self.program.binding(name) else { return None };
        let slot = &self.program.slots[slot];
        model.declarations.iter().position(|declaration| {
            matches!(slot.kind, SlotKind::Var) && declaration.span == slot.span
        })
    }
}

impl Compiler<'_> {
    pub(super) fn keep_show(&mut self, expression: &Arc<Expression>, guard: Expr) -> Outcome<()> {
        let is_local = |slot: &usize| matches!(self.program.slots[*slot].kind, SlotKind::Local);
        let locals: Vec<(usize, Value)> = (0..self.slots.len())
            .filter(is_local)
            .filter_map(|slot| Some((slot, self.slots[slot].clone()?)))
            .collect();
        self.spend(8 + 2 * locals.len())?;
        self.shows.push(Show { expression: expression.clone(), guard, locals });
        Ok(())
    }

    /// A slot's value with the solution put in for its unknowns.
    pub(super) fn read_solved(&mut self, slot: usize) -> Outcome<Value> {
        let settled =
            self.slots[slot].as_ref().zip(self.solved.as_ref()).and_then(|(value, solved)| {
                settle(value, solved.terms, &mut |expr| Some(solved.evaluation.value(expr)))
            });
        self.slots[slot].clone_from(&settled);
        settled.ok_or_else(|| Fault::undefined("this is undefined in the solution"))
    }
}
