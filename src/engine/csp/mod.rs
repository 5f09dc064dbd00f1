//! Propagation and backtracking.
//!
//! A [`space`] holds the domains and runs propagators to a fixed point; clauses and `!=` pairs it
//! handles itself. A [`descent`] walks the tree of decisions depth first: the answers are decided
//! first, and then one completion of the helpers is sought.
//!
//! For all solutions, the tree is fixed and cut into [`tasks`]. For a first or a best solution, a
//! [`seeker`] weights variables by their failures, and restarts.

mod branching;
mod descent;
mod queue;
mod seeker;
mod shape;
mod space;
mod tasks;
#[cfg(test)]
mod tests;
mod wiring;

use std::borrow::Cow;
use std::sync::Arc;

use self::branching::{Brancher, Decision, Order};
use self::descent::Descent;
pub use self::descent::Step;
pub use self::seeker::Seeker;
use self::shape::Shape;
use self::space::Space;
use super::{Budget, Count, Found, Halt, Meter, Tree, Walker};
use crate::model::{Fact, Flat, FlatVariable, Snapshot};

/// A tree that takes less work than this is searched at once, and never cut.
const SMALL_WORK: u64 = 100_000;
/// Nor may its solutions have more codes than this in all.
const SMALL_OUTPUT: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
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
pub struct Settings {
    pub purpose: Purpose,
    pub seed: u64,
}

/// The solutions of a flat model under some assumptions, as codes of the written variables.
/// The objective plays no part.
pub struct Csp<'a> {
    flat: Cow<'a, Flat>,
    assumptions: Vec<Fact>,
    seed: u64,
    plan: Plan,
}

enum Plan {
    Seek,
    /// The whole search is over already.
    Done {
        solutions: Vec<Vec<i64>>,
        nodes: u64,
        failures: u64,
    },
    Walk {
        brancher: Brancher,
        is_thorough: bool,
        paths: Vec<Vec<Decision>>,
        factor: Count,
    },
}

/// The model with the domains that propagation alone leaves. It may be refuted.
pub fn propagated(flat: &Flat, assumptions: &[Fact], budget: &Budget) -> Result<Flat, Halt> {
    let mut space = Space::new(flat, true);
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
    pub fn new(
        flat: &'a Flat,
        assumptions: &[Fact],
        settings: Settings,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let (mut flat, seed) = (Cow::Borrowed(flat), settings.seed);
        if settings.purpose == Purpose::First {
            return Ok(Self { flat, assumptions: assumptions.to_vec(), seed, plan: Plan::Seek });
        }
        flat = Cow::Owned(propagated(&flat, assumptions, budget)?);
        let plan = Self::plan(&flat, settings.purpose, budget)?;
        Ok(Self { flat, assumptions: Vec::new(), seed, plan })
    }

    fn plan(flat: &Flat, purpose: Purpose, budget: &Budget) -> Result<Plan, Halt> {
        let shape = Arc::new(Shape::new(flat, purpose == Purpose::Sorted));
        let free = shape.vars[shape.ends[0]..shape.ends[1]].iter().map(|&var| {
            let variable = &flat.variables[var.index()];
            Count::from(variable.max.abs_diff(variable.min) - variable.holes.len() as u64) + 1_u8
        });
        let factor = product(free.collect());
        let order = if purpose == Purpose::Sorted { Order::Declared } else { Order::Weighted };
        let mut descent =
            Descent::new(Space::new(flat, false), Brancher::new(shape, order), &[], budget)?;

        // A node limit has to stop the search between solutions, and free answers need no search.
        if budget.max_nodes.is_none() && factor == Count::from(1_u8) {
            let (mut meter, mut solutions) = (Meter::new(budget), Vec::new());
            while solutions.len() * flat.written < SMALL_OUTPUT {
                match descent.run(flat, &mut meter, SMALL_WORK, u64::MAX)? {
                    Step::Solution => descent.read(flat.written, solutions.push_mut(Vec::new())),
                    Step::Exhausted => {
                        return Ok(Plan::Done {
                            solutions,
                            nodes: meter.nodes,
                            failures: meter.failures,
                        });
                    }
                    Step::Paused => break,
                }
            }
        }
        let paths = tasks::cut(&mut descent, budget)?;
        Ok(Plan::Walk { brancher: descent.brancher, is_thorough: false, paths, factor })
    }

    /// A few words for `--stats`.
    pub fn method(&self) -> &'static str {
        match self.plan {
            Plan::Seek => "propagation with weighted branching and restarts",
            _ => "propagation and backtracking",
        }
    }
}

/// Multiplies in pairs, so that a huge product takes little more than linear time.
fn product(mut factors: Vec<Count>) -> Count {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or(Count::from(1_u8))
}

impl Tree for Csp<'_> {
    fn tasks(&self) -> usize {
        match &self.plan {
            Plan::Walk { paths, .. } => paths.len(),
            _ => 1,
        }
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(CspWalker { csp: self, descent: None })
    }
}

struct CspWalker<'a> {
    csp: &'a Csp<'a>,
    descent: Option<Descent>,
}

impl CspWalker<'_> {
    /// With `is_counting`, free answers are left open, and a solution may be reported without its codes.
    fn walk(
        &mut self,
        task: usize,
        is_counting: bool,
        meter: &mut Meter,
        found: &mut Found,
    ) -> Result<(), Halt> {
        let Csp { flat, assumptions, seed, plan } = self.csp;
        meter.tick(u64::from(task == 0))?;
        match plan {
            Plan::Seek => {
                let mut seeker = Seeker::new(flat, assumptions, *seed, meter.budget())?;
                while seeker.run(u64::MAX, meter)? == Step::Solution {
                    found(seeker.solution())?;
                }
            }
            Plan::Done { solutions, nodes, failures } => {
                (meter.nodes, meter.failures) = (meter.nodes + nodes, meter.failures + failures);
                solutions.iter().try_for_each(|solution| found(solution))?;
            }
            Plan::Walk { brancher, is_thorough, paths, .. } => {
                let descent = match &mut self.descent {
                    Some(descent) => descent,
                    empty => empty.insert(Descent::new(
                        Space::new(flat, *is_thorough),
                        brancher.clone(),
                        &[],
                        meter.budget(),
                    )?),
                };
                descent.skips_free = is_counting;
                descent.go_to(&paths[task], meter.budget())?;
                let mut codes = Vec::new();
                while descent.run(flat, meter, u64::MAX, u64::MAX)? == Step::Solution {
                    descent.read(if is_counting { 0 } else { flat.written }, &mut codes);
                    found(&codes)?;
                }
            }
        }
        Ok(())
    }
}

impl Walker for CspWalker<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        self.walk(task, false, meter, found)
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions: u64 = 0;
        let outcome = self.walk(task, true, meter, &mut |_| {
            solutions += 1;
            Ok(())
        });
        match &self.csp.plan {
            Plan::Walk { factor, .. } => *total += factor * solutions,
            _ => *total += solutions,
        }
        outcome
    }
}
