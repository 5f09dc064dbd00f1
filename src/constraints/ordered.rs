//! Constraints between each item of a list and the next.

use super::{Reading, Word};
use crate::model::{Comparison, Constraint, Draft, Expr, Form};

pub(crate) const ALL_EQUAL: Word = Word {
    signature: "all_equal(xs)",
    doc: "All of `xs` are equal.",
    build: |call| call.list(0, Reading::Codes).map(|_| Chain(Comparison::Equal).into()),
};

pub(crate) const INCREASING: Word = Word {
    signature: "increasing(xs)",
    doc: "Each of `xs` is less than the next.",
    build: |call| call.list(0, Reading::Ranks).map(|_| Chain(Comparison::Less).into()),
};

/// The comparison holds between each term and the next.
#[derive(Debug)]
pub(crate) struct Chain(pub Comparison);

impl Constraint for Chain {
    fn holds(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| self.0.holds(pair[0], pair[1]))
    }

    fn form(&self) -> Form<'_> {
        Form::Chain(self.0)
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let links: Vec<Expr> =
            scope.windows(2).map(|pair| exprs.compare(self.0, pair[0], pair[1])).collect();
        Some(exprs.all(links))
    }
}
