//! Rectangles that keep apart in pairs: one is left of, right of, above or below the other.
//!
//! Those that one line crosses lie side by side along it, so each axis is a resource whose capacity is
//! the extent of the other.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Flattener;
use super::machines::{Precedence, Way, large_cliques};
use crate::constraints::scheduling::cumulative::{ALWAYS, Resource};
use crate::model::{Expr, Exprs, Fact, Model, Snapshot, Var};

#[derive(Default)]
pub(super) struct Packing {
    /// Each rectangle's variable on each axis.
    corners: IndexSet<[Var; 2], FxBuildHasher>,
    /// For two rectangles: how far the second is past the first on each axis if it is, and the rule.
    gaps: FxHashMap<[u32; 2], ([i64; 2], u32)>,
}

impl Packing {
    /// Notes a disjunction of four conditions, if they keep two rectangles apart.
    ///
    /// What follows from it holds whichever variables are taken as one corner. Those that are declared
    /// in the same order are the likeliest to be.
    pub(super) fn note(&mut self, exprs: &Exprs, sides: [Way; 4], rule: u32) {
        let [Some(a), Some(b), Some(c), Some(d)] =
            sides.map(|(side, truth)| Precedence::of(exprs, side, truth))
        else {
            return;
        };
        let mut sides = [a, b, c, d];
        sides.sort_by_key(|side| (side.earlier.min(side.later), side.earlier));
        let axes = sides[0].exclusive_with(sides[1]).zip(sides[2].exclusive_with(sides[3]));
        let Some(((xs, widths), (ys, heights))) = axes else { return };
        let ends = [0, 1].map(|at| self.corners.insert_full([xs[at], ys[at]]).0 as u32);
        self.gaps
            .extend([0, 1].map(|at| ([ends[at], ends[1 - at]], ([widths[at], heights[at]], rule))));
    }
}

impl Flattener<'_> {
    pub(super) fn add_packings(&mut self, model: &Model) {
        let Packing { corners, gaps } = std::mem::take(&mut self.packing);
        for clique in large_cliques(corners.len(), gaps.keys().copied().collect()) {
            self.rule = gaps[&[clique[0], clique[1]]].1;
            let side = |axis: usize| {
                let own = |&at: &u32| {
                    let sizes =
                        clique.iter().filter_map(|&other| Some(gaps.get(&[at, other])?.0[axis]));
                    (corners[at as usize][axis], sizes.min().unwrap_or(0))
                };
                clique.iter().map(own).collect::<Vec<(Var, i64)>>()
            };
            let sides = [0, 1].map(side);
            (0..2).for_each(|axis| {
                _ = self.require_projection(model, &sides[axis], &sides[1 - axis])
            });
        }
    }

    /// Each rectangle has a start and a size `along` the axis, and `across` it.
    fn require_projection(
        &mut self,
        model: &Model,
        along: &[(Var, i64)],
        across: &[(Var, i64)],
    ) -> Option<()> {
        let exprs = &mut self.exprs;
        let mut shifted = |var: Var, offset: i64| {
            let own = exprs.variable(var, model.variables[var.index()].domain.bounds());
            exprs.linear([(1, own)], offset).ok()
        };
        let foot = across.iter().map(|&(var, _)| self.flat.min(var)).min()?;
        let mut scope: Vec<Expr> =
            along.iter().map(|&(var, _)| shifted(var, 0)).collect::<Option<_>>()?;
        let ends: Vec<Expr> =
            across.iter().map(|&(var, size)| shifted(var, size)).collect::<Option<_>>()?;
        scope.extend(along.iter().chain(across).map(|&(_, size)| exprs.constant(size)));
        let top = exprs.max(ends);
        scope.push(exprs.linear([(1, top)], foot.checked_neg()?).ok()?);
        let projection = exprs.holds(Resource { window: ALWAYS }.into(), scope);
        self.require(projection, true, Fact::TRUE);
        Some(())
    }
}
