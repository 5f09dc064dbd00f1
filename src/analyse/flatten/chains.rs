//! Narrows the bounds along long chains of sums, such as `a < b < c < ...`.
//!
//! An engine's queue would move every bound of a chain one step in each round, which takes quadratic
//! time. Directional consistency does not: where the sums form a tree, one pass towards a root and
//! one away from it reach the fixed point.

use crate::base::Lists;
use crate::constraints::linear::sum_bounds;
use crate::model::{Flat, Form, Posted, Relation, View};

/// With fewer sums, or closer bounds, the steps are few enough.
const FEWEST_SUMS: usize = 256;
const NARROWEST: u64 = 256;
/// Where the sums have cycles, this many passes there and back do what they can.
const MOST_ROUNDS: usize = 4;

pub(super) fn narrow(flat: &mut Flat) {
    let is_wide = |view: &View| view.min(flat).abs_diff(view.max(flat)) >= NARROWEST;
    let is_link = |posted: &Posted| {
        matches!(posted.certain_form(), Form::Sum { .. } | Form::Equal)
            && !posted.scope.iter().any(|view| matches!(view, View::Table { .. }))
            && posted.scope.iter().any(is_wide)
    };
    let links: Vec<usize> =
        (0..flat.constraints.len()).filter(|&at| is_link(&flat.constraints[at])).collect();
    if links.len() < FEWEST_SUMS {
        return;
    }
    let (order, constraints) = (breadth_first(flat, &links), std::mem::take(&mut flat.constraints));
    for _ in 0..MOST_ROUNDS {
        let there_and_back = order.iter().rev().chain(&order);
        if there_and_back.filter(|&&at| revise(flat, &constraints[at])).count() == 0 {
            break;
        }
    }
    flat.constraints = constraints;
}

/// These constraints, each after one with which it shares a variable, if there is any.
fn breadth_first(flat: &Flat, links: &[usize]) -> Vec<usize> {
    let vars = |at: usize| flat.constraints[at].scope.iter().filter_map(View::var);
    let uses = links.iter().flat_map(|&at| vars(at).map(move |var| (var.index(), at)));
    let uses = Lists::grouped(flat.variables.len(), uses);
    let (mut is_listed, mut is_met) =
        (vec![false; flat.constraints.len()], vec![false; uses.len()]);
    let (mut order, mut next) = (Vec::new(), 0);
    for root in links {
        let mut list = |order: &mut Vec<usize>, all: &[usize]| {
            order.extend(all.iter().filter(|&&at| !std::mem::replace(&mut is_listed[at], true)));
        };
        list(&mut order, &[*root]);
        while let Some(&at) = order.get(next) {
            next += 1;
            for var in vars(at).filter(|var| !std::mem::replace(&mut is_met[var.index()], true)) {
                list(&mut order, &uses[var.index()]);
            }
        }
    }
    order
}

/// Leaves no term more room than the others do. Says whether a bound moved.
fn revise(flat: &mut Flat, posted: &Posted) -> bool {
    let Some((scales, least, most)) = posted.as_sum().filter(|_| !flat.is_refuted) else {
        return false;
    };
    let (low, high) = sum_bounds(flat, &scales, &posted.scope);
    flat.is_refuted |= low > most || high < least;
    let mut cuts = Vec::new();
    for (&scale, view) in scales.iter().zip(&posted.scope).filter(|(scale, _)| **scale != 0) {
        let (min, max) = view.bounds(flat);
        let room = [most - low, high - least].map(|room| room / i128::from(scale).abs());
        let [up, down] = if scale > 0 { room } else { [room[1], room[0]] };
        let is_short = |room: i128| (0..max.abs_diff(min).into()).contains(&room);
        cuts.extend(
            is_short(up)
                .then(|| view.fact(Relation::Below, (i128::from(min) + up + 1) as i64))
                .flatten(),
        );
        cuts.extend(
            is_short(down)
                .then(|| view.fact(Relation::AtLeast, (i128::from(max) - down) as i64))
                .flatten(),
        );
    }
    cuts.iter().for_each(|&fact| flat.cut(fact));
    !cuts.is_empty()
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};

    use crate::analyse::flatten;
    use crate::engine::csp::propagated;

    #[test]
    fn a_shuffled_tree_of_sums_gets_the_bounds_that_propagation_would_give() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(0);
        for _ in 0..2 {
            let mut rules: Vec<String> = (1..300_usize)
                .map(|at| {
                    let (parent, gap) =
                        (at - random.random_range(1..=at.min(2)), random.random_range(0..4));
                    let link = ["<", "<", "<=", "==", ">", "+ d[AT] <"][random.random_range(0..6)];
                    format!("x[{parent}] + {gap} {} x[{at}]", link.replace("AT", &at.to_string()))
                })
                .collect();
            rules.shuffle(&mut random);
            let text = format!("var x[300] in 0..2000; var d[300] in 1..3\n{}", rules.join("\n"));
            let puzzle = crate::Puzzle::from_text(&text).unwrap();
            let flat = flatten(puzzle.model(), Default::default());
            // Under selectors nothing is narrowed beforehand.
            let options = crate::analyse::Flattening { selectors: true, plain: true };
            let guarded = flatten(puzzle.model(), options);
            let expected = propagated(&guarded, &guarded.selectors, &Default::default()).unwrap();
            assert_eq!(flat.variables[..600], expected.variables[..600]);
        }
    }
}
