//! Many grids at once, as a byte to a cell.
//!
//! A line that is plainly one grid of digits goes from the input buffer straight to its codes.
//! Any other is left to the general reader.

use super::line::ends_field;
use super::{GridEntry, GridReader, GridSpec};
use crate::base::{Array, Items, Rectangle, Value};
use crate::data::DataError;

/// Consecutive entries of a batch.
#[derive(Debug, Default)]
pub struct GridBlock {
    /// Each entry's cells in reading order: 0 for a blank, else 1 plus its index among the values.
    pub codes: Vec<u8>,
    /// The line on which each entry starts.
    pub lines: Vec<usize>,
    /// The bad entries, by their index in the block. Their codes are all 0.
    pub errors: Vec<(usize, DataError)>,
}

impl GridSpec {
    /// Whether its grids can be read as a [`GridBlock`]: it has a size, and at most 255 values.
    pub fn has_codes(&self) -> bool {
        self.coded().is_some()
    }

    fn coded(&self) -> Option<(Rectangle, Items<'_>)> {
        let values = self.values.as_ref()?.items().filter(|it| it.len() <= u8::MAX.into())?;
        Some((self.size?, values))
    }

    /// The grid that one entry's codes stand for. The spec must [have codes](Self::has_codes).
    pub fn grid_of(&self, codes: &[u8]) -> Value {
        let (size, values) = self.coded().expect("a spec with codes");
        let cell = |code: &u8| Some(values.get(usize::from(code.checked_sub(1)?)).loosened());
        Array::grid(size, codes.iter().map(cell)).into()
    }

    fn encode(&self, entry: &GridEntry, codes: &mut [u8]) {
        let (Some((size, values)), Some(grid)) = (self.coded(), entry.value.as_array()) else {
            return;
        };
        for (key, value) in grid.entries() {
            let cell = key.as_position().and_then(|at| size.index_of(at));
            if let Some((cell, index)) = cell.zip(values.iter().position(|it| it == *value)) {
                codes[cell] = index as u8 + 1;
            }
        }
    }
}

impl GridEntry {
    fn without_candidates(self) -> Result<Self, DataError> {
        if !self.has_candidates() {
            return Ok(self);
        }
        Err(DataError::new(
            "this grid has candidates, but the batch starts with grids that have none",
        )
        .at(self.location)
        .help("put it first, or in a file of its own"))
    }
}

impl GridReader {
    /// Refills `block` with up to `most` entries, and says whether there were any. The spec must
    /// [have codes](GridSpec::has_codes).
    pub fn read_block(&mut self, block: &mut GridBlock, most: usize) -> bool {
        let area = self.spec.coded().expect("a spec with codes").0.area();
        // A line of cells must surely be no row.
        let is_large = self.spec.size.is_some_and(|size| size.height > 1 && area >= 16);
        let highest = self.legend.highest_digit().filter(|_| is_large);
        block.codes.resize(most * area, 0);
        block.lines.clear();
        block.errors.clear();
        while block.lines.len() < most {
            if let Some(highest) = highest.filter(|_| self.is_between_grids()) {
                self.read_plain_lines(block, area, highest);
            }
            let index = block.lines.len();
            let Some(entry) = (index < most).then(|| self.next()).flatten() else { break };
            let codes = &mut block.codes[index * area..][..area];
            codes.fill(0);
            match entry.and_then(GridEntry::without_candidates) {
                Ok(entry) => {
                    self.spec.encode(&entry, codes);
                    block.lines.push(entry.location.line());
                }
                Err(error) => {
                    block.lines.push(error.diagnostic.location.as_ref().map_or(0, |it| it.line()));
                    block.errors.push((index, error));
                }
            }
        }
        block.codes.truncate(block.lines.len() * area);
        !block.lines.is_empty()
    }

    fn read_plain_lines(&mut self, block: &mut GridBlock, area: usize, highest: u8) {
        let before = block.lines.len();
        for codes in block.codes[before * area..].chunks_exact_mut(area) {
            self.input.lines.complete_line(area);
            let Some(length) = read_plain_line(self.input.lines.ahead(), codes, highest) else {
                break;
            };
            block.lines.push(self.input.lines.take(length));
        }
        if block.lines.len() > before {
            self.note_one_liners();
        }
    }
}

/// Reads a line whose grid is its first field or follows short ones, and gives its length.
#[inline]
fn read_plain_line(text: &[u8], codes: &mut [u8], highest: u8) -> Option<usize> {
    let area = codes.len();
    let is_end = |byte: &u8| byte.is_ascii() && ends_field(char::from(*byte));
    let mut start = 0;
    while !translate(text.get(start..start + area)?, codes, highest) {
        start += text[start..start + area / 2].iter().position(is_end)? + 1;
        let may_be_comment = text[..start].iter().any(|byte| b"#%/\n\r\0".contains(byte));
        if start > area || may_be_comment || !is_plain(&text[..start]) {
            return None;
        }
    }
    let mut end = start + area;
    if *text.get(end)? != b'\n' {
        is_end(&text[end]).then_some(())?;
        let rest = memchr::memchr3(b'\n', b'\r', 0, &text[end..])?;
        is_plain(&text[end..end + rest]).then_some(())?;
        end += rest;
    }
    match text[end..] {
        [b'\n', ..] => Some(end + 1),
        [b'\r', b'\n', ..] => Some(end + 2),
        [b'\r', _, ..] => Some(end + 1),
        _ => None,
    }
}

/// Whether the bytes beside a grid are surely text, and open no array.
#[inline]
fn is_plain(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .fold(true, |all, &byte| all & byte.is_ascii() & (byte | 0x20 != b'{') & (byte != b'('))
}

/// Whether every byte is a digit or a blank, and not all are blank: dashes alone may be a ruler.
#[inline]
fn translate(cells: &[u8], codes: &mut [u8], highest: u8) -> bool {
    // No branch and no early exit, so that the loop is compiled to vector code.
    let mut greatest = 0;
    for (code, &byte) in codes.iter_mut().zip(cells) {
        let is_blank = (byte == b'.') | (byte == b'-') | (byte == b'_');
        *code = byte.wrapping_sub(b'0') & u8::from(is_blank).wrapping_sub(1);
        greatest = greatest.max(*code);
    }
    (1..=highest).contains(&greatest)
}
