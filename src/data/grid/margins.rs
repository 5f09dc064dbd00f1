//! Telling a spreadsheet's empty margins and spacing from rows and columns of blank cells.
//!
//! A row or a column is *hollow* if it has only empty fields.

use std::ops::Range;

use super::Legend;
use crate::base::Location;
use crate::data::DataError;

pub(super) const MARGIN_HELP: &str = "empty fields may be blank cells or a margin; remove the margin, or write `.` in the blank cells";

/// The only stretch of this length that leaves out nothing but hollow ends.
pub(super) fn window(hollow: &[bool], length: usize) -> Option<Range<usize>> {
    let spare = hollow.len().checked_sub(length)?;
    let before = hollow.iter().take_while(|it| **it).count().min(spare);
    let after = hollow.iter().rev().take_while(|it| **it).count().min(spare);
    (before + after == spare || !hollow.contains(&false)).then_some(before..before + length)
}

/// How many hollow rows stand after each grid, where that is plain from two or more such gaps.
pub(super) fn gap(hollow: &[bool], height: usize) -> usize {
    let recurs = |gap: &usize| {
        hollow.len() > 2 * height + gap
            && hollow.chunks(height + gap).all(|rows| rows.iter().skip(height).all(|it| *it))
    };
    (1..=3).rev().find(recurs).unwrap_or(0)
}

/// The indices of the rows that make up whole grids, if there is just one likely choice.
pub(super) fn rows_of_grids(hollow: &[bool], height: usize) -> Option<Vec<usize>> {
    let all = 0..hollow.len();
    let filled: Vec<usize> = all.clone().filter(|&row| !hollow[row]).collect();
    let mut stretches = hollow.split(|it| *it).filter(|stretch| !stretch.is_empty());
    if !filled.is_empty() && (filled.len() == height || stretches.all(|it| it.len() % height == 0))
    {
        return Some(filled);
    }
    if let Some(rows) = window(hollow, height) {
        return Some(rows.collect());
    }
    let gaps = match gap(hollow, height) {
        0 if hollow.len() == 2 * height + 1 && hollow[height] => 1,
        gap => gap,
    };
    let rows: Vec<usize> = all.filter(|row| row % (height + gaps) < height).collect();
    rows.len().is_multiple_of(height).then_some(rows)
}

/// A line and its cells.
type Row<'a> = (&'a Location, Vec<&'a str>);

/// Removes the rows and the outer columns of empty fields, if the blank cells have a mark.
///
/// If they have none, those are blank cells, unless they are all that keeps the grid from being square.
pub(super) fn drop_margins(rows: &mut Vec<Row>, legend: &Legend) -> Result<(), DataError> {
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
