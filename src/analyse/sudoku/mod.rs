//! Recognises a 9x9 sudoku by its structure, however its rules were written.
//!
//! There must be 81 variables over nine values. Rules about one cell become its candidates, and
//! every other rule must say only that some cells differ. The cells that differ must then be
//! exactly those that share a house, in some arrangement of the variables as a grid.
//!
//! It reads the model as written, since flattening would dissolve the houses around the givens.

mod layout;
mod rules;

use crate::base::Value;
use crate::model::{Model, Var};

pub(crate) const CELLS: usize = 81;

/// The candidates of a cell about which nothing is known.
pub(crate) const ANY_DIGIT: u16 = 0x1ff;

/// The candidates of each cell, in reading order: bit `d` for the digit `d`, from 0.
/// In a solution each cell has one bit.
pub(crate) type Grid = [u16; CELLS];

/// Variables, as bits.
type Cells = u128;

/// A model that is a sudoku, and how to translate between the two.
#[derive(Clone, Debug)]
pub(crate) struct SudokuBoard {
    pub candidates: Grid,
    /// The variable in each cell.
    pub variables: [Var; CELLS],
    /// The value that each digit stands for. With fewer than nine there is no solution.
    pub digits: Vec<Value>,
    /// For each variable, its code for each digit that it can take.
    codes: Vec<[Option<i64>; 9]>,
}

impl SudokuBoard {
    /// The board that has exactly the model's solutions, if there is one.
    pub(crate) fn recognise(model: &Model) -> Option<Self> {
        if model.variables.len() != CELLS || model.objective.is_some() || model.has_helpers() {
            return None;
        }
        let rules::Reading { digits, codes, candidates, peers } = rules::read(model)?;
        let order = layout::arrange(&peers)?;
        Some(Self {
            candidates: order.map(|var| candidates[var]),
            variables: order.map(|var| Var(var as u32)),
            digits,
            codes,
        })
    }

    /// Writes a solution as the model's codes.
    pub(crate) fn assign(&self, solution: &Grid, assignment: &mut [i64]) {
        for (var, bit) in self.variables.iter().zip(solution) {
            let code = self.codes[var.index()][bit.trailing_zeros() as usize];
            assignment[var.index()] = code.expect("a solution keeps to the candidates");
        }
    }
}

fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (cells != 0).then_some(cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(lowest)
    })
}
