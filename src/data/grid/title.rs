//! Telling a title, a header or a comment from a row with a slip in it.
//!
//! A line is skipped only if it is far from a row however it is cut into cells. Any other is read
//! as a row, and so is data or an error at its place.

use crate::base::Diagnostic;
use crate::data::fields::{
    Separator, has_word, is_comment, is_glued_comment, is_integer, is_space, trim, unquoted, words,
};

/// What the rows of a grid are like.
pub(super) struct RowShape<'a> {
    pub separator: Separator,
    pub width: usize,
    pub is_cell: &'a dyn Fn(&str) -> bool,
}

/// How far a line is from a row, cut in one way.
struct Distance {
    count: usize,
    filled: usize,
    strays: usize,
    /// The strays, and the cells too many or too few.
    slips: usize,
}

impl Distance {
    /// Whether three in four of the filled cells could be this grid's.
    fn is_likely(&self) -> bool {
        4 * self.strays <= self.filled
    }
}

impl RowShape<'_> {
    fn distance(&self, cells: &[&str]) -> Distance {
        let strays = cells.iter().filter(|it| !(self.is_cell)(it)).count();
        let filled = cells.iter().filter(|it| !it.is_empty()).count();
        Distance {
            count: cells.len(),
            filled,
            strays,
            slips: strays + cells.len().abs_diff(self.width),
        }
    }

    pub(super) fn is_title(&self, line: &str) -> bool {
        let cells = self.separator.split(line);
        let is_glued = is_glued_comment(line);
        if is_comment(line)
            && !(is_glued && matches!(self.separator, Separator::Mark(mark) if line.contains(mark)))
        {
            return !self.is_marked_row(line, &cells);
        }
        if is_padded(&cells) && !(self.is_cell)(cells[0]) && trim(cells[0]).contains(' ') {
            return true;
        }
        if cells.len() == self.width && are_labels(&cells) {
            return 2 * self.distance(&cells).strays > cells.len();
        }
        if is_size(line) {
            return cells.len() != self.width && self.distance(&cells).slips > 1;
        }
        (is_in_words(line) || is_short_title(trim(line))) && !self.is_nearly_a_row(line, &cells)
    }

    /// Whether a line that starts as a comment does may be a row.
    fn is_marked_row(&self, line: &str, cells: &[&str]) -> bool {
        let distance = self.distance(cells);
        let starts_with_cell = (self.is_cell)(trim(line).get(..1).unwrap_or_default());
        let is_likely = |cells: &[&str]| self.distance(cells).is_likely();
        match is_remark(line) {
            true => distance.count == self.width && distance.slips <= 1,
            false if starts_with_cell => {
                distance.slips <= 1
                    || is_likely(cells)
                    || is_likely(&words(line).collect::<Vec<_>>())
                    || (!has_word(line) && !trim(line).contains(' '))
            }
            false => {
                distance.count > 1
                    && distance.slips <= 2
                    && distance.count.abs_diff(self.width) <= 1
            }
        }
    }

    fn is_nearly_a_row(&self, line: &str, cells: &[&str]) -> bool {
        let is_near = |it: &Distance| it.slips <= (self.width / 2).max(1);
        let is_solid = !trim(line).contains(is_space);
        let own = self.distance(cells);
        let is_of_strays = match self.separator {
            Separator::Nothing => own.count == self.width && is_solid && !is_prose(line),
            _ => cells.contains(&"."),
        };
        if is_near(&own)
            || is_of_strays
            || (own.is_likely() && (is_solid || self.separator != Separator::Nothing))
        {
            return true;
        }
        // The row may have the wrong separator, or none.
        let pieces: Vec<&str> = words(line).collect();
        let (spaced, has_mark) =
            (self.distance(&pieces), pieces.iter().any(|it| !has_word(it) && (self.is_cell)(it)));
        (is_near(&spaced) && (spaced.count == self.width || has_mark))
            || (is_solid && self.distance(&Separator::Nothing.split(line)).is_likely())
    }
}

/// Whether it has a word, or is nothing but several short ones.
pub(super) fn is_in_words(line: &str) -> bool {
    let is_short_word = |it: &str| it.len() > 1 && it.chars().all(char::is_alphabetic);
    has_word(line) || (trim(line).contains(' ') && line.split_whitespace().all(is_short_word))
}

/// `7x7`.
fn is_size(line: &str) -> bool {
    line.split_once(['x', '×'])
        .is_some_and(|(a, b)| [a, b].into_iter().map(trim).all(|it| it.len() < 4 && is_integer(it)))
}

/// `Q1` or `No. 5`.
fn is_short_title(line: &str) -> bool {
    let number = line.trim_start_matches(char::is_alphabetic);
    number.len() < line.len()
        && number.len() < 7
        && is_integer(trim(number.trim_start_matches('.')))
}

/// `a b c` or `c1 c2 c3`, as columns are headed.
fn are_labels(cells: &[&str]) -> bool {
    let initial = |cell: &str| cell.chars().next().filter(|c| c.is_alphabetic()).map(u32::from);
    let follows = |pair: &[&str]| {
        pair[0] != pair[1]
            && initial(pair[0]).zip(initial(pair[1])).is_some_and(|(a, b)| b == a || b == a + 1)
    };
    cells.len() > 1 && cells.windows(2).all(follows)
}

/// Whether the cells are words in a spreadsheet's first column, with nothing beside them.
pub(super) fn is_padded(cells: &[&str]) -> bool {
    matches!(cells, [first, rest @ ..] if !rest.is_empty() && has_word(first) && rest.iter().all(|it| it.is_empty()))
}

/// Whether it is a comment in words, and so unlike a row that starts with a wall.
pub(super) fn is_remark(line: &str) -> bool {
    let is_word = |token: &str| token.chars().filter(|c| c.is_alphabetic()).nth(1).is_some();
    is_comment(line)
        && trim(line).contains(' ')
        && words(line).any(is_word)
        && !words(line).any(|it| it == ".")
}

/// Whether it has a capitalised word.
pub(super) fn is_prose(line: &str) -> bool {
    let is_lower =
        |rest: &str| rest.chars().nth(1).is_some() && rest.chars().all(char::is_lowercase);
    line.split(|c: char| !c.is_alphabetic())
        .any(|word| word.strip_prefix(char::is_uppercase).is_some_and(is_lower))
}

/// Adds the other reading to an error in a line that may have been meant as no row.
pub(super) fn with_other_reading(error: Diagnostic) -> Diagnostic {
    let line = error.location.as_ref().map_or("", |it| unquoted(&it.source.text[it.whole_lines()]));
    if error.helps.iter().any(|it| it.contains("title"))
        || line.contains(char::REPLACEMENT_CHARACTER)
        || !(has_word(line) || is_comment(line))
    {
        return error;
    }
    error.help("this line is read as cells; if it is a title or a comment, start it with `// `")
}
