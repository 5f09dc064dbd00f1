//! Rewords a model as written in the way that the engines do best with, so that its author need not.
//!
//! Booleans that spell an integer become that integer, and a tour that is written as an order gets
//! successors too. The solutions correspond one to one, and have the same objective.

mod integers;
mod spelling;
#[cfg(test)]
mod tests;
mod tours;

use self::spelling::Spelling;
use crate::model::Model;

pub(crate) struct Rewording {
    /// It has each variable of the original, under the same number, and perhaps helpers after them.
    pub model: Model,
    spelling: Spelling,
}

/// Whether [`reword`] may well have something to do for a model with no objective. This is quicker.
pub(crate) fn spells_integers(model: &Model) -> bool {
    !Spelling::of(model).groups.is_empty()
}

/// `None` if it has no better wording.
pub(crate) fn reword(model: &Model) -> Option<Rewording> {
    let spelling = Spelling::of(model);
    let with_integers = (!spelling.groups.is_empty()).then(|| integers::rewrite(model, &spelling));
    match with_integers.flatten() {
        Some(model) => {
            Some(Rewording { model: tours::with_successors(&model).unwrap_or(model), spelling })
        }
        None => Some(Rewording {
            model: tours::with_successors(model)?,
            spelling: Spelling::none(model),
        }),
    }
}

impl Rewording {
    /// The codes of the original's variables, for a solution of the reworded model.
    pub(crate) fn original(&self, solution: &[i64]) -> Vec<i64> {
        let code = |(place, &own): (&Option<(usize, usize)>, &i64)| match *place {
            Some((group, code)) => {
                i64::from(solution[self.spelling.integer(group).index()] == code as i64)
            }
            None => own,
        };
        self.spelling.places.iter().zip(solution).map(code).collect()
    }
}
