//! Merges rules of the form `a - b != c` into `all_different`s.
//!
//! A clique is some variables, each with an offset, whose sums all have to differ. Each rule that
//! no clique covers yet starts one, which grows greedily.

use rustc_hash::FxHashMap;

use crate::constraints::all_different::AllDifferent;
use crate::constraints::linear::LinearUnequal;
use crate::model::{Flat, Posted, SharedConstraint, Snapshot, Var, View};

/// How many look-ups the search for cliques may make for each rule.
const WORK_PER_RULE: usize = 64;

/// `a - b != difference`, where `a < b` and the difference is far from overflowing.
pub(super) struct Difference {
    pub a: Var,
    pub b: Var,
    pub difference: i64,
    pub rule: u32,
}

/// A variable and its offset.
type Member = (Var, i64);

/// The rule that makes two members differ.
fn key(one: Member, other: Member) -> (Var, Var, i64) {
    let (a, b) = (one.min(other), one.max(other));
    (a.0, b.0, b.1 - a.1)
}

struct Graph {
    is_covered: FxHashMap<(Var, Var, i64), bool>,
    /// The members that differ from each variable at offset 0, in order.
    neighbours: Vec<Vec<Member>>,
    work: usize,
}

impl Graph {
    fn new(variables: usize, differences: &[Difference]) -> Self {
        let mut neighbours = vec![Vec::new(); variables];
        let mut is_covered = FxHashMap::default();
        for &Difference { a, b, difference, .. } in differences {
            if is_covered.insert((a, b, difference), false).is_none() {
                neighbours[a.index()].push((b, difference));
                neighbours[b.index()].push((a, -difference));
            }
        }
        neighbours.iter_mut().for_each(|all| all.sort_unstable());
        Self { is_covered, neighbours, work: WORK_PER_RULE * differences.len() }
    }

    /// The candidates that differ from `member`.
    fn beside(&mut self, member: Member, candidates: &[Member]) -> Vec<Member> {
        self.work = self.work.saturating_sub(candidates.len());
        let differs = |other: &Member| self.is_covered.contains_key(&key(member, *other));
        candidates.iter().copied().filter(differs).collect()
    }

    /// Grows a clique whose first member has offset 0.
    fn grow(&mut self, clique: &mut Vec<Member>) {
        let around = std::mem::take(&mut self.neighbours[clique[0].0.index()]);
        let mut candidates = self.beside(clique[1], &around);
        self.neighbours[clique[0].0.index()] = around;
        while let Some(&(var, _)) = candidates.first() {
            // Of one variable's offsets, the one that leaves the most candidates.
            let offsets = candidates.iter().take_while(|candidate| candidate.0 == var);
            let choices = offsets.map(|&member| (member, self.beside(member, &candidates)));
            let Some((member, rest)) = choices.max_by_key(|(_, rest)| rest.len()) else { break };
            clique.push(member);
            candidates = rest;
        }
    }

    fn cover(&mut self, clique: &[Member]) {
        for (at, &member) in clique.iter().enumerate() {
            self.is_covered.extend(clique[..at].iter().map(|&other| (key(member, other), true)));
        }
    }
}

pub(super) fn post(flat: &mut Flat, mut differences: Vec<Difference>, merges: bool) {
    if differences.is_empty() {
        return;
    }
    differences.sort_by_key(|rule| (rule.difference != 0, rule.a, rule.b));
    let mut graph = Graph::new(flat.variables.len(), &differences);
    let all_different = SharedConstraint::new(AllDifferent).named("all_different");
    for Difference { a, b, difference, rule } in differences {
        if graph.is_covered[&(a, b, difference)] {
            continue;
        }
        let mut clique = vec![(a, 0), (b, difference)];
        if merges && graph.work > 0 {
            graph.grow(&mut clique);
        }
        let fits = |&(var, offset): &Member| {
            flat.min(var).checked_add(offset).and(flat.max(var).checked_add(offset)).is_some()
        };
        if !clique.iter().all(fits) {
            let constraint = LinearUnequal { scales: vec![1, -1], value: difference.into() }.into();
            flat.constraints.push(Posted {
                constraint,
                scope: vec![a.into(), b.into()],
                guard: None,
                rule,
            });
            continue;
        }
        graph.cover(&clique);
        clique.sort_unstable();
        let scope =
            clique.iter().map(|&(var, offset)| View::Affine { var, scale: 1, offset }).collect();
        flat.constraints.push(Posted {
            constraint: all_different.clone(),
            scope,
            guard: None,
            rule,
        });
    }
}
