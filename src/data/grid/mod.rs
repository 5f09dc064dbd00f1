//! Drawn grids, in `.puz` files and in data files.
//!
//! Lines are sorted into rows, rulers and titles and gathered into grids: by `sized` when the size
//! is declared, else by `free`. `title` has the one rule for what may be skipped.
//! Then the `legend` says what each cell means. A batch of one-line
//! grids of digits takes the short cut in `block`.

mod block;
mod candidates;
mod form;
mod free;
mod legend;
mod line;
mod margins;
mod reader;
mod sized;
#[cfg(test)]
mod tests;
mod title;
mod wrapping;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use block::GridBlock;
pub(super) use legend::Legend;
pub(crate) use reader::GridReader;

use super::DataError;
use super::fields::place;
use crate::base::{Diagnostic, Location, Position, Rectangle, Source, Value};

/// What a param's type says of its grid.
#[derive(Clone, Debug, Default)]
pub struct GridSpec {
    pub size: Option<Rectangle>,
    /// The list or range after `of`.
    pub values: Option<Value>,
}

/// A grid that was read, and where its cells stand.
#[derive(Clone, Debug)]
pub struct GridEntry {
    pub value: Value,
    /// Its first line.
    pub location: Location,
    size: Rectangle,
    places: Vec<Location>,
}

impl GridEntry {
    /// The place of a cell, or of the grid if it has no such cell.
    pub fn locate(&self, cell: Position) -> Location {
        self.size.index_of(cell).map_or(&self.location, |index| &self.places[index]).clone()
    }
}

type Entry = Result<GridEntry, DataError>;

/// Reads the drawing between the braces of a `grid { }`.
pub(crate) fn read_drawing(
    source: &Arc<Source>,
    bytes: Range<usize>,
    spec: &GridSpec,
) -> Result<Value, Diagnostic> {
    Ok(read_drawn_entry(source, bytes, spec)?.value)
}

/// As [`read_drawing`], with the places of the cells.
pub(crate) fn read_drawn_entry(
    source: &Arc<Source>,
    bytes: Range<usize>,
    spec: &GridSpec,
) -> Result<GridEntry, DataError> {
    let whole = source.at(bytes);
    let lines = whole.text().lines().filter(|line| !line::is_empty(line));
    let mut lines: Vec<Location> = lines.map(|line| place(&whole, line)).collect();
    // What stands before the closing brace is indentation, though it may look like empty fields.
    lines.pop_if(|last| last.bytes.end == whole.bytes.end && last.text().trim().is_empty());
    let legend = Legend::new(spec);
    let entry = match spec.size {
        Some(size) => sized::read_one(lines, size, &legend),
        None => free::read_one(lines, &legend),
    };
    entry.unwrap_or_else(|| Err(DataError::new("this grid has no rows").at(whole)))
}
