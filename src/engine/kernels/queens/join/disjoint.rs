//! Counts the pairs of words, one from each of two lists, that share no bit.
//!
//! A block of 512 words of one list is turned on its side: a vector for each bit says which words
//! have it. The bits are then taken six at a time, and for each of the 64 values of such a digit a
//! table holds the words that avoid it. A word of the other list meets the whole block by looking
//! up its digits, and counting what is in all of those vectors.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};
use fearless_simd_macros::simd;

use super::word::Word;
use crate::engine::{Halt, Meter};

const LANES: usize = 16;
const BLOCK: usize = 32 * LANES;
const DIGIT_BITS: usize = 6;

/// So many digits are turned on their side at once, in 32-bit lanes.
const DIGITS_IN_A_LANE: usize = 5;

/// A bit above those digits, which marks the unused places of a block.
const UNUSED: usize = 31;

/// For each value of a digit, the words of the block that avoid it.
type Table<S> = [u32x16<S>; 1 << DIGIT_BITS];

pub(super) struct Matcher<S: Simd> {
    simd: S,
    tables: Vec<Table<S>>,
}

impl<S: Simd> Matcher<S> {
    /// For words of at most 48 bits, and any others above those that whole digits cover.
    pub(super) fn new(simd: S, bits: usize) -> Self {
        let digits = bits.div_ceil(DIGIT_BITS).max(DIGITS_IN_A_LANE);
        Self { simd, tables: vec![[u32x16::splat(simd, 0); _]; digits] }
    }

    /// A node is one word meeting one block.
    pub(super) fn count<'a, W: Word>(
        &mut self,
        mut long: &'a [W],
        mut short: &'a [W],
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let mut pairs = 0;
        while !long.is_empty() && !short.is_empty() {
            // Cutting from the longer list leaves at most one block that is far from full.
            if long.len() < short.len() {
                std::mem::swap(&mut long, &mut short);
            }
            let (block, rest) = long.split_at(long.len().min(BLOCK));
            meter.tick(short.len() as u64)?;
            tabulate(self.simd, block, &mut self.tables);
            pairs += match self.tables.len() {
                5 => meet::<S, W, 5>(self.simd, &self.tables, short),
                6 => meet::<S, W, 6>(self.simd, &self.tables, short),
                7 => meet::<S, W, 7>(self.simd, &self.tables, short),
                _ => meet::<S, W, 8>(self.simd, &self.tables, short),
            };
            long = rest;
        }
        Ok(pairs)
    }
}

#[simd]
fn meet<S: Simd, W: Word, const DIGITS: usize>(simd: S, tables: &[Table<S>], words: &[W]) -> u64 {
    let tables = &tables[..DIGITS];
    let mut pairs = u64x8::splat(simd, 0);
    for &word in words {
        let digit =
            |place: usize| (word.into() >> (place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
        let mut disjoint = tables[0][digit(0)];
        for (place, table) in tables.iter().enumerate().skip(1) {
            disjoint &= table[digit(place)];
        }
        pairs += disjoint.bitcast::<u64x8<S>>().count_ones();
    }
    pairs.reduce_sum()
}

#[simd]
fn tabulate<S: Simd, W: Word>(simd: S, block: &[W], tables: &mut [Table<S>]) {
    const LANE_BITS: usize = DIGITS_IN_A_LANE * DIGIT_BITS;
    for (part, tables) in tables.chunks_mut(DIGITS_IN_A_LANE).enumerate() {
        let mut bits = [1 << UNUSED; BLOCK];
        for (bits, &word) in bits.iter_mut().zip(block) {
            *bits = (word.into() >> (part * LANE_BITS)) as u32 % (1 << LANE_BITS);
        }
        let rows = bits.as_chunks_mut::<LANES>().0;
        exchange::<S, 16>(simd, rows, 0x0000_ffff);
        exchange::<S, 8>(simd, rows, 0x00ff_00ff);
        exchange::<S, 4>(simd, rows, 0x0f0f_0f0f);
        exchange::<S, 2>(simd, rows, 0x3333_3333);
        exchange::<S, 1>(simd, rows, 0x5555_5555);
        let without = |bit: usize| !u32x16::load_array_ref(simd, &rows[bit]);
        for (place, table) in tables.iter_mut().enumerate() {
            table[0] = without(UNUSED);
            for bit in 0..DIGIT_BITS {
                let avoiding = without(place * DIGIT_BITS + bit);
                for lower in 0..1 << bit {
                    table[1 << bit | lower] = table[lower] & avoiding;
                }
            }
        }
    }
}

/// One step of transposing a 32 by 32 matrix of bits in each lane: exchanges the off-diagonal
/// corners of its squares of side `2 * STEP`. `low` has the lower `STEP` bits of each square.
#[inline(always)]
fn exchange<S: Simd, const STEP: usize>(simd: S, rows: &mut [[u32; LANES]], low: u32) {
    for square in rows.chunks_exact_mut(2 * STEP) {
        let (upper, lower) = square.split_at_mut(STEP);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let a = u32x16::load_array_ref(simd, upper);
            let b = u32x16::load_array_ref(simd, lower);
            let differing = ((a >> STEP as u32) ^ b) & low;
            (a ^ (differing << STEP as u32)).store_array(upper);
            (b ^ differing).store_array(lower);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::engine::Budget;

    #[test]
    fn counts_what_trying_each_pair_counts() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(0);
        for (bits, lengths) in [(30, [1, 513]), (34, [700, 600]), (42, [512, 9]), (46, [30, 1100])]
        {
            let mut sparse = || (0..5).fold(0, |word, _| word | 1 << random.random_range(0..bits));
            let [a, b]: [Vec<u64>; 2] = lengths.map(|len| (0..len).map(|_| sparse()).collect());
            let expected = a.iter().map(|a| b.iter().filter(|&b| a & b == 0).count() as u64).sum();
            for level in [Level::baseline(), Level::new()] {
                let budget = Budget::default();
                let meter = &mut Meter::new(&budget);
                let pairs = dispatch!(level, simd => Matcher::new(simd, bits).count(&a, &b, meter));
                assert_eq!(pairs, Ok(expected));
            }
        }
    }
}
