//! One sudoku as a tree of tasks.

use fearless_simd::Level;

use super::wide::{Wide, split};
use super::{CELLS, Grid};
use crate::analyse::sudoku::SudokuBoard;
use crate::engine::{Budget, Count, Found, Halt, Meter, Tree, Walker};

/// A search that ends within this many nodes, about a millisecond, stays one task.
const SMALL_SEARCH: u64 = 1 << 14;

const TASKS: usize = 256;

/// The search of a [`SudokuBoard`]. Its solutions are assignments of the model that it came from.
pub(crate) struct Sudoku {
    board: SudokuBoard,
    level: Level,
    tasks: Vec<Grid>,
}

impl Sudoku {
    /// `wants_all` says that every solution is to be listed or counted, so threads could help.
    pub(crate) fn new(board: SudokuBoard, wants_all: bool) -> Self {
        Self::on(Level::new(), board, wants_all)
    }

    pub(super) fn on(level: Level, board: SudokuBoard, wants_all: bool) -> Self {
        let puzzle = board.candidates;
        let trial = Budget::default().with_max_nodes(Some(SMALL_SEARCH));
        let is_large = || Wide::new(level).count(&puzzle, &mut Meter::new(&trial), &mut 0).is_err();
        let mut tasks = Vec::new();
        if wants_all && is_large() {
            tasks = split(level, &puzzle, TASKS);
        }
        if tasks.is_empty() {
            tasks.push(puzzle);
        }
        Self { board, level, tasks }
    }
}

impl Tree for Sudoku {
    fn tasks(&self) -> usize {
        self.tasks.len()
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(SudokuWalker { tree: self, wide: Wide::new(self.level) })
    }
}

struct SudokuWalker<'a> {
    tree: &'a Sudoku,
    wide: Wide,
}

impl Walker for SudokuWalker<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let mut assignment = [0; CELLS];
        self.wide.list(&self.tree.tasks[task], meter, |solution| {
            self.tree.board.assign(solution, &mut assignment);
            found(&assignment)
        })
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions = 0;
        let outcome = self.wide.count(&self.tree.tasks[task], meter, &mut solutions);
        *total += solutions;
        outcome
    }
}
