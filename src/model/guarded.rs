//! Runs any propagator under a guard.

use super::{
    Boxed, Cell, Domains, Fact, Narrowed, Posted, Propagator, Reason, Setup, SharedConstraint, View,
};

/// While the guard is open, makes it false as soon as the constraint cannot hold. Once it is true,
/// runs the constraint's own propagator.
pub(super) struct Guarded<D> {
    guard: Fact,
    inner: Boxed<D>,
    tags: Vec<u32>,
    /// Whether `inner` has had its first run on this branch.
    has_started: Cell,
    constraint: SharedConstraint,
    scope: Vec<View>,
    values: Vec<i64>,
    reason: Reason,
}

impl<D: Domains> Guarded<D> {
    pub(super) fn new(guard: Fact, inner: Boxed<D>, posted: &Posted, setup: &mut Setup) -> Self {
        let tags = setup.tags();
        setup.watch_fact(guard);
        Self {
            guard,
            inner,
            tags,
            has_started: setup.new_cells([0]),
            constraint: posted.constraint.clone(),
            scope: posted.scope.clone(),
            values: Vec::new(),
            reason: Reason::default(),
        }
    }

    fn is_fixed_and_broken(&mut self, d: &D) -> bool {
        self.values.clear();
        self.values.extend(self.scope.iter().map_while(|view| view.value(d)));
        let is_broken =
            self.values.len() == self.scope.len() && !self.constraint.holds(&self.values);
        if is_broken && D::EXPLAINS {
            self.reason.facts.clear();
            self.scope.iter().zip(&self.values).for_each(|(view, &v)| self.reason.equal(view, v));
        }
        is_broken
    }
}

impl<D: Domains> Propagator<D> for Guarded<D> {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        match d.truth(self.guard) {
            Some(false) => Ok(()),
            Some(true) => {
                let is_first = !self.tags.is_empty() && d.cell(self.has_started) == 0;
                if is_first {
                    d.set_cell(self.has_started, 1);
                }
                d.set_premise(Some(self.guard));
                let outcome = self.inner.propagate(d, if is_first { &self.tags } else { changed });
                d.set_premise(None);
                outcome
            }
            None => {
                self.reason.facts.clear();
                if self.inner.is_refuted(d, &mut self.reason) || self.is_fixed_and_broken(d) {
                    d.post(!self.guard, |_, reason| reason.facts.extend(&self.reason.facts))?;
                }
                Ok(())
            }
        }
    }

    fn explain(&mut self, token: u32, fact: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        self.inner.explain(token, fact, then, reason);
        reason.push(self.guard);
    }
}
