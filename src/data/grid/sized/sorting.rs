//! Decides what a line is, given the size of the grid.

use crate::base::{Location, Rectangle};
use crate::data::DataError;
use crate::data::fields::{
    Separator, has_word, is_bar, is_comment, is_glued_comment, is_hollow, is_integer, place, trim,
};
use crate::data::grid::legend::is_blank;
use crate::data::grid::line::{self, ends_field, is_near, wrong_length};
use crate::data::grid::title::{self, RowShape};
use crate::data::grid::{Entry, Legend, candidates};

/// A line longer than these allow is refused before it is cut into cells.
const MOST_BYTES_TO_A_CELL: usize = 64;
const MOST_BYTES_BESIDE: usize = 64 << 10;

pub(super) enum Kind {
    /// An empty line or a title.
    Break,
    Ruler,
    /// A row, or an attempt at one.
    Row(Row),
    /// A grid on one line, or an attempt at one.
    Whole(Entry),
}

#[derive(Clone)]
pub(super) struct Row {
    pub line: Location,
    pub separator: Separator,
    pub count: usize,
    /// Whether it has the right number of cells, empty fields at its ends aside.
    pub fits: bool,
    /// Whether it may be spacing or a ruler as well as a row of blanks.
    pub is_hollow: bool,
}

impl Row {
    pub(super) fn cells(&self) -> Vec<&str> {
        self.separator.split(self.line.text())
    }
}

pub(super) struct Sorter<'a> {
    pub size: Rectangle,
    pub legend: &'a Legend,
    pub skips_titles: bool,
}

type Reading<'a> = (Separator, Vec<&'a str>);

