//! When to restart, to reduce and to change mode. All of it goes by counts, never by the clock.
//!
//! The search alternates between two modes. The focused one restarts as soon as its clauses get
//! worse, which suits proofs. The stable one restarts seldom and steers towards the longest trail
//! that it has seen, which suits finding solutions. Now and then it may also dive: follow beliefs
//! instead of activities, for a few conflicts.

const DIVE_CONFLICTS: u64 = 40;
const CONFLICTS_BETWEEN_DIVES: u64 = 60;

/// The arena may grow by this many words, or double, before it is packed.
const SPARE_WORDS: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
enum Dive {
    Never,
    /// Not before these counts of conflicts and of work.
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
pub struct Schedule {
    dive: Dive,
    dives: u64,
    pub is_stable: bool,
    conflicts: u64,
    /// Moving averages of the glue of learnt clauses.
    recent_glue: f64,
    usual_glue: f64,
    last_restart: u64,
    /// Knuth's pair for the Luby sequence, whose current term is the second.
    luby: (u64, u64),
    modes: u64,
    next_mode: u64,
    reductions: u64,
    next_reduction: u64,
    packed_words: usize,
    /// With more switches than this, the solver is loaded afresh to be rid of those made on demand.
    pub most_switches: usize,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            is_stable: knob!("mode", 2.0) >= 1.0,
            dive: Dive::Never,
            dives: 0,
            conflicts: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            last_restart: 0,
            luby: (1, 1),
            modes: 0,
            next_mode: if knob!("mode", 2.0) == 2.0 {
                knob!("modelen", 1000.0) as u64
            } else {
                u64::MAX
            },
            reductions: 0,
            next_reduction: knob!("reduce", 300.0) as u64 * 3,
            packed_words: 0,
            most_switches: usize::MAX,
        }
    }
}

impl Schedule {
    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        let weight = |window: u64| 1.0 / self.conflicts.min(window) as f64;
        self.recent_glue += (f64::from(glue) - self.recent_glue) * weight(32);
        self.usual_glue += (f64::from(glue) - self.usual_glue) * weight(8192);
    }

    /// How much of its activity a switch keeps at each conflict.
    pub fn decay(&self) -> f32 {
        (if self.is_stable { knob!("sdecay", 0.95) } else { knob!("fdecay", 0.92) }) as f32
    }

    /// Whether a restart is due. If so, it counts as done.
    #[inline]
    pub fn take_restart(&mut self) -> bool {
        let since = self.conflicts - self.last_restart;
        let is_due = if self.is_stable {
            since >= knob!("luby", 50.0) as u64 * self.luby.1
        } else {
            since >= knob!("gap", 4.0) as u64
                && self.recent_glue > knob!("margin", 1.1) * self.usual_glue
        };
        if is_due {
            self.last_restart = self.conflicts;
            if self.is_stable {
                let (run, term) = self.luby;
                self.luby =
                    if run & run.wrapping_neg() == term { (run + 1, 1) } else { (run, 2 * term) };
            }
        }
        is_due
    }

    /// Changes mode if that is due, and says so.
    #[inline]
    pub fn take_mode_change(&mut self) -> bool {
        let is_due = self.conflicts >= self.next_mode;
        if is_due {
            self.modes += 1;
            self.is_stable = !self.is_stable;
            self.next_mode =
                self.conflicts + knob!("modelen", 1000.0) as u64 * (1 + self.modes / 2);
            (self.last_restart, self.luby) = (self.conflicts, (1, 1));
        }
        is_due
    }

    pub fn allow_dives(&mut self, is_allowed: bool) {
        let first = Dive::Due { conflicts: CONFLICTS_BETWEEN_DIVES, work: 0 };
        self.dive = if is_allowed { first } else { Dive::Never };
    }

    #[inline]
    pub fn take_dive(&mut self, now: u64) -> bool {
        let is_due = matches!(self.dive, Dive::Due { conflicts, work } if self.conflicts >= conflicts && now >= work);
        if is_due {
            self.dive = Dive::Running { conflicts: self.conflicts, work: now };
        }
        is_due
    }

    /// Ends a dive whose time is up. The more that have failed, the smaller their share of the work.
    #[inline]
    pub fn is_diving(&mut self, now: u64) -> bool {
        let Dive::Running { conflicts, work } = self.dive else { return false };
        if self.conflicts < conflicts + DIVE_CONFLICTS {
            return true;
        }
        self.dives += 1;
        let conflicts = self.conflicts + CONFLICTS_BETWEEN_DIVES;
        self.dive = Dive::Due { conflicts, work: now + (now - work) * self.dives / 4 };
        false
    }

    #[inline]
    pub fn take_reduction(&mut self) -> bool {
        let is_due = self.conflicts >= self.next_reduction;
        if is_due {
            self.reductions += 1;
            self.next_reduction =
                self.conflicts + knob!("reduce", 300.0) as u64 * (self.reductions + 8).isqrt();
        }
        is_due
    }

    #[inline]
    pub fn is_crowded(&self, words: usize) -> bool {
        words > 2 * self.packed_words + SPARE_WORDS
    }

    pub fn note_collection(&mut self, words: usize) {
        self.packed_words = words;
    }
}
