//! Drops a value if another is as good for every constraint, and for the objective.
//!
//! Changing to the better value keeps any solution a solution, whatever the other variables are, so
//! all variables can lose theirs at once.

use std::cmp::Ordering;

use super::Gain;
use super::parts::objective_sums;
use crate::base::Lists;
use crate::constraints::linear::sum_bounds;
use crate::model::{Fact, Flat, Relation, Sense, Snapshot, Var, View};

/// Values are compared in pairs only up to this many. A wider domain can only lose all but one end.
const MOST_COMPARED: u64 = 32;

/// A view of a variable, and which way it may safely go: `Equal` if neither.
type Use = (View, Ordering);

pub(super) fn drop_dominated(flat: &mut Flat) -> Gain {
    let uses = uses(flat);
    let uses = uses.iter().filter_map(|it| Some((it.0.var()?.index(), it)));
    let uses = Lists::grouped(flat.variables.len(), uses);
    let cuts: Vec<Vec<Fact>> = flat.vars().map(|var| cuts(var, &uses[var.index()], flat)).collect();
    cuts.iter().flatten().for_each(|&fact| flat.cut(fact));
    let is_in_use = |(cuts, uses): &(&Vec<Fact>, &[&Use])| !cuts.is_empty() && !uses.is_empty();
    Gain::of_part(cuts.iter().zip(uses.iter()).filter(is_in_use).count(), flat)
}

fn uses(flat: &Flat) -> Vec<Use> {
    let open = flat.clauses.iter().filter(|clause| !clause.iter().any(|&fact| flat.is_true(fact)));
    let mut uses: Vec<Use> = open.flatten().map(|&fact| (fact.into(), Ordering::Greater)).collect();
    let sums = objective_sums(flat);
    for (index, posted) in flat.constraints.iter().enumerate() {
        uses.extend(posted.guard.map(|guard| (guard.into(), Ordering::Less)));
        let Some((scales, least, most)) = posted.as_sum() else {
            uses.extend(posted.scope.iter().map(|view| (view.clone(), Ordering::Equal)));
            continue;
        };
        let (low, high) = sum_bounds(flat, &scales, &posted.scope);
        let own = sums.iter().find(|sum| sum.constraint == index);
        let way = match (own, least > low, most < high) {
            (Some(sum), ..) => sum.better,
            (_, true, false) => Ordering::Greater,
            (_, false, _) => Ordering::Less,
            _ => Ordering::Equal,
        };
        for (&scale, view) in scales.iter().zip(&posted.scope) {
            uses.push(match own.is_some_and(|sum| view.var() == Some(sum.total)) {
                true => (view.clone(), Ordering::Equal),
                false => (view.clone(), if scale < 0 { way.reverse() } else { way }),
            });
        }
    }
    uses.extend(flat.objective.iter().map(|objective| {
        let is_minimised = objective.sense == Sense::Minimize;
        (objective.value.clone(), if is_minimised { Ordering::Less } else { Ordering::Greater })
    }));
    uses
}

fn cuts(var: Var, uses: &[&Use], flat: &Flat) -> Vec<Fact> {
    let is_as_good = |new: i64, old: i64| {
        uses.iter()
            .all(|(view, way)| [*way, Ordering::Equal].contains(&view.at(new).cmp(&view.at(old))))
    };
    let (min, max) = (flat.min(var), flat.max(var));
    if flat.size(var) > MOST_COMPARED {
        let is_monotone = |(view, _): &&Use| match view {
            View::Fact(fact) => matches!(fact.relation, Relation::AtLeast | Relation::Below),
            view => matches!(view, View::Affine { .. }),
        };
        let ends = [(min, max), (max, min)].into_iter().filter(|_| uses.iter().all(is_monotone));
        return ends
            .filter(|&(new, old)| is_as_good(new, old))
            .take(1)
            .map(|it| Fact::equal(var, it.0))
            .collect();
    }
    let (mut kept, mut cuts): (Vec<i64>, _) = (flat.codes(var).collect(), Vec::new());
    for at in (0..kept.len()).rev() {
        if kept.iter().any(|&other| other != kept[at] && is_as_good(other, kept[at])) {
            cuts.push(Fact::unequal(var, kept.remove(at)));
        }
    }
    cuts
}
