//! An unknown picks one of a list of unknowns.

use super::bit_coding::BitCoding;
use super::equal::{are_apart, copy_bounds};
use crate::model::{
    Boxed, Constraint, Domains, Event, Form, Narrowed, Priority, Propagator, Reason, Setup, View,
};

/// The scope is the index, the options from `first` on, and the result.
#[derive(Debug)]
pub(crate) struct Element {
    pub first: i64,
}

impl Constraint for Element {
    fn holds(&self, values: &[i64]) -> bool {
        let [index, options @ .., result] = values else { return false };
        *index >= self.first && options.get(index.abs_diff(self.first) as usize) == Some(result)
    }

    fn form(&self) -> Form<'_> {
        Form::Element { first: self.first }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let coding = BitCoding::new(&scope[1..], setup.flat);
        setup.watch(&scope[0], Event::Any);
        setup.watch_all(&scope[1..], if coding.is_some() { Event::Any } else { Event::Bounds });
        setup.priority = if scope.len() > 6 { Priority::Medium } else { Priority::Cheap };
        let (index, terms) = (scope[0].clone(), scope[1..].to_vec());
        Some(Box::new(Picking { first: self.first, index, terms, coding, live: Vec::new() }))
    }
}

struct Picking {
    first: i64,
    index: View,
    /// The options, and then the result.
    terms: Vec<View>,
    coding: Option<BitCoding>,
    /// The options that the index can still pick.
    live: Vec<usize>,
}

impl Picking {
    /// Adds, for each option, that the index cannot pick it or else what `picked` says.
    fn explain_each<D: Domains>(
        &self,
        d: &D,
        reason: &mut Reason,
        picked: impl Fn(usize, &mut Reason),
    ) {
        let (min, max) = self.index.bounds(d);
        reason.bounds(d, &self.index);
        for index in min..=max {
            if self.index.contains(d, index) {
                picked((index - self.first) as usize, reason);
            } else {
                reason.unequal(&self.index, index);
            }
        }
    }

    fn by_sets<D: Domains>(&self, d: &mut D, coding: &BitCoding) -> Narrowed {
        let (last, lenses) = (self.terms.len() - 1, &coding.lenses);
        let (result, mut reachable) = (lenses[last].get(d), 0);
        for &option in &self.live {
            let set = lenses[option].get(d);
            if set & result == 0 {
                self.index.remove(d, self.first + option as i64, |_, reason| {
                    let fewer = if set.count_ones() < result.count_ones() { !set } else { result };
                    coding.explain_absent(option, fewer, reason);
                    coding.explain_absent(last, !fewer, reason);
                })?;
            } else {
                reachable |= set;
            }
        }
        lenses[last].remove(d, result & !reachable, |d, bit, reason| {
            self.explain_each(d, reason, |option, reason| {
                coding.explain_absent(option, 1 << bit, reason)
            });
        })?;
        let Some(index) = self.index.value(d) else { return Ok(()) };
        lenses[(index - self.first) as usize].remove(d, !result, |_, bit, reason| {
            reason.equal(&self.index, index);
            coding.explain_absent(last, 1 << bit, reason);
        })
    }

    fn by_bounds<D: Domains>(&self, d: &mut D) -> Narrowed {
        let result = &self.terms[self.terms.len() - 1];
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        for &option in &self.live {
            let term = &self.terms[option];
            if are_apart(d, term, result, None) {
                let why = |d: &D, reason: &mut Reason| _ = are_apart(d, term, result, Some(reason));
                self.index.remove(d, self.first + option as i64, why)?;
            } else {
                (min, max) = (min.min(term.min(d)), max.max(term.max(d)));
            }
        }
        result.set_min(d, min, |d, r| {
            self.explain_each(d, r, |at, r| r.at_least(&self.terms[at], min))
        })?;
        result.set_max(d, max, |d, r| {
            self.explain_each(d, r, |at, r| r.at_most(&self.terms[at], max))
        })?;
        let Some(index) = self.index.value(d) else { return Ok(()) };
        let picked = &self.terms[(index - self.first) as usize];
        copy_bounds(d, result, picked, |reason| reason.equal(&self.index, index))
    }
}

impl<D: Domains> Propagator<D> for Picking {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        self.index.set_min(d, self.first, |_, _| {})?;
        self.index.set_max(d, self.first + (self.terms.len() as i64 - 2), |_, _| {})?;
        self.live.clear();
        self.live.extend(self.index.values(d).map(|index| (index - self.first) as usize));
        match &self.coding {
            Some(coding) => self.by_sets(d, coding),
            None => self.by_bounds(d),
        }
    }
}
