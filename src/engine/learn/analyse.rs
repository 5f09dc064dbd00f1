//! Conflict analysis: resolves back to the first unique implication point (UIP), which leaves a clause
//! with one literal of the last level.

use super::arena::{Class, Info};
use super::reduce::lives_for;
use super::solver::Solver;
use crate::model::{Cause, Lit, Past};

/// One analysis may write this many words of reasons. Past that it blames the decisions.
pub(super) const MOST_SPELLED: usize = 1 << 24;

/// Bits of a boolean's mark.
pub(super) mod mark {
    /// Met while resolving.
    pub(crate) const SEEN: u8 = 1;
    /// Follows from the literals of the clause.
    pub(crate) const IMPLIED: u8 = 2;
    /// Known not to.
    pub(crate) const NEEDED: u8 = 4;
    /// Met while shrinking its level.
    pub(crate) const SHRINKING: u8 = 8;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LevelUse {
    /// The last count of levels that met it.
    pub stamp: u64,
    /// The earliest position among the clause's literals of this level.
    pub earliest: u32,
}

/// Working space.
#[derive(Debug, Default)]
pub(super) struct Analysis {
    pub marks: Vec<u8>,
    /// Those with a mark.
    pub marked: Vec<Lit>,
    pub levels: Vec<LevelUse>,
    pub stamp: u64,
    /// True literals that cannot all hold.
    pub nogood: Vec<Lit>,
    pub scratch: Vec<Lit>,
    /// The words of reasons that this analysis has written.
    pub spelled: usize,
}

impl Analysis {
    pub(super) fn grow(&mut self, booleans: usize) {
        self.marks.resize(booleans, 0);
    }

    #[inline]
    pub(super) fn has(&self, lit: Lit, bits: u8) -> bool {
        self.marks[lit.boolean()] & bits != 0
    }

    #[inline]
    pub(super) fn mark(&mut self, lit: Lit, bits: u8) {
        let mark = &mut self.marks[lit.boolean()];
        if *mark == 0 {
            self.marked.push(lit);
        }
        *mark |= bits;
    }

    /// Whether some antecedents may have been left out, so that what was found is void.
    #[inline]
    fn is_abandoned(&self) -> bool {
        self.spelled > MOST_SPELLED
    }

    /// Ends an analysis, and says whether it was seen through.
    fn finish(&mut self) -> bool {
        self.marked.drain(..).for_each(|lit| self.marks[lit.boolean()] = 0);
        std::mem::take(&mut self.spelled) <= MOST_SPELLED
    }
}

/// The true literals that imply another.
#[derive(Clone, Debug)]
pub(super) enum Antecedents {
    One(Option<Lit>),
    /// The negations of these words of the arena, among which is the implied literal.
    Clause(std::ops::Range<usize>, Lit),
}

impl Antecedents {
    /// It takes the solver at each step, so that the caller may change it in between.
    #[inline(always)]
    pub(super) fn next(&mut self, solver: &Solver) -> Option<Lit> {
        match self {
            Antecedents::One(lit) => lit.take(),
            Antecedents::Clause(range, implied) => {
                range.map(|at| solver.arena.words[at]).find(|lit| lit != implied).map(|lit| !lit)
            }
        }
    }
}

impl Solver<'_> {
    #[inline(always)]
    pub(super) fn antecedents(&mut self, lit: Lit) -> Antecedents {
        let clause = match self.store.trail.record(lit).cause {
            Cause::Decision => return Antecedents::One(None),
            Cause::Implied(by) => return Antecedents::One(Some(by)),
            Cause::Clause(clause) => clause,
            Cause::Note(_) if self.analysis.is_abandoned() => return Antecedents::One(None),
            Cause::Note(note) => {
                let clause = self.spell_out(note, lit);
                self.store.trail.set_cause(lit, Cause::Clause(clause));
                clause
            }
        };
        let range = self.arena.range(clause);
        self.work += 2 + range.len() as u64;
        Antecedents::Clause(range, lit)
    }

    /// Writes a note as a spare clause.
    fn spell_out(&mut self, note: u32, implied: Lit) -> u32 {
        let Self { store, propagators, analysis: Analysis { scratch, spelled, .. }, .. } = self;
        scratch.clear();
        scratch.push(!implied);
        let ask = |lazy, then: &Past, reason: &mut _| propagators.explain(lazy, then, reason);
        store.explain_note(note, implied, ask, scratch);
        debug_assert!(scratch[1..].iter().all(|&lit| store.trail.is_true(lit)), "a false reason");
        self.work += 8 + 2 * scratch.len() as u64;
        *spelled += scratch.len();
        let mut kept = 0;
        for at in 0..scratch.len() {
            let lit = scratch[at];
            scratch[kept] = !lit;
            kept += usize::from(at == 0 || store.trail.record(lit).level > 0);
        }
        self.arena.add(&scratch[..kept], Info::of(Class::Spare))
    }

    /// The true literals of the store's conflict.
    pub(super) fn read_conflict(&mut self, lits: &mut Vec<Lit>) {
        let conflict = self.store.conflict;
        lits.clear();
        self.store.explain_denial(lits);
        let clause = match conflict.cause {
            Cause::Decision => return,
            Cause::Implied(by) => return lits.push(by),
            Cause::Clause(clause) => clause,
            Cause::Note(note) => self.spell_out(note, conflict.lit),
        };
        self.note_use(clause);
        lits.extend(self.arena.lits(clause).iter().map(|&lit| !lit));
    }

