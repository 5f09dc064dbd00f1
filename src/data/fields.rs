//! Cutting a line into fields. Every piece is a slice of its source, and so knows its place.

use super::error::excerpt;
use crate::base::{Location, Value};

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
    pub fn of(line: &str) -> Self {
        let inner = trim(line);
        let mark = [';', ',', '\t'].into_iter().find(|&mark| {
            let line =
                if mark == '\t' && !inner.contains(' ') && inner.len() < 3 { line } else { inner };
            line.contains(mark) && split_unquoted(line, mark).nth(1).is_some()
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

    pub fn split(self, line: &str) -> Vec<&str> {
        let is_gap = |c| is_space(c) || is_bar(c);
        match self {
            Self::Mark(mark) => split_unquoted(line, mark)
                .filter(|field| !trim(field).starts_with(is_bar) || !field.chars().all(is_gap))
                .flat_map(|field| field.trim_matches(is_gap).split(is_bar))
                .map(unquoted)
                .collect(),
            Self::Spaces => line.split(is_gap).filter(|it| !it.is_empty()).map(unquoted).collect(),
            Self::Bars => trim(line).trim_matches(is_bar).split(is_bar).map(trim).collect(),
            Self::Nothing => unquoted(line).matches(|c| !is_gap(c)).collect(),
        }
    }
}

fn split_unquoted(line: &str, mark: char) -> impl Iterator<Item = &str> {
    let quotes_pair_up = line.matches('"').count().is_multiple_of(2);
    let mut is_quoted = false;
    line.split(move |c| {
        is_quoted ^= c == '"' && quotes_pair_up;
        c == mark && !is_quoted
    })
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

/// A field without the spaces and quotes around it.
pub(super) fn unquoted(field: &str) -> &str {
    let field = trim(field);
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, trim)
}

/// Whether a line has nothing but empty fields: a row of blanks, or a spreadsheet's spacing.
pub(super) fn is_hollow(line: &str) -> bool {
    line.chars().all(|c| is_space(c) || matches!(c, ',' | ';' | '"'))
}

/// Whether a line was put around the data by Markdown or by a spreadsheet.
pub(super) fn is_wrapping(line: &str) -> bool {
    let line = unquoted(line);
    line.starts_with("```") || line.strip_prefix("sep=").is_some_and(|mark| mark.len() <= 1)
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = trim(line).trim_start_matches('"');
    line.starts_with(['#', '%']) || line.starts_with("//")
}

/// A whole number without the `.0` that a spreadsheet may give it. Any other field is unchanged.
pub(super) fn without_zero_fraction(field: &str) -> &str {
    field.strip_suffix(".0").filter(|whole| is_integer(whole)).unwrap_or(field)
}

/// Whether three letters stand together somewhere in the text.
pub(super) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().nth(2).is_some())
}

pub(super) fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Among integers, a field that is one in another notation: `1,200`, `1E+03`, `(3)`.
pub(super) fn garbled_integer<'a>(
    mut fields: impl Iterator<Item = &'a str> + Clone,
) -> Option<(&'a str, String)> {
    let is_numeral = |it: &str| {
        it.contains(char::is_numeric)
            && it.chars().all(|c| c.is_numeric() || "+-−.,()E".contains(c))
            && !it.starts_with('E')
    };
    let are_numbers = fields.clone().all(is_numeral) && fields.clone().any(is_integer);
    let odd = fields.find(|it| !is_integer(it)).filter(|_| are_numbers)?;
    Some((odd, format!("`{}` stands among integers, but is not written as one", excerpt(odd))))
}

/// An integer if the field reads as one, else a text.
pub(super) fn value_of(field: &str) -> Result<Value, String> {
    if is_integer(field) {
        let number = field.parse::<i64>().or_else(|_| field.replace('−', "-").parse());
        number.map(Value::from).map_err(|_| format!("`{}` does not fit 64 bits", excerpt(field)))
    } else if field.contains(char::REPLACEMENT_CHARACTER) {
        Err("this is not UTF-8 text; save the file as UTF-8".into())
    } else {
        Ok(Value::text(field))
    }
}

/// The place of `piece`, which is a slice of the same source as `near`.
pub(super) fn place(near: &Location, piece: &str) -> Location {
    let start = piece.as_ptr() as usize - near.source.text.as_ptr() as usize;
    Location { source: near.source.clone(), bytes: start..start + piece.len() }
}

/// The item that occurs most often; of several, the one that comes first.
pub(super) fn commonest<T: Copy + Ord>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut sorted: Vec<(T, usize)> = items.into_iter().zip(0..).collect();
    sorted.sort_unstable();
    let runs = sorted.chunk_by(|a, b| a.0 == b.0);
    runs.max_by_key(|run| (run.len(), std::cmp::Reverse(run[0].1))).map(|run| run[0].0)
}
