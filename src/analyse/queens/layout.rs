//! A guess at which square each value of each variable stands for.
//!
//! A wrong guess does no harm: the rules then fail to read as the queens' rules.

use super::squares::{LARGEST, Square};
use crate::model::{Model, Var};

/// Smaller boards have nothing to gain.
const SMALLEST: usize = 4;

/// A variable with this code puts a queen on this square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub code: i64,
    /// `None` for a boolean that is false.
    pub square: Option<Square>,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub size: usize,
    /// Whether each variable is a row. Otherwise each is a square.
    pub by_rows: bool,
    /// By variable, in order of code.
    choices: Vec<Vec<Choice>>,
    /// The variable and the code of each square, in reading order.
    settings: Vec<Option<(Var, i64)>>,
}

impl Layout {
    pub(super) fn of(model: &Model) -> Option<Self> {
        if model.variables.len() > LARGEST * LARGEST {
            return None;
        }
        let by_rows = model.variables.iter().any(|variable| variable.domain.bounds() != (0, 1));
        let (size, choices) = if by_rows { rows(model)? } else { booleans(model)? };
        if !(SMALLEST..=LARGEST).contains(&size) {
            return None;
        }
        let mut settings = vec![None; size * size];
        for (var, choices) in choices.iter().enumerate() {
            for &Choice { code, square } in choices {
                if let Some(Square { row, column }) = square
                    && settings[row * size + column].replace((Var(var as u32), code)).is_some()
                {
                    return None;
                }
            }
        }
        Some(Self { size, by_rows, choices, settings })
    }

    pub(super) fn choices(&self, var: Var) -> &[Choice] {
        &self.choices[var.index()]
    }

    /// The squares that some variable stands for, a word to a row.
    pub(super) fn squares(&self) -> Vec<u64> {
        let bits = |row: &[Option<_>]| {
            row.iter().rev().fold(0, |bits, s| bits << 1 | u64::from(s.is_some()))
        };
        self.settings.chunks(self.size).map(bits).collect()
    }

    pub(super) fn assign(&self, columns: &[u8], assignment: &mut Vec<i64>) {
        assignment.clear();
        assignment.resize(self.choices.len(), 0);
        for (row, &column) in self.settings.chunks_exact(self.size).zip(columns) {
            if let Some((var, code)) = row[usize::from(column)] {
                assignment[var.index()] = code;
            }
        }
    }
}

/// Each variable is a row, and the values, in increasing order, are the columns.
fn rows(model: &Model) -> Option<(usize, Vec<Vec<Choice>>)> {
    let size = model.variables.len();
    let domains = || model.variables.iter().map(|variable| &variable.domain);
    if size > LARGEST || domains().any(|domain| domain.size() > size as u64) {
        return None;
    }
    let numbered = || {
        domains().map(|domain| {
            let (min, max) = domain.bounds();
            (min..=max).map(|code| (code, domain.value(code).as_int().unwrap_or(code)))
        })
    };
    let mut columns: Vec<i64> = numbered().flatten().map(|(_, number)| number).collect();
    columns.sort_unstable();
    columns.dedup();
    let choices = numbered().enumerate().map(|(row, values)| {
        let square = |number| Square { row, column: columns.partition_point(|&c| c < number) };
        values.map(|(code, number)| Choice { code, square: Some(square(number)) }).collect()
    });
    (columns.len() == size).then(|| (size, choices.collect()))
}

/// Each variable is a square: the one that its key names, or else the next in reading order.
fn booleans(model: &Model) -> Option<(usize, Vec<Vec<Choice>>)> {
    let count = model.variables.len();
    let side = count.isqrt();
    let places: Vec<[i64; 2]> = if side * side == count && !has_holes(model, side) {
        (0..count).map(|var| [var / side, var % side].map(|at| at as i64)).collect()
    } else {
        (0..count).map(|var| keyed_place(model, var)).collect::<Option<_>>()?
    };
    let [top, left] = [0, 1].map(|axis| places.iter().map(|place| place[axis]).min().unwrap_or(0));
    let from = |first: i64, at: i64| at.abs_diff(first).min(LARGEST as u64) as usize;
    let squares =
        || places.iter().map(|&[r, c]| Square { row: from(top, r), column: from(left, c) });
    let size = squares().map(|square| square.row.max(square.column) + 1).max()?;
    let choices = squares().map(|square| {
        vec![Choice { code: 0, square: None }, Choice { code: 1, square: Some(square) }]
    });
    Some((size, choices.collect()))
}

/// Whether the keys are positions that span more than a full board with this side.
fn has_holes(model: &Model, side: usize) -> bool {
    let row = |var| keyed_place(model, var).map(|[row, _]| row);
    let rows = model.variables.len().checked_sub(1).and_then(|last| row(0).zip(row(last)));
    rows.is_some_and(|(first, last)| first.abs_diff(last) >= side as u64)
}

fn keyed_place(model: &Model, var: usize) -> Option<[i64; 2]> {
    let var = Var(var as u32);
    let key = model.declaration_of(var).key(var)?;
    key.as_position().map(|place| [place.row.into(), place.column.into()])
}
