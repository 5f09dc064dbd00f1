//! What a propagator sees of an engine: domains to read and narrow, and cells that backtrack.

use super::{Fact, Reason, Relation, Var};

/// A domain became empty, or a constraint can no longer hold. The store has the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fail;

/// What narrowing a domain gives.
pub type Narrowed = Result<(), Fail>;

/// A word of a propagator's own that is put back when the search backtracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub u32);

impl Cell {
    /// Another of the cells that were made together with this one.
    #[inline]
    pub fn at(self, index: usize) -> Cell {
        Cell(self.0 + index as u32)
    }
}

/// The positions of the ones in a word, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        at
    })
}

/// The domains at one moment. None is empty, and each holds its own bounds.
pub trait Snapshot {
    fn min(&self, var: Var) -> i64;

    fn max(&self, var: Var) -> i64;

    fn contains(&self, var: Var, code: i64) -> bool;

    /// Bit `i` says whether the domain holds `first + i`.
    fn word(&self, var: Var, first: i64) -> u64 {
        let inside = first.max(self.min(var))..=first.saturating_add(63).min(self.max(var));
        inside.filter(|&code| self.contains(var, code)).map(|code| 1 << (code - first)).sum()
    }

    /// The codes that are missing between the bounds. A store with wide domains overrides this.
    fn holes(&self, var: Var) -> Vec<i64> {
        (self.min(var)..self.max(var)).filter(|&code| !self.contains(var, code)).collect()
    }

    /// How many codes are left, or `u64::MAX` if more.
    fn size(&self, var: Var) -> u64 {
        (self.max(var).abs_diff(self.min(var)) - self.holes(var).len() as u64).saturating_add(1)
    }

    /// The code, if only one is left.
    #[inline]
    fn value(&self, var: Var) -> Option<i64> {
        let min = self.min(var);
        (min == self.max(var)).then_some(min)
    }

    /// Whether a fact holds for every code that is left.
    #[inline]
    fn is_true(&self, fact: Fact) -> bool {
        match fact.relation {
            Relation::Equal => self.value(fact.var) == Some(fact.value),
            Relation::Unequal => !self.contains(fact.var, fact.value),
            Relation::AtLeast => self.min(fact.var) >= fact.value,
            Relation::Below => self.max(fact.var) < fact.value,
        }
    }

    #[inline]
    fn is_false(&self, fact: Fact) -> bool {
        self.is_true(!fact)
    }

    /// `None` while it could go either way.
    #[inline]
    fn truth(&self, fact: Fact) -> Option<bool> {
        if self.is_true(fact) { Some(true) } else { self.is_false(fact).then_some(false) }
    }

    /// The codes that are left, in increasing order.
    #[inline]
    fn codes(&self, var: Var) -> impl Iterator<Item = i64> {
        (self.min(var)..=self.max(var))
            .step_by(64)
            .flat_map(move |first| ones(self.word(var, first)).map(move |at| first + at as i64))
    }
}

/// A store of domains.
///
/// Every change comes with a closure that writes its reason: facts that are true before the change
/// and that, with the constraint, imply it. A store that does not learn never calls the closure.
/// A change shows at once in what the store reads. After a [`Fail`], return it without reading on.
pub trait Domains: Snapshot + Sized + 'static {
    /// Whether reasons are used, for a propagator that has to keep notes for them.
    const EXPLAINS: bool;

    /// The domains as they were just before some fact was posted.
    type Past<'a>: Snapshot;

    /// Makes a fact true. It does nothing if the fact is true already, and fails if it is false.
    fn post(&mut self, fact: Fact, why: impl FnOnce(&Self, &mut Reason)) -> Narrowed;

    /// As `post`, for a costly reason: if it is ever needed, `Propagator::explain` gets the token.
    fn post_lazily(&mut self, fact: Fact, token: u32) -> Narrowed;

    /// Reports that the facts of the reason cannot all hold.
    fn fail(&mut self, why: impl FnOnce(&Self, &mut Reason)) -> Fail;

    /// Removes the code `first + i` for each bit `i` of `word`. `why` explains one code's removal.
    #[inline]
    fn remove_word(
        &mut self,
        var: Var,
        first: i64,
        word: u64,
        mut why: impl FnMut(&Self, i64, &mut Reason),
    ) -> Narrowed {
        ones(self.word(var, first) & word).try_for_each(|at| {
            let code = first + at as i64;
            self.post(Fact::unequal(var, code), |d, reason| why(d, code, reason))
        })
    }

    /// Adds a fact to the reason of each later `post`, `remove_word` and `fail`, until it is set
    /// to `None`. This is how a guarded constraint's propagator need not know of its guard.
    fn set_premise(&mut self, premise: Option<Fact>);

    fn cell(&self, cell: Cell) -> u64;

    fn set_cell(&mut self, cell: Cell, word: u64);
}
