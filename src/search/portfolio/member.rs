//! What a member of the portfolio is, and what it is told and tells in one turn.

use super::pool::{Aim, Pool};
use super::{Approach, Problem, members};
use crate::engine::{Halt, Meter};
use crate::model::Fact;

/// The most clauses that one turn passes on.
const MOST_CLAUSES: usize = 4096;

/// A search that can stop after a counted amount of work, and later go on from there.
///
/// Its course must depend only on the problem and its turns.
pub(super) trait Member: Send {
    /// Takes in the turn's news, and searches for about its work.
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt>;

    /// The work done so far, apart from setting up, in counted nanoseconds.
    fn work(&self) -> u64;

    /// The work that its next turn will take, however short a turn it is given.
    fn least_turn(&self) -> u64 {
        0
    }
}

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// No solution is wanted beyond those in the pool and those that it has offered.
    Exhausted,
    /// It can go on. The number weighs its share: 1 if its progress says nothing either way.
    Paused(f64),
    /// It has no more to give, and has proved nothing.
    Retired,
}

pub(super) struct Turn<'a> {
    /// In counted nanoseconds.
    pub work: u64,
    pub meter: Meter<'a>,
    pool: &'a Pool<'a>,
    approach: Approach,
    /// How many of the pool's clauses the member has had.
    heard: usize,
    solutions: Vec<Vec<i64>>,
    clauses: Vec<[Fact; 2]>,
    bound: Option<i64>,
}

impl<'a> Turn<'a> {
    /// The best solution so far, as codes of the written variables, and its objective.
    pub(super) fn incumbent(&self) -> Option<(&'a [i64], i64)> {
        self.pool.incumbent()
    }

    /// No solution has a better objective than this.
    pub(super) fn bound(&self) -> Option<i64> {
        self.pool.bound()
    }

    /// The clauses that others have shared since its last turn.
    pub(super) fn news(&self) -> impl Iterator<Item = [Fact; 2]> + use<'a> {
        self.pool.clauses_for(self.approach, self.heard)
    }

    pub(super) fn is_optimising(&self) -> bool {
        self.pool.aim == Aim::Optimum
    }

    /// How many different solutions end the search.
    pub(super) fn wanted(&self) -> usize {
        if let Aim::Solutions(wanted) = self.pool.aim { wanted } else { usize::MAX }
    }

    /// Whether a solution is neither in the pool nor offered already.
    pub(super) fn is_new(&self, solution: &[i64]) -> bool {
        self.pool.is_new(solution, &self.solutions)
    }

    /// Hands in a solution, which under an objective must beat the incumbent and any before it.
    /// Halts once there are enough.
    pub(super) fn offer(&mut self, solution: &[i64]) -> Result<(), Halt> {
        let solution = self.pool.written(solution);
        if self.is_optimising() {
            self.solutions.clear();
        }
        if self.is_optimising() || self.is_new(solution) {
            self.solutions.push(solution.to_vec());
        }
        if self.pool.len() + self.solutions.len() < self.wanted() {
            Ok(())
        } else {
            Err(Halt::Enough)
        }
    }

    /// Says that no solution which is still wanted has a better objective than this. Returns whether
    /// that is news.
    pub(super) fn prove(&mut self, bound: i64) -> bool {
        self.bound =
            Some(bound).filter(|&bound| self.is_optimising() && self.pool.is_tighter(bound));
        self.bound.is_some()
    }

    /// Passes on clauses about the flat model, a lone fact written twice. Each must hold in every
    /// solution that is still wanted. A bound on the objective is such a fact.
    pub(super) fn share(&mut self, clauses: impl IntoIterator<Item = [Fact; 2]>) {
        self.clauses.extend(clauses.into_iter().take(MOST_CLAUSES - self.clauses.len()));
    }
}

/// What came of a turn.
pub(super) struct Report {
    pub approach: Approach,
    pub end: Result<Standing, Halt>,
    pub solutions: Vec<Vec<i64>>,
    pub clauses: Vec<[Fact; 2]>,
    pub bound: Option<i64>,
    pub work: u64,
    pub nodes: u64,
    pub failures: u64,
}

/// A member's place in the portfolio. The member is set up only for its first turn.
pub(super) struct Seat<'a> {
    pub approach: Approach,
    member: Option<Box<dyn Member + 'a>>,
    heard: usize,
    /// The work of its turn in this round, or 0.
    pub turn: u64,
    /// All the work that it has been dealt, and all that it has done.
    pub dealt: u64,
    pub spent: u64,
    /// What it had spent when it last found a solution.
    pub spent_at_solution: u64,
    /// As it last said in [`Standing::Paused`].
    pub progress: f64,
    pub has_retired: bool,
}

impl<'a> Seat<'a> {
    pub(super) fn new(approach: Approach) -> Self {
        Self {
            approach,
            member: None,
            heard: 0,
            turn: 0,
            dealt: 0,
            spent: 0,
            spent_at_solution: 0,
            progress: 1.0,
            has_retired: false,
        }
    }

    /// Drops a member that searches the flat model, so that it is set up anew.
    pub(super) fn start_again(&mut self) {
        self.heard = 0;
        if self.approach.follows_stages() {
            self.member = None;
        }
    }

    /// `None` until the member is set up.
    pub(super) fn least_turn(&self) -> Option<u64> {
        self.member.as_ref().map(|member| member.least_turn())
    }

    pub(super) fn take_turn(
        &mut self,
        problem: &'a Problem<'a>,
        pool: &Pool,
        meter: Meter,
    ) -> Report {
        let (approach, nodes, before) = (self.approach, meter.nodes, self.spent);
        let (work, heard) = (std::mem::take(&mut self.turn), self.heard);
        let mut turn = Turn {
            work,
            meter,
            pool,
            approach,
            heard,
            solutions: vec![],
            clauses: vec![],
            bound: None,
        };
        self.heard = pool.clause_count();
        let end = self.run(problem, &mut turn);
        match end {
            Ok(Standing::Paused(progress)) => self.progress = progress,
            Ok(Standing::Retired) | Err(Halt::OutOfMemory) => self.has_retired = true,
            _ => {}
        }
        let Turn { meter, solutions, clauses, bound, .. } = turn;
        if !solutions.is_empty() {
            self.spent_at_solution = self.spent;
        }
        let (work, nodes, failures) = (self.spent - before, meter.nodes - nodes, meter.failures);
        Report { approach, end, solutions, clauses, bound, work, nodes, failures }
    }

    fn run(&mut self, problem: &'a Problem<'a>, turn: &mut Turn) -> Result<Standing, Halt> {
        if self.member.is_none() {
            self.member =
                members::join(self.approach, problem, turn.pool.aim, turn.meter.budget())?;
            self.spent +=
                self.member.as_ref().map_or(0, |_| members::set_up_work(self.approach, problem));
        }
        let Some(member) = &mut self.member else { return Ok(Standing::Retired) };
        let before = member.work();
        let end = member.run(turn);
        self.spent += member.work() - before;
        end
    }
}
