//! The propagators that are due to run, as a set of bits. Lower numbers run first.

use crate::model::ones;

pub(super) struct Queue {
    pub words: Vec<u64>,
    /// A bit for each word that may be nonzero.
    summary: Vec<u64>,
    /// The tags that each propagator has yet to see.
    pub changed: Vec<Vec<u32>>,
    /// A bit for each propagator that has any tags.
    tracking: Vec<u64>,
}

impl Queue {
    /// Every propagator starts out due, with these tags. `None` is a number that is not in use.
    pub(super) fn new(tags: Vec<Option<Vec<u32>>>) -> Self {
        let words = tags.len().div_ceil(64);
        let (summary, tracking) = (vec![0; words.div_ceil(64)], vec![0; words]);
        let mut queue = Self { words: vec![0; words], summary, changed: Vec::new(), tracking };
        for (index, tags) in tags.into_iter().enumerate() {
            queue.add(index / 64, u64::from(tags.is_some()) << (index % 64));
            let tags = tags.unwrap_or_default();
            queue.tracking[index / 64] |= u64::from(!tags.is_empty()) << (index % 64);
            queue.changed.push(tags);
        }
        queue
    }

    #[inline(always)]
    pub(super) fn add(&mut self, word: usize, bits: u64) {
        self.words[word] |= bits;
        self.summary[word / 64] |= 1 << (word % 64);
    }

    /// The first word that is not zero.
    #[inline(always)]
    pub(super) fn first_word(&mut self) -> Option<usize> {
        for (index, summary) in self.summary.iter_mut().enumerate() {
            while *summary != 0 {
                let word = 64 * index + summary.trailing_zeros() as usize;
                if self.words[word] != 0 {
                    return Some(word);
                }
                *summary &= *summary - 1;
            }
        }
        None
    }

    /// Takes a propagator off the queue, and forgets its tags.
    #[inline(always)]
    pub(super) fn remove(&mut self, propagator: usize) {
        self.words[propagator / 64] &= !(1 << (propagator % 64));
        self.changed[propagator].clear();
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        while let Some(word) = self.first_word() {
            let due = std::mem::take(&mut self.words[word]);
            ones(due & self.tracking[word]).for_each(|bit| self.changed[64 * word + bit].clear());
        }
    }
}
