//! The rules, with one grid param left to fill.

use std::ops::ControlFlow;

use super::Clues;
use crate::base::limits::LIST_SIZE;
use crate::base::{Array, Diagnostic, Rectangle, Value};
use crate::compile::{CompileError, CompileOptions};
use crate::data::{GridSpec, ParamType};
use crate::model::Goal;
use crate::puzzle::{Inputs, Puzzle};
use crate::render::JsonTemplate;
use crate::search::{self, Found, Status};
use crate::syntax::ast::ParamKind;
use crate::tools::{Effort, Trouble};

pub(crate) struct OpenPuzzle {
    inputs: Inputs,
    param: usize,
    pub spec: GridSpec,
    pub size: Rectangle,
}

impl OpenPuzzle {
    /// Takes the first grid param. Also gives the clues that it has already.
    pub(crate) fn new(
        inputs: &Inputs,
        size: Option<Rectangle>,
        effort: &Effort,
    ) -> Result<(Self, Clues), Trouble> {
        let params = inputs.program().params();
        let Some(param) = params.iter().position(|it| it.kind() == Some(ParamKind::Grid)) else {
            return Err(Diagnostic::error("this puzzle has no `grid` param for clues to go in")
                .help("add one with the values that a clue may have, such as `param clues: grid[9, 9] of 1..9`")
                .help("then state the clues with `given(cell, clues)`, or in a loop `for n at p in clues { … }`")
                .into());
        };
        let name = params[param].name();
        if params[param].is_defined() {
            return Err(Diagnostic::error(format!("`-D` fixes `{name}`, so it cannot be filled"))
                .help(format!("to start from a grid, put it in a file: `-D {name}=@FILE`"))
                .into());
        }
        let ParamType::Grid(spec) = inputs.param_type(param)? else {
            unreachable!("the param is a grid")
        };
        if let Some(declared) = spec.size.filter(|declared| size.is_some_and(|it| it != *declared))
        {
            let Rectangle { height, width } = declared;
            return Err(Diagnostic::error(format!("`{name}` is declared to be {height}x{width}"))
                .help("leave out `--size`; if a param sets the size, give it with `-D`")
                .into());
        }
        let given = if size.is_none() && (inputs.is_supplied(param) || params[param].is_written()) {
            let puzzle =
                inputs.compile(CompileOptions { stop: effort.stop.clone(), slot: None })?;
            puzzle.model().params[name].as_array().cloned()
        } else if inputs.is_supplied(param) {
            return Err(Diagnostic::error(format!("both `--size` and a file give `{name}`"))
                .help("to give a file to another param, name it: `-D NAME=@FILE`")
                .into());
        } else {
            None
        };
        let Some(size) = given.as_ref().and_then(|it| it.rectangle()).or(spec.size).or(size) else {
            return Err(Diagnostic::error(format!("nothing says how large `{name}` is to be"))
                .help("give a size such as `--size 10x10`, or a file with a blank grid")
                .into());
        };
        LIST_SIZE.check(size.height.saturating_mul(size.width)).map_err(Diagnostic::error)?;
        let clues = size.positions().map(|at| given.as_ref()?.get(&at.into()).cloned()).collect();
        Ok((Self { inputs: inputs.clone(), param, spec, size }, clues))
    }

    pub(crate) fn name(&self) -> &str {
        self.inputs.program().params()[self.param].name()
    }

    /// The other params that data or `-D` set, without which a puzzle would not read back.
    pub(crate) fn is_needed(&self, param: &str) -> bool {
        let program = self.inputs.program();
        program.param_named(param).is_ok_and(|at| {
            at != self.param && (self.inputs.is_supplied(at) || program.params()[at].is_defined())
        })
    }

    pub(crate) fn blank(&self) -> Clues {
        vec![None; self.size.area()]
    }

    pub(crate) fn grid(&self, clues: &Clues) -> Value {
        Array::grid(self.size, clues.iter().cloned()).into()
    }

    pub(crate) fn compile(&self, clues: &Clues, effort: &Effort) -> Result<Puzzle, CompileError> {
        self.compile_with(clues, CompileOptions { stop: effort.stop.clone(), slot: None })
    }

    /// The rules with a slot for the clues, if nothing but one `given` reads them.
    pub(crate) fn with_slot(&self, effort: &Effort) -> Option<Puzzle> {
        let options = CompileOptions { stop: effort.stop.clone(), slot: Some(self.name()) };
        self.compile_with(&self.blank(), options).ok().filter(|it| it.model().slot.is_some())
    }

    fn compile_with(&self, clues: &Clues, options: CompileOptions) -> Result<Puzzle, CompileError> {
        let mut inputs = self.inputs.clone();
        inputs.set(self.param, self.grid(clues));
        inputs.compile(options)
    }

    /// The only solution under these clues, as JSON.
    pub(crate) fn only_solution(
        &self,
        clues: &Clues,
        effort: &mut Effort,
    ) -> Result<Vec<u8>, Trouble> {
        let puzzle = self.compile(clues, effort)?;
        let template = JsonTemplate::new(puzzle.model());
        let mut solution = Vec::new();
        let mut keep = |found: Found| {
            solution = found.text.to_vec();
            ControlFlow::Continue(())
        };
        let format = |assignment: &[i64], out: &mut Vec<u8>| template.write(assignment, out);
        let outcome =
            search::solve(puzzle.model(), &effort.request(Goal::Unique), &format, &mut keep)?;
        effort.nodes += outcome.stats.nodes;
        match outcome.status {
            Status::None => Err(Trouble::NoSolution),
            Status::Multiple => Err(Trouble::Multiple),
            Status::Stopped => Err(Trouble::Stopped),
            Status::Solved | Status::Unique | Status::Optimal => Ok(solution),
        }
    }
}
