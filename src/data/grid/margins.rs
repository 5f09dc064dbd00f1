//! Telling a spreadsheet's empty margins and spacing from rows and columns of blank cells.
//!
//! Each function takes, for each row or column, whether it is *hollow*: has only empty fields.

use std::ops::Range;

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
