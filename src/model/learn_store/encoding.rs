//! Chooses each variable's encoding, and translates between facts and literals.

use super::{LearnStore, Lit};
use crate::model::{Fact, Flat, FlatVariable, Relation, Snapshot, Var};

/// A variable is narrow if its bounds are closer than this, or if a table spans it anyway.
const NARROW: u64 = 1024;
/// The most codes that all narrow variables may span together. Later variables count as wide.
const NARROW_CODES: u64 = 4 << 20;
/// A variable that is compared for order and has fewer codes than this gets all its segments at the
/// start.
const EAGER_SEGMENTS: u64 = 128;
/// The reasons on one branch may take this many facts.
const MOST_FACTS: usize = 1 << 22;

/// What the model does with a variable.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// It is compared for order.
    pub bounds: bool,
    /// Single codes of it matter.
    pub codes: bool,
    /// A table is indexed by it.
    pub table: bool,
    /// A propagator reads it.
    pub read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Binary,
    Direct,
    NarrowOrder,
    WideOrder,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cached {
    pub min: i64,
    pub max: i64,
    /// Of an order encoding, the segment of `min`. Of a direct variable, how many codes are left.
    pub low: u32,
    /// Of an order encoding, the segment after that of `max`.
    pub high: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Encoding {
    pub kind: Kind,
    /// Of a binary variable: that it is `last` and not `first`.
    pub greater: Lit,
    /// Bounds that hold at the root.
    pub first: i64,
    pub last: i64,
    /// Not kept for a binary variable, nor for a direct one that no propagator reads.
    pub state: Cached,
    /// Its place in `code_lits`, `code_segments` or `wide_segments`.
    pub table: u32,
    /// The first cell of its bits, which count only between its bounds.
    pub bits: u32,
}

impl Encoding {
    /// The literal of a fact about a binary variable.
    #[inline(always)]
    pub(super) fn binary_lit(&self, Fact { relation, value, .. }: Fact) -> Lit {
        // Facts come in no predictable order, so this takes no branch.
        let is_bound = matches!(relation, Relation::AtLeast | Relation::Below);
        let is_negated = matches!(relation, Relation::Unequal | Relation::Below);
        let passes = |code: i64| (code == value) | (is_bound & (code > value));
        let lit = self.greater.0 * u32::from(passes(self.first) != passes(self.last));
        Lit(lit ^ u32::from(passes(self.last) == is_negated))
    }

    #[inline]
    pub(super) fn spans(&self, code: i64) -> bool {
        self.first <= code && code <= self.last
    }

    #[inline]
    pub(super) fn offset(&self, code: i64) -> usize {
        (code - self.first) as usize
    }
}

/// What a boolean says when it is on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    Nothing,
    Greater(Var),
    /// A direct variable has the code at this offset.
    Code(Var, u32),
    AtLeast(Var, u32),
    Equal(Var, u32),
}

impl LearnStore {
    /// A store with the domains of `flat`, and with these cells for the propagators.
    ///
    /// The caller must see to it that a direct variable that is not `read` takes exactly one code.
    pub(crate) fn new(flat: &Flat, usages: &[Usage], cells: Vec<u64>) -> Self {
        let mut store =
            Self { cells, most_facts: MOST_FACTS, capacity: usize::MAX, ..Self::default() };
        store.meanings.push(Meaning::Nothing);
        store.is_channelled.push(false);
        store.encodings.reserve(usages.len());
        let mut narrow_codes = 0;
        for (var, usage) in flat.vars().zip(usages) {
            let variable @ &FlatVariable { min, max, .. } = &flat.variables[var.index()];
            let span = max.abs_diff(min);
            let is_narrow =
                (span < NARROW || usage.table) && span < NARROW_CODES.saturating_sub(narrow_codes);
            let kind = match flat.size(var) {
                ..=2 => Kind::Binary,
                _ if !is_narrow => Kind::WideOrder,
                _ if usage.codes && !usage.bounds => Kind::Direct,
                _ => Kind::NarrowOrder,
            };
            let state = Cached { min, max, low: 0, high: 0 };
            let mut encoding = Encoding {
                kind,
                greater: Lit::TRUE,
                first: min,
                last: max,
                state,
                table: 0,
                bits: 0,
            };
            if matches!(kind, Kind::Direct | Kind::NarrowOrder) {
                narrow_codes += span + 1;
                encoding.bits = store.cells.len() as u32;
                store.cells.extend((min..=max).step_by(64).map(|first| flat.word(var, first)));
            }
            if kind == Kind::Binary && min < max {
                encoding.greater = store.add_meaning(Meaning::Greater(var), false);
            }
            store.encodings.push(encoding);
            match kind {
                Kind::Binary => {}
                Kind::Direct => store.add_direct(var, variable, usage.read),
                _ => {
                    let is_eager = kind == Kind::NarrowOrder
                        && (usage.codes || usage.bounds && span < EAGER_SEGMENTS);
                    store.add_order_encoding(var, variable, is_eager, is_eager && usage.codes);
                }
            }
        }
        store
    }

