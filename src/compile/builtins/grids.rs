//! Functions that cut a grid into groups of cells.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Builtin;
use super::sizes::{reserve_groups, size};
use crate::base::{Array, Keys, Position, Rectangle, Value};
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new("height(g)", "The number of rows.", |c, args| Ok(bounds(&*c.grid(&args[0])?).1.height.into())).remembered(),
    Builtin::new("width(g)", "The number of columns.", |c, args| Ok(bounds(&*c.grid(&args[0])?).1.width.into())).remembered(),
    Builtin::new("rows(g)", "The list of values in each row.", |c, args| lines(c, &args[0], true)).remembered(),
    Builtin::new("columns(g)", "The list of values in each column.", |c, args| lines(c, &args[0], false)).remembered(),
    Builtin::new("diagonals(g)", "The list of values on each diagonal: those that run down to the right, then those that run down to the left.", diagonals)
        .remembered(),
    Builtin::new("boxes(g, h, w)", "The list of values in each box of `h` rows and `w` columns.", boxes).on_constants(&[1, 2]),
    Builtin::new(
        "cells(g, w?, d?)",
        "The grid of its own positions: those of `g`, blanks too. `cells(h, w)` is a board of that size, and `cells(h, w, d)` a solid one.",
        cells,
    )
    .on_constants(&[1, 2])
    .remembered(),
    Builtin::new("rooms(g)", "For each distinct value, keyed by it, the list of its positions.", rooms).on_constants(&[0]).remembered(),
    Builtin::new("region(xs, p)", "The open list of positions joined to `p` through sides by equal values, `p` among them.", |c, args| {
        let grid = c.grid(&args[0])?;
        c.region(&grid, &args[1])
    })
    .on_constants(&[1]),
];

/// The top left corner and the size of its rectangle, or of the least one that holds its cells.
fn bounds(grid: &Array) -> (Position, Rectangle) {
    let span = |along: fn(Position) -> i32| {
        let places = || cells_of(grid).map(|(at, _)| along(at));
        places()
            .min()
            .zip(places().max())
            .map_or((0, 0), |(least, most)| (least, most.abs_diff(least) as usize + 1))
    };
    grid.rectangle().map(|whole| (Position::new(0, 0), whole)).unwrap_or_else(|| {
        let ((top, height), (left, width)) = (span(|at| at.row), span(|at| at.column));
        (Position::new(top, left), Rectangle { height, width })
    })
}

fn cells_of(grid: &Array) -> impl Iterator<Item = (Position, &Value)> {
    grid.entries().filter_map(|(key, value)| Some((key.as_position()?, value)))
}

/// The values in reading order, grouped by a label of their position. Each of `always` is a group even if empty.
fn grouped<L: Ord>(
    grid: &Array,
    always: impl Iterator<Item = L>,
    label: impl Fn(Position) -> L,
) -> impl Iterator<Item = Value> {
    let mut cells: Vec<(Position, &Value)> = cells_of(grid).collect();
    cells.sort_by_key(|(at, _)| *at);
    let mut groups: BTreeMap<L, Vec<Value>> = always.map(|label| (label, Vec::new())).collect();
    cells
        .into_iter()
        .for_each(|(at, value)| groups.entry(label(at)).or_default().push(value.clone()));
    groups.into_values().map(Value::list)
}

fn lines(compiler: &mut Compiler, grid: &Value, across: bool) -> Outcome<Value> {
    let grid = compiler.grid(grid)?;
    // A drawn grid has its blank rows too.
    let count = grid.rectangle().map_or(0, |whole| if across { whole.height } else { whole.width });
    compiler.reserve(count + grid.len())?;
    if let Keys::Grid(whole) = *grid.keys()
        && grid.rectangle() == Some(whole)
        && whole.area() > 0
    {
        let (start, step, length) =
            if across { (whole.width, 1, whole.width) } else { (1, whole.width, whole.height) };
        let line =
            |line: usize| grid.items()[line * start..].iter().step_by(step).take(length).cloned();
        return Ok(Value::list((0..count).map(line).map(Value::list)));
    }
    Ok(Value::list(grouped(&grid, 0..count as i32, |at| if across { at.row } else { at.column })))
}

