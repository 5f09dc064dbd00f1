//! Counting by symmetry.
//!
//! Every solution takes exactly one option of an item, and symmetric options are in equally many
//! solutions. So one option of each orbit is searched, and weighted by how many of the item's
//! options it stands for. The symmetries that fix it then serve again below it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::WORK_UNIT;
use crate::analyse::symmetry::automorphism::{Group, Work};
use crate::analyse::symmetry::matrix::graph;
use crate::base::UnionFind;
use crate::data::matrix::{Item, Matrix};
use crate::engine::cover::explore::{Branch, Decision, Explorer, Node};
use crate::engine::cover::links::{Dance, Links};
use crate::engine::{Budget, Count, Halt};

const MOST_ROOTS: usize = 4096;
/// Branching by symmetry must save this factor, to make up for not branching where it is best.
const LEAST_SAVING: f64 = 1.3;
/// Weights must stay clear of the bit that marks large counts in a frontier search.
const MOST_WEIGHT: u64 = 1 << 62;

pub(crate) struct Roots {
    pub branches: Vec<Branch>,
    pub symmetries: Count,
}

/// Weighted branches whose solutions add up to the matrix's, if its symmetry saves anything.
/// Of symmetric options, the one with the least `place` is taken.
pub(crate) fn roots(
    matrix: &Matrix,
    place: &dyn Fn(u32) -> u32,
    work: u64,
    budget: &Budget,
) -> Result<Option<Roots>, Halt> {
    let is_halted = || budget.check().is_err();
    let (graph, mut work) = (graph(matrix, &[]), Work::new(work / WORK_UNIT, &is_halted));
    let whole = graph.automorphisms(&[], &mut work);
    let symmetries = whole.order.clone();
    if whole.generators.is_empty() {
        return Ok(None);
    }
    let mut dance = Dance::new(matrix, None);
    // Each branch that may yet be split, with its group if that is known.
    let mut waiting = VecDeque::from([(Branch::whole(), Some(whole))]);
    let mut branches = Vec::new();
    while let Some((branch, group)) = waiting.pop_front() {
        budget.check()?;
        let is_affordable = work.spend(0) && branches.len() + waiting.len() < MOST_ROOTS;
        if !is_affordable && group.is_none()
            || branch.weight > MOST_WEIGHT / matrix.option_count() as u64
        {
            branches.push(branch);
            continue;
        }
        let spent = dance.spent();
        dance.go_to(&branch.path);
        if matches!(dance.look().node, Node::Dead) {
            continue;
        }
        let group: Group = group
            .unwrap_or_else(|| graph.automorphisms(&Vec::from_iter(branch.taken()), &mut work));
        let orbits = group.orbits(graph.vertex_count());
        let classes = best_classes(matrix, &dance.links, &orbits, place);
        work.spend((dance.spent() - spent) / WORK_UNIT + matrix.entries().len() as u64);
        for &(option, size) in &classes {
            let child =
                Branch { weight: branch.weight * size, ..branch.then(Decision::Take(option)) };
            match orbits.size(option) {
                size if group.order == size.into() => branches.push(child),
                1 => waiting.push_back((child, Some(group.clone()))),
                _ => waiting.push_back((child, None)),
            }
        }
        if classes.is_empty() {
            branches.push(branch);
        }
    }
    let saves = branches.first().is_none_or(|branch| !branch.path.is_empty());
    Ok(saves.then_some(Roots { branches, symmetries }))
}

/// The options of the item that saves most, as one of each orbit and the number that it stands for.
fn best_classes(
    matrix: &Matrix,
    links: &Links,
    orbits: &UnionFind,
    place: &dyn Fn(u32) -> u32,
) -> Vec<(u32, u64)> {
    let mut seen = vec![u32::MAX; matrix.option_count()];
    let merit = |item: u32| {
        let (mut options, mut classes) = (0.0, 0.0);
        for option in links.options_of(item) {
            options += 1.0;
            classes +=
                f64::from(std::mem::replace(&mut seen[orbits.find(option) as usize], item) != item);
        }
        // Of items that save alike, one with few options is nearer to what the search would pick.
        (options >= LEAST_SAVING * classes)
            .then(|| (options / classes / f64::sqrt(classes).sqrt().sqrt(), item))
    };
    let once = links.open_items().filter(|&item| matrix.item(item) == Item::ONCE);
    let best =
        once.filter_map(merit).reduce(|best, next| if next.0 > best.0 { next } else { best });
    let (mut classes, mut numbers) = (Vec::<(u32, u64)>::new(), FxHashMap::default());
    for option in best.into_iter().flat_map(|(_, item)| links.options_of(item)) {
        let number = *numbers.entry(orbits.find(option)).or_insert(classes.len());
        match classes.get_mut(number) {
            Some((first, size)) => {
                (*first, *size) = (std::cmp::min_by_key(*first, option, |&o| place(o)), *size + 1);
            }
            None => classes.push((option, 1)),
        }
    }
    classes
}
