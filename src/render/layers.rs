//! Puts the values of variables on a board that has its clues.

use rustc_hash::FxHashMap;

use super::composition::{Layer, Look, Sheet};
use super::painter::{Knowledge, Stage};
use super::picture::label;
use super::scene::{Board, Cell, Fill, Glyph, Link, Strand, Stroke, Token};
use crate::base::{Position, Value};

pub(super) fn paint(sheet: &Sheet, knowledge: &Knowledge) -> Board {
    let mut board = sheet.board.clone();
    for layer in &sheet.layers {
        let variables = layer.declaration.variables.clone();
        match &layer.look {
            Look::Values(cells) | Look::Shading(cells, _) => {
                for (var, &at) in variables.zip(cells) {
                    let Some(cell) = board.cell_mut(sheet.area.local(at)) else { continue };
                    cell.is_marked |= knowledge.is_marked(var);
                    match layer.look {
                        _ if knowledge.has_none_left(var) => put(cell, Glyph::WipedOut),
                        Look::Shading(_, token) => shade(cell, var, token, knowledge),
                        _ => write(cell, var, knowledge),
                    }
                }
            }
            Look::Borders(edges) | Look::Links(edges) => {
                for (var, ends) in variables.zip(edges) {
                    let (ends, stroke) =
                        (ends.map(|end| sheet.area.local(end)), stroke(var, knowledge));
                    if matches!(layer.look, Look::Borders(_)) {
                        let side = if ends[0].row == ends[1].row { 0 } else { 3 };
                        board.edit_border(ends[0], side, |border| border.stroke = stroke);
                    } else {
                        link(&mut board, Link { ends, stroke });
                    }
                }
            }
            Look::Tour(cells) => tour(&mut board, sheet, layer, cells, knowledge),
            Look::Queens { first_column } => queens(&mut board, layer, *first_column, knowledge),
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

fn write(cell: &mut Cell, var: usize, knowledge: &Knowledge) {
    cell.glyph = match (knowledge.value(var), &cell.glyph) {
        (Some(value), Glyph::Clue(clue)) if brief(&value) == *clue => return,
        (Some(value), _) => Glyph::Answer(brief(&value)),
        (None, Glyph::Clue(_)) => return,
        (None, _) => match &knowledge.values(var)[..] {
            [] => return,
            values => Glyph::Candidates(values.iter().map(brief).collect()),
        },
    };
}

/// Puts a glyph in a cell, whose clue moves to the corner.
fn put(cell: &mut Cell, glyph: Glyph) {
    if let Glyph::Clue(clue) = std::mem::replace(&mut cell.glyph, glyph) {
        cell.note = Some(clue);
    }
}

fn shade(cell: &mut Cell, var: usize, token: Option<Token>, knowledge: &Knowledge) {
    match (knowledge.value(var).and_then(|it| it.as_bool()), token) {
        (Some(true), None) => cell.fill = Fill::Shaded,
        (Some(true), Some(token)) => put(cell, Glyph::Token(token)),
        (None, _)
            if knowledge.stage == Stage::Partial
                && knowledge.values(var)[..] != [false.into()]
                && cell.glyph == Glyph::Empty
                && cell.fill != Fill::Block =>
        {
            cell.glyph = Glyph::Undecided;
        }
        _ => {}
    }
}

fn stroke(var: usize, knowledge: &Knowledge) -> Stroke {
    let values = knowledge.values(var);
    let strand = match values.iter().filter_map(Value::as_int).min() {
        Some(0) if knowledge.stage == Stage::Partial && values.len() == 1 => Strand::Crossed,
        None if knowledge.has_none_left(var) => Strand::Crossed,
        None | Some(0) => Strand::Absent,
        Some(_) if values.len() == 1 && knowledge.value(var).is_none() => Strand::Absent,
        Some(1) => Strand::Single,
        Some(_) => Strand::Double,
    };
    Stroke { strand, is_marked: knowledge.is_marked(var) || knowledge.has_none_left(var) }
}

fn link(board: &mut Board, link: Link) {
    board.links.push(link);
    // A double line has no heavy form, so its ends carry the mark.
    if link.stroke.is_marked && link.stroke.strand == Strand::Double {
        for end in link.ends {
            board.cell_mut(end).into_iter().for_each(|cell| cell.is_marked = true);
        }
    }
}

/// Numbers the cells in the order of the tour, as far as it is known from the first.
fn tour(
    board: &mut Board,
    sheet: &Sheet,
    layer: &Layer,
    cells: &[Position],
    knowledge: &Knowledge,
) {
    let mut next = FxHashMap::default();
    for (var, &at) in layer.declaration.variables.clone().zip(cells) {
        let at = sheet.area.local(at);
        if let Some(cell) = board.cell_mut(at) {
            cell.is_marked |= knowledge.is_marked(var);
            if knowledge.has_none_left(var) {
                put(cell, Glyph::WipedOut);
            }
        }
        if let Some(to) =
            knowledge.value(var).and_then(|it| it.as_position()).map(|to| sheet.area.local(to))
        {
            next.insert(at, to);
            board.moves.push(Link {
                ends: [at, to],
                stroke: Stroke { strand: Strand::Single, is_marked: false },
            });
        }
    }
    let start = cells.first().map(|at| sheet.area.local(*at)).filter(|_| !next.is_empty());
    let visits = std::iter::successors(start, |at| next.remove(at).filter(|to| Some(*to) != start));
    for (at, step) in visits.zip(1_usize..) {
        if let Some(cell) = board.cell_mut(at).filter(|it| it.glyph != Glyph::WipedOut) {
            cell.glyph = Glyph::Answer(step.to_string());
        }
    }
}

fn queens(board: &mut Board, layer: &Layer, first_column: i64, knowledge: &Knowledge) {
    let width = board.size.width;
    for (var, row) in layer.declaration.variables.clone().zip(board.cells.chunks_mut(width)) {
        let columns: Vec<usize> = knowledge
            .candidates(var)
            .iter()
            .filter_map(Value::as_int)
            .map(|it| (it - first_column) as usize)
            .collect();
        if knowledge.has_none_left(var) {
            row.iter_mut().for_each(|cell| cell.glyph = Glyph::WipedOut);
            continue;
        }
        let is_placed = knowledge.value(var).is_some();
        for (column, cell) in row.iter_mut().enumerate() {
            let is_possible = columns.is_empty() || columns.contains(&column);
            cell.is_marked = is_possible && knowledge.is_marked(var);
            if is_possible && is_placed {
                cell.glyph = Glyph::Token(Token::Queen);
            } else if is_possible && knowledge.stage == Stage::Partial {
                cell.glyph = Glyph::Undecided;
            }
        }
    }
}