    /// A boolean that stands for no fact.
    pub(crate) fn add_boolean(&mut self) -> Lit {
        self.add_meaning(Meaning::Nothing, false)
    }

    pub(super) fn add_meaning(&mut self, meaning: Meaning, is_channelled: bool) -> Lit {
        self.meanings.push(meaning);
        self.is_channelled.push(is_channelled);
        self.trail.add_boolean()
    }

    #[inline]
    pub(crate) fn kind(&self, var: Var) -> Kind {
        self.encodings[var.index()].kind
    }

    /// What a literal says, if it is about a variable.
    pub(crate) fn fact_of(&self, lit: Lit) -> Option<Fact> {
        let first = |var: Var| self.encodings[var.index()].first;
        let fact = match self.meanings[lit.boolean()] {
            Meaning::Nothing => return None,
            Meaning::Greater(var) => Fact::at_least(var, first(var) + 1),
            Meaning::Code(var, offset) => Fact::equal(var, first(var) + i64::from(offset)),
            Meaning::AtLeast(var, segment) => {
                Fact::at_least(var, self.segments[segment as usize].first)
            }
            Meaning::Equal(var, segment) => Fact::equal(var, self.segments[segment as usize].first),
        };
        Some(fact.is(lit.is_positive()))
    }

    /// The literal of a fact, made if need be. A bound inside a direct variable has none.
    ///
    /// Away from the root, a fact about an order encoding must be open.
    #[inline]
    pub(crate) fn lit_of(&mut self, fact: Fact) -> Option<Lit> {
        let encoding = &self.encodings[fact.var.index()];
        match encoding.kind {
            Kind::Binary => Some(encoding.binary_lit(fact)),
            Kind::Direct => self.direct_lit(fact),
            _ => Some(match self.truth(fact) {
                Some(truth) => Lit::new(0, truth),
                None => self.order_lit(fact),
            }),
        }
    }

    /// Adds literals that all hold just when the fact does, under the same terms as `lit_of`.
    #[inline]
    pub(crate) fn conjuncts(&mut self, fact: Fact, lits: &mut Vec<Lit>) {
        match self.lit_of(fact) {
            Some(lit) => lits.push(lit),
            None => lits.extend(self.direct_bound(fact)),
        }
    }

    /// Adds true literals that imply a true fact, and that were true when it first was.
    #[inline]
    pub(super) fn witnesses(&self, fact: Fact, lits: &mut Vec<Lit>) {
        let encoding = &self.encodings[fact.var.index()];
        match (encoding.kind, fact.relation) {
            (Kind::Binary, _) => lits.push(encoding.binary_lit(fact)),
            (Kind::Direct, Relation::Equal | Relation::Unequal) => {
                lits.extend(self.direct_lit(fact))
            }
            (Kind::Direct, _) => lits.extend(self.direct_bound(fact)),
            _ => self.order_witnesses(fact, lits),
        }
    }
}
