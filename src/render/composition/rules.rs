//! Ways to look at a model's rules.

use crate::model::{Expr, Form, Model, Node, Support, Var};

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
