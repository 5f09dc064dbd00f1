//! One layer of a frontier search: options of which a solution takes at most one.

use std::array::from_fn;
use std::sync::OnceLock;

use super::partials::Packed;

/// What an option does to a state.
#[derive(Clone, Copy)]
pub(super) struct Move<const K: usize> {
    /// It fits a state that has none of these bits.
    pub conflicts: Packed<K>,
    /// Its colours, and its covers.
    pub set: Packed<K>,
    pub add: Packed<K>,
}

impl<const K: usize> Move<K> {
    pub(super) const NONE: Self = Self { conflicts: [0; K], set: [0; K], add: [0; K] };

    #[inline(always)]
    pub(super) fn made(&self, state: Packed<K>) -> Packed<K> {
        from_fn(|word| (state[word] | self.set[word]).wrapping_add(self.add[word]))
    }
}

/// What happens to every state that leaves a layer.
#[derive(Clone, Copy)]
pub(super) struct Exit<const K: usize> {
    /// With `slack` added, a state must have the `required` bits, or some item will fall short.
    pub slack: Packed<K>,
    pub required: Packed<K>,
    /// The fields that later layers read, and the first values of the next layer's new fields.
    pub kept: Packed<K>,
    pub fresh: Packed<K>,
}

impl<const K: usize> Exit<K> {
    #[inline(always)]
    pub(super) fn allows(&self, state: Packed<K>) -> bool {
        !overlap(from_fn(|word| !state[word].wrapping_add(self.slack[word])), self.required)
    }

    #[inline(always)]
    pub(super) fn passed(&self, state: Packed<K>) -> Packed<K> {
        from_fn(|word| state[word] & self.kept[word] | self.fresh[word])
    }
}

#[inline(always)]
pub(super) fn overlap<const K: usize>(a: Packed<K>, b: Packed<K>) -> bool {
    (0..K).fold(0, |any, word| any | a[word] & b[word]) != 0
}

/// For each value of one byte of a state, the options that it allows.
pub(super) struct Table {
    pub word: usize,
    pub shift: u32,
    pub allowed: [u64; 256],
}

/// Up to 64 of a layer's options.
pub(super) struct Block<const K: usize> {
    pub moves: Vec<Move<K>>,
    /// The bytes of a state that any of them conflicts with.
    bytes: Vec<(usize, u32)>,
    tables: OnceLock<Vec<Table>>,
}

impl<const K: usize> Block<K> {
    pub(super) fn new(moves: Vec<Move<K>>) -> Self {
        let read: Packed<K> =
            from_fn(|word| moves.iter().fold(0, |all, m| all | m.conflicts[word]));
        let mut bytes = Vec::new();
        for (word, mut rest) in read.into_iter().enumerate() {
            while rest != 0 {
                bytes.push((word, rest.trailing_zeros()));
                rest &= !(0xff << rest.trailing_zeros());
            }
        }
        Self { moves, bytes, tables: OnceLock::new() }
    }

    /// The work of finding the options that fit a state, in a large batch.
    pub(super) fn look_up_work(&self) -> usize {
        1 + self.bytes.len().min(K * self.moves.len()) / 2
    }

    /// The tables, if they are quicker than testing each option against `states` states.
    pub(super) fn tables(&self, states: usize) -> Option<&[Table]> {
        let saved = (K * self.moves.len()).saturating_sub(self.bytes.len()) * states;
        let build = || self.bytes.iter().map(|&(word, shift)| self.table(word, shift)).collect();
        match saved > 400 * self.bytes.len() {
            true => Some(self.tables.get_or_init(build)),
            false => self.tables.get().map(Vec::as_slice),
        }
    }

    fn table(&self, word: usize, shift: u32) -> Table {
        let mut allowed = [u64::MAX >> (64 - self.moves.len()); 256];
        for bit in 0..8 {
            let barred = self
                .moves
                .iter()
                .rev()
                .fold(0, |all, m| all << 1 | m.conflicts[word] >> shift >> bit & 1);
            let (without, with) = allowed.split_at_mut(1 << bit);
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without & !barred);
        }
        Table { word, shift, allowed }
    }

    /// The options that fit a state, by testing each.
    #[inline(always)]
    pub(super) fn fitting(&self, state: Packed<K>) -> u64 {
        self.moves.iter().rev().fold(0, |all, m| all << 1 | u64::from(!overlap(state, m.conflicts)))
    }
}

pub(super) struct Layer<const K: usize> {
    /// A state with this bit has covered the layer's item, and goes straight to the exit.
    pub covered: Packed<K>,
    pub blocks: Vec<Block<K>>,
    pub exit: Exit<K>,
}

impl<const K: usize> Layer<K> {
    /// The most states that one state can lead to.
    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.moves.len()).sum()
    }
}
