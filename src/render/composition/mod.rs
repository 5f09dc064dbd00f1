//! Decides how a model is drawn, from its variables' shapes, its rules and its params.
//! No name is ever looked at.

mod chess;
mod clues;
mod look;
mod marks;
mod rooms;
mod rules;
mod tiling;

use std::sync::Arc;

pub(super) use look::{Layer, Look};
pub(super) use tiling::{Tiling, cubes};

use super::picture::label;
use super::scene::{Area, Board, Fill, Ruling, Token};
use crate::base::{Array, Rectangle, Value};
use crate::model::{Declaration, Domain, Model, Variable};

pub(super) struct Composition<'a> {
    pub sheets: Vec<Sheet<'a>>,
    pub tiling: Option<Tiling<'a>>,
    /// The variables that are written out.
    pub listed: Vec<&'a Declaration>,
    shown_params: Vec<&'a str>,
}

/// A board with its clues, and the variables that are drawn on it.
pub(super) struct Sheet<'a> {
    pub area: Area,
    pub board: Board,
    pub layers: Vec<Layer<'a>>,
}

/// A param that is a grid.
#[derive(Clone, Copy)]
struct GridParam<'a> {
    name: &'a str,
    size: Rectangle,
    cells: &'a Array,
}

fn grid_params(model: &Model) -> impl Iterator<Item = GridParam<'_>> + Clone {
    model.params.iter().filter_map(|(name, value)| {
        let cells = value.as_array().filter(|it| it.items().iter().all(super::json::is_single))?;
        Some(GridParam { name, size: cells.rectangle()?, cells })
    })
}

/// The values in the listed domains of some variables. A list shared by neighbours comes once.
pub(super) fn listed_values(variables: &[Variable]) -> impl Iterator<Item = &Value> + Clone {
    let share_list = |a: &Variable, b: &Variable| matches!((&a.domain, &b.domain), (Domain::Listed(a), Domain::Listed(b)) if Arc::ptr_eq(a, b));
    variables.chunk_by(share_list).flat_map(|run| match &run[0].domain {
        Domain::Listed(values) => &values[..],
        _ => &[],
    })
}

impl<'a> Composition<'a> {
    pub(super) fn new(model: &'a Model, drawn: impl Iterator<Item = &'a Declaration>) -> Self {
        let mut composition =
            Self { sheets: Vec::new(), tiling: None, listed: Vec::new(), shown_params: Vec::new() };
        let (pieces, others): (Vec<_>, Vec<_>) =
            drawn.partition(|it| tiling::lays_pieces(model, it));
        let mut groups: Vec<Vec<Layer>> = Vec::new();
        for declaration in others {
            let Some(layer) = Layer::of(model, declaration) else {
                composition.listed.push(declaration);
                continue;
            };
            // The board does not say how rows and columns are numbered.
            composition
                .listed
                .extend(matches!(layer.look, Look::Queens { .. }).then_some(declaration));
            match groups.iter_mut().find(|group| group.iter().all(|other| other.goes_with(&layer)))
            {
                Some(group) => group.push(layer),
                None => groups.push(vec![layer]),
            }
        }
        let needs_captions = groups.len() > 1;
        for layers in groups {
            let mut sheet = composition.sheet(model, layers);
            let names: Vec<&str> =
                sheet.layers.iter().map(|it| it.declaration.name.as_str()).collect();
            sheet.board.caption = needs_captions.then(|| names.join(", "));
            composition.sheets.push(sheet);
        }
        composition.tiling = Tiling::new(model, &pieces, &mut composition.shown_params);
        if composition.tiling.is_none() {
            composition.listed.extend(pieces);
        }
        composition
    }

    /// Whether a board tells what a param is: it has its clues, or is that many cells on a side.
    pub(super) fn shows_param(&self, name: &str, value: &Value) -> bool {
        let clues = |line: Value| {
            line.items().map_or(vec![label(&line)], |it| it.iter().map(|it| label(&it)).collect())
        };
        let is_margin = |margin: &Vec<Vec<String>>| {
            let agrees = |(line, drawn): (Value, &Vec<String>)| {
                let clues = clues(line);
                clues == *drawn || (clues.is_empty() && *drawn == ["0"])
            };
            value.sequence().is_some_and(|lines| {
                !margin.is_empty()
                    && lines.len() == margin.len()
                    && lines.iter().zip(margin).all(agrees)
            })
        };
        let tells = |board: &Board| {
            let is_side =
                board.size.height == board.size.width && *value == board.size.width.into();
            is_side || board.margins.iter().any(is_margin)
        };
        self.shown_params.contains(&name) || self.sheets.iter().any(|sheet| tells(&sheet.board))
    }

    pub(super) fn draws(&self, declaration: &Declaration) -> bool {
        self.sheets
            .iter()
            .flat_map(|sheet| &sheet.layers)
            .any(|it| std::ptr::eq(it.declaration, declaration))
    }

    fn sheet(&mut self, model: &'a Model, layers: Vec<Layer<'a>>) -> Sheet<'a> {
        let area = layers[0].area;
        let ruling = layers.iter().find_map(|layer| layer.ruling(model)).unwrap_or(Ruling::Squares);
        let mut sheet = Sheet { area, board: Board::new(area.size, ruling), layers };
        sheet.shape_board();
        let params: Vec<GridParam> =
            grid_params(model).filter(|it| Area::from(it.size) == area).collect();
        self.shown_params.extend(params.iter().map(|param| param.name));
        marks::draw_margins(model, &mut sheet);
        marks::draw_signs(model, &mut sheet);
        let (rooms, clues) = rooms::draw(model, &mut sheet, params);
        clues::draw(model, &mut sheet, &rooms, &clues);
        marks::draw_cage_sums(model, &mut sheet);
        if matches!(ruling, Ruling::Squares) {
            outline(&mut sheet.board);
        }
        sheet
    }
}

impl Sheet<'_> {
    /// Leaves out the cells that have no variable, and chequers a board for queens.
    fn shape_board(&mut self) {
        if self.layers.iter().all(|layer| layer.cells().is_some()) {
            self.board.cells.iter_mut().for_each(|cell| cell.fill = Fill::Outside);
            let cells = self.layers.iter().filter_map(Layer::cells).flatten();
            for index in cells.filter_map(|at| self.area.index_of(*at)) {
                self.board.cells[index].fill = Fill::Plain;
            }
        }
        let is_chess = |it: &Layer| {
            matches!(it.look, Look::Queens { .. } | Look::Shading(_, Some(Token::Queen)))
        };
        if self.layers.iter().any(is_chess) {
            for (at, cell) in self.area.size.positions().zip(&mut self.board.cells) {
                if (at.row + at.column) % 2 == 1 && cell.fill == Fill::Plain {
                    cell.fill = Fill::Dark;
                }
            }
        }
    }
}

/// Puts a wall around all that is part of the board.
fn outline(board: &mut Board) {
    let inside: Vec<_> =
        board.cells.iter().map(|it| (it.fill != Fill::Outside).then_some(())).collect();
    board.outline(&inside, |border| border.is_wall = true);
}
