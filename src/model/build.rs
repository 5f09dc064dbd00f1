//! Making expressions: each constructor works out bounds, and folds what they decide.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Arithmetic, Comparison, Expr, Exprs, Node, RegionSum, SharedConstraint, Var};

/// A sum with more terms than this is not copied into the sums around it, which keeps building linear.
const MOST_INLINED: usize = 16;

/// An expression could leave the 64-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

fn narrow(wide: i128) -> Result<i64, Overflow> {
    wide.try_into().map_err(|_| Overflow)
}

fn hull(values: impl IntoIterator<Item = i64>) -> (i64, i64) {
    values.into_iter().fold((i64::MAX, i64::MIN), |(min, max), v| (min.min(v), max.max(v)))
}

impl Exprs {
    pub fn constant(&mut self, value: i64) -> Expr {
        self.intern(Node::Const(value), (value, value))
    }

    /// A variable with codes in `bounds`. With only one code it is that constant.
    pub fn variable(&mut self, var: Var, bounds: (i64, i64)) -> Expr {
        self.intern(Node::Var(var), bounds)
    }

    pub fn linear(
        &mut self,
        terms: impl IntoIterator<Item = (i64, Expr)>,
        offset: i64,
    ) -> Result<Expr, Overflow> {
        let add = |a: i128, b: i128| a.checked_add(b).ok_or(Overflow);
        let mut offset = i128::from(offset);
        let mut wide: SmallVec<[(i128, Expr); 8]> = SmallVec::new();
        for (scale, term) in terms {
            let scaled = |value: i64| i128::from(scale) * i128::from(value);
            match self.node(term) {
                Node::Const(value) => offset = add(offset, scaled(*value))?,
                Node::Linear { terms, offset: inner }
                    if terms.len() <= MOST_INLINED && narrow(scaled(*inner)).is_ok() =>
                {
                    offset = add(offset, scaled(*inner))?;
                    wide.extend(terms.iter().map(|&(inner, term)| (scaled(inner), term)));
                }
                _ => wide.push((scale.into(), term)),
            }
        }
        wide.sort_unstable_by_key(|&(_, term)| term);

        let (mut min, mut max) = (offset, offset);
        let mut terms = Vec::with_capacity(wide.len());
        for alike in wide.chunk_by(|a, b| a.1 == b.1) {
            let scale = narrow(alike.iter().try_fold(0, |sum, &(scale, _)| add(sum, scale))?)?;
            if scale != 0 {
                let (low, high) = self.bounds(alike[0].1);
                let [a, b] = [low, high].map(|end| i128::from(scale) * i128::from(end));
                (min, max) = (add(min, a.min(b))?, add(max, a.max(b))?);
                terms.push((scale, alike[0].1));
            }
        }
        let (offset, bounds) = (narrow(offset)?, (narrow(min)?, narrow(max)?));
        Ok(match terms[..] {
            [(1, term)] if offset == 0 => term,
            _ => self.intern(Node::Linear { terms: terms.into(), offset }, bounds),
        })
    }

