//! The whole solutions of linear equations, as a lattice with a reduced basis (Aardal, Hurkens and
//! Lenstra).
//!
//! The vectors change only by exact steps that can be undone. Floating point chooses the steps, so it
//! decides only how short they get.

use super::integers::DenseRow;

/// Lovász's condition.
const DELTA: f64 = 0.95;
/// Reduction stops after this many exchanges for each vector squared.
const MOST_EXCHANGES: usize = 40;

/// The solutions are `origin` plus whole multiples of the vectors, each in just one way.
pub(super) struct Lattice {
    pub origin: Vec<i128>,
    pub vectors: Vec<Vec<i128>>,
    /// Lengths are measured in units of each coordinate's range.
    weights: Vec<f64>,
}

pub(super) enum Unsolved {
    NoSolution,
    Overflow,
}

fn dot(a: &[i128], b: &[i128]) -> Option<i128> {
    a.iter().zip(b).try_fold(0_i128, |sum, (a, b)| sum.checked_add(a.checked_mul(*b)?))
}

fn subtract(own: &mut [i128], times: i128, other: &[i128]) -> Option<()> {
    own.iter_mut().zip(other).try_for_each(|(own, other)| {
        *own = own
            .checked_sub(times.checked_mul(*other)?)
            .filter(|it| it.unsigned_abs() < 1 << 120)?;
        Some(())
    })
}

