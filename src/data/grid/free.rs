//! Grids of no declared size. Empty lines separate them, and most of a grid's lines set its form.

use std::collections::VecDeque;
use std::mem::take;

use super::line::{self, is_near, wrong_length};
use super::margins::MARGIN_HELP;
use super::{Entry, Legend};
use crate::base::limits::{ENTRY_SIZE, LIST_SIZE};
use crate::base::{Location, Rectangle};
use crate::data::error::{DataError, excerpt};
use crate::data::fields::{Separator, commonest, has_word, is_hollow, is_integer, place, trim};

const SIZE_HELP: &str = "put a space between any two cells and each row on its own line, or declare the size: `grid[9, 9]`";

/// The one grid on these lines, if there is any. No line is skipped as a title.
pub(super) fn read_one(lines: Vec<Location>, legend: &Legend) -> Option<Entry> {
    let lines: Vec<&Location> = lines.iter().collect();
    Form::of(&lines, false)?.read(&lines, legend)
}

#[derive(Default)]
pub(super) struct Gatherer {
    paragraph: Vec<Location>,
    /// What the paragraph costs to keep, in bytes. Past the limit the rest of it is dropped.
    weight: usize,
}

impl Gatherer {
    pub fn push(&mut self, line: &Location, legend: &Legend, out: &mut VecDeque<Entry>) {
        if line::is_empty(line.text()) {
            return self.finish(legend, out);
        }
        if self.weight <= ENTRY_SIZE.most {
            self.weight += line.text().len() + size_of::<Location>();
            self.paragraph.push(line.clone());
            if let Err(why) = ENTRY_SIZE.check(self.weight) {
                let first = take(&mut self.paragraph).swap_remove(0);
                out.push_back(Err(DataError::new(why)
                    .at(first)
                    .help("empty lines separate grids of no declared size")));
            }
        }
    }

    pub fn finish(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        let paragraph = take(self).paragraph;
        let lines: Vec<&Location> = paragraph.iter().collect();
        let Some(form) = Form::of(&lines, true).filter(|_| !is_heading(&lines, legend)) else {
            return;
        };
        let is_title = |line: &&Location| form.is_title(line.text(), legend);
        let parts: Vec<&[&Location]> =
            lines.split(is_title).filter(|part| !part.is_empty()).collect();
        // A title over each of several like parts heads a grid; any other is a remark within one.
        if is_title(&lines[0])
            && parts.iter().all(|part| part.len() == parts[0].len() && part.len() > 1)
        {
            out.extend(parts.iter().filter_map(|part| form.read(part, legend)));
        } else {
            out.extend(form.read(&parts.concat(), legend));
        }
    }
}

/// Whether a paragraph is all words, and no grid of them.
fn is_heading(lines: &[&Location], legend: &Legend) -> bool {
    let texts = || {
        lines
            .iter()
            .map(|line| trim(line.text()))
            .filter(|it| !line::is_ruler(it) && !is_hollow(it))
    };
    let cells = |text| Separator::of(text).split(text);
    let is_alone = texts().nth(1).is_none();
    let is_ragged = texts().zip(texts().skip(1)).any(|(a, b)| cells(a).len() != cells(b).len());
    let is_stray =
        |text| 2 * cells(text).iter().filter(|it| legend.allows(it)).count() < cells(text).len();
    let is_phrase =
        |text| line::is_prose(text) || (has_word(text) && (text.contains(' ') || is_alone));
    texts().all(|text| {
        let is_odd = is_ragged || is_alone || is_stray(text);
        line::is_remark(text) || (is_odd && is_phrase(text) && !cells(text).contains(&"."))
    })
}

/// How the rows of one grid are written.
struct Form {
    separator: Separator,
    width: usize,
    uses_dashes: bool,
    /// Whether some cell is a word.
    has_words: bool,
    /// The [`class`]es of the characters in its rows.
    classes: Vec<char>,
}

/// A stand-in for all characters that are alike as cells.
fn class(c: char) -> char {
    match c {
        _ if c.is_lowercase() => 'a',
        _ if c.is_alphabetic() => 'A',
        '0'..='9' | '.' | '_' | '-' => '0',
        _ => '#',
    }
}

impl Form {
    fn of(lines: &[&Location], has_titles: bool) -> Option<Self> {
        let texts = lines.iter().map(|line| line.text());
        let mut voters: Vec<&str> =
            texts.clone().filter(|it| !line::is_ruler(trim(it)) && !is_hollow(it)).collect();
        if has_titles {
            for is_doubtful in
                [line::is_remark, line::is_prose, |it: &str| it.contains(' ') && has_word(it)]
            {
                if !voters.iter().all(|it| is_doubtful(it)) {
                    voters.retain(|it| !is_doubtful(it));
                }
            }
        }
        if voters.is_empty() {
            voters = texts.filter(|it| it.contains([',', ';', '\t']) && is_hollow(it)).collect();
        }
        let separators = || voters.iter().map(|text| Separator::of(text));
        let separator = match commonest(separators())? {
            _ if separators().any(|it| it == Separator::Bars) => Separator::Bars,
            separator => separator,
        };
        let width = commonest(voters.iter().map(|text| separator.split(text).len()))
            .filter(|it| *it > 0)?;
        let rows =
            voters.iter().map(|text| separator.split(text)).filter(|cells| cells.len() == width);
        let (mut uses_dashes, mut classes) = (false, Vec::new());
        for cell in rows.flatten() {
            uses_dashes |= cell == "-";
            for class in cell.chars().map(class) {
                if !classes.contains(&class) {
                    classes.push(class);
                }
            }
        }
        let has_words = lines.iter().map(|line| separator.split(line.text())).any(|cells| {
            cells.len() == width && cells.iter().any(|cell| has_word(cell) && !cell.contains(' '))
        });
        Some(Self { separator, width, uses_dashes, has_words, classes })
    }

