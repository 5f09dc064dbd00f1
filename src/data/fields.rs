//! Cutting a line into fields. Every piece is a slice of its source, and so knows its place.

use std::borrow::Cow;

use super::error::excerpt;
use super::quoting::split_unquoted;
use crate::base::{Diagnostic, Location, Value};

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Separator {
    /// A tab, a semicolon or a comma. A field may be empty, or stand in quotes.
    Mark(char),
    Spaces,
    /// A table with a bar between any two cells, so that a cell may be empty.
    Bars,
    /// Each character is a cell.
    Nothing,
}

impl Separator {
    /// The separator that a line seems to use.
    pub(super) fn of(line: &str) -> Self {
        let inner = trim(line);
        let mark = [';', ',', '\t'].into_iter().find(|&mark| {
            let line =
                if mark == '\t' && !inner.contains(' ') && inner.len() < 3 { line } else { inner };
            line.contains(mark) && split_unquoted(line, mark).len() > 1
        });
        match mark {
            Some(mark) => Self::Mark(mark),
            None if inner.split(is_bar).any(|it| !it.is_empty() && trim(it).is_empty()) => {
                Self::Bars
            }
            None if inner.contains(is_space) => Self::Spaces,
            None => Self::Nothing,
        }
    }

    /// The cells of a row. Bars are decoration, outside quotes.
    pub(super) fn split(self, line: &str) -> Vec<&str> {
        let is_gap = |c| is_space(c) || is_bar(c);
        let mut cells = Vec::new();
        match self {
            Self::Mark(_) | Self::Spaces => {
                for field in self.fields(line) {
                    let inner = field.trim_matches(is_gap);
                    if is_quoted(inner) {
                        cells.push(unquoted(inner));
                    } else if !inner.is_empty() || field.is_empty() {
                        cells.extend(inner.split(is_bar).map(unquoted));
                    }
                }
            }
            Self::Bars => cells.extend(self.fields(line)),
            Self::Nothing => cells.extend(unquoted(line).matches(|c| !is_gap(c))),
        }
        cells
    }

    /// The fields of a record, still in their quotes.
    pub(super) fn fields(self, line: &str) -> Vec<&str> {
        match self {
            Self::Mark(mark) => split_unquoted(line, mark).into_iter().map(trim).collect(),
            Self::Bars => trim(line).trim_matches(is_bar).split(is_bar).map(trim).collect(),
            Self::Spaces | Self::Nothing => split_unquoted(line, ' ')
                .into_iter()
                .flat_map(|it| it.split(move |c| (is_space(c) || is_bar(c)) && !is_quoted(it)))
                .filter(|it| !it.is_empty())
                .collect(),
        }
    }
}

/// The pieces of a line between spaces, commas, semicolons and quotes, for formats with no texts.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c| is_space(c) || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty())
}

/// White space, and the invisible marks that joined or pasted files carry.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(super) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(super) fn is_quoted(field: &str) -> bool {
    field.len() > 1 && field.starts_with('"') && field.ends_with('"')
}

/// What a field says: within quotes, a doubled quote stands for one.
pub(super) fn text_of(field: &str) -> Cow<'_, str> {
    match unquoted(field) {
        inner if is_quoted(field) && inner.contains('"') => inner.replace("\"\"", "\"").into(),
        inner => inner.into(),
    }
}

/// A field without the spaces and quotes around it.
pub(super) fn unquoted(field: &str) -> &str {
    let field = trim(field);
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, trim)
}

/// Whether a line has nothing but empty fields: a row of blanks, or a spreadsheet's spacing.
pub(super) fn is_hollow(line: &str) -> bool {
    words(line).next().is_none() && line.matches('"').count().is_multiple_of(2)
}

/// Whether a line was put around the data by Markdown or by a spreadsheet.
pub(super) fn is_wrapping(line: &str) -> bool {
    let line = unquoted(line);
    line.starts_with("```") || line.strip_prefix("sep=").is_some_and(|mark| mark.len() <= 1)
}

/// What follows the `#`, `%` or `//` that starts a line.
pub(super) fn after_comment_mark(line: &str) -> Option<&str> {
    let line = trim(line);
    line.strip_prefix(['#', '%']).or_else(|| line.strip_prefix("//"))
}

/// Whether no space follows a comment's mark, so that it may as well start a name: `#2 pencil`.
pub(super) fn is_glued_comment(line: &str) -> bool {
    after_comment_mark(line).is_some_and(|rest| !rest.starts_with(is_space))
}

