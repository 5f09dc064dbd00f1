//! Regions: cells joined through their sides by equal values.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Expr;

/// The cells of one array, shared by every region of it.
#[derive(Debug)]
pub struct Board {
    /// Equal values have equal codes.
    pub cells: Vec<Expr>,
    pub adjacent: Vec<SmallVec<[u32; 4]>>,
}

/// The sum of `weights` over the region that holds the cell `start`.
///
/// All ones give its size, and a single one tells whether it holds that cell.
#[derive(Clone, Debug)]
pub struct RegionSum {
    pub board: Arc<Board>,
    pub start: u32,
    /// One for each cell. Equal lists on one board are the same object.
    pub weights: Arc<[i64]>,
}

impl Board {
    /// The cells of the region that holds `start`, given each cell's value.
    pub fn region(&self, start: u32, value: impl Fn(u32) -> i64) -> Vec<u32> {
        let mut seen = vec![false; self.cells.len()];
        let mut region = vec![start];
        seen[start as usize] = true;
        let mut next = 0;
        while let Some(&cell) = region.get(next) {
            for &other in &self.adjacent[cell as usize] {
                if !seen[other as usize] && value(other) == value(cell) {
                    seen[other as usize] = true;
                    region.push(other);
                }
            }
            next += 1;
        }
        region
    }
}

impl RegionSum {
    fn identity(&self) -> (*const Board, u32, *const i64) {
        (Arc::as_ptr(&self.board), self.start, self.weights.as_ptr())
    }
}

impl PartialEq for RegionSum {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for RegionSum {}

impl Hash for RegionSum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
