//! What can be told of a line by itself.

use crate::base::Location;
use crate::base::text::counted;
use crate::data::DataError;
use crate::data::fields::{has_word, is_bar, is_comment, is_space, is_wrapping, place, trim};

/// Whether there is nothing on it, not even the tabs between empty cells.
pub(super) fn is_empty(line: &str) -> bool {
    line.chars().all(|c| is_space(c) && c != '\t') || is_wrapping(line)
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

pub(super) fn is_ruler(line: &str) -> bool {
    let is_mark = |c| is_space(c) || is_box_drawing(c) || "-=+*|:',;".contains(c);
    let has_corner_dots =
        line.starts_with(".--") && line.ends_with("--.") && line.contains("--.--");
    line.chars().all(|c| is_mark(c) || (c == '.' && has_corner_dots))
        && ["--", "==", "─", "━", "═"].iter().any(|dashes| line.contains(dashes))
}

/// How many dashes a ruler has, if it could also be that many blank cells.
pub(super) fn dashes(ruler: &str) -> Option<usize> {
    ruler.chars().all(|c| c == '-' || is_bar(c) || is_space(c)).then(|| ruler.matches('-').count())
}

/// Whether it could be a title, a header or a comment.
pub(super) fn has_words(line: &str) -> bool {
    let letters = line.chars().filter(|c| c.is_alphabetic()).count();
    let marks = line.chars().filter(|&c| !is_space(c) && !matches!(c, ',' | ';' | '"')).count();
    (has_word(line) || (letters > 0 && 4 * letters >= marks)) && !has_blanks(line)
}

/// Whether it reads as a phrase: it has a capitalised word, or a word among others of other lengths.
pub(super) fn is_prose(line: &str) -> bool {
    let words = || line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_lower =
        |word: &str| word.chars().nth(1).is_some() && word.chars().all(char::is_lowercase);
    let is_capitalised = |word: &str| word.strip_prefix(char::is_uppercase).is_some_and(is_lower);
    let mut lengths = line.split_whitespace().map(|token| token.chars().count());
    let is_uneven = lengths.next().is_some_and(|first| lengths.any(|length| length != first));
    words().any(is_capitalised)
        || (is_uneven && words().any(|word| is_lower(word) && has_word(word)))
}

/// Whether it is a comment in words, and so no row that starts with a wall.
pub(super) fn is_remark(line: &str) -> bool {
    let is_word = |token: &str| token.chars().filter(|c| c.is_alphabetic()).nth(1).is_some();
    let tokens = || line.split(|c| is_space(c) || matches!(c, ',' | ';'));
    is_comment(line)
        && trim(line).contains(' ')
        && tokens().any(is_word)
        && !tokens().any(|it| it == ".")
}

/// Whether it has so many dots and so few marks of other kinds that it must be meant as cells.
fn has_blanks(line: &str) -> bool {
    let dots = line.matches('.').count();
    dots > 1
        && 5 * dots >= line.chars().filter(|c| c.is_alphanumeric()).count()
        && !is_prose(line)
        && !line.contains([':', '/'])
}

/// Whether a count is close enough to what is wanted to be a slip.
pub(super) fn is_near(count: usize, wanted: usize) -> bool {
    count.abs_diff(wanted) <= (wanted / 4).max(1)
}

/// The error for a line with the wrong number of cells. It marks those too many, or else the line.
pub(super) fn wrong_length(
    what: &str,
    line: &Location,
    cells: &[&str],
    wanted: usize,
) -> DataError {
    let mut location = place(line, trim(line.text()));
    if let (Some(first), Some(last)) = (cells.get(wanted).or(cells.first()), cells.last()) {
        location.bytes = place(line, first).bytes.start..place(line, last).bytes.end;
    }
    let found = counted(cells.len(), "cell");
    DataError::new(format!("this {what} has {found}, but it must have {wanted}")).at(location)
}

/// Whether the cells are a phrase in a spreadsheet's first column, with nothing beside it.
pub(super) fn is_padded_title(cells: &[&str]) -> bool {
    let [first, rest @ ..] = cells else { return false };
    !rest.is_empty()
        && rest.iter().all(|it| it.is_empty())
        && first.contains(' ')
        && is_prose(first)
}

/// What may stand between a one-line grid and the other fields on its line.
pub(super) fn ends_field(c: char) -> bool {
    is_space(c) || matches!(c, ',' | ';' | ':' | '|' | '"' | '\'' | '=')
}
