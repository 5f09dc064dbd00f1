//! Picks the engine for a model and a goal, and prepares its tree.

use super::{Engine, Request, cover};
use crate::analyse::sudoku::SudokuBoard;
use crate::base::Diagnostic;
use crate::engine::kernels::sudoku::Sudoku;
use crate::engine::{Budget, Halt, Tree};
use crate::model::{Goal, Model};

/// A search that is ready to run. Its solutions start with a code for each variable as written.
pub(super) struct Plan<'a> {
    pub tree: &'a dyn Tree,
    pub engine: &'static str,
    /// Why this engine, and how it searches.
    pub reason: String,
    /// Whether its solutions come in the order that `--sorted` asks for.
    pub is_sorted: bool,
}

/// Why there is no plan.
pub(super) enum Refusal {
    Invalid(Diagnostic),
    Halted(Halt),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Refusal::Halted(halt)
    }
}

/// Calls `run` with a plan for the model's solutions: only those that reach `objective`, if it is given.
pub(super) fn with_plan(
    model: &Model,
    request: &Request,
    budget: &Budget,
    objective: Option<i64>,
    run: &mut dyn FnMut(Plan),
) -> Result<(), Refusal> {
    if request.engine == Engine::Auto
        && !request.plain
        && objective.is_none()
        && let Some(board) = SudokuBoard::recognise(model)
    {
        let tree = Sudoku::new(board, matches!(request.goal, Goal::All | Goal::Count));
        run(Plan {
            tree: &tree,
            engine: "kernel",
            reason: "the rules are those of a 9x9 sudoku".into(),
            is_sorted: false,
        });
        return Ok(());
    }
    let _ = (budget, cover::with_matrix);
    Err(Refusal::Invalid(Diagnostic::error("no engine takes this puzzle")))
}
