//! Turns each small but involved rule into a table before flattening.
//!
//! Flattening gives every part of a rule a variable, and in a matrix each value of each of those
//! is an option. The rule's own tuples are usually far fewer.

use std::borrow::Cow;

use crate::analyse::{Flattening, flatten};
use crate::constraints::table::Table;
use crate::model::{Evaluation, Expr, Exprs, Flat, Form, Model, Node, SharedConstraint, Support};

/// The most combinations that are tried for one rule, and the most expressions worked out for all.
const MOST_COMBINATIONS: u64 = 50_000;
const MOST_WORK: u64 = 200_000_000;

/// The flat model that suits a matrix best. It has the same solutions as that of [`flatten`].
pub(crate) fn flatten_for_cover(model: &Model, plain: bool) -> Flat {
    let (mut tabled, mut work) = (Cow::Borrowed(model), MOST_WORK);
    for (index, rule) in model.rules.iter().enumerate() {
        let parts = match model.exprs.node(rule.condition) {
            Node::All(parts) => parts.to_vec(),
            _ => vec![rule.condition],
        };
        if parts.iter().any(|&part| !is_simple(&model.exprs, part)) {
            let tabled = tabled.to_mut();
            let parts: Vec<Expr> = parts
                .into_iter()
                .map(|part| table(tabled, part, &mut work).unwrap_or(part))
                .collect();
            tabled.rules[index].condition = tabled.exprs.all(parts);
        }
    }
    flatten(&tabled, Flattening { plain, ..Flattening::default() })
}

/// Whether a condition lowers well as it is.
fn is_simple(exprs: &Exprs, condition: Expr) -> bool {
    let is_view = |expr: &Expr| matches!(exprs.support(*expr), Support::None | Support::One(_));
    let is_sum = |expr: &Expr| {
        is_view(expr)
            || matches!(exprs.node(*expr), Node::Linear { terms, .. } if terms.iter().all(|(_, term)| is_view(term)))
    };
    match exprs.node(condition) {
        _ if matches!(
            exprs.support(condition),
            Support::None | Support::One(_) | Support::Two(..)
        ) =>
        {
            true
        }
        Node::Compare(_, a, b) => is_sum(a) && is_sum(b),
        Node::Any(all) => all.iter().all(is_view),
        Node::Holds(constraint, scope) => {
            matches!(
                constraint.form(),
                Form::AllDifferent | Form::ExactCover { .. } | Form::Table(_)
            ) && scope.iter().all(is_view)
        }
        _ => false,
    }
}

fn table(model: &mut Model, condition: Expr, work: &mut u64) -> Option<Expr> {
    if is_simple(&model.exprs, condition) {
        return None;
    }
    let order = model.exprs.under([condition]);
    *work = work.saturating_sub(order.len() as u64);
    let (scope, vars): (Vec<Expr>, Vec<usize>) = order
        .iter()
        .filter_map(|&expr| {
            if let Node::Var(var) = model.exprs.node(expr) {
                Some((expr, var.index()))
            } else {
                None
            }
        })
        .unzip();
    let domain = |var: usize| &model.variables[var].domain;
    let count =
        vars.iter().fold(1, |product: u64, &var| product.saturating_mul(domain(var).size()));
    *work = work.checked_sub(
        (count <= MOST_COMBINATIONS)
            .then(|| count * order.len() as u64 + model.exprs.count() as u64)?,
    )?;

    let (mut evaluation, mut assignment, mut rows) =
        (Evaluation::default(), vec![0; model.variables.len()], Vec::new());
    for mut number in 0..count {
        for &var in &vars {
            assignment[var] = domain(var).bounds().0 + (number % domain(var).size()) as i64;
            number /= domain(var).size();
        }
        evaluation.run_only(&model.exprs, &order, &assignment);
        if evaluation.value(condition) != 0 {
            rows.push(vars.iter().map(|&var| assignment[var]).collect());
        }
    }
    Some(model.exprs.holds(SharedConstraint::new(Table::new(rows)).named("table"), scope))
}
