//! One solution for each class under the puzzle's symmetries, on any engine.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::choose::{ChosenTree, Refusal};
use super::goal::Search;
use super::judge::Judge;
use super::run::Sieve;
use super::{Engine, Request, Shard, SymmetryGroup, cover};
use crate::analyse::lower::{Lowering, lower};
use crate::analyse::symmetry::{Symmetries, Unsettled};
use crate::analyse::{Flattening, flatten};
use crate::data::matrix::Matrix;
use crate::engine::cover::{self as dlx, Distinct, Purpose, Settings};
use crate::engine::{Budget, Halt};
use crate::model::{Comparison, FlatRole, Goal, Model, Origin, Rule};

/// With no more symmetries than this, `--sorted` shows the least solution of each class on every engine.
const MOST_SORTED: u32 = 1024;

impl Search<'_> {
    /// Pursues the goal among the classes of the solutions that reach `objective`.
    pub(super) fn classes(
        &mut self,
        model: &Model,
        objective: Option<i64>,
        judge: &Judge,
    ) -> Result<SymmetryGroup, Refusal> {
        let (request, budget) = (self.request, self.budget());
        let is_halted = || budget.check().is_err();
        let refusal = |why: Unsettled| match budget.check() {
            Err(halt) if why == Unsettled::Halted => Refusal::Halted(halt),
            _ => Refusal::Invalid(why.explain(Some(model))),
        };
        let symmetries = Symmetries::of(model, objective, &is_halted).map_err(refusal)?;
        let group = SymmetryGroup { order: symmetries.order(), words: symmetries.words(model) };
        let model = &*without_twins(model, &symmetries);
        // Any one solution stands for its class, and so does each where nothing moves.
        if request.goal == Goal::One || symmetries.moves_only_twins() {
            return self
                .solutions(model, request, request, &budget, &|| judge.sieve(), judge)
                .map(|()| group);
        }
        let wants_least =
            request.sorted && request.goal != Goal::Count && group.order <= MOST_SORTED.into();
        if !wants_least && self.classes_of_covers(model, &symmetries, judge, &budget)? {
            return Ok(group);
        }

        let defeat = OnceLock::new();
        let sieve = || -> Box<Sieve> {
            let mut inner = judge.sieve();
            let (symmetries, defeat, budget) = (&symmetries, &defeat, &budget);
            Box::new(move |assignment| {
                match symmetries.is_least(assignment, &|| budget.check().is_err()) {
                    Ok(true) => inner(assignment),
                    Ok(false) => Ok(None),
                    Err(why) => {
                        defeat.get_or_init(|| budget.check().err().ok_or(why));
                        budget.cancel();
                        Ok(None)
                    }
                }
            })
        };
        // Each solution has to be seen, even where they are only counted.
        let planned = Request { goal: Goal::All, limit: None, ..request.clone() };
        let pursued = Request { limit: request.limit.or(Some(u64::MAX)), ..request.clone() };
        self.solutions(model, &planned, &pursued, &budget, &sieve, judge)?;
        match defeat.into_inner() {
            Some(Err(why)) => return Err(refusal(why)),
            Some(Ok(halt)) if halt != Halt::Enough => self.tally.halt = Some(halt),
            _ => {}
        }
        Ok(group)
    }

    /// Leaves it to exact cover, if the model is a matrix whose options are its answers' values.
    /// That need not see every solution of a class. Says whether it did.
    fn classes_of_covers(
        &mut self,
        model: &Model,
        symmetries: &Symmetries,
        judge: &Judge,
        budget: &Budget,
    ) -> Result<bool, Refusal> {
        let request = self.request;
        let is_allowed =
            matches!(request.engine, Engine::Auto | Engine::Dlx) && request.textbook.is_none();
        if !is_allowed || model.objective.is_some() {
            return Ok(false);
        }
        let flat = flatten(model, Flattening::default());
        if flat.vars().any(|var| flat.role(var) != FlatRole::Answer) {
            return Ok(false);
        }
        let Ok(lowered) = lower(&flat, Lowering { direct_only: true, ..Lowering::default() })
        else {
            return Ok(false);
        };
        let Some(classes) = Distinct::of_model(&lowered, symmetries, settings(request), budget)?
        else {
            return Ok(false);
        };
        let plan = ChosenTree {
            tree: &cover::Assigning { cover: &classes, lowered: &lowered, answers: None },
            engine: "dlx",
            reason: format!("every rule is an exact-cover item; {}", classes.method()),
            is_sorted: false,
        };
        self.pursue(request, &plan, budget, &|| judge.sieve(), &|values| judge.answers(values));
        Ok(true)
    }
}

/// The search for the classes of a matrix that comes with no model.
pub(super) fn of_matrix<'a>(
    matrix: &'a Matrix,
    request: &Request,
    budget: &Budget,
) -> Result<(Distinct<'a>, SymmetryGroup), Refusal> {
    let (classes, order) = Distinct::new(matrix, settings(request), budget)?;
    let words = (order > 1_u32.into())
        .then(|| "exchanging options, with their items and colours renamed".into());
    Ok((classes, SymmetryGroup { order, words: words.into_iter().collect() }))
}

fn settings(request: &Request) -> Settings {
    let purpose =
        if request.shard == Shard::WHOLE { cover::purpose(request) } else { Purpose::List };
    Settings::new(purpose, request.plain)
}

/// The model with a rule against each value that a twin stands for.
fn without_twins<'a>(model: &'a Model, symmetries: &Symmetries) -> Cow<'a, Model> {
    let mut model = Cow::Borrowed(model);
    for (var, code) in symmetries.later_twins() {
        let (bounds, span) =
            (model.variables[var.index()].domain.bounds(), model.declaration_of(var).span);
        let Model { exprs, rules, .. } = model.to_mut();
        let (unknown, value) = (exprs.variable(var, bounds), exprs.constant(code));
        let condition = exprs.compare(Comparison::Unequal, unknown, value);
        rules.push(Rule { condition, origin: Origin { span, ..Origin::default() } });
    }
    model
}

impl From<dlx::Refusal> for Refusal {
    fn from(why: dlx::Refusal) -> Self {
        match why {
            dlx::Refusal::Halted(halt) => Refusal::Halted(halt),
            dlx::Refusal::TooMuchWork => Refusal::Invalid(Unsettled::TooMuchWork.explain(None)),
        }
    }
}