fn diagonals(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let grid = compiler.grid(&args[0])?;
    compiler.reserve(2 * grid.len())?;
    let along = |sign: i64| {
        grouped(&grid, [].into_iter(), move |at| i64::from(at.column) + sign * i64::from(at.row))
    };
    Ok(Value::list(along(-1).chain(along(1))))
}

fn boxes(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let grid = compiler.grid(&args[0])?;
    let ((corner, whole), height, width) =
        (bounds(&grid), size(compiler, &args[1])?, size(compiler, &args[2])?);
    if whole.height % height != 0 || whole.width % width != 0 {
        return Err(format!(
            "boxes of {height}x{width} do not fill a grid of {}x{}",
            whole.height, whole.width
        )
        .into());
    }
    let layout = Rectangle { height: whole.height / height, width: whole.width / width };
    let always = grid.rectangle().map_or(0, |_| layout.area());
    compiler.reserve(always + grid.len())?;
    let label = |at: Position| {
        let (down, across) =
            (at.row.abs_diff(corner.row) as usize, at.column.abs_diff(corner.column) as usize);
        down / height * layout.width + across / width
    };
    Ok(Value::list(grouped(&grid, 0..always, label)))
}

pub(super) fn windows(
    compiler: &mut Compiler,
    grid: &Value,
    height: usize,
    width: usize,
) -> Outcome<Value> {
    let grid = compiler.grid(grid)?;
    if height.saturating_mul(width) > grid.len() {
        return Ok(Value::list([]));
    }
    let window = Rectangle { height, width };
    reserve_groups(compiler, grid.len(), window.area())?;
    let from = |corner: Position| -> Option<Vec<Value>> {
        window
            .positions()
            .map(|at| grid.get(&corner.step(at.row, at.column).into()).cloned())
            .collect()
    };
    Ok(Value::list(cells_of(&grid).filter_map(|(corner, _)| from(corner)).map(Value::list)))
}

fn cells(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let whole = match args {
        [grid] => {
            let grid = compiler.grid(grid)?;
            match grid.rectangle() {
                Some(whole) => whole,
                None => {
                    return Ok(grid
                        .with_items(grid.entries().map(|(key, _)| key).collect())
                        .into());
                }
            }
        }
        _ => {
            let side = |side: &Value| {
                usize::try_from(compiler.integer(side)?)
                    .map_err(|_| format!("a board cannot have a side of {side}").into())
            };
            let sides = args.iter().map(side).collect::<Outcome<Vec<usize>>>()?;
            compiler.reserve(
                sides.iter().fold(1, |product: usize, side| product.saturating_mul(*side)),
            )?;
            let whole = Rectangle { height: sides[0], width: sides[1] };
            if let Some(&depth) = sides.get(2) {
                reserve_groups(compiler, whole.area() * depth, 3)?;
                let cell = |at: Position, layer: usize| {
                    Value::tuple(&[
                        i64::from(at.row).into(),
                        i64::from(at.column).into(),
                        layer.into(),
                    ])
                };
                let cells =
                    whole.positions().flat_map(|at| (0..depth).map(move |layer| cell(at, layer)));
                return compiler.keyed(cells.map(|cell| (cell.clone(), cell)).collect());
            }
            whole
        }
    };
    compiler.reserve(whole.area())?;
    Ok(Array::new(Keys::Grid(whole), whole.positions().map(Value::from).collect()).into())
}

fn rooms(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let grid = compiler.array(&args[0])?;
    compiler.spend(grid.len())?;
    let mut rooms: IndexMap<Value, Vec<Value>> = IndexMap::new();
    grid.entries().for_each(|(key, label)| rooms.entry(label.clone()).or_default().push(key));
    compiler.keyed(rooms.into_iter().map(|(label, cells)| (label, Value::list(cells))).collect())
}
