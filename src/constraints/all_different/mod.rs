//! No two values are equal.

mod intervals;
mod matching;
mod members;
mod sets;
mod values;

use smallvec::SmallVec;

pub(crate) use self::members::MembersDiffer;
use self::{intervals::Intervals, sets::Sets, values::Values};
use super::bit_coding::BitCoding;
use super::scorers::Crowding;
use super::{Reading, Word};
use crate::model::{
    Boxed, Comparison, Constraint, Domains, Draft, Expr, Form, Scorer, Setup, View,
};

/// The negation lists its pairs up to this many terms.
const MOST_PAIRED: usize = 32;
/// Hall intervals take quadratic time, so they are sought up to this many terms.
const MOST_SORTED: usize = 200;

pub(crate) const WORD: Word = Word {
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

    fn form(&self) -> Form<'_> {
        Form::AllDifferent
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        Some(Box::new(Crowding::new(bounds)))
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        (scope.len() <= MOST_PAIRED).then(|| {
            let pairs = (0..scope.len()).flat_map(|a| (0..a).map(move |b| (scope[a], scope[b])));
            let equal: Vec<_> =
                pairs.map(|(a, b)| exprs.compare(Comparison::Equal, a, b)).collect();
            exprs.any(equal)
        })
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let coding = (3..=64).contains(&scope.len()).then(|| BitCoding::new(scope, setup.flat));
        Some(match coding.flatten() {
            Some(coding) => Box::new(Sets::new(coding, scope, setup)),
            None if setup.is_thorough && (3..=MOST_SORTED).contains(&scope.len()) => {
                Box::new(Intervals::new(scope, setup))
            }
            None => Box::new(Values::new(scope, setup)),
        })
    }
}
