//! Solves blocks of sudokus that share one model, a puzzle to each lane of the kernel.
//!
//! A puzzle that takes long here is left open, for the ordinary search with its clock and its limits.

use fearless_simd::Level;

use super::{Outcome, Request, Stats};
use crate::analyse::sudoku::{ANY_DIGIT, CELLS, Grid, SudokuBoard};
use crate::engine::Halt;
use crate::engine::kernels::sudoku::digits::{self, Digits};
use crate::engine::kernels::sudoku::{Batch, Tally};
use crate::model::{Evaluation, Goal, Model};

/// How many solutions of each puzzle are kept.
pub(crate) const KEPT: usize = 2;

/// What all threads know of a batch of sudokus.
pub(crate) struct Sudokus<'a> {
    model: &'a Model,
    pub board: SudokuBoard,
    /// The cell of the slot that each cell of the board is, unless they are in the same order.
    sources: Option<[usize; CELLS]>,
    /// The digits that each code of a clue leaves.
    masks: [u16; 16],
    goal: Goal,
    wanted: u32,
    max_nodes: u64,
}

impl<'a> Sudokus<'a> {
    /// `clues` has the clue that each code stands for, from code 1. Code 0 is a blank.
    pub(crate) fn new(model: &'a Model, clues: &[i64], request: &Request) -> Option<Self> {
        (request.allows_short_cuts() && clues.len() < 16).then_some(())?;
        let board = SudokuBoard::recognise(model)?;
        let cells: &[_; CELLS] = model.slot.as_ref()?.cells[..].try_into().ok()?;
        let mut sources = [0; CELLS];
        for (source, var) in sources.iter_mut().zip(&board.variables) {
            *source = cells.iter().position(|cell| cell == var)?;
        }
        let sources = (board.variables != *cells).then_some(sources);
        let mut masks = [ANY_DIGIT; 16];
        for (mask, &clue) in masks[1..].iter_mut().zip(clues) {
            let digit = board.digits.iter().position(|value| value.as_int() == Some(clue));
            *mask = digit.map_or(0, |digit| 1 << digit);
        }
        let wanted = request.wanted().and_then(|it| it.try_into().ok()).unwrap_or(u32::MAX);
        let max_nodes = request.max_nodes.unwrap_or(u64::MAX);
        (wanted > 0 && max_nodes > 0).then_some(())?;
        Some(Self { model, board, sources, masks, goal: request.goal, wanted, max_nodes })
    }

    /// How many puzzles a block should have, and how many nodes each gets in its lane. Their
    /// product bounds the time between looks at Ctrl-C.
    pub(crate) fn block_shape(&self) -> (usize, u32) {
        if self.goal == Goal::Count { (256, 1 << 14) } else { (1024, 1 << 11) }
    }

    /// The outcome that a tally from [`BlockSolver::answer`] stands for.
    pub(crate) fn outcome(&self, tally: Tally) -> Outcome {
        let halt = match tally.finished {
            true => (tally.solutions == self.wanted).then_some(Halt::Enough),
            false => Some(Halt::NodeLimit),
        };
        let stats = Stats {
            engine: "kernel",
            reason: "the rules are those of a 9x9 sudoku, compiled once for the batch".into(),
            nodes: tally.nodes.into(),
            failures: tally.failures.into(),
            tasks: 1,
            ..Stats::default()
        };
        Outcome::of(self.goal, tally.solutions.into(), halt, stats)
    }

    pub(crate) fn assignment(&self, digits: &Digits) -> [i64; CELLS] {
        let mut assignment = [0; CELLS];
        self.board.assign(&digits.map(|digit| 1 << digit), &mut assignment);
        assignment
    }

    fn read_clues(&self, codes: &[Digits], puzzles: &mut [Grid]) {
        let arranged: Option<Vec<Digits>> = (self.sources.as_ref())
            .map(|sources| codes.iter().map(|codes| sources.map(|at| codes[at])).collect());
        let codes = arranged.as_deref().unwrap_or(codes);
        digits::read_clues(Level::new(), codes, &self.masks, &self.board.candidates, puzzles);
    }
}

/// One thread's memory, and the answers for its latest block.
pub(crate) struct BlockSolver<'a> {
    sudokus: &'a Sudokus<'a>,
    batch: Batch,
    puzzles: Vec<Grid>,
    tallies: Vec<Tally>,
    solutions: [Vec<Digits>; KEPT],
    is_sound: bool,
}

impl<'a> BlockSolver<'a> {
    pub(crate) fn new(sudokus: &'a Sudokus<'a>) -> Self {
        let (puzzles, tallies, solutions) = Default::default();
        Self {
            sudokus,
            batch: Batch::new(Level::new()),
            puzzles,
            tallies,
            solutions,
            is_sound: true,
        }
    }

    /// Solves the puzzles whose clues are `codes`, 81 to each.
    pub(crate) fn solve(&mut self, codes: &[u8]) {
        let Self { sudokus, batch, puzzles, tallies, solutions, is_sound } = self;
        let codes = codes.as_chunks::<CELLS>().0;
        puzzles.resize(codes.len(), [0; CELLS]);
        tallies.resize(codes.len(), Tally::default());
        solutions.iter_mut().for_each(|kept| kept.resize(codes.len(), [0; CELLS]));
        sudokus.read_clues(codes, puzzles);

        let nodes = sudokus.max_nodes.min(sudokus.block_shape().1.into()) as u32;
        batch.solve(puzzles, sudokus.wanted, nodes, tallies, |index, earlier, solution| {
            if let Some(kept) = solutions.get_mut(earlier as usize) {
                *is_sound &= digits::solves(solution, &puzzles[index]);
                digits::write_digits(solution, &mut kept[index]);
            }
        });
        // The recogniser showed that the rules say just what that check does. To check the
        // recogniser too, one solution in each block is held against the rules as written.
        if let Some(index) = tallies.iter().position(|tally| *is_sound && tally.solutions > 0) {
            let assignment = sudokus.assignment(&solutions[0][index]);
            let mut evaluation = Evaluation::default();
            *is_sound = sudokus.model.broken_rules(&assignment, &mut evaluation).next().is_none();
        }
        debug_assert!(*is_sound, "the sudoku kernel gave a wrong answer");
    }

    /// How a puzzle of the block came out, unless it is left open. After a failed check all are,
    /// and the ordinary search names the fault.
    pub(crate) fn answer(&self, index: usize) -> Option<Tally> {
        let tally = self.tallies[index];
        let has_ended = tally.finished || u64::from(tally.nodes) >= self.sudokus.max_nodes;
        let has_all = self.sudokus.goal != Goal::All || tally.solutions as usize <= KEPT;
        (self.is_sound && has_ended && has_all).then_some(tally)
    }

    /// The first few solutions of a puzzle that has an answer.
    pub(crate) fn solutions(&self, index: usize) -> impl Iterator<Item = &Digits> {
        let found = self.tallies[index].solutions as usize;
        self.solutions.iter().take(found).map(move |kept| &kept[index])
    }
}
