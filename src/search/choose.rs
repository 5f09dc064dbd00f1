//! Picks the engine for a model and a goal, and prepares its tree.

use super::{Engine, Request, cover};
use crate::analyse::lower::{Lowering, lower};
use crate::analyse::queens::QueensBoard;
use crate::analyse::sudoku::SudokuBoard;
use crate::analyse::{Flattening, flatten};
use crate::base::Diagnostic;
use crate::engine::csp::{self, Csp};
use crate::engine::kernels::queens::Queens;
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
    if request.engine == Engine::Auto && !request.plain && objective.is_none() && !request.sorted {
        if let Some(board) = SudokuBoard::recognise(model) {
            let tree = Sudoku::new(board, matches!(request.goal, Goal::All | Goal::Count));
            let reason = "the rules are those of a 9x9 sudoku".into();
            run(Plan { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
        if let Some(board) = QueensBoard::recognise(model) {
            let tree = Queens::new(board, request.only_counts());
            let reason = format!("the rules are those of queens; {}", tree.method());
            run(Plan { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
    }
    let mut flat = flatten(model, Flattening { plain: request.plain, selectors: false });
    if let Some(fact) =
        flat.objective.as_ref().zip(objective).map(|(goal, value)| goal.equal_to(value))
    {
        flat.cut(fact);
    }
    match request.engine {
        Engine::Dlx => {
            let lowered = lower(&flat, Lowering::default())
                .map_err(|obstacle| Refusal::Invalid(obstacle.explain(model)))?;
            return cover::with_lowered(&flat, &lowered, "asked for", request, budget, run);
        }
        Engine::Auto if !flat.has_helpers() && !request.sorted => {
            if let Ok(lowered) = lower(&flat, Lowering { direct_only: true, names: None }) {
                return cover::with_lowered(
                    &flat,
                    &lowered,
                    "every rule is an exact-cover item",
                    request,
                    budget,
                    run,
                );
            }
        }
        _ => {}
    }
    let purpose = match request.wanted() {
        _ if request.only_counts() => csp::Purpose::Count,
        _ if request.sorted => csp::Purpose::Sorted,
        Some(_) => csp::Purpose::First,
        None => csp::Purpose::List,
    };
    let tree = Csp::new(&flat, &[], csp::Settings { purpose, seed: request.seed }, budget)?;
    run(Plan {
        tree: &tree,
        engine: "csp",
        reason: tree.method().into(),
        is_sorted: request.sorted,
    });
    Ok(())
}
