//! A search tree with one solution of each class, however large the group.
//!
//! A node puts the orbits of its group in order. Branch `k` rules out the earlier orbits and takes
//! one chosen option of orbit `k`, and goes on with the symmetries that fix it. The last branch
//! rules out them all. So every solution has images in the leaves, though perhaps several. They are
//! found by going down the tree, trying each way to move one of its options onto the chosen one, and
//! only the least of them is kept. That test needs no memory of other solutions.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Refusal, WORK_UNIT};
use crate::analyse::symmetry::automorphism::{Group, Permutation, Work};
use crate::analyse::symmetry::matrix::Action;
use crate::engine::cover::explore::{Branch, Decision, Explorer, Node};
use crate::engine::cover::links::Dance;
use crate::engine::{Budget, Halt};

/// Where an option stands at one fork.
#[derive(Clone, Copy)]
struct Place {
    orbit: usize,
    /// The generator whose inverse takes it a step nearer to the orbit's chosen option.
    step: Option<usize>,
}

#[derive(Default)]
struct Fork {
    inverses: Vec<Permutation>,
    places: FxHashMap<u32, Place>,
    /// The fork below each orbit's branch, unless that is a leaf.
    below: Vec<Option<usize>>,
}

pub(super) struct Orbital {
    /// The root first.
    forks: Vec<Fork>,
}

impl Orbital {
    /// The tree, and its leaves.
    pub(super) fn new(
        mut dance: Dance,
        action: &Action,
        work: &mut Work,
        budget: &Budget,
    ) -> Result<(Self, Vec<Branch>), Refusal> {
        let (mut forks, mut leaves) = (vec![Fork::default()], Vec::new());
        let mut waiting = vec![(0, Branch::whole(), action.whole.clone())];
        while let Some((at, mut rest, group)) = waiting.pop() {
            let (spent, orbits) = (dance.spent(), group.orbits(action.option_count()));
            forks[at].inverses = group.generators.iter().map(Permutation::inverse).collect();
            dance.go_to(&rest.path);
            let mut queue = Vec::new();
            while !matches!(dance.look().node, Node::Dead) {
                budget.check()?;
                queue.retain(|&option| dance.links.is_live(option));
                if queue.is_empty() {
                    queue = moved_options(&dance, &|option| orbits.size(option) > 1);
                    work.spend(action.option_count() as u64);
                }
                let Some(chosen) = queue.pop() else {
                    leaves.push(rest);
                    break;
                };
                let (orbit, branch) =
                    (forks[at].add_orbit(chosen, &group), rest.then(Decision::Take(chosen)));
                work.spend((orbit.len() * group.generators.len() + 8 * rest.path.len()) as u64);
                let mut below = None;
                if !dance.is_dead_end(chosen) {
                    match stabiliser(action, &group, orbit.len(), &branch, work)
                        .ok_or_else(|| Refusal::out_of_work(budget))?
                    {
                        Some(group) => {
                            waiting.push((*below.insert(forks.len()), branch, group));
                            forks.push(Fork::default());
                        }
                        None => leaves.push(branch),
                    }
                }
                forks[at].below.push(below);
                rest.path.push(Decision::Skip(orbit.into()));
                dance.step(&rest.path[rest.path.len() - 1]);
            }
            work.spend((dance.spent() - spent) / WORK_UNIT);
        }
        Ok((Self { forks }, leaves))
    }

