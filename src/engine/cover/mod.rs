//! Exact cover, with colours and multiplicities.
//!
//! Three structures run the same backtracking search. Dancing links (`links`) take any matrix; bit
//! columns (`bits`) are several times faster on small or dense ones, and `counters` on sparse ones
//! of middling size. A `frontier` search only counts, and wins wherever a fixed order of the items
//! keeps partial solutions small. `plan` chooses by sampling, after `presolve`, and `symmetry` lets
//! one branch count for many.

mod bits;
mod counters;
mod counting;
mod cut;
mod explore;
mod frontier;
mod links;
mod memo;
mod plan;
mod planner;
mod presolve;
mod probe;
mod resumable;
mod set;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;
mod walker;

use std::borrow::Cow;

use fearless_simd::Level;
use rand::Rng;

use crate::data::matrix::Matrix;
use crate::engine::{Budget, Halt, Tree, Walker};
use explore::Branch;
pub(crate) use links::{Sight, watch};
use plan::{CoverPlan, Way};
pub(crate) use probe::Sample;
pub(crate) use resumable::Resumable;
pub(crate) use symmetry::{Distinct, Refusal};

/// What a search is for, which decides how much preparation is worth its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// About this many solutions are wanted. More can still be listed.
    First(u64),
    /// All solutions, through [`Walker::list`].
    List,
    /// Their number, through [`Walker::count`] alone.
    Count,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub purpose: Purpose,
    /// Dancing links and nothing else.
    pub plain: bool,
    /// The vector instructions to use. They change the speed, and nothing else.
    pub level: Level,
}

impl Settings {
    pub(crate) fn new(purpose: Purpose, plain: bool) -> Self {
        Self { purpose, plain, level: Level::new() }
    }

    fn tuned_level(self) -> Option<Level> {
        (!self.plain).then_some(self.level)
    }
}

/// The search of one matrix. A solution is its options' indices, in increasing order.
///
/// A small search is done by the time that it is planned, and has one task. A large one has up to
/// several thousand.
pub(crate) struct Cover<'a> {
    matrix: Cow<'a, Matrix>,
    settings: Settings,
    plan: CoverPlan,
}

impl<'a> Cover<'a> {
    pub(crate) fn new(
        matrix: &'a Matrix,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        Self::of(Cow::Borrowed(matrix), settings, budget)
    }

    fn of(matrix: Cow<'a, Matrix>, settings: Settings, budget: &Budget) -> Result<Self, Halt> {
        Ok(Self { plan: plan::plan(&matrix, settings, budget)?, matrix, settings })
    }

    /// The search, if about `work` nanoseconds of counted work are enough to serve its purpose.
    /// It then has one task, which reports what was found.
    pub(crate) fn within(
        matrix: &'a Matrix,
        settings: Settings,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, Halt> {
        let mut explorer = shape::explorer(matrix, &[], settings.tuned_level());
        Ok(plan::pilot(&mut *explorer, settings.purpose, work, budget)?.map(|findings| {
            let method = explorer.name().into();
            Self {
                matrix: Cow::Borrowed(matrix),
                settings,
                plan: CoverPlan { rest: None, way: Way::Known(findings), method },
            }
        }))
    }

    /// How it searches, in a few words.
    pub(crate) fn method(&self) -> String {
        self.plan.method.clone()
    }
}

impl Tree for Cover<'_> {
    fn tasks(&self) -> usize {
        match &self.plan.way {
            Way::Known(_) => 1,
            Way::Branches { tasks, .. } => tasks.len().max(1),
            Way::FrontierSearch { tasks, .. } => *tasks,
        }
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        walker::new(self)
    }
}

/// Draws estimates of the tree of a matrix, each from one random path.
pub(crate) fn sampler(matrix: &Matrix, settings: Settings) -> impl FnMut(&mut dyn Rng) -> Sample {
    let mut explorer = shape::explorer(matrix, &[], settings.tuned_level());
    move |random| probe::probe(&mut *explorer, &[Branch::whole()], 1, random, None)
}

/// Every level of vector instructions that this machine has, by name, from the plainest.
#[cfg(test)]
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let (best, mut levels) = (Level::new(), vec![("baseline", Level::baseline())]);
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse4_2().map(|simd| ("SSE4.2", Level::Sse4_2(simd))));
        levels.extend(best.as_avx2().map(|simd| ("AVX2", Level::Avx2(simd))));
        levels.extend(best.as_avx512().map(|simd| ("AVX-512", Level::Avx512(simd))));
    }
    #[cfg(not(target_arch = "x86_64"))]
    levels.push(("best", best));
    levels
}
