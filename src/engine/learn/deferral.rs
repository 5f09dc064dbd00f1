//! Holds back the events of costly propagators for a few decisions.
//!
//! Most runs of such a propagator find nothing. The longer that goes on, the more decisions are
//! made between runs; when it finds a conflict, it is soon run at every one again. Nothing is lost:
//! backtracking past a run makes its events due again, and no solution is accepted while any is.

use std::ops::Range;

/// The gap grows by one decision for this many runs without a conflict.
const RUNS_PER_STEP: u32 = 2;
const WIDEST_GAP: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Deferral {
    /// The subscriptions that have been notified on this branch.
    pub events: Vec<u32>,
    /// How many of them have been passed on, and at which level that last happened.
    released: usize,
    released_at: u32,
    /// The number of events, and of those released, when each level was opened.
    marks: Vec<(usize, usize)>,
    calm_runs: u32,
}

impl Deferral {
    #[inline]
    pub(super) fn open_level(&mut self) {
        self.marks.push((self.events.len(), self.released));
    }

    pub(super) fn backtrack(&mut self, level: u32) {
        let (length, released) = self.marks[level as usize];
        self.marks.truncate(level as usize);
        self.events.truncate(length);
        (self.released, self.released_at) = (released, self.released_at.min(level));
    }

    /// The events to pass on now.
    #[inline]
    pub(super) fn release(&mut self, is_urgent: bool) -> Range<usize> {
        let (level, gap) = (self.marks.len() as u32, (self.calm_runs / RUNS_PER_STEP).max(1));
        if self.released == self.events.len() || !is_urgent && level < self.released_at + gap {
            return 0..0;
        }
        self.calm_runs = (self.calm_runs + 1).min(WIDEST_GAP * RUNS_PER_STEP);
        self.released_at = level;
        std::mem::replace(&mut self.released, self.events.len())..self.events.len()
    }

    pub(super) fn note_conflict(&mut self) {
        self.calm_runs /= 2;
    }
}
