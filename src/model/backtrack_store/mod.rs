//! The store of the backtracker. It ignores reasons.
//!
//! A domain whose bounds start within 64 of each other is one word of bits, with its bounds beside
//! it. A wider one is its bounds, and a record of its holes. Each change pushes the old domain on a
//! trail, which serves both to undo it and as the queue of changes that the engine has to look at.

mod wide;

use self::wide::Holes;
use super::{Cell, Domains, Fact, Fail, Flat, Narrowed, Reason, Relation, Snapshot, Var};

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Domain {
    /// Bit `i` stands for `base + i`. It is 0 for a wide domain, whose `base` is its place in `wide`.
    bits: u64,
    base: i64,
    min: i64,
    max: i64,
}

/// A domain as it was before a change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub var: Var,
    /// 0 for a wide domain.
    pub bits: u64,
    pub min: i64,
    pub max: i64,
}

/// A moment to go back to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub changes: usize,
    cells: usize,
    holes: usize,
}

impl Mark {
    /// How many entries lie before it on the trails that can be compacted.
    #[inline]
    pub(crate) fn entries(self) -> usize {
        self.changes + self.cells
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BacktrackStore {
    domains: Vec<Domain>,
    cells: Vec<u64>,
    trail: Vec<Change>,
    cell_trail: Vec<(u32, u64)>,
    holes: Holes,
    is_full: bool,
}

impl BacktrackStore {
    pub(crate) fn new(flat: &Flat, cells: Vec<u64>) -> Self {
        let (trail, cell_trail) = (Vec::new(), Vec::new());
        let mut store = Self {
            domains: Vec::new(),
            cells,
            trail,
            cell_trail,
            holes: Holes::default(),
            is_full: false,
        };
        store.domains.reserve_exact(flat.variables.len());
        for (var, variable) in flat.vars().zip(&flat.variables) {
            let (min, max) = (variable.min, variable.max);
            let is_narrow = max.abs_diff(min) < 64;
            let (bits, base) =
                if is_narrow { (flat.word(var, min), min) } else { (0, store.add_wide(flat, var)) };
            store.domains.push(Domain { bits, base, min, max });
        }
        store
    }

    /// The bits of a narrow domain, counted from its least code in the flat model. 0 if it is wide.
    #[inline(always)]
    pub(crate) fn bits(&self, var: Var) -> u64 {
        self.domains[var.index()].bits
    }

    /// Every change that has not been undone, oldest first.
    #[inline(always)]
    pub(crate) fn changes(&self) -> &[Change] {
        &self.trail
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { changes: self.trail.len(), cells: self.cell_trail.len(), holes: self.holes.mark() }
    }

    #[inline]
    pub(crate) fn undo(&mut self, mark: Mark) {
        for change in self.trail[mark.changes..].iter().rev() {
            let domain = &mut self.domains[change.var.index()];
            (domain.bits, domain.min, domain.max) = (change.bits, change.min, change.max);
        }
        self.trail.truncate(mark.changes);
        for &(cell, word) in self.cell_trail[mark.cells..].iter().rev() {
            self.cells[cell as usize] = word;
        }
        self.cell_trail.truncate(mark.cells);
        self.holes.undo(mark.holes);
    }

    /// Keeps only the oldest change of each variable and cell since `mark`, which is all that going
    /// back to it needs. Later marks become void.
    pub(crate) fn compact(&mut self, mark: Mark) {
        keep_oldest(&mut self.trail, mark.changes, self.domains.len(), |change| change.var.index());
        keep_oldest(&mut self.cell_trail, mark.cells, self.cells.len(), |&(cell, _)| cell as usize);
    }

    /// The most entries that compacting leaves after its mark.
    pub(crate) fn compact_entries(&self) -> usize {
        self.domains.len() + self.cells.len()
    }

    /// Whether a change has been refused for want of room. Such a failure proves nothing.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.is_full
    }

    /// Narrows a narrow domain to a proper subset.
    #[inline(always)]
    fn set_bits(&mut self, var: Var, bits: u64) -> Narrowed {
        if bits == 0 {
            return Err(Fail);
        }
        let domain = &mut self.domains[var.index()];
        self.trail.push(Change { var, bits: domain.bits, min: domain.min, max: domain.max });
        domain.bits = bits;
        domain.min = domain.base + i64::from(bits.trailing_zeros());
        domain.max = domain.base + i64::from(bits.ilog2());
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn assume(&mut self, fact: Fact) -> Narrowed {
        let Domain { bits, base, min, max } = self.domains[fact.var.index()];
        let at = fact.value.wrapping_sub(base) as u32;
        let is_inside = (min..=max).contains(&fact.value);
        let kept = match fact.relation {
            Relation::AtLeast if fact.value <= min => return Ok(()),
            Relation::Below if fact.value > max => return Ok(()),
            Relation::Unequal if !is_inside => return Ok(()),
            _ if !is_inside => return Err(Fail),
            _ if bits == 0 => return self.assume_wide(fact),
            Relation::Equal => 1_u64.wrapping_shl(at),
            Relation::Unequal => !1_u64.wrapping_shl(at),
            Relation::AtLeast => u64::MAX.wrapping_shl(at),
            Relation::Below => !u64::MAX.wrapping_shl(at),
        };
        if bits & kept == bits { Ok(()) } else { self.set_bits(fact.var, bits & kept) }
    }
}

fn keep_oldest<T>(trail: &mut Vec<T>, first: usize, keys: usize, key: impl Fn(&T) -> usize) {
    let mut seen = vec![false; keys];
    let is_stale = |entry: &mut T| std::mem::replace(&mut seen[key(entry)], true);
    trail.extract_if(first.., is_stale).for_each(drop);
}

/// Moves bit `i` of a word that starts at `from` to its place in one that starts at `to`.
#[inline(always)]
fn rebased(word: u64, from: i64, to: i64) -> u64 {
    let distance = from.abs_diff(to);
    let moved = if from >= to {
        word.wrapping_shl(distance as u32)
    } else {
        word.wrapping_shr(distance as u32)
    };
    if distance < 64 { moved } else { 0 }
}

impl Snapshot for BacktrackStore {
    #[inline(always)]
    fn min(&self, var: Var) -> i64 {
        self.domains[var.index()].min
    }

    #[inline(always)]
    fn max(&self, var: Var) -> i64 {
        self.domains[var.index()].max
    }

    #[inline(always)]
    fn contains(&self, var: Var, code: i64) -> bool {
        let domain = &self.domains[var.index()];
        let is_inside = (domain.min <= code) & (code <= domain.max);
        if domain.bits == 0 {
            return is_inside && !self.is_hole(var, code);
        }
        is_inside & (domain.bits.wrapping_shr(code.wrapping_sub(domain.base) as u32) & 1 == 1)
    }

    #[inline(always)]
    fn word(&self, var: Var, first: i64) -> u64 {
        let domain = &self.domains[var.index()];
        if domain.bits == 0 {
            self.wide_word(var, first)
        } else {
            rebased(domain.bits, domain.base, first)
        }
    }

    fn holes(&self, var: Var) -> Vec<i64> {
        self.scattered_holes(var).map(Iterator::collect).unwrap_or_else(|| {
            (self.min(var)..self.max(var)).filter(|&code| !self.contains(var, code)).collect()
        })
    }

    #[inline(always)]
    fn size(&self, var: Var) -> u64 {
        let bits = self.bits(var);
        if bits == 0 { self.wide_size(var) } else { bits.count_ones().into() }
    }
}

impl Domains for BacktrackStore {
    const EXPLAINS: bool = false;
    type Past<'a> = Self;

    #[inline(always)]
    fn post(&mut self, fact: Fact, _: impl FnOnce(&Self, &mut Reason)) -> Narrowed {
        self.assume(fact)
    }

    #[inline(always)]
    fn post_lazily(&mut self, fact: Fact, _: u32) -> Narrowed {
        self.assume(fact)
    }

    #[inline(always)]
    fn fail(&mut self, _: impl FnOnce(&Self, &mut Reason)) -> Fail {
        Fail
    }

    #[inline(always)]
    fn remove_word(
        &mut self,
        var: Var,
        first: i64,
        word: u64,
        _: impl FnMut(&Self, i64, &mut Reason),
    ) -> Narrowed {
        let Domain { bits, base, .. } = self.domains[var.index()];
        if bits == 0 {
            return self.remove_wide_word(var, first, word);
        }
        let kept = bits & !rebased(word, first, base);
        if kept == bits { Ok(()) } else { self.set_bits(var, kept) }
    }

    #[inline(always)]
    fn set_premise(&mut self, _: Option<Fact>) {}

    #[inline(always)]
    fn cell(&self, cell: Cell) -> u64 {
        self.cells[cell.0 as usize]
    }

    #[inline(always)]
    fn set_cell(&mut self, cell: Cell, word: u64) {
        let old = std::mem::replace(&mut self.cells[cell.0 as usize], word);
        self.cell_trail.push((cell.0, old));
    }
}
