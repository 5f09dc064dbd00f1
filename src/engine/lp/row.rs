//! Columns, and rows over them with whole coefficients.

use num_integer::Integer;

use crate::base::Position;
use crate::model::{Fact, Snapshot, Var};

/// The terms of a row add up to less than this in size, so that a [`super::Proof`] fits 128 bits.
const LARGEST: i128 = 1 << 62;

pub(crate) type Bounds = (i64, i64);

/// An unknown of the linear program. In a solution of the model each is a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    /// A variable's code.
    Value(Var),
    /// 1 if the fact holds, else 0.
    Indicator(Fact),
}

impl Column {
    pub(crate) fn bounds(self, d: &impl Snapshot) -> Bounds {
        match self {
            Column::Value(var) => (d.min(var), d.max(var)),
            Column::Indicator(fact) => (d.is_true(fact).into(), (!d.is_false(fact)).into()),
        }
    }

    pub(crate) fn at_least(self, value: i64) -> Fact {
        match self {
            Column::Value(var) => Fact::at_least(var, value),
            Column::Indicator(fact) if value == 1 => fact,
            Column::Indicator(_) => Fact::constant(value < 1),
        }
    }

    pub(crate) fn at_most(self, value: i64) -> Fact {
        value.checked_add(1).map_or(Fact::TRUE, |next| !self.at_least(next))
    }
}

/// The sum of each coefficient times its column is from `least` to `most`. A side that the columns'
/// first bounds imply is still given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    /// In the order of the columns, each at most once.
    pub terms: Vec<(u32, i64)>,
    pub least: i64,
    pub most: i64,
    /// The written rule that it comes from, if it is not a cut or part of a variable's encoding.
    pub rule: Option<u32>,
    /// The square of a board that it is about, where that is not plain from its rule.
    pub place: Option<Position>,
}

impl Row {
    #[inline]
    pub(super) fn sum(&self, point: &[f64]) -> f64 {
        self.terms.iter().map(|&(at, scale)| scale as f64 * point[at as usize]).sum()
    }

    /// How far a point is from meeting it, as a distance.
    pub(super) fn violation(&self, point: &[f64]) -> f64 {
        let sum = self.sum(point);
        let excess = (sum - self.most as f64).max(self.least as f64 - sum);
        if excess <= 1e-6 + 1e-12 * sum.abs() {
            return 0.0;
        }
        excess / self.terms.iter().map(|&(_, scale)| (scale as f64).powi(2)).sum::<f64>().sqrt()
    }

    /// The limit that bounds it from below, once it is multiplied by this weight.
    pub(crate) fn limit(&self, weight: i64) -> i64 {
        if weight > 0 { self.least } else { self.most }
    }

    /// Each side as a sign, and the most that the sum times that sign may be.
    pub(super) fn sides(&self) -> [(i64, i64); 2] {
        [(1, self.most), (-1, -self.least)]
    }
}

/// A constant plus multiples of columns, which may repeat.
#[derive(Clone, Debug, Default)]
pub(super) struct LinearSum {
    pub terms: Vec<(u32, i128)>,
    pub constant: i128,
    /// Some number grew too large, so it makes no row.
    pub has_overflowed: bool,
}

impl LinearSum {
    pub(super) fn of(terms: impl IntoIterator<Item = (u32, i128)>, constant: i128) -> Self {
        Self { terms: terms.into_iter().collect(), constant, has_overflowed: false }
    }

    /// The product, if it is small enough for any number of them to be added up.
    pub(super) fn product(&mut self, a: i128, b: i128) -> i128 {
        let product = a.checked_mul(b).filter(|product| product.unsigned_abs() < 1 << 96);
        self.has_overflowed |= product.is_none();
        product.unwrap_or(0)
    }

    pub(super) fn add_term(&mut self, scale: i128, column: u32, coefficient: i128) {
        let product = self.product(scale, coefficient);
        self.terms.push((column, product));
    }

    pub(super) fn add_constant(&mut self, scale: i128, constant: i128) {
        self.constant += self.product(scale, constant);
    }

    pub(super) fn add(&mut self, scale: i128, other: &LinearSum) {
        other.terms.iter().for_each(|&(at, coefficient)| self.add_term(scale, at, coefficient));
        self.add_constant(scale, other.constant);
        self.has_overflowed |= other.has_overflowed;
    }

    pub(super) fn value(&self, point: &[f64]) -> f64 {
        let terms = self.terms.iter().map(|&(at, scale)| scale as f64 * point[at as usize]);
        self.constant as f64 + terms.sum::<f64>()
    }

    /// Merges like terms and folds in the columns that are fixed. Returns the least and the greatest
    /// sum of the terms, unless they are too large.
    pub(super) fn tidy(&mut self, bounds: &[Bounds]) -> Option<(i128, i128)> {
        self.terms.sort_unstable_by_key(|&(at, _)| at);
        self.terms.dedup_by(|later, earlier| {
            earlier.1 += if later.0 == earlier.0 { later.1 } else { 0 };
            later.0 == earlier.0
        });
        let (mut low, mut high, mut size) = (0, 0, 0);
        let mut terms = std::mem::take(&mut self.terms);
        terms.retain(|&(at, scale)| {
            let (min, max) = bounds[at as usize];
            let [a, b] = [min, max].map(|end| self.product(scale, end.into()));
            if min == max {
                self.constant += a;
                return false;
            }
            (low, high, size) = (low + a.min(b), high + a.max(b), size + a.abs().max(b.abs()));
            scale != 0
        });
        self.terms = terms;
        (size < LARGEST && !self.has_overflowed).then_some((low, high))
    }

    /// The row that keeps it within limits, unless the bounds do that or the numbers are too large.
    pub(super) fn within(mut self, least: i128, most: i128, bounds: &[Bounds]) -> Option<Row> {
        let (low, high) = self.tidy(bounds)?;
        let least = least.saturating_sub(self.constant).max(low);
        let most = most.saturating_sub(self.constant).min(high);
        let factor = self.terms.iter().fold(0, |all, &(_, scale)| all.gcd(&(scale as i64))).max(1);
        let rounded = (least <= most).then(|| {
            (Integer::div_ceil(&(least as i64), &factor), (most as i64).div_euclid(factor))
        });
        let Some((first, last)) = rounded.filter(|(first, last)| first <= last) else {
            return Some(Row { terms: Vec::new(), least: 1, most: 1, rule: None, place: None });
        };
        let terms = self.terms.iter().map(|&(at, scale)| (at, scale as i64 / factor)).collect();
        ((least, most) != (low, high)).then_some(Row {
            terms,
            least: first,
            most: last,
            rule: None,
            place: None,
        })
    }

    /// The row that it is at most 0.
    pub(super) fn at_most_zero(self, bounds: &[Bounds]) -> Option<Row> {
        self.within(i128::MIN, 0, bounds)
    }
}

impl From<&Row> for LinearSum {
    fn from(row: &Row) -> Self {
        Self::of(row.terms.iter().map(|&(at, scale)| (at, scale.into())), 0)
    }
}
