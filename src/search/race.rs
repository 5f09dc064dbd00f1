//! Engines take turns at finding the first few solutions, until one of them has done the job.
//!
//! Turns are measured in counted work, so the winner is the same on every run.

use super::temper::Temper;
use crate::analyse::lower::Lowered;
use crate::engine::cover::{self, Cover};
use crate::engine::csp::{Seeker, Step};
use crate::engine::learn::{Lister, Outcome};
use crate::engine::{Budget, Found, Halt, Meter, Tree, Walker};
use crate::model::Flat;

/// The shortest round, in nanoseconds of counted work, and how much each term of the model adds.
const FIRST_ROUND: u64 = 400_000;
const ROUND_PER_TERM: u64 = 400;

/// What one engine has found. As a tree, it reports that again.
#[derive(Default)]
pub(super) struct Findings {
    pub engine: &'static str,
    pub solutions: Vec<Vec<i64>>,
    /// Whether there are no more.
    pub is_exhausted: bool,
    pub halt: Option<Halt>,
    pub turns: usize,
    nodes: u64,
    failures: u64,
}

pub(super) struct Race<'a> {
    pub flat: &'a Flat,
    /// The matrix, if there is one. It has no helpers, so covers and solutions correspond.
    pub lowered: &'a dyn Fn() -> Option<&'a Lowered>,
    pub temper: Temper,
    pub wanted: usize,
    pub seed: u64,
}

/// The length of each round: it grows, so that an engine which starts afresh wastes little.
pub(super) fn rounds(flat: &Flat) -> impl Iterator<Item = u64> + use<> {
    let terms = flat.constraints.iter().map(|posted| posted.scope.len()).sum::<usize>()
        + 2 * flat.clauses.len();
    std::iter::successors(Some(FIRST_ROUND + ROUND_PER_TERM * terms as u64), |round| {
        Some(round.saturating_mul(2).min(1 << 50))
    })
}

impl Race<'_> {
    /// Gives `None` if nothing is settled when a round would be longer than `longest_round`.
    pub(super) fn run(&self, longest_round: u64, budget: &Budget) -> Option<Findings> {
        let mut all =
            ["dlx", "csp", "learn"].map(|engine| Findings { engine, ..Findings::default() });
        let mut meter = Meter::new(budget);
        let (winner, halt) = match self.take_turns(&mut all, longest_round, &mut meter) {
            Ok(winner) => (winner?, None),
            Err(halt) => {
                ((0..3).max_by_key(|&at| (all[at].solutions.len(), all[at].turns))?, Some(halt))
            }
        };
        let turns = all.iter().map(|findings| findings.turns).sum();
        Some(Findings {
            halt,
            turns,
            nodes: meter.nodes,
            failures: meter.failures,
            ..std::mem::take(&mut all[winner])
        })
    }

    fn take_turns(
        &self,
        all: &mut [Findings; 3],
        longest_round: u64,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Halt> {
        let (mut seeker, mut lister) = (None, None);
        meter.tick(1)?;
        for (number, round) in
            rounds(self.flat).take_while(|&round| round <= longest_round).enumerate()
        {
            for at in if self.temper.learning_leads() { [0, 2, 1] } else { [0, 1, 2] } {
                let (findings, work) = (&mut all[at], self.temper.shares(number, round)[at]);
                match at {
                    _ if work == 0 => continue,
                    0 => self.cover_turn(work, findings, meter)?,
                    1 => self.csp_turn(&mut seeker, work, findings, meter)?,
                    _ => self.learn_turn(
                        lister.get_or_insert_with(|| Lister::new(self.flat, &[])),
                        work,
                        findings,
                        meter,
                    )?,
                }
                if findings.is_exhausted || findings.solutions.len() >= self.wanted {
                    return Ok(Some(at));
                }
            }
        }
        Ok(None)
    }

    fn cover_turn(
        &self,
        work: u64,
        findings: &mut Findings,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Some(lowered) = (self.lowered)() else { return Ok(()) };
        findings.turns += 1;
        let settings = cover::Settings::new(cover::Purpose::First(self.wanted as u64), false);
        let Some(cover) = Cover::within(&lowered.matrix, settings, work, meter.budget())? else {
            return Ok(());
        };
        let outcome = cover.walker().list(0, meter, &mut |options| {
            lowered.assign(options, findings.solutions.push_mut(Vec::new()));
            if findings.solutions.len() < self.wanted { Ok(()) } else { Err(Halt::Enough) }
        });
        findings.is_exhausted = outcome.is_ok();
        if findings.solutions.len() < self.wanted { outcome } else { Ok(()) }
    }

    fn csp_turn<'a>(
        &'a self,
        seeker: &mut Option<Seeker<'a>>,
        work: u64,
        findings: &mut Findings,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        findings.turns += 1;
        let seeker = match seeker {
            Some(seeker) => seeker,
            empty => empty.insert(Seeker::new(self.flat, &[], self.seed, meter.budget())?),
        };
        let until = seeker.work() + work / Seeker::NANOSECONDS_PER_WORK;
        while findings.solutions.len() < self.wanted {
            match seeker.run(until.saturating_sub(seeker.work()), meter)? {
                Step::Solution => findings.solutions.push(seeker.solution().to_vec()),
                step => {
                    findings.is_exhausted = step == Step::Exhausted;
                    break;
                }
            }
        }
        Ok(())
    }

    fn learn_turn(
        &self,
        lister: &mut Lister,
        work: u64,
        findings: &mut Findings,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        findings.turns += 1;
        let until = lister.work() + work / LEARNING_NANOSECONDS;
        while findings.solutions.len() < self.wanted {
            match lister.next(until, meter)? {
                Outcome::Solved => {
                    findings.solutions.push(lister.assignment()[..self.flat.written].to_vec())
                }
                outcome => {
                    findings.is_exhausted = outcome == Outcome::Refuted;
                    break;
                }
            }
        }
        Ok(())
    }
}

/// About how long a unit of the learning engine's work takes.
pub(super) const LEARNING_NANOSECONDS: u64 = 10;

impl Tree for Findings {
    fn tasks(&self) -> usize {
        1
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Findings {
    fn list(&mut self, _: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        (meter.nodes, meter.failures) = (meter.nodes + self.nodes, meter.failures + self.failures);
        self.solutions.iter().try_for_each(|solution| found(solution))?;
        self.halt.map_or(Ok(()), Err)
    }
}
