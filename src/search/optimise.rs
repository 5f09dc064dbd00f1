//! Finds the best value of the objective.

use super::choose::Refusal;
use super::goal::{Judge, Search};
use crate::model::Model;

pub(super) struct Best {
    pub objective: i64,
    /// A code for each variable as written, checked by the judge.
    pub assignment: Vec<i64>,
}

/// The best solution found. It is optimal unless this leaves a halt in the search's tally.
pub(super) fn best(
    _model: &Model,
    _judge: &Judge,
    _search: &mut Search,
) -> Result<Option<Best>, Refusal> {
    Err(Refusal::Invalid(crate::base::Diagnostic::error("no engine takes an objective")))
}
