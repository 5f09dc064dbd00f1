//! Which backtracking search suits a matrix.

use fearless_simd::Level;
use rustc_hash::FxHashSet;

use super::bits::{self, Bits};
use super::counters::{self, Counters};
use super::explore::Explorer;
use super::links::Dance;
use crate::data::matrix::{Item, Matrix};

/// The most words that bit columns, or the sets of counters, may take.
const MOST_WORDS: usize = 1 << 20;
/// Counters copy their state at each branch, and it may have this many bytes.
const MOST_COPIED: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    Bits,
    Counters,
    Links,
}

pub(super) struct Shape {
    pub options: usize,
    pub entries: usize,
    pub primary: usize,
    /// Items, each counted once more for each of its colours.
    pub kinds: usize,
    /// The most options that a primary item has.
    pub longest: usize,
    /// The options of each item, counted once for each of its colours.
    pub clashes: usize,
    pub has_multiplicities: bool,
}

impl Shape {
    pub(super) fn of(matrix: &Matrix) -> Self {
        let (mut lengths, mut colours) = (vec![0; matrix.items().len()], FxHashSet::default());
        for entry in matrix.entries() {
            lengths[entry.item as usize] += 1;
            if entry.colour > 0 {
                colours.insert(entry);
            }
        }
        let primary = || matrix.items().iter().zip(&lengths).filter(|(item, _)| item.is_primary());
        Self {
            options: matrix.option_count(),
            entries: matrix.entries().len(),
            primary: primary().count(),
            kinds: matrix.items().len() + colours.len(),
            longest: primary().map(|(_, &length)| length).max().unwrap_or(0),
            clashes: colours.iter().map(|entry| lengths[entry.item as usize]).sum(),
            has_multiplicities: primary().any(|(&item, _)| item != Item::ONCE),
        }
    }

    /// Compares the cost of a move, in nanoseconds. Bit columns pay for every item and option that
    /// is left, and the others for each entry of the options that the move removes.
    pub(super) fn search(&self) -> Search {
        let words = self.options.div_ceil(64);
        let length = self.entries as f64 / self.options.max(1) as f64;
        let removed = length * length * self.entries as f64 / self.primary.max(1) as f64;
        let on_bits = (self.primary * words) as f64 / 20.0;
        let suits_bits = self.primary <= bits::MOST_ITEMS
            && (self.primary + self.kinds) * (words + self.primary.div_ceil(64)) <= MOST_WORDS;
        let suits_counters = !self.has_multiplicities
            && self.clashes <= MOST_WORDS
            && self.longest <= counters::LONGEST_COLUMN
            && self.primary + 8 * words <= MOST_COPIED;
        match (suits_bits, suits_counters) {
            (true, true) if on_bits < 40.0 + removed / 4.0 => Search::Bits,
            (_, true) => Search::Counters,
            (true, false) if on_bits < 200.0 + 5.0 * removed => Search::Bits,
            (_, false) => Search::Links,
        }
    }
}

/// The search that suits the matrix, or plain dancing links if no vector level is given.
/// Only bit columns heed the `weights`.
pub(super) fn explorer<'a>(
    matrix: &'a Matrix,
    weights: &[f32],
    level: Option<Level>,
) -> Box<dyn Explorer + 'a> {
    match level.map(|level| (Shape::of(matrix).search(), level)) {
        Some((Search::Bits, level)) => Box::new(Bits::new(matrix, weights, level)),
        Some((Search::Counters, _)) => Box::new(Counters::new(matrix)),
        _ => Box::new(Dance::new(matrix, level)),
    }
}
