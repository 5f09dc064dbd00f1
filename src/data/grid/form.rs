//! How the rows of a grid of no declared size are written, going by most of its lines.

use super::line::{self, wrong_length};
use super::margins::drop_margins;
use super::title::{self, RowShape};
use super::{Entry, Legend};
use crate::base::limits::GRID_SIZE;
use crate::base::{Location, Rectangle};
use crate::data::error::{DataError, excerpt};
use crate::data::fields::{
    Separator, after_comment_mark, commonest, dressed_integer, has_word, is_bar, is_glued_comment,
    is_hollow, is_integer, place, trim,
};

const SIZE_HELP: &str = "put a space between any two cells and each row on its own line, or declare the size: `grid[9, 9]`";

/// The kinds of text in some cells, as bits.
mod kind {
    pub(super) const EMPTY: u8 = 1;
    pub(super) const NUMERAL: u8 = 2;
    pub(super) const SMALL_LETTER: u8 = 4;
    pub(super) const CAPITAL: u8 = 8;
    pub(super) const SYMBOL: u8 = 16;
    pub(super) const WORD: u8 = 32;
    pub(super) const PHRASE: u8 = 64;

    pub(super) fn of(cell: &str) -> u8 {
        let of_character = |c: char| match c {
            _ if c.is_lowercase() => SMALL_LETTER,
            _ if c.is_alphabetic() => CAPITAL,
            '0'..='9' | '.' | '_' | '-' => NUMERAL,
            _ => SYMBOL,
        };
        match cell {
            "" => EMPTY,
            _ if super::has_word(cell) => WORD | if cell.contains(' ') { PHRASE } else { 0 },
            _ => cell.chars().fold(0, |kinds, c| kinds | of_character(c)),
        }
    }
}

fn letter_bit(cell: &str) -> u128 {
    1 << (cell.bytes().next().unwrap_or(0) % 128)
}

pub(super) struct Form {
    separator: Separator,
    width: usize,
    /// The [`kind`]s of the cells in its rows.
    kinds: u8,
    /// Those of a ruler's characters that are cells here.
    ruler_cells: String,
    /// The [`letter_bit`]s of its cells.
    letters: u128,
    has_bars: bool,
    has_number_in_each_row: bool,
}

impl Form {
    pub(super) fn of(lines: &[&Location], legend: &Legend, has_titles: bool) -> Option<Self> {
        let texts = lines.iter().map(|line| line.text());
        let mut voters: Vec<&str> =
            texts.clone().filter(|it| !line::is_ruler(trim(it)) && !is_hollow(it)).collect();
        if has_titles && !voters.iter().all(|it| title::is_remark(it)) {
            voters.retain(|it| !title::is_remark(it));
        }
        if voters.is_empty() {
            voters = texts.filter(|it| it.contains([',', ';', '\t']) && is_hollow(it)).collect();
        }
        let is_phrase = |it: &str| title::is_prose(it) || (has_word(it) && trim(it).contains(' '));
        let weight = |it: &str| if has_titles && is_phrase(it) { 1 } else { 3 };
        let votes = || voters.iter().flat_map(|it| std::iter::repeat_n(*it, weight(it)));
        // Of a title and one row, the row comes second.
        let is_titled = has_titles && voters.len() == 2 && has_word(voters[0]);
        let votes = || votes().chain(voters.last().copied().filter(|_| is_titled));
        let separator = match commonest(votes().map(Separator::of))? {
            _ if voters.iter().any(|it| Separator::of(it) == Separator::Bars) => Separator::Bars,
            separator => separator,
        };
        let width = commonest(votes().map(|it| separator.split(it).len())).filter(|it| *it > 0)?;

        let mut form = Self {
            separator,
            width,
            kinds: 0,
            ruler_cells: String::new(),
            letters: 0,
            has_bars: false,
            has_number_in_each_row: true,
        };
        for text in voters {
            let cells = separator.split(text);
            let is_doubtful =
                title::is_padded(&cells) || (!legend.is_open() && title::is_prose(text));
            if cells.len() == width && !is_doubtful {
                form.kinds |= cells.iter().fold(0, |kinds, cell| kinds | kind::of(cell));
                form.letters |= cells.iter().fold(0, |bits, cell| bits | letter_bit(cell));
                form.has_bars |= text.contains(is_bar);
                form.has_number_in_each_row &= cells.iter().any(|it| is_integer(it));
                let is_new = |mark: &&str| cells.contains(mark) && !form.ruler_cells.contains(mark);
                form.ruler_cells +=
                    &["-", "=", "+", "*"].into_iter().filter(is_new).collect::<String>();
            }
        }
        Some(form)
    }

    fn is_cell(&self, cell: &str, legend: &Legend) -> bool {
        let is_alike = kind::of(cell) & !(self.kinds | kind::NUMERAL) == 0;
        legend.allows(cell) && (is_alike || !(cell.is_empty() || legend.takes_any_letter()))
    }

