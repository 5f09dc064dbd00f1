//! The store as propagators see it.

use super::{Cause, Conflict, Encoding, Kind, Lazy, LearnStore, Lit, Note, Past};
use crate::model::{Cell, Domains, Fact, Fail, Narrowed, Reason, Relation, Snapshot, Var};

#[inline]
pub(super) fn is_true_by_domain(d: &impl Snapshot, fact: Fact) -> bool {
    match fact.relation {
        Relation::Equal => d.min(fact.var) == fact.value && d.max(fact.var) == fact.value,
        Relation::Unequal => !d.contains(fact.var, fact.value),
        Relation::AtLeast => d.min(fact.var) >= fact.value,
        Relation::Below => d.max(fact.var) < fact.value,
    }
}

impl LearnStore {
    /// The word of a narrow variable's bits that starts at `first`, which is at most its maximum.
    #[inline]
    fn bits_from(&self, encoding: &Encoding, first: i64) -> u64 {
        let words = &self.cells[encoding.bits as usize..];
        if first <= encoding.first {
            let shift = encoding.first.abs_diff(first);
            return if shift < 64 { words[0] << shift } else { 0 };
        }
        let offset = encoding.offset(first);
        let above = words.get(offset / 64 + 1).copied().unwrap_or(0);
        ((u128::from(above) << 64 | u128::from(words[offset / 64])) >> (offset % 64)) as u64
    }

    /// Makes a fact true that is not, for a variable that is not binary.
    fn post_with(&mut self, fact: Fact, cause: Cause) -> Narrowed {
        if self.is_false(fact) {
            self.conflict = Conflict { cause, lit: Lit::FALSE, denied: Some(fact) };
            return Err(Fail);
        }
        let lit = match self.kind(fact.var) {
            Kind::Direct => self.direct_lit(fact),
            Kind::WideOrder if self.marks.is_empty() && self.slide(fact) => return Ok(()),
            _ if self.trail.booleans() >= self.capacity => {
                self.is_full = true;
                return Err(Fail);
            }
            _ => Some(self.order_lit(fact)),
        };
        if let Some(lit) = lit {
            self.trail.assign(lit, cause);
            return self.channel(lit);
        }
        let (min, max) = (self.min(fact.var), self.max(fact.var));
        let beyond = if fact.holds(min) { fact.value..=max } else { min..=fact.value - 1 };
        for code in beyond {
            if self.contains(fact.var, code) {
                self.post_with(Fact::unequal(fact.var, code), cause)?;
            }
        }
        Ok(())
    }

    /// Makes a fact true, for a cause that is made already. Some propagator must read its variable,
    /// unless that has the order encoding.
    pub(crate) fn post_for(&mut self, fact: Fact, cause: Cause) -> Narrowed {
        self.post_by(fact, |_| cause)
    }

    #[inline]
    fn post_by(&mut self, fact: Fact, cause: impl FnOnce(&mut Self) -> Cause) -> Narrowed {
        let encoding = &self.encodings[fact.var.index()];
        let binary = (encoding.kind == Kind::Binary).then(|| encoding.binary_lit(fact));
        if binary.map_or_else(|| is_true_by_domain(self, fact), |lit| self.trail.is_true(lit)) {
            return Ok(());
        }
        let cause = cause(self);
        match binary {
            Some(lit) => self.imply(lit, cause),
            None => self.post_with(fact, cause),
        }
    }
}

impl Snapshot for LearnStore {
    #[inline]
    fn min(&self, var: Var) -> i64 {
        let encoding = &self.encodings[var.index()];
        let is_last = encoding.kind == Kind::Binary && self.trail.is_true(encoding.greater);
        if is_last { encoding.last } else { encoding.state.min }
    }

    #[inline]
    fn max(&self, var: Var) -> i64 {
        let encoding = &self.encodings[var.index()];
        if self.trail.is_false(encoding.greater) { encoding.first } else { encoding.state.max }
    }

    #[inline]
    fn contains(&self, var: Var, code: i64) -> bool {
        let encoding = &self.encodings[var.index()];
        match encoding.kind {
            Kind::Binary => !self.trail.is_false(encoding.binary_lit(Fact::equal(var, code))),
            _ if code < encoding.state.min || code > encoding.state.max => false,
            Kind::WideOrder => self.now().contains(var, code),
            _ => {
                let offset = encoding.offset(code);
                self.cells[encoding.bits as usize + offset / 64] >> (offset % 64) & 1 == 1
            }
        }
    }

    #[inline]
    fn word(&self, var: Var, first: i64) -> u64 {
        let encoding = &self.encodings[var.index()];
        let (min, max) = (self.min(var), self.max(var));
        match encoding.kind {
            Kind::Binary => Fact::equal(var, min).word(first) | Fact::equal(var, max).word(first),
            Kind::WideOrder => self.now().word(var, first),
            _ if first > max => 0,
            _ => {
                let up_to_max = u64::MAX >> 63_u64.saturating_sub(max.abs_diff(first));
                self.bits_from(encoding, first) & Fact::at_least(var, min).word(first) & up_to_max
            }
        }
    }

    fn holes(&self, var: Var) -> Vec<i64> {
        self.now().holes(var)
    }

    #[inline]
    fn size(&self, var: Var) -> u64 {
        let (min, max) = (self.min(var), self.max(var));
        match self.kind(var) {
            Kind::Binary => 1 + u64::from(min < max),
            Kind::Direct => self.encodings[var.index()].state.low.into(),
            Kind::NarrowOrder => {
                let words = (min..=max).step_by(64).map(|first| self.word(var, first));
                words.map(|word| u64::from(word.count_ones())).sum()
            }
            Kind::WideOrder => self.now().size(var),
        }
    }

    #[inline(always)]
    fn is_true(&self, fact: Fact) -> bool {
        let encoding = &self.encodings[fact.var.index()];
        match encoding.kind {
            Kind::Binary => self.trail.is_true(encoding.binary_lit(fact)),
            _ => is_true_by_domain(self, fact),
        }
    }

    #[inline(always)]
    fn truth(&self, fact: Fact) -> Option<bool> {
        let encoding = &self.encodings[fact.var.index()];
        if encoding.kind == Kind::Binary {
            let value = self.trail.value(encoding.binary_lit(fact));
            return (value != 0).then_some(value > 0);
        }
        if is_true_by_domain(self, fact) {
            Some(true)
        } else {
            is_true_by_domain(self, !fact).then_some(false)
        }
    }
}

impl Domains for LearnStore {
    const EXPLAINS: bool = true;

    type Past<'a> = Past<'a>;

    #[inline]
    fn post(&mut self, fact: Fact, why: impl FnOnce(&Self, &mut Reason)) -> Narrowed {
        self.post_by(fact, |store| store.note_facts(why))
    }

    #[inline]
    fn post_lazily(&mut self, fact: Fact, token: u32) -> Narrowed {
        self.post_by(fact, |store| {
            let position = store.trail.lits().len() as u32;
            store.add_note(Note::Lazy(Lazy { propagator: store.running, token, fact, position }))
        })
    }

    #[inline]
    fn fail(&mut self, why: impl FnOnce(&Self, &mut Reason)) -> Fail {
        let cause = self.note_facts(why);
        self.clash(Lit::FALSE, cause)
    }

    #[inline]
    fn set_premise(&mut self, premise: Option<Fact>) {
        self.premise = premise;
    }

    #[inline]
    fn cell(&self, cell: Cell) -> u64 {
        self.cells[cell.0 as usize]
    }

    #[inline]
    fn set_cell(&mut self, cell: Cell, word: u64) {
        self.set_word(cell.0, word);
    }
}
