//! Which splits to count, and how often each counts.
//!
//! Flips take splits to splits, so one of each class stands for the rest. A symmetry that
//! transposes exchanges a solution's split of rows with its split of columns. Both get a rank that
//! flips keep; a solution then counts twice if its columns rank below its rows, once on a tie, and
//! else not at all. The rank of a split is the greater of its two ends' ranks, so each half can be
//! judged alone.
//!
//! On an odd board with an empty centre, no symmetry keeps the two queens of the middle lines in
//! place. There, one pair of each class stands for the rest, and every split is counted.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::quadrant::{EAST, Lines, NORTH, SOUTH, WEST, on_board};
use super::symmetry::Isometry;

pub(super) struct JoinPlan {
    lines: usize,
    symmetries: Vec<Isometry>,
    /// By end and side, the rows that have an open square there.
    usable: [[Lines; 2]; 2],
    /// The largest first, which keeps threads and shards even.
    tasks: Vec<Task>,
}

/// The splits that agree on the middle lines and on the north.
#[derive(Clone, Copy)]
struct Task {
    cross: Cross,
    north_west: Lines,
}

/// The queens on the middle lines.
#[derive(Clone, Copy)]
struct Cross {
    middle_queen: Option<usize>,
    middle_columns: [Lines; 2],
    /// By end, the rows left for the quadrants.
    free: [Lines; 2],
}

pub(super) struct Split {
    /// By end and side, the rows whose queens stand in that quadrant.
    pub rows: [[Lines; 2]; 2],
    /// The row of the middle column's queen.
    pub middle_queen: Option<usize>,
    /// By side, the choices for the middle row's queen. At most one side has any.
    pub middle_columns: [Lines; 2],
    pub ranking: Option<Ranking>,
    pub weight: u64,
}

/// Compares a half's split of columns with the split of rows.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    every_line: Lines,
    of_rows: Lines,
}

impl Ranking {
    #[inline(always)]
    pub(super) fn compare(self, columns: Lines) -> Ordering {
        rank(columns, self.every_line).cmp(&self.of_rows)
    }
}

/// The same for a set of lines and its complement.
#[inline(always)]
fn rank(set: Lines, every_line: Lines) -> Lines {
    set.min(set ^ every_line)
}

impl JoinPlan {
    pub(super) fn new(open: &[u64]) -> Self {
        let (n, lines) = (open.len(), open.len() / 2);
        let usable = [NORTH, SOUTH].map(|end| {
            [0, n - lines].map(|first| {
                let is_usable =
                    |line| open[on_board(n, end, line)] >> first & ((1 << lines) - 1) != 0;
                (0..lines).map(|line| Lines::from(is_usable(line)) << line).sum()
            })
        });
        let mut plan = Self { lines, symmetries: Isometry::of(open), usable, tasks: Vec::new() };
        let mut sized = Vec::new();
        for cross in plan.crosses(open) {
            for north_west in plan.row_sets(NORTH, cross.free[NORTH]) {
                let task = Task { cross, north_west };
                let choices =
                    (cross.middle_columns[WEST] | cross.middle_columns[EAST]).count_ones();
                sized.push((plan.splits_of(task).count() * (1 + choices as usize), task));
            }
        }
        sized.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
        plan.tasks =
            sized.into_iter().filter(|&(size, _)| size > 0).map(|(_, task)| task).collect();
        plan
    }

    pub(super) fn tasks(&self) -> usize {
        self.tasks.len()
    }

    pub(super) fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    pub(super) fn splits(&self, task: usize) -> impl Iterator<Item = Split> {
        self.splits_of(self.tasks[task])
    }

    fn every_line(&self) -> Lines {
        (1 << self.lines) - 1
    }

