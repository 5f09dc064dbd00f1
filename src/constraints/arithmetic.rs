//! Products, quotients, remainders and powers.

use smallvec::SmallVec;

use crate::model::{
    Arithmetic, Boxed, Constraint, Domains, Event, Form, Narrowed, Propagator, Reason, Setup,
    Snapshot, View,
};

/// With this few results, and this few pairs of operands left, each pair is tried.
const MOST_TRIED: u64 = 100;

type Interval = (i64, i64);

/// The scope is the two operands and the result.
impl Constraint for Arithmetic {
    fn holds(&self, values: &[i64]) -> bool {
        self.apply(values[0], values[1]) == Some(values[2])
    }

    fn form(&self) -> Form<'_> {
        Form::Arithmetic(*self)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Bounds);
        let looks_at_holes = scope[2].var().is_none_or(|var| setup.flat.size(var) <= MOST_TRIED);
        setup.cost *= 5;
        Some(Box::new(Operation { op: *self, scope: scope.to_vec(), looks_at_holes }))
    }
}

struct Operation {
    op: Arithmetic,
    scope: Vec<View>,
    looks_at_holes: bool,
}

impl Operation {
    /// Bounds on the result. `None` stands for any.
    fn result(&self, a: Interval, b: Interval) -> Option<Interval> {
        let at = |a, b| self.op.apply(a, b);
        match self.op {
            _ if a.0 == a.1 && b.0 == b.1 => at(a.0, b.0).map(|value| (value, value)),
            Arithmetic::Product if a.0 >= 0 && b.0 >= 0 => Some((at(a.0, b.0)?, at(a.1, b.1)?)),
            Arithmetic::Power if a.0 >= 0 && b.0 >= 1 => Some((at(a.0, b.0)?, at(a.1, b.1)?)),
            Arithmetic::Quotient if a.0 >= 0 && b.0 >= 1 => Some((a.0 / b.1, a.1 / b.0)),
            // Within one period of a known divisor the remainder only rises.
            Arithmetic::Remainder
                if b.0 == b.1
                    && b.0 != 0
                    && a.1.abs_diff(a.0) < b.0.unsigned_abs()
                    && at(a.0, b.0) <= at(a.1, b.0) =>
            {
                Some((at(a.0, b.0)?, at(a.1, b.0)?))
            }
            _ => self.op.bounds(a, b),
        }
    }

    /// The bounds that one operand can keep, given the other's and the result's.
    fn operand(&self, side: usize, own: Interval, other: Interval, result: Interval) -> Interval {
        if self.op == Arithmetic::Product
            && own.0 >= 0
            && other.0 >= 0
            && other.1 > 0
            && result.0 >= 0
        {
            let least = (result.0 as u64).div_ceil(other.1 as u64) as i64;
            return (least, if other.0 > 0 { result.1 / other.0 } else { own.1 });
        }
        if (self.op, side, other) == (Arithmetic::Power, 0, (2, 2)) && own.0 >= 0 && result.0 >= 0 {
            return (if result.0 == 0 { 0 } else { (result.0 - 1).isqrt() + 1 }, result.1.isqrt());
        }
        let is_hopeless = |part: Interval| {
            let reach = if side == 0 { self.result(part, other) } else { self.result(other, part) };
            reach.is_some_and(|(min, max)| max < result.0 || min > result.1)
        };
        // Takes ever longer pieces off each end, then ever shorter ones.
        let (mut min, mut max) = own;
        for is_low_end in [true, false] {
            let (mut length, mut is_growing) = (1_u64, true);
            while length > 0 {
                let fits = length <= max.abs_diff(min);
                if fits && is_low_end && is_hopeless((min, min.wrapping_add_unsigned(length - 1))) {
                    min = min.wrapping_add_unsigned(length);
                } else if fits
                    && !is_low_end
                    && is_hopeless((max.wrapping_sub_unsigned(length - 1), max))
                {
                    max = max.wrapping_sub_unsigned(length);
                } else {
                    is_growing = false;
                }
                length = if is_growing { length.saturating_mul(2) } else { length / 2 };
            }
        }
        (min, max)
    }

    fn narrow<D: Domains>(
        &self,
        d: &mut D,
        index: usize,
        (min, max): Interval,
        seen: &[Interval; 3],
    ) -> Narrowed {
        let why = |_: &D, reason: &mut Reason| {
            for (view, bounds) in self.scope.iter().zip(seen).take(if index == 2 { 2 } else { 3 }) {
                reason.at_least(view, bounds.0);
                reason.at_most(view, bounds.1);
            }
        };
        if min <= seen[index].0 && max >= seen[index].1 {
            return Ok(());
        }
        self.scope[index].set_min(d, min, why)?;
        self.scope[index].set_max(d, max, why)
    }

    /// Keeps just the values that some pair of operands uses.
    fn try_each<D: Domains>(&self, d: &mut D) -> Narrowed {
        let mut used: [SmallVec<[i64; 32]>; 3] = Default::default();
        for a in self.scope[0].values(d) {
            for b in self.scope[1].values(d) {
                if let Some(c) = self.op.apply(a, b).filter(|&c| self.scope[2].contains(d, c)) {
                    used.iter_mut().zip([a, b, c]).for_each(|(used, value)| used.push(value));
                }
            }
        }
        let why = |d: &D, reason: &mut Reason| reason.domains(d, &self.scope);
        for (view, used) in self.scope.iter().zip(&used) {
            let (Some(&min), Some(&max)) = (used.iter().min(), used.iter().max()) else {
                return Err(d.fail(why));
            };
            view.set_min(d, min, why)?;
            view.set_max(d, max, why)?;
            if width(d, view) <= MOST_TRIED {
                view.retain(d, |value| used.contains(&value), |d, _, reason| why(d, reason))?;
            }
        }
        Ok(())
    }
}

/// A cheap upper bound on how many values a view has.
fn width(d: &impl Snapshot, view: &View) -> u64 {
    view.var().map_or(1, |var| d.max(var).abs_diff(d.min(var)).saturating_add(1))
}

impl<D: Domains> Propagator<D> for Operation {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let pairs = width(d, &self.scope[0]).saturating_mul(width(d, &self.scope[1]));
        if (2..=MOST_TRIED).contains(&pairs) && self.looks_at_holes {
            return self.try_each(d);
        }
        let seen = [0, 1, 2].map(|index| self.scope[index].bounds(d));
        if let Some(bounds) = self.result(seen[0], seen[1]) {
            self.narrow(d, 2, bounds, &seen)?;
        } else if seen[0].0 == seen[0].1 && seen[1].0 == seen[1].1 {
            return Err(d.fail(|d, reason| reason.domains(d, &self.scope)));
        }
        for side in (0..2).filter(|&side| seen[side].0 < seen[side].1) {
            self.narrow(d, side, self.operand(side, seen[side], seen[1 - side], seen[2]), &seen)?;
        }
        Ok(())
    }
}
