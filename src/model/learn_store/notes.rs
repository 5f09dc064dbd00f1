//! Reasons in the form that is cheapest to keep, and their translation into literals.

use std::ops::Range;

use super::{Cause, LearnStore, Lit, Past};
use crate::model::{Fact, Narrowed, Reason, Var};

#[derive(Clone, Copy, Debug)]
pub(super) enum Note {
    Pair(Lit, Lit),
    /// Every other code of a direct variable is gone.
    LastCode(Var),
    /// This part of the store's facts.
    Facts(u32, u32),
    Lazy(Lazy),
    /// The decisions up to this level, which are a reason for anything, though the weakest.
    Decisions(u32),
}

/// A reason that a propagator has yet to give.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lazy {
    pub propagator: u32,
    pub token: u32,
    pub fact: Fact,
    /// How long the trail was.
    pub(super) position: u32,
}

/// `cause` implies `lit`, which is false.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    pub cause: Cause,
    pub lit: Lit,
    /// A false fact that `cause` implies, if it has no single literal.
    pub(super) denied: Option<Fact>,
}

impl Default for Conflict {
    fn default() -> Self {
        Self { cause: Cause::Decision, lit: Lit::FALSE, denied: None }
    }
}

impl LearnStore {
    #[inline]
    pub(super) fn add_note(&mut self, note: Note) -> Cause {
        // Nothing asks why a literal of the root is true.
        if self.marks.is_empty() {
            return Cause::Decision;
        }
        self.notes.push(note);
        Cause::Note(self.notes.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn imply_by_note(&mut self, lit: Lit, note: Note) -> Narrowed {
        if self.trail.is_true(lit) {
            return Ok(());
        }
        let cause = self.add_note(note);
        self.imply(lit, cause)
    }

    #[inline]
    pub(super) fn note_facts(&mut self, why: impl FnOnce(&Self, &mut Reason)) -> Cause {
        if self.marks.is_empty() {
            return Cause::Decision;
        }
        if self.facts.facts.len() >= self.most_facts {
            return self.add_note(Note::Decisions(self.trail.level()));
        }
        let mut facts = std::mem::take(&mut self.facts);
        let start = facts.facts.len() as u32;
        why(self, &mut facts);
        facts.extend(self.premise);
        let end = facts.facts.len() as u32;
        self.facts = facts;
        self.add_note(Note::Facts(start, end))
    }

    /// Keeps facts that several changes have in their reasons, until the level is undone.
    pub(crate) fn share_reason(&mut self, facts: Vec<Fact>) -> Option<Range<u32>> {
        let start = self.facts.facts.len();
        (!self.marks.is_empty() && start < self.most_facts).then(|| {
            self.facts.extend(facts);
            start as u32..self.facts.facts.len() as u32
        })
    }

    /// The cause that a shared reason is, without so many of its first facts.
    pub(crate) fn cause_from(&mut self, reason: &Option<Range<u32>>, skipped: usize) -> Cause {
        self.add_note(match reason {
            Some(facts) => Note::Facts(facts.start + skipped as u32, facts.end),
            None => Note::Decisions(self.trail.level()),
        })
    }

    /// Adds the true literals by which a note implies `implied`. They may repeat.
    pub(crate) fn explain_note(
        &mut self,
        note: u32,
        implied: Lit,
        ask: impl FnOnce(Lazy, &Past, &mut Reason),
        lits: &mut Vec<Lit>,
    ) {
        match self.notes[note as usize] {
            Note::Pair(a, b) => lits.extend([a, b]),
            Note::Decisions(level) => lits.extend(self.trail.decisions(level)),
            Note::LastCode(var) => {
                let others = self.code_lits(var).iter().filter(|&&lit| lit != implied);
                lits.extend(others.map(|&lit| !lit));
            }
            Note::Facts(start, end) => {
                let facts = &self.facts.facts[start as usize..end as usize];
                facts.iter().for_each(|&fact| self.witnesses(fact, lits));
            }
            Note::Lazy(lazy) => {
                let mut facts = std::mem::take(&mut self.facts);
                let start = facts.facts.len();
                ask(lazy, &self.past(lazy.position), &mut facts);
                facts.facts.drain(start..).for_each(|fact| self.witnesses(fact, lits));
                self.facts = facts;
            }
        }
    }

    /// Adds the true literals that deny what the conflict's cause implies.
    pub(crate) fn explain_denial(&self, lits: &mut Vec<Lit>) {
        lits.push(!self.conflict.lit);
        self.conflict.denied.into_iter().for_each(|fact| self.witnesses(!fact, lits));
    }
}
