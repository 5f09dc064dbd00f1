//! Presolve: rewrites of a flat model that make it easier to search.
//!
//! Every variable keeps its number and its meaning, so there is nothing to undo afterwards. Each step
//! but [`dominance`] keeps every solution, and takes about linear time or has a limit on its work.

mod dominance;
mod elimination;
mod inverses;
mod merging;
mod parts;
mod picks;
mod runs;
#[cfg(test)]
mod tests;
mod tightening;
mod totals;

pub(crate) use self::parts::independent_parts;
pub(crate) use self::runs::name_run_starts;
use crate::model::Flat;

/// How much a step has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gain {
    Nothing,
    /// Not enough for a search that has begun to begin again.
    Slight,
    Great,
}

impl Gain {
    /// For a change to so many of a model's variables.
    fn of_part(some: usize, flat: &Flat) -> Self {
        match some {
            0 => Gain::Nothing,
            _ if 4 * some >= flat.variables.len() => Gain::Great,
            _ => Gain::Slight,
        }
    }
}

/// With `takes_any`, it may drop a solution if it keeps one that is as good.
pub(crate) fn presolve(flat: &mut Flat, takes_any: bool) -> Gain {
    let steps: [fn(&mut Flat) -> Gain; 7] = [
        merging::merge_equals,
        tightening::tighten_sums,
        inverses::separate_indices,
        picks::split_by_index,
        totals::force_counts,
        elimination::eliminate,
        dominance::drop_dominated,
    ];
    let mut gain = Gain::Nothing;
    for step in &steps[..steps.len() - usize::from(!takes_any)] {
        if !flat.is_refuted {
            gain = gain.max(step(flat));
        }
    }
    if flat.is_refuted { Gain::Great } else { gain }
}
