//! A propagator's own copy of which of its conditions are known, as two sets of bits.
//!
//! Graph searches read each condition many times, and a bit is far cheaper than asking the store.
//! The copy lives in cells, so it backtracks. It may lag behind the store, but never leads it.

use crate::model::{Cell, Domains, Event, Fact, Narrowed, Setup, View, ones};

pub(super) struct Indicators {
    facts: Vec<Fact>,
    cells: Cell,
    /// For each 64 nodes, those known to be off, then those known to be on.
    words: Vec<[u64; 2]>,
}

impl Indicators {
    /// Tracks each condition under its index. Any further nodes stay open.
    pub(super) fn new(conditions: &[View], nodes: usize, setup: &mut Setup) -> Option<Self> {
        let facts = conditions.iter().map(View::as_fact).collect::<Option<_>>()?;
        (0..).zip(conditions).for_each(|(tag, view)| setup.track(view, Event::Fixed, tag));
        let words = vec![[0; 2]; nodes.div_ceil(64)];
        Some(Self { facts, cells: setup.new_cells(words.as_flattened().iter().copied()), words })
    }

    pub(super) fn len(&self) -> u32 {
        self.facts.len() as u32
    }

    #[inline]
    pub(super) fn fact(&self, index: u32) -> Fact {
        self.facts[index as usize]
    }

    /// Starts a run: takes up the copy as the search has left it.
    pub(super) fn load(&mut self, d: &impl Domains) {
        for (at, word) in self.words.as_flattened_mut().iter_mut().enumerate() {
            *word = d.cell(self.cells.at(at));
        }
    }

    /// Copies a condition from the store, and returns its truth if that is news.
    #[inline]
    pub(super) fn read(&mut self, d: &mut impl Domains, index: u32) -> Option<bool> {
        let truth = self.is_open(index).then(|| d.truth(self.fact(index)))??;
        self.note(d, index, truth);
        Some(truth)
    }

    /// Posts a condition with a lazy reason, and copies it.
    #[inline]
    pub(super) fn set(
        &mut self,
        d: &mut impl Domains,
        index: u32,
        truth: bool,
        token: u32,
    ) -> Narrowed {
        d.post_lazily(self.fact(index).is(truth), token)?;
        self.note(d, index, truth);
        Ok(())
    }

    #[inline]
    fn note(&mut self, d: &mut impl Domains, index: u32, truth: bool) {
        let at = index as usize / 64 * 2 + usize::from(truth);
        let word = &mut self.words.as_flattened_mut()[at];
        *word |= 1 << (index % 64);
        d.set_cell(self.cells.at(at), *word);
    }

    #[inline]
    pub(super) fn is(&self, index: u32, truth: bool) -> bool {
        self.words[index as usize / 64][usize::from(truth)] >> (index % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn is_open(&self, index: u32) -> bool {
        let [off, on] = self.words[index as usize / 64];
        (off | on) >> (index % 64) & 1 == 0
    }

    #[inline]
    pub(super) fn truth(&self, index: u32) -> Option<bool> {
        (!self.is_open(index)).then(|| self.is(index, true))
    }

    pub(super) fn count(&self, truth: bool) -> u32 {
        self.words.iter().map(|word| word[usize::from(truth)].count_ones()).sum()
    }

    pub(super) fn all(&self, truth: bool) -> impl Iterator<Item = u32> {
        let words = self.words.iter().enumerate();
        words.flat_map(move |(at, word)| {
            ones(word[usize::from(truth)]).map(move |bit| (at * 64 + bit) as u32)
        })
    }
}
