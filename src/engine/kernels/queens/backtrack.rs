//! Places queens one at a time: the search that lists solutions, and counts on sparse boards.
//!
//! A position is the rows without a queen, each with a word of its unattacked squares. The next
//! queen goes on a square that is the last of its column, or else in the row with the fewest.
//! Ties, and the order of squares, go from the middle outwards, which finds a first solution soon.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::engine::cut::{Split, cut};
use crate::engine::{Halt, Meter};

/// Random descents for an estimate of the tree's size.
const PROBES: u32 = 32;

/// A tree is cut into tasks of about this many nodes, or more if that would make too many.
const NODES_IN_A_TASK: f64 = 5_000.0;
const MOST_TASKS: f64 = 2_000.0;

/// Receives the column of each row's queen.
pub(super) type Visit<'a> = dyn FnMut(&[u8]) -> Result<(), Halt> + 'a;

#[derive(Clone, Copy, Default)]
struct Row {
    open: u64,
    number: u8,
}

/// The queen to place next: its row's index in the position, and the columns to try.
#[derive(Clone, Copy)]
struct Branch {
    at: usize,
    columns: u64,
}

/// A node of the tree.
#[derive(Clone)]
pub(super) struct Position {
    rows: Vec<Row>,
    /// By row, the columns of the queens that are placed.
    queens: Vec<u8>,
}

impl Position {
    pub(super) fn root(open: &[u64]) -> Self {
        let n = open.len();
        let mut rows: Vec<Row> =
            (0..n).map(|row| Row { open: open[row], number: row as u8 }).collect();
        rows.sort_by_key(|row| (2 * usize::from(row.number) + 1).abs_diff(n));
        Self { rows, queens: vec![0; n] }
    }

    /// Roughly how many nodes lie under it. The same on every run.
    pub(super) fn estimate_nodes(&self) -> f64 {
        let mut random = Pcg64Mcg::seed_from_u64(0);
        let mut nodes = 0.0;
        for _ in 0..PROBES {
            let (mut position, mut width) = (self.clone(), 1.0);
            while let Some(branch) = choose(&position.rows).filter(|branch| branch.columns != 0) {
                let choices = branch.columns.count_ones();
                width *= f64::from(choices);
                nodes += width;
                let skipped = random.random_range(0..choices) as usize;
                let column = middle_first(branch.columns, self.queens.len()).nth(skipped);
                position = position.child(branch.at, column.unwrap_or_default());
            }
        }
        nodes / f64::from(PROBES)
    }

    /// Positions that share out its `nodes`, in the order of the search.
    pub(super) fn into_tasks(self, nodes: f64) -> Vec<Position> {
        let wanted = (nodes / NODES_IN_A_TASK).min(MOST_TASKS) as usize;
        let split = |task: &Position, size: u64| {
            let children = || task.children().map(|child| (child, size - 1)).collect();
            Ok(if task.rows.len() > 1 { Split::Parts(children()) } else { Split::Whole })
        };
        cut(vec![self], wanted, split).expect("splitting never halts")
    }

    pub(super) fn search(&self, meter: &mut Meter, visit: &mut Visit) -> Result<(), Halt> {
        let left = self.rows.len();
        let mut stack = self.rows.clone();
        stack.resize(left * (left + 1) / 2, Row::default());
        let queens = &mut self.queens.clone();
        dispatch!(Level::new(), simd => search(simd, &mut stack, left, queens, meter, visit))
    }

    fn children(&self) -> impl Iterator<Item = Position> {
        choose(&self.rows).into_iter().flat_map(move |Branch { at, columns }| {
            middle_first(columns, self.queens.len()).map(move |column| self.child(at, column))
        })
    }

    fn child(&self, at: usize, column: u8) -> Position {
        let mut child = Position { rows: self.rows[1..].to_vec(), queens: self.queens.clone() };
        child.queens[usize::from(self.rows[at].number)] = column;
        place(&self.rows, at, column, &mut child.rows);
        child
    }
}

/// The position is the first `left` of `stack`. Dispatch is for the bit-counting instructions.
#[simd]
fn search<S: Simd>(
    simd: S,
    stack: &mut [Row],
    left: usize,
    queens: &mut [u8],
    meter: &mut Meter,
    visit: &mut Visit,
) -> Result<(), Halt> {
    let (rows, deeper) = stack.split_at_mut(left);
    let Some(Branch { at, columns }) = choose(rows) else { return visit(queens) };
    meter.failures += u64::from(columns == 0);
    for column in middle_first(columns, queens.len()) {
        meter.tick(1)?;
        queens[usize::from(rows[at].number)] = column;
        place(rows, at, column, &mut deeper[..left - 1]);
        search(simd, deeper, left - 1, queens, meter, visit)?;
    }
    Ok(())
}

/// `None` if every queen is placed. A dead end has no columns to try.
#[inline(always)]
fn choose(rows: &[Row]) -> Option<Branch> {
    let (mut seen, mut repeated, mut best) = (0, 0, usize::MAX);
    for (at, row) in rows.iter().enumerate() {
        repeated |= seen & row.open;
        seen |= row.open;
        best = best.min((row.open.count_ones() as usize) << 8 | at);
    }
    let (fewest, at) = (best >> 8, best & 0xff);
    let lone = seen & !repeated;
    if (seen.count_ones() as usize) < rows.len() {
        Some(Branch { at, columns: 0 })
    } else if fewest > 1 && lone != 0 {
        let columns = lone & lone.wrapping_neg();
        rows.iter().position(|row| row.open & columns != 0).map(|at| Branch { at, columns })
    } else {
        rows.get(at).map(|row| Branch { at, columns: row.open })
    }
}

/// Fills `rest` with the other rows, once the one `at` has its queen.
#[inline(always)]
fn place(rows: &[Row], at: usize, column: u8, rest: &mut [Row]) {
    let (queen, number) = (1_u64 << column, rows[at].number);
    for (index, narrowed) in rest.iter_mut().enumerate() {
        let row = rows[index + usize::from(index >= at)];
        let apart = row.number.abs_diff(number);
        *narrowed = Row { open: row.open & !(queen | queen << apart | queen >> apart), ..row };
    }
}

#[inline(always)]
fn middle_first(mut columns: u64, n: usize) -> impl Iterator<Item = u8> {
    let middle = n as u32 / 2;
    std::iter::from_fn(move || {
        (columns != 0).then(|| {
            let above = (columns >> middle).trailing_zeros();
            let below = (columns << (64 - middle)).leading_zeros();
            let column = if above <= below { middle + above } else { middle - 1 - below };
            columns ^= 1 << column;
            column as u8
        })
    })
}
