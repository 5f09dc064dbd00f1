//! Rows pasted from a program: `{1, 0, 4},` or `grid = [[1, 0], [0, 4]]`.

use super::fields::{after_comment_mark, is_hollow, is_quoted, is_space, trim, unquoted};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// Takes the brackets off a file's lines, one line after another.
pub(super) struct Brackets {
    /// Whether a bracket may also be a cell, so that it takes commas or `[[` to show an array.
    may_be_cells: bool,
    depth: usize,
}

impl Brackets {
    pub(super) fn new(may_be_cells: bool) -> Self {
        Self { may_be_cells, depth: 0 }
    }

    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// What the innermost brackets hold, with an empty piece where a list of rows ends.
    /// `None` unless there is only punctuation between them: nothing that could be data is left out.
    pub(super) fn rows<'a>(&mut self, line: &'a str) -> Option<Vec<&'a str>> {
        if !self.is_open() && !line.contains(OPENING) {
            return None;
        }
        let code = without_comment(without_head(trim(line)));
        let (opened, closed) = (code.matches(OPENING).count(), code.matches(CLOSING).count());
        let is_array = self.is_open() || code.starts_with("[[") || !trim(line).starts_with(code);
        let rows = match self.string_row(code) {
            Some(row) if closed > 0 => vec![row, &row[..0]],
            Some(row) => vec![row],
            None => {
                let rows = innermost(code)?;
                let mut filled = rows.iter().filter(|row| !row.is_empty());
                let is_row = |row: &&str| match row.find(',') {
                    Some(comma) => comma > 0,
                    None => is_array || (!self.may_be_cells && row.contains(is_space)),
                };
                let fits = match filled.clone().count() {
                    0 => self.is_open() || (closed == 0 && (is_array || matches!(code, "[" | "{"))),
                    count => {
                        let is_listed = count == 1 || is_array || opened > count;
                        filled.all(is_row) && (is_listed || !self.may_be_cells)
                    }
                };
                (fits && opened + closed > 0).then_some(rows)?
            }
        };
        self.depth = (self.depth + opened).saturating_sub(closed);
        Some(rows)
    }

    /// The row in a line such as `"1..4",` of a list of strings.
    fn string_row<'a>(&self, code: &'a str) -> Option<&'a str> {
        let is_after = |c| is_space(c) || CLOSING.contains(&c) || matches!(c, ',' | ';');
        let string = trim(code.trim_start_matches(OPENING)).trim_end_matches(is_after);
        let row = if is_quoted(string) { unquoted(string) } else { single_quoted(string)? };
        ((self.is_open() || code.starts_with(OPENING)) && !row.contains(['"', '\''])).then_some(row)
    }
}

/// What stands in single quotes, as Python and C write a text.
pub(super) fn single_quoted(field: &str) -> Option<&str> {
    field.strip_prefix('\'')?.strip_suffix('\'')
}

fn innermost(code: &str) -> Option<Vec<&str>> {
    let is_punctuation = |text: &str| is_hollow(text) && !text.contains('"');
    let (mut rows, mut start, mut is_inside) = (Vec::new(), 0, false);
    for (at, bracket) in code.match_indices(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
        let (before, opens) = (&code[start..at], bracket.starts_with(OPENING));
        if is_inside && !opens {
            rows.push(Some(trim(before)).filter(|row| !row.is_empty())?);
        } else if !is_punctuation(before) {
            return None;
        } else if !opens && rows.last() != Some(&"") {
            rows.push(&before[..0]);
        }
        (start, is_inside) = (at + 1, opens);
    }
    is_punctuation(&code[start..]).then_some(rows)
}

/// Without the `int grid[9][9] =` or `np.array` before the first bracket of an array.
fn without_head(line: &str) -> &str {
    let is_name = |text: &str, marks: &str| {
        text.len() <= 60
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
    };
    let value = line.split_once('=').filter(|(name, _)| is_name(name, " _[]<>:;,*&"));
    let value = value.map_or(line, |(_, value)| trim(value));
    let array = match value.find("([") {
        Some(at) if is_name(&value[..at], "._") => &value[at..],
        _ => value,
    };
    if array.starts_with(OPENING) { array } else { line }
}

fn without_comment(line: &str) -> &str {
    let ends = line.match_indices(CLOSING).map(|(at, _)| line.split_at(at + 1));
    let is_comment = |rest: &str| {
        let rest = rest.trim_start_matches([',', ';', ' ', '\t']);
        rest.starts_with(['#', '/'])
            && after_comment_mark(rest).is_some_and(|it| it.starts_with(' '))
    };
    { ends }.find(|(_, rest)| is_comment(rest)).map_or(line, |(code, _)| code)
}