    pub fn arithmetic(&mut self, op: Arithmetic, a: Expr, b: Expr) -> Result<Expr, Overflow> {
        let (a, b) = match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => return Ok(self.constant(op.apply(a, b).ok_or(Overflow)?)),
            (Arithmetic::Product, Some(scale), _) => return self.linear([(scale, b)], 0),
            (Arithmetic::Product, _, Some(scale)) => return self.linear([(scale, a)], 0),
            (Arithmetic::Quotient | Arithmetic::Power, _, Some(1)) => return Ok(a),
            // With the constants outside, `7 * y * y` is seen to be a square.
            (Arithmetic::Product, ..) if let Some((scale, a, b)) = self.without_scale(a, b) => {
                let product = self.arithmetic(op, a, b)?;
                return self.linear([(scale, product)], 0);
            }
            (Arithmetic::Product, ..) if a == b => {
                let two = self.constant(2);
                return self.arithmetic(Arithmetic::Power, a, two);
            }
            (Arithmetic::Product, ..) => (a.min(b), a.max(b)),
            _ => (a, b),
        };
        let bounds = op.bounds(self.bounds(a), self.bounds(b)).ok_or(Overflow)?;
        Ok(self.intern(Node::Arithmetic(op, a, b), bounds))
    }

    /// If one of two factors is a multiple of something: the scale, that thing, and the other factor.
    fn without_scale(&self, a: Expr, b: Expr) -> Option<(i64, Expr, Expr)> {
        [(a, b), (b, a)].into_iter().find_map(|(own, other)| match *self.node(own) {
            Node::Linear { ref terms, offset: 0 } if terms.len() == 1 && terms[0].0 > 1 => {
                Some((terms[0].0, terms[0].1, other))
            }
            _ => None,
        })
    }

    pub fn abs(&mut self, a: Expr) -> Result<Expr, Overflow> {
        match self.bounds(a) {
            (0.., _) => Ok(a),
            (_, ..=0) => self.linear([(-1, a)], 0),
            (min, max) => {
                let greatest = min.checked_neg().ok_or(Overflow)?.max(max);
                Ok(self.intern(Node::Abs(a), (0, greatest)))
            }
        }
    }

    /// The least of one or more.
    pub fn min(&mut self, all: Vec<Expr>) -> Expr {
        self.extreme(all, i64::min, Node::Min)
    }

    /// The greatest of one or more.
    pub fn max(&mut self, all: Vec<Expr>) -> Expr {
        self.extreme(all, i64::max, Node::Max)
    }

    fn extreme(
        &mut self,
        mut all: Vec<Expr>,
        pick: fn(i64, i64) -> i64,
        node: fn(Box<[Expr]>) -> Node,
    ) -> Expr {
        all.sort_unstable();
        all.dedup();
        let bounds = all.iter().map(|&a| self.bounds(a));
        match (&all[..], bounds.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)))) {
            (&[only], _) => only,
            (_, bounds) => self.intern(node(all.into()), bounds.unwrap_or((0, 0))),
        }
    }

    /// `table[index - min]`, where the table has an entry for each value within the bounds of `index`.
    pub fn lookup(&mut self, index: Expr, table: Arc<[i64]>) -> Expr {
        let (first, last) = self.bounds(index);
        debug_assert_eq!(table.len() as u64, last.abs_diff(first) + 1);
        if let Node::Lookup { index, table: inner, .. } = self.node(index) {
            let composed = inner.iter().map(|value| table[(value - first) as usize]).collect();
            return self.lookup(*index, composed);
        }
        let step = table.get(1).and_then(|second| second.checked_sub(table[0]));
        let affine = step
            .filter(|&step| table.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step)))
            .and_then(|step| Some((step, table[0].checked_sub(step.checked_mul(first)?)?)));
        match affine.map(|(step, offset)| self.linear([(step, index)], offset)) {
            Some(Ok(expr)) => expr,
            _ => {
                let bounds = hull(table.iter().copied());
                self.intern(Node::Lookup { index, first, table }, bounds)
            }
        }
    }

    /// `options[index - min]`, with an option for each value within the bounds of `index`.
    pub fn element(&mut self, index: Expr, options: Vec<Expr>) -> Expr {
        if options.iter().all(|&option| option == options[0]) {
            return options[0];
        }
        if let Some(table) = options.iter().map(|&option| self.as_constant(option)).collect() {
            return self.lookup(index, table);
        }
        let first = self.bounds(index).0;
        let bounds = hull(options.iter().flat_map(|&option| <[i64; 2]>::from(self.bounds(option))));
        self.intern(Node::Element { index, first, options: options.into() }, bounds)
    }

    pub fn if_then_else(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition {
            Expr::TRUE => then,
            Expr::FALSE => otherwise,
            _ => self.element(condition, vec![otherwise, then]),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, a: Expr, b: Expr) -> Expr {
        use Comparison::*;
        let ((a_min, a_max), (b_min, b_max)) = (self.bounds(a), self.bounds(b));
        let decided = match comparison {
            _ if a == b => Some(comparison.holds(0, 0)),
            Equal | Unequal => (a_max < b_min || b_max < a_min).then_some(comparison == Unequal),
            Less | AtMost if comparison.holds(a_max, b_min) => Some(true),
            Less | AtMost => (!comparison.holds(a_min, b_max)).then_some(false),
        };
        if let Some(truth) = decided {
            return self.constant(truth.into());
        }
        // A constant stands on the right of `==` and `!=`.
        let swapped =
            matches!(comparison, Equal | Unequal) && b_min < b_max && (a_min == a_max || b < a);
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        self.intern(Node::Compare(comparison, a, b), (0, 1))
    }

    pub fn not(&mut self, condition: Expr) -> Expr {
        use Comparison::*;
        match *self.node(condition) {
            Node::Const(truth) => self.constant(1 - truth),
            Node::Not(inner) => inner,
            Node::Compare(Equal, a, b) => self.compare(Unequal, a, b),
            Node::Compare(Unequal, a, b) => self.compare(Equal, a, b),
            Node::Compare(Less, a, b) => self.compare(AtMost, b, a),
            Node::Compare(AtMost, a, b) => self.compare(Less, b, a),
            _ => self.intern(Node::Not(condition), (0, 1)),
        }
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(conditions, Expr::TRUE, Expr::FALSE, Node::All)
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(conditions, Expr::FALSE, Expr::TRUE, Node::Any)
    }

    pub fn implies(&mut self, condition: Expr, consequence: Expr) -> Expr {
        let unless = self.not(condition);
        self.any([unless, consequence])
    }

    fn junction(
        &mut self,
        conditions: impl IntoIterator<Item = Expr>,
        neutral: Expr,
        deciding: Expr,
        node: fn(Box<[Expr]>) -> Node,
    ) -> Expr {
        let mut kept: SmallVec<[Expr; 8]> = SmallVec::new();
        for condition in conditions {
            match (self.node(condition), neutral) {
                _ if condition == deciding => return deciding,
                _ if condition == neutral => {}
                (Node::All(inner), Expr::TRUE) | (Node::Any(inner), Expr::FALSE)
                    if inner.len() <= MOST_INLINED =>
                {
                    kept.extend_from_slice(inner);
                }
                _ => kept.push(condition),
            }
        }
        kept.sort_unstable();
        kept.dedup();
        match kept[..] {
            [] => neutral,
            [only] => only,
            _ => self.intern(node(kept[..].into()), (0, 1)),
        }
    }

    pub fn holds(&mut self, constraint: SharedConstraint, scope: Vec<Expr>) -> Expr {
        match scope.iter().map(|&a| self.as_constant(a)).collect::<Option<Vec<i64>>>() {
            Some(values) => self.constant(constraint.holds(&values).into()),
            None => self.intern(Node::Holds(constraint, scope.into()), (0, 1)),
        }
    }

    /// `extremes` are the sums of the negative weights and of the positive ones.
    pub fn region_sum(&mut self, sum: RegionSum, extremes: (i64, i64)) -> Expr {
        let own = sum.weights[sum.start as usize];
        self.intern(Node::RegionSum(sum), (extremes.0 + own.max(0), extremes.1 + own.min(0)))
    }
}