impl Sorter<'_> {
    pub(super) fn sort(&self, line: &Location) -> Kind {
        let (text, width, area) = (line.text(), self.size.width, self.size.area());
        let row = |(separator, cells): &Reading, fits, hollow| {
            let (line, separator, count) = (line.clone(), *separator, cells.len());
            Kind::Row(Row { line, separator, count, fits, is_hollow: hollow })
        };
        if line::is_empty(text) {
            return Kind::Break;
        }
        if text.len() > MOST_BYTES_BESIDE + MOST_BYTES_TO_A_CELL * area {
            return Kind::Whole(Err(DataError::new(
                "this line is far too long for a grid of this size",
            )
            .at(line.clone())));
        }
        let readings = self.readings(text);
        if is_hollow(text) {
            let is_row = readings[0].1.len() >= width;
            return if is_row { row(&readings[0], true, true) } else { Kind::Break };
        }
        if line::is_ruler(trim(text)) {
            return match line::dashes(text) {
                Some(count) if count == width => {
                    row(&(Separator::Nothing, Separator::Nothing.split(text)), true, true)
                }
                // No ruler over a grid is that much longer than its rows.
                Some(count) if count == area && area > 4 * width + 1 => {
                    self.whole(line, &Separator::Nothing.split(text))
                }
                _ => Kind::Ruler,
            };
        }
        let is_sound = |cells: &[&str]| cells.iter().all(|cell| self.legend.allows(cell));
        let fitting = |(_, cells): &&Reading| fits(cells, width);
        if self.skips_titles
            && title::is_padded(&readings[0].1)
            && !self.is_cell(readings[0].1[0], text)
            && (readings[0].1[0].contains(' ') || !self.legend.is_open())
        {
            return Kind::Break;
        }
        if let Some(reading) =
            readings.iter().filter(fitting).find(|it| is_sound(&it.1) || self.are_candidates(&it.1))
        {
            return row(reading, true, false);
        }
        if self.skips_titles && self.is_comment(text, &readings) {
            return Kind::Break;
        }
        if let Some(entry) = self.one_liner(line, &readings) {
            return entry;
        }
        let is_cell = |cell: &str| self.is_cell(cell, text);
        if self.skips_titles
            && (RowShape { separator: readings[0].0, width, is_cell: &is_cell }).is_title(text)
        {
            return Kind::Break;
        }
        match readings.iter().find(fitting) {
            Some(reading) => row(reading, true, false),
            None => Kind::Row(self.misfit(line)),
        }
    }

    /// The grid that stands whole on this line, or an attempt at one.
    fn one_liner(&self, line: &Location, readings: &[Reading]) -> Option<Kind> {
        let (text, area) = (line.text(), self.size.area());
        let fields = || {
            text.split(ends_field)
                .filter(|it| it.len() > self.size.width)
                .map(|it| Separator::Nothing.split(it))
        };
        let all = || readings.iter().map(|it| it.1.clone());
        if let Some(highest) = self.legend.highest_digit()
            && let Some(entry) = all()
                .chain(fields())
                .find_map(|it| candidates::read_marks(line, self.size, &it, highest))
        {
            return Some(Kind::Whole(entry));
        }
        // The larger part of a broken grid counts too, lest the solution beside it be taken.
        let is_grid = |cells: &Vec<&str>| match cells.len().abs_diff(area) <= area.div_ceil(10) {
            true => self.is_likely(cells),
            false => {
                (area.div_ceil(2).max(20)..area).contains(&cells.len())
                    && !self.legend.takes_any_letter()
                    && cells.iter().all(|it| self.legend.allows(it))
            }
        };
        // With the wrong mark for blanks, most cells are strays; but no title is one word of that length.
        let is_garbled = |cells: &Vec<&str>| {
            cells.len() == area && self.has_clue(cells) && !title::is_prose(&cells.concat())
        };
        let cells = (all().find(|it| it.len() == area && self.is_likely(it)))
            .or_else(|| fields().find(|it| is_grid(it) || is_garbled(it)))
            .or_else(|| fields().chain(all().take(1)).find(|it| self.is_other_grid(it)))?;
        Some(self.whole(line, &cells))
    }

    fn are_candidates(&self, cells: &[&str]) -> bool {
        let highest = self.legend.highest_digit();
        highest
            .is_some_and(|highest| cells.iter().all(|it| candidates::listed(it, highest).is_some()))
    }

    /// Whether a piece of this line is like a cell. Where any letter is one, those of words are not.
    fn is_cell(&self, cell: &str, line: &str) -> bool {
        let is_of_word = || {
            has_word(cell)
                || (cell.contains(char::is_lowercase)
                    && line.contains(|c: char| c == ' ' || c.is_uppercase()))
        };
        cell.is_empty()
            || (self.legend.allows(cell) && !(self.legend.takes_any_letter() && is_of_word()))
    }

    /// Whether a line is a comment, even if it holds a grid. Its mark may instead be a row's or a
    /// grid's first cell, or start an id such as `#12`.
    fn is_comment(&self, text: &str, readings: &[Reading]) -> bool {
        if !is_comment(text) {
            return false;
        }
        let (width, area) = (self.size.width, self.size.area());
        let first = trim(text).split(ends_field).next().unwrap_or_default();
        let is_id = first.strip_prefix('#').is_some_and(|it| is_integer(it) && it.len() < area / 2)
            && text.len() > area;
        let is_exact = |cells: &[&str]| {
            (cells.len() == width || cells.len() == area) && self.is_likely(&cells[1..])
        };
        let is_apart = !is_glued_comment(text);
        let may_be_short = self.legend.allows("#")
            && !title::is_remark(text)
            && !(is_apart && text.split(ends_field).any(|it| it.len() == area));
        let is_data = is_id
            || may_be_short
            || is_exact(&Separator::Nothing.split(first))
            || readings.iter().any(|it| is_exact(&it.1));
        !is_data || (title::is_remark(text) && self.legend.takes_any_letter())
    }

    /// A line as a row of the wrong length.
    pub(super) fn misfit(&self, line: &Location) -> Row {
        let own = Separator::of(line.text());
        let cells = own.split(line.text());
        let is_group = |it: &&&str| {
            it.len() > 1 && (it.contains('.') || (it.len() > 2 && !self.legend.allows(it)))
        };
        let is_grouped =
            own == Separator::Spaces && 2 * cells.iter().filter(is_group).count() > cells.len();
        let separator = if is_grouped { Separator::Nothing } else { own };
        let count = separator.split(line.text()).len();
        Row { line: line.clone(), separator, count, fits: false, is_hollow: false }
    }

    /// The ways to cut a line into cells, the plainest first.
    fn readings<'a>(&self, text: &'a str) -> Vec<Reading<'a>> {
        let own = Separator::of(text);
        let mut separators = vec![own];
        if text.contains('\t') {
            separators.extend([Separator::Mark('\t'), Separator::Spaces]);
        }
        if own == Separator::Nothing || text.contains(is_bar) {
            separators.push(Separator::Spaces);
        }
        // Where a value may take two characters, `1 2 10` is a cell short and not four cells.
        let groups = Separator::Spaces.split(text);
        let is_even = groups.iter().all(|it| it.chars().count() == groups[0].chars().count());
        if own != Separator::Nothing
            && !text.contains([',', ';'])
            && (is_even || self.legend.is_narrow())
        {
            separators.push(Separator::Nothing);
        }
        separators.into_iter().map(|it| (it, it.split(text))).collect()
    }

    /// Whether three in four of the filled cells could be this grid's.
    fn is_likely(&self, cells: &[&str]) -> bool {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let is_sound =
            |it: &&&str| self.legend.allows(it) || it.bytes().all(|b| b.is_ascii_digit());
        4 * filled.clone().filter(is_sound).count() >= 3 * filled.count()
    }

    fn has_clue(&self, cells: &[&str]) -> bool {
        cells.iter().any(|cell| !is_blank(cell) && self.legend.allows(cell))
    }

    /// Whether the cells are too many for a row, and seem to be a grid of the wrong size.
    fn is_other_grid(&self, cells: &[&str]) -> bool {
        let is_long =
            cells.len() > (2 * self.size.width).max(40) || is_near(cells.len(), self.size.area());
        let is_long = is_long && !is_near(cells.len(), self.size.width);
        let is_prose = || title::is_prose(&cells.concat());
        (side_of(cells).is_some() || (is_long && self.is_likely(cells))) && !is_prose()
    }

    fn whole(&self, line: &Location, cells: &[&str]) -> Kind {
        let location = place(line, trim(line.text()));
        Kind::Whole(match side_of(cells) {
            _ if cells.len() == self.size.area() => self.legend.entry(
                &location,
                self.size,
                cells.iter().map(|it| place(line, it)).collect(),
            ),
            Some(side) => {
                Err(DataError::wrong_size(Rectangle { height: side, width: side }, self.size)
                    .at(location))
            }
            None => Err(wrong_length("grid", line, cells, self.size.area())),
        })
    }
}

/// Whether there are `width` cells, or more with empty ones at the ends.
fn fits(cells: &[&str], width: usize) -> bool {
    let is_filled = |cell: &&str| !cell.is_empty();
    let ends = cells.iter().position(is_filled).zip(cells.iter().rposition(is_filled));
    cells.len() >= width && ends.is_none_or(|(first, last)| last - first < width)
}

/// The side of the square grid that these cells seem to be: it has no more symbols than rows.
fn side_of(cells: &[&str]) -> Option<usize> {
    let side = cells.len().isqrt();
    if side < 4 || side * side != cells.len() {
        return None;
    }
    let mut symbols: Vec<&str> =
        cells.iter().copied().filter(|it| !is_blank(it) && *it != "0").collect();
    let filled = symbols.len();
    symbols.sort_unstable();
    symbols.dedup();
    let is_low = |it: &&str| usize::from_str_radix(it, 36).is_ok_and(|number| number <= side);
    (symbols.len() <= side
        && if side < 9 { filled > 1 && symbols.iter().all(is_low) } else { true })
    .then_some(side)
}
