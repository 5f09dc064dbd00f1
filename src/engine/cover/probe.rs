//! Knuth's estimate of a tree: follow one random path, and suppose that each node on it is typical
//! of its level.

use rand::{Rng, RngExt};

use super::explore::{Branch, Explorer, Node, Step};

/// Estimates for a whole tree. The mean of many tends to the truth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub nodes: f64,
    pub solutions: f64,
    /// About the nanoseconds that the search would take.
    pub work: f64,
}

/// How often branching on each item led straight to a dead node.
pub struct Failures {
    tried: Vec<u32>,
    failed: Vec<u32>,
}

impl Failures {
    pub fn new(items: usize) -> Self {
        Self { tried: vec![0; items], failed: vec![0; items] }
    }

    /// Weights under which the items that fail most often are branched on first.
    pub fn weights(&self) -> Vec<f32> {
        let weight = |(&tried, &failed): (&u32, &u32)| (tried + 2) as f32 / (failed + 1) as f32;
        self.tried.iter().zip(&self.failed).map(weight).collect()
    }
}

/// One random path below `root`.
pub fn probe(
    explorer: &mut dyn Explorer,
    root: &Branch,
    random: &mut dyn Rng,
    mut failures: Option<&mut Failures>,
) -> Sample {
    let (mut sample, mut width, mut last_item) = (Sample::default(), 1.0_f64, None);
    explorer.go_to(&root.path);
    loop {
        let look = explorer.look();
        sample.nodes += width * (1 + look.moves) as f64;
        sample.work += width * look.work as f64;
        if let Some((failures, item)) = failures.as_mut().zip(last_item) {
            failures.tried[item as usize] += 1;
            failures.failed[item as usize] += u32::from(matches!(look.node, Node::Dead));
        }
        let choice = match look.node {
            Node::Dead => return sample,
            Node::Solved => return Sample { solutions: width * root.weight as f64, ..sample },
            Node::Fork(choice) => choice,
        };
        let branches = choice.options.len() + 1 - choice.need as usize;
        let picked = random.random_range(0..branches as u32) as usize;
        if !choice.is_exclusive {
            explorer.step(&Step::Skip(choice.options[..picked].into()));
        }
        if let Some(&option) = choice.options.get(picked) {
            explorer.step(&Step::Take(option));
        }
        (width, last_item) = (width * branches as f64, choice.item);
    }
}
