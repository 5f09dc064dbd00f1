//! What the rules have said about the squares so far.
//!
//! A method that returns `None` was told something that the queens problem does not say.

use super::layout::Layout;
use super::squares::{Square, shared_lines, squares_of};

pub(super) struct Evidence {
    size: usize,
    /// The squares that no rule forbids outright.
    open: Vec<u64>,
    /// The squares left once each line that needs a queen has it where the rules ask.
    wanted: Vec<u64>,
    /// For each square in reading order, and each row, the columns that it clashes with.
    clashes: Vec<u64>,
    rows_with_a_queen: u64,
    columns_with_a_queen: u64,
    /// Whether some rule asks for as many queens as rows.
    has_every_queen: bool,
    one_variable_to_a_row: bool,
}

impl Evidence {
    pub(super) fn new(layout: &Layout) -> Self {
        let size = layout.size;
        Self {
            size,
            open: layout.squares(),
            wanted: vec![u64::MAX; size],
            clashes: Vec::new(),
            rows_with_a_queen: 0,
            columns_with_a_queen: 0,
            has_every_queen: layout.by_rows,
            one_variable_to_a_row: layout.by_rows,
        }
    }

    pub(super) fn is_open(&self, square: Square) -> bool {
        self.open[square.row] & square.bit() != 0
    }

    pub(super) fn open(&self) -> impl Iterator<Item = Square> {
        squares_of(&self.open)
    }

    pub(super) fn block(&mut self, square: Square) {
        self.open[square.row] &= !square.bit();
    }

    /// Queens never stand on both.
    pub(super) fn clash(&mut self, a: Square, b: Square) -> Option<()> {
        if a == b {
            self.block(a);
        } else if a.attacks_in(b.row) & b.bit() != 0 {
            self.clashes.resize(self.size.pow(3), 0);
            for (a, b) in [(a, b), (b, a)] {
                let at = self.place_of_clashes(a, b.row);
                self.clashes[at] |= b.bit();
            }
        } else if self.is_open(a) && self.is_open(b) {
            return None;
        }
        Some(())
    }

    /// A queen stands on one of these.
    pub(super) fn need(&mut self, squares: &[Square]) -> Option<()> {
        let first = *squares.first()?;
        let [in_a_row, in_a_column, ..] = shared_lines(squares);
        if in_a_row {
            self.rows_with_a_queen |= 1 << first.row;
            self.wanted[first.row] &= squares.iter().fold(0, |bits, square| bits | square.bit());
        }
        if in_a_column {
            self.columns_with_a_queen |= first.bit();
            for row in (0..self.size).filter(|&row| squares.iter().all(|square| square.row != row))
            {
                self.wanted[row] &= !first.bit();
            }
        }
        (in_a_row || in_a_column).then_some(())
    }

    /// The number of queens on these squares, which differ, is one that `allows` accepts.
    pub(super) fn tally(
        &mut self,
        squares: &[Square],
        allows: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let allows_from = |least: usize| (least..=squares.len()).any(&allows);
        if !allows_from(1) {
            squares.iter().for_each(|&square| self.block(square));
            return allows(0).then_some(());
        }
        if shared_lines(squares).contains(&true) {
            if !allows_from(2) {
                for (at, &a) in squares.iter().enumerate() {
                    squares[..at].iter().try_for_each(|&b| self.clash(a, b))?;
                }
            }
            if !allows(0) {
                self.need(squares)?;
            }
            return allows(1).then_some(());
        }
        self.has_every_queen |= !(0..self.size).any(&allows);
        (squares.len() == self.open().count() && allows(self.size)).then_some(())
    }

    /// The squares left to the queens, if the rules have said all that queens must obey.
    pub(super) fn open_squares(mut self) -> Option<Vec<u64>> {
        let lines_filled =
            self.rows_with_a_queen.count_ones().max(self.columns_with_a_queen.count_ones());
        self.clashes.resize(self.size.pow(3), 0);
        let clashes_with_all_it_attacks = |square: Square| {
            (0..self.size).filter(|&row| !(self.one_variable_to_a_row && row == square.row)).all(
                |row| {
                    let clashes = self.clashes[self.place_of_clashes(square, row)];
                    square.attacks_in(row) & self.open[row] & !clashes == 0
                },
            )
        };
        let is_complete = (self.has_every_queen || lines_filled as usize == self.size)
            && self.open().all(clashes_with_all_it_attacks);
        let open = self.open.iter().zip(&self.wanted).map(|(open, wanted)| open & wanted);
        is_complete.then(|| settled(open.collect()))
    }

    fn place_of_clashes(&self, square: Square, row: usize) -> usize {
        (square.row * self.size + square.column) * self.size + row
    }
}

/// Closes what is attacked by a square that is the last of its row or column.
///
/// Placed queens then look the same whether rows or columns placed them, so symmetry shows.
fn settled(mut open: Vec<u64>) -> Vec<u64> {
    loop {
        let (_, repeated) =
            open.iter().fold((0, 0), |(seen, again), row| (seen | row, again | seen & row));
        let is_last =
            |square: &Square| open[square.row] == square.bit() || repeated & square.bit() == 0;
        let mut narrowed = open.clone();
        for queen in squares_of(&open).filter(is_last) {
            narrowed.iter_mut().enumerate().for_each(|(row, open)| *open &= !queen.attacks_in(row));
        }
        if narrowed == open {
            return open;
        }
        open = narrowed;
    }
}
