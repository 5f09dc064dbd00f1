//! The symmetries of a square, and which of them a board has.

use crate::model::ones;

/// A row and a column.
pub(super) type Square = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub(super) struct Isometry {
    /// Rows become columns. This is applied before the flips.
    pub transposes: bool,
    pub flips_rows: bool,
    pub flips_columns: bool,
}

impl Isometry {
    /// Those that map open squares to open squares, the identity among them.
    pub(super) fn of(open: &[u64]) -> Vec<Isometry> {
        let squares =
            || open.iter().enumerate().flat_map(|(r, &row)| ones(row).map(move |c| (r, c)));
        let is_open = |(row, column): Square| open[row] >> column & 1 == 1;
        (0..8)
            .map(|bits| Isometry {
                transposes: bits & 4 != 0,
                flips_rows: bits & 2 != 0,
                flips_columns: bits & 1 != 0,
            })
            .filter(|symmetry| squares().all(|square| is_open(symmetry.apply(open.len(), square))))
            .collect()
    }

    pub(super) fn apply(self, n: usize, (row, column): Square) -> Square {
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        let flip = |flips: bool, at: usize| if flips { n - 1 - at } else { at };
        (flip(self.flips_rows, row), flip(self.flips_columns, column))
    }
}
