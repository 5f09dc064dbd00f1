//! A batch that was compiled once.
//!
//! Sudokus go to the kernel a block at a time, and other exact covers to one shared matrix. For any
//! entry that those leave open, its clues are added to a copy of the model.

use std::io::Write;
use std::time::Instant;

use super::jobs;
use super::sudokus::SudokuOutput;
use super::writer::{About, Writer};
use crate::cli::arguments::Options;
use crate::cli::exit::{Exit, Failure};
use crate::cli::printer::Printer;
use crate::cli::{interrupt, terminal};
use crate::model::Goal;
use crate::puzzle::{Batch, Block, Template};
use crate::search::shared_matrix::SharedMatrix;
use crate::search::sudokus::{BlockSolver, Sudokus};

/// Outside the kernel, a block has as many entries as make about this many cells. Small grids are
/// solved in less time than it takes to hand one to a thread.
const CELLS_IN_A_BLOCK: usize = 300;

pub(super) fn solve(
    mut batch: Batch,
    template: &Template,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    let (puzzle, model) = (&template.puzzle, template.puzzle.model());
    puzzle.warnings().iter().for_each(terminal::report);
    let request = options.request(model.goal, None);
    let printer = &Printer::for_batch(puzzle, options.format);
    let sudokus = Sudokus::new(model, &template.clues, &request);
    let (matrix, most) = match &sudokus {
        Some(sudokus) => (None, sudokus.block_shape().0),
        None => {
            let matrix = SharedMatrix::new(model, &request);
            let cells = if matrix.is_some() { CELLS_IN_A_BLOCK } else { 0 };
            (matrix, (cells / template.slot().cells.len()).max(1))
        }
    };
    let shared = Shared { template, goal: request.goal, printer, matrix };
    let output = sudokus.as_ref().map(|it| SudokuOutput::new(it, template, printer, request.goal));

    jobs::run(std::iter::from_fn(|| batch.next_block(most)), options, out, |writer| {
        let mut solver = sudokus.as_ref().map(BlockSolver::new);
        while let Some(mut block) = writer.next_job() {
            match output.as_ref().zip(solver.as_mut()) {
                Some((output, solver)) => {
                    let mut answers = output.solve(&mut block, solver);
                    shared.write(block, writer, |index, codes, about, writer| {
                        answers.write(index, codes, about, writer)
                    });
                }
                None => {
                    shared.write(block, writer, |_, codes, _, writer| shared.cover(codes, writer))
                }
            }
        }
    })
}

struct Shared<'a> {
    template: &'a Template,
    goal: Goal,
    printer: &'a Printer<'a>,
    matrix: Option<SharedMatrix<'a>>,
}

impl Shared<'_> {
    /// Writes each entry of a block. `short_cut` may do so for one, and says whether it has.
    fn write(
        &self,
        block: Block,
        writer: &mut Writer<Block>,
        mut short_cut: impl FnMut(usize, &[u8], &About, &mut Writer<Block>) -> bool,
    ) {
        let mut errors = block.errors.into_iter().peekable();
        let entries = block.codes.chunks_exact(self.template.slot().cells.len()).zip(block.lines);
        for (index, (codes, line)) in entries.enumerate() {
            let place = || format!("{}:{line}", self.template.file);
            let about = About { place: &|| Some(place()), ..About::NOTHING };
            if let Some((_, error)) = errors.next_if(|(bad, _)| *bad == index) {
                writer.fail(error, None);
            } else if !short_cut(index, codes, &about, writer) {
                if interrupt::requested() {
                    return;
                }
                let (model, deadline) = (self.template.model(codes), writer.options.deadline());
                if let Err(error) = writer.search(&model, self.printer, deadline, &about) {
                    writer.fail(error.note(format!("for the entry at {}", place())), None);
                }
            }
        }
    }

    /// Writes an entry if the shared matrix settles it, and says whether it did.
    fn cover(&self, codes: &[u8], writer: &mut Writer<Block>) -> bool {
        let started = Instant::now();
        let solved = self.matrix.as_ref().and_then(|it| it.solve(&self.template.given(codes)));
        let Some((mut outcome, solutions)) = solved else { return false };
        outcome.stats.time = started.elapsed();
        for (earlier, solution) in solutions.iter().enumerate() {
            if let Some(text) = writer.room_for_solution(self.goal, earlier) {
                self.printer.solution(solution, text);
            }
        }
        writer.close(&outcome, self.goal, &About::NOTHING);
        true
    }
}
