//! The constraints that are not clauses: who is woken by what, and who runs next.

use std::collections::VecDeque;

use super::deferral::Deferral;
use crate::model::{Boxed, Lazy, LearnStore, Lit, Narrowed, Past, Priority, Reason, Setup, Var};

const UNTAGGED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Subscription {
    propagator: u32,
    tag: u32,
    is_deferred: bool,
}

struct Entry {
    propagator: Boxed<LearnStore>,
    changed: Vec<u32>,
    /// The work that one run counts as, besides that for each change.
    cost: u32,
    priority: Priority,
    is_idempotent: bool,
    is_queued: bool,
}

#[derive(Default)]
pub(super) struct Propagators {
    entries: Vec<Entry>,
    subscriptions: Vec<Subscription>,
    /// By variable: the changes that a subscription waits for, its number, and its constraint's guard.
    of_variable: Vec<Vec<(u8, u32, Lit)>>,
    /// One for each priority.
    queues: [VecDeque<u32>; 3],
    /// The last to run, if it is idempotent, and how long it left the trail.
    asleep: (u32, usize),
    pub deferral: Deferral,
}

impl Propagators {
    /// Adds the propagator that `setup` has just built, due for its first run.
    pub(super) fn add(&mut self, propagator: Boxed<LearnStore>, setup: &Setup) -> u32 {
        let (index, priority) = (self.entries.len() as u32, setup.priority);
        let cost = match priority {
            Priority::Cheap if setup.watches.iter().all(|watch| watch.tag.is_some()) => 0,
            _ if setup.is_incremental => setup.cost / 4,
            _ => (setup.watches.len() as u32 / 2).max(setup.cost / 4),
        };
        self.entries.push(Entry {
            propagator,
            changed: setup.tags(),
            cost: 8 + cost,
            priority,
            is_idempotent: setup.is_idempotent,
            is_queued: true,
        });
        self.queues[priority as usize].push_back(index);
        index
    }

    /// Returns the number by which to `notify` it.
    pub(super) fn subscribe(&mut self, propagator: u32, tag: Option<u32>) -> usize {
        let is_deferred = self.entries[propagator as usize].priority == Priority::Costly;
        self.subscriptions.push(Subscription {
            propagator,
            tag: tag.unwrap_or(UNTAGGED),
            is_deferred,
        });
        self.subscriptions.len() - 1
    }

    pub(super) fn notify_on(&mut self, var: Var, changes: u8, subscription: usize, guard: Lit) {
        if self.of_variable.len() <= var.index() {
            self.of_variable.resize(var.index() + 1, Vec::new());
        }
        self.of_variable[var.index()].push((changes, subscription as u32, guard));
    }

    /// Wakes a subscriber for something that happened by the time the trail had this length.
    #[inline]
    pub(super) fn notify(&mut self, subscription: u32, trail_length: usize) {
        let Subscription { propagator, is_deferred, .. } =
            self.subscriptions[subscription as usize];
        if propagator == self.asleep.0 && trail_length <= self.asleep.1 {
            return;
        }
        if is_deferred { self.deferral.events.push(subscription) } else { self.wake(subscription) }
    }

    /// Wakes the costly propagators if it is their turn, and says whether it did.
    #[inline]
    pub(super) fn release(&mut self, is_urgent: bool) -> bool {
        let events = self.deferral.release(is_urgent);
        events.clone().for_each(|at| self.wake(self.deferral.events[at]));
        !events.is_empty()
    }

    #[inline]
    fn wake(&mut self, subscription: u32) {
        let Subscription { propagator, tag, .. } = self.subscriptions[subscription as usize];
        let entry = &mut self.entries[propagator as usize];
        if tag != UNTAGGED {
            entry.changed.push(tag);
        }
        if !entry.is_queued {
            entry.is_queued = true;
            self.queues[entry.priority as usize].push_back(propagator);
        }
    }

    #[inline]
    fn notify_changes(&mut self, store: &mut LearnStore, trail_length: usize, work: &mut u64) {
        for (var, changes) in store.changes.drain(..) {
            let count = self.of_variable.get(var.index()).map_or(0, Vec::len);
            *work += 4 + count as u64 / 2;
            for at in 0..count {
                let (wanted, subscription, guard) = self.of_variable[var.index()][at];
                if wanted & changes != 0 && !store.trail.is_false(guard) {
                    self.notify(subscription, trail_length);
                }
            }
        }
    }

    /// Runs the cheapest propagator that is due, if any is.
    #[inline]
    pub(super) fn run_next(&mut self, store: &mut LearnStore, work: &mut u64) -> Option<Narrowed> {
        self.notify_changes(store, usize::MAX, work);
        let index = self.queues.iter_mut().find_map(VecDeque::pop_front)?;
        let entry = &mut self.entries[index as usize];
        entry.is_queued = false;
        store.running = index;
        let outcome = entry.propagator.propagate(store, &entry.changed);
        *work += u64::from(entry.cost) + 2 * entry.changed.len() as u64;
        entry.changed.clear();
        if outcome.is_err() && entry.priority == Priority::Costly {
            self.deferral.note_conflict();
        }
        let trail_length = store.trail.lits().len();
        self.asleep = (index, if entry.is_idempotent { trail_length } else { 0 });
        self.notify_changes(store, trail_length, work);
        Some(outcome)
    }

    /// Forgets what became due after `level`.
    #[inline]
    pub(super) fn backtrack(&mut self, level: u32) {
        self.deferral.backtrack(level);
        self.asleep.1 = 0;
        for queue in &mut self.queues {
            while let Some(index) = queue.pop_back() {
                let entry = &mut self.entries[index as usize];
                entry.is_queued = false;
                entry.changed.clear();
            }
        }
    }

    pub(super) fn explain(&mut self, lazy: Lazy, then: &Past, reason: &mut Reason) {
        let propagator = &mut self.entries[lazy.propagator as usize].propagator;
        propagator.explain(lazy.token, lazy.fact, then, reason);
    }
}
