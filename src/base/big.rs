//! Arithmetic on counts of any size.

use num_bigint::BigUint;

/// Multiplies in pairs, so that a huge product takes little more than linear time.
pub(crate) fn big_product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or(BigUint::from(1_u8))
}