    fn crosses(&self, open: &[u64]) -> Vec<Cross> {
        let (n, middle) = (open.len(), self.lines);
        let empty =
            Cross { middle_queen: None, middle_columns: [0; 2], free: [self.every_line(); 2] };
        if n % 2 == 0 {
            return vec![empty];
        }
        let is_open = |row: usize, column: usize| open[row] >> column & 1 == 1;
        let places =
            || [0, 1].into_iter().flat_map(|side| (0..middle).map(move |line| (side, line)));
        let mut crosses = BTreeMap::new();
        for ((end, row_line), (side, line)) in places().flat_map(|a| places().map(move |b| (a, b)))
        {
            let (row, column) = (on_board(n, end, row_line), on_board(n, side, line));
            let can_stand = row_line != line && is_open(row, middle) && is_open(middle, column);
            if can_stand && self.leads_its_class(n, row, column) {
                let cross = Cross { middle_queen: Some(row), ..empty };
                let cross = crosses.entry((row, side)).or_insert(cross);
                cross.free[end] &= !(1 << row_line);
                cross.middle_columns[side] |= 1 << line;
            }
        }
        let centre =
            is_open(middle, middle).then_some(Cross { middle_queen: Some(middle), ..empty });
        crosses.into_values().chain(centre).collect()
    }

    /// Whether queens at this row of the middle column and this column of the middle row stand
    /// for their images.
    fn leads_its_class(&self, n: usize, row: usize, column: usize) -> bool {
        let middle = self.lines;
        // The nearer the middle column's queen is to the centre, the more halves it rules out.
        let order = |(row, column): (usize, usize)| (row.abs_diff(middle), row, column);
        self.symmetries.iter().all(|symmetry| {
            let [a, b] = [(row, middle), (middle, column)].map(|square| symmetry.apply(n, square));
            let image = if symmetry.transposes { (b.0, a.1) } else { (a.0, b.1) };
            order((row, column)) <= order(image)
        })
    }

    /// The subsets of `free` that can be the west's rows at this end.
    fn row_sets(&self, end: usize, free: Lines) -> impl Iterator<Item = Lines> + use<> {
        let [west, east] = self.usable[end].map(|usable| usable & free);
        let either = west & east;
        let next = move |&set: &Lines| Some(set.checked_sub(1)? & either);
        std::iter::successors((west | east == free).then_some(either), next)
            .map(move |set| set | (west & !east))
    }

    fn splits_of(&self, Task { cross, north_west }: Task) -> impl Iterator<Item = Split> {
        let Cross { middle_queen, middle_columns, free } = cross;
        let in_west = self.lines as u32 - u32::from(middle_columns[WEST] != 0);
        self.row_sets(SOUTH, free[SOUTH])
            .filter(move |south_west| north_west.count_ones() + south_west.count_ones() == in_west)
            .filter_map(move |south_west| {
                let west = [north_west, south_west];
                let (weight, ranking) = match middle_columns {
                    [0, 0] => (self.class_size(west)?, self.ranking(west)),
                    _ => (self.symmetries.len() as u64, None),
                };
                let rows = [NORTH, SOUTH].map(|end| [west[end], free[end] ^ west[end]]);
                Some(Split { rows, middle_queen, middle_columns, ranking, weight })
            })
    }

    /// How many splits this one stands for under the flips, or `None` if another stands for it.
    fn class_size(&self, west: [Lines; 2]) -> Option<u64> {
        let (mut flips, mut fixing) = (0, 0);
        for flip in self.symmetries.iter().filter(|symmetry| !symmetry.transposes) {
            let image = if flip.flips_rows { [west[SOUTH], west[NORTH]] } else { west };
            let other_side = if flip.flips_columns { self.every_line() } else { 0 };
            match image.map(|rows| rows ^ other_side).cmp(&west) {
                Ordering::Less => return None,
                Ordering::Equal => fixing += 1,
                Ordering::Greater => {}
            }
            flips += 1;
        }
        Some(flips / fixing)
    }

    fn ranking(&self, west: [Lines; 2]) -> Option<Ranking> {
        let every_line = self.every_line();
        let of_rows = rank(west[NORTH], every_line).max(rank(west[SOUTH], every_line));
        let transposes = self.symmetries.iter().any(|symmetry| symmetry.transposes);
        transposes.then_some(Ranking { every_line, of_rows })
    }
}
