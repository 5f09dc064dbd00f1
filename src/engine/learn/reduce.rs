//! Forgets the learnt clauses that do least, which keeps both propagation and memory small.

use std::cmp::Reverse;

use super::arena::{Class, HEADER, Info};
use super::solver::Solver;
use crate::model::{Cause, Lit};

/// Clauses of at most this LBD are kept while there is room.
const CORE_LBD: u8 = 2;
/// Clauses of at most this LBD outlast one more reduction than the rest.
const MIDDLE_LBD: u8 = 6;
/// Beyond this many literals in learnt clauses, none is safe.
const MOST_LEARNT_WORDS: usize = 16 << 20;

pub(super) fn lives_for(lbd: u8) -> u8 {
    if lbd <= MIDDLE_LBD { 2 } else { 1 }
}

impl Solver<'_> {
    pub(super) fn reduce(&mut self) {
        let is_learnt = |&clause: &u32| self.arena.info(clause).class == Class::Learnt;
        let mut learnt: Vec<u32> = self.arena.clauses().filter(is_learnt).collect();
        let words: usize =
            learnt.iter().map(|&clause| HEADER + self.arena.lits(clause).len()).sum();
        learnt.retain(|&clause| {
            let info = self.arena.info(clause);
            self.arena.set_info(clause, Info { lives: info.lives.saturating_sub(1), ..info });
            words > MOST_LEARNT_WORDS || info.lives == 0 && info.lbd > CORE_LBD
        });
        learnt.sort_by_cached_key(|&c| Reverse((self.arena.info(c).lbd, self.arena.lits(c).len())));
        for &clause in &learnt[..learnt.len() * 3 / 4] {
            self.arena.set_info(clause, Info::of(Class::Spare));
        }
        self.collect_garbage();
    }

    /// Packs the arena, without the spare clauses and what the root decides, and watches it anew.
    ///
    /// A clause that is the cause of a literal stays, and each keeps the two watches that it had.
    fn collect_garbage(&mut self) {
        self.work += self.arena.words.len() as u64 / 2;
        self.watches.clear();
        let (mut old, mut new) = (0, 0);
        while old < self.arena.words.len() {
            let (clause, trail) = (old as u32, &self.store.trail);
            let (range, info) = (self.arena.range(clause), self.arena.info(clause));
            old = range.end;
            let lits = &self.arena.words[range.clone()];
            let is_caused = |&lit: &Lit| {
                let record = trail.record(lit);
                trail.is_true(lit) && record.level > 0 && record.cause == Cause::Clause(clause)
            };
            let caused = lits.iter().take(2).copied().find(is_caused);
            let is_settled = |lit: Lit| trail.is_true(lit) && trail.record(lit).level == 0;
            if caused.is_none()
                && (info.class == Class::Spare || lits.iter().any(|&l| is_settled(l)))
            {
                continue;
            }
            let mut end = new + HEADER;
            for at in range.clone() {
                let lit = self.arena.words[at];
                self.arena.words[end] = lit;
                end += usize::from(at < range.start + 2 || !is_settled(!lit));
            }
            self.arena.words[new] = Lit((end - new - HEADER) as u32);
            self.arena.words[new + 2] = Lit(2);
            self.arena.set_info(new as u32, info);
            if let Some(lit) = caused {
                self.store.trail.set_cause(lit, Cause::Clause(new as u32));
            }
            if info.class != Class::Spare {
                self.watch(
                    new as u32,
                    self.arena.words[new + HEADER],
                    self.arena.words[new + HEADER + 1],
                );
            }
            new = end;
        }
        self.arena.words.truncate(new);
        self.schedule.note_packing(new);
    }
}
