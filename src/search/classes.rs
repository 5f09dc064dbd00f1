//! One solution for each class, on any engine: those that come first in their class are kept.

use super::choose::Refusal;
use super::run::{Sieve, Wrong};
use crate::analyse::symmetry::{Symmetries, Unsettled};
use crate::analyse::{Flattening, flatten};
use crate::base::Diagnostic;
use crate::base::limits::SYMMETRY_WORK;
use crate::engine::{Budget, csp};
use crate::model::Model;

pub(super) struct Classes {
    pub symmetries: Symmetries,
    /// Set once a class has proved too large to walk.
    is_defeated: std::sync::atomic::AtomicBool,
}

impl Classes {
    /// The symmetries of the solutions that reach `objective`.
    pub fn of(model: &Model, objective: Option<i64>, budget: &Budget) -> Result<Self, Refusal> {
        let flat = flatten(model, Flattening::default());
        let reached =
            flat.objective.as_ref().zip(objective).map(|(goal, value)| goal.equal_to(value));
        let flat = csp::propagated(&flat, reached.as_slice(), budget)?;
        let flat = if flat.is_refuted { crate::model::Flat::default() } else { flat };
        match Symmetries::of(&flat) {
            Ok(symmetries) => Ok(Self { symmetries, is_defeated: false.into() }),
            Err(Unsettled::TooLarge(obstacle)) => {
                Err(Refusal::Invalid(obstacle.explain_as(model, "to search for symmetries")))
            }
            Err(Unsettled::TooMuchWork) => {
                Err(budget.check().err().map_or_else(too_much_work, Refusal::Halted))
            }
        }
    }

    /// Lets through only what `inner` does, and what comes first in its class.
    pub fn sieve<'a>(&'a self, mut inner: Box<Sieve<'a>>, budget: &'a Budget) -> Box<Sieve<'a>> {
        Box::new(move |assignment| -> Result<Option<usize>, Wrong> {
            let is_first = self.symmetries.is_first(assignment).unwrap_or_else(|| {
                self.is_defeated.store(true, std::sync::atomic::Ordering::Relaxed);
                budget.cancel();
                false
            });
            if is_first { inner(assignment) } else { Ok(None) }
        })
    }

    pub fn finish(self) -> Result<crate::engine::Count, Refusal> {
        if self.is_defeated.into_inner() { Err(too_much_work()) } else { Ok(self.symmetries.order) }
    }
}

fn too_much_work() -> Refusal {
    Refusal::Invalid(
        Diagnostic::error(format!("`--distinct`: {}", SYMMETRY_WORK.message()))
            .help("add a rule that fixes some of the symmetry"),
    )
}