    fn is_title(&self, text: &str, legend: &Legend) -> bool {
        let cells = self.separator.split(text);
        if line::is_remark(text) || line::is_padded_title(&cells) {
            return true;
        }
        let is_unlike_rows = |c: char| !self.classes.contains(&class(c));
        let is_stray = |cell: &&&str| match legend.is_open() {
            true if has_word(cell) => !self.has_words,
            true => cell.contains(is_unlike_rows),
            false => !legend.allows(cell),
        };
        let strays = cells.iter().filter(is_stray).count();
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        if cells.len() == self.width {
            return !legend.is_open() && line::has_words(text) && 2 * strays > filled;
        }
        let is_nearly_a_row = if self.separator == Separator::Nothing && line::is_prose(text) {
            strays == 0 && !trim(text).contains(' ')
        } else {
            let is_close = is_near(cells.len(), self.width) && 3 * strays <= filled;
            is_close || (strays == 0 && !(self.has_words && line::is_prose(text)))
        };
        line::has_words(text) && !is_nearly_a_row
    }

    fn is_row(&self, text: &str) -> bool {
        if line::is_ruler(trim(text)) {
            return self.uses_dashes
                && self.separator == Separator::Nothing
                && line::dashes(text) == Some(self.width);
        }
        !is_hollow(text) || matches!(self.separator, Separator::Mark(mark) if text.contains(mark))
    }

    fn read(&self, lines: &[&Location], legend: &Legend) -> Option<Entry> {
        let lines: Vec<&Location> =
            lines.iter().copied().filter(|line| self.is_row(line.text())).collect();
        let first = place(lines.first()?, trim(lines[0].text()));
        Some(self.grid(&lines, first, legend))
    }

    fn grid(&self, lines: &[&Location], first: Location, legend: &Legend) -> Entry {
        let area = lines.len().saturating_mul(self.width);
        LIST_SIZE.check(area).map_err(|why| DataError::new(why).at(first.clone()))?;
        let mut rows: Vec<Row> =
            lines.iter().map(|line| (*line, self.separator.split(line.text()))).collect();
        if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != self.width) {
            return Err(wrong_length("row", line, cells, self.width));
        }
        drop_margins(&mut rows, legend).map_err(|error| error.at(first.clone()))?;
        let size = Rectangle { height: rows.len(), width: rows[0].1.len() };
        let places = rows.iter().flat_map(|(line, row)| row.iter().map(|it| place(line, it)));
        let places: Vec<Location> = places.collect();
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
            cell.len() > 1 && has_blanks && !is_decimal && cell.chars().all(|c| class(c) == '0')
        };
        let group = cells.iter().find(|cell| is_group(cell.text()))?;
        let message = format!("`{}` may be one cell or several", excerpt(group.text()));
        Some(DataError::new(message).at(group.clone()))
    }
}

/// A line and its cells.
type Row<'a> = (&'a Location, Vec<&'a str>);

/// Removes the rows and the outer columns of empty fields, if the blank cells have a mark.
///
/// If they have none, those are blank cells, unless they are all that keeps the grid from being square.
fn drop_margins(rows: &mut Vec<Row>, legend: &Legend) -> Result<(), DataError> {
    let (height, width) = (rows.len(), rows[0].1.len());
    let is_filled = |(_, cells): &Row| cells.iter().any(|cell| !cell.is_empty());
    let is_used = |column: &usize| rows.iter().any(|(_, cells)| !cells[*column].is_empty());
    let (Some(left), Some(right)) = ((0..width).find(is_used), (0..width).rfind(is_used)) else {
        return Ok(());
    };
    let inner =
        || rows.iter().filter(|row| is_filled(row)).flat_map(|(_, cells)| &cells[left..=right]);
    if inner().any(|cell| legend.is_blank_mark(cell)) && inner().all(|cell| !cell.is_empty()) {
        rows.retain(is_filled);
        rows.iter_mut().for_each(|(_, cells)| *cells = cells[left..=right].to_vec());
        return Ok(());
    }
    let [top, bottom] = [rows.iter().position(is_filled), rows.iter().rposition(is_filled)]
        .map(Option::unwrap_or_default);
    let (side, inner_side) =
        (height.min(width), if height > width { bottom - top } else { right - left } + 1);
    if height == width || inner_side != side || side < 4 {
        return Ok(());
    }
    Err(DataError::new(format!(
        "this grid may be {height}x{width}, or {side}x{side} with a margin"
    ))
    .help(MARGIN_HELP))
}
