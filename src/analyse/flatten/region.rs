//! Sums over regions.

use std::sync::Arc;

use super::Flattener;
use crate::model::{Constraint, Fact, RegionSum, View};

#[derive(Default)]
pub(super) struct Regions {
    sums: Vec<(Arc<RegionSum>, Vec<View>)>,
}

/// The scope is the board's cells, and then the sum.
#[derive(Debug)]
struct SumIs(Arc<RegionSum>);

impl Constraint for SumIs {
    fn holds(&self, values: &[i64]) -> bool {
        let region = self.0.board.region(self.0.start, |cell| values[cell as usize]);
        Some(&region.iter().map(|&cell| self.0.weights[cell as usize]).sum()) == values.last()
    }
}

impl Flattener<'_> {
    pub(super) fn region_sum(&mut self, sum: &RegionSum, bounds: (i64, i64)) -> View {
        let mut scope: Vec<View> = sum.board.cells.iter().map(|&cell| self.view(cell)).collect();
        let total = self.new_variable(bounds);
        scope.push(total.into());
        self.regions.sums.push((Arc::new(sum.clone()), scope));
        total.into()
    }

    pub(super) fn finish_regions(&mut self) {
        for (sum, scope) in std::mem::take(&mut self.regions.sums) {
            self.post(SumIs(sum), scope, Fact::TRUE);
        }
    }
}
