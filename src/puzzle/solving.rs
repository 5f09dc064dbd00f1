//! Asking a puzzle for solutions.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, sync_channel};

use super::Puzzle;
use crate::base::{Diagnostic, Value};
use crate::engine::Count;
use crate::model::Goal;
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

/// Solutions as they are found, by a search on another thread.
pub struct Solutions(Receiver<Result<Solution, Diagnostic>>);

impl Iterator for Solutions {
    type Item = Result<Solution, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.recv().ok()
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

    /// Every solution, one at a time. Dropping the iterator ends the search at its next solution.
    pub fn solutions(&self) -> Solutions {
        let (puzzle, (sender, receiver)) = (self.clone(), sync_channel(READ_AHEAD));
        std::thread::spawn(move || {
            let send = |solution| {
                if sender.send(Ok(solution)).is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            puzzle
                .search(&on_all_cores(Goal::All), send)
                .err()
                .map(|error| sender.send(Err(error)));
        });
        Solutions(receiver)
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
