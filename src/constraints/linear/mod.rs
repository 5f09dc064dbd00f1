//! Weighted sums.

mod bounds;
mod running;
mod term;
mod unequal;
mod unit;

use self::bounds::Bounds;
use self::running::Running;
use self::term::{Scaled, Term, Viewed};
pub(crate) use self::unequal::LinearUnequal;
use self::unit::Unit;
use crate::model::{Boxed, Constraint, Domains, Flat, Form, Priority, Setup, Snapshot, View};

/// Sums whose terms add up to less than this in size are worked in 64 bits.
const SMALL: i128 = 1 << 60;
/// A sum with more terms than this keeps a running total, and waits for cheaper propagators.
const MOST_SHORT: usize = 8;

/// The sum of each scale times its term is from `least` to `most`.
///
/// The sum is below 2^100 in size, though a part of it may wrap. So are `least` and `most`.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub scales: Vec<i64>,
    pub least: i128,
    pub most: i128,
}

fn total(scales: &[i64], values: impl IntoIterator<Item = i64>) -> i128 {
    let terms =
        scales.iter().zip(values).map(|(&scale, value)| i128::from(scale) * i128::from(value));
    terms.fold(0, i128::wrapping_add)
}

/// The least and the greatest sum.
pub(crate) fn sum_bounds(d: &impl Snapshot, scales: &[i64], scope: &[View]) -> (i128, i128) {
    scales.iter().zip(scope).fold((0, 0), |(low, high), (&scale, view)| {
        let (min, max) = view.bounds(d);
        let [a, b] = [min, max].map(|end| i128::from(scale) * i128::from(end));
        (low.wrapping_add(a.min(b)), high.wrapping_add(a.max(b)))
    })
}

impl Linear {
    /// The terms as multiples of distinct variables, and the constant that is left, if all is small.
    fn scaled(&self, scope: &[View], flat: &Flat) -> Option<(Vec<Scaled>, i64)> {
        let (mut terms, mut constant, mut size) = (Vec::new(), 0_i64, 0_i128);
        for (&outer, view) in self.scales.iter().zip(scope) {
            let offset = match *view {
                View::Constant(value) => value,
                View::Affine { var, scale, offset } => {
                    let scale = scale.checked_mul(outer).filter(|&scale| scale != 0)?;
                    let far = flat.min(var).unsigned_abs().max(flat.max(var).unsigned_abs());
                    size = size.checked_add(i128::from(far.max(1)) * i128::from(scale).abs())?;
                    terms.push(Scaled { var, scale });
                    offset
                }
                _ => return None,
            };
            constant = constant.checked_add(offset.checked_mul(outer)?)?;
        }
        let mut vars: Vec<_> = terms.iter().map(|term| term.var).collect();
        vars.sort_unstable();
        (size < SMALL && vars.windows(2).all(|pair| pair[0] != pair[1]))
            .then_some((terms, constant))
    }
}

impl Constraint for Linear {
    fn holds(&self, values: &[i64]) -> bool {
        (self.least..=self.most).contains(&total(&self.scales, values.iter().copied()))
    }

    fn form(&self) -> Form<'_> {
        Form::Sum { scales: &self.scales, least: self.least, most: self.most }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (low, high) = sum_bounds(setup.flat, &self.scales, scope);
        let binds = [self.least > low, self.most < high];
        Some(match self.scaled(scope, setup.flat) {
            Some((terms, constant)) => {
                let limits = [self.least, self.most]
                    .map(|end| (end - i128::from(constant)).clamp(-SMALL, SMALL) as i64);
                if limits[0] == limits[1]
                    && let Some(unit) = Unit::new(&terms, limits[0], setup)
                {
                    return Some(Box::new(unit));
                }
                by_bounds(terms, limits, binds, setup)
            }
            None => {
                let terms = self.scales.iter().zip(scope).filter(|(scale, _)| **scale != 0);
                let terms: Vec<_> =
                    terms.map(|(&scale, view)| Viewed::new(scale, view, setup.flat)).collect();
                setup.cost *= 4;
                by_bounds(terms, [self.least, self.most], binds, setup)
            }
        })
    }
}

fn by_bounds<D: Domains, T: Term + 'static>(
    terms: Vec<T>,
    limits: [T::Number; 2],
    binds: [bool; 2],
    setup: &mut Setup,
) -> Boxed<D> {
    setup.is_idempotent = T::IS_ALONE && binds != [true, true];
    if terms.len() > MOST_SHORT {
        return Box::new(Running::new::<D>(terms, limits, binds, setup));
    }
    let bounds = Bounds::new(terms, limits, binds, setup.flat);
    bounds.terms.iter().for_each(|term| setup.watch(&term.view(), bounds.event(term)));
    setup.priority = Priority::Cheap;
    Box::new(bounds)
}
