//! The constraints that the engine runs as clauses and at-most-ones, which is faster than any
//! propagator and gives it more to learn about.

use super::sums::Sets;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::count::Count;
use crate::constraints::equal::Equal;
use crate::constraints::exact_cover::ExactCover;
use crate::constraints::extreme::Extreme;
use crate::constraints::pairs::Pairs;
use crate::constraints::table::Table;
use crate::model::{Flat, Posted, Snapshot, View};

/// A term may have this many values, unless it is a table and so as large as they are.
const MOST_VALUES: u64 = 1024;
/// A table may have this many entries.
const MOST_ENTRIES: usize = 1 << 17;
/// Any count of this many conditions or fewer is spelled out, as a clause for each subset.
const SHORT_COUNT: usize = 6;

pub enum Form<'a> {
    Different,
    Equal,
    Pairs(&'a Pairs),
    Count(&'a Count),
    Table(&'a Table),
    Cover(&'a ExactCover),
    Extreme(Extreme),
    Sets(Sets),
}

impl<'a> Form<'a> {
    pub fn of(posted: &'a Posted) -> Option<Self> {
        let (constraint, arity) = (&posted.constraint, posted.scope.len());
        let is_certain = posted.guard.is_none();
        if let Some(count) = constraint.downcast::<Count>() {
            let is_short = |most: i64| {
                arity <= SHORT_COUNT || most <= i64::from(is_certain) || most >= arity as i64 - 1
            };
            (is_short(count.most.into()) && is_short(arity as i64 - i64::from(count.least)))
                .then_some(Form::Count(count))
        } else if constraint.downcast::<AllDifferent>().is_some() {
            (is_certain || arity == 2).then_some(Form::Different)
        } else if constraint.downcast::<Equal>().is_some() {
            Some(Form::Equal)
        } else if let Some(pairs) = constraint.downcast() {
            Some(Form::Pairs(pairs))
        } else if let Some(table) = constraint.downcast::<Table>() {
            (arity > 0 && table.rows().len() * arity <= MOST_ENTRIES).then_some(Form::Table(table))
        } else {
            constraint.downcast().filter(|_| is_certain).map(Form::Cover)
        }
    }

    /// Whether it is small enough. If so, it takes about as many literals as it needs from `room`.
    pub fn fits(&self, posted: &Posted, domains: &Flat, room: &mut u64) -> bool {
        let mut values = 0;
        for view in &posted.scope {
            values += match *view {
                View::Affine { var, .. } if domains.size(var) > MOST_VALUES => return false,
                View::Affine { var, .. } | View::Table { var, .. } => domains.size(var),
                _ => 1,
            };
        }
        let lits = match self {
            Form::Pairs(_) => values * values / 4,
            Form::Table(table) => values + 3 * (table.rows().len() * posted.scope.len()) as u64,
            Form::Sets(sets) => values * sets.count() as u64,
            Form::Cover(cover) => {
                cover.parts.iter().flatten().flatten().map(|items| items.len() as u64).sum()
            }
            _ => values,
        };
        room.checked_sub(lits).inspect(|&left| *room = left).is_some()
    }
}
