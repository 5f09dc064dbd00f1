//! Counting by a frontier search over the items in a fixed order.
//!
//! Each option belongs to the layer of its first item. All that a partial solution leaves for the
//! later layers is the state of the items that both sides touch, and a good order keeps that to a
//! word or two. So partial solutions move through the layers in batches, with table look-ups and
//! next to no branches. Two with the same state have the same future: they merge into one, with
//! the sum of their counts. That is the memo, and it holds only the current layer.
//!
//! A trial searches a sample of bounded width. It estimates the cost of the whole, and its hit rates
//! say at which layers merging pays. If it never had to sample, it is the count itself.

mod layer;
mod layout;
mod order;
mod partials;
mod step;

use rand_pcg::Pcg32;

use super::explore::Branch;
use crate::data::matrix::Matrix;
use crate::engine::{Count, Halt, Meter};
use layer::Layer;
use layout::Layout;
pub(super) use order::{ItemOrder, orders};
use partials::Frontier;
use step::{Stepper, Tally};

/// The most partial solutions of one word that one thread sets aside.
const MOST_WAITING: usize = 1 << 22;
/// Narrower batches than this would spend their time on overheads.
const LEAST_WIDTH: usize = 1 << 11;
const WIDEST_TASK: usize = 1 << 18;

/// What a frontier search of bounded width found.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub width: usize,
    /// The number of solutions, if nothing had to be left out.
    pub count: Option<Count>,
    /// The estimated work of the whole count in batches of this width, and the number of batches.
    pub estimate: f64,
    pub batches: f64,
    /// By what factor merging shrank the frontier search, over all layers.
    pub shrinkage: f64,
    pub spent: u64,
    merges: Vec<bool>,
}

impl Trial {
    pub(super) fn uses_memo(&self) -> bool {
        self.shrinkage > 1.0 && (self.count.is_some() || self.merges.contains(&true))
    }
}

/// A frontier search, whatever the size of its states.
pub(super) trait FrontierSearch: Sync {
    /// The widest trial that fits in memory.
    fn widest(&self) -> usize;

    fn trial(&self, width: usize, meter: &mut Meter) -> Result<Trial, Halt>;

    /// Prepares to count as `trial` did, in at most `wanted` tasks. Returns their number.
    fn cut(&mut self, trial: &Trial, wanted: usize, meter: &mut Meter) -> Result<usize, Halt>;

    fn counter(&self) -> Box<Counter<'_>>;
}

/// Adds the solutions of one task to a total.
pub(super) type Counter<'a> = dyn FnMut(usize, &mut Meter, &mut Count) -> Result<(), Halt> + 'a;

/// The frontier search below `roots`, which may only take options; `None` if its states would be
/// too large.
pub(super) fn new(
    matrix: &Matrix,
    order: &ItemOrder,
    roots: &[Branch],
) -> Option<Box<dyn FrontierSearch>> {
    let layout = Layout::new(matrix, order, roots)?;
    Some(match layout.words {
        1 => Box::new(Layers::<1>::new(&layout)),
        2 => Box::new(Layers::<2>::new(&layout)),
        3 | 4 => Box::new(Layers::<4>::new(&layout)),
        _ => Box::new(Layers::<{ layout::MOST_WORDS }>::new(&layout)),
    })
}

struct Layers<const K: usize> {
    layers: Vec<Layer<K>>,
    /// The partial solutions that the tasks share out, and the layer that they have reached.
    start: Frontier<K>,
    first_layer: usize,
    tasks: usize,
    width: usize,
    merges: Vec<bool>,
}

impl<const K: usize> Layers<K> {
    fn new(layout: &Layout) -> Self {
        let (start, layers) = layout.build();
        Self { layers, start, first_layer: 0, tasks: 1, width: 0, merges: Vec::new() }
    }

