//! Local search: change a full assignment a little at a time, until it breaks no rule.
//!
//! It works on the model as written. The rules become a [`circuit`] that says how badly each is
//! broken ([`wiring`]), and a trial move works out only the gates that it touches ([`state`]). It
//! starts greedily and repairs by min-conflicts: pick a variable under a broken rule, and take any
//! [`moves`] that do no harm. When that stalls, it anneals ([`schedule`]). An objective is one more
//! rule: to beat the best so far.
//!
//! It finds solutions, and proves nothing: not that there is none, no other, or no better.

mod circuit;
mod lowered;
mod moves;
mod schedule;
mod state;
#[cfg(test)]
mod tests;
mod wiring;

use rand::{RngExt, SeedableRng};

use self::lowered::Lowered;
use self::moves::{Move, Moves};
use self::schedule::Schedule;
use self::state::Valuation;
use self::wiring::Wiring;
use super::{Budget, Halt, Meter};
use crate::model::{Expr, Model, Sense};

type Random = rand_pcg::Pcg64Mcg;

/// The work of choosing a move, beside that of scoring it.
const WORK_OF_A_MOVE: u64 = 8;

/// The limits are looked at once in this much work, however few moves that is.
const WORK_BETWEEN_POLLS: u64 = 1 << 16;

/// A search that can be run a turn at a time. A node is a move that was tried.
///
/// Its course depends only on the model, the seed and the calls to [`Local::beat`], not on how the
/// work is cut into turns.
pub struct Local {
    state: Valuation,
    moves: Moves,
    schedule: Schedule,
    random: Random,
    /// Whether a rule is false whatever the variables are.
    is_hopeless: bool,
    sense: Option<Sense>,
    /// No objective is less than this, as the state counts it.
    floor: i64,
    /// The objective to beat, likewise.
    record: Option<i64>,
    best: Option<Vec<i64>>,
    /// The variables that may differ from `best`, while they are fewer than all.
    touched: Vec<u32>,
    solutions: u64,
    fewest_broken: usize,
    work_at_best: u64,
    trial: Move,
    replaced: Move,
}

impl Local {
    pub const NANOSECONDS_PER_STEP: u64 = 10;

    pub fn new(model: &Model, seed: u64, budget: &Budget) -> Result<Self, Halt> {
        let mut pace = budget.pacer();
        let variables = model.variables.len();
        let lowered = Lowered::new(model);
        let mut conditions = lowered.conditions(model);
        let is_hopeless = conditions.contains(&Expr::FALSE);
        let mut moves = Moves::new(model, &lowered.exprs, &mut conditions);
        let mut wiring = Wiring::new(&lowered, variables);
        for condition in conditions {
            // One rule may be most of the model.
            pace(wiring.add_rule(condition))?;
        }
        model.objective.iter().for_each(|objective| wiring.add_objective(objective));
        let mut random = Random::seed_from_u64(seed);
        let state = Valuation::new(wiring.finish(), variables, |var, breaks| {
            pace(1).map(|()| moves.first_value(var, breaks, &mut random))
        })?;
        let floor = model.objective.as_ref().map_or(0, |objective| {
            let (min, max) = model.exprs.bounds(objective.value);
            minimised(objective.sense, min).min(minimised(objective.sense, max))
        });
        Ok(Self {
            schedule: Schedule::new(moves.movable().len()),
            state,
            moves,
            random,
            is_hopeless,
            sense: model.objective.as_ref().map(|objective| objective.sense),
            floor,
            record: None,
            best: None,
            touched: Vec::new(),
            solutions: 0,
            fewest_broken: usize::MAX,
            work_at_best: 0,
            trial: Move::new(),
            replaced: Move::new(),
        })
    }

