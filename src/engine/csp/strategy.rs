//! Picks how to walk a whole tree, by estimating its size under each of a few strategies.
//!
//! An estimate is the mean over random paths of the work at each node on the path, divided by the
//! chance of having got there (Knuth, 1975). The worst third of the strategies drop out each round.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::branching::{Brancher, Decision, Heuristic, rough_size};
use super::depth_first::DepthFirst;
use super::shape::Shape;
use super::space::{Space, Thoroughness};
use crate::analyse::fuse::fused;
use crate::engine::{Budget, Halt};
use crate::model::{Flat, Relation};

/// The work that each strategy gets in the first round.
const FIRST_SAMPLE: u64 = 60_000;
/// Charged for each path, so that a tiny tree is not sampled over and over.
const LEAST_PATH_WORK: u64 = 400;
/// An estimate from this many paths is doubled.
const FEW_PATHS: f64 = 32.0;
/// Sampling stops at this part of the second best estimate,
const PART_OF_ESTIMATE: f64 = 1.0 / 16.0;
/// or at this much work.
const MOST_WORK: u64 = 50_000_000;
/// With more constraints and clauses than this, setting up the alternatives would cost too much.
const LARGEST_SAMPLED: usize = 20_000;
/// Nor with more variables than this.
const MOST_SAMPLED_VARIABLES: usize = 10_000;

#[derive(Clone)]
pub(super) struct Strategy {
    pub flat: Arc<Flat>,
    strength: Thoroughness,
    brancher: Brancher,
}

impl Strategy {
    /// The likeliest to be good.
    pub(super) fn first(flat: Flat, keeps_order: bool) -> Self {
        let (shape, order) = (
            Shape::new(&flat, keeps_order),
            if keeps_order { Heuristic::Declared } else { Heuristic::DomWdeg },
        );
        Self {
            flat: Arc::new(flat),
            strength: Thoroughness::Light,
            brancher: Brancher::new(Arc::new(shape), order),
        }
    }

    pub(super) fn depth_first(&self, budget: &Budget) -> Result<DepthFirst, Halt> {
        DepthFirst::new(
            Space::new(&self.flat, self.strength, budget)?,
            self.brancher.clone(),
            &[],
            budget,
        )
    }

    pub(super) fn shape(&self) -> &Shape {
        &self.brancher.shape
    }

    pub(super) fn is_like(&self, other: &Strategy) -> bool {
        let key = |one: &Strategy| (one.strength, one.brancher.order, one.flat.constraints.len());
        key(self) == key(other)
    }

    pub(super) fn describe(&self) -> String {
        let strength = match self.strength {
            Thoroughness::Light => "light",
            Thoroughness::Exact => "stronger",
            Thoroughness::Thorough => "thorough",
        };
        let order = match self.brancher.order {
            Heuristic::Declared => "in the order declared",
            Heuristic::DomWdeg => "on the fewest values",
            Heuristic::DomWdegOrValue => "on the fewest values or places",
        };
        format!("{strength} propagation, branching {order}")
    }

    fn alternatives(&self) -> Vec<Strategy> {
        let keeps_order = self.brancher.order == Heuristic::Declared;
        let strengths = [Thoroughness::Light, Thoroughness::Exact, Thoroughness::Thorough];
        // Slow nodes leave time for too few paths to judge by, so a fused model has no unfused rival.
        let forms =
            match (!self.shape().places_defined_values()).then(|| fused(&self.flat)).flatten() {
                Some(flat) => vec![Strategy::first(flat, keeps_order)],
                None => strengths.map(|strength| Strategy { strength, ..self.clone() }).into(),
            };
        let mut all = Vec::new();
        for form in forms {
            let has_values = !form.shape().permutations.is_empty();
            for order in [Heuristic::DomWdeg, Heuristic::DomWdegOrValue, Heuristic::Declared] {
                if order == Heuristic::Declared
                    || !keeps_order && (has_values || order == Heuristic::DomWdeg)
                {
                    all.push_mut(form.clone()).brancher.order = order;
                }
            }
        }
        all
    }

