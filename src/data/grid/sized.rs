//! Gathers lines into grids of a declared size.
//!
//! Empty lines and titles end a *paragraph* of rows. Paragraphs join up while they fit in one
//! grid, so a grid may be drawn in bands, and one with a row missing spoils no other.

mod sorting;

use std::collections::VecDeque;
use std::mem::take;

use sorting::{Kind, Row, Sorter};

use super::line::wrong_length;
use super::margins::{self, MARGIN_HELP};
use super::{Entry, Legend, candidates};
use crate::base::limits::ENTRY_SIZE;
use crate::base::text::counted;
use crate::base::{Location, Rectangle};
use crate::data::DataError;
use crate::data::fields::{Separator, commonest, is_hollow, place, trim};

/// A longer paragraph is cut into grids before its end is seen.
const MOST_ROWS_AHEAD: usize = 4096;

/// The one grid on these lines, if there is any. No line is skipped as a title.
pub(super) fn read_one(lines: Vec<Location>, size: Rectangle, legend: &Legend) -> Option<Entry> {
    let sorter = Sorter { size, legend, skips_titles: false };
    let only = lines.len() == 1;
    let mut rows = Vec::new();
    for line in lines {
        match sorter.sort(&line) {
            Kind::Whole(entry) if only => return Some(entry),
            Kind::Whole(_) => rows.push(sorter.misfit(&line)),
            Kind::Row(row) => rows.push(row),
            Kind::Break | Kind::Ruler => {}
        }
    }
    drop_rulers(&mut rows, false, size);
    let kept = margins::rows_of_grids(&hollows(&rows), size.height.max(1));
    if let Some(kept) = kept.filter(|kept| kept.len() == size.height) {
        rows = kept.into_iter().map(|index| rows[index].clone()).collect();
    }
    (!rows.is_empty()).then(|| assemble(&rows, size, legend))
}

pub(super) struct Gatherer {
    size: Rectangle,
    /// Whole paragraphs that are too few rows for a grid.
    held: Vec<Row>,
    paragraph: Vec<Row>,
    /// Whether the last grid stood on one line.
    among_one_liners: bool,
    /// The bytes in the rows since the last were given out.
    weight: usize,
}

impl Gatherer {
    pub(super) fn new(size: Rectangle) -> Self {
        Self { size, held: Vec::new(), paragraph: Vec::new(), among_one_liners: false, weight: 0 }
    }

    /// Whether no earlier line still waits for the rest of its grid.
    pub(super) fn is_idle(&self) -> bool {
        self.held.is_empty() && self.paragraph.is_empty()
    }

    pub(super) fn note_one_liner(&mut self) {
        self.among_one_liners = true;
    }

    pub(super) fn push(&mut self, line: &Location, legend: &Legend, out: &mut VecDeque<Entry>) {
        match (Sorter { size: self.size, legend, skips_titles: true }).sort(line) {
            Kind::Ruler => {}
            Kind::Break => self.end_paragraph(legend, out),
            Kind::Whole(entry) => {
                self.note_one_liner();
                self.finish(legend, out);
                out.push_back(entry);
            }
            Kind::Row(row) => {
                self.weight += line.text().len();
                self.paragraph.push(row);
                if let Err(why) = ENTRY_SIZE.check(self.weight / 2) {
                    *self = Self::new(self.size);
                    return out.push_back(Err(DataError::new(why).at(line.clone())));
                }
                let is_heavy =
                    self.weight > ENTRY_SIZE.most && self.paragraph.len() >= self.size.height;
                if is_heavy || self.paragraph.len() >= MOST_ROWS_AHEAD.max(4 * self.size.height) {
                    let height = self.size.height.max(1);
                    drop_rulers(&mut self.paragraph, false, self.size);
                    let period = height + margins::gap(&hollows(&self.paragraph), height);
                    let rest = self.paragraph.split_off(self.paragraph.len() / period * period);
                    self.end_paragraph(legend, out);
                    self.paragraph = rest;
                }
            }
        }
    }

    pub(super) fn finish(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        self.end_paragraph(legend, out);
        self.release(legend, out);
    }

    fn end_paragraph(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        let mut rows = take(&mut self.paragraph);
        drop_rulers(&mut rows, uses_dashes(&self.held), self.size);
        let is_spacing = self.held.is_empty()
            && rows.iter().all(|row| row.is_hollow && row.count != self.size.width);
        if rows.is_empty() || is_spacing {
            return;
        }
        if self.held.len() + rows.len() > self.height_for(&rows) {
            self.release(legend, out);
        }
        self.held.append(&mut rows);
        if self.held.len() >= self.height_for(&self.held) {
            self.release(legend, out);
        }
    }

    /// How many rows the grid that has these should have. A square of another size stays in one piece.
    fn height_for(&self, rows: &[Row]) -> usize {
        let is_foreign = self.size.height == self.size.width && !rows.iter().any(|row| row.fits);
        if is_foreign { rows[0].count.min(MOST_ROWS_AHEAD) } else { self.size.height }
    }

