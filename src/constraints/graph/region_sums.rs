//! Claims about the sums of weights over the regions of one board.

use std::sync::Arc;

use super::Network;
use super::summing::Summing;
use crate::model::{Boxed, Constraint, Domains, Setup, View};

/// The scope is each cell's value, then a condition and a total for each claim. Where the
/// condition holds, the total is the sum over the region of the claim's cell.
#[derive(Clone, Debug)]
pub(crate) struct RegionSums {
    pub network: Arc<Network>,
    /// None is negative, and their sum fits.
    pub weights: Arc<[i64]>,
    /// The cell of each claim, in increasing order.
    pub claims: Arc<[u32]>,
}

impl Constraint for RegionSums {
    fn holds(&self, values: &[i64]) -> bool {
        let (cells, claims) = values.split_at(self.network.nodes());
        let mut sums = vec![None; cells.len()];
        let mut region = super::Flood::new(cells.len());
        self.claims.iter().zip(claims.chunks(2)).all(|(&start, claim)| {
            if sums[start as usize].is_none() {
                region.fill(&self.network, start, |c| cells[c as usize] == cells[start as usize]);
                let sum = region.reached().iter().map(|&c| self.weights[c as usize]).sum::<i64>();
                region.reached().iter().for_each(|&cell| sums[cell as usize] = Some(sum));
            }
            claim[0] == 0 || sums[start as usize] == Some(claim[1])
        })
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        Some(Box::new(Summing::new(self, scope, setup)?))
    }
}
