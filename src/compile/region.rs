//! `region(xs, p)`, kept whole for as long as possible.
//!
//! Asking of every cell whether it is in every region would be quadratic. So a region, and a
//! comprehension over one whose filters are constant, stays a list of items on a shared board, and
//! its size, sum or count becomes one weighted sum over the region.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::builtins::STEPS;
use super::cases::{Known, settle};
use super::fault::{Fault, Outcome};
use super::members::Members;
use super::term::Term;
use crate::base::{Array, Span, Value};
use crate::model::{Board, Expr, Overflow, RegionSum};

/// Items that stand on cells. Those on the region that holds `start` are the list's members.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub items: Arc<Placed>,
    pub start: u32,
}

#[derive(Debug)]
pub(super) struct Placed {
    board: Arc<SharedBoard>,
    pub cells: Vec<u32>,
    pub list: Arc<Array>,
    /// The weights that count the items, and those that add them up.
    weights: [OnceLock<Weights>; 2],
}

#[derive(Debug)]
struct SharedBoard {
    board: Arc<Board>,
    weights: Mutex<FxHashSet<Arc<[i64]>>>,
}

#[derive(Clone, Debug)]
struct Weights {
    of_cells: Arc<[i64]>,
    extremes: (i64, i64),
}

#[derive(Default)]
pub(super) struct Regions {
    /// Each array's positions, by the array's cells and keys, however often it is written out.
    boards: FxHashMap<(Vec<Expr>, Vec<Value>), Arc<Placed>>,
    /// The last result of each comprehension over each list.
    pub mapped: FxHashMap<(Span, *const Placed), Mapped>,
}

pub(super) struct Mapped {
    /// Holding the list keeps its address from being reused.
    pub _source: Arc<Placed>,
    /// The values of the outer names that the comprehension read.
    pub read: Vec<Option<Value>>,
    pub result: Arc<Placed>,
}

impl Placed {
    fn new(board: Arc<SharedBoard>, cells: Vec<u32>, items: Vec<Value>) -> Arc<Self> {
        Arc::new(Self {
            board,
            cells,
            list: Arc::new(Array::list(items)),
            weights: Default::default(),
        })
    }

    /// Other items on the same board.
    pub fn with(&self, cells: Vec<u32>, items: Vec<Value>) -> Arc<Self> {
        Self::new(self.board.clone(), cells, items)
    }

    fn weigh(&self, weights: impl Iterator<Item = (u32, i64)>) -> Result<Weights, Overflow> {
        let mut of_cells = vec![0_i64; self.board.board.cells.len()];
        let mut extremes = (0_i64, 0_i64);
        for (cell, weight) in weights {
            let extreme = if weight < 0 { &mut extremes.0 } else { &mut extremes.1 };
            *extreme = extreme.checked_add(weight).ok_or(Overflow)?;
            of_cells[cell as usize] += weight;
        }
        let mut known = self.board.weights.lock().expect("nothing panics while holding this");
        let of_cells = known.get(&of_cells[..]).cloned().unwrap_or_else(|| of_cells.into());
        known.insert(of_cells.clone());
        Ok(Weights { of_cells, extremes })
    }
}

impl Region {
    pub fn settle(&self, terms: &[Term], known: &mut Known) -> Option<Option<Value>> {
        let board = &self.items.board.board;
        let values = board.cells.iter().map(|&cell| known(cell)).collect::<Option<Vec<i64>>>()?;
        let region: FxHashSet<u32> =
            board.region(self.start, |cell| values[cell as usize]).into_iter().collect();
        let members = self
            .items
            .cells
            .iter()
            .zip(self.items.list.items())
            .filter(|(cell, _)| region.contains(cell));
        Some(
            members
                .map(|(_, item)| settle(item, terms, known))
                .collect::<Option<Vec<Value>>>()
                .map(Value::list),
        )
    }
}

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
            let beside = STEPS
                .iter()
                .filter_map(|&(rows, columns)| array.index_of(&at.step(rows, columns).into()));
            adjacent.push(beside.map(|cell| cell as u32).collect());
        }
        let (cells, defined) = self.codes(array.items())?;
        if defined.iter().any(|&defined| defined != Expr::TRUE) {
            return Err("a region needs cells that are always defined".into());
        }
        let placed =
            self.regions.boards.entry((cells.clone(), keys.clone())).or_insert_with(|| {
                let board = SharedBoard {
                    board: Arc::new(Board { cells, adjacent }),
                    weights: Mutex::default(),
                };
                Placed::new(Arc::new(board), (0..keys.len() as u32).collect(), keys)
            });
        Ok(placed.clone())
    }

    fn weighted(&mut self, region: &Region, weights: &Weights) -> Expr {
        let board = region.items.board.board.clone();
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
        self.spend(region.items.board.board.cells.len() / 16)?;
        let weights =
            region.items.weigh(indices.iter().map(|&index| (region.items.cells[index], 1)))?;
        Ok(self.weighted(region, &weights))
    }

    pub(super) fn region_members(&mut self, region: &Region) -> Outcome<Members> {
        let list = region.items.list.clone();
        let present = (0..list.len())
            .map(|index| self.region_count(region, &[index]))
            .collect::<Outcome<_>>()?;
        Ok(Members { list, present: Some(present), defined: Expr::TRUE })
    }
}
