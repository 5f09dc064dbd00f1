//! What is asked of a search.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::analyse::lower::flatten_for_cover;
use crate::analyse::{Flattening, flatten};
use crate::base::{Cancel, Instant, Stop};
use crate::engine::textbook::Method;
use crate::model::{Flat, Goal, Model};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Chosen from the model and the goal
    #[default]
    Auto,
    /// Propagation and backtracking
    Csp,
    /// Exact cover
    Dlx,
    /// Propagation with clause learning
    Learn,
    /// Local search, which finds solutions but proves nothing
    Local,
}

impl Engine {
    pub const ALL: [Engine; 5] =
        [Engine::Auto, Engine::Csp, Engine::Dlx, Engine::Learn, Engine::Local];

    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Csp => "csp",
            Engine::Dlx => "dlx",
            Engine::Learn => "learn",
            Engine::Local => "local",
        }
    }
}

/// One of several parts of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub parts: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, parts: 1 };

    /// Its share of a list of tasks. Neighbouring tasks are alike, so dealing them out evens the work.
    pub fn tasks(self, all: usize) -> impl ExactSizeIterator<Item = usize> + Send {
        (self.index - 1..all).step_by(self.parts)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, parts)| Some((index.parse().ok()?, parts.parse().ok()?)));
        match numbers {
            Some((index, parts)) if (1..=parts).contains(&index) => Ok(Self { index, parts }),
            _ => Err("a shard is I/N, with I from 1 to N".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.parts)
    }
}

/// How much of a search is done, for another thread to read.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    tasks: AtomicU64,
    objectives: Mutex<(Option<i64>, Option<i64>)>,
}

impl Progress {
    /// The tasks that are finished, and how many there are.
    pub fn get(&self) -> (u64, u64) {
        (self.done.load(Ordering::Relaxed), self.tasks.load(Ordering::Relaxed))
    }

    /// Of an optimisation: the best objective so far, and one that is proved not to be beaten.
    pub fn best_and_bound(&self) -> (Option<i64>, Option<i64>) {
        *self.objectives()
    }

    fn objectives(&self) -> MutexGuard<'_, (Option<i64>, Option<i64>)> {
        self.objectives.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note_best(&self, best: i64) {
        self.objectives().0 = Some(best);
    }

    pub(super) fn note_bound(&self, bound: i64) {
        self.objectives().1 = Some(bound);
    }

    pub(super) fn start(&self, tasks: usize) {
        self.done.store(0, Ordering::Relaxed);
        self.tasks.store(tasks as u64, Ordering::Relaxed);
    }

    pub(super) fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub goal: Goal,
    /// Stop after this many solutions, when listing or counting.
    pub limit: Option<u64>,
    pub engine: Engine,
    /// The engine's plain algorithm: no kernels, symmetry, memo or presolve.
    pub plain: bool,
    /// One solution for each class under the puzzle's symmetries.
    pub distinct: bool,
    pub sorted: bool,
    /// Run exactly this textbook algorithm, in place of any engine.
    pub textbook: Option<Method>,
    pub threads: usize,
    pub deadline: Option<Instant>,
    /// Stops the search as the deadline would.
    pub cancel: Cancel,
    /// With this set the search runs on one thread, so that it always stops at the same place.
    pub max_nodes: Option<u64>,
    pub shard: Shard,
    pub seed: u64,
    pub progress: Arc<Progress>,
}

impl Request {
    /// The default settings, on one thread.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            limit: None,
            engine: Engine::Auto,
            plain: false,
            distinct: false,
            sorted: false,
            textbook: None,
            threads: 1,
            deadline: None,
            cancel: Cancel::default(),
            max_nodes: None,
            shard: Shard::WHOLE,
            seed: 0,
            progress: Arc::default(),
        }
    }

    pub(crate) fn stop(&self) -> Stop {
        Stop { deadline: self.deadline, cancel: self.cancel.clone() }
    }

    /// The flat model that suits the engine.
    pub(super) fn flatten(&self, model: &Model) -> Flat {
        match self.engine {
            Engine::Dlx => flatten_for_cover(model, self.plain),
            _ => flatten(model, Flattening { plain: self.plain, ..Flattening::default() }),
        }
    }

    /// How many solutions settle the goal, unless it takes all.
    pub fn wanted(&self) -> Option<u64> {
        match self.goal {
            Goal::One => Some(1),
            Goal::Unique => Some(2),
            Goal::All | Goal::Count => self.limit,
        }
    }

    /// Whether any algorithm will do, and any order of the solutions.
    pub fn allows_short_cuts(&self) -> bool {
        let is_special = self.plain || self.sorted || self.distinct || self.textbook.is_some();
        self.engine == Engine::Auto && !is_special
    }

    /// Whether the solutions need only be counted, not visited.
    pub fn only_counts(&self) -> bool {
        self.goal == Goal::Count && self.limit.is_none()
    }
}

/// How many threads this process can run at once.
pub(crate) fn cores() -> usize {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
