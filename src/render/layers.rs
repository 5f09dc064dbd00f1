//! Puts the values of variables on a board that has its clues.

use rustc_hash::FxHashMap;

use super::painter::{Stage, State};
use super::picture::label;
use super::plan::{Layer, Look, Sheet};
use super::scene::{Board, Cell, Fill, Glyph, Link, Stroke, Token, Trace};
use crate::base::{Position, Value};

pub(super) fn paint(sheet: &Sheet, state: &State) -> Board {
    let mut board = sheet.board.clone();
    for layer in &sheet.layers {
        let variables = layer.declaration.variables.clone();
        match &layer.look {
            Look::Values(cells) | Look::Shading(cells, _) => {
                for (var, &at) in variables.zip(cells) {
                    let Some(cell) = board.cell_mut(sheet.area.local(at)) else { continue };
                    cell.is_marked |= state.is_marked(var);
                    match layer.look {
                        Look::Shading(_, token) => {
                            shade(cell, state.value(var), token, state.stage)
                        }
                        _ => write(cell, &state.values(var)),
                    }
                }
            }
            Look::Borders(edges) | Look::Links(edges) => {
                for (var, ends) in variables.zip(edges) {
                    let (ends, stroke) =
                        (ends.map(|end| sheet.area.local(end)), stroke(var, state));
                    if matches!(layer.look, Look::Borders(_)) {
                        let side = if ends[0].row == ends[1].row { 0 } else { 3 };
                        board.edit_border(ends[0], side, |border| border.stroke = stroke);
                    } else {
                        link(&mut board, Link { ends, stroke });
                    }
                }
            }
            Look::Tour(cells) => tour(&mut board, sheet, layer, cells, state),
            Look::Queens { first_column } => queens(&mut board, layer, *first_column, state),
        }
    }
    board
}

/// A value as short as it can be written in a cell.
fn brief(value: &Value) -> String {
    if value.is_tuple() {
        label(value).replace(", ", ",").trim_matches(['(', ')']).into()
    } else {
        label(value)
    }
}

fn write(cell: &mut Cell, values: &[Value]) {
    cell.glyph = match (values, &cell.glyph) {
        ([value], Glyph::Clue(clue)) if brief(value) == *clue => return,
        ([value], _) => Glyph::Answer(brief(value)),
        ([], _) | (_, Glyph::Clue(_)) => return,
        _ => Glyph::Candidates(values.iter().map(brief).collect()),
    };
}

fn shade(cell: &mut Cell, value: Option<Value>, token: Option<Token>, stage: Stage) {
    match (value.and_then(|it| it.as_bool()), token) {
        (Some(true), None) => cell.fill = Fill::Shaded,
        (Some(true), Some(token)) => {
            if let Glyph::Clue(clue) = std::mem::replace(&mut cell.glyph, Glyph::Token(token)) {
                cell.note = Some(clue);
            }
        }
        (None, _)
            if stage == Stage::Partial
                && cell.glyph == Glyph::Empty
                && cell.fill != Fill::Block =>
        {
            cell.glyph = Glyph::Undecided;
        }
        _ => {}
    }
}

fn stroke(var: usize, state: &State) -> Stroke {
    let values = state.values(var);
    let trace = match values.iter().filter_map(Value::as_int).min() {
        Some(0) if state.stage == Stage::Partial && values.len() == 1 => Trace::Crossed,
        None | Some(0) => Trace::Absent,
        Some(1) => Trace::Single,
        Some(_) => Trace::Double,
    };
    Stroke { trace, is_marked: state.is_marked(var) }
}

fn link(board: &mut Board, link: Link) {
    board.links.push(link);
    // A double line has no heavy form, so its ends carry the mark.
    if link.stroke.is_marked && link.stroke.trace == Trace::Double {
        for end in link.ends {
            board.cell_mut(end).into_iter().for_each(|cell| cell.is_marked = true);
        }
    }
}

/// Numbers the cells in the order of the tour, as far as it is known from the first.
fn tour(board: &mut Board, sheet: &Sheet, layer: &Layer, cells: &[Position], state: &State) {
    let mut next = FxHashMap::default();
    for (var, &at) in layer.declaration.variables.clone().zip(cells) {
        let at = sheet.area.local(at);
        board.cell_mut(at).into_iter().for_each(|cell| cell.is_marked |= state.is_marked(var));
        if let Some(to) =
            state.value(var).and_then(|it| it.as_position()).map(|to| sheet.area.local(to))
        {
            next.insert(at, to);
            board.moves.push(Link {
                ends: [at, to],
                stroke: Stroke { trace: Trace::Single, is_marked: false },
            });
        }
    }
    let start = cells.first().map(|at| sheet.area.local(*at)).filter(|_| !next.is_empty());
    let visits = std::iter::successors(start, |at| next.remove(at).filter(|to| Some(*to) != start));
    for (at, step) in visits.zip(1_usize..) {
        if let Some(cell) = board.cell_mut(at) {
            cell.glyph = Glyph::Answer(step.to_string());
        }
    }
}

fn queens(board: &mut Board, layer: &Layer, first_column: i64, state: &State) {
    let width = board.size.width;
    for (var, row) in layer.declaration.variables.clone().zip(board.cells.chunks_mut(width)) {
        let columns: Vec<usize> = state
            .candidates(var)
            .iter()
            .filter_map(Value::as_int)
            .map(|it| (it - first_column) as usize)
            .collect();
        let is_placed = columns.len() == 1;
        for (column, cell) in row.iter_mut().enumerate() {
            let is_possible = columns.is_empty() || columns.contains(&column);
            cell.is_marked = is_possible && state.is_marked(var);
            if is_possible && is_placed {
                cell.glyph = Glyph::Token(Token::Queen);
            } else if is_possible && state.stage == Stage::Partial {
                cell.glyph = Glyph::Undecided;
            }
        }
    }
}
