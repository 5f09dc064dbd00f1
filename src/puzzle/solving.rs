//! Asking a puzzle for solutions.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, sync_channel};

use super::Puzzle;
use crate::base::{Cancel, Diagnostic, Value};
use crate::engine::Count;
use crate::model::Goal;
use crate::search::ordered::THREAD_STACK;
use crate::search::{self, Found, Outcome, Request};

/// How many solutions an iterator's search may be ahead of its reader.
const READ_AHEAD: usize = 1024;

/// A value for each of a puzzle's unknowns.
#[derive(Clone, Debug)]
pub struct Solution {
    puzzle: Puzzle,
    assignment: Vec<i64>,
}

impl Solution {
    /// The value of the `var` or `helper` with this name.
    pub fn get(&self, name: &str) -> Option<Value> {
        let model = self.puzzle.model();
        let declaration = model.declarations.iter().find(|declaration| declaration.name == name)?;
        Some(model.value_of(declaration, &self.assignment))
    }

    /// The integers of the `var` with this name, in key order, if it holds nothing else.
    pub fn numbers(&self, name: &str) -> Option<Vec<i64>> {
        let value = self.get(name)?;
        value.items().map_or_else(
            || value.as_int().map(|only| vec![only]),
            |items| items.iter().map(|item| item.as_int()).collect(),
        )
    }

    /// A code for each of the model's variables.
    pub fn assignment(&self) -> &[i64] {
        &self.assignment
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }
}

/// Solutions as they are found, by a search on another thread. Dropping it stops the search.
pub struct Solutions {
    found: Receiver<Result<Solution, Diagnostic>>,
    cancel: Cancel,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.found.recv().ok()
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn on_all_cores(goal: Goal) -> Request {
    Request { threads: search::cores(), ..Request::new(goal) }
}

impl Puzzle {
    /// A solution, the best one if there is an objective, or `None` if there is none.
    pub fn solve(&self) -> Result<Option<Solution>, Diagnostic> {
        let mut first = None;
        self.search(&on_all_cores(Goal::One), |solution| {
            first = Some(solution);
            ControlFlow::Continue(())
        })?;
        Ok(first)
    }

    /// How many solutions there are; with an objective, how many best ones.
    pub fn count(&self) -> Result<Count, Diagnostic> {
        Ok(self.search(&on_all_cores(Goal::Count), |_| ControlFlow::Continue(()))?.solutions)
    }

    /// Every solution, one at a time. Where there are no threads, use [`Self::search`].
    pub fn solutions(&self) -> Solutions {
        let (puzzle, request) = (self.clone(), on_all_cores(Goal::All));
        let (sender, found) = sync_channel(READ_AHEAD);
        let (solutions, refusal) =
            (Solutions { found, cancel: request.cancel.clone() }, sender.clone());
        let search = move || {
            let send = |solution| match sender.send(Ok(solution)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            puzzle.search(&request, send).err().map(|error| sender.send(Err(error)));
        };
        if let Err(error) = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(search) {
            _ = refusal.send(Err(format!("cannot start a thread to search on: {error}").into()));
        }
        solutions
    }

    /// Searches with full control of the goal, the engine and the limits.
    pub fn search(
        &self,
        request: &Request,
        mut found: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Outcome, Diagnostic> {
        let mut observer = |solution: Found| {
            found(Solution { puzzle: self.clone(), assignment: solution.values.to_vec() })
        };
        search::solve(self.model(), request, &|_, _| (), &mut observer)
    }
}

#[test]
fn dropping_the_iterator_ends_a_search_that_finds_nothing() {
    let endless =
        "var x[40] in 1..40; all_different(x); sum(a * b for (a, b) in pairs(x)) % 7 == 1";
    let puzzle = Puzzle::from_text(endless).unwrap();
    drop(puzzle.solutions());
    // The search holds a clone of the puzzle until it ends. The bound only catches a hang.
    let has_ended = (0..6_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::sync::Arc::strong_count(&puzzle.compiled) == 1
    });
    assert!(has_ended);
}
