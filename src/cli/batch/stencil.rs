//! Prints a sudoku's solution by dropping its digits into text that was made once.

use crate::analyse::sudoku::CELLS;
use crate::cli::printer::Printer;
use crate::engine::kernels::sudoku::digits::Digits;
use crate::search::sudokus::Sudokus;

pub(super) struct Stencil {
    text: Vec<u8>,
    /// Where each cell's digit goes, unless the text is nothing but the digits in order.
    gaps: Option<[usize; CELLS]>,
    /// The character of the first digit. The others follow it.
    first: u8,
}

impl Stencil {
    /// Finds the gaps by changing one cell at a time in what `printer` writes. There is no stencil
    /// unless the values are nine numerals in a row.
    pub(super) fn new(sudokus: &Sudokus, printer: &Printer) -> Option<Self> {
        let values: Option<Vec<i64>> = sudokus.board.digits.iter().map(|it| it.as_int()).collect();
        let [first @ 0..=1, _, _, _, _, _, _, _, last] = values?[..] else { return None };
        (last == first + 8).then_some(())?;
        let printed = |changed: Option<usize>| {
            let (mut assignment, mut text) = ([first; CELLS], Vec::new());
            changed.into_iter().for_each(|var| assignment[var] = last);
            printer.solution(&assignment, &mut text);
            text
        };
        let text = printed(None);
        let mut gaps = [0; CELLS];
        for (gap, var) in gaps.iter_mut().zip(sudokus.board.variables) {
            *gap = printed(Some(var.index())).iter().zip(&text).position(|(a, b)| a != b)?;
        }
        let is_bare = gaps.into_iter().eq(0..text.len());
        Some(Self { text, gaps: (!is_bare).then_some(gaps), first: b'0' + first as u8 })
    }

    #[inline]
    pub(super) fn write(&self, digits: &Digits, out: &mut Vec<u8>) {
        let characters = digits.iter().map(|digit| self.first + digit);
        let Some(gaps) = &self.gaps else { return out.extend(characters) };
        let start = out.len();
        out.extend_from_slice(&self.text);
        let text = &mut out[start..];
        gaps.iter().zip(characters).for_each(|(&gap, character)| text[gap] = character);
    }
}
