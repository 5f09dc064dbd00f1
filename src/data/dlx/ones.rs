//! A matrix as textbooks draw it: an option to a row, with a 1 in the column of each of its items.

use rustc_hash::FxHashSet;

use super::read::check_room;
use crate::base::limits::VARIABLES;
use crate::base::text::counted;
use crate::base::{Diagnostic, Location};
use crate::data::error::excerpt;
use crate::data::fields::{error_at, words};
use crate::data::matrix::{Entry, Item, Matrix};

/// The matrix, if the lines start as one does: with a row, or with the items' names above a row.
pub(super) fn read<'a>(
    file: &Location,
    mut lines: impl Iterator<Item = &'a str> + Clone,
) -> Option<Result<Matrix, Diagnostic>> {
    let (first, second) = (lines.clone().next()?, lines.clone().nth(1)?);
    let is_row = |line| cells(line).all(|cell| matches!(cell, "0" | "1"));
    let (row, has_names) = if is_row(first) { (first, false) } else { (second, true) };
    let width = cells(row).count();
    if width == 0 || !is_row(row) || VARIABLES.check(width).is_err() {
        return None;
    }
    let mut names: Vec<String> = (1..=width).map(|column| column.to_string()).collect();
    if has_names {
        let written: Vec<&str> = words(lines.next()?).take(width + 1).collect();
        // A `0` or a `1` among the names is more likely a row with a slip in it.
        let is_numbered = width > 2 && written == names;
        let is_name = |it: &&str| {
            !it.contains([':', '|']) && !it.contains(['0', '1'])
                || it.len() > 1 && it.starts_with(char::is_alphabetic)
        };
        let are_names = width > 1
            && written.iter().all(is_name)
            && FxHashSet::from_iter(&written).len() == width;
        if written.len() != width || !(is_numbered || are_names) {
            let odd = cells(first).find(|cell| !matches!(*cell, "0" | "1"))?;
            return (cells(first).count() == width && width > 2).then(|| Err(stray(file, odd)));
        }
        names = written.into_iter().map(String::from).collect();
    }
    let mut matrix = Matrix::default();
    names.iter().for_each(|_| _ = matrix.add_item(Item::ONCE));
    matrix.name_items(names);
    Some(lines.try_for_each(|line| add_row(&mut matrix, file, line)).map(|()| matrix))
}

/// With nothing between them, each character is a cell.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let is_packed = words(line).nth(1).is_none();
    words(line).flat_map(move |word| word.split_inclusive(move |_| is_packed))
}

fn stray(file: &Location, cell: &str) -> Diagnostic {
    error_at(file, cell, format!("`{}` stands among zeros and ones", excerpt(cell)))
}

fn add_row(matrix: &mut Matrix, file: &Location, line: &str) -> Result<(), Diagnostic> {
    let (width, count) = (matrix.items().len(), cells(line).count());
    if count != width {
        let message = format!("this row has {}, but it must have {width}", counted(count, "cell"));
        return Err(error_at(file, line, message));
    }
    let mut entries = Vec::new();
    for (cell, item) in cells(line).zip(0..) {
        match cell {
            "0" => {}
            "1" => entries.push(Entry::plain(item)),
            _ => return Err(stray(file, cell)),
        }
    }
    check_room(matrix, entries.len()).map_err(|why| error_at(file, line, why))?;
    matrix.add_option(entries);
    Ok(())
}
