//! Runs the tasks of a plan.

use super::explore::{Branch, Explorer, Run};
use super::frontier::Counter;
use super::links::Residual;
use super::plan::{Findings, Way};
use super::shape::explorer;
use super::{Cover, Purpose};
use crate::engine::{Count, Found, Halt, Meter, Walker};

const ONLY_COUNTS: &str = "a search that was planned for counting cannot list";

pub(super) fn new<'a>(cover: &'a Cover) -> Box<dyn Walker + 'a> {
    let rest = cover.plan.rest.as_ref();
    match &cover.plan.way {
        Way::Known(findings) => Box::new(Replay { cover, findings }),
        Way::Branches { tasks, weights } => {
            let matrix = rest.map_or(&*cover.matrix, |rest| &rest.matrix);
            let explorer = explorer(matrix, weights, cover.settings.tuned_level());
            Box::new(Branches { explorer, tasks, rest })
        }
        Way::FrontierSearch { search, .. } => Box::new(FrontierWalker(search.counter())),
    }
}

/// Puts the options that were chosen in the terms of the given matrix, in order.
pub(super) fn spell_out(chosen: &[u32], rest: Option<&Residual>, solution: &mut Vec<i64>) {
    solution.clear();
    match rest {
        Some(rest) => solution.extend(rest.whole_solution(chosen).map(i64::from)),
        None => solution.extend(chosen.iter().map(|&option| i64::from(option))),
    }
    solution.sort_unstable();
}

struct Replay<'a> {
    cover: &'a Cover<'a>,
    findings: &'a Findings,
}

impl Walker for Replay<'_> {
    fn list(&mut self, _task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let (Findings { solutions, nodes, failures, is_whole, .. }, mut solution) =
            (self.findings, Vec::new());
        assert_ne!(self.cover.settings.purpose, Purpose::Count, "{ONLY_COUNTS}");
        meter.nodes += nodes;
        meter.failures += failures;
        for chosen in solutions {
            spell_out(chosen, None, &mut solution);
            found(&solution)?;
        }
        if *is_whole {
            return Ok(());
        }
        // More are wanted than were foreseen. The same search finds the same ones first.
        let mut seen = 0;
        let mut visit = |chosen: &[u32]| {
            seen += 1;
            spell_out(chosen, None, &mut solution);
            if seen > solutions.len() { found(&solution) } else { Ok(()) }
        };
        let mut explorer = explorer(&self.cover.matrix, &[], self.cover.settings.tuned_level());
        explorer.search(&mut Run::new(meter, Some(&mut visit)))
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        if !self.findings.is_whole {
            return self.list(task, meter, &mut |_| {
                *total += 1_u32;
                Ok(())
            });
        }
        meter.nodes += self.findings.nodes;
        meter.failures += self.findings.failures;
        *total += &self.findings.count;
        Ok(())
    }
}

struct Branches<'a> {
    explorer: Box<dyn Explorer + 'a>,
    tasks: &'a [Branch],
    rest: Option<&'a Residual>,
}

impl Walker for Branches<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let Some(branch) = self.tasks.get(task) else { return Ok(()) };
        assert_eq!(branch.weight, 1, "{ONLY_COUNTS}");
        let (rest, mut solution) = (self.rest, Vec::new());
        let mut visit = |chosen: &[u32]| {
            spell_out(chosen, rest, &mut solution);
            found(&solution)
        };
        self.explorer.go_to(&branch.path);
        self.explorer.search(&mut Run::new(meter, Some(&mut visit)))
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let Some(branch) = self.tasks.get(task) else { return Ok(()) };
        let mut run = Run::new(meter, None);
        self.explorer.go_to(&branch.path);
        let outcome = self.explorer.search(&mut run);
        *total += Count::from(run.solutions) * branch.weight;
        outcome
    }
}

struct FrontierWalker<'a>(Box<Counter<'a>>);

impl Walker for FrontierWalker<'_> {
    fn list(&mut self, _task: usize, _meter: &mut Meter, _found: &mut Found) -> Result<(), Halt> {
        unreachable!("{ONLY_COUNTS}")
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        self.0(task, meter, total)
    }
}
