//! Tries out a model's expressions on a few variables at a time.

use crate::model::{Evaluation, Expr, Model, Node, Var};

pub(super) struct Probe<'a> {
    pub model: &'a Model,
    assignment: Vec<i64>,
    evaluation: Evaluation,
    /// The expression last tried, and those under it.
    tried: Option<Expr>,
    order: Vec<Expr>,
}

impl<'a> Probe<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (assignment, evaluation, tried, order) = Default::default();
        Self { model, assignment, evaluation, tried, order }
    }

    /// The value of an expression, given a code for each of its variables.
    pub fn value(&mut self, expr: Expr, codes: &[(Var, i64)]) -> i64 {
        let exprs = &self.model.exprs;
        if let (Node::Var(_), &[(_, code)]) = (exprs.node(expr), codes) {
            return code;
        }
        if self.tried.replace(expr) != Some(expr) {
            self.order = exprs.under([expr]);
        }
        self.assignment.resize(self.model.variables.len(), 0);
        codes.iter().for_each(|&(var, code)| self.assignment[var.index()] = code);
        self.evaluation.run_only(exprs, &self.order, &self.assignment);
        self.evaluation.value(expr)
    }
}
