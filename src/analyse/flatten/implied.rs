//! Consequences of several constraints together, which no one propagator would see.

use rustc_hash::FxHashMap;

use crate::model::{Fact, Flat, Form, Var, View};

/// A variable is looked for in at most this many `all_different`s.
const MOST_MEMBERSHIPS: usize = 8;

/// The difference of two members of an `all_different` is not 0.
pub(super) fn cut_zero_differences(flat: &mut Flat, sums: &FxHashMap<Vec<(i64, View)>, Var>) {
    let mut memberships: FxHashMap<&View, Vec<usize>> = FxHashMap::default();
    for (index, posted) in flat.constraints.iter().enumerate().filter(|_| !sums.is_empty()) {
        if posted.certain_form() == Form::AllDifferent {
            for view in &posted.scope {
                let all = memberships.entry(view).or_default();
                all.extend((all.len() < MOST_MEMBERSHIPS).then_some(index));
            }
        }
    }
    let differ = |a: &View, b: &View| {
        memberships
            .get(a)
            .zip(memberships.get(b))
            .is_some_and(|(a, b)| a.iter().any(|index| b.contains(index)))
    };
    let cuts = sums
        .iter()
        .filter(|(terms, _)| matches!(&terms[..], [(1, a), (-1, b)] if a != b && differ(a, b)));
    let cuts: Vec<Fact> = cuts.map(|(_, &var)| Fact::unequal(var, 0)).collect();
    cuts.into_iter().for_each(|fact| flat.cut(fact));
}
