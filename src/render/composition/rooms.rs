//! Boxes, rooms and cages: from the scopes of `all_different`, and from grids of labels.

use indexmap::{IndexMap, IndexSet};

use super::{GridParam, Look, Sheet, clues, rules};
use crate::base::{Rectangle, Span};
use crate::model::Model;
use crate::render::scene::{Fill, STEPS};

/// For each cell, the number of its room. Rooms are numbered in reading order.
pub(super) type Rooms = Vec<Option<usize>>;

/// Draws the rooms and cages. Gives the rooms, if there are any, and the params that are neither.
pub(super) fn draw<'a>(
    model: &Model,
    sheet: &mut Sheet,
    params: Vec<GridParam<'a>>,
) -> (Rooms, Vec<GridParam<'a>>) {
    let size = sheet.area.size;
    let mut divisions = from_rules(model, sheet);
    let mut others = Vec::new();
    for param in params {
        let rooms = numbered(size.positions().map(|at| param.cells.get(&at.into())));
        let extends =
            |found: &Rooms| found.iter().any(Option::is_some) && is_part_of(found, &rooms);
        let is_division = divisions.iter().any(extends) || is_mostly_connected(&rooms, size);
        if param.cells.len() == size.area() && is_division && !clues::are_given(model, sheet, param)
        {
            divisions.retain(|found| !is_part_of(found, &rooms));
            divisions.push(rooms);
        } else {
            others.push(param);
        }
    }
    let board = &mut sheet.board;
    let fills_board = |rooms: &Rooms| {
        rooms
            .iter()
            .zip(&board.cells)
            .all(|(room, cell)| room.is_some() || cell.fill == Fill::Outside)
    };
    let rooms = divisions.iter().position(fills_board).map(|index| divisions.remove(index));
    rooms.iter().for_each(|rooms| board.outline(rooms, |border| border.is_wall = true));
    for cages in divisions {
        if cages.iter().zip(&board.cells).all(|(cage, cell)| cage.is_none() || !cell.is_caged) {
            board.outline(&cages, |border| border.is_cage = true);
            cages
                .iter()
                .zip(&mut board.cells)
                .for_each(|(cage, cell)| cell.is_caged |= cage.is_some());
        }
    }
    (rooms.unwrap_or_default(), others)
}

fn numbered<T: std::hash::Hash + Eq>(labels: impl Iterator<Item = Option<T>>) -> Rooms {
    let mut seen = IndexSet::new();
    labels.map(|label| Some(seen.insert_full(label?).0)).collect()
}

/// Whether each room of `some` is a whole room of `all`.
fn is_part_of(some: &Rooms, all: &Rooms) -> bool {
    let touched: IndexSet<_> =
        some.iter().zip(all).filter(|(room, _)| room.is_some()).map(|(_, it)| it).collect();
    *some == numbered(all.iter().map(|room| room.filter(|_| touched.contains(room))))
}

/// Whether the labels form patches: a few rooms may be in two parts, but no more.
fn is_mostly_connected(rooms: &Rooms, size: Rectangle) -> bool {
    let count = rooms.iter().flatten().max().map_or(0, |last| last + 1);
    4 * count <= 3 * size.area() && patches(rooms, size) <= count + count / 8
}

/// How many connected patches of one room there are.
fn patches(rooms: &Rooms, size: Rectangle) -> usize {
    let (mut unseen, mut count) = (rooms.clone(), 0);
    for start in 0..unseen.len() {
        let Some(room) = unseen[start].take() else { continue };
        count += 1;
        let mut stack = vec![start];
        while let Some(at) = stack.pop().map(|index| size.position(index)) {
            let around = STEPS.iter().filter_map(|it| size.index_of(at.step(it.0, it.1)));
            stack.extend(around.filter(|&next| unseen[next].take_if(|it| *it == room).is_some()));
        }
    }
    count
}

/// For each statement whose `all_different`s are separate patches, whole lines aside, those patches.
fn from_rules(model: &Model, sheet: &Sheet) -> Vec<Rooms> {
    let Some(layer) = sheet.layers.iter().find(|it| matches!(it.look, Look::Values(_))) else {
        return Vec::new();
    };
    let size = sheet.area.size;
    let is_inside = |index: usize| sheet.board.cells[index].fill != Fill::Outside;
    let mut statements: IndexMap<Span, Vec<Vec<usize>>> = IndexMap::new();
    for (condition, rule) in model.conjuncts() {
        let cell = |term| sheet.area.index_of(layer.cell_of(rules::variable(model, term)?)?);
        let cells = rules::differing(model, condition)
            .and_then(|it| it.iter().map(|it| cell(*it)).collect::<Option<Vec<_>>>());
        let Some(cells) = cells.filter(|cells| cells.len() > 1) else { continue };
        let (first, last) = (
            size.position(*cells.iter().min().unwrap_or(&0)),
            size.position(*cells.iter().max().unwrap_or(&0)),
        );
        let is_whole_line = [(0, 1), (1, 0)].into_iter().any(|(down, right)| {
            let is_straight = cells
                .iter()
                .map(|it| size.position(*it))
                .all(|at| if down == 0 { at.row == first.row } else { at.column == first.column });
            let ends = [first.step(-down, -right), last.step(down, right)];
            is_straight && !ends.into_iter().filter_map(|at| size.index_of(at)).any(is_inside)
        });
        if !is_whole_line {
            statements.entry(rule.origin.span).or_default().push(cells);
        }
    }
    let division = |groups: Vec<Vec<usize>>| {
        let mut rooms = vec![None; size.area()];
        for (room, cells) in groups.iter().enumerate() {
            cells.iter().all(|&cell| rooms[cell].replace(room).is_none()).then_some(())?;
        }
        (patches(&rooms, size) <= groups.len() + groups.len() / 8)
            .then(|| numbered(rooms.into_iter()))
    };
    let mut divisions: Vec<Rooms> = statements.into_values().filter_map(division).collect();
    // Boxes that are written out one statement each make one division together.
    if let Some(all) = division_of_all(&divisions) {
        divisions = vec![all];
    }
    divisions
}

/// Several divisions as one, if no two share a cell.
fn division_of_all(divisions: &[Rooms]) -> Option<Rooms> {
    let mut all = vec![None; divisions.first()?.len()];
    for (which, rooms) in divisions.iter().enumerate() {
        for (cell, room) in rooms.iter().enumerate().filter(|(_, room)| room.is_some()) {
            all[cell].replace((which, *room)).is_none().then_some(())?;
        }
    }
    Some(numbered(all.into_iter()))
}
