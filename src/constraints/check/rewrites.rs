//! Checks `lower` and `negated`, and the propagators of the constraints that they call.

use super::{Counterexample, Fault, each_assignment, trial};
use crate::model::{Draft, Evaluation, Expr, Exprs, Flat, Node, SharedConstraint, Snapshot, View};

pub(super) fn run(
    constraint: &SharedConstraint,
    flat: &Flat,
    arity: usize,
) -> Result<(), Counterexample> {
    let mut written = Exprs::default();
    let scope =
        flat.vars().take(arity).map(|var| written.variable(var, (flat.min(var), flat.max(var))));
    let scope: Vec<Expr> = scope.collect();
    let mut exprs = Draft::new(&written);
    let rewrites = [
        ("lower", true, constraint.lower(&scope, &mut exprs)),
        ("negated", false, constraint.negated(&scope, &mut exprs)),
    ];
    let mut evaluation = Evaluation::default();
    for (method, truth, condition) in rewrites {
        let Some(condition) = condition else { continue };
        let order = exprs.under([condition]);
        each_assignment(flat, |codes| {
            evaluation.run_only(&exprs, &order, codes);
            let (holds, says) =
                (constraint.holds(&codes[..arity]), evaluation.value(condition) != 0);
            let message = || {
                format!(
                    "for {codes:?}, `holds` is {holds} but the condition from `{method}` is {says}"
                )
            };
            if (holds == truth) == says {
                Ok(())
            } else {
                Err(Counterexample { fault: Fault::WrongRewrite, message: message() })
            }
        })?;
    }
    for (_, node) in exprs.iter() {
        let Node::Holds(inner, terms) = node else { continue };
        let views = terms.iter().map(|&term| match *exprs.node(term) {
            Node::Var(var) => Some(var.into()),
            Node::Const(value) => Some(View::Constant(value)),
            _ => None,
        });
        if let Some(views) = views.collect::<Option<Vec<View>>>() {
            trial::run(inner, flat, &views)?;
        }
    }
    Ok(())
}