impl Arithmetic {
    /// Bounds on the result for operands within these bounds, or `None` if it could overflow.
    pub fn bounds(self, a: (i64, i64), b: (i64, i64)) -> Option<(i64, i64)> {
        if self == Arithmetic::Remainder {
            let (least, most) = (b.0.saturating_add(1).min(0), b.1.saturating_sub(1).max(0));
            return Some((least, if a.0 >= 0 { most.min(a.1) } else { most }));
        }
        // The extremes lie at the ends, around zero, or at the last exponent of the other parity.
        let telling = |(min, max): (i64, i64)| {
            [min, -1, 0, 1, max.saturating_sub(1), max]
                .into_iter()
                .filter(move |v| (min..=max).contains(v))
        };
        let results = telling(a).flat_map(|a| telling(b).map(move |b| self.apply(a, b)));
        results.collect::<Option<SmallVec<[i64; 36]>>>().map(hull)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_bounds_hold_every_result() {
        use Arithmetic::*;
        let intervals = || (-5..=5).flat_map(|min| (min..=5).map(move |max| (min, max)));
        for op in [Product, Quotient, Remainder, Power] {
            for (a, b) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
                let (min, max) = op.bounds(a, b).unwrap();
                for (x, y) in (a.0..=a.1).flat_map(|x| (b.0..=b.1).map(move |y| (x, y))) {
                    assert!((min..=max).contains(&op.apply(x, y).unwrap()), "{op:?} {a:?} {b:?}");
                }
            }
        }
    }
}
