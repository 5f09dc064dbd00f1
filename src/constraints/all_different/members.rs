//! `all_different` on an open list.

use smallvec::SmallVec;

use super::AllDifferent;
use crate::model::{
    Boxed, Constraint, Domains, Event, Form, Narrowed, Propagator, Reason, Setup, View,
};

/// The scope is the values, then whether each is a member.
#[derive(Debug)]
pub(crate) struct MembersDiffer;

impl Constraint for MembersDiffer {
    fn holds(&self, values: &[i64]) -> bool {
        let (values, is_member) = values.split_at(values.len() / 2);
        let members = values.iter().zip(is_member).filter(|(_, is_member)| **is_member != 0);
        AllDifferent.holds(&members.map(|(value, _)| *value).collect::<SmallVec<[i64; 64]>>())
    }

    fn form(&self) -> Form<'_> {
        Form::MembersDiffer
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (values, is_member) = scope.split_at(scope.len() / 2);
        for (index, (value, is_member)) in values.iter().zip(is_member).enumerate() {
            setup.track(value, Event::Fixed, index as u32);
            setup.track(is_member, Event::Min, index as u32);
        }
        Some(Box::new(Members(values.iter().cloned().zip(is_member.iter().cloned()).collect())))
    }
}

struct Members(Vec<(View, View)>);

impl Members {
    /// If `owner` is a member with a value, `other` is no member or has another value.
    fn separate<D: Domains>(&self, d: &mut D, owner: usize, other: usize) -> Narrowed {
        let ((own, is_owner_in), (view, is_member)) = (&self.0[owner], &self.0[other]);
        let Some(value) = own.value(d).filter(|_| is_owner_in.min(d) == 1) else { return Ok(()) };
        let because = |also: &View, is: i64, reason: &mut Reason| {
            reason.equal(own, value);
            reason.equal(is_owner_in, 1);
            reason.equal(also, is);
        };
        if is_member.min(d) == 1 {
            view.remove(d, value, |_, reason| because(is_member, 1, reason))
        } else if view.value(d) == Some(value) {
            is_member.fix(d, 0, |_, reason| because(view, value, reason))
        } else {
            Ok(())
        }
    }
}

impl<D: Domains> Propagator<D> for Members {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        for index in changed.iter().map(|&index| index as usize) {
            for other in (0..self.0.len()).filter(|&other| other != index) {
                self.separate(d, index, other)?;
                self.separate(d, other, index)?;
            }
        }
        Ok(())
    }
}
