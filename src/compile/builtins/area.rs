//! The cells that a grid, or a list of positions, stands for.

use std::sync::Arc;

use crate::base::{Array, Keys, Position, Rectangle, Value};
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;
use crate::data::{GridSpec, ParamType, conform};

/// A set of cells in the plane.
pub(super) enum Area {
    Whole(Rectangle),
    /// An array keyed by the cells.
    Keyed(Arc<Array>),
}

impl Area {
    #[inline]
    pub(super) fn contains(&self, at: Position) -> bool {
        match self {
            Area::Whole(rectangle) => rectangle.index_of(at).is_some(),
            Area::Keyed(array) => array.index_of(&at.into()).is_some(),
        }
    }

    pub(super) fn positions(&self) -> Vec<Position> {
        match self {
            Area::Whole(rectangle) => rectangle.positions().collect(),
            Area::Keyed(array) => {
                array.entries().filter_map(|(key, _)| key.as_position()).collect()
            }
        }
    }
}

impl Compiler<'_> {
    /// A grid keeps its whole rectangle, blanks too. Anything else is just its cells.
    pub(super) fn area(&mut self, value: &Value) -> Outcome<Area> {
        let grid = self.grid(value)?;
        Ok(grid.rectangle().map_or(Area::Keyed(grid), Area::Whole))
    }

    /// An array keyed by positions. A list of positions is the grid of them, and a list of rows is that grid.
    pub(super) fn grid(&mut self, value: &Value) -> Outcome<Arc<Array>> {
        let Some(array) = value.as_array() else { return Err(self.mismatch("a grid", value)) };
        if array.rectangle().is_some() || array.is_empty() || matches!(array.keys(), Keys::Grid(_))
        {
            return Ok(array.clone());
        }
        let grid = self.remember(array, "grid", |this| {
            this.spend(array.len())?;
            let is_position = |value: &Value| value.as_position().is_some();
            if array.entries().all(|(key, _)| is_position(&key)) {
                return Ok(array.clone());
            }
            if array.items().iter().all(is_position) {
                let cells: indexmap::IndexSet<Value, _> =
                    array.items().iter().filter_map(Value::as_position).map(Value::from).collect();
                let items = cells.iter().cloned().collect();
                return Ok(Arc::new(Array::new(Keys::of(cells), items)));
            }
            let rows = conform(value.clone(), &ParamType::Grid(GridSpec::default()));
            rows.ok()
                .and_then(|grid| grid.as_array().cloned())
                .ok_or_else(|| this.mismatch("a grid", value))
        })?;
        Ok(Arc::clone(&grid))
    }

    pub(super) fn position(&self, value: &Value) -> Outcome<Position> {
        value.as_position().ok_or_else(|| self.mismatch("a position `(row, column)`", value))
    }
}
