//! Counts solutions without visiting them, by joining the two halves of the board.
//!
//! Decide for each row whether its queen is in the west or the east: a *split*. A west half and
//! an east half of one split never share a row or a column, so they make a solution exactly when
//! they share no diagonal. Each half is one [`Word`] of the diagonals that it takes, and counting
//! is finding the disjoint pairs of two lists of words, 512 pairs at a time ([`disjoint`]).
//!
//! The halves come from quadrants in the same way: a north and a south placement whose columns
//! complement each other ([`quadrant`]). On an odd board the middle row and column lie between
//! the quadrants, and their queens are placed first. [`plan`] picks one split of each class under
//! the board's symmetries, and says how often it counts.

mod disjoint;
mod plan;
mod quadrant;
mod symmetry;
mod word;

use std::cmp::Ordering;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use self::disjoint::Matcher;
use self::plan::{JoinPlan, Split};
use self::quadrant::{EAST, MOST_LINES_KEPT, NORTH, Quadrants, SOUTH, WEST};
use self::word::{Word, Words};
use crate::engine::{Count, Halt, Meter};
use crate::model::ones;

/// Past this size the halves of one split take too much memory, and no count would end anyway.
pub(super) const LARGEST: usize = 25;

/// The largest board whose diagonals fit 32 bits.
const LARGEST_NARROW: usize = 17;

/// Roughly what looking at every split costs, in nodes of backtracking, even if none has a half.
pub(super) fn overhead(open: &[u64]) -> f64 {
    let (n, half) = (open.len(), open.len() / 2);
    let west = (1 << half) - 1;
    let undecided = open.iter().filter(|&&row| row & west != 0 && row >> half != 0).count();
    let middle_queens = if n % 2 == 1 { half } else { 1 };
    let splits = libm::exp2(undecided as f64) / (undecided as f64 + 1.0).sqrt();
    let nodes_each = if half <= MOST_LINES_KEPT { 30.0 } else { 200.0 };
    splits * middle_queens as f64 * nodes_each
}

pub(super) struct Join {
    plan: JoinPlan,
    quadrants: AnyQuadrants,
    level: Level,
}

enum AnyQuadrants {
    Narrow(Quadrants<u32>),
    Wide(Quadrants<u64>),
}

impl Join {
    /// `open` has the squares that a queen may take, a word to a row, for 2 to [`LARGEST`] rows.
    pub(super) fn new(open: &[u64]) -> Self {
        let quadrants = if open.len() <= LARGEST_NARROW {
            AnyQuadrants::Narrow(Quadrants::new(open))
        } else {
            AnyQuadrants::Wide(Quadrants::new(open))
        };
        Self { plan: JoinPlan::new(open), quadrants, level: Level::new() }
    }

    pub(super) fn tasks(&self) -> usize {
        self.plan.tasks()
    }

    /// How many of the square's eight symmetries the board has.
    pub(super) fn symmetries(&self) -> usize {
        self.plan.symmetries()
    }

    pub(super) fn count(
        &self,
        task: usize,
        meter: &mut Meter,
        total: &mut Count,
    ) -> Result<(), Halt> {
        let plan = &self.plan;
        match &self.quadrants {
            AnyQuadrants::Narrow(quadrants) => {
                dispatch!(self.level, simd => count(simd, plan, quadrants, task, meter, total))
            }
            AnyQuadrants::Wide(quadrants) => {
                dispatch!(self.level, simd => count(simd, plan, quadrants, task, meter, total))
            }
        }
    }
}

/// The halves on one side of a split.
#[derive(Default)]
struct Halves<W> {
    /// Those whose columns rank below the split's rows: all, if columns are not ranked.
    below: Words<W>,
    tied: Words<W>,
}

fn count<S: Simd, W: Word>(
    simd: S,
    plan: &JoinPlan,
    quadrants: &Quadrants<W>,
    task: usize,
    meter: &mut Meter,
    total: &mut Count,
) -> Result<(), Halt> {
    let mut matcher = Matcher::new(simd, quadrants.shared_diagonals());
    let (mut west, mut east) = (Halves::default(), Halves::default());
    for split in plan.splits(task) {
        meter.tick(1)?;
        gather(simd, quadrants, &split, WEST, &mut west);
        if west.below.is_empty() && west.tied.is_empty() {
            continue;
        }
        gather(simd, quadrants, &split, EAST, &mut east);
        let mut pairs = matcher.count(&west.below, &east.below, meter)?;
        if split.ranking.is_some() {
            // The transposes of these, whose columns outrank their rows, were left out.
            pairs *= 2;
            pairs += matcher.count(&west.below, &east.tied, meter)?;
            east.below.extend(&east.tied);
            pairs += matcher.count(&west.tied, &east.below, meter)?;
        }
        *total += pairs * split.weight;
    }
    Ok(())
}

/// Finds the halves on one `side` of a split.
#[simd]
fn gather<S: Simd, W: Word>(
    simd: S,
    quadrants: &Quadrants<W>,
    split: &Split,
    side: usize,
    halves: &mut Halves<W>,
) {
    halves.below.clear();
    halves.tied.clear();
    let north = quadrants.placements(NORTH, side, split.rows[NORTH][side]);
    if north.column_sets().is_empty() {
        return;
    }
    let south = quadrants.placements(SOUTH, side, split.rows[SOUTH][side]);
    let taken = quadrants.on_middle_column(split.middle_queen);
    let choices = split.middle_columns[side];
    let middle_queens = ones(choices.into())
        .map(|column| (1 << column, quadrants.on_middle_row(side, column)))
        .chain((choices == 0).then_some((0, W::default())));
    for (middle_column, middle) in middle_queens {
        let free = quadrants.every_line() ^ middle_column;
        for &columns in north.column_sets().iter().filter(|&&columns| columns & !free == 0) {
            let list = match split.ranking.map_or(Ordering::Less, |by| by.compare(columns)) {
                Ordering::Less => &mut halves.below,
                Ordering::Equal => &mut halves.tied,
                Ordering::Greater => continue,
            };
            list.push_unions(simd, north.on(columns), south.on(free ^ columns), middle, taken);
        }
    }
}
