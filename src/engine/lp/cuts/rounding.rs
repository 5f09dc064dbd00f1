//! Mixed-integer rounding (MIR) of a sum of rows. From a row of the tableau it is Gomory's cut.

use num_integer::Integer;

use super::Round;
use crate::engine::lp::Lp;
use crate::engine::lp::row::{LinearSum, Row};

/// Multipliers are rounded to fractions with this denominator, which has every small factor.
const DENOMINATOR: i64 = 720_720 << 12;
/// Rounding gives each whole multiple of the divisor at most this coefficient.
const FINEST: i128 = 360;
/// So many rows of the tableau are tried, and so many divisors for one row.
const MOST_TABLEAU_ROWS: usize = 24;
const MOST_DIVISORS: usize = 6;
/// A cut with a larger coefficient than this would make the simplex inexact.
const LARGEST_COEFFICIENT: u64 = 1 << 24;

#[derive(Clone, Copy)]
enum Source<'a> {
    Column(u32),
    Slack(&'a Row),
}

/// A whole number from 0 to `range`: how far its source is from `bound`, in the direction of `sign`.
struct Distance<'a> {
    source: Source<'a>,
    bound: i64,
    sign: i128,
    range: i128,
    coefficient: i128,
    /// At the optimum.
    value: f64,
}

/// The sum of the distances, each times its coefficient, is `total`.
pub(super) struct Equation<'a> {
    distances: Vec<Distance<'a>>,
    total: i128,
}

