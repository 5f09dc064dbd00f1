//! Writes what the kernel found for a block of sudokus, building nothing for each.

use std::time::{Duration, Instant};

use super::stencil::Stencil;
use super::writer::{About, Writer};
use crate::analyse::clash::Differences;
use crate::analyse::sudoku::CELLS;
use crate::cli::arguments::Format;
use crate::cli::printer::Printer;
use crate::engine::kernels::sudoku::Tally;
use crate::model::Goal;
use crate::puzzle::{Block, Template};
use crate::search::sudokus::{BlockSolver, KEPT, Sudokus};

/// What all threads share.
pub(super) struct SudokuOutput<'a> {
    sudokus: &'a Sudokus<'a>,
    template: &'a Template,
    printer: &'a Printer<'a>,
    goal: Goal,
    stencil: Option<Stencil>,
    differences: Differences<'a>,
}

impl<'a> SudokuOutput<'a> {
    pub(super) fn new(
        sudokus: &'a Sudokus,
        template: &'a Template,
        printer: &'a Printer<'a>,
        goal: Goal,
    ) -> Self {
        let stencil = Stencil::new(sudokus, printer);
        let differences = Differences::new(template.puzzle.model());
        Self { sudokus, template, printer, goal, stencil, differences }
    }

    pub(super) fn solve<'b>(
        &'b self,
        block: &mut Block,
        solver: &'b mut BlockSolver,
    ) -> Answers<'a, 'b> {
        // A grid of ones is refuted at once, where the blanks of a bad entry would be searched.
        block.errors.iter().for_each(|(index, _)| block.codes[index * CELLS..][..CELLS].fill(1));
        let started = Instant::now();
        solver.solve(&block.codes);
        let time = started.elapsed() / block.lines.len() as u32;
        Answers { output: self, solver, time, closings: Default::default() }
    }
}

/// The kernel's answers for one block.
pub(super) struct Answers<'a, 'b> {
    output: &'b SudokuOutput<'a>,
    solver: &'b BlockSolver<'b>,
    /// Each entry's share of the time.
    time: Duration,
    /// The text that closes an entry, by its number of solutions, once one has needed it.
    closings: [Vec<u8>; KEPT + 1],
}

impl Answers<'_, '_> {
    /// Writes an entry unless the kernel left it open, and says whether it did.
    #[inline]
    pub(super) fn write(
        &mut self,
        index: usize,
        codes: &[u8],
        about: &About,
        writer: &mut Writer<Block>,
    ) -> bool {
        let SudokuOutput { sudokus, template, printer, goal, stencil, differences } = self.output;
        let Some(tally) = self.solver.answer(index) else { return false };
        if tally.solutions == 0
            && let Some(clash) = differences.clash(&template.given(codes))
        {
            writer.name_clash(clash, about);
        }
        for (earlier, digits) in self.solver.solutions(index).enumerate() {
            match (writer.room_for_solution(*goal, earlier), stencil) {
                (Some(text), Some(stencil)) => stencil.write(digits, text),
                (Some(text), None) => printer.solution(&sudokus.assignment(digits), text),
                (None, _) => {}
            }
        }
        self.close(tally, writer);
        true
    }

    #[inline]
    fn close(&mut self, tally: Tally, writer: &mut Writer<Block>) {
        let shows_stats = writer.options.stats && writer.options.format == Format::Json;
        let closing = self.closings.get_mut(tally.solutions as usize);
        let closing = closing.filter(|_| tally.finished && !shows_stats);
        if let Some(known) = closing.as_ref().filter(|closing| !closing.is_empty()) {
            writer.piece.text.extend_from_slice(known);
            return writer.piece.totals.count(tally.nodes.into(), tally.failures.into());
        }
        let (start, mut outcome) = (writer.piece.text.len(), self.output.sudokus.outcome(tally));
        outcome.stats.time = self.time;
        writer.close(&outcome, self.output.goal, &About::NOTHING);
        if let Some(closing) = closing {
            *closing = writer.piece.text[start..].to_vec();
        }
    }
}
