//! Booleans that say which of two times comes first, as in a schedule.

use crate::model::{Flat, Form, Kind, LearnStore, Lit, Posted, Var, View};

#[derive(Default)]
pub(super) struct Orders {
    /// By boolean: a literal of it, and the two variables that this puts in rising order.
    of_boolean: Vec<Option<(Lit, [Var; 2])>>,
    /// By variable, unless none is: whether it follows from the orders. Deciding those settles it, and
    /// deciding its bounds would only get in the way.
    is_timed: Vec<bool>,
}

/// The earlier and the later variable of a precedence.
fn precedence(posted: &Posted, flat: &Flat) -> Option<[Var; 2]> {
    let (a, b, _) = posted.shifted_pair()?;
    matches!(posted.constraint.form(), Form::Sum { scales: [1, -1], .. }).then_some(())?;
    let [first, second] = [0, 1].map(|at| posted.scope[at].bounds(flat));
    Some(if posted.constraint.holds(&[first.0, second.1]) { [a, b] } else { [b, a] })
}

impl Orders {
    pub(super) fn of(flat: &Flat, store: &mut LearnStore) -> Self {
        let mut orders = Self::default();
        for posted in &flat.constraints {
            if let Some(guard) = posted.guard.filter(|guard| flat.is_boolean(guard.var))
                && let Some(vars) = precedence(posted, flat)
                && let Some(lit) = store.lit_of(guard)
            {
                orders.is_timed.resize(flat.variables.len(), false);
                for var in vars {
                    orders.is_timed[var.index()] =
                        matches!(store.kind(var), Kind::NarrowOrder | Kind::WideOrder);
                }
                orders.of_boolean.resize(store.trail.booleans(), None);
                orders.of_boolean[lit.boolean()] = Some((lit, vars));
            }
        }
        let takes_times = |posted: &&Posted| {
            matches!(
                posted.constraint.form(),
                Form::Sum { .. } | Form::NoOverlap | Form::Least | Form::Greatest
            )
        };
        if !orders.is_timed.is_empty() {
            let others = flat.constraints.iter().filter(|posted| !takes_times(posted));
            others
                .flat_map(|posted| &posted.scope)
                .filter_map(View::var)
                .for_each(|var| orders.is_timed[var.index()] = false);
        }
        orders
    }

    pub(super) fn is_timed(&self, var: Var) -> bool {
        self.is_timed.get(var.index()) == Some(&true)
    }

    /// The literal of a boolean that suits these times, if it is an order and they are known.
    #[inline]
    pub(super) fn suiting(&self, boolean: usize, time: impl Fn(Var) -> Option<i64>) -> Option<Lit> {
        let (lit, [earlier, later]) = (*self.of_boolean.get(boolean)?)?;
        Some(if time(earlier)? < time(later)? { lit } else { !lit })
    }
}
