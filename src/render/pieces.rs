//! Lays pieces on a board, each with a letter and a colour. A solid is drawn in layers.

use indexmap::IndexSet;

use super::composition::{Tiling, cubes};
use super::painter::Knowledge;
use super::picture::{Figure, label};
use super::scene::{Board, Fill, Glyph, STEPS};
use super::styled::Line;
use crate::base::{Kind, Value};
use crate::model::{Declaration, Domain, Var};

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

struct Piece {
    /// What its author calls it. Repeated pieces may share a name.
    name: Option<String>,
    shape: Value,
    is_marked: bool,
}

/// The boards, and a key to the letters if it needs one. It is `None` if pieces overlap.
pub(super) fn paint(tiling: &Tiling, knowledge: &Knowledge) -> Option<Vec<Figure>> {
    let variables =
        tiling.declarations.iter().flat_map(|it| it.variables.clone().map(move |var| (*it, var)));
    let pieces: Vec<Piece> = variables.filter_map(|(it, var)| piece(it, var, knowledge)).collect();
    let names: IndexSet<&str> = pieces.iter().filter_map(|piece| piece.name.as_deref()).collect();
    let pieces: Vec<&Piece> =
        pieces.iter().filter(|piece| cubes(&piece.shape).next().is_some()).collect();
    let letters = letters_for(&names);

    let mut boards = tiling.boards.clone();
    let mut owners = vec![vec![None; tiling.area.size.area()]; boards.len()];
    for (number, piece) in pieces.iter().enumerate() {
        let name = piece.name.as_deref().and_then(|name| names.get_index_of(name));
        for (layer, at) in cubes(&piece.shape) {
            let (layer, index) =
                (tiling.layers.binary_search(&layer).ok()?, tiling.area.index_of(at)?);
            if owners[layer][index].replace(number).is_some() {
                return None;
            }
            let cell = &mut boards[layer].cells[index];
            (cell.fill, cell.is_marked) = (Fill::Piece(name.unwrap_or(number)), piece.is_marked);
            match name {
                Some(name) => cell.glyph = Glyph::Letter(letters[name].clone()),
                // Nothing else would show which layers a piece spans.
                None if tiling.layers.len() > 1 => cell.glyph = Glyph::Letter(nth_letter(number)),
                None => {}
            }
        }
    }
    for (board, owners) in boards.iter_mut().zip(&owners) {
        board.outline(owners, |border| border.is_wall = true);
        board.is_lettered = !pieces.is_empty() && letters_suffice(board, owners);
    }
    if boards.iter().any(|board| !board.is_lettered) {
        boards.iter_mut().for_each(|board| board.is_lettered = false);
    }
    mark_unplaced(tiling, knowledge, &mut boards[0]);

    let mut figures = vec![Figure::Boards(boards)];
    if !pieces.is_empty() && names.iter().zip(&letters).any(|(name, letter)| name != letter) {
        let key: Vec<String> =
            names.iter().zip(&letters).map(|(name, letter)| format!("{letter} {name}")).collect();
        figures.push(Figure::Text(key.chunks(6).map(|it| Line::plain(&it.join("   "))).collect()));
    }
    Some(figures)
}

/// The piece that a variable lays. One that is not yet laid has no cells, but keeps its letter.
fn piece(declaration: &Declaration, var: usize, knowledge: &Knowledge) -> Option<Piece> {
    let is_switch = knowledge.model.variables[var].domain == Domain::Bool;
    let value = knowledge
        .value(var)
        .unwrap_or_else(|| if is_switch { false.into() } else { Value::list([]) });
    let key = declaration.key(Var(var as u32));
    let word_in = |parts: &Value| {
        parts.items()?.iter().find(|it| matches!(it.kind(), Kind::Text | Kind::Name(_)))
    };
    let (name, shape) = match (value.as_bool(), key) {
        (Some(is_used), key) => key.filter(|_| is_used).map(|shape| (word_in(&shape), shape))?,
        (None, None) => (Some(Value::text(&declaration.name)), value),
        (None, Some(key)) if key.items().is_some() => (word_in(&key), value),
        (None, key) => (key, value),
    };
    Some(Piece { name: name.as_ref().map(label), shape, is_marked: knowledge.is_marked(var) })
}

fn nth_letter(index: usize) -> String {
    LETTERS.get(index..=index).map_or_else(|| index.to_string(), String::from)
}

/// The names themselves if they are short, else their initials if those differ, else A, B, C.
fn letters_for(names: &IndexSet<&str>) -> Vec<String> {
    if names.iter().all(|name| (1..=2).contains(&name.chars().count())) {
        return names.iter().map(|name| name.to_string()).collect();
    }
    let initials = names.iter().filter_map(|name| name.chars().next());
    let initials: IndexSet<String> = initials.map(|c| c.to_uppercase().collect()).collect();
    if initials.len() == names.len() {
        initials.into_iter().collect()
    } else {
        (0..names.len()).map(nth_letter).collect()
    }
}

/// Whether every piece has a letter unlike those of the pieces it touches, and no clue is in sight.
fn letters_suffice(board: &Board, owners: &[Option<usize>]) -> bool {
    board.size.positions().zip(board.cells.iter().zip(owners)).all(|(at, (cell, owner))| {
        let mut around =
            STEPS.iter().filter_map(|&(rows, columns)| board.size.index_of(at.step(rows, columns)));
        (owner.is_none() && cell.glyph == Glyph::Empty)
            || (matches!(cell.glyph, Glyph::Letter(_))
                && around
                    .all(|other| owners[other] == *owner || board.cells[other].glyph != cell.glyph))
    })
}

/// Marks the clue that a piece is keyed by, where the piece itself is not on the board.
fn mark_unplaced(tiling: &Tiling, knowledge: &Knowledge, board: &mut Board) {
    for declaration in &tiling.declarations {
        for var in declaration.variables.clone().filter(|&var| knowledge.is_marked(var)) {
            let key = declaration.key(Var(var as u32)).and_then(|key| key.as_position());
            if let Some(cell) = key.and_then(|at| board.cell_mut(tiling.area.local(at))) {
                cell.is_marked |= matches!(cell.glyph, Glyph::Clue(_));
            }
        }
    }
}
