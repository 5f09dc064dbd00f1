//! Sums over regions. Claims about them are collected, and posted board by board at the end.
//!
//! A cell whose region is known to be small can be an *anchor*: each cell near it gets a variable
//! for being in its region. A sum from an anchor is then a plain sum of those, and so is a sum
//! from any cell whose weights all lie on anchors. Learning does best with such variables. All
//! other claims with the same weights share one [`RegionSums`].

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Flattener;
use super::anchors::Anchors;
use super::sums::Sum;
use crate::constraints::graph::region_sums::RegionSums;
use crate::model::{Board, Comparison, Expr, Fact, Node, RegionSum, Relation, Snapshot, View};

type Groups<K> = IndexMap<*const K, Vec<Claim>, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Regions {
    claims: Groups<Board>,
}

/// If the guard holds, `sign * (sum - other)` compares so with 0.
struct Claim {
    sum: RegionSum,
    other: View,
    sign: i128,
    comparison: Comparison,
    guard: Fact,
    rule: u32,
}

impl Flattener<'_> {
    pub(super) fn region_sum(&mut self, sum: &RegionSum, bounds: (i64, i64)) -> View {
        let total = View::from(self.new_variable(bounds));
        self.claim(sum.clone(), 1, Comparison::Equal, total.clone(), Fact::TRUE);
        total
    }

    /// Takes a comparison that has a sum over a region on one side.
    pub(super) fn require_of_region(
        &mut self,
        comparison: Comparison,
        a: Expr,
        b: Expr,
        guard: Fact,
    ) -> bool {
        let (sum, sign, other) = match (self.exprs.node(a), self.exprs.node(b)) {
            (Node::RegionSum(_), Node::RegionSum(_)) => return false,
            (Node::RegionSum(sum), _) => (sum.clone(), 1, b),
            (_, Node::RegionSum(sum)) => (sum.clone(), -1, a),
            _ => return false,
        };
        let other = self.view(other);
        self.claim(sum, sign, comparison, other, guard);
        true
    }

    fn claim(
        &mut self,
        sum: RegionSum,
        sign: i128,
        comparison: Comparison,
        other: View,
        guard: Fact,
    ) {
        let claims = self.regions.claims.entry(Arc::as_ptr(&sum.board)).or_default();
        claims.push(Claim { sum, other, sign, comparison, guard, rule: self.rule });
    }

    pub(super) fn finish_regions(&mut self) {
        // One board's cells may be worked out from regions of another, which adds claims.
        while let Some((_, mut claims)) = self.regions.claims.pop() {
            claims.retain(|claim| !self.flat.is_false(claim.guard));
            let Some(first) = claims.first() else { continue };
            let mut anchors = self.anchors(first.sum.board.clone());
            let mut measures = Groups::default();
            for claim in claims {
                measures.entry(claim.sum.weights.as_ptr()).or_default().push(claim);
            }
            measures.values().for_each(|claims| self.note_size_limits(&mut anchors, claims));
            self.post_claims(&mut anchors, measures);
        }
    }

    fn note_size_limits(&self, anchors: &mut Anchors, claims: &[Claim]) {
        if claims[0].sum.weights.iter().any(|&weight| weight != 1) {
            return;
        }
        for claim in claims.iter().filter(|claim| self.flat.is_true(claim.guard)) {
            let (min, max) = claim.other.bounds(&self.flat);
            let is_equal = claim.comparison == Comparison::Equal;
            let margin = match claim.comparison {
                Comparison::Unequal => continue,
                comparison => (comparison == Comparison::Less).into(),
            };
            if is_equal || claim.sign > 0 {
                anchors.limit(claim.sum.start, max.saturating_sub(margin));
            }
            if is_equal || claim.sign < 0 {
                anchors.need(claim.sum.start, min.saturating_add(margin));
            }
        }
    }

    fn post_claims(&mut self, anchors: &mut Anchors, measures: Groups<i64>) {
        // Claims about one cell being in the region of another, and how many name each cell.
        let (mut pairs, mut mentions) = (Vec::new(), FxHashMap::<u32, usize>::default());
        for claims in measures.values() {
            let weights = &claims[0].sum.weights;
            let starts: Vec<u32> = claims.iter().map(|claim| claim.sum.start).collect();
            let weighted: Vec<u32> =
                (0..weights.len() as u32).filter(|&cell| weights[cell as usize] != 0).collect();
            let [from_starts, from_weighted] =
                [&starts, &weighted].map(|cells| anchors.cost(cells, &self.flat));
            let negative: i128 = weights.iter().map(|&weight| i128::from(weight.min(0))).sum();
            if let [target] = weighted[..] {
                pairs.extend(claims.iter().map(|claim| (claim, target)));
                *mentions.entry(target).or_default() += starts.len();
                starts.iter().for_each(|&start| *mentions.entry(start).or_default() += 1);
            } else if from_weighted.is_some_and(|cost| from_starts.is_none_or(|other| cost < other))
            {
                self.post_through(anchors, &weighted, claims);
            } else if from_starts.is_some() || negative == i64::MIN.into() {
                self.post_through(anchors, &starts, claims);
            } else {
                self.post_shared(anchors, claims);
            }
        }
        for (claim, target) in pairs {
            let rank = |cell: &u32| (anchors.has(*cell), mentions[cell]);
            let anchor = std::cmp::max_by_key(target, claim.sum.start, rank);
            self.post_through(anchors, &[anchor], std::slice::from_ref(claim));
        }
    }

    /// Posts claims as plain sums, given the cells of their starts or those of their weights.
    fn post_through(&mut self, anchors: &mut Anchors, cells: &[u32], claims: &[Claim]) {
        self.rule = claims[0].rule;
        cells.iter().for_each(|&cell| self.anchor(anchors, cell));
        for claim in claims {
            let RegionSum { start, weights, .. } = &claim.sum;
            let terms = anchors
                .companions(*start)
                .iter()
                .map(|&(cell, fact)| (weights[cell as usize], fact.into()));
            self.require_claim(claim, &terms.filter(|term| term.0 != 0).collect::<Vec<_>>());
        }
    }

    /// Requires a claim of the sum of these terms.
    fn require_claim(&mut self, claim: &Claim, terms: &[(i64, View)]) {
        self.rule = claim.rule;
        // Under a guard, half of an equation is often a clause.
        let halves: &[_] = match claim.comparison {
            Comparison::Equal if claim.guard != Fact::TRUE => {
                &[(1, Comparison::AtMost), (-1, Comparison::AtMost)]
            }
            comparison => &[(claim.sign, comparison)],
        };
        for &(sign, comparison) in halves {
            let mut sum = Sum::default();
            terms.iter().for_each(|(scale, view)| {
                sum.add(sign * i128::from(*scale), view.clone(), &self.flat)
            });
            sum.add(-sign, claim.other.clone(), &self.flat);
            self.require_sum(sum, comparison, claim.guard);
        }
    }

    /// Posts one constraint for the positive weights, and if there are negative ones, another.
    fn post_shared(&mut self, anchors: &Anchors, claims: &[Claim]) {
        let signed = &claims[0].sum.weights;
        let signs: &[i64] = if signed.iter().any(|&weight| weight < 0) { &[1, -1] } else { &[1] };
        let mut claims: Vec<(&Claim, Vec<(i64, View)>)> =
            claims.iter().map(|claim| (claim, Vec::new())).collect();
        claims.sort_by_key(|(claim, _)| claim.sum.start);
        for &sign in signs {
            let weights: Arc<[i64]> = signed.iter().map(|weight| (sign * weight).max(0)).collect();
            let (mut scope, whole) = (anchors.cells.clone(), weights.iter().sum());
            for (claim, terms) in &mut claims {
                self.rule = claim.rule;
                let total = if claim.comparison == Comparison::Equal && signs.len() == 1 {
                    claim.other.clone()
                } else {
                    let total = View::from(self.new_variable((0, whole)));
                    self.require_view(&total, Relation::Equal, 0, !claim.guard);
                    terms.push((sign, total.clone()));
                    total
                };
                scope.extend([claim.guard.into(), total]);
            }
            let starts = claims.iter().map(|(claim, _)| claim.sum.start).collect();
            self.post(
                RegionSums { network: anchors.network.clone(), weights, claims: starts },
                scope,
                Fact::TRUE,
            );
        }
        for (claim, terms) in claims.iter().filter(|(_, terms)| !terms.is_empty()) {
            self.require_claim(claim, terms);
        }
    }
}
