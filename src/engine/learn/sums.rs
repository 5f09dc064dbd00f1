//! A sum of terms that all differ, spelled out as the sets of values that reach it.
//!
//! Bounds alone cannot tell that three different digits adding up to 7 are 1, 2 and 4. So each set
//! gets a boolean, one of which is on, and the values in use are just those of that set.

use super::writer::Writer;
use crate::model::{Flat, Form, Lit, Posted, Snapshot, Var, View, ones};

/// Beyond this many sets, the sum keeps its propagator.
const MOST_SETS: usize = 128;
/// How many partial sets may be tried for each that could be kept.
const TRIES_PER_SET: usize = 32;

/// Bit `i` of a set stands for the value `first + i`.
pub(super) struct Sets {
    first: i64,
    sets: Vec<u64>,
}

/// For each variable, the `all_different`s that have it as it is.
pub(super) struct Cliques(Vec<(Var, u32)>);

impl Cliques {
    pub(super) fn of(flat: &Flat) -> Self {
        let mut members = Vec::new();
        if flat.constraints.iter().any(|posted| matches!(posted.certain_form(), Form::Sum { .. })) {
            for (index, posted) in flat.constraints.iter().enumerate() {
                if posted.certain_form() == Form::AllDifferent {
                    let plain = posted.scope.iter().filter_map(plain_var);
                    members.extend(plain.map(|var| (var, index as u32)));
                }
            }
        }
        members.sort_unstable();
        Self(members)
    }

    fn holds_all(&self, vars: &[Var]) -> bool {
        let from = self.0.partition_point(|&(var, _)| var < vars[0]);
        let mut own = self.0[from..].iter().take_while(|&&(var, _)| var == vars[0]);
        own.any(|&(_, clique)| vars.iter().all(|&var| self.0.binary_search(&(var, clique)).is_ok()))
    }
}

fn plain_var(view: &View) -> Option<Var> {
    view.var().filter(|&var| *view == var.into())
}

impl Sets {
    pub(super) fn count(&self) -> usize {
        self.sets.len()
    }

    pub(super) fn of(posted: &Posted, cliques: &Cliques, domains: &Flat) -> Option<Self> {
        let Form::Sum { scales, least, most } = posted.certain_form() else { return None };
        if cliques.0.is_empty() || scales.iter().any(|&scale| scale != 1) {
            return None;
        }
        let mut vars: Vec<Var> = posted.scope.iter().map(plain_var).collect::<Option<_>>()?;
        vars.sort_unstable();
        let first = vars.iter().map(|&var| domains.min(var)).min()?;
        let is_near = |&var: &Var| domains.max(var).abs_diff(first) < 64;
        if !vars.iter().all(is_near)
            || !vars.is_sorted_by(|a, b| a < b)
            || !cliques.holds_all(&vars)
        {
            return None;
        }
        let values = vars.iter().fold(0, |all, &var| all | domains.word(var, first));
        let base = i128::from(first) * vars.len() as i128;
        let mut search = Search { sets: Vec::new(), tries: MOST_SETS * TRIES_PER_SET };
        search.extend(0, values, vars.len(), (least - base, most - base))?;
        Some(Self { first, sets: search.sets })
    }
}

struct Search {
    sets: Vec<u64>,
    tries: usize,
}

impl Search {
    /// Adds to `set` each `count` of the bits of `rest` whose positions add up to within `range`.
    fn extend(&mut self, set: u64, rest: u64, count: usize, range: (i128, i128)) -> Option<()> {
        self.tries = self.tries.checked_sub(1)?;
        let Some(spare) = (rest.count_ones() as usize).checked_sub(count) else { return Some(()) };
        let (lowest, highest) =
            (ones(rest).take(count).sum::<usize>(), ones(rest).skip(spare).sum::<usize>());
        if lowest as i128 > range.1 || (highest as i128) < range.0 {
            return Some(());
        }
        if count == 0 {
            self.sets.push(set);
            return (self.sets.len() <= MOST_SETS).then_some(());
        }
        let (next, others) = (i128::from(rest.trailing_zeros()), rest & (rest - 1));
        self.extend(set | (rest ^ others), others, count - 1, (range.0 - next, range.1 - next))?;
        self.extend(set, others, count, range)
    }
}

impl Writer<'_, '_> {
    pub(super) fn sets(&mut self, Sets { first, sets }: &Sets, scope: &[View]) {
        let terms: Vec<_> = scope.iter().map(|view| self.value_lits(view)).collect();
        let bit = |value: i64| 1_u64 << (value - first);
        let can_fill = |set: &&u64| {
            terms.iter().all(|term| term.iter().any(|&(value, _)| **set & bit(value) != 0))
        };
        let sets: Vec<(u64, Lit)> = sets
            .iter()
            .filter(can_fill)
            .map(|&set| (set, self.solver.store.add_boolean()))
            .collect();
        self.solver.add_exactly_one(&mut sets.iter().map(|&(_, lit)| lit).collect());
        for at in ones(terms.iter().flatten().fold(0, |all, &(value, _)| all | bit(value))) {
            let takers = || {
                terms
                    .iter()
                    .flatten()
                    .filter(|(value, _)| value - first == at as i64)
                    .map(|&(_, lit)| lit)
            };
            let holders = || sets.iter().filter(|(set, _)| set >> at & 1 == 1).map(|&(_, lit)| lit);
            let is_used = match holders().count() {
                0 => Lit::FALSE,
                count if count == sets.len() => Lit::TRUE,
                1 => holders().next().unwrap_or(Lit::FALSE),
                _ => {
                    let is_used = self.solver.store.add_boolean();
                    self.solver.add_exactly_one(&mut holders().chain([!is_used]).collect());
                    is_used
                }
            };
            self.solver.add_exactly_one(&mut takers().chain([!is_used]).collect());
        }
        // These follow from the rest, but only by counting.
        for (&(set, lit), term) in
            sets.iter().flat_map(|set| terms.iter().map(move |term| (set, term)))
        {
            let inside = || term.iter().filter(|&&(value, _)| set & bit(value) != 0);
            if inside().count() < term.len() && sets.len() > 1 {
                self.clause(inside().map(|&(_, lit)| lit).chain([!lit]));
            }
        }
    }
}
