//! A board of cells with claims about their regions: how heavy a region is, and could become.

use std::ops::Range;
use std::sync::Arc;

use super::{Flood, Network};
use crate::model::{Fact, Reason, Relation, Snapshot, View};

pub(super) struct Claim {
    pub cell: u32,
    pub condition: Fact,
    pub total: View,
}

pub(super) struct Board {
    pub network: Arc<Network>,
    pub cells: Vec<View>,
    pub weights: Arc<[i64]>,
    pub claims: Vec<Claim>,
    /// The claims of cell `c` are `claims[first[c]..first[c + 1]]`.
    pub first: Vec<usize>,
}

impl Board {
    #[inline]
    pub(super) fn value(&self, d: &impl Snapshot, cell: u32) -> Option<i64> {
        self.cells[cell as usize].value(d)
    }

    pub(super) fn claims_of(&self, cell: u32) -> Range<usize> {
        self.first[cell as usize]..self.first[cell as usize + 1]
    }

    pub(super) fn weight(&self, cells: &[u32]) -> i64 {
        cells.iter().map(|&cell| self.weights[cell as usize]).sum()
    }

    /// Fills `flood` with the cells that are `value` and joined to `start`, as if it were too.
    pub(super) fn core(&self, d: &impl Snapshot, flood: &mut Flood, start: u32, value: i64) -> i64 {
        flood.fill(&self.network, start, |cell| self.value(d, cell) == Some(value));
        self.weight(flood.reached())
    }

    /// The weight that could join `start` through cells that `may_join`, unless it reaches `enough`.
    #[inline]
    pub(super) fn room(
        &self,
        flood: &mut Flood,
        start: u32,
        enough: i64,
        mut may_join: impl FnMut(u32) -> bool,
    ) -> Option<i64> {
        let mut weight = self.weights[start as usize];
        flood.fill_until(&self.network, start, |cell| {
            let joins = (weight < enough).then(|| may_join(cell))?;
            weight += if joins { self.weights[cell as usize] } else { 0 };
            Some(joins)
        });
        (weight < enough).then_some(weight)
    }

    /// Whether two cells plainly differ. If so, `because` hears why.
    #[inline]
    pub(super) fn differ(
        &self,
        d: &impl Snapshot,
        [own, other]: [u32; 2],
        mut because: impl FnMut(&View, Relation, i64),
    ) -> bool {
        let [own, other] = [own, other].map(|cell| &self.cells[cell as usize]);
        let (min, max) = own.bounds(d);
        let (relation, value, [yes, no]) = match other.bounds(d) {
            _ if min == max && other.contains(d, min) => return false,
            _ if min == max => (Relation::Equal, min, [own, other]),
            (_, other_max) if other_max < min => (Relation::AtLeast, min, [own, other]),
            (low, high) if low == high && !own.contains(d, low) => {
                (Relation::Equal, low, [other, own])
            }
            _ => return false,
        };
        because(yes, relation, value);
        because(no, !relation, value);
        true
    }

    /// Writes the cells that wall `start` in, apart from `shut`, and returns the weight inside.
    pub(super) fn explain_room(
        &self,
        d: &impl Snapshot,
        flood: &mut Flood,
        start: u32,
        shut: Option<u32>,
        why: &mut Reason,
    ) -> i64 {
        flood.fill(&self.network, start, |cell| {
            let because = |view: &View, relation, value| why.compare(view, relation, value);
            Some(cell) != shut && !self.differ(d, [start, cell], because)
        });
        self.weight(flood.reached())
    }

    /// Writes that the cells are `value`.
    pub(super) fn explain_core(
        &self,
        cells: impl IntoIterator<Item = u32>,
        value: i64,
        why: &mut Reason,
    ) {
        cells.into_iter().for_each(|cell| why.equal(&self.cells[cell as usize], value));
    }
}
