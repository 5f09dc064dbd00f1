//! What exact cover does with the symmetries of its matrix.

mod burnside;
mod distinct;
mod orbital;
mod roots;
mod twins;

pub(crate) use distinct::Distinct;
pub(super) use roots::{Roots, roots};

use crate::engine::{Budget, Halt};

/// The nanoseconds in a unit of the search for symmetries.
const WORK_UNIT: u64 = 4;

/// Why the classes of a matrix's solutions cannot be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Halted(Halt),
    /// The symmetries are not sorted out within the limit on that work.
    TooMuchWork,
}

impl Refusal {
    fn out_of_work(budget: &Budget) -> Self {
        budget.check().map_or_else(Self::Halted, |()| Self::TooMuchWork)
    }
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}
