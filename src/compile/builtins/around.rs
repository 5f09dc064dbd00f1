//! The positions around a cell.

use super::Builtin;
use crate::base::{Position, Value};
use crate::compile::compiler::Compiler;
use crate::compile::fault::{Fault, Outcome};

/// Steps are in reading order, so the positions that they lead to are sorted.
const KING: [(i32, i32); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const KNIGHT: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        "neighbours(g, p)",
        "The cells that share a side with `p`; on a graph, the nodes one edge away.",
        neighbours,
    )
    .on_constants(&[1]),
    Builtin::new(
        "king_moves(g, p)",
        "The cells that touch `p`, if only at a corner.",
        |c, args| moves(c, args, &KING),
    )
    .on_constants(&[1]),
    Builtin::new("knight_moves(g, p)", "The cells a knight's move from `p`.", |c, args| {
        moves(c, args, &KNIGHT)
    })
    .on_constants(&[1]),
    Builtin::new(
        "ray(g, p, step)",
        "The cells in line from `p` by `step`, nearest first, up to the first gap.",
        ray,
    )
    .on_constants(&[1, 2]),
];

pub(super) fn directions() -> Value {
    Value::list(Position::STEPS.map(|(rows, columns)| Position::new(rows, columns).into()))
}

fn moves(compiler: &mut Compiler, args: &[Value], steps: &[(i32, i32)]) -> Outcome<Value> {
    let (area, from) = (compiler.area(&args[0])?, compiler.position(&args[1])?);
    compiler.spend(steps.len())?;
    let reached = steps.iter().map(|&(rows, columns)| from.step(rows, columns));
    Ok(Value::list(reached.filter(|&at| area.contains(at)).map(Value::from)))
}

fn neighbours(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    if let Some(graph) = args[0].as_graph() {
        let missing =
            || Fault::undefined(format!("the graph has no node {}", compiler.brief(&args[1])));
        let adjacent = Value::list(graph.neighbours(&args[1]).ok_or_else(missing)?.cloned());
        return compiler.spend(adjacent.extent().0).map(|()| adjacent);
    }
    let Some(cell) = super::shapes::solid_cell(&args[1]) else {
        return moves(compiler, args, &Position::STEPS);
    };
    let board = super::shapes::cell_set(compiler, &args[0], true)?;
    let steps = [(0, -1), (1, -1), (2, -1), (2, 1), (1, 1), (0, 1)];
    let beside = steps.into_iter().map(|(axis, step)| {
        let mut beside = cell;
        beside[axis] = beside[axis].saturating_add(step);
        beside
    });
    Ok(Value::list(beside.filter_map(|cell| board.cells.get(&cell).cloned())))
}

fn ray(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let (area, from, step) =
        (compiler.area(&args[0])?, compiler.position(&args[1])?, compiler.position(&args[2])?);
    if step == Position::new(0, 0) {
        return Err(Fault::undefined("a ray needs a step other than (0, 0)"));
    }
    let next = |at: &Position| {
        Some(at.step(step.row, step.column)).filter(|next| next != at && area.contains(*next))
    };
    let cells = Value::list(std::iter::successors(next(&from), next).map(Value::from));
    compiler.spend(cells.extent().0).map(|()| cells)
}