    /// Learns from the store's conflict, and jumps back to where the new clause is a unit.
    ///
    /// The clause follows from the model alone: assumptions are decisions, and appear in it as such.
    pub(super) fn learn(&mut self) {
        if self.level() == 0 {
            self.is_refuted = true;
            return;
        }
        self.analysis.levels.resize(self.level() as usize + 1, LevelUse::default());
        let mut conflict = std::mem::take(&mut self.analysis.nogood);
        self.read_conflict(&mut conflict);
        let trail = &self.store.trail;
        // A propagator may notice a conflict some levels late.
        let level = conflict.iter().map(|&lit| trail.record(lit).level).max().unwrap_or(0);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        let mut nogood = conflict;
        let mut last = self.resolve(&mut nogood, level);
        if self.schedule.is_stable {
            self.phases.note_progress(&self.store.trail, level);
        }
        let resolved = self.analysis.marked.len();
        let mut lbd = self.minimise(&mut nogood);
        self.bump(resolved, &nogood);
        if !self.analysis.finish() {
            let mut decisions = self.store.trail.decisions(level);
            let Some(latest) = decisions.next() else {
                self.is_refuted = true;
                return;
            };
            (last, nogood) = (latest, decisions.collect());
            lbd = nogood.len() as u32;
        }
        self.schedule.note_conflict(lbd, level);

        // `minimise` leaves the latest first, which is the one to watch.
        let jump = nogood.first().map_or(0, |&lit| self.store.trail.record(lit).level);
        self.backtrack(jump);
        nogood.insert(0, last);
        nogood.iter_mut().for_each(|lit| *lit = !*lit);
        self.note_learnt(&nogood);
        let lbd = lbd.min(u8::MAX.into()) as u8;
        let info = Info { lbd, lives: lives_for(lbd), ..Info::of(Class::Learnt) };
        let cause = if jump == 0 { Cause::Decision } else { self.attach(&nogood, info) };
        self.store.trail.assign(!last, cause);
        self.analysis.nogood = nogood;
    }

    /// Replaces literals of `level` by their antecedents until one is left, the first UIP, and takes
    /// that out.
    ///
    /// Throughout, `nogood` and the `open` marked literals of `level` before `position` cannot all
    /// hold.
    fn resolve(&mut self, nogood: &mut Vec<Lit>, level: u32) -> Lit {
        let mut open = 0;
        let meet = |solver: &mut Self, lit: Lit, open: &mut u32| {
            if solver.analysis.has(lit, mark::SEEN) {
                return false;
            }
            let own_level = solver.store.trail.record(lit).level;
            if own_level > 0 {
                solver.analysis.mark(lit, mark::SEEN);
            }
            *open += u32::from(own_level == level);
            own_level > 0 && own_level < level
        };
        nogood.retain(|&lit| meet(self, lit, &mut open));
        let mut position = self.store.trail.end_of(level);
        loop {
            position -= 1;
            let lit = self.store.trail.lits()[position];
            if !self.analysis.has(lit, mark::SEEN) {
                continue;
            }
            open -= 1;
            if open == 0 {
                return lit;
            }
            if let Cause::Clause(clause) = self.store.trail.record(lit).cause {
                self.note_use(clause);
            }
            let mut antecedents = self.antecedents(lit);
            while let Some(antecedent) = antecedents.next(self) {
                if meet(self, antecedent, &mut open) {
                    nogood.push(antecedent);
                }
            }
        }
    }

    /// Renews a learnt clause's lease, and its LBD if that has fallen.
    #[inline]
    fn note_use(&mut self, clause: u32) {
        let mut info = self.arena.info(clause);
        if info.class != Class::Learnt {
            return;
        }
        if info.lbd > 2 && self.analysis.levels.len() > self.level() as usize {
            self.analysis.stamp += 1;
            let Analysis { levels, stamp, .. } = &mut self.analysis;
            let mut spanned = 0;
            for &lit in self.arena.lits(clause) {
                let level = &mut levels[self.store.trail.record(lit).level as usize];
                spanned += u32::from(std::mem::replace(&mut level.stamp, *stamp) != *stamp);
                if spanned > info.lbd.into() {
                    break;
                }
            }
            info.lbd = (spanned - 1).clamp(1, info.lbd.into()) as u8;
        }
        info.lives = lives_for(info.lbd);
        self.arena.set_info(clause, info);
    }

    /// Raises the activity of the first `resolved` marked booleans, and of what led to the clause.
    fn bump(&mut self, resolved: usize, nogood: &[Lit]) {
        for at in 0..resolved {
            self.vsids.bump(self.analysis.marked[at].boolean());
        }
        for &lit in nogood {
            let mut antecedents = self.antecedents(lit);
            while let Some(antecedent) = antecedents.next(self) {
                if !self.analysis.has(antecedent, mark::SEEN) {
                    self.analysis.mark(antecedent, mark::SEEN);
                    self.vsids.bump(antecedent.boolean());
                }
            }
        }
        self.work += 4 * resolved as u64;
        self.vsids.decay(self.schedule.decay());
    }

    /// The decisions from which some true literals follow.
    pub(super) fn decisions_behind(&mut self, lits: &[Lit]) -> Vec<Lit> {
        let mut decisions = Vec::new();
        lits.iter().for_each(|&lit| self.analysis.mark(lit, mark::SEEN));
        let mut next = 0;
        while let Some(&lit) = self.analysis.marked.get(next) {
            next += 1;
            let record = self.store.trail.record(lit);
            if record.level == 0 {
                continue;
            }
            if record.cause == Cause::Decision {
                decisions.push(lit);
            }
            let mut antecedents = self.antecedents(lit);
            while let Some(antecedent) = antecedents.next(self) {
                self.analysis.mark(antecedent, mark::SEEN);
            }
        }
        if self.analysis.finish() {
            decisions
        } else {
            self.store.trail.decisions(self.level()).collect()
        }
    }
}
