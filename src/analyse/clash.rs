//! Finds two clues that a rule of difference forbids, so that no search is needed.

use rustc_hash::FxHashMap;

use crate::constraints::all_different::AllDifferent;
use crate::model::{Comparison, Evaluation, Expr, Model, Node, Rule, Support, Var};

/// Two variables whose clues break a rule.
#[derive(Clone, Copy, Debug)]
pub struct Clash<'a> {
    pub variables: [Var; 2],
    pub rule: &'a Rule,
}

/// The rules of a model which say that terms differ: `all_different` and `!=`.
pub struct Differences<'a> {
    model: &'a Model,
    groups: Vec<(&'a Rule, Vec<(Var, Expr)>)>,
}

impl<'a> Differences<'a> {
    pub fn new(model: &'a Model) -> Self {
        let exprs = &model.exprs;
        let with_variable = |&term: &Expr| match exprs.support(term) {
            Support::One(var) => Some((var, term)),
            _ => None,
        };
        let groups = model.conjuncts().filter_map(|(condition, rule)| {
            let terms = match exprs.node(condition) {
                Node::Holds(constraint, scope) => {
                    constraint.downcast::<AllDifferent>().and(Some(&scope[..]))?
                }
                &Node::Compare(Comparison::Unequal, a, b) => &[a, b],
                _ => return None,
            };
            Some((rule, terms.iter().filter_map(with_variable).collect()))
        });
        Self { model, groups: groups.collect() }
    }

    /// The first clash among clues. `clues` has the code of each variable that was given one.
    pub fn clash(&self, clues: &[Option<i64>]) -> Option<Clash<'a>> {
        let exprs = &self.model.exprs;
        let assignment: Vec<i64> = clues.iter().map(|clue| clue.unwrap_or(0)).collect();
        let mut evaluation = Evaluation::default();
        let mut holders: FxHashMap<i64, Var> = FxHashMap::default();
        for (rule, terms) in &self.groups {
            holders.clear();
            for &(var, term) in terms {
                let Some(mut value) = clues[var.index()] else { continue };
                if !matches!(exprs.node(term), Node::Var(_)) {
                    evaluation.run_only(exprs, &exprs.under([term]), &assignment);
                    value = evaluation.value(term);
                }
                if let Some(earlier) = holders.insert(value, var).filter(|&other| other != var) {
                    return Some(Clash { variables: [earlier, var], rule });
                }
            }
        }
        None
    }
}
