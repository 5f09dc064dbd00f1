//! Writes clues as a drawn grid that reads back.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Clues;
use super::open_puzzle::OpenPuzzle;
use crate::base::text::printable;
use crate::base::{Data, Diagnostic, Source, Value};
use crate::data::read_drawing;

impl OpenPuzzle {
    /// A line to a row, with a space between cells and `.` for a blank.
    pub(crate) fn drawing(&self, clues: &Clues) -> Result<String, Diagnostic> {
        let digit = |clue: &Option<Value>| match clue.as_ref().map(Value::data) {
            None => Some('.'),
            Some(&Data::Int(number)) => char::from_digit(number.try_into().ok()?, 10),
            Some(_) => None,
        };
        let end = |cell: usize| if (cell + 1).is_multiple_of(self.size.width) { '\n' } else { ' ' };
        let mut text = String::with_capacity(2 * clues.len());
        if clues.iter().all(|clue| digit(clue).is_some()) {
            text.extend(
                clues.iter().filter_map(digit).enumerate().flat_map(|(at, it)| [it, end(at)]),
            );
            return Ok(text);
        }
        let mark = |clue: &Option<Value>| clue.as_ref().map_or(".".into(), Value::to_string);
        let marks: Vec<String> = clues.iter().map(|it| printable(&mark(it)).into_owned()).collect();
        let widest = marks.iter().map(|mark| mark.width()).max().unwrap_or(1);
        for (cell, mark) in marks.iter().enumerate() {
            let _ = write!(text, "{:1$}{mark}{2}", "", widest - mark.width(), end(cell));
        }
        match read_drawing(&Source::new("", text.as_str()), 0..text.len(), &self.spec) {
            Ok(read) if read == self.grid(clues) => Ok(text),
            _ => Err(Diagnostic::error("these clues cannot be drawn as a grid that reads back")
                .help("use `--format json`")),
        }
    }
}
