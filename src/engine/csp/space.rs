//! The domains with their propagators: everything that a node of the search needs but its choice.

use super::RestartingSearch;
use super::queue::Queue;
use super::wiring::{Action, Wiring, WiringBuilder};
use crate::engine::lp::Creep;
use crate::engine::{Budget, Halt};
use crate::model::{
    BacktrackStore, Boxed, Change, Clauses, Event, Fact, Fail, Flat, Form, Mark, Narrowed, Posted,
    Priority, Relation, Setup, Snapshot, Var, ones,
};

/// The limits are looked at after this much work, even within one node.
const WORK_BETWEEN_POLLS: u64 = 1 << 17;
/// A node's part of the trail is compacted when it has this many entries to spare.
const MOST_SPARE_CHANGES: usize = 1 << 16;

/// What failed last.
#[derive(Clone, Copy, Debug)]
pub(super) enum Culprit {
    Constraint(u32),
    Clause(u32),
    Pair(Var, Var),
}

struct Slot {
    propagator: Boxed<BacktrackStore>,
    constraint: u32,
    is_idempotent: bool,
    cost: u32,
}

/// How hard propagators work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Thoroughness {
    Light,
    /// Sums with three open terms are exact.
    Exact,
    /// And `all_different` finds Hall sets.
    Thorough,
}

pub(super) struct Space {
    pub store: BacktrackStore,
    /// In order of priority. Each priority starts a new word of the queue.
    slots: Vec<Option<Slot>>,
    cheap_words: usize,
    /// The bit of the costly propagator that ran last, so that the next one's turn comes.
    turn: usize,
    queue: Queue,
    wiring: Wiring,
    clauses: Clauses,
    /// How many of the store's changes have been passed on.
    seen: usize,
    pub culprit: Culprit,
    /// A measure of time that never varies, in units of about 4 ns.
    pub work: u64,
    next_poll: u64,
    creep: Option<Creep>,
    /// Whether there is no solution even before propagation.
    is_refuted: bool,
}

/// For `a + c != b + d`, the two variables and `c - d`.
fn as_difference(posted: &Posted) -> Option<(Var, Var, i64)> {
    let (a, b, shift) =
        posted.shifted_pair().filter(|_| posted.certain_form() == Form::AllDifferent)?;
    Some((a, b, i64::try_from(shift).ok().filter(|&shift| shift > i64::MIN)?))
}

impl Space {
    pub(super) fn new(flat: &Flat, strength: Thoroughness, budget: &Budget) -> Result<Self, Halt> {
        let mut pace = budget.pacer();
        let (mut setup, mut wiring) =
            (Setup::new(flat, strength == Thoroughness::Thorough), WiringBuilder::default());
        setup.exact_terms = if strength == Thoroughness::Light { 2 } else { 3 };
        let (mut built, mut due) = (Vec::new(), Vec::new());
        for (index, posted) in flat.constraints.iter().enumerate() {
            pace(posted.scope.len())?;
            if let Some((a, b, difference)) = as_difference(posted) {
                for (from, action) in
                    [(a, Action::Remove(b, difference)), (b, Action::Remove(a, -difference))]
                {
                    wiring.when_fixed(from, action);
                    due.extend(flat.value(from).map(|_| (from, action)));
                }
            } else if posted.guard.is_none_or(|guard| !flat.is_false(guard)) {
                let propagator = setup.build(posted);
                let slot = Slot {
                    propagator,
                    constraint: index as u32,
                    is_idempotent: setup.is_idempotent,
                    cost: 4 + setup.cost,
                };
                built.push((
                    setup.priority,
                    slot,
                    setup.tags(),
                    std::mem::take(&mut setup.watches),
                ));
            }
        }
        built.sort_by_key(|(priority, ..)| *priority);
        let cheap_words =
            built.partition_point(|(priority, ..)| *priority == Priority::Cheap).div_ceil(64);
        let (mut slots, mut all_tags, mut last_priority) =
            (Vec::new(), Vec::new(), Priority::Cheap);
        for (priority, slot, tags, watches) in built {
            if std::mem::replace(&mut last_priority, priority) != priority {
                slots.resize_with(slots.len().next_multiple_of(64), || None);
                all_tags.resize(slots.len(), None);
            }
            pace(watches.len())?;
            watches.into_iter().for_each(|watch| wiring.watch(flat, slots.len(), watch));
            slots.push(Some(slot));
            all_tags.push(Some(tags));
        }
        for (index, clause) in flat.clauses.iter().enumerate() {
            pace(clause.len())?;
            let action = |at: usize| {
                if clause.len() == 2 {
                    Action::Post(clause[1 - at])
                } else {
                    Action::Clause(index as u32)
                }
            };
            (0..clause.len()).for_each(|at| wiring.when_true(flat, !clause[at], action(at)));
            if clause.iter().any(|&fact| flat.is_false(fact)) {
                due.push((clause[0].var, Action::Clause(index as u32)));
            }
        }
        let mut space = Self {
            store: BacktrackStore::new(flat, setup.cells),
            slots,
            cheap_words,
            turn: 0,
            queue: Queue::new(all_tags),
            wiring: wiring.finish(flat),
            clauses: flat.clauses.clone(),
            seen: 0,
            culprit: Culprit::Pair(Var(0), Var(0)),
            work: 0,
            next_poll: WORK_BETWEEN_POLLS,
            creep: Creep::new(flat),
            is_refuted: flat.is_refuted,
        };
        let Self { store, queue, clauses, culprit, .. } = &mut space;
        let mut actor = Actor { store, queue, clauses, culprit };
        space.is_refuted |= due.into_iter().any(|(var, action)| actor.act(var, action).is_err());
        Ok(space)
    }

