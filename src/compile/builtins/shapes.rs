//! Shapes, and the ways to lay them on a board.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Builtin;
use super::sizes::reserve_groups;
use crate::base::{Array, Position, Value};
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;

pub(super) const ALL: &[Builtin] = &[Builtin::new(
    "placements(shape, board)",
    "Each way to lay a shape, turned and flipped, on a board, as a sorted list of positions. \
     A shape is a list of positions, or a drawing of its cells. Solids are turned but not flipped.",
    placements,
)
.on_constants(&[0])];

/// A flat cell has 0 for its third coordinate.
type Cell = [i64; 3];

pub(super) struct CellSet {
    /// Each cell as it was written.
    pub cells: FxHashMap<Cell, Value>,
    is_solid: bool,
}

pub(super) fn solid_cell(value: &Value) -> Option<Cell> {
    let parts = value.sequence().filter(|parts| parts.len() == 3)?;
    let part = |axis: usize| i32::try_from(parts.get(axis).as_int()?).ok().map(i64::from);
    Some([part(0)?, part(1)?, part(2)?])
}

fn cell(value: &Value) -> Option<Cell> {
    value.as_position().map(|at| [at.row.into(), at.column.into(), 0]).or_else(|| solid_cell(value))
}

/// The keys of an array keyed by cells, or else its values. A board has its blanks too.
pub(super) fn cell_set(
    compiler: &mut Compiler,
    value: &Value,
    is_board: bool,
) -> Outcome<Arc<CellSet>> {
    let array = compiler.array(value)?;
    compiler.remember(&array, if is_board { "board cells" } else { "shape cells" }, |this| {
        let written: Vec<Value> = match array.rectangle().filter(|_| is_board) {
            Some(whole) => whole.positions().map(Value::from).collect(),
            None if !array.is_empty() && cell(&array.key(0)).is_some() => {
                array.entries().map(|(key, _)| key).collect()
            }
            None => array.items().to_vec(),
        };
        this.spend(written.len())?;
        let is_solid = written.iter().any(|at| solid_cell(at).is_some());
        let cells = written
            .into_iter()
            .map(|at| Ok((cell(&at).ok_or_else(|| this.mismatch("a position", &at))?, at)));
        Ok(CellSet { cells: cells.collect::<Outcome<_>>()?, is_solid })
    })
}

/// The shape under each of the 24 rotations of space, sorted, with its first cell at the origin.
/// Those that stay flat are the turns and flips of the plane.
fn orientations(shape: &[Cell]) -> BTreeSet<Vec<Cell>> {
    const AXES: [([usize; 3], i64); 6] = [
        ([0, 1, 2], 1),
        ([1, 2, 0], 1),
        ([2, 0, 1], 1),
        ([0, 2, 1], -1),
        ([1, 0, 2], -1),
        ([2, 1, 0], -1),
    ];
    let mut found = BTreeSet::new();
    for (axes, parity) in AXES {
        for (first, second) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let signs = [first, second, first * second * parity];
            let mut turned: Vec<Cell> =
                shape.iter().map(|cell| [0, 1, 2].map(|at| signs[at] * cell[axes[at]])).collect();
            turned.sort_unstable();
            let origin = turned[0];
            found.insert(
                turned.iter().map(|cell| [0, 1, 2].map(|at| cell[at] - origin[at])).collect(),
            );
        }
    }
    found
}

fn placements(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let (shape, board) =
        (cell_set(compiler, &args[0], false)?, cell_set(compiler, &args[1], true)?);
    let cells: Vec<Cell> = shape.cells.keys().copied().collect();
    if cells.is_empty() {
        return Err("a shape needs at least one cell".into());
    }
    let mut found: Vec<Vec<Cell>> = Vec::new();
    for turned in orientations(&cells)
        .into_iter()
        .filter(|turned| board.is_solid || turned.iter().all(|cell| cell[2] == 0))
    {
        compiler.spend(board.cells.len())?;
        for anchor in board.cells.keys() {
            let laid = || turned.iter().map(|cell| [0, 1, 2].map(|at| cell[at] + anchor[at]));
            if laid().all(|cell| board.cells.contains_key(&cell)) {
                crate::base::limits::LIST_SIZE.check(found.len() * cells.len())?;
                found.push(laid().collect());
            }
        }
    }
    reserve_groups(compiler, found.len(), cells.len())?;
    found.sort_unstable();
    Ok(Value::list(
        found.iter().map(|laid| Value::list(laid.iter().map(|cell| board.cells[cell].clone()))),
    ))
}

/// Shapes from their letters and their rows, in which `#` is a cell.
fn drawn(shapes: &[(&str, &[&str])]) -> Value {
    let cells = |rows: &[&str]| {
        let marked = rows.iter().zip(0..).flat_map(|(marks, row)| {
            marks.match_indices('#').map(move |(column, _)| (row, column))
        });
        Value::list(marked.map(|(row, column)| Position::new(row, column as i32).into()))
    };
    let entries = shapes.iter().map(|(letter, rows)| (Value::text(*letter), cells(rows)));
    Array::from_entries(entries).expect("the letters differ").into()
}

pub(super) fn tetrominoes() -> Value {
    drawn(&[
        ("I", &["####"]),
        ("L", &["###", "#.."]),
        ("O", &["##", "##"]),
        ("S", &[".##", "##."]),
        ("T", &["###", ".#."]),
    ])
}

pub(super) fn pentominoes() -> Value {
    drawn(&[
        ("F", &[".##", "##.", ".#."]),
        ("I", &["#####"]),
        ("L", &["####", "#..."]),
        ("N", &["##..", ".###"]),
        ("P", &["##", "##", "#."]),
        ("T", &["###", ".#.", ".#."]),
        ("U", &["#.#", "###"]),
        ("V", &["#..", "#..", "###"]),
        ("W", &["#..", "##.", ".##"]),
        ("X", &[".#.", "###", ".#."]),
        ("Y", &["####", ".#.."]),
        ("Z", &["##.", ".#.", ".##"]),
    ])
}