    /// Goes on for about `work` steps, of some ten nanoseconds each, or until it [`is_finished`].
    /// Returns whether it found a new [`best`], which it may also have done when it halts.
    ///
    /// [`is_finished`]: Self::is_finished
    /// [`best`]: Self::best
    pub fn run(&mut self, work: u64, meter: &mut Meter) -> Result<bool, Halt> {
        let end = self.state.work.saturating_add(work);
        let (mut improved, mut next_poll) = (false, self.state.work);
        while !self.is_finished() && self.state.work < end {
            if self.state.is_solved() {
                self.keep_solution();
                improved = true;
                continue;
            }
            if self.state.work >= next_poll {
                next_poll = self.state.work + WORK_BETWEEN_POLLS;
                meter.poll()?;
            }
            meter.tick(1)?;
            self.try_a_move();
            self.fewest_broken = self.fewest_broken.min(self.state.broken_count());
        }
        Ok(improved)
    }

    /// The last solution that it found: a code for each variable of the model.
    pub fn best(&self) -> Option<&[i64]> {
        self.best.as_deref()
    }

    /// How many solutions it has found, each better than the last.
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// From now on, only solutions with a better objective than this will do.
    pub fn beat(&mut self, objective: i64) {
        if let Some(sense) = self.sense {
            self.set_record(minimised(sense, objective));
        }
    }

    /// Whether there is nothing left to look for, or no move to make.
    pub fn is_finished(&self) -> bool {
        let has_enough = match self.sense {
            None => self.best.is_some(),
            Some(_) => self.record.is_some_and(|record| record <= self.floor),
        };
        has_enough
            || self.is_hopeless
            || (self.moves.movable().is_empty() && !self.state.is_solved())
    }

    /// The fewest rules that any of its assignments has broken.
    pub fn fewest_broken(&self) -> usize {
        self.fewest_broken
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.state.work
    }

    /// The work done since it last found a solution, or since it began.
    pub fn fruitless_work(&self) -> u64 {
        self.state.work - self.work_at_best
    }

    fn set_record(&mut self, objective: i64) {
        if self.record.is_none_or(|record| objective < record) {
            self.record = Some(objective);
            self.state.allow(objective.saturating_sub(1));
        }
    }

    fn keep_solution(&mut self) {
        let assignment = self.state.assignment();
        match &mut self.best {
            Some(best) if self.touched.len() < best.len() => {
                self.touched.iter().for_each(|&var| best[var as usize] = assignment[var as usize]);
            }
            best => *best = Some(assignment.to_vec()),
        }
        self.touched.clear();
        self.solutions += 1;
        self.work_at_best = self.state.work;
        self.state.objective().into_iter().for_each(|objective| self.set_record(objective));
    }

    fn try_a_move(&mut self) {
        let Self { state, moves, schedule, random, trial, replaced, .. } = self;
        state.work += WORK_OF_A_MOVE;
        // Moves away from the broken rules let the rest of the assignment drift and make room.
        let culprit =
            (schedule.is_descending() || random.random_ratio(1, 2)).then(|| state.culprit(random));
        let movable = moves.movable();
        let var = culprit
            .flatten()
            .unwrap_or_else(|| movable[random.random_range(0..movable.len())] as usize);
        trial.clear();
        moves.propose(var, state.assignment(), random, trial);
        replaced.clear();
        replaced.extend(trial.iter().map(|&(var, _)| (var, state.assignment()[var as usize])));
        if schedule.accepts(state.try_values(trial), random) {
            state.keep();
            moves.record(replaced, trial);
            if self.touched.len() < state.assignment().len() {
                self.touched.extend(trial.iter().map(|&(var, _)| var));
            }
        } else {
            state.undo();
        }
        schedule.advance(self.record.is_none() || !state.breaks_a_rule());
        // A rule that a whole round left broken may only have been outweighed by greater numbers.
        if schedule.is_between_rounds() && self.record.is_none() {
            state.stress_broken_rules();
        }
    }
}

/// An objective as a number to make small. `-1 - x` always fits, unlike `-x`.
fn minimised(sense: Sense, objective: i64) -> i64 {
    match sense {
        Sense::Minimize => objective,
        Sense::Maximize => !objective,
    }
}
