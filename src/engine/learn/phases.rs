//! Which way to decide a boolean: phase saving, and target phases.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use crate::model::{Fact, LearnStore, Lit, Relation, Trail, Var};

#[derive(Clone, Debug, Default)]
pub(super) struct Phases {
    /// Whether each boolean was last on.
    saved: Vec<bool>,
    /// The same, in the longest trail that had no conflict, or in the best solution.
    target: Vec<Option<bool>>,
    target_length: usize,
}

impl Phases {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.saved.len()
    }

    pub(super) fn grow(&mut self, store: &LearnStore) {
        let is_choice = |boolean| {
            let fact = store.fact_of(Lit::new(boolean, true));
            fact.is_some_and(|fact| fact.relation == Relation::Equal)
        };
        self.saved.extend((self.saved.len()..store.trail.booleans()).map(is_choice));
        self.target.resize(self.saved.len(), None);
    }

    /// Sets the booleans of each variable that a hint gives a code.
    pub(super) fn follow_hints(&mut self, store: &LearnStore, hints: &[Fact]) {
        let fixing = hints.iter().filter(|hint| hint.relation == Relation::Equal);
        let codes: FxHashMap<Var, i64> = fixing.map(|hint| (hint.var, hint.value)).collect();
        if !codes.is_empty() {
            self.follow(store, |var| codes.get(&var).copied());
        }
    }

    /// Sets the booleans of each variable that has a code.
    pub(super) fn follow(&mut self, store: &LearnStore, code_of: impl Fn(Var) -> Option<i64>) {
        for boolean in 0..self.len() {
            if let Some(fact) = store.fact_of(Lit::new(boolean, true))
                && let Some(code) = code_of(fact.var)
            {
                self.prefer(Lit::new(boolean, fact.holds(code)));
            }
        }
    }

    pub(super) fn prefer(&mut self, lit: Lit) {
        self.save(lit);
        self.target[lit.boolean()].iter_mut().for_each(|target| *target = lit.is_positive());
    }

    /// Whether some solution or long trail has had a say in this boolean.
    #[inline]
    pub(super) fn has_target(&self, boolean: usize) -> bool {
        self.target[boolean].is_some()
    }

    #[inline]
    pub(super) fn save(&mut self, lit: Lit) {
        self.saved[lit.boolean()] = lit.is_positive();
    }

    #[inline]
    pub(super) fn choose(&self, boolean: usize, follows_target: bool) -> Lit {
        let target = self.target[boolean].filter(|_| follows_target);
        Lit::new(boolean, target.unwrap_or(self.saved[boolean]))
    }

    /// Aims at the levels before a conflict's, if they are the longest trail so far.
    pub(super) fn note_progress(&mut self, trail: &Trail, conflict_level: u32) {
        let length = trail.end_of(conflict_level - 1);
        if length > self.target_length {
            self.aim_at(&trail.lits()[..length]);
        }
    }

    pub(super) fn aim_at(&mut self, lits: &[Lit]) {
        self.target_length = lits.len();
        lits.iter().for_each(|lit| self.target[lit.boolean()] = Some(lit.is_positive()));
    }

    /// Lets any trail become the target.
    pub(super) fn lower_aim(&mut self) {
        self.target_length = 0;
    }

    pub(super) fn shuffle(&mut self, rng: &mut Pcg64Mcg) {
        self.saved.fill_with(|| rng.random());
        self.target.fill(None);
        self.lower_aim();
    }
}
