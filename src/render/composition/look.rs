//! How one declaration stands on a board.

use std::mem::discriminant;

use super::{chess, grid_params, listed_values, rules};
use crate::base::{Keys, Position, Rectangle, Value};
use crate::model::{Declaration, Domain, Form, Model, Node, Var};
use crate::render::json::is_single;
use crate::render::scene::{Area, Ruling, Token};

pub(in crate::render) struct Layer<'a> {
    pub declaration: &'a Declaration,
    pub area: Area,
    pub look: Look,
}

/// Each list has an item for each variable.
pub(in crate::render) enum Look {
    Values(Vec<Position>),
    /// True cells hold the token, or without one are shaded.
    Shading(Vec<Position>, Option<Token>),
    /// Each cell's value is the next cell.
    Tour(Vec<Position>),
    /// Lines between corners.
    Borders(Vec<[Position; 2]>),
    /// Lines between the centres of cells.
    Links(Vec<[Position; 2]>),
    /// Each row's value is the column of its queen.
    Queens {
        first_column: i64,
    },
}

impl<'a> Layer<'a> {
    pub(super) fn of(model: &'a Model, declaration: &'a Declaration) -> Option<Self> {
        let keys = declaration.keys.as_ref()?;
        let keys = || (0..declaration.variables.len()).map(|index| keys.key(index));
        let (area, look) = if let Some((size, first_column)) = chess::queens(model, declaration) {
            (size.into(), Look::Queens { first_column })
        } else if matches!(declaration.keys, Some(Keys::Indices)) && declaration.frame.is_none() {
            return None;
        } else if let Some(cells) = keys().map(|key| key.as_position()).collect() {
            on_cells(model, declaration, cells)?
        } else {
            on_edges(
                model,
                declaration,
                keys().map(|key| straight_edge(&key)).collect::<Option<_>>()?,
            )?
        };
        Some(Self { declaration, area, look })
    }

    /// The cell of each variable, if they stand in cells.
    pub(super) fn cells(&self) -> Option<&[Position]> {
        match &self.look {
            Look::Values(cells) | Look::Shading(cells, _) | Look::Tour(cells) => Some(cells),
            _ => None,
        }
    }

    pub(super) fn cell_of(&self, var: Var) -> Option<Position> {
        self.cells()?.get(var.index().checked_sub(self.declaration.variables.start)?).copied()
    }

    /// Whether both can be drawn on one board without hiding each other.
    pub(super) fn goes_with(&self, other: &Layer) -> bool {
        let is_written = |layer: &Layer| {
            !matches!(layer.look, Look::Shading(_, None) | Look::Borders(_) | Look::Links(_))
        };
        self.area == other.area
            && discriminant(&self.look) != discriminant(&other.look)
            && !(is_written(self) && is_written(other))
    }

    pub(super) fn ruling(&self, model: &Model) -> Option<Ruling> {
        let mut variables = model.variables[self.declaration.variables.clone()].iter();
        match &self.look {
            Look::Borders(_) => Some(Ruling::Dots),
            Look::Links(edges)
                if edges.iter().all(is_unit) && variables.all(|it| it.domain.bounds().1 < 2) =>
            {
                Some(Ruling::Paths)
            }
            Look::Links(_) => Some(Ruling::Sea),
            _ => None,
        }
    }
}

fn straight_edge(key: &Value) -> Option<[Position; 2]> {
    let [a, b] = key.as_edge()?;
    let (a, b) = (a.as_position()?, b.as_position()?);
    ((a.row == b.row) != (a.column == b.column)).then_some([a, b])
}

fn is_unit([a, b]: &[Position; 2]) -> bool {
    *b == a.step(0, 1) || *b == a.step(1, 0)
}

/// The area of the first grid param that suits an area of cells, or else that area itself.
///
/// A param suits if it is the same size, or adds a margin, or holds cells that leave gaps anyway.
pub(super) fn framed(model: &Model, own: Area, has_gaps: bool) -> Area {
    let sizes = || grid_params(model).map(|param| Area::from(param.size));
    let holds = |it: &Area| {
        it.corner == own.corner
            && it.size.height >= own.size.height
            && it.size.width >= own.size.width
    };
    sizes()
        .find(|it| *it == own)
        .or_else(|| sizes().filter(holds).find(|_| has_gaps))
        .unwrap_or(own)
}

fn on_cells(
    model: &Model,
    declaration: &Declaration,
    cells: Vec<Position>,
) -> Option<(Area, Look)> {
    let own = Area::around(cells.iter().copied(), declaration.frame)?;
    let area = framed(model, own, cells.len() < own.size.area());
    // Keys that start far from 0, such as years, are the headings of a table.
    let is_far = cells.iter().all(|at| at.row > 1) || cells.iter().all(|at| at.column > 1);
    if is_far && declaration.frame.is_none() && grid_params(model).all(|it| it.size != area.size) {
        return None;
    }
    let variables = &model.variables[declaration.variables.clone()];
    let is_brief = |it: &Value| is_single(it) || (it.is_tuple() && it.extent().1 <= 1);
    let is_circuit = |node: &Node| match node {
        Node::Holds(constraint, scope) if constraint.form() == Form::Circuit => scope
            .iter()
            .filter_map(|it| rules::variable(model, *it))
            .any(|var| declaration.variables.contains(&var.index())),
        _ => false,
    };
    let look = if variables.iter().all(|it| it.domain == Domain::Bool) {
        let token = chess::token(model, declaration, &cells);
        Look::Shading(cells, token)
    } else if model.conjuncts().any(|(expr, _)| is_circuit(model.exprs.node(expr))) {
        Look::Tour(cells)
    } else {
        listed_values(variables).all(is_brief).then_some(Look::Values(cells))?
    };
    Some((area, look))
}

fn on_edges(
    model: &Model,
    declaration: &Declaration,
    edges: Vec<[Position; 2]>,
) -> Option<(Area, Look)> {
    let counts_lines = |domain: &Domain| match *domain {
        Domain::Interval { min, max } => min >= 0 && max <= 2,
        _ => *domain == Domain::Bool,
    };
    model.variables[declaration.variables.clone()]
        .iter()
        .all(|it| counts_lines(&it.domain))
        .then_some(())?;
    let own = Area::around(edges.iter().flatten().copied(), None)?;
    // The borders of a grid are the links of one that is a cell larger each way.
    let within = Rectangle { height: own.size.height - 1, width: own.size.width - 1 };
    let of_variables = model.declarations.iter().filter_map(|it| match it.keys {
        Some(Keys::Grid(size)) => Some(size),
        _ => it.frame,
    });
    let mut sizes = grid_params(model).map(|it| it.size).chain(of_variables);
    let are_units = edges.iter().all(is_unit);
    if are_units && sizes.find(|size| [within, own.size].contains(size)) == Some(within) {
        return Some((Area { size: within, ..own }, Look::Borders(edges)));
    }
    let has_gaps = edges.len() < 2 * own.size.area() - own.size.height - own.size.width;
    (are_units || !overlap(&edges)).then(|| (framed(model, own, has_gaps), Look::Links(edges)))
}

/// Whether two edges run along the same stretch, so that a picture could not tell them apart.
fn overlap(edges: &[[Position; 2]]) -> bool {
    let span = |[a, b]: &[Position; 2]| match a.row == b.row {
        true => ((0, a.row), a.column, b.column),
        false => ((1, a.column), a.row, b.row),
    };
    let mut spans: Vec<_> = edges.iter().map(span).collect();
    spans.sort_unstable();
    spans.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[1].1 < pair[0].2)
}
