//! A batch that was compiled once. Sudokus go to the kernel a block at a time; for anything else,
//! and for a sudoku that the kernel leaves open, the clues are added to a copy of the model.

use std::io::Write;
use std::time::{Duration, Instant};

use super::stencil::Stencil;
use super::writer::{About, Writer};
use crate::analyse::clash::Differences;
use crate::base::interrupt;
use crate::cli::arguments::{Format, Options};
use crate::cli::exit::{Exit, Failure};
use crate::cli::printer::Printer;
use crate::cli::terminal;
use crate::engine::kernels::sudoku::Tally;
use crate::model::Goal;
use crate::puzzle::{Batch, Block, Template};
use crate::search::sudokus::{BlockSolver, KEPT, Sudokus};

pub fn solve(
    mut batch: Batch,
    template: &Template,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    let (puzzle, model) = (&template.puzzle, template.puzzle.model());
    puzzle.warnings().iter().for_each(terminal::report);
    let request = options.request(model.goal, None);
    let sudokus = Sudokus::new(model, &template.clues, &request);
    let printer = Printer::for_batch(puzzle, options.format);
    let stencil = sudokus.as_ref().and_then(|sudokus| Stencil::new(sudokus, &printer));
    let differences = Differences::new(model);
    let shared = Shared { template, goal: request.goal, printer, stencil, differences };

    let most = sudokus.as_ref().map_or(1, |sudokus| sudokus.block_shape().0);
    super::run(std::iter::from_fn(|| batch.next_block(most)), options, out, |writer| {
        let mut solver = sudokus.as_ref().map(BlockSolver::new);
        while let Some(block) = writer.next_job() {
            shared.solve_block(block, solver.as_mut(), writer);
        }
    })
}

struct Shared<'a> {
    template: &'a Template,
    goal: Goal,
    printer: Printer<'a>,
    stencil: Option<Stencil>,
    differences: Differences<'a>,
}

/// What the entries of one block that the kernel answered have in common.
#[derive(Default)]
struct Answered {
    /// Each one's share of the time.
    time: Duration,
    /// The text that closes an entry, by its number of solutions, once one has needed it.
    closings: [Vec<u8>; KEPT + 1],
}

impl Shared<'_> {
    fn solve_block(
        &self,
        block: Block,
        mut solver: Option<&mut BlockSolver>,
        writer: &mut Writer<Block>,
    ) {
        let Block { mut codes, lines, errors } = block;
        let area = self.template.slot().cells.len();
        let mut answered = Answered::default();
        if let Some(solver) = &mut solver {
            // A grid of ones is refuted at once, where the blanks of a bad entry would be searched.
            errors.iter().for_each(|(index, _)| codes[index * area..][..area].fill(1));
            let started = Instant::now();
            solver.solve(&codes);
            answered.time = started.elapsed() / lines.len() as u32;
        }
        let mut errors = errors.into_iter().peekable();
        let entries = codes.chunks_exact(area).zip(lines);
        for (index, (codes, line)) in entries.enumerate() {
            let place = || Some(format!("{}:{line}", self.template.file));
            let about = About { place: &place, ..About::NOTHING };
            if let Some((_, error)) = errors.next_if(|(bad, _)| *bad == index) {
                writer.fail(error, None);
            } else if let Some(solver) = &solver
                && let Some(tally) = solver.answer(index)
            {
                if tally.solutions == 0
                    && let Some(clash) = self.differences.clash(&self.template.given(codes))
                {
                    writer.name_clash(clash, &about);
                }
                self.write_solutions(solver, index, writer);
                self.close(solver.sudokus, tally, &mut answered, writer);
            } else if interrupt::requested() {
                return;
            } else {
                let (model, deadline) = (self.template.model(codes), writer.options.deadline());
                if let Err(error) = writer.search(&model, &self.printer, deadline, &about) {
                    writer.fail(
                        error.note(format!("for the entry at {}:{line}", self.template.file)),
                        None,
                    );
                }
            }
        }
    }

    fn write_solutions(&self, solver: &BlockSolver, index: usize, writer: &mut Writer<Block>) {
        for (earlier, digits) in solver.solutions(index).enumerate() {
            match (writer.room_for_solution(self.goal, earlier), &self.stencil) {
                (Some(text), Some(stencil)) => stencil.write(digits, text),
                (Some(text), None) => {
                    self.printer.solution(&solver.sudokus.assignment(digits), text)
                }
                (None, _) => {}
            }
        }
    }

    fn close(
        &self,
        sudokus: &Sudokus,
        tally: Tally,
        answered: &mut Answered,
        writer: &mut Writer<Block>,
    ) {
        let shows_stats = writer.options.stats && writer.options.format == Format::Json;
        let closing = answered.closings.get_mut(tally.solutions as usize);
        let closing = closing.filter(|_| tally.finished && !shows_stats);
        if let Some(known) = closing.as_ref().filter(|closing| !closing.is_empty()) {
            writer.piece.text.extend_from_slice(known);
            return writer.piece.totals.count(tally.nodes.into(), tally.failures.into());
        }
        let (start, mut outcome) = (writer.piece.text.len(), sudokus.outcome(tally));
        outcome.stats.time = answered.time;
        writer.close(&outcome, self.goal, &About::NOTHING);
        closing.into_iter().for_each(|closing| *closing = writer.piece.text[start..].to_vec());
    }
}
