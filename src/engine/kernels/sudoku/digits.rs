//! The ways into and out of a grid of candidates, which must keep up with the search.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u16x8};
use fearless_simd_macros::simd;

use super::{ANY_DIGIT, CELLS, Grid};

/// A byte for each cell, in reading order.
pub(crate) type Digits = [u8; CELLS];

/// Makes a puzzle of each grid of codes. A cell keeps those of its `candidates` that its code's
/// entry in `masks` has.
pub(crate) fn read_clues(
    level: Level,
    codes: &[Digits],
    masks: &[u16; 16],
    candidates: &Grid,
    puzzles: &mut [Grid],
) {
    dispatch!(level, simd => look_up(simd, codes, masks, candidates, puzzles));
}

#[simd]
fn look_up<S: Simd>(
    simd: S,
    codes: &[Digits],
    masks: &[u16; 16],
    candidates: &Grid,
    puzzles: &mut [Grid],
) {
    let low = u8x16::from_fn(simd, |code| masks[code] as u8);
    let high = u8x16::from_fn(simd, |code| (masks[code] >> 8) as u8);
    for (codes, puzzle) in codes.iter().zip(puzzles) {
        for start in [0, 16, 32, 48, 64, CELLS - 16] {
            let codes = u8x16::from_slice(simd, &codes[start..start + 16]);
            let (low, high) = (low.swizzle_dyn(codes).widen(), high.swizzle_dyn(codes).widen());
            for (start, mask) in [(start, low.0 | high.0 << 8), (start + 8, low.1 | high.1 << 8)] {
                let allowed = u16x8::from_slice(simd, &candidates[start..start + 8]);
                (mask & allowed).store_slice(&mut puzzle[start..start + 8]);
            }
        }
    }
}

/// Whether each cell holds one of its candidates in `puzzle`, and each house holds every digit.
#[inline]
pub(crate) fn solves(solution: &Grid, puzzle: &Grid) -> bool {
    let mut strays = 0;
    for (&bit, &allowed) in solution.iter().zip(puzzle) {
        strays |= bit & (bit.wrapping_sub(1) | !allowed);
    }
    let mut everywhere = ANY_DIGIT;
    let mut columns = [0; 9];
    for band in solution.as_chunks::<27>().0 {
        let mut triads = [0; 9];
        for row in band.as_chunks::<9>().0 {
            everywhere &= row.iter().fold(0, |digits, bit| digits | bit);
            triads.iter_mut().zip(row).for_each(|(digits, bit)| *digits |= bit);
        }
        for [a, b, c] in triads.as_chunks::<3>().0 {
            everywhere &= a | b | c;
        }
        columns.iter_mut().zip(triads).for_each(|(digits, more)| *digits |= more);
    }
    strays == 0 && columns.iter().fold(everywhere, |all, digits| all & digits) == ANY_DIGIT
}

/// Writes the digit in each cell of a solution, from 0.
#[inline]
pub(crate) fn write_digits(solution: &Grid, digits: &mut Digits) {
    for (digit, &bit) in digits.iter_mut().zip(solution) {
        // A float's exponent, unlike a count of zeros, is a vector instruction on every processor.
        *digit = ((f32::from(bit).to_bits() >> 23) as u8).wrapping_sub(127);
    }
}
