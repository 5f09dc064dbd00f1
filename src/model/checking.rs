//! The propagator of a constraint that has only `holds`: forward checking.

use super::{
    Domains, Event, Fact, Narrowed, Posted, Priority, Propagator, Reason, Setup, SharedConstraint,
    Snapshot, Var, View,
};

/// The last open variable is filtered only if its bounds are closer than this.
const WIDEST_FILTERED: u64 = 1024;

pub(super) struct Checking {
    constraint: SharedConstraint,
    scope: Vec<View>,
    values: Vec<i64>,
}

impl Checking {
    pub(super) fn new(posted: &Posted, setup: &mut Setup) -> Self {
        setup.watch_all(&posted.scope, Event::Fixed);
        setup.priority = Priority::Medium;
        Self { constraint: posted.constraint.clone(), scope: posted.scope.clone(), values: vec![] }
    }

    /// Whether the constraint is broken when `open` has this code and all else is fixed.
    fn is_broken(&mut self, d: &impl Snapshot, open: Option<(Var, i64)>) -> bool {
        self.values.clear();
        self.values.extend(self.scope.iter().map(|view| match open {
            Some((var, code)) if view.var() == Some(var) => view.at(code),
            _ => view.min(d),
        }));
        !self.constraint.holds(&self.values)
    }

    fn explain_fixed(&self, d: &impl Snapshot, except: Option<Var>, reason: &mut Reason) {
        let fixed = self.scope.iter().filter(|view| view.var() != except);
        fixed.for_each(|view| reason.equal(view, view.min(d)));
    }
}

impl<D: Domains> Propagator<D> for Checking {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let mut open = self.scope.iter().filter(|view| view.value(d).is_none()).map(View::var);
        let Some(var) = open.next().flatten() else {
            let is_broken = self.is_broken(d, None);
            return if is_broken {
                Err(d.fail(|d, r| self.explain_fixed(d, None, r)))
            } else {
                Ok(())
            };
        };
        if open.any(|other| other != Some(var))
            || d.max(var).abs_diff(d.min(var)) >= WIDEST_FILTERED
        {
            return Ok(());
        }
        for code in d.min(var)..=d.max(var) {
            if d.contains(var, code) && self.is_broken(d, Some((var, code))) {
                d.post(Fact::unequal(var, code), |d, r| self.explain_fixed(d, Some(var), r))?;
            }
        }
        Ok(())
    }
}