    /// Gives out the held rows, as grids or as an error.
    fn release(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        let (rows, size) = (take(&mut self.held), self.size);
        self.weight = 0;
        if rows.iter().all(|row| row.is_hollow) && rows.len() != size.height {
            return;
        }
        if self.among_one_liners && 2 * rows.iter().filter(|row| row.fits).count() < size.height {
            let filled = rows.iter().filter(|row| !row.is_hollow);
            out.extend(
                filled.map(|row| Err(wrong_length("grid", &row.line, &row.cells(), size.area()))),
            );
            return;
        }
        self.among_one_liners = false;
        let height = size.height.max(1);
        match margins::rows_of_grids(&hollows(&rows), height)
            .filter(|_| rows.iter().any(|row| row.fits))
        {
            Some(kept) => out.extend(kept.chunks(height).map(|grid| {
                assemble(
                    &grid.iter().map(|&index| rows[index].clone()).collect::<Vec<_>>(),
                    size,
                    legend,
                )
            })),
            None => out.push_back(assemble(&rows, size, legend)),
        }
    }
}

fn hollows(rows: &[Row]) -> Vec<bool> {
    rows.iter().map(|row| row.is_hollow).collect()
}

fn uses_dashes(rows: &[Row]) -> bool {
    rows.iter().any(|row| !row.is_hollow && row.line.text().contains('-'))
}

/// Drops the rows of dashes unless `-` is the blank, and empty fields that are not the grid's kind.
fn drop_rulers(rows: &mut Vec<Row>, dashes_before: bool, size: Rectangle) {
    let filled = rows.iter().filter(|row| !row.is_hollow);
    let Some(separator) = commonest(filled.map(|row| row.separator)) else {
        let are_rows = dashes_before || rows.len() > 1 || size.height == 1;
        return rows.retain(|row| are_rows || is_hollow(row.line.text()));
    };
    let keeps_dashes = dashes_before || uses_dashes(rows);
    rows.retain(|row| match row.is_hollow {
        true if is_hollow(row.line.text()) => row.separator == separator,
        true => keeps_dashes,
        false => true,
    });
}

/// The grid of these rows, of which there is at least one.
fn assemble(rows: &[Row], size: Rectangle, legend: &Legend) -> Entry {
    let first = place(&rows[0].line, trim(rows[0].line.text()));
    let any_fits = rows.iter().any(|row| row.fits && !row.is_hollow);
    let voters = rows.iter().filter(|row| !any_fits || (row.fits && !row.is_hollow));
    let separator = commonest(voters.map(|row| row.separator)).unwrap_or(Separator::Nothing);
    let mut cells: Vec<Vec<&str>> =
        rows.iter().map(|row| separator.split(row.line.text())).collect();
    drop_margins(&mut cells, size.width);

    let width = cells[0].len();
    if cells.iter().all(|row| row.len() == width) && width != size.width {
        let seems = Rectangle { height: rows.len(), width };
        let error = DataError::wrong_size(seems, size).at(first);
        let has_margin = width > size.width
            && [0, width - 1].iter().any(|&at| cells.iter().all(|row| row[at].is_empty()));
        return Err(if has_margin { error.help(MARGIN_HELP) } else { error });
    }
    if let Some(odd) = cells.iter().position(|row| row.len() != size.width) {
        return Err(wrong_length("row", &rows[odd].line, &cells[odd], size.width));
    }
    if rows.len() != size.height {
        let found = counted(rows.len(), "row");
        let error =
            DataError::new(format!("this grid has {found}, but it must have {}", size.height));
        let error =
            DataError { seems: Some(Rectangle { height: rows.len(), width }), ..error.at(first) };
        let has_margin = rows.len() > size.height && rows.iter().any(|row| row.is_hollow);
        return Err(if has_margin { error.help(MARGIN_HELP) } else { error });
    }
    let places = rows
        .iter()
        .zip(&cells)
        .flat_map(|(row, cells)| cells.iter().map(|it| place(&row.line, it)));
    let places: Vec<Location> = places.collect();
    let listed =
        legend.highest_digit().and_then(|it| candidates::read_listed(&first, size, &places, it));
    listed.map_or_else(|| legend.entry(&first, size, places), Ok)
}

/// Removes the empty columns around a grid, if it is plain which they are.
fn drop_margins(rows: &mut [Vec<&str>], width: usize) {
    let count = rows[0].len();
    if count > width && rows.iter().all(|row| row.len() == count) {
        let hollow: Vec<bool> =
            (0..count).map(|at| rows.iter().all(|row| row[at].is_empty())).collect();
        if let Some(kept) = margins::window(&hollow, width) {
            rows.iter_mut().for_each(|row| *row = row[kept.clone()].to_vec());
        }
    }
}
