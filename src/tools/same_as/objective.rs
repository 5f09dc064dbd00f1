//! Compares objectives by comparing their epigraphs.
//!
//! A solution's value is the best that its helpers allow. The *epigraph* of a model has one more
//! answer, a bound that the objective must reach. So two models give each solution the same value
//! just when their epigraphs have the same solutions, whatever helpers either uses.

use super::{Counterexample, Difference};
use crate::model::{
    Comparison, Declaration, Domain, Evaluation, Expr, Fact, Model, Role, Sense, Var, Variable,
};
use crate::tools::models::{answer_vars, optimum, require};
use crate::tools::{Effort, Trouble};

pub(super) struct Epigraph {
    pub model: Model,
    sense: Sense,
    value: Expr,
    bound: Var,
}

impl Epigraph {
    /// There are none unless both models minimize, or both maximize.
    pub(super) fn of_both(models: [&Model; 2]) -> Option<[Self; 2]> {
        let [a, b] = [models[0].objective.as_ref()?, models[1].objective.as_ref()?];
        (a.sense == b.sense).then_some(())?;
        let ranges = [models[0].exprs.bounds(a.value), models[1].exprs.bounds(b.value)];
        let (min, max) = (ranges[0].0.min(ranges[1].0), ranges[0].1.max(ranges[1].1));
        Some([(models[0], a), (models[1], b)].map(|(model, objective)| {
            let mut model = Model { objective: None, ..model.clone() };
            let (sense, value, index) = (objective.sense, objective.value, model.variables.len());
            model
                .variables
                .push(Variable { domain: Domain::Interval { min, max }, role: Role::Answer });
            model.declarations.push(Declaration {
                // No author can write this name.
                name: "the objective".into(),
                span: objective.origin.span,
                role: Role::Answer,
                variables: index..index + 1,
                keys: None,
                frame: None,
            });
            let bound = Var(index as u32);
            let limit = model.exprs.variable(bound, (min, max));
            let (low, high) =
                if sense == Sense::Minimize { (value, limit) } else { (limit, value) };
            let is_reached = model.exprs.compare(Comparison::AtMost, low, high);
            require(&mut model, is_reached);
            Self { model, sense, value, bound }
        }))
    }

    /// Moves a solution's bound to its objective's value. It is still a solution.
    pub(super) fn tighten(&self, solution: &mut [i64]) {
        let mut evaluation = Evaluation::default();
        evaluation.run(&self.model.exprs, solution);
        solution[self.bound.index()] = evaluation.value(self.value);
    }

    /// Makes a clause that rules out one value of the bound rule out every looser one too.
    pub(super) fn widen(&self, clause: &mut [Fact]) {
        for fact in clause.iter_mut().filter(|fact| fact.var == self.bound) {
            *fact = match self.sense {
                Sense::Minimize => !Fact::at_least(fact.var, fact.value),
                Sense::Maximize => !Fact::at_most(fact.var, fact.value),
            };
        }
    }
}

/// What a counterexample to the epigraphs says of two models that have the same solutions.
pub(super) fn values_of(
    found: Counterexample,
    models: [&Model; 2],
    effort: &mut Effort,
) -> Result<Difference, Trouble> {
    let translated = found.translated.expect("the two have the same solutions");
    let mut answers = [found.solution.into_iter().map(Some).collect(), translated];
    answers.rotate_left(found.owner);
    let mut best = |at: usize| {
        let mut model = models[at].clone();
        for var in answer_vars(models[at]) {
            let bounds = model.variables[var.index()].domain.bounds();
            let unknown = model.exprs.variable(var, bounds);
            let code = model.exprs.constant(answers[at][var.index()].expect("an answer is whole"));
            let is_given = model.exprs.compare(Comparison::Equal, unknown, code);
            require(&mut model, is_given);
        }
        optimum(&model, effort)?.ok_or(Trouble::NoSolution)
    };
    let ((first, solution), (second, _)) = (best(0)?, best(1)?);
    Ok(Difference::Value { solution, values: [first, second] })
}
