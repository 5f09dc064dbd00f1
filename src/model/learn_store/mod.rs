//! The domains of the learning engine, each spelled out in literals.
//!
//! The trail of true literals is the truth. A variable has one of three encodings:
//!
//! - *binary*: at most two codes, and one literal that says which.
//! - *direct*: a literal for each code, of which exactly one is true.
//! - *order*: a chain of segments, each with a literal for "at least this code", and perhaps one for
//!   "exactly this code". Segments are added on demand, so an order encoding can span any range.
//!
//! Each variable also caches its bounds and a bit for each code, for propagators to read. When a
//! literal becomes true, [`LearnStore::channel`] updates that cache and the variable's other
//! literals. A propagator's reason is kept as a note, and only becomes literals if it is needed.

mod direct;
mod encoding;
mod notes;
mod order_encoding;
mod past;
mod present;
mod trail;

use std::collections::BTreeMap;

use encoding::{Cached, Encoding, Meaning};
pub(crate) use encoding::{Kind, Usage};
use notes::Note;
pub(crate) use notes::{Conflict, Lazy};
use order_encoding::Segment;
pub(crate) use past::Past;
pub(crate) use trail::{Cause, Lit, Trail};

use super::{Fact, Fail, Narrowed, Reason, Var};

/// Bits for the ways in which a domain changed.
pub(crate) mod change {
    pub(crate) const ANY: u8 = 1;
    pub(crate) const MIN: u8 = 2;
    pub(crate) const MAX: u8 = 4;
    pub(crate) const FIXED: u8 = 8;
}

/// The lengths of the undoable stacks when a level was opened.
#[derive(Clone, Copy, Debug)]
struct Mark {
    states: u32,
    cells: u32,
    notes: u32,
    facts: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LearnStore {
    pub trail: Trail,
    /// Changes to variables that are not binary, for the engine to drain.
    pub changes: Vec<(Var, u8)>,
    /// The propagator that is running, to which lazy reasons belong.
    pub running: u32,
    /// What went wrong, after a [`Fail`].
    pub conflict: Conflict,
    /// With this many facts in the notes, a new note names only the decisions, which takes no room.
    pub most_facts: usize,
    /// A propagator that would make more booleans than this fails instead.
    pub capacity: usize,
    /// That has happened. Such a failure proves nothing, and the store is of no more use.
    pub is_full: bool,

    encodings: Vec<Encoding>,
    /// By boolean.
    meanings: Vec<Meaning>,
    /// By boolean: whether `channel` has anything to do.
    is_channelled: Vec<bool>,
    /// For each code of each direct variable, its literal.
    code_lits: Vec<Lit>,
    segments: Vec<Segment>,
    /// For each code of each narrow order encoding, the segment that it is on or just below.
    code_segments: Vec<u32>,
    /// For each wide order encoding, its segments by the least code that is on or just below them.
    wide_segments: Vec<BTreeMap<i64, u32>>,
    /// The propagators' cells, and then the bits of the domains.
    cells: Vec<u64>,

    notes: Vec<Note>,
    /// The facts of all the notes.
    facts: Reason,
    premise: Option<Fact>,

    old_states: Vec<(Var, Cached)>,
    old_cells: Vec<(u32, u64)>,
    marks: Vec<Mark>,
}

impl LearnStore {
    pub(crate) fn open_level(&mut self) {
        self.trail.open_level();
        self.marks.push(Mark {
            states: self.old_states.len() as u32,
            cells: self.old_cells.len() as u32,
            notes: self.notes.len() as u32,
            facts: self.facts.facts.len() as u32,
        });
    }

    /// Undoes every level after `level`, showing each literal that was true to `reopened`.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: u32, reopened: impl FnMut(Lit)) {
        let mark = self.marks[level as usize];
        self.marks.truncate(level as usize);
        self.trail.backtrack(level, reopened);
        for (var, state) in self.old_states.drain(mark.states as usize..).rev() {
            self.encodings[var.index()].state = state;
        }
        for (cell, word) in self.old_cells.drain(mark.cells as usize..).rev() {
            self.cells[cell as usize] = word;
        }
        self.notes.truncate(mark.notes as usize);
        self.facts.facts.truncate(mark.facts as usize);
        self.changes.clear();
    }

    /// Draws what follows from a true literal for its own variable. Doing so twice is harmless.
    #[inline]
    pub(crate) fn channel(&mut self, lit: Lit) -> Narrowed {
        if self.is_channelled[lit.boolean()] { self.channel_meaning(lit) } else { Ok(()) }
    }

    fn channel_meaning(&mut self, lit: Lit) -> Narrowed {
        match (self.meanings[lit.boolean()], lit.is_positive()) {
            (Meaning::Code(var, offset), true) => self.fix_direct(var, offset, lit),
            (Meaning::Code(var, offset), false) => self.remove_direct(var, offset),
            (Meaning::AtLeast(var, segment), true) => self.raise(var, segment),
            (Meaning::AtLeast(var, segment), false) => self.lower(var, segment),
            (Meaning::Equal(var, segment), true) => self.fix_segment(var, segment),
            (Meaning::Equal(var, segment), false) => self.remove_segment(var, segment),
            (Meaning::Nothing | Meaning::Greater(_), _) => Ok(()),
        }
    }

    /// Makes a literal true, or fails if it is false.
    #[inline(always)]
    pub(crate) fn imply(&mut self, lit: Lit, cause: Cause) -> Narrowed {
        match self.trail.value(lit) {
            0 => self.trail.assign(lit, cause),
            1.. => {}
            _ => return Err(self.clash(lit, cause)),
        }
        Ok(())
    }

    /// Records that `cause` implies a literal that is false.
    #[inline]
    pub(crate) fn clash(&mut self, lit: Lit, cause: Cause) -> Fail {
        self.conflict = Conflict { cause, lit, denied: None };
        Fail
    }

    #[inline]
    fn set_state(&mut self, var: Var, state: Cached) {
        let old = std::mem::replace(&mut self.encodings[var.index()].state, state);
        if !self.marks.is_empty() {
            self.old_states.push((var, old));
        }
        let bit = |has_happened: bool, bit: u8| u8::from(has_happened) * bit;
        let bounds = bit(state.min > old.min, change::MIN) | bit(state.max < old.max, change::MAX);
        self.changes.push((var, change::ANY | bounds | bit(state.min == state.max, change::FIXED)));
    }

    #[inline]
    fn set_word(&mut self, cell: u32, word: u64) {
        let old = std::mem::replace(&mut self.cells[cell as usize], word);
        if !self.marks.is_empty() {
            self.old_cells.push((cell, old));
        }
    }
}
