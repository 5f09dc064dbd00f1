//! What a search reports, as it goes and at its end.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Engine, Request};
use crate::engine::{Count, Halt};
use crate::model::Goal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    Unique,
    Optimal,
    /// Proved: there is no solution.
    None,
    /// Uniqueness was asked, and there is a second solution.
    Multiple,
    /// A limit was reached first.
    Stopped,
}

impl Status {
    /// What a search has shown that found so many solutions, and ended in this way.
    pub fn of(goal: Goal, solutions: &Count, halt: Option<Halt>, has_objective: bool) -> Self {
        match goal {
            _ if halt.is_some_and(|halt| halt != Halt::Enough) => Status::Stopped,
            _ if *solutions == Count::ZERO => Status::None,
            Goal::Unique if *solutions > Count::from(1_u32) => Status::Multiple,
            Goal::Unique if halt.is_some() => Status::Stopped,
            Goal::Unique => Status::Unique,
            _ if has_objective => Status::Optimal,
            _ => Status::Solved,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Unique => "unique",
            Status::Optimal => "optimal",
            Status::None => "none",
            Status::Multiple => "multiple",
            Status::Stopped => "stopped",
        }
    }
}

/// The symmetries that solutions were told apart under.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SymmetryGroup {
    /// How many there are, the identity among them.
    pub order: Count,
    /// Changes that, combined, give them all.
    pub words: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: Status,
    /// How many solutions were reported or counted.
    pub solutions: Count,
    /// Why the search ended early, if it did. There may then be more solutions.
    pub halt: Option<Halt>,
    /// The best value found.
    pub objective: Option<i64>,
    /// If an optimisation was stopped: no solution has a better value than this.
    pub bound: Option<i64>,
    /// Under `distinct`, the puzzle's symmetries.
    pub symmetries: Option<SymmetryGroup>,
    pub stats: Stats,
}

impl Outcome {
    /// The outcome of a search with no objective.
    pub(super) fn of(goal: Goal, solutions: Count, halt: Option<Halt>, stats: Stats) -> Self {
        let status = Status::of(goal, &solutions, halt, false);
        Self { status, solutions, halt, objective: None, bound: None, symmetries: None, stats }
    }

    /// The outcome for a puzzle in which two clues clash, so that no engine need run.
    pub fn clashing(request: &Request) -> Self {
        let engine = if request.engine == Engine::Auto { Engine::Csp } else { request.engine };
        let stats =
            Stats { engine: engine.name(), reason: "two clues clash".into(), ..Stats::default() };
        Self::of(request.goal, Count::ZERO, None, stats)
    }

    /// The outcome of a search that a limit ended before it began.
    pub fn stopped(halt: Halt) -> Self {
        Self {
            status: Status::Stopped,
            solutions: Count::ZERO,
            halt: Some(halt),
            objective: None,
            bound: None,
            symmetries: None,
            stats: Stats::default(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The engine that ran.
    pub engine: &'static str,
    /// Why it was chosen, and how it searched.
    pub reason: String,
    pub nodes: u64,
    pub failures: u64,
    pub tasks: usize,
    /// In a textbook search, the nodes at each depth.
    pub depths: Vec<u64>,
    pub time: Duration,
}

/// Writes a solution as it is to be printed. It runs on the thread that found the solution.
pub type Format<'a> = dyn Fn(&[i64], &mut Vec<u8>) + Sync + 'a;

/// A solution that has been checked against the puzzle as written.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    /// A code for each variable of a model, or the options of a matrix.
    pub values: &'a [i64],
    /// What the [`Format`] wrote for it.
    pub text: &'a [u8],
    /// The task that found it.
    pub task: usize,
}

/// Hears of solutions, in order, on the thread that asked for the search.
pub trait Observer {
    fn solution(&mut self, found: Found) -> ControlFlow<()>;

    /// A solution better than all before it was found. It is reported only if none beats it.
    fn improved(&mut self, _objective: i64) {}

    /// Nothing more is ready: a good moment to flush.
    fn idle(&mut self) {}
}

impl<F: FnMut(Found) -> ControlFlow<()>> Observer for F {
    fn solution(&mut self, found: Found) -> ControlFlow<()> {
        self(found)
    }
}
