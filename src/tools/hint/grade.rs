//! How hard a step is, and a puzzle by its hardest steps.

use std::fmt;

use super::{Method, Step};

/// Supposing the opposite is as hard as using this many more rules.
const SUPPOSING: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Level {
    /// No step costs more than 4
    Easy,
    /// The hardest step costs 5 to 8
    Medium,
    /// The hardest step costs 9 to 12
    Hard,
    /// The hardest step costs 13 to 24
    Expert,
    /// The hardest step costs more
    Fiendish,
}

impl Level {
    pub fn of(cost: u32) -> Self {
        match cost {
            0..=4 => Level::Easy,
            5..=8 => Level::Medium,
            9..=12 => Level::Hard,
            13..=24 => Level::Expert,
            25.. => Level::Fiendish,
        }
    }

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "fiendish"][self as usize]
    }
}

impl Step {
    /// The number of its rules, and more if it supposes or searches.
    pub fn cost(&self) -> u32 {
        let extra = match self.method {
            Method::Stated => return 1,
            Method::Direct => 0,
            Method::Contradiction => SUPPOSING,
            Method::Search(cases) => SUPPOSING + cases.ilog2(),
        };
        self.rules.len() as u32 + extra
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade {
    /// The cost of the hardest step.
    pub hardest: u32,
    /// How many other steps are of its level, up to nine.
    pub others: u32,
}

impl Grade {
    pub fn of(steps: &[Step]) -> Self {
        let hardest = steps.iter().map(Step::cost).max().unwrap_or(0);
        let alike = steps.iter().filter(|step| Level::of(step.cost()) == Level::of(hardest));
        Self { hardest, others: alike.skip(1).take(9).count() as u32 }
    }

    pub fn level(self) -> Level {
        Level::of(self.hardest)
    }

    /// The two as one number, with `others` for its tenths.
    pub fn score(self) -> f64 {
        f64::from(self.hardest * 10 + self.others) / 10.0
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({:.1})", self.level().name(), self.score())
    }
}
