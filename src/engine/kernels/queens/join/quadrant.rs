//! The ways to put queens in one quadrant.
//!
//! Here a *line* is a row or a column of a quadrant, numbered from the middle of the board
//! outwards, so that a set of lines looks the same after any symmetry.
//!
//! With `h` lines to a quadrant, only the `2h - 1` longest diagonals of each direction pass
//! through two quadrants. They are the low bits of a [`Word`]. On an odd board the ends of the
//! middle lines attack one more diagonal of a quadrant: the top two bits, one for the north and
//! one for the south, stand for those within a half.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::word::{Run, SLACK, Word};
use crate::model::ones;

pub(super) const NORTH: usize = 0;
pub(super) const SOUTH: usize = 1;
pub(super) const WEST: usize = 0;
pub(super) const EAST: usize = 1;

/// With more lines than this, placements are too many to keep, and cheap beside their join.
pub(super) const MOST_LINES_KEPT: usize = 9;

/// A set of lines.
pub(super) type Lines = u16;

/// The row or column of a board of size `n` that is `line` on this `side`.
pub(super) fn on_board(n: usize, side: usize, line: usize) -> usize {
    if side == NORTH { n / 2 - 1 - line } else { n.div_ceil(2) + line }
}

/// Every placement of queens on some rows of a quadrant, grouped by the columns that it takes.
#[derive(Clone)]
pub(super) struct Placements<W> {
    words: Vec<W>,
    /// Where the words of each set of columns start.
    starts: Vec<u32>,
    column_sets: Vec<Lines>,
}

impl<W: Word> Placements<W> {
    /// The sets of columns that have a placement.
    pub(super) fn column_sets(&self) -> &[Lines] {
        &self.column_sets
    }

    #[inline(always)]
    pub(super) fn on(&self, columns: Lines) -> Run<'_, W> {
        let [start, end] = [0, 1].map(|next| self.starts[usize::from(columns) + next] as usize);
        Run { words: &self.words[start..], len: end - start }
    }

    fn grouping(found: &[Partial<W>], lines: usize) -> Self {
        let mut starts = vec![0; (1 << lines) + 1];
        found.iter().for_each(|placement| starts[usize::from(placement.columns)] += 1);
        let column_sets = (0..1 << lines).filter(|&set| starts[usize::from(set)] > 0).collect();
        for set in 1..starts.len() {
            starts[set] += starts[set - 1];
        }
        let mut words = vec![W::default(); found.len() + SLACK];
        for placement in found {
            let start = &mut starts[usize::from(placement.columns)];
            *start -= 1;
            words[*start as usize] = placement.word;
        }
        Self { words, starts, column_sets }
    }
}

/// Queens on the first few rows. Diagonals are numbered within the quadrant.
#[derive(Clone, Copy, Default)]
struct Partial<W> {
    word: W,
    sums: u32,
    differences: u32,
    columns: Lines,
}

/// The four quadrants of a board.
pub(super) struct Quadrants<W> {
    open: Vec<u64>,
    lines: usize,
    /// The diagonals of each square, in reading order.
    words: Vec<W>,
    /// By quadrant and set of rows, each made when first wanted.
    kept: Vec<OnceLock<Placements<W>>>,
}

impl<W: Word> Quadrants<W> {
    pub(super) fn new(open: &[u64]) -> Self {
        let (n, lines) = (open.len(), open.len() / 2);
        let words = (0..n * n).map(|square| diagonals(n, square / n, square % n)).collect();
        let kept = if lines <= MOST_LINES_KEPT { 4 << lines } else { 0 };
        Self { open: open.to_vec(), lines, words, kept: vec![OnceLock::new(); kept] }
    }

    pub(super) fn every_line(&self) -> Lines {
        (1 << self.lines) - 1
    }

    /// How many diagonals pass through both halves.
    pub(super) fn shared_diagonals(&self) -> usize {
        2 * (2 * self.lines - 1)
    }

    pub(super) fn on_middle_column(&self, row: Option<usize>) -> W {
        row.map_or(W::default(), |row| self.word(row, self.lines))
    }

    pub(super) fn on_middle_row(&self, side: usize, line: usize) -> W {
        self.word(self.lines, on_board(self.open.len(), side, line))
    }

    fn word(&self, row: usize, column: usize) -> W {
        self.words[row * self.open.len() + column]
    }

    pub(super) fn placements(
        &self,
        end: usize,
        side: usize,
        rows: Lines,
    ) -> Cow<'_, Placements<W>> {
        match self.kept.get((2 * end + side) << self.lines | usize::from(rows)) {
            Some(kept) => Cow::Borrowed(kept.get_or_init(|| self.place(end, side, rows))),
            None => Cow::Owned(self.place(end, side, rows)),
        }
    }

    fn place(&self, end: usize, side: usize, rows: Lines) -> Placements<W> {
        let (n, lines) = (self.open.len(), self.lines);
        let (mut found, mut longer) = (vec![Partial::<W>::default()], Vec::new());
        for line in ones(rows.into()) {
            let row = on_board(n, end, line);
            let columns = (0..lines).map(|line| on_board(n, side, line));
            let words: Vec<W> = columns.clone().map(|column| self.word(row, column)).collect();
            let open =
                columns.rev().fold(0, |open, column| open << 1 | self.open[row] >> column & 1);
            longer.clear();
            for partial in &found {
                let attacked = u32::from(partial.columns)
                    | partial.sums >> line
                    | partial.differences >> (lines - line);
                longer.extend(ones(open & !u64::from(attacked)).map(|column| Partial {
                    word: partial.word | words[column],
                    sums: partial.sums | 1 << (column + line),
                    differences: partial.differences | 1 << (column + lines - line),
                    columns: partial.columns | 1 << column,
                }));
            }
            std::mem::swap(&mut found, &mut longer);
        }
        Placements::grouping(&found, lines)
    }
}

/// The diagonals through a square that matter outside its quadrant.
fn diagonals<W: Word>(n: usize, row: usize, column: usize) -> W {
    let lines = n / 2;
    let mut bits = 0;
    for (direction, other) in [column, n - 1 - column].into_iter().enumerate() {
        if row.abs_diff(other) < lines {
            bits |= 1 << (direction * (2 * lines - 1) + row + lines - 1 - other);
        } else if n % 2 == 1 && row.abs_diff(other) == lines {
            bits |= (u64::from(row <= lines) << 1 | u64::from(row >= lines)) << (W::BITS - 2);
        }
    }
    W::truncate(bits)
}
