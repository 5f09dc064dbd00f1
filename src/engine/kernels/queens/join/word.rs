//! Sets of diagonals as machine words, and lists of them.

use std::ops::{BitOr, Deref};

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u32x8, u64x4};

/// A list may be read and written this far past its end.
pub(super) const SLACK: usize = 8;

/// A set of diagonals.
pub(super) trait Word:
    SimdIntElement + Default + Send + Sync + BitOr<Output = Self> + Into<u64>
{
    /// The words that fill 256 bits.
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    /// The low bits of `bits`.
    fn truncate(bits: u64) -> Self;
}

impl Word for u32 {
    type Vector<S: Simd> = u32x8<S>;

    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits as u32
    }
}

impl Word for u64 {
    type Vector<S: Simd> = u64x4<S>;

    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits
    }
}

/// The first `len` of `words`, which has [`SLACK`] more.
#[derive(Clone, Copy)]
pub(super) struct Run<'a, W> {
    pub words: &'a [W],
    pub len: usize,
}

/// See [`Words::push_unions`]. Returns how many it wrote.
#[inline(always)]
fn write_unions<S: Simd, W: Word, V: SimdInt<S, Element = W>>(
    simd: S,
    [first, second]: [Run<W>; 2],
    extra: W,
    taken: W,
    out: &mut [W],
) -> usize {
    let (lanes, none) = (V::LEN, W::default());
    let lane_numbers = V::from_fn(simd, |lane| W::truncate(lane as u64));
    let mut written = 0;
    for start in (0..second.len).step_by(lanes) {
        let seconds = V::from_slice(simd, &second.words[start..][..lanes]);
        let usable = lane_numbers.simd_lt(W::truncate((second.len - start) as u64))
            & (seconds & (extra | taken)).simd_eq(none);
        let seconds = seconds | extra;
        let avoided = seconds | taken;
        for &first in &first.words[..first.len] {
            let fits = (avoided & first).simd_eq(none) & usable;
            (seconds | first).compress(fits).store_slice(&mut out[written..][..lanes]);
            written += fits.to_bitmask().count_ones() as usize;
        }
    }
    written
}

/// A list that keeps spare room, so that a whole vector can be stored at its end.
#[derive(Default)]
pub(super) struct Words<W> {
    store: Vec<W>,
    len: usize,
}

impl<W: Word> Words<W> {
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn extend(&mut self, words: &[W]) {
        self.spare(words.len())[..words.len()].copy_from_slice(words);
        self.len += words.len();
    }

    /// Adds `a | b | extra` for each `a` of one run and `b` of the other that overlap neither
    /// each other, nor `extra`, nor `taken`.
    #[inline(always)]
    pub(super) fn push_unions<S: Simd>(
        &mut self,
        simd: S,
        a: Run<W>,
        b: Run<W>,
        extra: W,
        taken: W,
    ) {
        let runs = if a.len <= b.len { [a, b] } else { [b, a] };
        self.len +=
            write_unions::<S, W, W::Vector<S>>(simd, runs, extra, taken, self.spare(a.len * b.len));
    }

    #[inline(always)]
    fn spare(&mut self, room: usize) -> &mut [W] {
        if self.store.len() < self.len + room + SLACK {
            self.grow(room);
        }
        &mut self.store[self.len..]
    }

    #[cold]
    fn grow(&mut self, room: usize) {
        self.store.resize((self.len + room + SLACK) * 5 / 4, W::default());
    }
}

impl<W> Deref for Words<W> {
    type Target = [W];

    fn deref(&self) -> &[W] {
        &self.store[..self.len]
    }
}
