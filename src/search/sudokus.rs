//! Solves blocks of sudokus that share one model, a puzzle to each lane of the kernel.
//!
//! A puzzle that takes long here is left open, for the ordinary search with its clock and its limits.

use fearless_simd::Level;

use super::{Engine, Outcome, Request, Stats, Status};
use crate::analyse::sudoku::{ANY_DIGIT, CELLS, Grid, SudokuBoard};
use crate::engine::Halt;
use crate::engine::kernels::sudoku::{Batch, Tally};
use crate::model::{Evaluation, Goal, Model};

/// The digit in each cell of the board, from 0.
pub type Digits = [u8; CELLS];

/// How many solutions of each puzzle are kept.
pub const KEPT: usize = 2;

/// What all threads know of a batch of sudokus.
pub struct Sudokus<'a> {
    model: &'a Model,
    pub board: SudokuBoard,
    /// The cell of the slot that each cell of the board is, unless they are in the same order.
    sources: Option<[usize; CELLS]>,
    /// The digits that each code of a clue leaves.
    masks: [u16; 256],
    goal: Goal,
    wanted: u32,
    max_nodes: u64,
}

impl<'a> Sudokus<'a> {
    /// `clues` has the clue that each code stands for, from code 1. Code 0 is a blank.
    pub fn new(model: &'a Model, clues: &[i64], request: &Request) -> Option<Self> {
        let is_special =
            request.plain || request.sorted || request.distinct || request.textbook.is_some();
        (request.engine == Engine::Auto && !is_special).then_some(())?;
        let board = SudokuBoard::recognise(model)?;
        let cells: &[_; CELLS] = model.slot.as_ref()?.cells[..].try_into().ok()?;
        let mut sources = [0; CELLS];
        for (source, var) in sources.iter_mut().zip(&board.variables) {
            *source = cells.iter().position(|cell| cell == var)?;
        }
        let sources = (board.variables != *cells).then_some(sources);
        let mut masks = [ANY_DIGIT; 256];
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
    pub fn block_shape(&self) -> (usize, u32) {
        if self.goal == Goal::Count { (256, 1 << 14) } else { (1024, 1 << 11) }
    }

    /// The outcome that a tally from [`BlockSolver::answer`] stands for.
    pub fn outcome(&self, tally: Tally) -> Outcome {
        let halt = match tally.finished {
            true => (tally.solutions == self.wanted).then_some(Halt::Enough),
            false => Some(Halt::NodeLimit),
        };
        let solutions = tally.solutions.into();
        let stats = Stats {
            engine: "kernel",
            reason: "the rules are those of a 9x9 sudoku, compiled once for the batch".into(),
            nodes: tally.nodes.into(),
            failures: tally.failures.into(),
            tasks: 1,
            ..Stats::default()
        };
        let status = Status::of(self.goal, &solutions, halt, false);
        Outcome { status, solutions, halt, objective: None, symmetries: None, stats }
    }

    pub fn assignment(&self, digits: &Digits) -> [i64; CELLS] {
        let mut assignment = [0; CELLS];
        self.board.assign(&digits.map(|digit| 1 << digit), &mut assignment);
        assignment
    }

    fn read_clues(&self, codes: &[u8; CELLS], puzzle: &mut Grid) {
        let codes = self.sources.as_ref().map_or(*codes, |sources| sources.map(|at| codes[at]));
        for cell in 0..CELLS {
            puzzle[cell] = self.masks[usize::from(codes[cell])] & self.board.candidates[cell];
        }
    }

    /// Checks a solution against its clues and the model's houses.
    fn is_solution(&self, puzzle: &Grid, solution: &Grid) -> bool {
        let wrong = |(&allowed, &bit): (&u16, &u16)| bit & (bit.wrapping_sub(1) | !allowed);
        let strays = puzzle.iter().zip(solution).map(wrong).fold(0, |all, bits| all | bits);
        let mut padded = [0; 256];
        padded[..CELLS].copy_from_slice(solution);
        let digits_in =
            |house: &[u8; 9]| house.iter().fold(0, |all, &cell| all | padded[usize::from(cell)]);
        strays == 0
            && self.board.houses.iter().map(digits_in).fold(ANY_DIGIT, |a, b| a & b) == ANY_DIGIT
    }
}

/// One thread's memory, and the answers for its latest block.
pub struct BlockSolver<'a> {
    pub sudokus: &'a Sudokus<'a>,
    batch: Batch,
    puzzles: Vec<Grid>,
    tallies: Vec<Tally>,
    solutions: [Vec<Digits>; KEPT],
    is_sound: bool,
}

impl<'a> BlockSolver<'a> {
    pub fn new(sudokus: &'a Sudokus<'a>) -> Self {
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
    pub fn solve(&mut self, codes: &[u8]) {
        let Self { sudokus, batch, puzzles, tallies, solutions, is_sound } = self;
        let codes = codes.as_chunks::<CELLS>().0;
        puzzles.resize(codes.len(), [0; CELLS]);
        tallies.resize(codes.len(), Tally::default());
        solutions.iter_mut().for_each(|kept| kept.resize(codes.len(), [0; CELLS]));
        codes
            .iter()
            .zip(&mut *puzzles)
            .for_each(|(codes, puzzle)| sudokus.read_clues(codes, puzzle));

        let nodes = sudokus.max_nodes.min(sudokus.block_shape().1.into()) as u32;
        batch.solve(puzzles, sudokus.wanted, nodes, tallies, |index, earlier, solution| {
            if let Some(kept) = solutions.get_mut(earlier as usize) {
                *is_sound &= sudokus.is_solution(&puzzles[index], solution);
                kept[index]
                    .iter_mut()
                    .zip(solution)
                    .for_each(|(digit, &bit)| *digit = digit_of(bit));
            }
        });
        // The houses say all that the rules do. One solution a block is held to the rules to be sure.
        if let Some(index) = tallies.iter().position(|tally| *is_sound && tally.solutions > 0) {
            let assignment = sudokus.assignment(&solutions[0][index]);
            let mut evaluation = Evaluation::default();
            *is_sound = sudokus.model.broken_rules(&assignment, &mut evaluation).next().is_none();
        }
        debug_assert!(*is_sound, "the sudoku kernel gave a wrong answer");
    }

    /// How a puzzle of the block came out, unless it is left open. After a failed check all are,
    /// and the ordinary search names the fault.
    pub fn answer(&self, index: usize) -> Option<Tally> {
        let tally = self.tallies[index];
        let has_ended = tally.finished || u64::from(tally.nodes) >= self.sudokus.max_nodes;
        let has_all = self.sudokus.goal != Goal::All || tally.solutions as usize <= KEPT;
        (self.is_sound && has_ended && has_all).then_some(tally)
    }

    /// The first few solutions of a puzzle that has an answer.
    pub fn solutions(&self, index: usize) -> impl Iterator<Item = &Digits> {
        let found = self.tallies[index].solutions as usize;
        self.solutions.iter().take(found).map(move |kept| &kept[index])
    }
}

/// The number of a set bit. It is the exponent of the float, which unlike a count of zeros is one
/// vector instruction on every processor.
#[inline]
fn digit_of(bit: u16) -> u8 {
    ((f32::from(bit).to_bits() >> 23) as u8).wrapping_sub(127)
}
