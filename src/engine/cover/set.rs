//! Sets of small numbers, as words of bits.
//!
//! These are plain loops that are always inlined, so that they get their caller's instructions.

/// The members, in increasing order.
#[inline(always)]
pub(super) fn ones(words: &[u64]) -> Ones<'_> {
    Ones { words: words.iter(), word: 0, end: 0 }
}

/// The members of a set of one word.
#[inline(always)]
pub(super) fn ones_of(word: u64) -> Ones<'static> {
    Ones { words: [].iter(), word, end: 64 }
}

pub(super) struct Ones<'a> {
    words: std::slice::Iter<'a, u64>,
    word: u64,
    /// The first number past `word`.
    end: usize,
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            (self.word, self.end) = (*self.words.next()?, self.end + 64);
        }
        let member = self.end - 64 + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(member)
    }
}

#[inline(always)]
pub(super) fn count(words: &[u64]) -> usize {
    let mut count = 0;
    for word in words {
        count += word.count_ones() as usize;
    }
    count
}

#[inline(always)]
pub(super) fn contains(words: &[u64], member: usize) -> bool {
    words[member / 64] >> (member % 64) & 1 == 1
}

/// Makes it the set of the numbers below `count`.
#[inline(always)]
pub(super) fn fill(words: &mut [u64], count: usize) {
    for (index, word) in words.iter_mut().enumerate() {
        *word = u64::MAX.unbounded_shr(64 - count.saturating_sub(64 * index).min(64) as u32);
    }
}
