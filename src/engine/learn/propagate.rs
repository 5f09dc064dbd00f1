//! Draws all that follows from the trail: first pairs and groups, then clauses, then propagators.

use super::NANOSECONDS_PER_STEP;
use super::arena::HEADER;
use super::solver::Solver;
use crate::engine::lp::{Creep, Leap};
use crate::model::{Cause, Domains, Fact, Fail, LearnStore, Lit, Narrowed, Reason};

/// Propagators can push wide bounds along for ever, so the caller gets a look after this much work.
const WORK_BETWEEN_PAUSES: u64 = 1 << 13;

/// A clause to visit, unless `blocker`, which is one of its literals, is true.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Watch {
    pub blocker: Lit,
    pub clause: u32,
}

/// What a true literal sets off: another literal, an at-most-one, or a propagator's subscription.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Consequence(u32);

impl Consequence {
    const GROUP: u32 = 1 << 30;
    const SUBSCRIPTION: u32 = 2 << 30;

    pub(super) fn literal(lit: Lit) -> Self {
        Self(lit.0)
    }

    pub(super) fn group(start: usize) -> Self {
        Self(Self::GROUP + start as u32)
    }

    pub(super) fn subscription(index: usize) -> Self {
        Self(Self::SUBSCRIPTION + index as u32)
    }
}

impl Solver<'_> {
    /// Says whether it reached a fixed point. If not, it can be called again.
    pub(super) fn propagate(&mut self) -> Result<bool, Fail> {
        let pause = self.work + WORK_BETWEEN_PAUSES;
        while self.work < pause {
            self.propagate_literals()?;
            let Some(outcome) = self.propagators.run_next(&mut self.store, &mut self.work) else {
                self.creep.iter_mut().for_each(Creep::rest);
                return Ok(true);
            };
            self.grow();
            outcome?;
        }
        self.leap().map(|()| false)
    }

    /// Takes a bound that is creeping to where it would come to rest.
    #[cold]
    fn leap(&mut self) -> Narrowed {
        self.propagate_literals()?;
        let Some(creep) = &mut self.creep else { return Ok(()) };
        let (pause, mut spent) = (WORK_BETWEEN_PAUSES * NANOSECONDS_PER_STEP, 0);
        let leap = creep.pause(&self.store.now(), pause, &mut spent);
        self.work += spent / NANOSECONDS_PER_STEP;
        let Some(Leap { fact, reason }) = leap else { return Ok(()) };
        let why = |_: &LearnStore, own: &mut Reason| own.extend(reason.facts);
        let outcome = match fact {
            Fact::FALSE => Err(self.store.fail(why)),
            _ => self.store.post(fact, why),
        };
        self.grow();
        outcome
    }

    fn propagate_literals(&mut self) -> Narrowed {
        loop {
            while let Some(&lit) = self.store.trail.lits().get(self.drawn) {
                self.drawn += 1;
                self.draw_consequences(lit)?;
            }
            let Some(&lit) = self.store.trail.lits().get(self.visited) else { return Ok(()) };
            self.visited += 1;
            self.visit_watches(!lit)?;
        }
    }

    #[inline(always)]
    fn draw_consequences(&mut self, lit: Lit) -> Narrowed {
        let Self { store, consequences, groups, propagators, .. } = self;
        store.channel(lit)?;
        let cause = Cause::Implied(lit);
        let consequences = consequences.of(lit);
        self.work += 3 + consequences.len() as u64 / 2;
        for &Consequence(code) in consequences {
            if code < Consequence::GROUP {
                store.imply(Lit(code), cause)?;
            } else if code < Consequence::SUBSCRIPTION {
                let start = (code - Consequence::GROUP) as usize;
                for &other in &groups[start + 1..][..groups[start].index()] {
                    if other != lit {
                        store.imply(!other, cause)?;
                    }
                }
            } else {
                propagators.notify(code - Consequence::SUBSCRIPTION, self.drawn);
            }
        }
        Ok(())
    }

    /// Finds each clause that watches `falsified` another watch, or else makes it a unit.
    ///
    /// Two watched literals: at a fixed point, a clause with a false watch has a true literal.
    #[inline(always)]
    fn visit_watches(&mut self, falsified: Lit) -> Narrowed {
        let Self { store, watches, arena, .. } = self;
        let range = watches.range(falsified);
        let (mut next, mut kept) = (range.start, range.start);
        let mut outcome = Ok(());
        self.work += range.len() as u64;
        while next < range.end {
            let watch = watches.items[next];
            watches.items[kept] = watch;
            (next, kept) = (next + 1, kept + 1);
            let trail = &store.trail;
            if trail.is_true(watch.blocker) {
                continue;
            }
            self.work += 2;
            let (header, rest) = arena.words[watch.clause as usize..].split_at_mut(HEADER);
            let lits = &mut rest[..header[0].index()];
            let other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
            watches.items[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            let resume = header[2].index();
            let can_watch = |&lit: &Lit| !trail.is_false(lit);
            let found = (lits[resume..].iter().position(can_watch).map(|at| at + resume))
                .or_else(|| lits[2..resume].iter().position(can_watch).map(|at| at + 2));
            if let Some(at) = found {
                header[2] = Lit(at as u32);
                let new = lits[at];
                if trail.is_true(new) {
                    watches.items[kept - 1].blocker = new;
                    continue;
                }
                (lits[0], lits[1], lits[at]) = (other, new, falsified);
                watches.push(new, Watch { blocker: other, clause: watch.clause });
                kept -= 1;
            } else if store.imply(other, Cause::Clause(watch.clause)).is_err() {
                watches.items.copy_within(next..range.end, kept);
                kept += range.end - next;
                outcome = Err(Fail);
                break;
            }
        }
        watches.truncate(falsified, kept - range.start);
        outcome
    }
}
