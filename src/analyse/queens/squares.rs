//! Squares of a board of at most 64 by 64, and sets of them.

use crate::model::ones;

pub(super) const LARGEST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square {
    pub row: usize,
    pub column: usize,
}

impl Square {
    pub(super) fn bit(self) -> u64 {
        1 << self.column
    }

    /// Its row, its column and its two diagonals.
    pub(super) fn lines(self) -> [usize; 4] {
        [self.row, self.column, self.row + self.column, self.row + LARGEST - self.column]
    }

    /// The columns of a row that it attacks. Some may lie off the board.
    pub(super) fn attacks_in(self, row: usize) -> u64 {
        match self.row.abs_diff(row) {
            0 => !self.bit(),
            apart => self.bit() | self.bit() << apart | self.bit() >> apart,
        }
    }
}

/// The squares of a set that has a word for each row.
pub(super) fn squares_of(rows: &[u64]) -> impl Iterator<Item = Square> {
    let in_row = |(row, &columns)| ones(columns).map(move |column| Square { row, column });
    rows.iter().enumerate().flat_map(in_row)
}

/// For each of the four [`Square::lines`], whether all of `squares` share it.
pub(super) fn shared_lines(squares: &[Square]) -> [bool; 4] {
    [0, 1, 2, 3]
        .map(|kind| squares.windows(2).all(|two| two[0].lines()[kind] == two[1].lines()[kind]))
}
