//! The inverse of the basis, written out in full.
//!
//! The programs here have a few hundred rows. At that size a dense inverse that skips its zeros is
//! as quick as a factorisation, gives exact steepest-edge weights, and gains or loses a row cheaply.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use fearless_simd_macros::simd;

const LANES: usize = 8;
/// An entry smaller than this is rounding error.
pub(super) const NEGLIGIBLE: f64 = 1e-11;
/// A pivot row with fewer than one entry in this many is applied entry by entry.
const SPARSE: usize = 7;

/// Row `p` belongs to the variable at position `p` of the basis, and column `i` to constraint `i`.
/// Entries outside the first `size` rows and columns are 0.
#[derive(Default)]
pub(super) struct Inverse {
    size: usize,
    stride: usize,
    entries: Vec<f64>,
    /// The squared length of each row.
    pub weights: Vec<f64>,
    dense: Vec<f64>,
    sparse: Vec<(u32, f64)>,
}

impl Inverse {
    #[inline]
    pub(super) fn row(&self, position: usize) -> &[f64] {
        &self.entries[position * self.stride..][..self.size]
    }

    /// Sets `product` to the inverse times a sparse column.
    pub(super) fn times(&self, column: &[(u32, f64)], product: &mut Vec<f64>) {
        product.clear();
        product.extend((0..self.size).map(|position| {
            let row = self.row(position);
            column.iter().map(|&(at, entry)| row[at as usize] * entry).sum::<f64>()
        }));
    }

    /// Adds a constraint whose slack is basic. `terms` are its entries for other basic variables,
    /// by position.
    pub(super) fn push(&mut self, terms: impl Iterator<Item = (usize, f64)>) {
        if self.size == self.stride {
            // An odd number of cache lines keeps a column from falling into one cache set.
            let stride = (((self.size + self.size / 2) / LANES + 2) | 1) * LANES;
            let mut entries = vec![0.0; stride * stride];
            for position in 0..self.size {
                entries[position * stride..][..self.size].copy_from_slice(self.row(position));
            }
            (self.entries, self.stride) = (entries, stride);
        }
        let (old, new) = self.entries.split_at_mut(self.size * self.stride);
        for (position, scale) in terms {
            let source = &old[position * self.stride..][..self.size];
            new.iter_mut().zip(source).for_each(|(entry, add)| *entry += scale * add);
        }
        new[self.size] = -1.0;
        self.size += 1;
        self.weights.push(new[..self.size].iter().map(|entry| entry * entry).sum());
    }

    /// Removes a constraint whose slack is basic at `position`. The last of each takes its place.
    pub(super) fn swap_remove(&mut self, position: usize, constraint: usize) {
        self.size -= 1;
        let (last, stride) = (self.size, self.stride);
        self.entries.copy_within(last * stride..=last * stride + last, position * stride);
        self.entries[last * stride..][..=last].fill(0.0);
        for row in self.entries.chunks_exact_mut(stride).take(last) {
            row[constraint] = row[last];
            row[last] = 0.0;
        }
        self.weights.swap_remove(position);
    }

    /// Makes it the inverse of the basis of all slacks.
    pub(super) fn reset(&mut self) {
        self.entries[..self.size * self.stride].fill(0.0);
        (0..self.size).for_each(|at| self.entries[at * self.stride + at] = -1.0);
        self.weights.fill(1.0);
    }

    /// Replaces the variable at `position` by one whose column, times the inverse, is `column`.
    /// Returns about how many nanoseconds that took.
    pub(super) fn pivot(&mut self, position: usize, column: &[f64]) -> u64 {
        let Self { size, stride, entries, weights, dense, sparse } = self;
        let (width, scale) = (size.next_multiple_of(LANES), 1.0 / column[position]);
        let own = &mut entries[position * *stride..][..width];
        sparse.clear();
        for (at, entry) in (0..).zip(own.iter_mut()) {
            *entry = if entry.abs() > NEGLIGIBLE { *entry * scale } else { 0.0 };
            sparse.extend((*entry != 0.0).then_some((at, *entry)));
        }
        weights[position] = sparse.iter().map(|(_, entry)| entry * entry).sum();
        dense.clear();
        dense.extend_from_slice(own);
        let others = entries.chunks_exact_mut(*stride).zip(weights.iter_mut()).zip(column);
        let others = others.enumerate().filter_map(|(at, ((row, weight), &factor))| {
            (at != position && factor.abs() > NEGLIGIBLE).then_some((row, weight, factor))
        });
        let mut rows = 0;
        if sparse.len() * SPARSE < *size {
            for (row, weight, factor) in others {
                let mut gain = 0.0;
                for &(at, entry) in sparse.iter() {
                    let old = row[at as usize];
                    row[at as usize] = old - factor * entry;
                    gain += factor * entry * (factor * entry - 2.0 * old);
                }
                *weight = (*weight + gain).max(1e-6);
                rows += 1;
            }
            return (2 * width + rows * (8 + 3 * sparse.len() / 2)) as u64;
        }
        dispatch!(Level::new(), simd => for (row, weight, factor) in others {
            *weight = subtract(simd, row, factor, dense);
            rows += 1;
        });
        (2 * width + rows * (12 + width / 5)) as u64
    }
}

/// Takes `factor` times `other` from `row`, and returns its squared length. Each lane has a sum of
/// its own, so the result is the same on every processor.
#[simd]
fn subtract<S: Simd>(simd: S, row: &mut [f64], factor: f64, other: &[f64]) -> f64 {
    let (factor, mut squares) = (f64x8::splat(simd, factor), f64x8::splat(simd, 0.0));
    for (own, other) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0)
    {
        let left = f64x8::from_slice(simd, own) - factor * f64x8::from_slice(simd, other);
        left.store_slice(own);
        squares += left * left;
    }
    squares.as_slice().iter().sum()
}
