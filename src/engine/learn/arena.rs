//! Clauses of three or more literals, end to end in one array.

use crate::model::Lit;

/// A clause is its length, its [`Info`], the place where the last search for a watch ended, and
/// then its literals. The first two literals are the watched ones.
pub(super) const HEADER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// Part of the problem.
    Given,
    Learnt,
    /// Not watched, and kept only while it is the cause of a literal.
    Spare,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Info {
    pub class: Class,
    /// How many more reductions it survives without being used.
    pub lives: u8,
    pub is_vivified: bool,
    /// Its literal block distance: the fewest decision levels that its literals have been seen to span.
    pub lbd: u8,
}

impl Info {
    pub(super) const fn of(class: Class) -> Self {
        Self { class, lives: 0, is_vivified: false, lbd: 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    pub words: Vec<Lit>,
}

impl Arena {
    #[inline]
    pub(super) fn add(&mut self, lits: &[Lit], info: Info) -> u32 {
        let clause = self.words.len() as u32;
        self.words.extend([Lit(lits.len() as u32), Lit(0), Lit(2)]);
        self.words.extend_from_slice(lits);
        self.set_info(clause, info);
        clause
    }

    /// Where its literals are in `words`.
    #[inline]
    pub(super) fn range(&self, clause: u32) -> std::ops::Range<usize> {
        let start = clause as usize + HEADER;
        start..start + self.words[clause as usize].index()
    }

    #[inline]
    pub(super) fn lits(&self, clause: u32) -> &[Lit] {
        &self.words[self.range(clause)]
    }

    #[inline]
    pub(super) fn info(&self, clause: u32) -> Info {
        let [class, lives, is_vivified, lbd] = self.words[clause as usize + 1].0.to_le_bytes();
        let class = match class {
            0 => Class::Given,
            1 => Class::Learnt,
            _ => Class::Spare,
        };
        Info { class, lives, is_vivified: is_vivified != 0, lbd }
    }

    #[inline]
    pub(super) fn set_info(&mut self, clause: u32, info: Info) {
        let bytes = [info.class as u8, info.lives, info.is_vivified.into(), info.lbd];
        self.words[clause as usize + 1] = Lit(u32::from_le_bytes(bytes));
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = u32> {
        let inside = |clause: usize| (clause < self.words.len()).then_some(clause as u32);
        std::iter::successors(inside(0), move |&clause| inside(self.range(clause).end))
    }
}
