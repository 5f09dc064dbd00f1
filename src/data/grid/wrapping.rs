//! What programs put around grids: brackets, and a saved game's other sections.

use std::collections::VecDeque;

use super::Legend;
use crate::base::{Diagnostic, Location};
use crate::data::Lines;
use crate::data::brackets::Brackets;
use crate::data::fields::{place, trim};

/// After `[Puzzle]`, these hold the player's work on it, and no further puzzle.
const SAVED_SECTIONS: [&str; 5] =
    ["[state]", "[pencilmarks]", "[colours]", "[colors]", "[solution]"];

/// The lines of a file, without their wrapping.
pub(super) struct Unwrapped {
    pub lines: Lines,
    brackets: Brackets,
    rows: VecDeque<Location>,
    has_puzzle_section: bool,
    is_in_saved_section: bool,
}

impl Unwrapped {
    pub(super) fn new(lines: Lines, legend: &Legend) -> Self {
        let brackets = Brackets::new(["(", "[", "{"].iter().any(|it| legend.allows(it)));
        Self {
            lines,
            brackets,
            rows: VecDeque::new(),
            has_puzzle_section: false,
            is_in_saved_section: false,
        }
    }

    /// Whether the next line of the file means what it would mean alone.
    pub(super) fn is_outside(&self) -> bool {
        self.rows.is_empty() && !self.brackets.is_open() && !self.is_in_saved_section
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Location>, Diagnostic> {
        while self.rows.is_empty() {
            let Some(line) = self.lines.next_line()? else { break };
            let text = trim(line.text());
            if text.starts_with('[')
                && text.ends_with(']')
                && text[1..].starts_with(char::is_alphabetic)
            {
                let is_saved = SAVED_SECTIONS.iter().any(|it| it.eq_ignore_ascii_case(text));
                self.is_in_saved_section = self.has_puzzle_section && is_saved;
                self.has_puzzle_section |= text.eq_ignore_ascii_case("[puzzle]");
            }
            if !self.is_in_saved_section {
                let Some(rows) = self.brackets.rows(line.text()) else { return Ok(Some(line)) };
                self.rows.extend(rows.into_iter().map(|row| place(&line, row)));
            }
        }
        Ok(self.rows.pop_front())
    }
}
