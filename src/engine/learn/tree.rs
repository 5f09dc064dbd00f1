//! The engine as a [`Tree`].

use super::search::lower_half;
use super::{Lister, Session};
use crate::engine::cut::{Split, cut};
use crate::engine::{Budget, Count, Found, Halt, Meter, Reached, Tree, Walker};
use crate::model::{Fact, Flat, FlatRole, Snapshot};

/// Tasks share nothing that they learn, so a search is cut only if solutions come easily: this many
/// within this much work.
const MANY_SOLUTIONS: usize = 1000;
const TRIAL_WORK: u64 = 1 << 21;
const TASKS: usize = 64;

/// The solutions of a flat model in which some clues hold, as codes for the written variables.
pub(crate) struct Learn<'a> {
    flat: &'a Flat,
    /// For each task, the clues and the facts that mark out its part.
    parts: Vec<Vec<Fact>>,
}

impl<'a> Learn<'a> {
    /// A tree of one task, which suits the search for a few solutions.
    pub(crate) fn new(flat: &'a Flat, clues: &[Fact]) -> Self {
        Self { flat, parts: vec![clues.to_vec()] }
    }

    /// A tree for going through all solutions. If they are many, it has many tasks.
    pub(crate) fn for_all(flat: &'a Flat, clues: &[Fact], budget: &Budget) -> Result<Self, Halt> {
        // The trial's nodes are no part of the search, so only the clock may stop it.
        let trial = budget.with_max_nodes(None);
        let (mut lister, meter) = (Lister::new(flat, clues), &mut Meter::new(&trial));
        for _ in 0..MANY_SOLUTIONS {
            if lister.next(TRIAL_WORK, meter)? != Reached::Solution {
                return Ok(Self::new(flat, clues));
            }
        }
        let mut session = Session::new(flat, clues);
        let parts = cut(vec![Vec::new()], TASKS, |part: &Vec<Fact>, size| {
            let Some(left) = session.propagate(part, meter)? else {
                return Ok(Split::Parts(vec![]));
            };
            let mut answers = flat.vars().filter(|&var| flat.role(var) == FlatRole::Answer);
            let Some(var) = answers.find(|&var| left.value(var).is_none()) else {
                return Ok(Split::Whole);
            };
            let half = lower_half(&left, var);
            Ok(Split::Parts(
                [half, !half].map(|half| ([&part[..], &[half]].concat(), size - 1)).into(),
            ))
        });
        match parts {
            Err(Halt::GaveUp) => Ok(Self::new(flat, clues)),
            parts => {
                Ok(Self { flat, parts: parts?.iter().map(|part| [clues, part].concat()).collect() })
            }
        }
    }

    fn visit(
        &self,
        task: usize,
        meter: &mut Meter,
        mut at_solution: impl FnMut(&mut Lister) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut lister = Lister::new(self.flat, &self.parts[task]);
        while lister.next(u64::MAX, meter)? == Reached::Solution {
            at_solution(&mut lister)?;
            meter.tick(1)?;
        }
        Ok(())
    }
}

impl Tree for Learn<'_> {
    fn tasks(&self) -> usize {
        self.parts.len()
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Learn<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        self.visit(task, meter, |lister| found(&lister.assignment()[..self.flat.written]))
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions: u64 = 0;
        let outcome = self.visit(task, meter, |_| {
            solutions += 1;
            Ok(())
        });
        *total += solutions;
        outcome
    }
}
