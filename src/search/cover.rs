//! The `dlx` engine on a matrix, and on a model lowered to one.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::choose::{ChosenTree, Refusal};
use super::{Engine, Request, SymmetryGroup, classes};
use crate::analyse::lower::{Lowered, Lowering, lower};
use crate::base::Diagnostic;
use crate::data::matrix::Matrix;
use crate::engine::cover::{Cover, Purpose, Settings};
use crate::engine::{Budget, Count, Found, Halt, Meter, Tree, Walker};
use crate::model::{Flat, FlatRole, Form, Posted, Snapshot, Var, View};

/// `auto` builds no matrix with more options than this.
const MOST_OPTIONS: u64 = 1 << 20;
/// Nor one with more tuples than this, for the rules beside a tiling.
const MOST_TUPLES: u64 = 50_000;

/// The model as a matrix, if each rule is simply some items of it.
pub(super) fn natural_matrix(flat: &Flat, merges_like: bool) -> Option<Lowered> {
    let options = flat.vars().map(|var| flat.size(var)).fold(0, u64::saturating_add);
    let is_suited = !flat.has_helpers() && options <= MOST_OPTIONS;
    is_suited
        .then(|| {
            lower(
                flat,
                Lowering { direct_only: !is_nearly_a_tiling(flat), merges_like, names: None },
            )
            .ok()
        })
        .flatten()
}

/// Whether it is an exact cover with a few small rules beside it, which are then worth their tuples.
fn is_nearly_a_tiling(flat: &Flat) -> bool {
    let is_cover = |posted: &&Posted| matches!(posted.constraint.form(), Form::ExactCover { .. });
    let tuples = |posted: &Posted| {
        let vars: BTreeSet<Var> = posted.scope.iter().filter_map(View::var).collect();
        vars.into_iter().map(|var| flat.size(var)).fold(1, u64::saturating_mul)
    };
    let others = || flat.constraints.iter().filter(|posted| !is_cover(posted));
    others().count() < flat.constraints.len()
        && others().map(tuples).fold(0, u64::saturating_add) <= MOST_TUPLES
}

pub(super) fn purpose(request: &Request) -> Purpose {
    match request.wanted() {
        _ if request.only_counts() => Purpose::Count,
        Some(wanted) if !request.sorted => Purpose::First(wanted),
        _ => Purpose::List,
    }
}

/// Calls `run` with a plan for the matrix. Under `distinct`, returns its symmetries.
pub(super) fn with_matrix(
    matrix: &Matrix,
    request: &Request,
    budget: &Budget,
    run: &mut dyn FnMut(ChosenTree),
) -> Result<Option<SymmetryGroup>, Refusal> {
    if !matches!(request.engine, Engine::Auto | Engine::Dlx) {
        let message =
            format!("the `{}` engine does not take a `.dlx` matrix", request.engine.name());
        return Err(Refusal::Invalid(Diagnostic::error(message).help("leave out `--engine`")));
    }
    let mut run = |tree: &dyn Tree, method: String| {
        let reason = format!("the input is a matrix; {method}");
        run(ChosenTree { tree, engine: "dlx", reason, is_sorted: false });
    };
    if request.distinct {
        let (tree, group) = classes::of_matrix(matrix, request, budget)?;
        run(&tree, tree.method());
        return Ok(Some(group));
    }
    let tree = Cover::new(matrix, Settings::new(purpose(request), request.plain), budget)?;
    run(&tree, tree.method());
    Ok(None)
}

/// Calls `run` with a plan whose solutions are assignments of the flat model.
pub(super) fn with_lowered(
    flat: &Flat,
    lowered: &Lowered,
    why: &str,
    request: &Request,
    budget: &Budget,
    run: &mut dyn FnMut(ChosenTree),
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
    run(ChosenTree {
        tree: &Assigning { cover: &cover, lowered, answers },
        engine: "dlx",
        reason,
        is_sorted: false,
    });
    Ok(())
}

/// Turns sets of options into assignments.
pub(super) struct Assigning<'a> {
    pub cover: &'a dyn Tree,
    pub lowered: &'a Lowered,
    /// With helpers, several covers may be one solution. These variables tell; all tasks are then one.
    pub answers: Option<Vec<usize>>,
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
