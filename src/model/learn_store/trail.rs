//! Literals, and the order and causes of those that are true.

use std::ops::Not;

/// A boolean variable of the learning engine, or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Lit(pub u32);

impl Lit {
    /// Boolean 0 is always on.
    pub(crate) const TRUE: Lit = Lit(0);
    pub(crate) const FALSE: Lit = Lit(1);

    #[inline]
    pub(crate) fn new(boolean: usize, on: bool) -> Lit {
        Lit((boolean as u32) << 1 | u32::from(!on))
    }

    #[inline]
    pub(crate) fn boolean(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline]
    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Decision,
    /// This one true literal implies it.
    Implied(Lit),
    /// The clause at this place in the engine's arena.
    Clause(u32),
    /// The store's note with this number, which is turned into a clause if it is ever needed.
    Note(u32),
}

/// When and why a boolean was set. It is stale while the boolean is open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub level: u32,
    pub position: u32,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub(crate) struct Trail {
    /// By literal: 1 for true, -1 for false, 0 for open.
    values: Vec<i8>,
    /// By boolean.
    records: Vec<Record>,
    lits: Vec<Lit>,
    /// Where each level after the root starts in `lits`.
    starts: Vec<u32>,
}

impl Default for Trail {
    fn default() -> Self {
        let mut trail = Self { values: vec![], records: vec![], lits: vec![], starts: vec![] };
        let always = trail.add_boolean();
        trail.assign(always, Cause::Decision);
        trail
    }
}

impl Trail {
    pub(crate) fn add_boolean(&mut self) -> Lit {
        self.values.extend([0, 0]);
        self.records.push(Record { level: 0, position: 0, cause: Cause::Decision });
        Lit::new(self.records.len() - 1, true)
    }

    #[inline]
    pub(crate) fn booleans(&self) -> usize {
        self.records.len()
    }

    /// 1 for true, -1 for false, 0 for open.
    #[inline]
    pub(crate) fn value(&self, lit: Lit) -> i8 {
        self.values[lit.index()]
    }

    #[inline]
    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) > 0
    }

    #[inline]
    pub(crate) fn is_false(&self, lit: Lit) -> bool {
        self.value(lit) < 0
    }

    #[inline]
    pub(crate) fn is_open(&self, lit: Lit) -> bool {
        self.value(lit) == 0
    }

    /// Whether `lit` is among the first `position` literals.
    #[inline]
    pub(crate) fn was_true(&self, lit: Lit, position: u32) -> bool {
        self.is_true(lit) && self.record(lit).position < position
    }

    #[inline]
    pub(crate) fn record(&self, lit: Lit) -> &Record {
        &self.records[lit.boolean()]
    }

    #[inline]
    pub(crate) fn set_cause(&mut self, lit: Lit, cause: Cause) {
        self.records[lit.boolean()].cause = cause;
    }

    /// The true literals, oldest first.
    #[inline]
    pub(crate) fn lits(&self) -> &[Lit] {
        &self.lits
    }

    #[inline]
    pub(crate) fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    /// How many literals belong to `level` and those before it.
    #[inline]
    pub(crate) fn end_of(&self, level: u32) -> usize {
        self.starts.get(level as usize).map_or(self.lits.len(), |&start| start as usize)
    }

    /// The decisions of the levels up to this one, latest first. A level may have none.
    pub(crate) fn decisions(&self, level: u32) -> impl Iterator<Item = Lit> {
        let starts = self.starts[..level as usize].iter().zip(1..level + 1).rev();
        starts.filter_map(|(&start, level)| {
            let lit = *self.lits.get(start as usize)?;
            let record = self.record(lit);
            (record.level == level && record.cause == Cause::Decision).then_some(lit)
        })
    }

    #[inline(always)]
    pub(crate) fn assign(&mut self, lit: Lit, cause: Cause) {
        debug_assert!(self.is_open(lit));
        self.values[lit.index()] = 1;
        self.values[(!lit).index()] = -1;
        let position = self.lits.len() as u32;
        self.records[lit.boolean()] = Record { level: self.level(), position, cause };
        self.lits.push(lit);
    }

    pub(super) fn open_level(&mut self) {
        self.starts.push(self.lits.len() as u32);
    }

    /// Reopens every literal after `level`, showing each to `reopened`.
    #[inline]
    pub(super) fn backtrack(&mut self, level: u32, mut reopened: impl FnMut(Lit)) {
        let end = self.end_of(level);
        for &lit in &self.lits[end..] {
            self.values[lit.boolean() * 2..][..2].fill(0);
            reopened(lit);
        }
        self.lits.truncate(end);
        self.starts.truncate(level as usize);
    }
}
