//! Probing: tries each boolean both ways at the root. A way that fails is ruled out, and what follows
//! from both holds.

use super::solver::Solver;
use crate::model::Lit;

impl Solver<'_> {
    /// Goes on from the boolean at which it last stopped, for about this much work or once round.
    pub(super) fn probe(&mut self, work: u64) {
        self.backtrack(0);
        let (until, booleans, phases) =
            (self.work + work, self.store.trail.booleans(), self.phases.clone());
        for _ in 0..booleans {
            if self.work >= until || !self.settles_at_root() {
                break;
            }
            self.next_probe = (self.next_probe + 1) % booleans;
            let lit = Lit::new(self.next_probe, true);
            let Some(mut common) = self.consequences_of(lit) else { continue };
            // A literal that implies nothing leaves nothing in common.
            if let Some(mut others) =
                (common.len() > 1).then(|| self.consequences_of(!lit)).flatten()
            {
                others.sort_unstable();
                common.retain(|lit| others.binary_search(lit).is_ok());
                common.into_iter().for_each(|lit| self.add_unit(lit));
            }
        }
        self.phases = phases;
        self.grow();
    }

    fn settles_at_root(&mut self) -> bool {
        let outcome = if self.is_refuted { Ok(false) } else { self.propagate() };
        self.is_refuted |= outcome.is_err() && !self.store.is_full;
        outcome == Ok(true) && !self.propagators.release(true)
    }

    /// What an open literal implies, itself included. If it fails, that is learnt instead.
    fn consequences_of(&mut self, lit: Lit) -> Option<Vec<Lit>> {
        self.store.trail.is_open(lit).then(|| self.decide(lit))?;
        let outcome = self.propagate();
        let implied = self.store.trail.lits()[self.store.trail.end_of(0)..].to_vec();
        self.work += 8 + implied.len() as u64;
        if outcome.is_err() && !self.store.is_full {
            self.learn();
        }
        self.backtrack(0);
        outcome.ok().map(|_| implied)
    }
}
