//! Checks solutions against the model as written.

use super::run::{Sieve, Wrong};
use crate::model::{Evaluation, Expr, Model, Role};

pub(super) struct Judge<'a> {
    model: &'a Model,
    /// The expressions that the rules and the objective need.
    order: std::sync::OnceLock<Vec<Expr>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, order: std::sync::OnceLock::new() }
    }

    /// Checks an assignment, and gives its objective (0 if there is none).
    pub(super) fn check(
        &self,
        assignment: &[i64],
        evaluation: &mut Evaluation,
    ) -> Result<i64, Wrong> {
        let Model { variables, exprs, rules, objective, sources, .. } = self.model;
        let is_inside = |(variable, code): (&crate::model::Variable, &i64)| {
            let (min, max) = variable.domain.bounds();
            (min..=max).contains(code)
        };
        if assignment.len() < variables.len() || !variables.iter().zip(assignment).all(is_inside) {
            return Err(Wrong("a value lies outside its domain".into()));
        }
        let roots = || {
            rules
                .iter()
                .map(|rule| rule.condition)
                .chain(objective.iter().map(|objective| objective.value))
        };
        evaluation.run_only(exprs, self.order.get_or_init(|| exprs.needed_by(roots())), assignment);
        match rules.iter().find(|rule| evaluation.value(rule.condition) == 0) {
            Some(rule) => {
                Err(Wrong(format!("it breaks the rule at {}", sources.locate(rule.origin.span))))
            }
            None => Ok(objective.as_ref().map_or(0, |objective| evaluation.value(objective.value))),
        }
    }

    pub(super) fn sieve(&self) -> Box<Sieve<'_>> {
        let mut evaluation = Evaluation::default();
        Box::new(move |assignment| {
            self.check(assignment, &mut evaluation).map(|_| Some(self.model.variables.len()))
        })
    }

    /// The codes that make up the solution, which `--sorted` goes by.
    pub(super) fn answers(&self, assignment: &[i64]) -> Vec<i64> {
        let is_answer = self.model.variables.iter().map(|variable| variable.role == Role::Answer);
        assignment
            .iter()
            .zip(is_answer)
            .filter(|(_, is_answer)| *is_answer)
            .map(|(code, _)| *code)
            .collect()
    }
}
