//! The `dlx` engine on a matrix, and on a model lowered to one.

use rustc_hash::FxHashSet;

use super::choose::{Plan, Refusal};
use super::{Engine, Request, Shard};
use crate::analyse::lower::{Lowered, Lowering, lower};
use crate::analyse::{Flattening, flatten};
use crate::base::{Diagnostic, limits};
use crate::data::matrix::Matrix;
use crate::engine::cover::{self, Cover, Distinct, Purpose, Settings};
use crate::engine::{Budget, Count, Found, Halt, Meter, Tree, Walker};
use crate::model::{Flat, FlatRole, Model};

fn purpose(request: &Request) -> Purpose {
    match request.wanted() {
        _ if request.only_counts() => Purpose::Count,
        Some(wanted) if !request.sorted => Purpose::First(wanted),
        _ => Purpose::List,
    }
}

fn distinct<'a>(
    matrix: &'a Matrix,
    request: &Request,
    budget: &Budget,
) -> Result<Distinct<'a>, Refusal> {
    let purpose = if request.shard == Shard::WHOLE { purpose(request) } else { Purpose::List };
    Distinct::new(matrix, Settings::new(purpose, request.plain), budget).map_err(|why| match why {
        cover::Refusal::Halted(halt) => Refusal::Halted(halt),
        cover::Refusal::TooMuchWork => Refusal::Invalid(
            Diagnostic::error(limits::SYMMETRY_WORK.message())
                .note("the puzzle has too many symmetries for `--distinct` to sort out")
                .help("fix a part of the answer, which leaves fewer symmetries"),
        ),
    })
}

/// Calls `run` with a plan for the matrix. Under `distinct`, returns the number of symmetries.
pub(super) fn with_matrix(
    matrix: &Matrix,
    request: &Request,
    budget: &Budget,
    run: &mut dyn FnMut(Plan),
) -> Result<Option<Count>, Refusal> {
    if !matches!(request.engine, Engine::Auto | Engine::Dlx) {
        let message =
            format!("the `{}` engine does not take a `.dlx` matrix", request.engine.name());
        return Err(Refusal::Invalid(Diagnostic::error(message).help("leave out `--engine`")));
    }
    let mut run = |tree: &dyn Tree, method: String| {
        let reason = format!("the input is a matrix; {method}");
        run(Plan { tree, engine: "dlx", reason, is_sorted: false });
    };
    if request.distinct {
        let tree = distinct(matrix, request, budget)?;
        run(&tree, tree.method());
        return Ok(Some(tree.symmetries().clone()));
    }
    let tree = Cover::new(matrix, Settings::new(purpose(request), request.plain), budget)?;
    run(&tree, tree.method());
    Ok(None)
}

/// If the model is a matrix whose options are its answers' values, calls `run` with a plan for one
/// solution of each class, and returns the number of symmetries.
pub(super) fn with_classes(
    model: &Model,
    request: &Request,
    budget: &Budget,
    run: &mut dyn FnMut(Plan),
) -> Result<Option<Count>, Refusal> {
    if !matches!(request.engine, Engine::Auto | Engine::Dlx) || model.objective.is_some() {
        return Ok(None);
    }
    let flat = flatten(model, Flattening { plain: false, selectors: false });
    if flat.vars().any(|var| flat.role(var) != FlatRole::Answer) {
        return Ok(None);
    }
    let Ok(lowered) = lower(&flat, Lowering { direct_only: true, names: None }) else {
        return Ok(None);
    };
    let classes = distinct(&lowered.matrix, request, budget)?;
    run(Plan {
        tree: &Assigning { cover: &classes, lowered: &lowered, answers: None },
        engine: "dlx",
        reason: format!("every rule is an exact-cover item; {}", classes.method()),
        is_sorted: false,
    });
    Ok(Some(classes.symmetries().clone()))
}

/// Calls `run` with a plan whose solutions are assignments of the flat model.
pub(super) fn with_lowered(
    flat: &Flat,
    lowered: &Lowered,
    why: &str,
    request: &Request,
    budget: &Budget,
    run: &mut dyn FnMut(Plan),
) -> Result<(), Refusal> {
    let may_repeat = flat.has_helpers() && request.wanted() != Some(1);
    let purpose = if may_repeat { Purpose::List } else { purpose(request) };
    let cover = Cover::new(&lowered.matrix, Settings::new(purpose, request.plain), budget)?;
    let (items, options) = (lowered.matrix.items().len(), lowered.matrix.option_count());
    let reason = format!("{why}; {items} items and {options} options; {}", cover.method());
    let answers = may_repeat.then(|| {
        flat.vars()
            .filter(|&var| flat.role(var) == FlatRole::Answer)
            .map(|var| var.index())
            .collect()
    });
    run(Plan {
        tree: &Assigning { cover: &cover, lowered, answers },
        engine: "dlx",
        reason,
        is_sorted: false,
    });
    Ok(())
}

/// Turns sets of options into assignments.
struct Assigning<'a> {
    cover: &'a dyn Tree,
    lowered: &'a Lowered,
    /// With helpers, several covers may be one solution. These variables tell; all tasks are then one.
    answers: Option<Vec<usize>>,
}

impl Tree for Assigning<'_> {
    fn tasks(&self) -> usize {
        if self.answers.is_some() { 1 } else { self.cover.tasks() }
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(AssigningWalker { tree: self, inner: self.cover.walker(), assignment: Vec::new() })
    }
}

struct AssigningWalker<'a> {
    tree: &'a Assigning<'a>,
    inner: Box<dyn Walker + 'a>,
    assignment: Vec<i64>,
}

impl Walker for AssigningWalker<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let Self { tree, inner, assignment } = self;
        let mut seen: FxHashSet<Vec<i64>> = FxHashSet::default();
        let mut report = |options: &[i64]| {
            tree.lowered.assign(options, assignment);
            let is_new = tree.answers.as_ref().is_none_or(|answers| {
                seen.insert(answers.iter().map(|&var| assignment[var]).collect())
            });
            if is_new { found(assignment) } else { Ok(()) }
        };
        let mut tasks = if tree.answers.is_some() { 0..tree.cover.tasks() } else { task..task + 1 };
        tasks.try_for_each(|task| inner.list(task, meter, &mut report))
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        if self.tree.answers.is_none() {
            return self.inner.count(task, meter, total);
        }
        self.list(task, meter, &mut |_| {
            *total += 1_u32;
            Ok(())
        })
    }
}
