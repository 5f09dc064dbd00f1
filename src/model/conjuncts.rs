//! The rules of a model with each `and` taken apart.

use rustc_hash::FxHashSet;

use super::{Expr, Model, Node, Rule};

impl Model {
    /// Conditions that together say what the rules do, in order, each with the rule that it is
    /// part of. None of them is an `and` or always true.
    pub fn conjuncts(&self) -> impl Iterator<Item = (Expr, &Rule)> {
        let mut rules = self.rules.iter();
        let mut pending: Vec<(Expr, &Rule)> = Vec::new();
        let mut opened = FxHashSet::default();
        std::iter::from_fn(move || {
            loop {
                let next_rule = || rules.next().map(|rule| (rule.condition, rule));
                let (condition, rule) = pending.pop().or_else(next_rule)?;
                match self.exprs.node(condition) {
                    Node::All(parts) if opened.insert(condition) => {
                        pending.extend(parts.iter().rev().map(|&part| (part, rule)));
                    }
                    Node::All(_) => {}
                    _ if condition == Expr::TRUE => {}
                    _ => return Some((condition, rule)),
                }
            }
        })
    }
}
