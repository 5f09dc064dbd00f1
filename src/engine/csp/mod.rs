//! Propagation and backtracking.
//!
//! A [`space`] holds the domains and runs propagators to a fixed point; clauses and `!=` pairs it
//! handles itself. A [`depth_first`] search walks the tree of decisions: the answers are decided
//! first, and then one completion of the helpers is sought.
//!
//! For all solutions, a [`strategy`] fixes the tree, which is cut into [`tasks`]. For a first or a
//! best solution, a [`restarting`] search weights variables by their failures, and restarts.

mod branching;
mod depth_first;
mod queue;
mod restarting;
mod shape;
mod space;
mod strategy;
mod tasks;
#[cfg(test)]
mod tests;
mod wiring;

use self::branching::Decision;
use self::depth_first::DepthFirst;
pub(crate) use self::restarting::RestartingSearch;
use self::space::{Space, Thoroughness};
use self::strategy::Strategy;
use super::{Budget, Count, Found, Halt, Meter, Reached, Tree, Walker};
use crate::analyse::symmetry::LexLeader;
use crate::base::big_product;
use crate::model::{Fact, Flat, FlatVariable, Snapshot};

/// A tree that takes less work than this is searched at once, and never cut.
const SMALL_WORK: u64 = 300_000;
/// Nor may its solutions have more codes than this in all.
const SMALL_OUTPUT: usize = 1 << 18;

/// A tree is cut into tasks of about this much work, within these limits on their number.
const WORK_PER_TASK: f64 = 200_000.0;
const FEWEST_TASKS: usize = 16;
const MOST_TASKS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The first few solutions.
    First,
    /// All of them, in any order.
    List,
    /// How many there are.
    Count,
    /// Any number of them, in increasing order.
    Sorted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub purpose: Purpose,
    pub seed: u64,
}

/// The solutions of a flat model under some assumptions, as codes of the written variables.
/// The objective plays no part.
pub(crate) struct Csp<'a>(Course<'a>);

enum Course<'a> {
    Seek {
        flat: &'a Flat,
        assumptions: Vec<Fact>,
        seed: u64,
    },
    /// The whole search is over already.
    Done {
        solutions: Vec<Vec<i64>>,
        nodes: u64,
        failures: u64,
    },
    /// `factor` is how many assignments the free answers have.
    Walk {
        strategy: Strategy,
        paths: Vec<Vec<Decision>>,
        factor: Count,
        leaders: Option<LexLeader>,
    },
}

/// The model with the domains that propagation alone leaves. It may be refuted.
pub(crate) fn propagated(flat: &Flat, assumptions: &[Fact], budget: &Budget) -> Result<Flat, Halt> {
    let mut space = Space::new(flat, Thoroughness::Thorough, budget)?;
    let mut narrowed = flat.clone();
    narrowed.is_refuted = !space.start(assumptions, budget)?;
    if !narrowed.is_refuted {
        for (var, variable) in flat.vars().zip(&mut narrowed.variables) {
            let store = &space.store;
            *variable = FlatVariable {
                min: store.min(var),
                max: store.max(var),
                holes: store.holes(var),
                role: variable.role,
            };
        }
    }
    Ok(narrowed)
}

impl<'a> Csp<'a> {
    #[cfg(test)]
    pub(crate) fn new(
        flat: &'a Flat,
        assumptions: &[Fact],
        settings: Settings,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        Self::by_classes(flat, assumptions, settings, &|_| None, budget)
    }

    /// If `impose` gives leaders, each counts for its class, and the tree can only be counted.
    pub(crate) fn by_classes(
        flat: &'a Flat,
        assumptions: &[Fact],
        settings: Settings,
        impose: &dyn Fn(&mut Flat) -> Option<LexLeader>,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let Settings { purpose, seed } = settings;
        if purpose == Purpose::First {
            return Ok(Self(Course::Seek { flat, assumptions: assumptions.to_vec(), seed }));
        }
        let mut flat = propagated(flat, assumptions, budget)?;
        flat.objective = None;
        let mut strategy = Strategy::first(flat, purpose == Purpose::Sorted);
        let shape = strategy.shape();
        let free = shape.vars[shape.ends[0]..shape.ends[1]].iter().map(|&var| {
            let variable = &strategy.flat.variables[var.index()];
            Count::from(variable.max.abs_diff(variable.min) - variable.holes.len() as u64) + 1_u8
        });
        let factor = big_product(free.collect());

        // A node limit has to stop the search between solutions, and free answers need no search.
        if budget.max_nodes.is_none()
            && shape.ends[0] == shape.ends[1]
            && let Some(done) = Self::if_small(&strategy, budget)?
        {
            return Ok(Self(done));
        }
        let mut leaders = None;
        if purpose == Purpose::Count && !strategy.flat.is_refuted {
            let mut flat = Flat::clone(&strategy.flat);
            leaders = impose(&mut flat);
            strategy = Strategy::first(flat, false);
        }
        let mut tuned = strategy.tuned(u64::MAX, budget)?;
        let count = (tuned.estimate() / WORK_PER_TASK) as usize;
        let paths =
            tasks::cut(&mut tuned.depth_first, count.clamp(FEWEST_TASKS, MOST_TASKS), budget)?;
        Ok(Self(Course::Walk { strategy: tuned.strategy, paths, factor, leaders }))
    }