/// Whether a line starts as a comment does. A spreadsheet puts a comment with a comma in quotes.
pub(super) fn is_comment(line: &str) -> bool {
    let quoted = trim(line).strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    let is_one_field = |(inner, rest): &(&str, &str)| {
        is_hollow(rest) && !inner.trim_end_matches(['"', ',', ';', '\t']).contains('"')
    };
    after_comment_mark(quoted.filter(is_one_field).map_or(line, |(inner, _)| inner)).is_some()
}

/// A whole number without the `.0` that a spreadsheet may give it. Any other field is unchanged.
pub(super) fn without_zero_fraction(field: &str) -> &str {
    field.strip_suffix(".0").filter(|whole| is_integer(whole)).unwrap_or(field)
}

/// Whether three letters stand together somewhere in the text, or two of a script without case.
pub(super) fn has_word(text: &str) -> bool {
    let weight = |c: char| if c.is_lowercase() || c.is_uppercase() { 1 } else { 2 };
    text.split(|c: char| !c.is_alphabetic())
        .any(|run| run.chars().take(3).map(weight).sum::<u8>() > 2)
}

pub(super) fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Among integers, a field that is one in another notation or with a slip: `1,200`, `1E+03`, `1O`.
pub(super) fn garbled_integer<'a>(
    mut fields: impl Iterator<Item = &'a str> + Clone,
) -> Option<(&'a str, String)> {
    let is_numeral = |it: &str| {
        it.contains(char::is_numeric)
            && it.chars().all(|c| c.is_numeric() || "+-−.,;:() EOl".contains(c))
            && !it.starts_with(['E', 'O', 'l'])
    };
    let are_numbers = fields.clone().all(is_numeral) && fields.clone().any(is_integer);
    let odd = fields.find(|it| !is_integer(it)).filter(|_| are_numbers)?;
    Some((odd, format!("`{}` stands among integers, but is not written as one", excerpt(odd))))
}

/// Among fields with no fractions, a whole number as a spreadsheet may dress it: `7.0`, `1,200`, `1E+03`.
pub(super) fn dressed_integer<'a>(
    mut fields: impl Iterator<Item = &'a str> + Clone,
) -> Option<(&'a str, String)> {
    let is_dressed = |field: &&str| {
        let groups = field.split_once([',', '.', '\u{a0}', '\u{202f}']);
        let has_thousands = |(high, low): (&str, &str)| {
            high.len() < 4 && high != "0" && low.len() == 3 && is_integer(high) && is_integer(low)
        };
        without_zero_fraction(field) != *field
            || groups.is_some_and(has_thousands)
            || (field.contains("E+") && field.parse::<f64>().is_ok())
            || (!field.is_empty() && field.chars().all(|c| ('０'..='９').contains(&c)))
    };
    let is_fraction =
        |field: &str| field.contains('.') && field.parse::<f64>().is_ok() && !is_dressed(&field);
    let odd = fields.clone().find(is_dressed).filter(|_| !fields.any(is_fraction))?;
    Some((odd, format!("`{}` may be a text, or an integer in another notation", excerpt(odd))))
}

/// An integer if the field reads as one, else a text.
pub(super) fn value_of(field: &str) -> Result<Value, String> {
    if is_integer(field) {
        let number = field.parse::<i64>().or_else(|_| field.replace('−', "-").parse());
        number.map(Value::from).map_err(|_| format!("`{}` does not fit 64 bits", excerpt(field)))
    } else {
        Ok(Value::text(field))
    }
}

/// The place of `piece`, which is a slice of the same source as `near`.
pub(super) fn place(near: &Location, piece: &str) -> Location {
    let start = piece.as_ptr() as usize - near.source.text.as_ptr() as usize;
    Location { source: near.source.clone(), bytes: start..start + piece.len() }
}

/// An error at `piece`, which is a slice of the same source as `near`.
pub(super) fn error_at(near: &Location, piece: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(place(near, piece))
}

/// The item that occurs most often; of several, the one that comes first.
pub(super) fn commonest<T: Copy + Ord>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut sorted: Vec<(T, usize)> = items.into_iter().zip(0..).collect();
    sorted.sort_unstable();
    let runs = sorted.chunk_by(|a, b| a.0 == b.0);
    runs.max_by_key(|run| (run.len(), std::cmp::Reverse(run[0].1))).map(|run| run[0].0)
}
