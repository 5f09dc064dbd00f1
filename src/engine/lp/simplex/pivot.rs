//! One step of the dual simplex: steepest-edge pricing, and a ratio test that flips bounds.

use super::inverse::NEGLIGIBLE;
use super::{NONBASIC, PIVOTS_BETWEEN_REFRESHES, Simplex, Variable};

/// How far a value may stray from its bounds, and a reduced cost from its sign.
const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-10;
const LEAST_PIVOT: f64 = 1e-9;

/// A nonbasic variable whose reduced cost reaches 0 after a dual step of `ratio`.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    variable: u32,
    ratio: f64,
    /// The size of its entry in the pivot row.
    size: f64,
}

impl Variable {
    /// How far it is above its upper bound, or if negative, below its lower one.
    #[inline]
    fn excess(&self) -> f64 {
        (self.value - self.upper).max(0.0) + (self.value - self.lower).min(0.0)
    }

    #[inline]
    fn tolerance(&self) -> f64 {
        PRIMAL_TOLERANCE + 1e-13 * self.value.abs()
    }
}

impl Simplex {
    /// The position whose variable is furthest out of bounds, for the length of its edge.
    pub(super) fn leaving(&mut self) -> Option<usize> {
        let (mut best, mut steepest) = (None, 0.0);
        for (position, (&at, weight)) in self.basis.iter().zip(&self.inverse.weights).enumerate() {
            let variable = &self.variables[at as usize];
            let excess = variable.excess();
            if excess * excess > steepest * weight && excess.abs() > variable.tolerance() {
                (best, steepest) = (Some(position), excess * excess / weight);
            }
        }
        self.work += 20 + 2 * self.basis.len() as u64;
        best
    }

    /// Takes the variable at `position` out of the basis, or else sets `ray` and returns false.
    pub(super) fn pivot(&mut self, position: usize) -> bool {
        let leaving = self.basis[position] as usize;
        let excess = self.variables[leaving].excess();
        self.make_pivot_row(position, excess.signum());
        let slope = excess.abs() - self.variables[leaving].tolerance();
        let Some((entering, flips)) = self.ratio_test(slope) else {
            self.touched.drain(..).for_each(|at| self.pivot_row[at as usize] = 0.0);
            self.ray.clear();
            self.ray.extend(self.inverse.row(position).iter().map(|entry| excess.signum() * entry));
            return false;
        };
        let (at, entry) = (entering.variable as usize, self.pivot_row[entering.variable as usize]);
        let step = entering.ratio.copysign(excess);
        for other in self.touched.drain(..) {
            let entry = std::mem::take(&mut self.pivot_row[other as usize]);
            let variable = &mut self.variables[other as usize];
            variable.reduced_cost -= if variable.position == NONBASIC { step * entry } else { 0.0 };
        }
        for flipped in 0..flips {
            let flipped = self.candidates[flipped].variable as usize;
            let Variable { lower, upper, value, .. } = self.variables[flipped];
            self.move_nonbasic(flipped, if value == lower { upper } else { lower });
        }
        self.apply_shifts();

        self.transform(at);
        let pivot = self.product[position];
        if (pivot - entry).abs() > 1e-4 * entry.abs() {
            // The inverse is too far gone for this pivot to mean anything.
            self.invert();
            self.stale_pivots = PIVOTS_BETWEEN_REFRESHES;
            return true;
        }
        let Variable { lower, upper, value, .. } = self.variables[leaving];
        let bound = if excess > 0.0 { upper } else { lower };
        let distance = (value - bound) / pivot;
        self.move_basic(distance);
        let variable = &mut self.variables[leaving];
        (variable.value, variable.reduced_cost, variable.position) = (bound, -step, NONBASIC);
        let variable = &mut self.variables[at];
        (variable.reduced_cost, variable.position) = (0.0, position as u32);
        variable.value += distance;
        self.objective += distance * variable.cost;
        self.basis[position] = at as u32;
        self.work += 100 + self.inverse.pivot(position, &self.product);
        (self.stale_pivots, self.moves) = (self.stale_pivots + 1, self.moves + 1);
        true
    }

    /// Fills `pivot_row` at the places in `touched`, and lists the candidates to enter.
    fn make_pivot_row(&mut self, position: usize, sign: f64) {
        let Self { rows, pivot_row, touched, variables, candidates, .. } = self;
        let multipliers = self.inverse.row(position).iter().enumerate();
        let multipliers = multipliers.filter(|(_, multiplier)| multiplier.abs() > NEGLIGIBLE);
        let (first_slack, mut entries) = (self.columns.len(), 0);
        for (row, &multiplier) in multipliers {
            for &(at, entry) in &rows[row] {
                pivot_row[at as usize] += multiplier * entry;
            }
            entries += rows[row].len();
            pivot_row[first_slack + row] = -multiplier;
            touched.push((first_slack + row) as u32);
        }
        if entries > first_slack / 2 {
            touched.extend((0..first_slack as u32).filter(|&at| pivot_row[at as usize] != 0.0));
        } else {
            let slacks = touched.len();
            for slack in 0..slacks {
                for &(at, _) in &rows[touched[slack] as usize - first_slack] {
                    if !std::mem::replace(&mut self.is_touched[at as usize], true) {
                        touched.push(at);
                    }
                }
            }
            touched[slacks..].iter().for_each(|&at| self.is_touched[at as usize] = false);
        }
        candidates.clear();
        for &at in touched.iter() {
            let Variable { lower, upper, value, reduced_cost, position, .. } =
                variables[at as usize];
            let direction = if value == lower { 1.0 } else { -1.0 };
            let size = direction * sign * pivot_row[at as usize];
            if size > LEAST_PIVOT && position == NONBASIC && lower < upper {
                let ratio = (direction * reduced_cost).max(0.0) / size;
                candidates.push(Candidate { variable: at, ratio, size });
            }
        }
        self.work += (rows.len() + entries + 7 * touched.len()) as u64;
    }

    /// The variable that enters, and how many candidates, now at the front, go to their other bound.
    ///
    /// `slope` is how fast the dual objective rises with the step. Passing a candidate lessens it,
    /// and the step goes on while it is positive. Among candidates that nearly tie, the largest entry
    /// is the most stable pivot (Harris).
    fn ratio_test(&mut self, mut slope: f64) -> Option<(Candidate, usize)> {
        let mut passed = 0;
        for round in 0.. {
            let rest = &mut self.candidates[passed..];
            if round == 3 {
                rest.sort_unstable_by(|a, b| {
                    a.ratio.total_cmp(&b.ratio).then(a.variable.cmp(&b.variable))
                });
            }
            let reach = |candidate: &Candidate| candidate.ratio + DUAL_TOLERANCE / candidate.size;
            let first = reach(rest.first()?);
            let near = match round {
                ..3 => rest.len(),
                _ => rest.iter().take_while(|candidate| candidate.ratio <= first).count(),
            };
            let limit = rest[..near].iter().map(reach).fold(first, f64::min);
            let (mut tied, mut best) = (0, Candidate { size: 0.0, ..rest[0] });
            for at in 0..near {
                let candidate = rest[at];
                if candidate.ratio <= limit {
                    let Variable { lower, upper, .. } = self.variables[candidate.variable as usize];
                    slope -= candidate.size * (upper - lower);
                    best = if candidate.size > best.size { candidate } else { best };
                    rest.swap(at, tied);
                    tied += 1;
                }
            }
            self.work += 3 * near as u64;
            if slope <= 0.0 || tied == 0 {
                return Some((best, passed));
            }
            passed += tied;
        }
        None
    }
}
