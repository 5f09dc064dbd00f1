//! The negation of a constraint that offers none of its own.

use crate::model::{Constraint, SharedConstraint};

#[derive(Debug)]
pub(crate) struct Negation(pub SharedConstraint);

impl Constraint for Negation {
    fn holds(&self, values: &[i64]) -> bool {
        !self.0.holds(values)
    }
}
