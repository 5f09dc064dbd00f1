//! Streamlined search: looks for a solution only among those with some regularity.
//!
//! A *streamliner* is a fact that asks for one, such as a symmetry. It leaves few solutions or none, but
//! so small a space that either is soon known. They take turns, each round longer than the last.

use std::collections::VecDeque;

use super::solver::Solver;
use crate::engine::{Halt, Meter, Reached};
use crate::model::{Fact, Flat};

const FIRST_TURN: u64 = 20_000;

pub(crate) struct StreamlinedSearch<'a> {
    solver: Solver<'a>,
    /// Those that may yet have a solution, the next first, each with the work of its next turn.
    waiting: VecDeque<(Fact, u64)>,
    /// The work at which the first one's turn ends, once that has begun.
    deadline: Option<u64>,
    best: Option<i64>,
    assignment: Vec<i64>,
}

impl<'a> StreamlinedSearch<'a> {
    pub(crate) fn new(flat: &'a Flat, streamliners: &[Fact]) -> Self {
        let waiting = streamliners.iter().map(|&fact| (fact, FIRST_TURN)).collect();
        Self {
            solver: Solver::new(flat, &[]),
            waiting,
            deadline: None,
            best: None,
            assignment: Vec::new(),
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.solver.work
    }

    pub(crate) fn assignment(&self) -> &[i64] {
        &self.assignment
    }

    /// Looks from now on only for solutions that are better than `value`.
    pub(crate) fn beat(&mut self, value: i64) {
        let is_news = self.best.replace(value) != Some(value);
        if let Some(objective) = self.solver.flat.objective.as_ref().filter(|_| is_news) {
            self.solver.require(&[objective.better_than(value)]);
        }
    }

    /// Searches until a solution, or until its work reaches `until`. `End` proves nothing of the
    /// solutions that have no such regularity.
    pub(crate) fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        if self.solver.needs_loading() {
            self.solver.reload(meter.budget())?;
        }
        while let Some(&(streamliner, work)) = self.waiting.front() {
            let deadline = *self.deadline.get_or_insert_with(|| {
                self.solver.retract(0);
                self.waiting
                    .iter()
                    .for_each(|&(it, _)| self.solver.assume(it.is(it == streamliner)));
                self.solver.work + work
            });
            match self.solver.search(deadline.min(until), meter)? {
                Reached::WorkLimit if self.steps() < deadline => return Ok(Reached::WorkLimit),
                Reached::WorkLimit => self.waiting.push_back((streamliner, 2 * work)),
                Reached::End => self.solver.require(&[!streamliner]),
                Reached::Solution => {
                    self.solver.read_assignment(&mut self.assignment);
                    let objective = self.solver.flat.objective.as_ref();
                    objective.inspect(|it| self.beat(it.value.under(&self.assignment)));
                    return Ok(Reached::Solution);
                }
            }
            self.waiting.pop_front();
            self.deadline = None;
        }
        Ok(Reached::End)
    }
}
