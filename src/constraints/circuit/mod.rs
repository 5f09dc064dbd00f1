//! Following each node's successor visits every node.

mod chains;

use self::chains::Chains;
use super::all_different::AllDifferent;
use super::scorers::Cycles;
use super::{Reading, Word};
use crate::model::{
    Boxed, Comparison, Constraint, Domains, Draft, Expr, Form, Scorer, Setup, View,
};

pub(crate) const WORD: Word = Word {
    signature: "circuit(next)",
    doc: "Following `next` from any key visits every key.",
    build: |call| {
        let keys = call.keys(0)?;
        call.list(0, Reading::IndexIn(&keys))?;
        Ok(Circuit.into())
    },
};

/// The scope is the index of each node's successor.
#[derive(Debug)]
pub(crate) struct Circuit;

impl Constraint for Circuit {
    fn holds(&self, next: &[i64]) -> bool {
        let mut node = 0;
        (1..=next.len()).all(|steps| {
            node = next[node] as usize;
            node < next.len() && (node == 0) == (steps == next.len())
        })
    }

    fn form(&self) -> Form<'_> {
        Form::Circuit
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let (first, last) = (exprs.constant(0), exprs.constant(scope.len() as i64 - 1));
        let mut parts = vec![
            exprs.holds(AllDifferent.into(), scope.to_vec()),
            exprs.holds(OneCycle.into(), scope.to_vec()),
        ];
        for (node, &next) in scope.iter().enumerate() {
            parts.extend(
                [(first, next), (next, last)].map(|(a, b)| exprs.compare(Comparison::AtMost, a, b)),
            );
            let itself = exprs.constant(node as i64);
            parts.extend(
                (scope.len() > 1).then(|| exprs.compare(Comparison::Unequal, next, itself)),
            );
        }
        Some(exprs.all(parts))
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let whole = exprs.holds(OneCycle.into(), scope.to_vec());
        Some(exprs.not(whole))
    }
}

/// The same relation, for which the propagator counts on an `all_different` beside it for speed.
#[derive(Debug)]
pub(crate) struct OneCycle;

impl Constraint for OneCycle {
    fn holds(&self, next: &[i64]) -> bool {
        Circuit.holds(next)
    }

    fn form(&self) -> Form<'_> {
        Form::Circuit
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        Some(Box::new(Chains::new(scope, setup)))
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        Some(Box::new(Cycles::new(bounds.len())))
    }
}
