//! Grids that list what each cell may still hold. A cell with several candidates is a list.

use super::{Entry, GridEntry};
use crate::base::{Array, Location, Rectangle, Value};
use crate::data::DataError;
use crate::data::error::excerpt;
use crate::data::fields::place;

/// The digits of a cell such as `679`, in order. `.sdx` marks a digit that the player placed as `u5`.
pub(super) fn listed(cell: &str, highest: u8) -> Option<&[u8]> {
    let digits = cell.strip_prefix('u').filter(|it| it.len() == 1).unwrap_or(cell).as_bytes();
    let are_digits =
        !digits.is_empty() && digits.iter().all(|it| (b'1'..=b'0' + highest).contains(it));
    (are_digits && digits.is_sorted_by(|a, b| a < b)).then_some(digits)
}

/// The grid, if every cell lists its candidates. One long cell alone is more likely a slip.
pub(super) fn read_listed(
    first: &Location,
    size: Rectangle,
    places: &[Location],
    highest: u8,
) -> Option<GridEntry> {
    places.iter().filter(|it| it.text().len() > 1).nth(1)?;
    let cells = places.iter().map(|it| Some(listed(it.text(), highest)?.to_vec()));
    Some(entry(first, size, cells.collect::<Option<_>>()?, places.to_vec(), highest))
}

/// The grid, if these are `highest` marks to a cell: each digit in its own place, or a blank there.
pub(super) fn read_marks(
    line: &Location,
    size: Rectangle,
    marks: &[&str],
    highest: u8,
) -> Option<Entry> {
    let to_a_cell = usize::from(highest);
    if marks.len() != size.area() * to_a_cell {
        return None;
    }
    let digit = |at: usize| b'1' + (at % to_a_cell) as u8;
    let is_blank = |mark: &str| matches!(mark, "." | "0" | "-" | "_");
    let mut strays =
        (0..marks.len()).filter(|&at| !is_blank(marks[at]) && marks[at].as_bytes() != [digit(at)]);
    if let Some(at) = strays.next() {
        let message = format!(
            "`{}` stands in the place of the candidate {}",
            excerpt(marks[at]),
            char::from(digit(at))
        );
        let filled = marks.iter().filter(|it| !is_blank(it)).count();
        return (4 * strays.count() < filled)
            .then(|| Err(DataError::new(message).at(place(line, marks[at]))));
    }
    let cells = marks.chunks(to_a_cell);
    let digits = cells
        .clone()
        .map(|cell| cell.iter().filter(|it| !is_blank(it)).map(|it| it.as_bytes()[0]).collect());
    let places = cells.map(|cell| place(line, cell[0])).collect();
    Some(Ok(entry(line, size, digits.collect(), places, highest)))
}

fn entry(
    first: &Location,
    size: Rectangle,
    cells: Vec<Vec<u8>>,
    places: Vec<Location>,
    highest: u8,
) -> GridEntry {
    let number = |digit: &u8| Value::from(i64::from(digit - b'0'));
    let cell = |digits: &Vec<u8>| match &digits[..] {
        all if all.len() == usize::from(highest) => None,
        [only] => Some(number(only).loosened()),
        some => Some(Value::list(some.iter().map(number))),
    };
    GridEntry {
        value: Array::grid(size, cells.iter().map(cell)).into(),
        location: first.clone(),
        size,
        places,
    }
}

impl GridEntry {
    /// Whether some cell is a list of candidates.
    pub fn has_candidates(&self) -> bool {
        self.value
            .as_array()
            .is_some_and(|grid| grid.items().iter().any(|it| it.as_array().is_some()))
    }
}
