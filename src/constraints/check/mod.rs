//! Holds a constraint's optional parts against its `holds`, by brute force.
//!
//! ```
//! use puzlang::{constraints::all_different::AllDifferent, extend::check};
//!
//! check(AllDifferent, &[1..=3, 1..=3, 2..=4]).unwrap();
//! ```

mod descriptions;
mod rewrites;
#[cfg(test)]
mod tests;
mod trial;

use std::fmt;
use std::ops::RangeInclusive;

use crate::model::{Flat, FlatRole, SharedConstraint, Snapshot, Var, View};

/// The domains may have this many assignments in all.
const MOST_ASSIGNMENTS: u64 = 1 << 20;

/// What went wrong, in the smallest case that was found. Variables are `x0`, `x1` and so on.
#[derive(Clone, PartialEq, Eq)]
pub struct Counterexample {
    pub fault: Fault,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The propagator removed a value that a solution uses, or failed though there is a solution.
    LostSolution,
    /// Everything is fixed and `holds` says no, but the propagator did not fail.
    MissedViolation,
    /// A reason does not imply what was concluded from it.
    WeakReason,
    /// A reason has a fact that was not true yet.
    UntrueReason,
    /// `lower` or `negated` disagrees with `holds`.
    WrongRewrite,
    /// The form does.
    WrongForm,
    /// The automaton does.
    WrongAutomaton,
    /// A symmetry changes whether it holds.
    WrongSymmetry,
    /// A solution breaks a row of the relaxation.
    WrongRelaxation,
    /// There are too many assignments to try, or none.
    BadDomains,
}

/// How much a propagator removes, once it has nothing more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Weaker,
    /// Bounds consistency: each least and greatest value is in a solution within the bounds.
    Bounds,
    /// Domain consistency: each value that is left is in a solution within the domains.
    Domain,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The same as `Display`, so that `unwrap` prints something to read.
impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Counterexample {}

/// Tests all that a constraint gives beside `holds`, on one variable for each domain. The propagator
/// is also run under a guard, and on parts of the domains.
pub fn check(
    constraint: impl Into<SharedConstraint>,
    domains: &[RangeInclusive<i64>],
) -> Result<(), Counterexample> {
    let (constraint, flat) = (constraint.into(), with_domains(domains)?);
    descriptions::run(&constraint, &flat, domains.len())?;
    trial::run(&constraint, &flat, &plain_scope(domains))?;
    rewrites::run(&constraint, &flat, domains.len())
}

/// The most that a correct propagator lives up to, on every part of the domains that was tried.
pub fn strength(
    constraint: impl Into<SharedConstraint>,
    domains: &[RangeInclusive<i64>],
) -> Result<Strength, Counterexample> {
    trial::strength(&constraint.into(), with_domains(domains)?, plain_scope(domains))
}

fn plain_scope(domains: &[RangeInclusive<i64>]) -> Vec<View> {
    (0..domains.len() as u32).map(|at| Var(at).into()).collect()
}

/// Tests the propagator and its reasons on any views of variables with these domains.
#[cfg(test)]
pub(crate) fn check_views(
    constraint: impl Into<SharedConstraint>,
    domains: &[RangeInclusive<i64>],
    scope: &[View],
) -> Result<(), Counterexample> {
    trial::run(&constraint.into(), &with_domains(domains)?, scope)
}

fn with_domains(domains: &[RangeInclusive<i64>]) -> Result<Flat, Counterexample> {
    let sizes =
        domains.iter().map(|domain| domain.end().abs_diff(*domain.start()).saturating_add(1));
    if sizes.fold(1, u64::saturating_mul) > MOST_ASSIGNMENTS
        || domains.iter().any(RangeInclusive::is_empty)
    {
        let message =
            format!("the domains must have from 1 to {MOST_ASSIGNMENTS} assignments in all");
        return Err(Counterexample { fault: Fault::BadDomains, message });
    }
    let mut flat = Flat::default();
    for domain in domains.iter().chain(domains.is_empty().then_some(&(0..=0))) {
        flat.add_variable(*domain.start(), *domain.end(), FlatRole::Answer);
    }
    Ok(flat)
}

/// Visits every assignment within the bounds, in increasing order.
fn each_assignment<E>(
    flat: &Flat,
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let mut codes: Vec<i64> = flat.vars().map(|var| flat.min(var)).collect();
    loop {
        visit(&codes)?;
        let Some(at) = (0..codes.len()).rfind(|&at| codes[at] < flat.variables[at].max) else {
            return Ok(());
        };
        codes[at] += 1;
        (at + 1..codes.len()).for_each(|later| codes[later] = flat.variables[later].min);
    }
}
