//! A weighted sum avoids one value.

use super::total;
use crate::model::{
    Boxed, Constraint, Domains, Event, Form, Narrowed, Propagator, Reason, Setup, View,
};

/// The sum of each scale times its term is not `value`. No scale is 0.
#[derive(Clone, Debug)]
pub(crate) struct LinearUnequal {
    pub scales: Vec<i64>,
    pub value: i128,
}

impl Constraint for LinearUnequal {
    fn holds(&self, values: &[i64]) -> bool {
        total(&self.scales, values.iter().copied()) != self.value
    }

    fn form(&self) -> Form<'_> {
        Form::SumUnequal { scales: &self.scales, value: self.value }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Fixed);
        (!scope.is_empty()).then(|| Box::new(LastTerm(self.clone(), scope.to_vec())) as Boxed<D>)
    }
}

struct LastTerm(LinearUnequal, Vec<View>);

impl<D: Domains> Propagator<D> for LastTerm {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let LastTerm(sum, scope) = self;
        let mut open = (0..scope.len()).filter(|&at| scope[at].value(d).is_none());
        let (last, None) = (open.next().unwrap_or(0), open.next()) else { return Ok(()) };
        let others =
            scope.iter().enumerate().map(|(at, view)| if at == last { 0 } else { view.min(d) });
        let (rest, scale) =
            (sum.value.wrapping_sub(total(&sum.scales, others)), i128::from(sum.scales[last]));
        let Some(value) = i64::try_from(rest / scale).ok().filter(|_| rest % scale == 0) else {
            return Ok(());
        };
        scope[last].remove(d, value, |d, reason: &mut Reason| {
            let others = scope.iter().enumerate().filter(|(at, _)| *at != last);
            others.for_each(|(_, view)| reason.equal(view, view.min(d)));
        })
    }
}
