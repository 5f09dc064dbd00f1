//! Bounds propagation for wide domains: an interval that as many views lie in is theirs alone.

use super::values::Values;
use crate::model::{Domains, Event, Narrowed, Priority, Propagator, Reason, Setup, View};

pub(super) struct Intervals {
    values: Values,
    scope: Vec<View>,
    bounds: Vec<(i64, i64)>,
    /// The views in order of their upper bounds, and the distinct lower bounds in order.
    by_max: Vec<u32>,
    starts: Vec<i64>,
    /// For each start, how many of the views so far lie at or above it.
    inside: Vec<i64>,
}

impl Intervals {
    pub(super) fn new(scope: &[View], setup: &mut Setup) -> Self {
        setup.watch_all(scope, Event::Bounds);
        setup.cost *= 4 + setup.cost / 8;
        setup.priority = Priority::Costly;
        let (bounds, starts, inside) = (Vec::new(), Vec::new(), Vec::new());
        let (values, by_max) = (Values::new(scope, setup), (0..scope.len() as u32).collect());
        Self { values, scope: scope.to_vec(), bounds, by_max, starts, inside }
    }

    /// Adds that the first `seen` views by upper bound, those from `low` up, lie in `low..=high`.
    fn explain_inside(&self, seen: usize, (low, high): (i64, i64), reason: &mut Reason) {
        for &view in self.by_max[..seen].iter().filter(|&&view| self.bounds[view as usize].0 >= low)
        {
            reason.at_least(&self.scope[view as usize], low);
            reason.at_most(&self.scope[view as usize], high);
        }
    }

    /// Moves the other views' bounds out of a full interval.
    fn reserve<D: Domains>(&self, d: &mut D, seen: usize, (low, high): (i64, i64)) -> Narrowed {
        for (view, &(min, max)) in self.scope.iter().zip(&self.bounds) {
            if (low..=high).contains(&min) && max > high {
                view.set_min(d, high + 1, |_, reason| {
                    self.explain_inside(seen, (low, high), reason);
                    reason.at_least(view, low);
                })?;
            } else if (low..=high).contains(&max) && min < low {
                view.set_max(d, low - 1, |_, reason| {
                    self.explain_inside(seen, (low, high), reason);
                    reason.at_most(view, high);
                })?;
            }
        }
        Ok(())
    }
}

impl<D: Domains> Propagator<D> for Intervals {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.values.propagate(d, changed)?;
        self.bounds.clear();
        self.bounds.extend(self.scope.iter().map(|view| view.bounds(d)));
        self.by_max.sort_by_key(|&view| (self.bounds[view as usize].1, view));
        self.starts.clear();
        self.starts.extend(self.bounds.iter().map(|&(min, _)| min));
        self.starts.sort_unstable();
        self.starts.dedup();
        self.inside.clear();
        self.inside.resize(self.starts.len(), 0);
        for seen in 1..=self.by_max.len() {
            let (min, high) = self.bounds[self.by_max[seen - 1] as usize];
            let mut widest_full = None;
            for at in (0..self.starts.partition_point(|&start| start <= min)).rev() {
                self.inside[at] += 1;
                let (low, others) = (self.starts[at], self.inside[at] as u64 - 1);
                if others > high.abs_diff(low) {
                    return Err(d.fail(|_, reason| self.explain_inside(seen, (low, high), reason)));
                } else if others == high.abs_diff(low) && others > 0 {
                    widest_full = Some(low);
                }
            }
            if let Some(low) = widest_full {
                self.reserve(d, seen, (low, high))?;
            }
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        self.values.is_refuted(d, reason)
    }
}
