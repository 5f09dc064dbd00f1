//! The search, node by node: textbook backtracking, or dancing links on the matrix.

mod backtracking;
mod covering;
mod page;

use serde_json::json;

use crate::base::text::printable;
use crate::engine::Halt;
use crate::render::Picture;
pub(crate) use backtracking::backtracking;
pub(crate) use covering::{Subject, covering};

/// A trace is also cut once its pictures have this many bytes, however few its steps.
const MOST_PICTURE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Open,
    DeadEnd,
    Solution,
}

/// One node of the search.
#[derive(Debug)]
pub(crate) struct Visit {
    pub depth: usize,
    /// The move that led here.
    pub choice: String,
    /// What followed from it.
    pub effect: String,
    pub verdict: Fate,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub steps: usize,
    /// Stop after this many solutions.
    pub solutions: Option<u64>,
    /// Keep all that the page shows of each step.
    pub for_page: bool,
}

#[derive(Debug)]
pub(crate) struct Trace {
    pub method: String,
    pub steps: Vec<Visit>,
    pub solutions: u64,
    /// Whether the search had more steps than these.
    pub is_cut: bool,
    /// Whether a limit on the search cut it, and not the number of steps.
    pub is_stopped: bool,
    extent: Extent,
    page: page::Page,
}

impl Trace {
    fn new(method: String, extent: Extent) -> Self {
        Self {
            method,
            steps: Vec::new(),
            solutions: 0,
            is_cut: false,
            is_stopped: false,
            extent,
            page: page::Page::default(),
        }
    }

    /// Adds a step, with the board and the table as they stand there, and halts once there are enough.
    fn push(
        &mut self,
        step: Visit,
        scene: impl FnOnce() -> (Picture, Vec<String>),
    ) -> Result<(), Halt> {
        if self.steps.len() >= self.extent.steps || self.page.bytes() > MOST_PICTURE_BYTES {
            self.is_cut = true;
            return Err(Halt::Enough);
        }
        if let Some(last) = self
            .steps
            .last_mut()
            .filter(|last| last.verdict == Fate::Open && last.depth >= step.depth)
        {
            last.verdict = Fate::DeadEnd;
        }
        if self.extent.for_page {
            let (board, rows) = scene();
            self.page.add_frame(&board, rows);
        }
        self.solutions += u64::from(step.verdict == Fate::Solution);
        self.steps.push(step);
        if Some(self.solutions) == self.extent.solutions { Err(Halt::Enough) } else { Ok(()) }
    }

    fn finish(mut self, walked: Result<(), Halt>) -> Self {
        self.is_stopped = walked.is_err_and(|halt| halt != Halt::Enough);
        self.is_cut |= self.is_stopped;
        if let Some(last) =
            self.steps.last_mut().filter(|last| last.verdict == Fate::Open && walked.is_ok())
        {
            last.verdict = Fate::DeadEnd;
        }
        self
    }

    /// How the trace ends, in words.
    pub(crate) fn summary(&self) -> String {
        let counts = [(self.steps.len(), "step"), (self.solutions as usize, "solution")]
            .map(|(count, noun)| crate::base::text::counted(count, noun));
        match self.is_cut {
            true => {
                format!("cut after {}, with {} so far; the search goes on", counts[0], counts[1])
            }
            false => counts.join(", "),
        }
    }

    /// A line for each step, indented by its depth.
    pub(crate) fn text(&self) -> String {
        /// Deeper steps are indented no further, which keeps the text linear in the steps.
        const DEEPEST: usize = 40;
        let line = |(number, step): (usize, &Visit)| {
            let parts = [&step.choice[..], &step.effect, step.verdict.name()];
            let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            format!(
                "{number:>5}  {}{}\n",
                "  ".repeat(step.depth.min(DEEPEST)),
                printable(&parts.join("  ·  "))
            )
        };
        self.steps.iter().enumerate().map(line).chain([self.summary() + "\n"]).collect()
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let step = |step: &Visit| json!({"depth": step.depth, "choice": step.choice, "effect": step.effect, "verdict": step.verdict.name()});
        let steps: Vec<serde_json::Value> = self.steps.iter().map(step).collect();
        json!({"method": self.method, "steps": steps, "solutions": self.solutions, "cut": self.is_cut})
    }

    /// One page that needs no other file.
    pub(crate) fn html(&self, title: &str) -> String {
        self.page.html(title, self)
    }
}

impl Fate {
    fn name(self) -> &'static str {
        match self {
            Fate::Open => "",
            Fate::DeadEnd => "dead end",
            Fate::Solution => "solution",
        }
    }
}
