//! Items that stand on the cells of a board, which all of its regions share.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Array, Span, Value};
use crate::model::{Board, Expr, Overflow};

#[derive(Debug)]
pub(super) struct Placed {
    pub shared: Arc<SharedBoard>,
    pub cells: Vec<u32>,
    pub list: Arc<Array>,
    /// The weights that count the items, and those that add them up.
    pub weights: [OnceLock<Weights>; 2],
}

#[derive(Debug)]
pub(super) struct SharedBoard {
    pub board: Arc<Board>,
    weights: Mutex<FxHashSet<Arc<[i64]>>>,
}

#[derive(Clone, Debug)]
pub(super) struct Weights {
    pub of_cells: Arc<[i64]>,
    pub extremes: (i64, i64),
}

#[derive(Default)]
pub(super) struct Regions {
    /// Each array's positions, by the array's cells and keys, however often it is written out.
    pub boards: FxHashMap<(Vec<Expr>, Vec<Value>), Arc<Placed>>,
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
    /// A board's own cells, each with an item.
    pub(super) fn on(board: Board, items: Vec<Value>) -> Arc<Self> {
        let shared = SharedBoard { board: Arc::new(board), weights: Mutex::default() };
        Self::new(Arc::new(shared), (0..items.len() as u32).collect(), items)
    }

    fn new(shared: Arc<SharedBoard>, cells: Vec<u32>, items: Vec<Value>) -> Arc<Self> {
        Arc::new(Self {
            shared,
            cells,
            list: Arc::new(Array::list(items)),
            weights: Default::default(),
        })
    }

    /// Other items on the same board.
    pub(super) fn with(&self, cells: Vec<u32>, items: Vec<Value>) -> Arc<Self> {
        Self::new(self.shared.clone(), cells, items)
    }

    pub(super) fn weigh(
        &self,
        weights: impl Iterator<Item = (u32, i64)>,
    ) -> Result<Weights, Overflow> {
        let mut of_cells = vec![0_i64; self.shared.board.cells.len()];
        let mut extremes = (0_i64, 0_i64);
        for (cell, weight) in weights {
            let extreme = if weight < 0 { &mut extremes.0 } else { &mut extremes.1 };
            *extreme = extreme.checked_add(weight).ok_or(Overflow)?;
            of_cells[cell as usize] += weight;
        }
        let mut known = self.shared.weights.lock().expect("nothing panics while holding this");
        let of_cells = known.get(&of_cells[..]).cloned().unwrap_or_else(|| of_cells.into());
        known.insert(of_cells.clone());
        Ok(Weights { of_cells, extremes })
    }
}