    /// Whether a line is to be skipped. One that is as likely a row of words is an error.
    pub(super) fn is_title(&self, line: &Location, legend: &Legend) -> Result<bool, DataError> {
        let text = line.text();
        let is_cell = |cell: &str| self.is_cell(cell, legend);
        let is_unlike = || {
            RowShape { separator: self.separator, width: self.width, is_cell: &is_cell }
                .is_title(text)
        };
        let cells = self.separator.split(text);
        // Among letters of one case, a capitalised word is a title, unless its capital is a slip.
        let both_cases = kind::CAPITAL | kind::SMALL_LETTER;
        if self.separator == Separator::Nothing
            && self.kinds & both_cases != both_cases
            && cells.len() != self.width
            && title::is_prose(text)
            && trim(text).starts_with(char::is_uppercase)
            && !text.contains("..")
        {
            return Ok(cells.len() != self.width + 1
                || cells[1..].iter().any(|it| self.letters & letter_bit(it) == 0)
                || is_unlike());
        }
        if !legend.is_open() || cells.len() != self.width {
            return Ok(is_unlike());
        }
        // Any text can be a cell, so only its first one can show that a line of this length is no row.
        let is_remark =
            title::is_remark(text) && !cells[1..].iter().any(|it| after_comment_mark(it).is_some());
        let is_padded = title::is_padded(&cells) && cells[0].contains(' ');
        let is_settled = match is_remark {
            _ if !(is_remark || is_padded) || trim(text).starts_with('"') && is_cell(cells[0]) => {
                return Ok(false);
            }
            true if self.has_number_in_each_row && !cells.iter().any(|it| is_integer(it)) => true,
            true if !matches!(self.separator, Separator::Mark(_)) => is_unlike(),
            _ => {
                !is_glued_comment(text)
                    && self.kinds & kind::WORD == 0
                    && !cells[1..].iter().any(|it| is_integer(it))
            }
        };
        is_settled.then_some(true).ok_or_else(|| {
            DataError::new("this may be a row, or a title or comment")
                .at(place(line, trim(text)))
                .help("put a row's first cell in double quotes; remove a title, or its separators")
        })
    }

    /// Whether a line is no ruler or spacing. One that has a row's length and marks is a row.
    pub(super) fn is_row(&self, text: &str) -> bool {
        if !line::is_ruler(trim(text)) {
            return !is_hollow(text)
                || matches!(self.separator, Separator::Mark(mark) if text.contains([mark, ',', ';']));
        }
        let cells = self.separator.split(text);
        let is_known = |cell: &&str| match cell.len() {
            0 => self.kinds & kind::EMPTY != 0,
            1 => self.ruler_cells.contains(cell),
            _ => false,
        };
        let slack = usize::from(self.separator == Separator::Nothing && !self.has_bars);
        cells.len().abs_diff(self.width) <= slack
            && 2 * cells.iter().copied().filter(is_known).count() >= cells.len()
    }

    pub(super) fn read(&self, lines: &[&Location], legend: &Legend) -> Option<Entry> {
        let lines: Vec<&Location> =
            lines.iter().copied().filter(|line| self.is_row(line.text())).collect();
        let first = place(lines.first()?, trim(lines[0].text()));
        Some(self.grid(&lines, first, legend))
    }

    fn grid(&self, lines: &[&Location], first: Location, legend: &Legend) -> Entry {
        let area = lines.len().saturating_mul(self.width);
        GRID_SIZE.check(area).map_err(|why| DataError::new(why).at(first.clone()))?;
        let mut rows = Vec::new();
        for &line in lines {
            let cells = self.separator.split(line.text());
            if cells.len() != self.width {
                return Err(wrong_length("row", line, &cells, self.width));
            }
            rows.push((line, cells));
        }
        drop_margins(&mut rows, legend).map_err(|error| error.at(first.clone()))?;
        let size = Rectangle { height: rows.len(), width: rows[0].1.len() };
        let places = rows.iter().flat_map(|(line, row)| row.iter().map(|it| place(line, it)));
        let places: Vec<Location> = places.collect();
        let is_sheet = legend.is_open() && matches!(self.separator, Separator::Mark(_));
        if is_sheet && let Some((odd, why)) = dressed_integer(places.iter().map(Location::text)) {
            let cell = places.iter().find(|it| it.text() == odd).unwrap_or(&first);
            return Err(DataError::new(why)
                .at(cell.clone())
                .help("write an integer in digits alone"));
        }
        match self.ambiguity(size, &places, &first) {
            Some(error) => Err(error.help(SIZE_HELP)),
            None => legend.entry(&first, size, places),
        }
    }

    fn ambiguity(
        &self,
        size: Rectangle,
        cells: &[Location],
        first: &Location,
    ) -> Option<DataError> {
        let (Rectangle { height, width }, side) = (size, size.width.isqrt());
        if self.separator == Separator::Nothing {
            let is_folded = side * side == width
                && ((height == 1 && side >= 4) || (height != width && matches!(side, 9 | 16 | 25)));
            let message = format!("these {width} cells may be one row or a {side}x{side} grid");
            return is_folded.then(|| DataError::new(message).at(first.clone()));
        }
        let length = cells.first()?.text().len();
        let is_even = length > 1 && cells.iter().all(|cell| cell.text().len() == length);
        let is_group = |cell: &str| {
            if is_integer(cell) {
                return is_even && cell.starts_with('0') && width * length == height;
            }
            let is_decimal =
                cell.split_once('.').is_some_and(|(a, b)| is_integer(a) && is_integer(b));
            let has_blanks = cell.contains(['.', '_']) || (is_even && cell.contains("--"));
            cell.len() > 1 && has_blanks && !is_decimal && kind::of(cell) == kind::NUMERAL
        };
        let group = cells.iter().find(|cell| is_group(cell.text()))?;
        let message = format!("`{}` may be one cell or several", excerpt(group.text()));
        Some(DataError::new(message).at(group.clone()))
    }
}