    fn if_small(strategy: &Strategy, budget: &Budget) -> Result<Option<Course<'a>>, Halt> {
        let (flat, mut depth_first) = (&strategy.flat, strategy.depth_first(budget)?);
        let (mut meter, mut solutions) = (Meter::new(budget), Vec::new());
        while solutions.len() * flat.written < SMALL_OUTPUT {
            match depth_first.run(flat, &mut meter, SMALL_WORK, u64::MAX)? {
                Reached::Solution => depth_first.read(flat.written, solutions.push_mut(Vec::new())),
                Reached::End => {
                    return Ok(Some(Course::Done {
                        solutions,
                        nodes: meter.nodes,
                        failures: meter.failures,
                    }));
                }
                Reached::WorkLimit => break,
            }
        }
        Ok(None)
    }

    /// A few words for `--stats`.
    pub(crate) fn method(&self) -> String {
        match &self.0 {
            Course::Seek { .. } => "propagation with weighted branching and restarts".into(),
            Course::Done { .. } => "propagation and backtracking".into(),
            Course::Walk { strategy, leaders: None, .. } => strategy.describe(),
            Course::Walk { strategy, leaders: Some(leaders), .. } => {
                format!("{}, using {} symmetries", strategy.describe(), leaders.order())
            }
        }
    }
}

impl Tree for Csp<'_> {
    fn tasks(&self) -> usize {
        match &self.0 {
            Course::Walk { paths, .. } => paths.len(),
            _ => 1,
        }
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(CspWalker { csp: self, depth_first: None })
    }
}

struct CspWalker<'a> {
    csp: &'a Csp<'a>,
    depth_first: Option<DepthFirst>,
}

/// Receives a solution, and how many it stands for.
type Weighted<'a> = dyn FnMut(&[i64], u64) -> Result<(), Halt> + 'a;

impl CspWalker<'_> {
    /// With `is_counting`, free answers are left open, and a solution may come without its codes.
    fn walk(
        &mut self,
        task: usize,
        is_counting: bool,
        meter: &mut Meter,
        found: &mut Weighted,
    ) -> Result<(), Halt> {
        meter.tick(u64::from(task == 0))?;
        match &self.csp.0 {
            Course::Seek { flat, assumptions, seed } => {
                let mut restarting =
                    RestartingSearch::new(flat, assumptions, *seed, meter.budget())?;
                while restarting.search(u64::MAX, meter)? == Reached::Solution {
                    found(restarting.solution(), 1)?;
                }
            }
            Course::Done { solutions, nodes, failures } => {
                (meter.nodes, meter.failures) = (meter.nodes + nodes, meter.failures + failures);
                solutions.iter().try_for_each(|solution| found(solution, 1))?;
            }
            Course::Walk { strategy, paths, leaders, .. } => {
                assert!(is_counting || leaders.is_none(), "classes can only be counted");
                let depth_first = match &mut self.depth_first {
                    Some(depth_first) => depth_first,
                    empty => empty.insert(strategy.depth_first(meter.budget())?),
                };
                depth_first.skips_free = is_counting;
                // Its part of the nodes above it, of which a tree has about two for each leaf.
                meter.tick(if task == 0 { 0 } else { 2 })?;
                depth_first.go_to(&paths[task], meter.budget())?;
                let mut codes = Vec::new();
                while depth_first.run(&strategy.flat, meter, u64::MAX, u64::MAX)?
                    == Reached::Solution
                {
                    depth_first
                        .read(if is_counting { 0 } else { strategy.flat.written }, &mut codes);
                    found(
                        &codes,
                        leaders
                            .as_ref()
                            .map_or(1, |leaders| leaders.weight(&depth_first.space.store)),
                    )?;
                }
            }
        }
        Ok(())
    }
}

impl Walker for CspWalker<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        self.walk(task, false, meter, &mut |codes, _| found(codes))
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions: u64 = 0;
        let outcome = self.walk(task, true, meter, &mut |_, weight| {
            solutions += weight;
            Ok(())
        });
        match &self.csp.0 {
            Course::Walk { factor, .. } => *total += factor * solutions,
            _ => *total += solutions,
        }
        outcome
    }
}
