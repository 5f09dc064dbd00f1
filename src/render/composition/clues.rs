//! Writes the clues of grid params, and of `given`, on a board.

use rustc_hash::FxHashSet;

use super::rooms::Rooms;
use super::{GridParam, Layer, Look, Sheet, rules};
use crate::base::{Position, Value};
use crate::model::{Comparison, Model, Node};
use crate::render::picture::label;
use crate::render::scene::{Board, Cell, Fill, Glyph, Ruling, Token};

fn values_layer<'a>(sheet: &'a Sheet) -> Option<&'a Layer<'a>> {
    sheet.layers.iter().find(|layer| matches!(layer.look, Look::Values(_) | Look::Tour(_)))
}

/// The cells whose value a rule states outright, each with that value and whether `given` states it.
fn stated<'a>(
    model: &'a Model,
    layer: &'a Layer,
) -> impl Iterator<Item = (Position, Value, bool)> + 'a {
    model.conjuncts().filter_map(|(condition, rule)| {
        let var = rules::variable(model, condition);
        if let Some(clue) = &rule.origin.clue {
            let at = var.map_or_else(|| clue.key.as_position(), |var| layer.cell_of(var))?;
            return Some((at, clue.value.clone(), true));
        }
        let Node::Compare(Comparison::Equal, term, constant) = *model.exprs.node(condition) else {
            return None;
        };
        matches!(model.exprs.node(term), Node::Var(_)).then_some(())?;
        let value = model.variables[var?.index()].domain.value(model.exprs.as_constant(constant)?);
        Some((layer.cell_of(var?)?, value, false))
    })
}

/// Whether a param's clues are the values of the cells that they stand in.
pub(super) fn are_given(model: &Model, sheet: &Sheet, param: GridParam) -> bool {
    let Some(layer) = values_layer(sheet) else { return false };
    let stated: FxHashSet<(Position, Value)> =
        stated(model, layer).map(|(at, value, _)| (at, value)).collect();
    let is_stated = |at: &Position| {
        param.cells.get(&(*at).into()).is_none_or(|it| stated.contains(&(*at, it.clone())))
    };
    model.slot.as_ref().is_some_and(|slot| slot.param == param.name)
        || layer.cells().into_iter().flatten().all(is_stated)
}

pub(super) fn draw(model: &Model, sheet: &mut Sheet, rooms: &Rooms, params: &[GridParam]) {
    let givens = values_layer(sheet).into_iter().flat_map(|layer| stated(model, layer));
    for (at, value, _) in givens.filter(|(.., is_given)| *is_given).collect::<Vec<_>>() {
        if let Some(cell) = sheet.board.cell_mut(sheet.area.local(at)) {
            cell.glyph = Glyph::Clue(label(&value));
        }
    }
    let has_signs = sheet
        .board
        .size
        .positions()
        .any(|at| (0..4).any(|side| sheet.board.border(at, side).sign.is_some()));
    let has_lamps =
        sheet.layers.iter().any(|it| matches!(it.look, Look::Shading(_, Some(Token::Lamp))));
    for &param in params {
        let texts = || param.cells.items().iter().map(label);
        if has_signs && texts().all(|text| text.chars().all(|c| "<>^v".contains(c))) {
            continue;
        }
        let is_note = match values_layer(sheet) {
            Some(_) => !are_given(model, sheet, param),
            None => sheet.board.ruling == Ruling::Squares && are_of_rooms(rooms, param),
        };
        let are_pearls = values_layer(sheet).is_none() && texts().all(|it| it == "w" || it == "b");
        for (at, text) in
            param.cells.entries().filter_map(|(key, clue)| Some((key.as_position()?, label(clue))))
        {
            let (ruling, is_edge) = (sheet.board.ruling, is_on_edge(&sheet.board, at));
            let Some(cell) = sheet.board.cell_mut(at) else { continue };
            match text.as_str() {
                "w" if are_pearls => cell.glyph = Glyph::Token(Token::WhiteDisc),
                "b" if are_pearls => cell.glyph = Glyph::Token(Token::BlackDisc),
                _ if ruling == Ruling::Sea && text != "#" => cell.glyph = Glyph::Island(text),
                _ if cell.fill == Fill::Outside && is_edge && !is_wall(&text) => {
                    cell.glyph = Glyph::Clue(text)
                }
                _ if cell.fill == Fill::Outside || has_lamps => block(cell, text),
                "#" if ruling != Ruling::Squares => block(cell, text),
                _ if is_note => cell.note = Some(text),
                _ => write(cell, text),
            }
        }
    }
}

/// Whether no room has two of a param's clues, so that each belongs to its room and not to its cell.
fn are_of_rooms(rooms: &Rooms, param: GridParam) -> bool {
    let mut seen = FxHashSet::default();
    let room = |key: Value| *rooms.get(param.size.index_of(key.as_position()?)?)?;
    param.cells.entries().all(|(key, _)| room(key).is_some_and(|room| seen.insert(room)))
}

fn is_on_edge(board: &Board, at: Position) -> bool {
    [at.step(-1, -1), at.step(1, 1)].iter().any(|it| board.cell(*it).is_none())
}

fn is_wall(clue: &str) -> bool {
    clue == "#" || clue.contains('\\')
}

fn block(cell: &mut Cell, clue: String) {
    cell.fill = Fill::Block;
    cell.glyph = match clue.split_once('\\') {
        Some((down, across)) => Glyph::Sums { down: down.into(), across: across.into() },
        None if clue == "#" => Glyph::Empty,
        None => Glyph::Clue(clue),
    };
}

/// Writes a clue in a cell, or in its corner if it has another already.
pub(super) fn write(cell: &mut Cell, clue: String) {
    match &cell.glyph {
        Glyph::Clue(other) if *other != clue => cell.note = Some(clue),
        _ => cell.glyph = Glyph::Clue(clue),
    }
}
