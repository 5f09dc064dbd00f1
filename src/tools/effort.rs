//! The limits that all of a tool's questions share.

use std::ops::ControlFlow;

use crate::base::Stop;
use crate::engine::learn::Session;
use crate::engine::{Budget, Halt, Meter};
use crate::model::{Fact, Goal, Model, Past};
use crate::search::{self, Found, Request, Status};

/// An attempt gets this much counted work for each of its nodes. Bounds that creep along a wide
/// domain take any amount of work, and no nodes.
const WORK_PER_NODE: u64 = 1 << 12;

/// What a search with few nodes to spend found out.
pub(crate) enum Verdict {
    Solved(Vec<i64>),
    Refuted,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Effort {
    pub stop: Stop,
    pub max_nodes: Option<u64>,
    /// How many have been spent.
    pub nodes: u64,
}

impl Verdict {
    pub(crate) fn can_hold(&self) -> Option<bool> {
        (!matches!(self, Verdict::Unknown)).then_some(matches!(self, Verdict::Solved(_)))
    }
}

impl Effort {
    fn nodes_left(&self) -> Option<u64> {
        self.max_nodes.map(|most| most.saturating_sub(self.nodes))
    }

    /// Whether a limit has been reached.
    pub(crate) fn is_spent(&self) -> bool {
        self.nodes_left() == Some(0) || self.budget().check().is_err()
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.stop.clone(), self.nodes_left())
    }

    /// A search of a whole model within what is left.
    pub(crate) fn request(&self, goal: Goal) -> Request {
        let Stop { deadline, cancel } = self.stop.clone();
        Request { deadline, cancel, max_nodes: self.nodes_left(), ..Request::new(goal) }
    }

    /// A solution in which the assumptions hold. Without one, the session has a core.
    pub(crate) fn solve(
        &mut self,
        session: &mut Session,
        assumptions: &[Fact],
    ) -> Result<Option<Vec<i64>>, Halt> {
        self.solve_within(session, assumptions, u64::MAX, &self.budget())
    }

    /// As [`Self::solve`], but gives up after so many nodes.
    pub(crate) fn attempt(
        &mut self,
        session: &mut Session,
        assumptions: &[Fact],
        nodes: u64,
    ) -> Result<Verdict, Halt> {
        let left = self.nodes_left().unwrap_or(u64::MAX);
        let budget = Budget::new(self.stop.clone(), Some(nodes.min(left)));
        match self.solve_within(session, assumptions, nodes.saturating_mul(WORK_PER_NODE), &budget)
        {
            Ok(solution) => Ok(solution.map_or(Verdict::Refuted, Verdict::Solved)),
            Err(Halt::NodeLimit) if nodes < left => Ok(Verdict::Unknown),
            Err(Halt::GaveUp) => {
                // So that `--max-nodes` ends a run that only ever gives up.
                self.nodes = self.nodes.saturating_add(nodes);
                Ok(Verdict::Unknown)
            }
            Err(halt) => Err(halt),
        }
    }

    /// A solution of a model, if `solve`'s own choice of engine can tell in so many nodes.
    pub(crate) fn decide(&mut self, model: &Model, nodes: u64) -> Result<Verdict, Halt> {
        let left = self.nodes_left().unwrap_or(u64::MAX);
        let request = Request { max_nodes: Some(nodes.min(left)), ..self.request(Goal::One) };
        let mut solution = None;
        let mut keep = |found: Found| {
            solution = Some(found.values.to_vec());
            ControlFlow::Continue(())
        };
        let Ok(outcome) = search::solve(model, &request, &|_, _| (), &mut keep) else {
            return Ok(Verdict::Unknown);
        };
        self.nodes += outcome.stats.nodes;
        match (outcome.status, outcome.halt) {
            (Status::Stopped, Some(Halt::NodeLimit)) if nodes < left => Ok(Verdict::Unknown),
            (Status::Stopped, halt) => Err(halt.unwrap_or(Halt::Timeout)),
            _ => Ok(solution.map_or(Verdict::Refuted, Verdict::Solved)),
        }
    }

    fn solve_within(
        &mut self,
        session: &mut Session,
        assumptions: &[Fact],
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>, Halt> {
        budget.check()?;
        let mut meter = Meter::new(budget);
        let solution =
            session.solve_within(assumptions, work, &mut meter).map(|it| it.map(<[i64]>::to_vec));
        self.nodes += meter.nodes;
        solution
    }

    /// The domains that the assumptions leave without search. On a conflict the session has a core.
    /// It halts with [`Halt::GaveUp`] where bounds only creep.
    pub(crate) fn propagate<'s>(
        &self,
        session: &'s mut Session,
        assumptions: &[Fact],
    ) -> Result<Option<Past<'s>>, Halt> {
        let budget = self.budget();
        budget.check()?;
        session.propagate(assumptions, &mut Meter::new(&budget))
    }
}
