//! Estimates a tree by following a few random paths side by side, and supposing that the nodes on
//! them are typical of their level. With one path this is Knuth's estimate. With more, the paths
//! that die are replaced by the branches of the others, so that deep levels are seen too.

use rand::{Rng, RngExt};

use super::explore::{Branch, Choice, Decision, Explorer, Node, Snapshot};

/// Estimates for a whole tree. The mean of many tends to the truth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub nodes: f64,
    pub solutions: f64,
    /// About the nanoseconds that the search would take.
    pub work: f64,
}

/// How often branching on each item led straight to a dead node.
pub(super) struct Failures {
    tried: Vec<u32>,
    failed: Vec<u32>,
}

impl Failures {
    pub(super) fn new(items: usize) -> Self {
        Self { tried: vec![0; items], failed: vec![0; items] }
    }

    /// Weights under which the items that fail most often are branched on first.
    pub(super) fn weights(&self) -> Vec<f32> {
        let weight = |(&tried, &failed): (&u32, &u32)| (tried + 2) as f32 / (failed + 1) as f32;
        self.tried.iter().zip(&self.failed).map(weight).collect()
    }
}

/// A random `most` of the numbers below `count`, evenly spread, in increasing order.
pub(super) fn spread(
    count: usize,
    most: usize,
    random: &mut dyn Rng,
) -> impl Iterator<Item = usize> {
    let (count, most) = (count as u64, most.min(count) as u64);
    let offset = random.random_range(0..count.max(1));
    (0..most).map(move |part| ((part * count + offset) / most) as usize)
}

/// Follows up to `width` paths below `roots`; just one if the explorer takes no snapshots.
pub(super) fn probe(
    explorer: &mut dyn Explorer,
    roots: &[Branch],
    width: usize,
    random: &mut dyn Rng,
    failures: Option<&mut Failures>,
) -> Sample {
    let width = if explorer.snapshot().is_some() { width } else { 1 };
    let scale = roots.len() as f64 / width.min(roots.len()) as f64;
    let mut probe =
        Beam { explorer, failures, sample: Sample::default(), scale, forks: Vec::new() };
    for root in spread(roots.len(), width, random) {
        probe.explorer.go_to(&roots[root].path);
        probe.observe(None);
    }
    while !probe.forks.is_empty() && probe.scale.is_finite() {
        let forks = std::mem::take(&mut probe.forks);
        let total: usize = forks.iter().map(|(_, choice)| choice.branches()).sum();
        probe.scale *= total as f64 / width.min(total) as f64;
        let (mut fork, mut passed) = (0, 0);
        for picked in spread(total, width, random) {
            while picked >= passed + forks[fork].1.branches() {
                passed += forks[fork].1.branches();
                fork += 1;
            }
            probe.enter(&forks[fork], picked - passed);
        }
    }
    probe.sample
}

struct Beam<'a, 'b> {
    explorer: &'a mut dyn Explorer,
    failures: Option<&'b mut Failures>,
    sample: Sample,
    /// How many nodes of the current level each one seen stands for.
    scale: f64,
    forks: Vec<(Option<Snapshot>, Choice)>,
}

impl Beam<'_, '_> {
    fn enter(&mut self, (snapshot, choice): &(Option<Snapshot>, Choice), branch: usize) {
        if let Some(snapshot) = snapshot {
            self.explorer.restore(snapshot);
        }
        if !choice.is_exclusive {
            self.explorer.step(&Decision::Skip(choice.options[..branch].into()));
        }
        if let Some(&option) = choice.options.get(branch) {
            self.explorer.step(&Decision::Take(option));
        }
        self.observe(choice.item);
    }

    fn observe(&mut self, branched_on: Option<u32>) {
        let look = self.explorer.look();
        self.sample.nodes += self.scale * (1 + look.moves) as f64;
        self.sample.work += self.scale * look.work as f64;
        if let Some((failures, item)) = self.failures.as_mut().zip(branched_on) {
            failures.tried[item as usize] += 1;
            failures.failed[item as usize] += u32::from(matches!(look.node, Node::Dead));
        }
        match look.node {
            Node::Dead => {}
            Node::Solved => self.sample.solutions += self.scale,
            Node::Fork(choice) => self.forks.push((self.explorer.snapshot(), choice)),
        }
    }
}
