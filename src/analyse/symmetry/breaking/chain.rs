//! Rising variables whose inner ones matter only through their distances can be read backwards.

use rustc_hash::FxHashMap;

use crate::analyse::fuse::definition;
use crate::constraints::linear::Linear;
use crate::model::{Flat, Form, Posted, Relation, View};

/// Keeps the middle of each such chain in the lower half of the way between its ends. It also notes
/// that `k` different steps come to at least `1 + 2 + ... + k`.
pub(super) fn keep_lower_middles(flat: &mut Flat) {
    let mut uses = vec![0; flat.variables.len()];
    flat.each_use(|var| uses[var.index()] += 1);
    let definitions =
        flat.constraints.iter().filter_map(|posted| Some((definition(posted)?.0, posted)));
    let definitions: FxHashMap<_, _> =
        definitions.filter(|(var, _)| var.index() >= flat.written).collect();
    // The lower and the upper end of a distance.
    let ends = |view: &View| {
        let View::Affine { var, scale: scale @ (1 | -1), offset: 0 } = *view else { return None };
        let Some(posted) = definitions.get(&var) else {
            return (scale == 1).then(|| [View::Constant(0), view.clone()]);
        };
        let (scales, [a, b]) = (definition(posted)?.1, [0, 1].map(|at| posted.scope[at].clone()));
        (scales[0] != scales[1] && uses[var.index()] == 2)
            .then(|| if scale * scales[0] < 0 { [a, b] } else { [b, a] })
    };
    let mut cuts = Vec::new();
    let halving = |posted: &Posted| {
        (posted.certain_form() == Form::AllDifferent).then_some(())?;
        let pairs: Vec<[View; 2]> = posted.scope.iter().map(ends).collect::<Option<_>>()?;
        let (chain, distances) = rising_chain(flat, &posted.scope, &pairs)?;
        for &(steps, distance) in &distances {
            cuts.extend(distance.fact(Relation::AtLeast, (steps * (steps + 1) / 2) as i64));
        }
        is_reversible(flat, &chain, &distances, &uses).then_some(())?;
        let last = chain.len() - 1;
        let (scales, places) = match last % 2 {
            0 => (vec![2, -1, -1], vec![last / 2, 0, last]),
            _ => (vec![1, 1, -1, -1], vec![last / 2, last / 2 + 1, 0, last]),
        };
        let constraint = Linear { scales, least: -1 << 80, most: 0 }.into();
        let scope = places.into_iter().map(|place| chain[place].clone()).collect();
        Some(Posted { constraint, scope, guard: None, rule: posted.rule })
    };
    let halvings: Vec<Posted> = flat.constraints.iter().filter_map(halving).collect();
    flat.constraints.extend(halvings);
    cuts.into_iter().for_each(|fact| flat.cut(fact));
}

/// A distance, and how many steps it spans.
type Distance<'a> = (usize, &'a View);

/// The ends in order, if they rise and there is a distance for each pair of them.
fn rising_chain<'a>(
    flat: &Flat,
    distances: &'a [View],
    pairs: &[[View; 2]],
) -> Option<(Vec<View>, Vec<Distance<'a>>)> {
    let mut places: FxHashMap<&View, usize> = FxHashMap::default();
    for [low, high] in pairs {
        places.entry(low).or_default();
        *places.entry(high).or_default() += 1;
    }
    let last = places
        .len()
        .checked_sub(1)
        .filter(|&last| last > 2 && pairs.len() == last * (last + 1) / 2)?;
    let between: FxHashMap<_, _> =
        pairs.iter().map(|[low, high]| (places[low], places[high])).zip(distances).collect();
    let chain: Vec<View> = (0..=last)
        .map(|place| places.iter().find(|(_, at)| **at == place).map(|(end, _)| (*end).clone()))
        .collect::<Option<_>>()?;
    let spans = (0..=last).flat_map(|high| (0..high).map(move |low| (low, high)));
    let distances: Vec<Distance> = spans
        .map(|(low, high)| Some((high - low, *between.get(&(low, high))?)))
        .collect::<Option<_>>()?;
    distances
        .iter()
        .all(|(steps, distance)| *steps > 1 || distance.min(flat) > 0)
        .then_some((chain, distances))
}

/// Whether no domain and no other rule tells the two directions apart.
fn is_reversible(flat: &Flat, chain: &[View], distances: &[Distance], uses: &[usize]) -> bool {
    let last = chain.len() - 1;
    let (start, end) = (i128::from(chain[0].min(flat)), i128::from(chain[last].max(flat)));
    // Whether a view may have every value in a range.
    let allows = |view: &View, min: i128, max: i128| {
        let holes = view.var().map_or(&[][..], |var| &flat.variables[var.index()].holes);
        i128::from(view.min(flat)) <= min
            && i128::from(view.max(flat)) >= max
            && holes.iter().all(|&hole| i128::from(view.at(hole)) < min)
    };
    let is_loose = |&(steps, distance): &Distance| {
        steps == last || allows(distance, steps as i128, end - start - (last - steps) as i128)
    };
    let is_free = |place: usize| {
        chain[place].var().is_some_and(|var| uses[var.index()] == last)
            && allows(&chain[place], start + place as i128, end - (last - place) as i128)
    };
    distances.iter().all(is_loose) && (1..last).all(is_free)
}
