//! Runs the textbook search.

use std::ops::ControlFlow;

use super::choose::{ChosenTree, Refusal};
use super::goal::Search;
use super::judge::Judge;
use super::optimise::Best;
use super::{Found, run};
use crate::engine::textbook::{Method, Target, Textbook, ValueOrder, VarOrder};
use crate::model::{Evaluation, Model};

fn plan<'a>(tree: &'a Textbook, method: Method) -> ChosenTree<'a> {
    let is_sorted =
        (method.var_order, method.value_order) == (VarOrder::Input, ValueOrder::Ascending);
    ChosenTree { tree, engine: "csp", reason: format!("textbook search: {method}"), is_sorted }
}

/// Calls `run` with a plan for the solutions that reach `objective`, and gives the nodes at each depth.
pub(super) fn with_plan(
    model: &Model,
    method: Method,
    seed: u64,
    objective: Option<i64>,
    run: &mut dyn FnMut(ChosenTree),
) -> Result<Vec<u64>, Refusal> {
    let tree = Textbook::new(model, method, Target::Equal(objective.unwrap_or(0)), seed)
        .map_err(Refusal::Invalid)?;
    run(plan(&tree, method));
    Ok(tree.depths())
}

/// Branch and bound: each solution must beat the one before.
pub(super) fn best(
    model: &Model,
    method: Method,
    judge: &Judge,
    search: &mut Search,
) -> Result<Option<Best>, Refusal> {
    let tree = Textbook::new(model, method, Target::Improve, search.request.seed)
        .map_err(Refusal::Invalid)?;
    search.note(&plan(&tree, method));
    let (mut best, budget) = (None, search.budget());
    let tally = run::list(
        &tree,
        search.request,
        &budget,
        None,
        (&|| judge.sieve(), &|_, _| ()),
        &mut |found: Found| {
            let objective =
                judge.check(found.values, &mut Evaluation::default()).unwrap_or_default();
            search.observer.improved(objective);
            best = Some(Best { objective, assignment: found.values.to_vec() });
            ControlFlow::Continue(())
        },
    );
    search.tally.add(run::Tally { solutions: Default::default(), ..tally });
    search.stats.depths = tree.depths();
    Ok(best)
}
