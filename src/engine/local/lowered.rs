//! Replaces each constraint that has no scorer by the condition that it offers, which has a grade.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Draft, Expr, Exprs, Model, Node};

/// A model's expressions, with those that its constraints offer in their own place.
pub(super) struct Lowered<'a> {
    pub exprs: Draft<'a>,
    pub replacements: FxHashMap<Expr, Expr>,
}

impl<'a> Lowered<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut lowered =
            Self { exprs: Draft::new(&model.exprs), replacements: FxHashMap::default() };
        let mut seen = 0;
        while seen < lowered.exprs.count() {
            let calls = lowered.exprs.iter().skip(seen).filter_map(|(expr, node)| match node {
                Node::Holds(constraint, scope) => Some((expr, constraint.clone(), scope.clone())),
                _ => None,
            });
            let calls: Vec<_> = calls.collect();
            seen = lowered.exprs.count();
            for (expr, constraint, scope) in calls {
                if constraint.scorer(&bounds_of(&lowered.exprs, &scope)).is_none()
                    && let Some(replacement) = constraint.lower(&scope, &mut lowered.exprs)
                {
                    lowered.replacements.insert(expr, replacement);
                }
            }
        }
        lowered
    }

    /// The model's rules, with each `and` taken apart.
    pub(super) fn conditions(&self, model: &Model) -> Vec<Expr> {
        let mut pending: Vec<Expr> = model.rules.iter().rev().map(|rule| rule.condition).collect();
        let (mut conditions, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(condition) = pending.pop() {
            match (self.replacements.get(&condition), self.exprs.node(condition)) {
                _ if condition == Expr::TRUE || !seen.insert(condition) => {}
                (Some(&replacement), _) => pending.push(replacement),
                (_, Node::All(parts)) => pending.extend(parts.iter().rev()),
                _ => conditions.push(condition),
            }
        }
        conditions
    }
}

pub(super) fn bounds_of(exprs: &Exprs, scope: &[Expr]) -> Vec<(i64, i64)> {
    scope.iter().map(|&expr| exprs.bounds(expr)).collect()
}
