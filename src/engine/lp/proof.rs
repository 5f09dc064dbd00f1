//! Exact consequences of rows. Floating point only suggests the multipliers.
//!
//! Whatever whole multipliers are chosen, the weighted sum of the rows is an inequality that every
//! solution meets. Poor ones give a weak proof, never a wrong one.

use super::row::{Bounds, LinearSum, Row};

/// The largest multiplier has about this many bits.
const PRECISION: i32 = 46;

/// In every solution, `weight` times the cost is at least `floor` plus, for each term, its
/// coefficient times its column's distance from the bound that favours it.
#[derive(Debug, Default)]
pub(crate) struct Proof {
    pub weight: i128,
    pub floor: i128,
    /// A positive coefficient goes with the lower bound.
    pub terms: Vec<(u32, i128)>,
    /// By column: 0 between uses.
    sums: Vec<i128>,
}

impl Proof {
    /// Adds up the rows, each with its multiplier, and takes that from the cost if there is one.
    /// Returns how many entries that was.
    pub(super) fn derive<'a>(
        &mut self,
        cost: Option<&LinearSum>,
        rows: impl Iterator<Item = (&'a Row, f64)> + Clone,
        bounds: &[Bounds],
    ) -> usize {
        let largest = rows.clone().map(|(_, multiplier)| multiplier.abs());
        let largest = largest.fold(if cost.is_some() { 1.0 } else { 1e-200 }, f64::max);
        let scale = libm::ldexp(1.0, PRECISION - libm::frexp(largest).1);
        let whole = rows.map(|(row, multiplier)| (row, libm::rint(multiplier * scale) as i64));
        self.add_up(cost.map(|cost| (cost, scale as i64)), whole, bounds)
    }

    /// As `derive`, with multipliers of no more than [`PRECISION`] bits. Larger ones are cut down.
    pub(super) fn add_up<'a>(
        &mut self,
        cost: Option<(&LinearSum, i64)>,
        rows: impl Iterator<Item = (&'a Row, i64)>,
        bounds: &[Bounds],
    ) -> usize {
        let Self { weight, floor, terms, sums } = self;
        sums.resize(bounds.len(), 0);
        terms.clear();
        let mut add = |at: u32, amount: i128| {
            if sums[at as usize] == 0 {
                terms.push((at, 0));
            }
            sums[at as usize] += amount;
        };
        (*weight, *floor) = (0, 0);
        if let Some((cost, scale)) = cost {
            (*weight, *floor) = (scale.into(), i128::from(scale) * cost.constant);
            cost.terms.iter().for_each(|&(at, coefficient)| add(at, *weight * coefficient));
        }
        let mut entries = cost.map_or(0, |(cost, _)| cost.terms.len());
        for (row, multiplier) in rows.filter(|&(_, multiplier)| multiplier != 0) {
            let limit = i128::from(row.limit(multiplier));
            let multiplier = i128::from(multiplier.clamp(-1 << PRECISION, 1 << PRECISION));
            *floor += multiplier * limit;
            row.terms.iter().for_each(|&(at, scale)| add(at, -multiplier * i128::from(scale)));
            entries += row.terms.len();
        }
        terms.retain_mut(|(at, coefficient)| {
            *coefficient = std::mem::take(&mut sums[*at as usize]);
            let (min, max) = bounds[*at as usize];
            *floor += *coefficient * i128::from(if *coefficient > 0 { min } else { max });
            *coefficient != 0
        });
        entries
    }

    /// How much the terms may add up to, if the cost is at most `ceiling`. Below 0 is a conflict.
    pub(crate) fn room(&self, ceiling: i128) -> i128 {
        self.weight * ceiling - self.floor
    }

    /// The least cost that it allows, if it is about the cost.
    pub(crate) fn least_cost(&self) -> Option<i128> {
        (self.weight > 0).then(|| -(-self.floor).div_euclid(self.weight))
    }
}
