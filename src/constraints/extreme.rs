//! The least or the greatest of some terms.

use crate::model::{
    Boxed, Constraint, Domains, Event, Form, Narrowed, Priority, Propagator, Reason, Relation,
    Setup, Snapshot, View,
};

/// The scope is one or more terms, and then the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

impl Constraint for Extreme {
    fn holds(&self, values: &[i64]) -> bool {
        let [terms @ .., result] = values else { return false };
        Some(result)
            == if *self == Extreme::Least { terms.iter().min() } else { terms.iter().max() }
    }

    fn form(&self) -> Form<'_> {
        if *self == Extreme::Least { Form::Least } else { Form::Greatest }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (result, terms) = scope.split_last()?;
        setup.watch_all(scope, Event::Bounds);
        setup.priority = if terms.len() > 4 { Priority::Medium } else { Priority::Cheap };
        Some(Box::new(Greatest {
            is_flipped: *self == Extreme::Least,
            terms: terms.to_vec(),
            result: result.clone(),
        }))
    }
}

/// Speaks of the greatest. For the least, every value `v` is read as `!v`, which reverses the order.
struct Greatest {
    is_flipped: bool,
    terms: Vec<View>,
    result: View,
}

impl Greatest {
    fn bounds(&self, d: &impl Snapshot, view: &View) -> (i64, i64) {
        let (min, max) = view.bounds(d);
        if self.is_flipped { (!max, !min) } else { (min, max) }
    }

    /// How to say "at least `value`", or "at most", of an unflipped view. `None` if it always holds.
    fn bound(&self, is_lower: bool, value: i64) -> Option<(Relation, i64)> {
        let value = if self.is_flipped { !value } else { value };
        if is_lower == self.is_flipped {
            Some((Relation::Below, value.checked_add(1)?))
        } else {
            Some((Relation::AtLeast, value))
        }
    }

    fn say(&self, reason: &mut Reason, view: &View, is_lower: bool, value: i64) {
        if let Some((relation, value)) = self.bound(is_lower, value) {
            reason.compare(view, relation, value);
        }
    }

    fn post<D: Domains>(
        &self,
        d: &mut D,
        view: &View,
        is_lower: bool,
        value: i64,
        why: impl Fn(&mut Reason),
    ) -> Narrowed {
        let Some((relation, value)) = self.bound(is_lower, value) else { return Ok(()) };
        view.post(d, relation, value, |_, reason| why(reason))
    }
}

impl<D: Domains> Propagator<D> for Greatest {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let result = &self.result;
        let (floor, ceiling) = self.bounds(d, result);
        let (mut low, mut high, mut candidates, mut candidate) = (floor, i64::MIN, 0, 0);
        for (at, term) in self.terms.iter().enumerate() {
            let (min, max) = self.bounds(d, term);
            if max > ceiling {
                self.post(d, term, false, ceiling, |reason| {
                    self.say(reason, result, false, ceiling)
                })?;
            }
            if min > low {
                low = min;
                self.post(d, result, true, min, |reason| self.say(reason, term, true, min))?;
            }
            if max >= floor {
                (candidates, candidate) = (candidates + 1, at);
            }
            high = high.max(max);
        }
        self.post(d, result, false, high, |r| {
            self.terms.iter().for_each(|term| self.say(r, term, false, high))
        })?;
        if candidates != 1 {
            return Ok(());
        }
        self.post(d, &self.terms[candidate], true, floor, |reason| {
            self.say(reason, result, true, floor);
            let others = self.terms.iter().enumerate().filter(|(at, _)| *at != candidate);
            others.for_each(|(_, term)| self.say(reason, term, false, floor - 1));
        })
    }
}
