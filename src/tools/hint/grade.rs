//! How hard a step is, and a puzzle by its hardest steps.

use std::fmt;

use super::{Deduction, Technique};

/// Supposing the opposite is as hard as using this many more rules.
const SUPPOSING: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difficulty {
    Easy,
    Medium,
    Hard,
    Expert,
    Fiendish,
}

impl Difficulty {
    pub(crate) fn of(cost: u32) -> Self {
        match cost {
            0..=4 => Difficulty::Easy,
            5..=8 => Difficulty::Medium,
            9..=12 => Difficulty::Hard,
            13..=24 => Difficulty::Expert,
            25.. => Difficulty::Fiendish,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "fiendish"][self as usize]
    }
}

impl Deduction {
    /// The number of its rules, and more if it supposes or searches.
    pub(crate) fn cost(&self) -> u32 {
        let extra = match self.method {
            Technique::Stated => return 1,
            Technique::Direct => 0,
            Technique::Contradiction | Technique::Counting => SUPPOSING,
            Technique::Search(cases) => SUPPOSING + cases.ilog2(),
        };
        self.rules.len() as u32 + extra
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Grade {
    /// The cost of the hardest step.
    pub hardest: u32,
    /// How many other steps are of its level, up to nine.
    pub others: u32,
}

impl Grade {
    pub(crate) fn of(steps: &[Deduction]) -> Self {
        let hardest = steps.iter().map(Deduction::cost).max().unwrap_or(0);
        let alike =
            steps.iter().filter(|step| Difficulty::of(step.cost()) == Difficulty::of(hardest));
        Self { hardest, others: alike.skip(1).take(9).count() as u32 }
    }

    pub(crate) fn level(self) -> Difficulty {
        Difficulty::of(self.hardest)
    }

    /// The two as one number, with `others` for its tenths.
    pub(crate) fn score(self) -> f64 {
        f64::from(self.hardest * 10 + self.others) / 10.0
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({:.1})", self.level().name(), self.score())
    }
}
