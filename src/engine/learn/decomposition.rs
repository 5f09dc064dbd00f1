//! The constraints that the engine runs as clauses and at-most-ones, which is faster than any
//! propagator and gives it more to learn about.

use super::sums::Sets;
use crate::model::{Flat, Form, Posted, Snapshot, View};

/// A term may have this many values, unless it is a table and so as large as they are.
const MOST_VALUES: u64 = 1024;
/// A table may have this many entries.
const MOST_ENTRIES: usize = 1 << 17;
/// A choice among unknowns is spelled out if its result has at most this many values.
const MOST_PICKED_VALUES: u64 = 64;
/// Any count of this many conditions or fewer is spelled out, as a clause for each subset.
const SHORT_COUNT: usize = 6;

/// How a constraint is written as clauses.
pub(super) enum Decomposition<'a> {
    /// In the usual way for its form.
    Usual(Form<'a>),
    Sets(Sets),
}

impl<'a> Decomposition<'a> {
    pub(super) fn of(posted: &'a Posted) -> Option<Self> {
        let (form, arity, is_certain) =
            (posted.constraint.form(), posted.scope.len(), posted.guard.is_none());
        let is_short = |most: i64| {
            arity <= SHORT_COUNT || most <= i64::from(is_certain) || most >= arity as i64 - 1
        };
        let suits = match form {
            Form::Count { least, most } => {
                is_short(most.into()) && is_short(arity as i64 - i64::from(least))
            }
            Form::AllDifferent => is_certain || arity == 2,
            Form::Equal | Form::Binary | Form::Element { .. } => true,
            Form::Table(rows) => arity > 0 && rows.len() * arity <= MOST_ENTRIES,
            Form::ExactCover { .. } => is_certain,
            _ => false,
        };
        suits.then_some(Self::Usual(form))
    }

    /// Whether it is small enough. If so, it takes about as many literals as it needs from `room`.
    pub(super) fn fits(&self, posted: &Posted, domains: &Flat, room: &mut u64) -> bool {
        let mut values = 0;
        for view in &posted.scope {
            values += match *view {
                View::Affine { var, .. } if domains.size(var) > MOST_VALUES => return false,
                View::Affine { var, .. } | View::Table { var, .. } => domains.size(var),
                _ => 1,
            };
        }
        let lits = match self {
            Self::Usual(Form::Element { .. }) => {
                let result =
                    posted.scope.last().and_then(View::var).map_or(1, |var| domains.size(var));
                (result <= MOST_PICKED_VALUES)
                    .then_some(())
                    .map_or(u64::MAX, |()| 6 * result * posted.scope.len() as u64)
            }
            Self::Usual(Form::Binary) => values * values / 4,
            Self::Usual(Form::Table(rows)) => values + 3 * (rows.len() * posted.scope.len()) as u64,
            Self::Sets(sets) => values * sets.count() as u64,
            Self::Usual(Form::ExactCover { parts, .. }) => {
                parts.iter().flatten().flatten().map(|items| items.len() as u64).sum()
            }
            _ => values,
        };
        room.checked_sub(lits).inspect(|&left| *room = left).is_some()
    }
}
