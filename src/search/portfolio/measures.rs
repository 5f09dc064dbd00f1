//! A few numbers that say what a flat model is made of, and the prior that they give each engine.

use super::Approach;
use crate::model::{Flat, FlatRole, Form, Snapshot, View};

/// A domain with more values than this is searched by its bounds, and counts as two literals.
const MOST_LITERALS: u64 = 1024;
/// A sum is long from this many terms on, or if one of them has more values than this.
const SHORTEST_LONG_SUM: u64 = 4;
const VAST: u64 = 1 << 20;

pub(in crate::search) struct Measures {
    /// The places in all scopes and clauses.
    pub(super) terms: u64,
    /// The values that the constraints' terms can take, together.
    pub(super) literals: u64,
    /// The written variables that are still open.
    unknowns: f64,
    /// The rest are from 0 to 1. The part of the open variables that have two values.
    booleans: f64,
    /// The part of the terms that are in clauses or under a guard. Their failures have short reasons.
    conditions: f64,
    /// The part of the unknowns that a term shares a sum, a count or an `all_different` with, on
    /// average. The nearer to 1, the longer the reasons.
    coupling: f64,
    /// The part of the literals that are choices of an exact cover.
    cover: f64,
    /// The part of the terms that are in products and the like with a wide result. Learning spends a
    /// literal on each value that those take.
    arithmetic: f64,
    /// The terms of long sums, counts and covers, as a part of the unknowns. The relaxation adds those up.
    summed: f64,
}

impl Measures {
    pub(super) fn of(flat: &Flat) -> Self {
        let open = || flat.vars().filter(|&var| flat.value(var).is_none());
        let written = open().take_while(|var| var.index() < flat.written);
        let unknowns =
            written.filter(|&var| flat.role(var) != FlatRole::Defined).count().max(1) as f64;
        let booleans = open().filter(|&var| flat.size(var) == 2).count();
        let in_clauses: u64 = flat.clauses.iter().map(|clause| clause.len() as u64).sum();
        let (mut terms, mut conditions) = (in_clauses, in_clauses);
        let (mut literals, mut pairs, mut choices, mut arithmetic) = (0, 0, 0, 0);
        let mut summed = 0;
        for posted in &flat.constraints {
            let (mut open, mut own) = (0_u64, 0);
            for view in &posted.scope {
                let size = match view {
                    View::Fact(_) => 2,
                    _ => view.var().map_or(1, |var| flat.size(var)),
                };
                open += u64::from(size > 1);
                own += if size > MOST_LITERALS { 2 } else { size };
            }
            (terms, literals) = (terms + posted.scope.len() as u64, literals + own);
            let is_total = matches!(
                posted.constraint.form(),
                Form::Sum { .. } | Form::Count { .. } | Form::ExactCover { .. }
            );
            summed += if is_total
                && (open >= SHORTEST_LONG_SUM
                    || posted.scope.iter().filter_map(View::var).any(|it| flat.size(it) > VAST))
            {
                open
            } else {
                0
            };
            match posted.constraint.form() {
                _ if posted.guard.is_some() => conditions += open,
                Form::Sum { .. } | Form::Count { .. } | Form::AllDifferent => pairs += open * open,
                Form::ExactCover { .. } => choices += own,
                Form::Arithmetic(_)
                    if posted.scope[2].var().is_some_and(|it| flat.size(it) > MOST_LITERALS) =>
                {
                    arithmetic += open
                }
                _ => {}
            }
        }
        let part = |some: u64, all: u64| some as f64 / all.max(1) as f64;
        Self {
            terms,
            literals,
            unknowns,
            booleans: part(booleans as u64, open().count() as u64),
            conditions: part(conditions, terms),
            coupling: (part(pairs, terms) / unknowns).min(1.0),
            summed: (summed as f64 / unknowns).min(1.0),
            arithmetic: part(arithmetic, terms),
            cover: part(choices, literals + in_clauses),
        }
    }

    /// How much weight an engine has before it has shown any progress.
    ///
    /// Learning gains on backtracking with the number of unknowns, among which an early mistake
    /// can hide, and with the shortness of reasons. Exact cover is a quicker backtracking where it
    /// applies at all, and quickest with few pieces. Local search cannot mend an exact cover.
    pub(super) fn prior(&self, approach: Approach) -> f64 {
        let Self { unknowns, conditions, coupling, cover, arithmetic, .. } = *self;
        let evidence = 1.3 + libm::log2(unknowns / 60.0) + 3.0 * (conditions + cover)
            - 4.0 * coupling
            - (50.0 * arithmetic).min(2.0);
        let backtracking = 1.0 / (1.0 + libm::exp(evidence.clamp(-1.1, 2.7)));
        let fewness = 1.0 / (1.0 + (unknowns / 24.0) * (unknowns / 24.0));
        match approach {
            Approach::Learning => 1.0 - backtracking,
            Approach::Backtracking => backtracking,
            Approach::Cover => 0.04 + 0.7 * backtracking + cover * (0.7 + 8.0 * fewness),
            Approach::Local => 1.0 - cover,
            Approach::Relaxing | Approach::Cores => 0.04 + 0.96 * self.summed,
            _ => 1.0,
        }
    }

    pub(crate) fn favours_learning(&self) -> bool {
        self.prior(Approach::Learning)
            > self.prior(Approach::Backtracking).max(self.prior(Approach::Cover))
    }

    /// Whether it is mostly things to take or leave, as the options of a matrix are.
    pub(crate) fn is_mostly_choices(&self) -> bool {
        self.booleans.max(self.conditions).max(self.cover) > 0.5
    }
}
