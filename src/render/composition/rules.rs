//! Ways to look at a model's rules.

use crate::model::{Evaluation, Expr, Form, Model, Node, Support, Var};

/// The variable that an expression depends on, if there is just one.
pub(super) fn variable(model: &Model, expr: Expr) -> Option<Var> {
    if let Support::One(var) = model.exprs.support(expr) { Some(var) } else { None }
}

/// The terms of an `all_different`.
pub(super) fn differing(model: &Model, condition: Expr) -> Option<&[Expr]> {
    match model.exprs.node(condition) {
        Node::Holds(constraint, scope) if constraint.form() == Form::AllDifferent => Some(scope),
        _ => None,
    }
}

/// Evaluates single expressions with a few variables set, and the others at their least.
pub(super) struct Probe<'a> {
    model: &'a Model,
    assignment: Vec<i64>,
    evaluation: Evaluation,
}

impl<'a> Probe<'a> {
    pub fn new(model: &'a Model) -> Self {
        let assignment = model.variables.iter().map(|it| it.domain.bounds().0).collect();
        Self { model, assignment, evaluation: Evaluation::default() }
    }

    /// The value of the last of `order`, which lists an expression after those under it.
    pub fn value(&mut self, order: &[Expr], codes: &[(Var, i64)]) -> i64 {
        codes.iter().for_each(|&(var, code)| self.assignment[var.index()] = code);
        self.evaluation.run_only(&self.model.exprs, order, &self.assignment);
        for (var, _) in codes {
            self.assignment[var.index()] = self.model.variables[var.index()].domain.bounds().0;
        }
        order.last().map_or(0, |last| self.evaluation.value(*last))
    }
}
