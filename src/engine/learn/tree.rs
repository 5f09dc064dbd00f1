//! The engine as a [`Tree`].

use super::{Lister, Outcome};
use crate::engine::{Count, Found, Halt, Meter, Tree, Walker};
use crate::model::{Fact, Flat};

/// The solutions of a flat model in which some clues hold, as codes for the written variables.
pub struct Learn<'a> {
    flat: &'a Flat,
    clues: Vec<Fact>,
}

impl<'a> Learn<'a> {
    pub fn new(flat: &'a Flat, clues: &[Fact]) -> Self {
        Self { flat, clues: clues.to_vec() }
    }

    fn visit(
        &self,
        meter: &mut Meter,
        mut at_solution: impl FnMut(&mut Lister) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut lister = Lister::new(self.flat, &self.clues);
        while lister.next(u64::MAX, meter)? == Outcome::Solved {
            at_solution(&mut lister)?;
            meter.tick(1)?;
        }
        Ok(())
    }
}

impl Tree for Learn<'_> {
    fn tasks(&self) -> usize {
        1
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Learn<'_> {
    fn list(&mut self, _: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        self.visit(meter, |lister| found(&lister.assignment()[..self.flat.written]))
    }

    fn count(&mut self, _: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions: u64 = 0;
        let outcome = self.visit(meter, |_| {
            solutions += 1;
            Ok(())
        });
        *total += solutions;
        outcome
    }
}
