//! Tries out a model's expressions on a few variables at a time.

use crate::model::{Evaluation, Expr, Model, Node, Var};

pub(crate) struct Probe<'a> {
    pub model: &'a Model,
    assignment: Vec<i64>,
    evaluation: Evaluation,
    /// The expression last tried, and those under it.
    tried: Option<Expr>,
    order: Vec<Expr>,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let (assignment, evaluation, tried, order) = Default::default();
        Self { model, assignment, evaluation, tried, order }
    }

    /// The value of an expression, given codes for some of its variables. The others have their least.
    pub(crate) fn value(&mut self, expr: Expr, codes: &[(Var, i64)]) -> i64 {
        let exprs = &self.model.exprs;
        if let (&Node::Var(own), &[(var, code)]) = (exprs.node(expr), codes)
            && own == var
        {
            return code;
        }
        if self.tried.replace(expr) != Some(expr) {
            self.order = exprs.under([expr]);
        }
        let least = |index: usize| self.model.variables[index].domain.bounds().0;
        self.assignment.extend((self.assignment.len()..self.model.variables.len()).map(least));
        codes.iter().for_each(|&(var, code)| self.assignment[var.index()] = code);
        self.evaluation.run_only(exprs, &self.order, &self.assignment);
        codes.iter().for_each(|&(var, _)| self.assignment[var.index()] = least(var.index()));
        self.evaluation.value(expr)
    }
}
