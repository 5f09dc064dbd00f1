//! Joins an `all_different` with the sums that define its terms, for an engine that does not learn.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::constraints::differences::{Differences, PairTerm};
use crate::constraints::linear::{Linear, sum_bounds};
use crate::model::{Flat, Form, Posted, Snapshot, Var, View};

/// Values must be smaller than this in size, so that nothing overflows.
const LARGEST: u64 = 1 << 24;

/// The same puzzle, if anything can be fused. A variable that is no longer needed becomes meaningless.
pub(crate) fn fused(flat: &Flat) -> Option<Flat> {
    let mut definitions = vec![None; flat.variables.len()];
    for (index, posted) in flat.constraints.iter().enumerate() {
        if let Some((var, _)) = definition(posted).filter(|(var, _)| var.index() >= flat.written) {
            definitions[var.index()].get_or_insert(index);
        }
    }
    let fuse = |posted: &Posted| {
        (posted.certain_form() == Form::AllDifferent)
            .then(|| {
                Fusion { flat, definitions: &definitions, ends: IndexSet::default() }.of(posted)
            })
            .flatten()
    };
    let fusions: Vec<(usize, (Differences, Vec<View>))> = flat
        .constraints
        .iter()
        .enumerate()
        .filter_map(|(at, posted)| Some((at, fuse(posted)?)))
        .collect();
    if fusions.is_empty() {
        return None;
    }
    let (mut smaller, mut loosened) = (flat.clone(), FxHashSet::default());
    let keeps_bounds = !fusions.iter().all(|(_, (all, ends))| all.is_one_chain(ends.len()));
    for (at, (all, ends)) in fusions {
        let posted = &mut smaller.constraints[at];
        posted.constraint = all.into();
        loosened.extend(std::mem::replace(&mut posted.scope, ends).iter().filter_map(View::var));
    }
    let mut uses = vec![0_u32; flat.variables.len()];
    smaller.each_use(|var| uses[var.index()] += 1);
    let is_spare = |var: &&Var| uses[var.index()] == 1;
    let spare: FxHashSet<usize> =
        loosened.iter().filter(is_spare).filter_map(|var| definitions[var.index()]).collect();
    let all = std::mem::take(&mut smaller.constraints).into_iter().enumerate();
    smaller.constraints = all
        .filter_map(|(at, posted)| {
            if spare.contains(&at) {
                what_is_left(flat, posted).filter(|_| keeps_bounds)
            } else {
                Some(posted)
            }
        })
        .collect();
    Some(smaller)
}

/// The variable that a constraint makes the sum or the difference of two others, and their signs.
pub(super) fn definition(posted: &Posted) -> Option<(Var, [i64; 2])> {
    let Form::Sum { scales: &[a @ (1 | -1), b @ (1 | -1), -1], least: 0, most: 0 } =
        posted.certain_form()
    else {
        return None;
    };
    let is_bare = |view: &View| view.var().is_some_and(|var| *view == var.into());
    Some((posted.scope[2].var()?, [a, b])).filter(|_| posted.scope.iter().all(is_bare))
}

/// What a definition's bounds say of its two operands, unless that is nothing.
fn what_is_left(flat: &Flat, mut posted: Posted) -> Option<Posted> {
    let scales = definition(&posted)?.1.to_vec();
    let (min, max) = posted.scope.pop()?.bounds(flat);
    let (low, high) = sum_bounds(flat, &scales, &posted.scope);
    let (least, most) = (min.into(), max.into());
    (least > low || most < high)
        .then(|| Posted { constraint: Linear { scales, least, most }.into(), ..posted })
}

struct Fusion<'a> {
    flat: &'a Flat,
    definitions: &'a [Option<usize>],
    ends: IndexSet<View, FxBuildHasher>,
}

impl Fusion<'_> {
    /// The fused constraint, and its scope.
    fn of(mut self, posted: &Posted) -> Option<(Differences, Vec<View>)> {
        let flat = self.flat;
        let is_defined =
            |view: &View| view.var().is_some_and(|var| self.definitions[var.index()].is_some());
        if 2 * posted.scope.iter().filter(|view| is_defined(view)).count() < posted.scope.len()
            || posted.scope.len() > 128
        {
            return None;
        }
        let ignores_sign = posted.scope.iter().any(|view| matches!(view, View::Table { .. }));
        let least = if ignores_sign {
            -64
        } else {
            posted.scope.iter().map(|view| view.min(flat)).min()?
        };
        let terms = posted
            .scope
            .iter()
            .map(|view| self.term(view, least, ignores_sign))
            .collect::<Option<Vec<_>>>()?;
        let pairs: FxHashSet<_> = terms
            .iter()
            .map(|term| (term.ends[0].0.min(term.ends[1].0), term.ends[0].0.max(term.ends[1].0)))
            .collect();
        let is_narrow = |view: &View| {
            let (min, max) = view.bounds(flat);
            max.abs_diff(min) < 64 && min.unsigned_abs() < LARGEST
        };
        let fits = pairs.len() == terms.len()
            && pairs.iter().all(|(a, b)| a != b)
            && self.ends.len() <= 64
            && self.ends.iter().all(is_narrow);
        fits.then(|| (Differences { terms, least, ignores_sign }, self.ends.into_iter().collect()))
    }

    fn term(&mut self, view: &View, least: i64, ignores_sign: bool) -> Option<PairTerm> {
        let (flat, var) = (self.flat, view.var()?);
        let is_small = |value: i64| value.unsigned_abs() < LARGEST;
        if !is_small(flat.min(var))
            || !is_small(least)
            || flat.max(var).abs_diff(flat.min(var)) >= 128
        {
            return None;
        }
        let (scale, offset) = match *view {
            View::Affine { scale: scale @ (1 | -1), offset, .. }
                if !ignores_sign && is_small(offset) =>
            {
                (scale, offset)
            }
            _ if ignores_sign && flat.codes(var).all(|code| view.at(code) == code.abs()) => (1, 0),
            _ => return None,
        };
        let bits = flat.codes(var).map(|code| {
            u32::try_from(scale * code + offset - least)
                .ok()
                .and_then(|bit| 1_u128.checked_shl(bit))
        });
        let allowed = bits.sum::<Option<u128>>()?;
        let ends = match self.definitions[var.index()].map(|at| &flat.constraints[at]) {
            Some(posted) => {
                let (_, scales) = definition(posted)?;
                [0, 1].map(|at| (posted.scope[at].clone(), scale * scales[at]))
            }
            None => [(var.into(), scale), (View::Constant(0), -scale)],
        };
        Some(PairTerm {
            ends: ends.map(|(end, sign)| (self.ends.insert_full(end).0, sign)),
            offset,
            allowed,
        })
    }
}
