//! Remembers how many solutions lie below the nodes of a count.
//!
//! Without multiplicities, a node where the search branches is known by its live options alone.
//! Nodes are classed by how many they have, and each class uses the memo only while its hits save
//! more work than its look-ups cost.

use rustc_hash::FxHashMap;

use super::explore::Run;
use super::set::{count, ones};

const CLASSES: usize = 12;
/// The memo starts afresh when its keys hold this many options, or it has this many entries.
const MOST_OPTIONS: usize = 1 << 22;
const MOST_ENTRIES: usize = 1 << 18;
/// Larger counts are not kept, so that no sum of hits can overflow.
const MOST_SOLUTIONS: u128 = 1 << 72;
/// A class is judged after this many look-ups.
const TRIAL: u32 = 256;

#[derive(PartialEq, Eq)]
pub(super) enum Recall {
    /// The node's solutions have been added to the run.
    Known,
    /// `close` must be called once the node is done.
    Noted,
    Off,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Where its live options lie in `keys`.
    start: u32,
    end: u32,
    solutions: u128,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Class {
    /// How many more nodes go by without a look-up, and how often in a row the memo has not paid.
    resting: u32,
    losses: u32,
    look_ups: u32,
    cost: u64,
    saved: u64,
}

#[derive(Default)]
pub(super) struct Memo {
    is_on: bool,
    classes: [Class; CLASSES],
    keys: Vec<u32>,
    entries: FxHashMap<u64, Entry>,
    /// The nodes that are being searched, with the run's totals when each was reached.
    open: Vec<Option<(u64, Entry)>>,
}

impl Memo {
    pub(super) fn begin(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.open.clear();
    }

    /// Looks up the node that has these live bits, which stand for `options` if any are given.
    #[inline(always)]
    pub(super) fn recall(
        &mut self,
        live: &[u64],
        options: Option<&[u32]>,
        run: &mut Run,
    ) -> Recall {
        let class = (count(live) | 1).ilog2() as usize;
        match self.classes.get_mut(class).filter(|_| self.is_on) {
            Some(Class { resting: 0, .. }) => self.look_up(class, live, options, run),
            Some(Class { resting, .. }) => {
                *resting -= 1;
                Recall::Off
            }
            None => Recall::Off,
        }
    }

    #[inline(never)]
    fn look_up(
        &mut self,
        class: usize,
        live: &[u64],
        options: Option<&[u32]>,
        run: &mut Run,
    ) -> Recall {
        if self.keys.len() > MOST_OPTIONS || self.entries.len() > MOST_ENTRIES {
            self.keys.clear();
            self.entries.clear();
            self.open.fill(None);
        }
        let start = self.keys.len();
        self.keys.extend(ones(live).map(|place| options.map_or(place as u32, |all| all[place])));
        let key = &self.keys[start..];
        let hash = hash(key);
        let is_same = |entry: &&Entry| self.keys[entry.start as usize..entry.end as usize] == *key;
        let known = self.entries.get(&hash).filter(is_same).copied();
        let cost = 80 + 3 * key.len() as u64;
        run.work += cost;
        self.classes[class].record(cost, known.map_or(0, |entry| entry.work));
        if let Some(entry) = known {
            self.keys.truncate(start);
            run.solutions += entry.solutions;
            return Recall::Known;
        }
        let (start, end) = (start as u32, self.keys.len() as u32);
        self.open
            .push(Some((hash, Entry { start, end, solutions: run.solutions, work: run.work })));
        Recall::Noted
    }

    /// Keeps the count of the latest node that was noted.
    pub(super) fn close(&mut self, run: &Run) {
        if let Some((hash, entry)) = self.open.pop().flatten() {
            let (solutions, work) = (run.solutions - entry.solutions, run.work - entry.work);
            if solutions < MOST_SOLUTIONS {
                self.entries.insert(hash, Entry { solutions, work, ..entry });
            }
        }
    }
}

/// A collision costs work, and work decides the plan, so this is the same on every platform.
fn hash(key: &[u32]) -> u64 {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (pairs, odd) = key.as_chunks();
    let words = pairs.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low));
    words.chain(odd.iter().map(|&last| last.into())).fold(key.len() as u64, mix)
}

impl Class {
    fn record(&mut self, cost: u64, saved: u64) {
        (self.look_ups, self.cost, self.saved) =
            (self.look_ups + 1, self.cost + cost, self.saved + saved);
        if self.look_ups == TRIAL {
            // A gain carries over in part, since hits come in bursts.
            let gain = self.saved.checked_sub(self.cost);
            let losses = if gain.is_some() { 0 } else { (self.losses + 1).min(8) };
            let resting = (TRIAL << losses) - TRIAL;
            *self = Self { resting, losses, saved: gain.unwrap_or(0) / 8 * 7, ..Self::default() };
        }
    }
}
