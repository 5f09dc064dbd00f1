//! When to restart, to reduce and to change mode. All of it goes by counts, never by the clock.
//!
//! The search alternates between two modes. The focused one restarts as soon as its clauses get
//! worse, which suits proofs. The stable one restarts seldom and steers towards the longest trail
//! that it has seen, which suits finding solutions. Now and then it may also dive: follow belief
//! propagation instead of activities, for a few conflicts.

// These are all counts of conflicts.
const FIRST_FOCUSED: u64 = 2000;
const FIRST_STABLE: u64 = 1000;
const LUBY_UNIT: u64 = 50;
const RELAXED_LUBY_UNIT: u64 = 200;
const LEAST_BETWEEN_RESTARTS: u64 = 4;
const REDUCTION_UNIT: u64 = 300;
const FIRST_PROBING: u64 = 1000;
const DIVE_LENGTH: u64 = 40;
const LEAST_BETWEEN_DIVES: u64 = 60;

/// A focused search restarts when recent clauses have this many times the usual LBD.
const LBD_MARGIN: f64 = 1.1;
/// The arena may double, and grow by this many words more, before it is packed.
const SPARE_WORDS: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
enum Dive {
    Never,
    /// Not before these counts.
    Due {
        conflicts: u64,
        work: u64,
    },
    /// Since these counts.
    Running {
        conflicts: u64,
        work: u64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pub conflicts: u64,
    /// Over all conflicts, the sums of the LBD and of the level.
    pub totals: (u64, u64),
    pub is_stable: bool,
    modes: u64,
    next_mode: u64,
    /// Moving averages of the LBD of learnt clauses.
    recent_lbd: f64,
    usual_lbd: f64,
    last_restart: u64,
    /// Knuth's pair for the Luby sequence, whose current term is the second.
    luby: (u64, u64),
    dive: Dive,
    dives: u64,
    reductions: u64,
    next_reduction: u64,
    next_probing: u64,
    packed_words: usize,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            conflicts: 0,
            totals: (0, 0),
            is_stable: false,
            modes: 0,
            next_mode: FIRST_FOCUSED,
            recent_lbd: 0.0,
            usual_lbd: 0.0,
            last_restart: 0,
            luby: (1, 1),
            dive: Dive::Never,
            dives: 0,
            reductions: 0,
            next_reduction: 3 * REDUCTION_UNIT,
            next_probing: FIRST_PROBING,
            packed_words: 0,
        }
    }
}

impl Schedule {
    pub(super) fn note_conflict(&mut self, lbd: u32, level: u32) {
        self.conflicts += 1;
        self.totals = (self.totals.0 + u64::from(lbd), self.totals.1 + u64::from(level));
        let weight = |window: u64| 1.0 / self.conflicts.min(window) as f64;
        self.recent_lbd += (f64::from(lbd) - self.recent_lbd) * weight(32);
        self.usual_lbd += (f64::from(lbd) - self.usual_lbd) * weight(8192);
    }

    /// How much of its activity a boolean keeps at each conflict.
    pub(super) fn decay(&self) -> f32 {
        if self.is_stable { 0.95 } else { 0.92 }
    }

    /// Whether a restart is due. If so, it counts as done.
    #[inline]
    pub(super) fn take_restart(&mut self) -> bool {
        let (since, (run, term)) = (self.conflicts - self.last_restart, self.luby);
        let is_due = if self.is_stable {
            since >= LUBY_UNIT * term
        } else {
            since >= LEAST_BETWEEN_RESTARTS && self.recent_lbd > LBD_MARGIN * self.usual_lbd
        };
        if is_due {
            self.last_restart = self.conflicts;
            self.luby =
                if run & run.wrapping_neg() == term { (run + 1, 1) } else { (run, 2 * term) };
        }
        is_due
    }

    /// The same for a search with the relaxation, which is dear to move and so restarts seldom.
    #[inline]
    pub(super) fn take_full_restart(&mut self) -> bool {
        self.is_stable = true;
        self.conflicts - self.last_restart >= RELAXED_LUBY_UNIT * self.luby.1 && self.take_restart()
    }

    #[inline]
    pub(super) fn take_mode_change(&mut self) -> bool {
        let is_due = self.conflicts >= self.next_mode;
        if is_due {
            self.modes += 1;
            self.enter_mode(!self.is_stable);
        }
        is_due
    }

    fn enter_mode(&mut self, is_stable: bool) {
        let first_length = if is_stable { FIRST_STABLE } else { FIRST_FOCUSED };
        self.next_mode = self.conflicts + first_length * (1 + self.modes / 2);
        (self.is_stable, self.last_restart, self.luby) = (is_stable, self.conflicts, (1, 1));
    }

    /// Sets out to find a solution, with a first dive once this much work has failed to.
    pub(super) fn start_diving(&mut self, work: u64) {
        self.dive = Dive::Due { conflicts: LEAST_BETWEEN_DIVES, work };
        self.enter_mode(true);
    }

    /// After a first solution, what is left is most often a proof.
    #[inline]
    pub(super) fn stop_diving(&mut self) {
        if !matches!(self.dive, Dive::Never) {
            self.dive = Dive::Never;
            self.enter_mode(false);
        }
    }

    #[inline]
    pub(super) fn take_dive(&mut self, now: u64) -> bool {
        let Dive::Due { conflicts, work } = self.dive else { return false };
        let is_due = self.conflicts >= conflicts && now >= work;
        if is_due {
            self.dive = Dive::Running { conflicts: self.conflicts, work: now };
        }
        is_due
    }

    /// Ends a dive whose time is up. The more that have failed, the less their share of the work.
    #[inline]
    pub(super) fn is_diving(&mut self, now: u64) -> bool {
        let Dive::Running { conflicts, work } = self.dive else { return false };
        if self.conflicts < conflicts + DIVE_LENGTH {
            return true;
        }
        self.dives += 1;
        let conflicts = self.conflicts + LEAST_BETWEEN_DIVES;
        self.dive = Dive::Due { conflicts, work: now + (now - work) * self.dives / 4 };
        false
    }

    #[inline]
    pub(super) fn take_probing(&mut self) -> bool {
        let is_due = self.conflicts >= self.next_probing;
        self.next_probing *= if is_due { 4 } else { 1 };
        is_due
    }

    /// `words` is the size of the arena.
    #[inline]
    pub(super) fn take_reduction(&mut self, words: usize) -> bool {
        let is_due =
            self.conflicts >= self.next_reduction || words > 2 * self.packed_words + SPARE_WORDS;
        if is_due {
            self.reductions += 1;
            self.next_reduction = self.conflicts + REDUCTION_UNIT * (self.reductions + 8).isqrt();
        }
        is_due
    }

    pub(super) fn note_packing(&mut self, words: usize) {
        self.packed_words = words;
    }
}
