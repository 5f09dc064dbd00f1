//! Tells when removing edges makes a network in the plane fall apart.
//!
//! Removing an edge merges the faces on its two sides. If they were one already, it was a bridge.

use std::sync::Arc;

use super::{Indicators, Network};
use crate::model::{Cell, Domains, Setup};

pub(super) struct Splits {
    network: Arc<Network>,
    faces: Arc<Network>,
    /// Disjoint sets of faces: each one's parent, and above that a root's size.
    sets: Cell,
}

impl Splits {
    pub(super) fn new(network: Arc<Network>, faces: Arc<Network>, setup: &mut Setup) -> Self {
        let sets = setup.new_cells((0..faces.nodes() as u64).map(|face| 1 << 32 | face));
        Self { network, faces, sets }
    }

    /// The root of a face's set, and the set's size.
    fn find(&self, d: &impl Domains, mut face: u32) -> (u32, u64) {
        loop {
            let word = d.cell(self.sets.at(face as usize));
            if word as u32 == face {
                return (face, word >> 32);
            }
            face = word as u32;
        }
    }

    /// Takes an edge that has become false, and says whether that parts some edges from others.
    pub(super) fn remove(&self, d: &mut impl Domains, edge: u32, line: &Indicators) -> bool {
        let [a, b] = self.faces.ends(edge).map(|face| self.find(d, face));
        if a == b {
            let has_edges = |end| self.network.links(end).iter().any(|l| !line.is(l.edge, false));
            return self.network.ends(edge).into_iter().all(has_edges);
        }
        let [(child, _), (root, _)] = if a.1 < b.1 { [a, b] } else { [b, a] };
        d.set_cell(self.sets.at(child as usize), root.into());
        d.set_cell(self.sets.at(root as usize), (a.1 + b.1) << 32 | u64::from(root));
        false
    }
}