    /// The best of it and its alternatives, and the work that it is likely to take.
    pub(super) fn tuned(self, most_work: u64, budget: &Budget) -> Result<Sampled, Halt> {
        let is_large = self.flat.constraints.len() + self.flat.clauses.len() > LARGEST_SAMPLED
            || self.flat.variables.len() > MOST_SAMPLED_VARIABLES;
        let mut field = Vec::new();
        for strategy in if is_large { vec![self] } else { self.alternatives() } {
            let (depth_first, random) = (strategy.depth_first(budget)?, Pcg64Mcg::seed_from_u64(0));
            field.push(Sampled { strategy, depth_first, random, total: 0.0, paths: 0, spent: 0 });
        }
        let (mut allowance, mut spent) = (FIRST_SAMPLE, 0);
        loop {
            for sampled in &mut field {
                spent += sampled.sample(allowance, budget)?;
            }
            field.sort_by(|a, b| a.estimate().total_cmp(&b.estimate()));
            let (best, kept) = (field[0].estimate(), field.len() - field.len() / 3);
            field.truncate(kept);
            field.retain(|sampled| sampled.estimate() <= 32.0 * best);
            allowance *= 2;
            let next = spent + allowance * field.len() as u64;
            if field.len() == 1
                || next > most_work.min(MOST_WORK)
                || next as f64 > field[1].estimate() * PART_OF_ESTIMATE
            {
                return Ok(Sampled { spent, ..field.swap_remove(0) });
            }
        }
    }
}

pub(super) struct Sampled {
    pub strategy: Strategy,
    pub depth_first: DepthFirst,
    /// The work that sampling has taken.
    pub spent: u64,
    random: Pcg64Mcg,
    total: f64,
    paths: u32,
}

impl Sampled {
    /// Few paths tend to miss the deep parts of a tree, so their mean is marked up.
    pub(super) fn estimate(&self) -> f64 {
        let paths = f64::from(self.paths);
        self.total / paths * (1.0 + FEW_PATHS / paths)
    }

    /// Follows paths for about this much work, and says how much it was.
    fn sample(&mut self, allowance: u64, budget: &Budget) -> Result<u64, Halt> {
        let start = self.depth_first.space.work;
        while self.depth_first.space.work - start < allowance {
            self.depth_first.space.work += LEAST_PATH_WORK;
            self.paths += 1;
            self.follow_path(start + 8 * allowance, budget)?;
        }
        self.depth_first.go_to(&[], budget)?;
        Ok(self.depth_first.space.work - start)
    }

    /// Looks at both branches of each node, and goes on with one that is open.
    fn follow_path(&mut self, deadline: u64, budget: &Budget) -> Result<(), Halt> {
        let depth_first = &mut self.depth_first;
        let (mut is_open, mut nodes) = (depth_first.go_to(&[], budget)?, 1.0_f64);
        while is_open {
            let before = depth_first.space.work;
            let Some((decision, _)) = depth_first.choose() else { break };
            let chance = match decision {
                Decision::Fact(fact) if fact.relation != Relation::Equal => 0.5,
                Decision::Fact(fact) => {
                    1.0 / f64::from(rough_size(&depth_first.space.store, fact.var))
                }
                Decision::Keep(..) => 0.25,
            };
            let goes_first = self.random.random_bool(chance);
            let (taken, other) = if goes_first {
                (decision, decision.negated())
            } else {
                (decision.negated(), decision)
            };
            let mark = depth_first.space.store.mark();
            let is_other_open = depth_first.take(other, budget)?;
            depth_first.space.undo(mark);
            is_open = depth_first.take(taken, budget)?;
            self.total += nodes * (depth_first.space.work - before + 8) as f64;
            if is_open && is_other_open {
                nodes = (nodes / if goes_first { chance } else { 1.0 - chance }).min(1e100);
            } else if is_other_open {
                depth_first.space.undo(mark);
                is_open = depth_first.take(other, budget)?;
            }
            if depth_first.space.work > deadline || depth_first.is_full() {
                break;
            }
        }
        Ok(())
    }
}
