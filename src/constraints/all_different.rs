//! No two values are equal.

use smallvec::SmallVec;

use super::crowding::Crowding;
use super::{Reading, Word};
use crate::model::{Constraint, Scorer};

pub const WORD: Word = Word {
    signature: "all_different(xs)",
    doc: "No two of `xs` are equal.",
    build: |call| {
        let is_open = call.open_list(0, Reading::Codes)?;
        Ok(if is_open { MembersDiffer.into() } else { AllDifferent.into() })
    },
};

#[derive(Debug)]
pub struct AllDifferent;

impl Constraint for AllDifferent {
    fn holds(&self, values: &[i64]) -> bool {
        let mut seen: u64 = 0;
        values.iter().for_each(|value| seen |= 1 << (value & 63));
        if seen.count_ones() as usize == values.len() {
            return true;
        }
        let mut sorted: SmallVec<[i64; 64]> = values.into();
        sorted.sort_unstable();
        sorted.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        Some(Box::new(Crowding::new(bounds)))
    }
}

/// The same for an open list. The scope is the values, then whether each is a member.
#[derive(Debug)]
pub struct MembersDiffer;

impl Constraint for MembersDiffer {
    fn holds(&self, values: &[i64]) -> bool {
        let (values, is_member) = values.split_at(values.len() / 2);
        let members = values.iter().zip(is_member).filter(|(_, is_member)| **is_member != 0);
        AllDifferent.holds(&members.map(|(value, _)| *value).collect::<SmallVec<[i64; 64]>>())
    }
}
