//! What a model states outright, which spares the solver the claims that only repeat it.

use rustc_hash::FxHashSet;

use super::sums::Sums;
use crate::model::{Comparison, Expr, Exprs, Form, Model, Node};

/// An `all_different` is proved a pair at a time, up to this many terms.
const MOST_PAIRED: usize = 300;

pub(super) struct Premises {
    stated: FxHashSet<Expr>,
    sums: Sums,
}

impl Premises {
    pub(super) fn of(model: &Model) -> Self {
        let conjuncts = || model.conjuncts().map(|(condition, _)| condition);
        Self {
            stated: conjuncts().chain([Expr::TRUE]).collect(),
            sums: Sums::new(&model.exprs, conjuncts()),
        }
    }

    /// The parts of some claims that are left to prove.
    pub(super) fn doubtful(&self, exprs: &mut Exprs, mut claims: Vec<Expr>) -> Vec<Expr> {
        let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(claim) = claims.pop() {
            match exprs.node(claim).clone() {
                _ if self.stated.contains(&claim) || !seen.insert(claim) => {}
                Node::All(all) => claims.extend(all),
                Node::Holds(constraint, terms)
                    if constraint.form() == Form::AllDifferent && terms.len() <= MOST_PAIRED =>
                {
                    for (at, &a) in terms.iter().enumerate() {
                        let differs = |&b: &Expr| exprs.compare(Comparison::Unequal, a, b);
                        claims.extend(terms[..at].iter().map(differs));
                    }
                }
                _ if self.sums.proves(exprs, claim) => {}
                _ => parts.push(claim),
            }
        }
        parts
    }
}