    /// Whether a solution from a leaf is the one that stands for its class.
    pub(super) fn is_least(&self, solution: &[u32], budget: &Budget) -> Result<bool, Halt> {
        let mut sorted = solution.to_vec();
        sorted.sort_unstable();
        let mut trial = Trial { solution: &sorted, path: Vec::new(), budget, images: 0 };
        let mut next = self.forks.first();
        while let Some(fork) = next {
            let orbit = fork.first_orbit(solution);
            trial.path.push((fork, orbit));
            next = fork.below.get(orbit).copied().flatten().map(|below| &self.forks[below]);
        }
        for depth in 0..trial.path.len() {
            let (fork, orbit) = trial.path[depth];
            for option in fork.members(solution, orbit).filter(|o| fork.places[o].step.is_some()) {
                if trial.compare(fork.moved(solution, option), depth + 1)? == Ordering::Less {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The symmetries in `group` that fix the option just taken, if there are any; or `None` if the
/// work runs out.
fn stabiliser(
    action: &Action,
    group: &Group,
    orbit: usize,
    branch: &Branch,
    work: &mut Work,
) -> Option<Option<Group>> {
    work.spend(0).then_some(())?;
    if group.order == orbit.into() {
        Some(None)
    } else {
        action.stabiliser(branch.taken(), work).map(Some)
    }
}

/// Live options that symmetries move. They are those of one item, and if possible all of its own,
/// since ruling those out ends the fork.
fn moved_options(dance: &Dance, is_moved: &dyn Fn(u32) -> bool) -> Vec<u32> {
    let links = &dance.links;
    let cost = |item: u32| {
        let moved = links.options_of(item).filter(|&option| is_moved(option)).count();
        (moved > 0).then(|| (links.options_of(item).count() - moved, moved, item))
    };
    let best = links.open_items().filter_map(cost).min();
    best.into_iter()
        .flat_map(|(.., item)| links.options_of(item))
        .filter(|&o| is_moved(o))
        .collect()
}

impl Fork {
    fn add_orbit(&mut self, chosen: u32, group: &Group) -> Vec<u32> {
        let (orbit, mut members, mut next) = (self.below.len(), vec![chosen], 0);
        self.places.insert(chosen, Place { orbit, step: None });
        while let Some(&member) = members.get(next) {
            for (step, generator) in group.generators.iter().enumerate() {
                if let Entry::Vacant(place) = self.places.entry(generator.image(member)) {
                    members.push(*place.key());
                    place.insert(Place { orbit, step: Some(step) });
                }
            }
            next += 1;
        }
        members
    }

    /// The branch that a solution belongs under.
    fn first_orbit(&self, solution: &[u32]) -> usize {
        let orbits = solution.iter().filter_map(|option| Some(self.places.get(option)?.orbit));
        orbits.min().unwrap_or(usize::MAX)
    }

    fn members(&self, solution: &[u32], orbit: usize) -> impl Iterator<Item = u32> {
        let is_member =
            move |option: &u32| self.places.get(option).is_some_and(|p| p.orbit == orbit);
        solution.iter().copied().filter(is_member)
    }

    /// An image of the solution in which `option` has become its orbit's chosen one.
    fn moved(&self, solution: &[u32], mut option: u32) -> Vec<u32> {
        let mut image = solution.to_vec();
        while let Some(step) = self.places[&option].step {
            let inverse = &self.inverses[step];
            image
                .iter_mut()
                .chain([&mut option])
                .for_each(|option| *option = inverse.image(*option));
        }
        image
    }
}

struct Trial<'a> {
    solution: &'a [u32],
    /// The forks above the solution, each with the branch that it took.
    path: Vec<(&'a Fork, usize)>,
    budget: &'a Budget,
    images: u32,
}

impl Trial<'_> {
    /// Looks among the images of `image` below `depth` for one that is no greater than the solution.
    /// An equal one ends the look, since the others are then the solution's own.
    fn compare(&mut self, mut image: Vec<u32>, depth: usize) -> Result<Ordering, Halt> {
        self.images = self.images.wrapping_add(1);
        if self.images.is_multiple_of(1024) {
            self.budget.check()?;
        }
        if let Some(&(fork, orbit)) = self.path.get(depth) {
            let first = fork.first_orbit(&image);
            if first != orbit {
                return Ok(first.cmp(&orbit));
            }
            if orbit < fork.below.len() {
                for option in fork.members(&image, orbit) {
                    match self.compare(fork.moved(&image, option), depth + 1)? {
                        Ordering::Greater => {}
                        found => return Ok(found),
                    }
                }
                return Ok(Ordering::Greater);
            }
        }
        image.sort_unstable();
        Ok(image[..].cmp(self.solution))
    }
}
