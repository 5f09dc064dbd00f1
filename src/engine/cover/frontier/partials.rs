//! A batch of partial solutions, each a state and a count of any size.

use std::ops::Range;

use rand::Rng;

use crate::engine::Count;
use crate::engine::cover::probe::spread;

pub(super) type Packed<const K: usize> = [u64; K];

/// A count with this bit is the place of a large number in the pool.
const LARGE: u64 = 1 << 63;

#[derive(Clone, Copy)]
pub(super) struct Partial<const K: usize> {
    pub state: Packed<K>,
    /// In how many ways the state was reached.
    pub count: u64,
}

impl<const K: usize> Partial<K> {
    pub(super) const BLANK: Self = Self { state: [0; K], count: 0 };
}

/// Large numbers, each its length and then its words from the lowest. None is ever changed, so
/// that partial solutions can share them.
#[derive(Clone, Default)]
pub(super) struct Pool(Vec<u64>);

impl Pool {
    fn words<'a>(&'a self, count: &'a u64) -> &'a [u64] {
        if count & LARGE == 0 {
            return std::slice::from_ref(count);
        }
        let place = (count ^ LARGE) as usize;
        &self.0[place + 1..][..self.0[place] as usize]
    }

    #[inline]
    pub(super) fn add(&mut self, a: u64, b: u64) -> u64 {
        let sum = a.wrapping_add(b);
        if (a | b | sum) & LARGE == 0 { sum } else { self.add_large(a, b) }
    }

    #[inline(never)]
    fn add_large(&mut self, a: u64, b: u64) -> u64 {
        let (place, mut carry) = (self.0.len(), false);
        self.0.push(0);
        for index in 0..self.words(&a).len().max(self.words(&b).len()) {
            let [x, y] = [a, b].map(|count| self.words(&count).get(index).copied().unwrap_or(0));
            let sum;
            (sum, carry) = x.carrying_add(y, carry);
            self.0.push(sum);
        }
        self.0.extend(carry.then_some(1));
        self.0[place] = (self.0.len() - place - 1) as u64;
        place as u64 | LARGE
    }

    /// A pool of just the numbers that these partial solutions use.
    fn gathered<const K: usize>(&self, partials: &mut [Partial<K>]) -> Pool {
        let mut pool = Vec::new();
        for partial in partials.iter_mut().filter(|partial| partial.count & LARGE != 0) {
            let (place, words) = (pool.len(), self.words(&partial.count));
            pool.push(words.len() as u64);
            pool.extend_from_slice(words);
            partial.count = place as u64 | LARGE;
        }
        Pool(pool)
    }
}

#[derive(Clone, Default)]
pub(super) struct Frontier<const K: usize> {
    pub partials: Vec<Partial<K>>,
    pub pool: Pool,
    /// The pool's size when it last held nothing unused.
    tidy_size: usize,
}

impl<const K: usize> Frontier<K> {
    pub(super) fn new(mut partials: Vec<Partial<K>>, pool: &Pool) -> Self {
        let pool = if pool.0.is_empty() { Pool::default() } else { pool.gathered(&mut partials) };
        Self { partials, tidy_size: pool.0.len(), pool }
    }

    pub(super) fn len(&self) -> usize {
        self.partials.len()
    }

    pub(super) fn part(&self, range: Range<usize>) -> Self {
        Self::new(self.partials[range].to_vec(), &self.pool)
    }

    /// Takes away the last `most` partial solutions, and leaves the others in the result.
    pub(super) fn split_off(&mut self, most: usize) -> Self {
        let last = self.part(self.len() - most..self.len());
        self.partials.truncate(self.len() - most);
        std::mem::replace(self, last)
    }

    /// Keeps a random sample of at most `most`. Returns how many each now stands for.
    pub(super) fn thin(&mut self, most: usize, random: &mut impl Rng) -> f64 {
        let length = self.len();
        if length <= most {
            return 1.0;
        }
        for (kept, picked) in spread(length, most, random).enumerate() {
            self.partials[kept] = self.partials[picked];
        }
        self.partials.truncate(most);
        length as f64 / most as f64
    }

    /// Frees the large numbers that are no longer used, once they are most of the pool.
    pub(super) fn tidy(&mut self) {
        if self.pool.0.len() > 3 * self.tidy_size + 4 * self.len() {
            *self = Self::new(std::mem::take(&mut self.partials), &self.pool);
        }
    }

    pub(super) fn sum(mut self) -> Count {
        let sum = self.partials.iter().fold(0, |sum, partial| self.pool.add(sum, partial.count));
        self.pool.words(&sum).iter().rev().fold(Count::ZERO, |high, &word| (high << 64) + word)
    }
}
