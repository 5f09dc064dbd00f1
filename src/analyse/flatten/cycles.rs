//! Finds rules like `a < b` and `b < a`, which propagation would refute only a step at a time.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::model::{Flat, Form, Posted, Snapshot, Var};

/// Between closer bounds than this, the steps are few enough.
const NARROWEST: u64 = 1 << 12;
/// How many steps the search may take for each rule.
const STEPS_PER_RULE: usize = 200;

/// For a rule that keeps `a - b` within a range: `a`, `b` and that range.
fn as_difference(posted: &Posted) -> Option<(Var, Var, i128, i128)> {
    let (a, b, shift) = posted.shifted_pair()?;
    match posted.certain_form() {
        Form::Sum { scales: [1, -1], least, most } => Some((a, b, least - shift, most - shift)),
        Form::Equal => Some((a, b, -shift, -shift)),
        _ => None,
    }
}

/// Shortest paths by Bellman and Ford: one with as many edges as there are variables has a negative cycle.
/// They start from the greatest values, which often meet every rule already.
pub(super) fn has_impossible_cycle(flat: &Flat) -> bool {
    let is_wide = |var: Var| flat.max(var).abs_diff(flat.min(var)) >= NARROWEST;
    let mut edges: FxHashMap<Var, Vec<(Var, i128)>> = FxHashMap::default();
    let mut queue = VecDeque::new();
    for (a, b, least, most) in flat
        .constraints
        .iter()
        .filter_map(as_difference)
        .filter(|rule| is_wide(rule.0) && is_wide(rule.1))
    {
        edges.entry(b).or_default().push((a, most));
        edges.entry(a).or_default().push((b, -least));
        queue.extend([a, b]);
    }
    let mut paths: FxHashMap<Var, (i128, usize)> =
        queue.iter().map(|&var| (var, (flat.max(var).into(), 0))).collect();
    let mut steps = STEPS_PER_RULE * queue.len();
    while let Some(from) = queue.pop_front().filter(|_| steps > 0) {
        let (distance, length) = paths[&from];
        if length >= paths.len() {
            return true;
        }
        steps = steps.saturating_sub(edges[&from].len());
        for &(to, weight) in &edges[&from] {
            if distance + weight < paths[&to].0 {
                paths.insert(to, (distance + weight, length + 1));
                queue.push_back(to);
            }
        }
    }
    false
}
