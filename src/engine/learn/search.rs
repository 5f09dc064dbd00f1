//! The search loop: propagate, learn from a conflict or else decide.

use super::solver::Solver;
use crate::engine::{Budget, Halt, Meter, Reached};
use crate::model::{Fact, Fail, Kind, Lit, Snapshot, Var};

/// The clock is read once in this much work.
const WORK_BETWEEN_POLLS: u64 = 1 << 18;
/// Probing takes one step for so many of the search, and before a relaxation, so many for each boolean.
const WORK_PER_PROBING: u64 = 10;
const FIRST_PROBING_PER_BOOLEAN: u64 = 20;
/// How many booleans may be made on demand before they are all thrown away, and how many more
/// for each order encoding: enough to halve its range all the way down.
const BOOLEANS_ON_DEMAND: usize = 1 << 19;
const BOOLEANS_PER_ORDER_ENCODING: usize = 64;
/// But never more than this. One run of a propagator may add a quarter, or it is out of memory.
const MOST_ON_DEMAND: usize = 1 << 21;

/// That an open variable is no more than half way between its bounds.
pub(super) fn lower_half(d: &impl Snapshot, var: Var) -> Fact {
    let (min, max) = (d.min(var), d.max(var));
    Fact::at_most(var, min.midpoint(max).min(max - 1))
}