fn inner(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Lattice {
    pub(super) fn of(rows: &[DenseRow], bounds: &[(i64, i64)]) -> Result<Self, Unsolved> {
        let unit = |own: usize| (0..bounds.len()).map(|at| (at == own).into()).collect();
        let centre: Vec<i128> = bounds.iter().map(|&(min, max)| min.midpoint(max).into()).collect();
        let mut lattice = Self {
            origin: centre.clone(),
            vectors: (0..bounds.len()).map(unit).collect(),
            weights: bounds
                .iter()
                .map(|&(min, max)| 1.0 / (max.abs_diff(min) as f64 + 1.0))
                .collect(),
        };
        for row in rows {
            if !lattice.restrict(row).ok_or(Unsolved::Overflow)? {
                return Err(Unsolved::NoSolution);
            }
            lattice.reduce(&centre).ok_or(Unsolved::Overflow)?;
        }
        Ok(lattice)
    }

    /// Keeps the points that meet one more equation, and says whether there are any. Euclid's
    /// algorithm leaves one vector that changes its sum, which is then used up.
    fn restrict(&mut self, row: &[i128]) -> Option<bool> {
        let missing = row[self.origin.len()].checked_sub(dot(row, &self.origin)?)?;
        let mut rates: Vec<i128> =
            self.vectors.iter().map(|it| dot(row, it)).collect::<Option<_>>()?;
        loop {
            let mut moving: Vec<usize> = (0..rates.len()).filter(|&at| rates[at] != 0).collect();
            moving.sort_by_key(|&at| rates[at].unsigned_abs());
            match moving[..] {
                [] => return Some(missing == 0),
                [only] => {
                    let vector = self.vectors.remove(only);
                    subtract(
                        &mut self.origin,
                        missing.checked_div(rates[only])?.checked_neg()?,
                        &vector,
                    )?;
                    return Some(missing % rates[only] == 0);
                }
                // Taking the second largest from the largest keeps the vectors short.
                [.., second, first] => {
                    let times = rates[first].checked_div(rates[second])?;
                    rates[first] -= times * rates[second];
                    let [own, other] = self.vectors.get_disjoint_mut([first, second]).ok()?;
                    subtract(own, times, other)?;
                }
            }
        }
    }

    fn weighted(&self, vector: &[i128]) -> Vec<f64> {
        vector.iter().zip(&self.weights).map(|(&entry, weight)| entry as f64 * weight).collect()
    }

    /// Takes from a vector the nearest sum of the first few, whose orthogonal parts are given (Babai).
    /// Returns what is left of it at right angles to them, and its last coefficient.
    fn shorten(&self, vector: &mut [i128], orthogonal: &[Vec<f64>]) -> Option<(Vec<f64>, f64)> {
        let mut rest = self.weighted(vector);
        for (part, other) in orthogonal.iter().zip(&self.vectors).rev() {
            let times = libm::rint(inner(&rest, part) / inner(part, part));
            if times != 0.0 {
                subtract(vector, times as i128, other)?;
                rest = self.weighted(vector);
            }
        }
        let mut last = 0.0;
        for part in orthogonal {
            last = inner(&rest, part) / inner(part, part);
            rest.iter_mut().zip(part).for_each(|(entry, other)| *entry -= last * other);
        }
        Some((rest, last))
    }

    /// Lenstra, Lenstra and Lovász's reduction. It then moves the origin near to `centre`.
    fn reduce(&mut self, centre: &[i128]) -> Option<()> {
        let mut orthogonal: Vec<Vec<f64>> = Vec::new();
        let mut exchanges = MOST_EXCHANGES * self.vectors.len() * self.vectors.len();
        while orthogonal.len() < self.vectors.len() {
            let at = orthogonal.len();
            let mut vector = std::mem::take(&mut self.vectors[at]);
            let (part, last) = self.shorten(&mut vector, &orthogonal)?;
            self.vectors[at] = vector;
            let is_longer = |before: &mut Vec<f64>| {
                exchanges > 0 && inner(&part, &part) < (DELTA - last * last) * inner(before, before)
            };
            if orthogonal.pop_if(is_longer).is_some() {
                self.vectors.swap(at - 1, at);
                exchanges -= 1;
            } else {
                orthogonal.push(part);
            }
        }
        let mut offset = self.origin.clone();
        subtract(&mut offset, 1, centre)?;
        for _ in 0..2 {
            self.shorten(&mut offset, &orthogonal)?;
        }
        subtract(&mut offset, -1, centre)?;
        self.origin = offset;
        Some(())
    }

    /// Bounds on the multiple of each vector, in the points that are within `bounds`.
    ///
    /// A rounded dual vector, times the point, gives nearly `SCALE` times one multiple. What it gives
    /// of the others is known exactly, and is allowed for.
    pub(super) fn ranges(&self, bounds: &[(i64, i64)]) -> Option<Vec<(i64, i64)>> {
        const SCALE: i128 = 1 << 56;
        let (mut spans, mut noise) = (Vec::new(), 0_i128);
        for (own, dual) in self.dual_basis().iter().enumerate() {
            let weights = dual.iter().zip(&self.weights);
            let dual: Vec<i128> =
                weights.map(|(entry, weight)| (entry * weight * SCALE as f64) as i128).collect();
            let mut error = 0_i128;
            for (at, vector) in self.vectors.iter().enumerate() {
                let off = dot(&dual, vector)?.checked_sub(if at == own { SCALE } else { 0 })?;
                error = error.checked_add(off.checked_abs()?)?;
            }
            let end = |is_high: bool| {
                let corner = dual.iter().zip(bounds).zip(&self.origin);
                let corner = corner.map(|((&it, ends), origin)| {
                    i128::from(if (it > 0) == is_high { ends.1 } else { ends.0 }) - origin
                });
                dot(&dual, &corner.collect::<Vec<i128>>())
            };
            spans.push((end(false)?, end(true)?));
            noise = noise.max(error);
        }
        // The largest multiple, times `SCALE` less the noise, is within its span.
        let furthest =
            spans.iter().map(|span| span.0.saturating_abs().max(span.1.saturating_abs())).max();
        let slack = (noise < SCALE / 2)
            .then(|| (furthest.unwrap_or(0) / (SCALE / 2) + 1).checked_mul(noise))??;
        let range = |&(low, high): &(i128, i128)| {
            let min = -slack.checked_sub(low)?.div_euclid(SCALE);
            let max = high.checked_add(slack)?.div_euclid(SCALE);
            Some((i64::try_from(min).ok()?, i64::try_from(max).ok()?))
        };
        spans.iter().map(range).collect()
    }

    /// For each weighted vector, one that has a product of 1 with it and of 0 with the others.
    fn dual_basis(&self) -> Vec<Vec<f64>> {
        let mut duals: Vec<Vec<f64>> = Vec::new();
        let vectors: Vec<Vec<f64>> =
            self.vectors.iter().map(|vector| self.weighted(vector)).collect();
        for vector in &vectors {
            let shares: Vec<f64> = duals.iter().map(|dual| inner(dual, vector)).collect();
            let mut new = vector.clone();
            for (share, other) in shares.iter().zip(&vectors) {
                new.iter_mut().zip(other).for_each(|(entry, other)| *entry -= share * other);
            }
            let square = inner(&new, &new);
            new.iter_mut().for_each(|entry| *entry /= square);
            for (share, dual) in shares.iter().zip(&mut duals) {
                dual.iter_mut().zip(&new).for_each(|(entry, other)| *entry -= share * other);
            }
            duals.push(new);
        }
        duals
    }
}
