//! `region(xs, p)`, kept whole for as long as possible.
//!
//! Asking of every cell whether it is in every region would be quadratic. So a region, and a
//! comprehension over one whose filters are constant, stays a list of items on a shared board, and
//! its size, sum or count becomes one weighted sum over the region.

use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::placed::{Placed, Weights};
use super::term::{Members, Region, Term};
use crate::base::{Array, Position, Value};
use crate::model::{Board, Expr, RegionSum};

impl Compiler<'_> {
    pub(super) fn region(&mut self, array: &Arc<Array>, position: &Value) -> Outcome<Value> {
        let items = self.remember(array, "board", |this| this.positions_on_board(array))?;
        let start =
            array.index_of(position).ok_or_else(|| self.missing_key(array, position))? as u32;
        let region = Region { items: Arc::clone(&items), start };
        if array.has_unknowns() {
            return Ok(self.unknown(Term::Region(region)));
        }
        self.spend(array.len())?;
        let exprs = &self.model.exprs;
        Ok(region
            .settle(&self.terms, &mut |cell| exprs.as_constant(cell))
            .flatten()
            .unwrap_or(Value::list([])))
    }

    fn positions_on_board(&mut self, array: &Array) -> Outcome<Arc<Placed>> {
        let keys: Vec<Value> = array.entries().map(|(key, _)| key).collect();
        let mut adjacent = Vec::new();
        for key in &keys {
            let at = key
                .as_position()
                .ok_or_else(|| Fault::from("a region needs an array keyed by positions"))?;
            let beside = Position::STEPS
                .iter()
                .filter_map(|&(rows, columns)| array.index_of(&at.step(rows, columns).into()));
            adjacent.push(beside.map(|cell| cell as u32).collect());
        }
        let (cells, defined) = self.codes(array.items())?;
        if defined.iter().any(|&defined| defined != Expr::TRUE) {
            return Err("a region needs cells that are always defined".into());
        }
        let placed = self.regions.boards.entry((cells.clone(), keys.clone()));
        let placed = placed.or_insert_with(|| Placed::on(Board { cells, adjacent }, keys));
        Ok(placed.clone())
    }

    fn weighted(&mut self, region: &Region, weights: &Weights) -> Expr {
        let board = region.items.shared.board.clone();
        let sum = RegionSum { board, start: region.start, weights: weights.of_cells.clone() };
        self.model.exprs.region_sum(sum, weights.extremes)
    }

    /// How many members it has, or with `add_up` their sum. `None` unless those are constant numbers.
    pub(super) fn region_total(&mut self, region: &Region, add_up: bool) -> Outcome<Option<Expr>> {
        let (placed, known) = (&region.items, &region.items.weights[usize::from(add_up)]);
        if known.get().is_none() {
            let weight = |item: &Value| if add_up { item.as_int() } else { Some(1) };
            let Some(weights) =
                placed.list.items().iter().map(weight).collect::<Option<Vec<i64>>>()
            else {
                return Ok(None);
            };
            let weights = placed.weigh(placed.cells.iter().copied().zip(weights))?;
            known.get_or_init(|| weights);
        }
        Ok(known.get().map(|weights| self.weighted(region, weights)))
    }

    /// How many of the items at these indices are members.
    pub(super) fn region_count(&mut self, region: &Region, indices: &[usize]) -> Outcome<Expr> {
        self.spend(region.items.shared.board.cells.len() / 16)?;
        let weights =
            region.items.weigh(indices.iter().map(|&index| (region.items.cells[index], 1)))?;
        Ok(self.weighted(region, &weights))
    }

    pub(super) fn region_members(&mut self, region: &Region) -> Outcome<Members> {
        let list = region.items.list.clone();
        let present = (0..list.len())
            .map(|index| self.region_count(region, &[index]))
            .collect::<Outcome<_>>()?;
        Ok(Members { list, present: Some(present), defined: Expr::TRUE, is_open: true })
    }
}
