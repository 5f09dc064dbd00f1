//! What can be told of a line by itself.

use crate::base::Location;
use crate::base::text::counted;
use crate::data::DataError;
use crate::data::fields::{is_bar, is_space, is_wrapping, place, trim};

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

/// What may stand between a one-line grid and the other fields on its line.
pub(super) fn ends_field(c: char) -> bool {
    is_space(c) || matches!(c, ',' | ';' | ':' | '|' | '"' | '\'' | '=')
}
