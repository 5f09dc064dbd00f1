//! Decides what a line is, given the size of the grid.

use crate::base::{Location, Rectangle};
use crate::data::DataError;
use crate::data::fields::{Separator, is_bar, is_comment, is_hollow, place, trim};
use crate::data::grid::legend::is_blank;
use crate::data::grid::line::{self, ends_field, is_near, wrong_length};
use crate::data::grid::{Entry, Legend};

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
    pub fn cells(&self) -> Vec<&str> {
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
    pub fn sort(&self, line: &Location) -> Kind {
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
        let is_padded_title = self.skips_titles && line::is_padded_title(&readings[0].1);
        if let Some(reading) = readings.iter().filter(fitting).find(|it| is_sound(&it.1))
            && !is_padded_title
        {
            return row(reading, true, false);
        }
        let fields = || {
            text.split(ends_field)
                .filter(|it| it.len() > width)
                .map(|it| Separator::Nothing.split(it))
        };
        let is_grid = |cells: &Vec<&str>| {
            cells.len().abs_diff(area) <= area.div_ceil(10) && self.is_likely(cells)
        };
        let spread =
            readings.iter().map(|it| &it.1).find(|it| it.len() == area && self.is_likely(it));
        if let Some(cells) = spread.cloned().or_else(|| fields().find(is_grid)) {
            return self.whole(line, &cells);
        }
        if let Some(cells) =
            fields().chain([readings[0].1.clone()]).find(|it| self.is_other_grid(it))
        {
            return self.whole(line, &cells);
        }
        // With the wrong mark for blanks, most cells are strays; but no title is one word of that length.
        let is_garbled = |cells: &Vec<&str>| {
            cells.len() == area && self.has_clue(cells) && !line::is_prose(&cells.concat())
        };
        if let Some(cells) = fields().find(is_garbled) {
            return self.whole(line, &cells);
        }
        if self.skips_titles && (is_padded_title || self.is_title(text, &readings)) {
            return Kind::Break;
        }
        match readings.iter().find(fitting) {
            Some(reading) => row(reading, true, false),
            None => Kind::Row(self.misfit(line)),
        }
    }

    /// A line as a row of the wrong length.
    pub fn misfit(&self, line: &Location) -> Row {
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
        let is_prose = || line::is_prose(&cells.concat());
        (side_of(cells).is_some() || (is_long && self.is_likely(cells))) && !is_prose()
    }

    fn is_title(&self, text: &str, readings: &[Reading]) -> bool {
        if is_comment(text) && !self.legend.allows("#") {
            return !readings.iter().any(|(_, cells)| {
                cells.len() == self.size.width && cells[1..].iter().all(|it| self.legend.allows(it))
            });
        }
        // Where any letter may be a cell, only the look of a phrase tells a title.
        if self.legend.is_open() || self.legend.has_letters() {
            if line::is_prose(text) {
                return true;
            }
            if text.contains('.') && !is_comment(text) {
                return false;
            }
        }
        let nearly = |(_, cells): &Reading| {
            (is_near(cells.len(), self.size.width) && self.is_likely(cells))
                || (cells.len() == self.size.width && self.has_clue(cells) && !line::is_prose(text))
        };
        line::has_words(text) && !readings.iter().any(nearly)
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