impl Solver<'_> {
    /// Searches under the assumptions until `self.work` reaches `until`.
    ///
    /// After `End`, either `is_refuted` is set or the next assumption to decide is false.
    pub(super) fn search(&mut self, until: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        let mut next_poll = self.work + WORK_BETWEEN_POLLS;
        while !self.is_refuted {
            if self.work >= until {
                return Ok(Reached::WorkLimit);
            }
            if self.work >= next_poll {
                next_poll = self.work + WORK_BETWEEN_POLLS;
                meter.poll()?;
            }
            if self.needs_loading() {
                self.reload(meter.budget())?;
                continue;
            }
            match self.propagate_and_consult() {
                _ if self.store.is_full => return Err(Halt::OutOfMemory),
                Err(_) => {
                    meter.failures += 1;
                    self.learn();
                }
                Ok(false) => {}
                Ok(true) if self.schedule.take_probing() => {
                    self.probe(self.work / WORK_PER_PROBING)
                }
                Ok(true) => {
                    if self.tidy() && self.is_relaxed {
                        continue;
                    }
                    let is_complete = self.store.trail.lits().len() == self.store.trail.booleans();
                    if self.propagators.release(is_complete || self.level() == 0) {
                        continue;
                    }
                    match self.assumptions.get(self.level() as usize) {
                        Some(&lit) if self.store.trail.is_false(lit) => break,
                        Some(&lit) => self.decide(lit),
                        None => {
                            let Some(lit) = self.choose() else {
                                self.schedule.stop_diving();
                                return Ok(Reached::Solution);
                            };
                            self.decide(lit);
                            meter.tick(1)?;
                        }
                    }
                }
            }
        }
        Ok(Reached::End)
    }

    /// Says whether it is time for a decision.
    #[inline]
    fn propagate_and_consult(&mut self) -> Result<bool, Fail> {
        let is_settled = self.propagate()?;
        if is_settled && self.is_relaxed && self.next_probe == 0 && self.relaxing.is_none() {
            // What probing fixes never enters the relaxation.
            self.probe(FIRST_PROBING_PER_BOOLEAN * self.store.trail.booleans() as u64);
            self.next_probe = self.next_probe.max(1);
            return Ok(false);
        }
        Ok(is_settled
            && !(self.is_relaxed && (self.propagators.release(true) || self.consult()?)))
    }

    /// Propagates at the present level, and says whether there is no conflict. It gives up if bounds
    /// creep for so long that there are more booleans than `most_booleans`.
    pub(super) fn settle(&mut self, most_booleans: usize, meter: &mut Meter) -> Result<bool, Halt> {
        while !self.is_refuted {
            match self.propagate() {
                _ if self.store.is_full => return Err(Halt::OutOfMemory),
                Ok(false) if self.store.trail.booleans() > most_booleans => {
                    return Err(Halt::GaveUp);
                }
                Ok(true) if self.propagators.release(true) => {}
                Ok(true) => return Ok(true),
                Ok(false) => meter.poll()?,
                Err(_) if self.level() == 0 => self.is_refuted = true,
                Err(_) => break,
            }
        }
        Ok(false)
    }

    /// Does the housekeeping that is due, at a fixed point. Says whether it undid any decision.
    #[inline]
    fn tidy(&mut self) -> bool {
        let level = self.level();
        if self.schedule.take_reduction(self.arena.words.len()) {
            self.reduce();
        }
        if self.is_relaxed {
            // Cuts are made at the root, so a restart goes all the way.
            if self.schedule.take_full_restart() {
                self.backtrack(0);
            }
            return self.level() < level;
        }
        if self.schedule.is_diving(self.work) {
            return false;
        }
        let has_new_mode = self.schedule.take_mode_change();
        let has_dive = self.schedule.take_dive(self.work);
        if has_new_mode || has_dive {
            self.phases.lower_aim();
            self.backtrack(self.assumptions.len() as u32);
        } else if self.schedule.take_restart() {
            self.restart();
        }
        if has_dive {
            self.belief_propagation.reset(&self.store.trail, &mut self.work);
        }
        self.level() < level
    }

    /// Undoes the decisions, except those that would be made again first.
    fn restart(&mut self) {
        let trail = &self.store.trail;
        let Some(next) = self.vsids.best(|boolean| trail.is_open(Lit::new(boolean, true))) else {
            return;
        };
        let is_stale = |&level: &u32| {
            let decision = trail.lits()[trail.end_of(level)];
            self.vsids.activity(decision.boolean()) <= self.vsids.activity(next)
        };
        if let Some(level) = (self.assumptions.len() as u32..trail.level()).find(is_stale) {
            self.backtrack(level);
        }
    }

    /// The next decision, unless every variable is fixed.
    #[inline]
    fn choose(&mut self) -> Option<Lit> {
        self.work += 16;
        if let Some(lit) = self.is_relaxed.then(|| self.choose_by_relaxation()).flatten() {
            return Some(lit);
        }
        let trail = &self.store.trail;
        if trail.lits().len() == trail.booleans() {
            return self.halve();
        }
        if !self.is_relaxed
            && self.schedule.is_diving(self.work)
            && let Some(likeliest) = self.belief_propagation.iterate(trail, &mut self.work)
        {
            return Some(likeliest);
        }
        let Some(boolean) = self.vsids.best(|boolean| trail.is_open(Lit::new(boolean, true)))
        else {
            return self.halve();
        };
        let middle = |var: Var| Some(self.store.min(var).midpoint(self.store.max(var)));
        if let Some(lit) = self.orders.suiting(boolean, middle)
            && !self.phases.has_target(boolean)
            && self.vsids.activity(boolean) <= 0.0
        {
            return Some(lit);
        }
        let phase = |boolean| self.phases.choose(boolean, self.schedule.is_stable);
        let lit = phase(boolean);
        // Ruling out codes that no conflict has been about, one at a time, would be slow going.
        if !lit.is_positive()
            && self.vsids.activity(boolean) <= 0.0
            && let Some(Fact { var, .. }) = self.store.fact_of(lit)
            && self.store.kind(var) == Kind::Direct
        {
            let mut open =
                self.store.code_lits(var).iter().copied().filter(|&lit| trail.is_open(lit));
            return open.find(|lit| phase(lit.boolean()).is_positive()).or(Some(!lit));
        }
        Some(lit)
    }

    /// With every boolean set, an order encoding may still have a segment of several codes to cut
    /// in two.
    fn halve(&mut self) -> Option<Lit> {
        let is_fixed = |&&var: &&Var| self.store.value(var).is_some();
        self.fixed_ordered +=
            self.ordered[self.fixed_ordered..].iter().take_while(is_fixed).count();
        let var = *self.ordered.get(self.fixed_ordered)?;
        // The least code often does, and takes one literal. Halving in between bounds the tries.
        let is_hopeful = self.orders.is_timed(var) && self.schedule.conflicts % 8 != 7
            || self.assumptions.is_empty() && self.schedule.conflicts.is_multiple_of(2);
        let fact = if is_hopeful {
            Fact::at_most(var, self.store.min(var))
        } else {
            lower_half(&self.store, var)
        };
        Some(self.single_lit(fact))
    }

    #[inline]
    pub(super) fn needs_loading(&self) -> bool {
        !self.is_loaded || self.store.is_full || self.store.trail.booleans() > self.most_booleans
    }

    /// Starts again from the model, with the same assumptions and none of what was learnt.
    #[cold]
    pub(super) fn reload(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.can_reload.then_some(()).ok_or(Halt::GaveUp)?;
        let as_fact =
            |&lit: &Lit| self.store.fact_of(lit).unwrap_or(Fact::constant(lit == Lit::TRUE));
        let assumed: Vec<Fact> = self.assumptions.iter().map(as_fact).collect();
        let mut fresh = Solver::load(self.flat, &self.clues, budget)?;
        self.added.iter().for_each(|clause| fresh.require(clause));
        assumed.iter().for_each(|&fact| fresh.assume(fact));
        if self.is_loaded {
            // The allowance creeps up, so that any one descent fits in the end.
            fresh.allow_booleans_on_demand(self.most_booleans + BOOLEANS_ON_DEMAND / 1024);
            (fresh.work, fresh.schedule) = (self.work, self.schedule.clone());
        }
        fresh.is_relaxed = self.is_relaxed;
        *self = fresh;
        Ok(())
    }

    /// Sets `most_booleans`, to no fewer than `wanted` if there is room.
    pub(super) fn allow_booleans_on_demand(&mut self, wanted: usize) {
        let booleans = self.store.trail.booleans();
        let usual =
            booleans + BOOLEANS_ON_DEMAND + BOOLEANS_PER_ORDER_ENCODING * self.ordered.len();
        self.most_booleans = usual.max(wanted).min(booleans + MOST_ON_DEMAND);
        self.store.capacity = booleans + MOST_ON_DEMAND + MOST_ON_DEMAND / 4;
    }
}