impl<'a> Equation<'a> {
    /// Each row says that its sum is its slack. This adds up multiples of that.
    pub(super) fn of(rows: &[(&'a Row, i64)], round: &mut Round) -> Option<Self> {
        let mut sum = LinearSum::default();
        for &(row, multiplier) in rows {
            row.terms.iter().for_each(|&(at, it)| sum.add_term(multiplier.into(), at, it.into()));
        }
        round.work += 25 * sum.terms.len() as u64;
        sum.tidy(round.bounds)?;
        let mut equation = Self { distances: Vec::new(), total: -sum.constant };
        for &(at, scale) in &sum.terms {
            let (bounds, value) = (round.bounds[at as usize], round.point[at as usize]);
            equation.add(Source::Column(at), scale, bounds, value);
        }
        for &(row, multiplier) in rows {
            let value = row.sum(round.point);
            equation.add(Source::Slack(row), -i128::from(multiplier), (row.least, row.most), value);
        }
        Some(equation)
    }

    /// Measures from the nearer bound.
    fn add(&mut self, source: Source<'a>, scale: i128, (min, max): (i64, i64), value: f64) {
        let (bound, sign) =
            if value - min as f64 <= max as f64 - value { (min, 1) } else { (max, -1) };
        self.total -= scale * i128::from(bound);
        let (range, value) = (max.abs_diff(min).into(), (value - bound as f64).abs());
        if range > 0 {
            self.distances.push(Distance {
                source,
                bound,
                sign,
                range,
                coefficient: sign * scale,
                value,
            });
        }
    }

    /// The cut's coefficient for each distance, and its limit.
    ///
    /// The function applied is superadditive and never falls, so it keeps the inequality true.
    fn rounded(&self, divisor: i128) -> Option<(Vec<i128>, i128)> {
        // A coefficient that is a hair below a multiple would round a whole step down.
        let lift = |distance: &Distance| {
            let gap = (-distance.coefficient).rem_euclid(divisor);
            if gap.saturating_mul(distance.range) <= divisor >> 16 { gap } else { 0 }
        };
        let total = self.total + self.distances.iter().map(|it| lift(it) * it.range).sum::<i128>();
        let remainder = total.rem_euclid(divisor);
        let step = divisor - remainder;
        if remainder * 50 < divisor || step * 200 < divisor {
            return None;
        }
        let split = |it: &Distance| (it.coefficient + lift(it)).div_mod_floor(&divisor);
        let parts: Vec<(i128, i128)> = self.distances.iter().map(split).collect();
        let common = parts.iter().fold(step, |all, part| all.gcd(&(part.1 - remainder).max(0)));
        let scale = (step / common).min(FINEST);
        let apply =
            |(whole, part): (i128, i128)| scale * whole + (part - remainder).max(0) * scale / step;
        Some((parts.into_iter().map(apply).collect(), scale * total.div_euclid(divisor)))
    }

    /// Offers the best of the cuts that these divisors give.
    pub(super) fn round(&self, divisors: &[i128], round: &mut Round) {
        round.work += 60 * (self.distances.len() * divisors.len()) as u64;
        let depth = |(coefficients, most): &(Vec<i128>, i128)| {
            let terms = coefficients.iter().zip(&self.distances);
            let sum: f64 = terms.map(|(&scale, distance)| scale as f64 * distance.value).sum();
            let squares: f64 = coefficients.iter().map(|&scale| (scale as f64).powi(2)).sum();
            (sum - *most as f64) / (1.0 + squares).sqrt()
        };
        let cuts = divisors.iter().filter_map(|&it| self.rounded(it)).map(|cut| (depth(&cut), cut));
        let best = cuts.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 1e-5);
        let Some((_, (coefficients, most))) = best else { return };
        let mut cut = LinearSum::default();
        cut.add_constant(-1, most);
        for (scale, distance) in
            coefficients.into_iter().zip(&self.distances).filter(|it| it.0 != 0)
        {
            let scale = scale * distance.sign;
            cut.add_constant(-scale, distance.bound.into());
            match distance.source {
                Source::Column(at) => cut.add_term(scale, at, 1),
                Source::Slack(row) => {
                    row.terms.iter().for_each(|&(at, it)| cut.add_term(scale, at, it.into()));
                }
            }
        }
        if cut.terms.iter().all(|term| term.1.unsigned_abs() < LARGEST_COEFFICIENT.into()) {
            round.offer(cut);
        }
    }
}

/// Divides a row by the coefficients of its columns that are away from their bounds.
pub(super) fn separate_row(row: &Row, round: &mut Round) {
    round.work += 3 * row.terms.len() as u64;
    let is_inside = |at: u32| {
        let ((min, max), value) = (round.bounds[at as usize], round.point[at as usize]);
        min as f64 + 1e-3 < value && value < max as f64 - 1e-3
    };
    let sizes = row.terms.iter().filter(|&&(at, scale)| scale.abs() > 1 && is_inside(at));
    let mut divisors: Vec<i128> = sizes.map(|&(_, scale)| scale.abs().into()).collect();
    divisors.sort_unstable_by(|a, b| b.cmp(a));
    divisors.dedup();
    divisors.truncate(MOST_DIVISORS);
    for sign in [1, -1].into_iter().filter(|_| !divisors.is_empty()) {
        Equation::of(&[(row, sign)], round).inspect(|equation| equation.round(&divisors, round));
    }
}

/// Gomory's cuts, from the basic columns that are furthest from whole numbers.
pub(super) fn separate_tableau(lp: &Lp, round: &mut Round) {
    let offness =
        |&place: &usize| (lp.simplex.value(place) - lp.simplex.value(place).round()).abs();
    let mut places: Vec<usize> =
        lp.simplex.basic_columns().filter(|it| offness(it) > 0.02).collect();
    places.sort_by(|a, b| offness(b).total_cmp(&offness(a)));
    for place in places.into_iter().take(MOST_TABLEAU_ROWS) {
        let multipliers = lp.simplex.tableau_multipliers(place).iter().zip(&lp.active);
        let rows = multipliers.map(|(multiplier, &(at, scale))| {
            // Whole multiples of a row change nothing in the cut.
            let fraction = (multiplier * scale).fract() * DENOMINATOR as f64;
            (&lp.pool[at].row, libm::rint(fraction) as i64 % DENOMINATOR)
        });
        let rows: Vec<(&Row, i64)> = rows.filter(|&(_, multiplier)| multiplier != 0).collect();
        Equation::of(&rows, round).inspect(|it| it.round(&[DENOMINATOR.into()], round));
    }
}
