//! Variables that lay pieces: their values are lists of cells, or they are booleans keyed by such.

use rustc_hash::FxHashSet;

use super::{clues, grid_params, listed_values, look, outline};
use crate::base::{Position, Value};
use crate::model::{Declaration, Domain, Model, Var};
use crate::render::picture::label;
use crate::render::scene::{Area, Board, Fill, Ruling};

/// A solid with more layers is listed, not drawn.
const MOST_LAYERS: usize = 100;

pub(in crate::render) struct Tiling<'a> {
    pub declarations: Vec<&'a Declaration>,
    pub area: Area,
    /// The first coordinate of each layer, in order. A flat board is the layer 0.
    pub layers: Vec<i64>,
    /// An empty board for each layer.
    pub boards: Vec<Board>,
}

/// The layer and position of each cell in a list. Its other items, such as a name, are passed over.
pub(in crate::render) fn cubes(shape: &Value) -> impl Iterator<Item = (i64, Position)> {
    let items = shape.as_array().into_iter().flat_map(|array| array.items());
    items.filter_map(|item| match item.as_array().map(|it| it.items()) {
        Some([layer, row, column]) => {
            let [row, column] = [row, column].map(|it| i32::try_from(it.as_int()?).ok());
            Some((layer.as_int()?, Position::new(row?, column?)))
        }
        _ => Some((0, item.as_position()?)),
    })
}

/// Calls `visit` on each shape that a declaration may lay, and says whether it returned true for all.
fn all_shapes(
    model: &Model,
    declaration: &Declaration,
    mut visit: impl FnMut(&Value) -> bool,
) -> bool {
    let variables = &model.variables[declaration.variables.clone()];
    if variables.iter().all(|it| it.domain == Domain::Bool) {
        declaration
            .variables
            .clone()
            .all(|var| declaration.key(Var(var as u32)).is_some_and(|key| visit(&key)))
    } else {
        variables.iter().all(|it| matches!(it.domain, Domain::Listed(_)))
            && listed_values(variables).all(visit)
    }
}

pub(super) fn lays_pieces(model: &Model, declaration: &Declaration) -> bool {
    let mut has_cells = false;
    let are_lists = all_shapes(model, declaration, |shape| {
        let count = cubes(shape).count();
        has_cells |= count > 0;
        shape.as_array().is_some_and(|it| it.is_list() && !it.is_tuple() && count + 1 >= it.len())
    });
    are_lists && has_cells
}

impl<'a> Tiling<'a> {
    pub(super) fn new(
        model: &'a Model,
        declarations: &[&'a Declaration],
        shown_params: &mut Vec<&'a str>,
    ) -> Option<Self> {
        let mut reached = FxHashSet::default();
        for declaration in declarations {
            all_shapes(model, declaration, |shape| {
                reached.extend(cubes(shape));
                true
            });
        }
        let mut layers: Vec<i64> = reached.iter().map(|(layer, _)| *layer).collect();
        layers.sort_unstable();
        layers.dedup();
        let own = Area::around(reached.iter().map(|(_, at)| *at), None)
            .filter(|_| layers.len() <= MOST_LAYERS)?;
        let area = look::framed(model, own, reached.len() < own.size.area());
        let board = |layer: &i64| {
            let mut board = Board::new(area.size, Ruling::Squares);
            board.caption = (layers.len() > 1).then(|| format!("layer {layer}"));
            for (at, cell) in area.positions().zip(&mut board.cells) {
                cell.fill =
                    if reached.contains(&(*layer, at)) { Fill::Plain } else { Fill::Outside };
            }
            board
        };
        let mut boards: Vec<Board> = layers.iter().map(board).collect();
        if let [board] = &mut boards[..] {
            for param in grid_params(model).filter(|it| Area::from(it.size) == area) {
                shown_params.push(param.name);
                // A drawing in one mark gives only the shape of the board, or of its holes.
                let items = param.cells.items();
                if items.iter().all(|it| it.as_text().is_some() && *it == items[0]) {
                    continue;
                }
                for (key, clue) in param.cells.entries() {
                    if let Some(cell) = key.as_position().and_then(|at| board.cell_mut(at)) {
                        cell.fill = Fill::Plain;
                        clues::write(cell, label(clue));
                    }
                }
            }
        }
        boards.iter_mut().for_each(outline);
        Some(Self { declarations: declarations.to_vec(), area, layers, boards })
    }
}
