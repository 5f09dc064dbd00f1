//! Shortens a learnt clause: each level's literals become one if they can, or lose those that
//! follow from the rest.

use std::cmp::Reverse;

use super::analyse::{LevelUse, mark};
use super::solver::Solver;
use crate::model::{Cause, Lit};

/// How many antecedents back to look for proof that a literal follows from the rest.
const DEEPEST: u32 = 100;

impl Solver<'_> {
    /// Shortens the literals of earlier levels, leaves the latest first, and counts their levels.
    ///
    /// A literal goes only if it follows from some that stay, and from nothing later on the trail.
    pub(super) fn minimise(&mut self, nogood: &mut Vec<Lit>) -> u32 {
        let trail = &self.store.trail;
        nogood.sort_unstable_by_key(|&lit| Reverse(trail.record(lit).position));
        self.analysis.stamp += 1;
        for &lit in nogood.iter() {
            let record = trail.record(lit);
            self.analysis.marks[lit.boolean()] |= mark::IMPLIED;
            self.analysis.levels[record.level as usize] =
                LevelUse { stamp: self.analysis.stamp, earliest: record.position };
        }
        let (mut start, mut kept, mut lbd) = (0, 0, 0);
        while start < nogood.len() {
            let level_of = |lit: Lit| self.store.trail.record(lit).level;
            let level = level_of(nogood[start]);
            let count = nogood[start..].iter().take_while(|&&lit| level_of(lit) == level).count();
            let before = kept;
            if let Some(single) =
                (count > 1).then(|| self.shrink(&nogood[start..start + count])).flatten()
            {
                nogood[kept] = single;
                kept += 1;
            } else {
                for at in start..start + count {
                    nogood[kept] = nogood[at];
                    kept += usize::from(count == 1 || !self.has_implied_antecedents(nogood[at], 0));
                }
            }
            lbd += u32::from(kept > before);
            start += count;
        }
        nogood.truncate(kept);
        lbd
    }

    /// One literal that implies all of `block` with the help of the clause's earlier levels.
    /// The block is of one level, latest first.
    fn shrink(&mut self, block: &[Lit]) -> Option<Lit> {
        let record = *self.store.trail.record(block[0]);
        block.iter().for_each(|&lit| self.analysis.mark(lit, mark::SHRINKING));
        let mut open = block.len();
        for position in (0..=record.position as usize).rev() {
            let lit = self.store.trail.lits()[position];
            if !self.analysis.has(lit, mark::SHRINKING) {
                continue;
            }
            open -= 1;
            if open == 0 {
                return Some(lit);
            }
            let mut antecedents = self.antecedents(lit);
            while let Some(antecedent) = antecedents.next(self) {
                if self.store.trail.record(antecedent).level < record.level {
                    self.is_implied(antecedent, 1).then_some(())?;
                } else if !self.analysis.has(antecedent, mark::SHRINKING) {
                    self.analysis.mark(antecedent, mark::SHRINKING);
                    open += 1;
                }
            }
        }
        None
    }

    fn has_implied_antecedents(&mut self, lit: Lit, depth: u32) -> bool {
        if self.store.trail.record(lit).cause == Cause::Decision {
            return false;
        }
        let mut antecedents = self.antecedents(lit);
        while let Some(antecedent) = antecedents.next(self) {
            if !self.is_implied(antecedent, depth + 1) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn is_implied(&mut self, lit: Lit, depth: u32) -> bool {
        if self.analysis.has(lit, mark::IMPLIED | mark::NEEDED) {
            return self.analysis.has(lit, mark::IMPLIED);
        }
        let record = self.store.trail.record(lit);
        if record.level == 0 {
            return true;
        }
        // To follow from the clause, it must come after one of the clause's literals of its level.
        let level = self.analysis.levels[record.level as usize];
        if level.stamp != self.analysis.stamp || record.position < level.earliest || depth > DEEPEST
        {
            return false;
        }
        let is_implied = self.has_implied_antecedents(lit, depth);
        self.analysis.mark(lit, if is_implied { mark::IMPLIED } else { mark::NEEDED });
        is_implied
    }
}