    /// Propagates for the first time. Says whether that leaves any hope.
    pub(super) fn start(&mut self, assumptions: &[Fact], budget: &Budget) -> Result<bool, Halt> {
        let assumed = assumptions.iter().try_for_each(|&fact| self.store.assume(fact));
        self.propagate(if self.is_refuted { Err(Fail) } else { assumed }, budget)
    }

    /// Goes back to a moment when nothing was left to propagate.
    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        self.store.undo(mark);
        self.seen = mark.changes;
    }

    /// Propagates a change to a fixed point, unless it failed. Says whether that leaves any hope.
    #[inline]
    pub(super) fn propagate(&mut self, change: Narrowed, budget: &Budget) -> Result<bool, Halt> {
        Ok(self.propagate_until(change, u64::MAX, budget)? == Some(true))
    }

    /// The same, but gives `None` if `work` is passed on the way. Another call then goes on.
    #[inline]
    pub(super) fn propagate_until(
        &mut self,
        mut change: Narrowed,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<bool>, Halt> {
        let mut start = None;
        self.turn = 63;
        loop {
            match change.and_then(|()| self.run()) {
                Ok(true) => {
                    self.creep.iter_mut().for_each(Creep::rest);
                    return Ok(Some(true));
                }
                Ok(false) => {
                    self.poll(*start.get_or_insert(self.store.mark()), budget)?;
                    change = self.leap();
                    if self.work > work && change.is_ok() {
                        return Ok(None);
                    }
                }
                Err(Fail) if self.store.is_full() => return Err(Halt::OutOfMemory),
                Err(Fail) => {
                    self.abandon();
                    return Ok(Some(false));
                }
            }
        }
    }

    /// Looks at the limits, and keeps bounds that creep from filling the trail after `start`.
    #[cold]
    fn poll(&mut self, start: Mark, budget: &Budget) -> Result<(), Halt> {
        self.next_poll = self.work + WORK_BETWEEN_POLLS;
        budget.check().inspect_err(|_| self.queue.clear())?;
        let entries = self.store.mark().entries() - start.entries();
        if entries > self.store.compact_entries() * 5 / 4 + MOST_SPARE_CHANGES {
            self.compact(start);
        }
        Ok(())
    }

    /// Takes a bound that is creeping to where it would come to rest.
    #[cold]
    fn leap(&mut self) -> Narrowed {
        let (step, mut spent) = (RestartingSearch::NANOSECONDS_PER_STEP, 0);
        let leap = self
            .creep
            .as_mut()
            .and_then(|it| it.pause(&self.store, WORK_BETWEEN_POLLS * step, &mut spent));
        self.work += spent / step;
        leap.map_or(Ok(()), |leap| self.store.assume(leap.fact))
    }

    /// Forgets the moments after `mark`. Every change must have been passed on.
    pub(super) fn compact(&mut self, mark: Mark) {
        self.store.compact(mark);
        self.seen = self.store.changes().len();
    }

    /// Drops a propagation that was paused.
    #[inline]
    pub(super) fn abandon(&mut self) {
        self.creep.iter_mut().for_each(Creep::rest);
        self.queue.clear();
    }

    /// Says whether it reached the fixed point before it was time to look at the limits.
    ///
    /// Between propagators, every change has been passed on, and each propagator that may have
    /// something to do is on the queue.
    #[inline(always)]
    fn run(&mut self) -> Result<bool, Fail> {
        self.pass_on_changes()?;
        while let Some(word) = self.queue.first_word() {
            if self.work > self.next_poll {
                return Ok(false);
            }
            // Cheap propagators take turns within their word. A costly one lets them go first again.
            let due = self.queue.words[word];
            let later = Some(due & !1 << self.turn).filter(|&later| later != 0).unwrap_or(due);
            for bit in
                ones(if word < self.cheap_words { due } else { later & later.wrapping_neg() })
            {
                let index = 64 * word + bit;
                let Some(slot) = &mut self.slots[index] else { continue };
                self.work += u64::from(slot.cost);
                self.turn = if word < self.cheap_words { self.turn } else { bit };
                let outcome =
                    slot.propagator.propagate(&mut self.store, &self.queue.changed[index]);
                self.queue.remove(index);
                if outcome.is_err() {
                    self.culprit = Culprit::Constraint(slot.constraint);
                    return Err(Fail);
                }
                let own = self.store.changes().len();
                if self.seen < own {
                    if slot.is_idempotent {
                        self.pass_on_changes_before(own)?;
                        self.queue.remove(index);
                    }
                    self.pass_on_changes()?;
                }
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn pass_on_changes(&mut self) -> Narrowed {
        while self.seen < self.store.changes().len() {
            self.pass_on_changes_before(self.store.changes().len())?;
        }
        Ok(())
    }

    #[inline]
    fn pass_on_changes_before(&mut self, end: usize) -> Narrowed {
        self.work += 2 * (end - self.seen) as u64;
        for at in std::mem::replace(&mut self.seen, end)..end {
            let change = self.store.changes()[at];
            let (min, max) = (self.store.min(change.var), self.store.max(change.var));
            let [is_fixed, has_risen, has_fallen] =
                [min == max, min != change.min, max != change.max]
                    .map(|is| u64::from(is).wrapping_neg());
            for wake in &self.wiring.wakes[change.var.index()] {
                let woken =
                    wake.any | wake.fixed & is_fixed | wake.min & has_risen | wake.max & has_fallen;
                self.queue.add(wake.word, woken);
            }
            if self.wiring.has_actions[change.var.index()] {
                self.take_actions(change)?;
            }
        }
        Ok(())
    }

    fn take_actions(&mut self, change: Change) -> Narrowed {
        let Self { store, queue, clauses, culprit, wiring, .. } = self;
        let var = change.var;
        let (bits, min, max) = (store.bits(var), store.min(var), store.max(var));
        let mut actor = Actor { store, queue, clauses, culprit };
        if min == max {
            wiring.on_fixed[var.index()].iter().try_for_each(|&action| actor.act(var, action))?;
            self.work += wiring.on_fixed[var.index()].len() as u64;
        }
        for &(event, action) in &wiring.on_change[var.index()] {
            let has_risen = min != change.min && event != Event::Max;
            if event == Event::Any || has_risen || max != change.max && event != Event::Min {
                actor.act(var, action)?;
            }
        }
        self.work += wiring.triggers[var.index()].len() as u64 / 2;
        for trigger in &wiring.triggers[var.index()] {
            let has_fired = if bits == 0 {
                let Fact { relation, value, .. } = trigger.fact;
                let was_open = (change.min..=change.max).contains(&value)
                    && (relation != Relation::AtLeast || value > change.min);
                was_open && actor.store.is_true(trigger.fact)
            } else {
                (bits & trigger.against == 0) & (change.bits & trigger.against != 0)
            };
            if has_fired {
                actor.act(var, trigger.action)?;
            }
        }
        Ok(())
    }
}

/// The parts of a space that an action may touch.
struct Actor<'a> {
    store: &'a mut BacktrackStore,
    queue: &'a mut Queue,
    clauses: &'a Clauses,
    culprit: &'a mut Culprit,
}

impl Actor<'_> {
    #[inline(always)]
    fn act(&mut self, var: Var, action: Action) -> Narrowed {
        let (fact, culprit) = match action {
            Action::Wake(propagator, tag) => {
                self.queue.add(propagator as usize / 64, 1 << (propagator % 64));
                self.queue.changed[propagator as usize].extend(tag);
                return Ok(());
            }
            Action::Post(fact) => (fact, Culprit::Pair(var, fact.var)),
            Action::Remove(other, offset) => {
                let Some(code) = self.store.min(var).checked_add(offset) else { return Ok(()) };
                (Fact::unequal(other, code), Culprit::Pair(var, other))
            }
            Action::Clause(index) => {
                let mut left = self
                    .clauses
                    .get(index as usize)
                    .iter()
                    .filter(|&&fact| !self.store.is_false(fact));
                let (last, None) = (left.next(), left.next()) else { return Ok(()) };
                (last.copied().unwrap_or(Fact::FALSE), Culprit::Clause(index))
            }
        };
        self.store.assume(fact).inspect_err(|_| *self.culprit = culprit)
    }
}
