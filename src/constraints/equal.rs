//! Two terms are equal.

use super::bit_coding::BitCoding;
use crate::model::{
    Boxed, Constraint, Domains, Event, Form, Narrowed, Propagator, Reason, Setup, Snapshot, Var,
    View,
};

/// Holes pass from one side to the other only while the bounds are closer than this.
const WIDEST_COMPARED: u64 = 1 << 12;
const WIDEST_EXPLAINED: u64 = 1 << 10;

#[derive(Debug)]
pub(crate) struct Equal;

impl Constraint for Equal {
    fn holds(&self, values: &[i64]) -> bool {
        values[0] == values[1]
    }

    fn form(&self) -> Form<'_> {
        Form::Equal
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Any);
        let Some(coding) = BitCoding::new(scope, setup.flat) else {
            // A store that learns would spend a literal on each hole of a wide domain.
            let span = |var: Var| setup.flat.max(var).abs_diff(setup.flat.min(var));
            let is_narrow = |view: &View| !matches!(*view, View::Affine { var, .. } if span(var) >= WIDEST_EXPLAINED);
            let passes_holes = !D::EXPLAINS || scope.iter().all(is_narrow);
            return Some(Box::new(Wide {
                scope: scope.to_vec(),
                passes_holes,
                values: Vec::new(),
            }));
        };
        setup.is_idempotent = scope[0].var() != scope[1].var();
        Some(Box::new(Narrow(coding)))
    }
}

struct Narrow(BitCoding);

impl<D: Domains> Propagator<D> for Narrow {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let BitCoding { values, lenses } = &self.0;
        let sets = [lenses[0].get(d), lenses[1].get(d)];
        for (side, other) in [(0, 1), (1, 0)] {
            let extra = sets[side] & !sets[other];
            if extra != 0 {
                lenses[side]
                    .remove(d, extra, |_, bit, r| r.unequal(&lenses[other].view, values[bit]))?;
            }
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let (a, b) = (self.0.lenses[0].get(d), self.0.lenses[1].get(d));
        if a & b == 0 && D::EXPLAINS {
            let (side, set) = if a.count_ones() <= b.count_ones() { (0, a) } else { (1, b) };
            self.0.explain_absent(side, !set, reason);
            self.0.explain_absent(1 - side, set, reason);
        }
        a & b == 0
    }
}

struct Wide {
    scope: Vec<View>,
    passes_holes: bool,
    values: Vec<i64>,
}

/// Gives `to` the bounds of `from`, or its value. `also` adds to each reason.
pub(super) fn copy_bounds<D: Domains>(
    d: &mut D,
    from: &View,
    to: &View,
    also: impl Fn(&mut Reason),
) -> Narrowed {
    let (min, max) = from.bounds(d);
    to.set_min(d, min, |_, reason| {
        reason.at_least(from, min);
        also(reason);
    })?;
    to.set_max(d, max, |_, reason| {
        reason.at_most(from, max);
        also(reason);
    })
}

/// Whether the bounds of two views, or the value of one, keep them apart. If so it adds why.
pub(super) fn are_apart(
    d: &impl Snapshot,
    a: &View,
    b: &View,
    mut reason: Option<&mut Reason>,
) -> bool {
    [(a, b), (b, a)].into_iter().any(|(a, b)| {
        let (min, max) = a.bounds(d);
        let (is_below, is_missed) = (max < b.min(d), min == max && !b.contains(d, min));
        match &mut reason {
            Some(reason) if is_below => {
                reason.at_most(a, max);
                reason.at_least(b, max + 1);
            }
            Some(reason) if is_missed => {
                reason.equal(a, min);
                reason.unequal(b, min);
            }
            _ => {}
        }
        is_below || is_missed
    })
}

impl<D: Domains> Propagator<D> for Wide {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (a, b) = (&self.scope[0], &self.scope[1]);
        copy_bounds(d, a, b, |_| {})?;
        copy_bounds(d, b, a, |_| {})?;
        let is_near = |view: &View| {
            view.var().is_none_or(|var| d.max(var).abs_diff(d.min(var)) < WIDEST_COMPARED)
        };
        if !(self.passes_holes && is_near(a) && is_near(b)) {
            return Ok(());
        }
        for (from, to) in [(a, b), (b, a)] {
            let has_no_hole = |var: Var| d.size(var) > d.max(var).abs_diff(d.min(var));
            if matches!(*from, View::Affine { var, scale: 1 | -1, .. } if has_no_hole(var)) {
                continue;
            }
            let why = |_: &D, value, reason: &mut Reason| reason.unequal(from, value);
            self.values.clear();
            self.values.extend(from.values(d));
            self.values.sort_unstable();
            to.retain(d, |value| self.values.binary_search(&value).is_ok(), why)?;
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        are_apart(d, &self.scope[0], &self.scope[1], D::EXPLAINS.then_some(reason))
    }
}
