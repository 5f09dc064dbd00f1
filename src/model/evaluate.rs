//! The meaning of expressions: their values once every variable has one.

use super::{Arithmetic, Comparison, Expr, Exprs, Node};

impl Arithmetic {
    /// The result, or `None` if it does not fit 64 bits.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Arithmetic::Product => a.checked_mul(b),
            Arithmetic::Quotient | Arithmetic::Remainder if b == 0 => Some(0),
            Arithmetic::Quotient => {
                Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)))
            }
            Arithmetic::Remainder => {
                let rest = a.wrapping_rem(b);
                Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }
            Arithmetic::Power if b < 0 => Some(0),
            // Past 64 only 0, 1 and -1 have a power that fits, and only the exponent's parity counts.
            Arithmetic::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds<T: Ord>(self, a: T, b: T) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::Unequal => a != b,
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
        }
    }
}

/// The values of expressions under one assignment. Reusing it saves the allocations.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    values: Vec<i64>,
    scope: Vec<i64>,
}

impl Evaluation {
    /// Works out every expression.
    pub fn run(&mut self, exprs: &Exprs, assignment: &[i64]) {
        self.values.resize(exprs.count(), 0);
        for (expr, node) in exprs.iter() {
            self.values[expr.index()] = self.compute(node, assignment);
        }
    }

    /// Works out these expressions only, as [`Exprs::under`] lists them.
    pub fn run_only(&mut self, exprs: &Exprs, order: &[Expr], assignment: &[i64]) {
        self.values.resize(exprs.count(), 0);
        for &expr in order {
            self.values[expr.index()] = self.compute(exprs.node(expr), assignment);
        }
    }

    /// The value from the last run that covered `expr`.
    #[inline]
    pub fn value(&self, expr: Expr) -> i64 {
        self.values[expr.index()]
    }

    #[inline]
    fn compute(&mut self, node: &Node, assignment: &[i64]) -> i64 {
        let values = &self.values;
        let of = |expr: &Expr| values[expr.index()];
        match node {
            Node::Const(value) => *value,
            Node::Var(var) => assignment[var.index()],
            Node::Linear { terms, offset } => terms
                .iter()
                .fold(*offset, |sum, (scale, term)| sum.wrapping_add(scale.wrapping_mul(of(term)))),
            Node::Arithmetic(op, a, b) => op.apply(of(a), of(b)).unwrap_or(0),
            Node::Abs(a) => of(a).wrapping_abs(),
            Node::Min(all) => all.iter().map(of).min().unwrap_or(0),
            Node::Max(all) => all.iter().map(of).max().unwrap_or(0),
            Node::Lookup { index, first, table } => table[(of(index) - first) as usize],
            Node::Element { index, first, options } => of(&options[(of(index) - first) as usize]),
            Node::Compare(comparison, a, b) => comparison.holds(of(a), of(b)).into(),
            Node::Not(a) => 1 - of(a),
            Node::All(all) => all.iter().all(|a| of(a) != 0).into(),
            Node::Any(all) => all.iter().any(|a| of(a) != 0).into(),
            Node::Holds(constraint, scope) => {
                self.scope.clear();
                self.scope.extend(scope.iter().map(of));
                constraint.holds(&self.scope).into()
            }
            Node::RegionSum(sum) => {
                let region =
                    sum.board.region(sum.start, |cell| of(&sum.board.cells[cell as usize]));
                region.iter().map(|&cell| sum.weights[cell as usize]).sum()
            }
        }
    }
}
