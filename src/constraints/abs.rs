//! An absolute value, on domains too wide for a table.

use crate::model::{Boxed, Constraint, Domains, Event, Form, Narrowed, Propagator, Setup, View};

/// The scope is a term, which is never `i64::MIN`, and its absolute value.
#[derive(Debug)]
pub(crate) struct Abs;

impl Constraint for Abs {
    fn holds(&self, values: &[i64]) -> bool {
        values[0].checked_abs() == Some(values[1])
    }

    fn form(&self) -> Form<'_> {
        Form::Abs
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Bounds);
        Some(Box::new(Size { term: scope[0].clone(), size: scope[1].clone() }))
    }
}

struct Size {
    term: View,
    size: View,
}

impl<D: Domains> Propagator<D> for Size {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let Size { term, size } = &*self;
        size.set_min(d, 0, |_, _| {})?;
        let (least, most) = size.bounds(d);
        term.set_max(d, most, |_, reason| reason.at_most(size, most))?;
        term.set_min(d, -most, |_, reason| reason.at_most(size, most))?;
        if least > 0 && term.min(d) > -least {
            term.set_min(d, least, |_, reason| {
                reason.at_least(size, least);
                reason.at_least(term, 1 - least);
            })?;
        }
        if least > 0 && term.max(d) < least {
            term.set_max(d, -least, |_, reason| {
                reason.at_least(size, least);
                reason.at_most(term, least - 1);
            })?;
        }
        let (min, max) = term.bounds(d);
        size.set_min(d, min, |_, reason| reason.at_least(term, min))?;
        size.set_min(d, -max, |_, reason| reason.at_most(term, max))?;
        let far = max.max(-min);
        size.set_max(d, far, |_, reason| {
            reason.at_least(term, -far);
            reason.at_most(term, far);
        })
    }
}
