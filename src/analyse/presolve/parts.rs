//! Parts of a model that meet only in an objective that is a sum. Each can be optimised alone.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::base::UnionFind;
use crate::model::{Flat, Sense, Snapshot, Var, View};

/// Parts with fewer unknowns than this are taken together.
const SMALLEST_PART: usize = 8;
/// Each part takes a pass over the whole model, so there are about this many at most.
const MOST_PARTS: usize = 256;

/// An equation that only adds its terms up for the objective, and so can always be met.
pub(super) struct ObjectiveSum {
    pub constraint: usize,
    pub total: Var,
    /// The way in which its other terms, times their scales, better the objective.
    pub better: Ordering,
}

/// The objective's own equation, and those of the sums within it.
pub(super) fn objective_sums(flat: &Flat) -> Vec<ObjectiveSum> {
    let Some((View::Affine { var, scale, .. }, sense)) =
        flat.objective.as_ref().map(|it| (&it.value, it.sense))
    else {
        return Vec::new();
    };
    let (mut uses, mut places) =
        (vec![0_u32; flat.variables.len()], vec![Vec::new(); flat.variables.len()]);
    flat.each_use(|var| uses[var.index()] += 1);
    for (index, posted) in flat.constraints.iter().enumerate() {
        let vars = posted.scope.iter().filter_map(View::var).filter(|var| uses[var.index()] == 2);
        vars.for_each(|var| places[var.index()].push(index));
    }
    let is_rising = (*scale > 0) == (sense == Sense::Maximize);
    let (mut pending, mut sums) = (vec![(*var, is_rising, usize::MAX)], Vec::new());
    while let Some((total, is_rising, parent)) = pending.pop() {
        let Some(&constraint) = places[total.index()].iter().find(|&&at| at != parent) else {
            continue;
        };
        let posted = &flat.constraints[constraint];
        let Some((terms, constant)) = posted.solved_for(total) else { continue };
        let (mut low, mut high) = (constant, constant);
        for &(scale, view) in &terms {
            let [a, b] = [view.min(flat), view.max(flat)].map(|end| scale * i128::from(end));
            (low, high) = (low.wrapping_add(a.min(b)), high.wrapping_add(a.max(b)));
        }
        let is_free = low >= flat.min(total).into()
            && high <= flat.max(total).into()
            && flat.holes(total).is_empty();
        if !is_free || sums.iter().any(|sum: &ObjectiveSum| sum.constraint == constraint) {
            continue;
        }
        for (scale, view) in terms {
            if let View::Affine { var, scale: inner, .. } = *view
                && var.index() >= flat.written
            {
                pending.push((var, is_rising == ((scale > 0) == (inner > 0)), constraint));
            }
        }
        let own = posted.scope.iter().position(|view| view.var() == Some(total)).unwrap_or(0);
        let is_subtracted = posted.as_sum().is_some_and(|(scales, ..)| scales[own] < 0);
        let better = if is_rising == is_subtracted { Ordering::Greater } else { Ordering::Less };
        sums.push(ObjectiveSum { constraint, total, better });
    }
    sums
}

/// The open written variables of each part, smallest first. Empty unless there are several.
pub(crate) fn independent_parts(flat: &Flat) -> Vec<Vec<Var>> {
    let sums = objective_sums(flat);
    if sums.is_empty() || sums.iter().any(|sum| sum.total.index() < flat.written) {
        return Vec::new();
    }
    let mut sets = UnionFind::new(flat.variables.len());
    let mut join = |vars: &mut dyn Iterator<Item = Var>| {
        let mut open = vars.filter(|&var| flat.value(var).is_none());
        open.next().inspect(|first| open.for_each(|var| _ = sets.union(first.0, var.0)));
    };
    for clause in
        flat.clauses.iter().filter(|clause| !clause.iter().any(|&fact| flat.is_true(fact)))
    {
        join(&mut clause.iter().map(|fact| fact.var));
    }
    for (index, posted) in flat.constraints.iter().enumerate() {
        if sums.iter().all(|sum| sum.constraint != index) {
            join(
                &mut posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|it| it.var)),
            );
        }
    }
    let mut members: FxHashMap<u32, Vec<Var>> = FxHashMap::default();
    for var in flat.vars().take(flat.written).filter(|&var| flat.value(var).is_none()) {
        members.entry(sets.find(var.0)).or_default().push(var);
    }
    let mut parts: Vec<Vec<Var>> = members.into_values().collect();
    parts.sort_by_key(|part| (part.len(), part[0]));
    let least = SMALLEST_PART.max(flat.written / MOST_PARTS);
    let mut groups: Vec<Vec<Var>> = Vec::new();
    for part in parts {
        match groups.last_mut() {
            Some(group) if group.len() < least => group.extend(part),
            _ => groups.push(part),
        }
    }
    if groups.len() < 2 { Vec::new() } else { groups }
}