    fn count(
        &self,
        task: usize,
        stepper: &mut Stepper<K>,
        meter: &mut Meter,
        total: &mut Count,
    ) -> Result<(), Halt> {
        let [from, to] = [task, task + 1].map(|task| task * self.start.len() / self.tasks);
        let mut waiting = vec![(self.first_layer, self.start.part(from..to))];
        let mut held = to - from;
        while let Some((first, mut frontier)) = waiting.pop() {
            held -= frontier.len();
            for (at, layer) in self.layers.iter().enumerate().skip(first) {
                let width =
                    self.width.min((MOST_WAITING / K).saturating_sub(held) / 8).max(LEAST_WIDTH);
                if frontier.len() > width && self.merges[at] {
                    stepper.merge(&mut frontier);
                }
                let excess = (frontier.len() > width).then(|| frontier.split_off(width));
                let (_, unexpanded) =
                    stepper.step(layer, &mut frontier, self.merges[at], width, meter)?;
                for part in excess.into_iter().chain(unexpanded) {
                    held += part.len();
                    waiting.push((at, part));
                }
                if frontier.len() == 0 {
                    break;
                }
            }
            *total += frontier.sum();
        }
        Ok(())
    }
}

impl<const K: usize> FrontierSearch for Layers<K> {
    fn widest(&self) -> usize {
        MOST_WAITING / (K + 1)
    }

    fn trial(&self, width: usize, meter: &mut Meter) -> Result<Trial, Halt> {
        let (mut stepper, mut frontier) = (Stepper::default(), self.start.clone());
        let mut random = Pcg32::new(width as u64, 0);
        let (mut scale, mut batches) = (1.0, 1.0_f64);
        let mut counters: Vec<(f64, Tally)> = Vec::new();
        for layer in &self.layers {
            let mut before = Tally::default();
            if frontier.len() > width {
                before = stepper.merge(&mut frontier);
                scale *= frontier.thin(width, &mut random);
            }
            let (tally, unexpanded) = stepper.step(layer, &mut frontier, true, width, meter)?;
            if let Some(rest) = unexpanded {
                scale *= tally.expanded as f64 / (tally.expanded - rest.len() as u64) as f64;
            }
            batches = batches.max(scale * frontier.len().min(width) as f64 / width as f64);
            counters.push((scale, tally + before));
            if frontier.len() == 0 {
                break;
            }
        }

        // A hit saves all the work that lies ahead of one partial solution.
        let (mut estimate, mut shrinkage, mut merges) = (0.0, 1.0, vec![true; self.layers.len()]);
        for (at, &(scale, tally)) in counters.iter().enumerate().rev() {
            let ahead = estimate + scale * tally.work as f64;
            let saved = ahead * tally.hits as f64 / tally.entered.max(1) as f64;
            let merging = scale * tally.merge_work as f64;
            merges[at] = saved > merging || tally.entered < 16;
            estimate = ahead + merging.min(saved);
            shrinkage *= 1.0 + tally.hits as f64 / tally.entered.max(1) as f64;
        }
        let spent: u64 = counters.iter().map(|(_, tally)| tally.work + tally.merge_work).sum();
        let count = (scale == 1.0).then(|| frontier.sum());
        Ok(Trial { width, count, estimate, batches, shrinkage, spent, merges })
    }

    fn cut(&mut self, trial: &Trial, wanted: usize, meter: &mut Meter) -> Result<usize, Halt> {
        (self.width, self.merges) = (trial.width.min(WIDEST_TASK), trial.merges.clone());
        // Tasks narrower than a batch would lose merges.
        let wanted = wanted.min(trial.batches as usize).max(1);
        let (mut stepper, enough) = (Stepper::default(), self.width.max(4 * wanted));
        for layer in &self.layers {
            if self.start.len() >= enough || self.start.len() * layer.len() > MOST_WAITING {
                break;
            }
            stepper.step(layer, &mut self.start, true, MOST_WAITING, meter)?;
            if self.start.len() >= enough {
                stepper.merge(&mut self.start);
            }
            self.first_layer += 1;
        }
        self.tasks = wanted.min(self.start.len()).max(1);
        Ok(self.tasks)
    }

    fn counter(&self) -> Box<Counter<'_>> {
        let mut stepper = Stepper::default();
        Box::new(move |task, meter, total| self.count(task, &mut stepper, meter, total))
    }
}
