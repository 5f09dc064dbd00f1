//! How many conditions are true.

use super::linear::Linear;
use crate::model::{
    Boxed, Cell, Constraint, Domains, Fact, Form, Narrowed, Propagator, Reason, Setup, Snapshot,
    View,
};

/// From `least` to `most` of the scope are 1, and the others 0.
#[derive(Debug)]
pub(crate) struct Count {
    pub least: u32,
    pub most: u32,
}

impl Constraint for Count {
    fn holds(&self, values: &[i64]) -> bool {
        (self.least.into()..=self.most.into()).contains(&values.iter().sum::<i64>())
    }

    fn form(&self) -> Form<'_> {
        Form::Count { least: self.least, most: self.most }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let facts: Option<Vec<Fact>> = scope.iter().map(View::as_fact).collect();
        let (Some(facts), Some(most_false)) = (facts, (scope.len() as u32).checked_sub(self.least))
        else {
            let (least, most) = (self.least.into(), self.most.into());
            return Linear { scales: vec![1; scope.len()], least, most }.propagator(scope, setup);
        };
        let limits = [most_false, self.most];
        for (index, fact) in facts.iter().enumerate() {
            for side in (0..2).filter(|&side| (limits[side] as usize) < facts.len()) {
                setup.track_fact(fact.is(side == 1), (2 * index + side) as u32);
            }
        }
        let (counts, counted) =
            (setup.new_cells([0, 0]), setup.new_cells(vec![0; facts.len().div_ceil(64)]));
        Some(Box::new(Counting { facts, limits, counts, counted }))
    }
}

/// Side 0 limits how many facts are false, and side 1 how many are true.
struct Counting {
    facts: Vec<Fact>,
    limits: [u32; 2],
    counts: Cell,
    /// A bit for each fact that is in `counts`.
    counted: Cell,
}

impl Counting {
    fn on_side(&self, d: &impl Snapshot, side: usize) -> impl Iterator<Item = (usize, Fact)> {
        let facts = self.facts.iter().map(move |fact| fact.is(side == 1)).enumerate();
        facts.filter(|(_, fact)| d.is_true(*fact))
    }

    /// Fails if a side is over its limit, and otherwise puts every open fact on the other side.
    fn close<D: Domains>(&self, d: &mut D, side: usize) -> Narrowed {
        let mut room = self.limits[side];
        for (index, fact) in self.facts.iter().enumerate() {
            let is_counted = d.cell(self.counted.at(index / 64)) >> (index % 64) & 1 == 1;
            if is_counted && room > 0 && d.is_true(fact.is(side == 1)) {
                room -= 1;
            } else {
                d.post_lazily(fact.is(side == 0), (2 * index + side) as u32)?;
            }
        }
        Ok(())
    }
}

impl<D: Domains> Propagator<D> for Counting {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        for &tag in changed {
            let (index, side) = (tag as usize / 2, tag as usize % 2);
            let (cell, bit) = (self.counted.at(index / 64), 1 << (index % 64));
            if self.limits[side] == 0 {
                d.post(self.facts[index].is(side == 0), |_, _| {})?;
            } else if d.cell(cell) & bit == 0 && d.is_true(self.facts[index].is(side == 1)) {
                d.set_cell(cell, d.cell(cell) | bit);
                let count = d.cell(self.counts.at(side)) + 1;
                d.set_cell(self.counts.at(side), count);
                if count == u64::from(self.limits[side]) {
                    self.close(d, side)?;
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let (index, side) = (token as usize / 2, token as usize % 2);
        let others = self.on_side(then, side).filter(|(other, _)| *other != index);
        reason.extend(others.map(|(_, fact)| fact).take(self.limits[side] as usize));
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let is_over = |&side: &usize| self.on_side(d, side).count() > self.limits[side] as usize;
        let Some(side) = (0..2).find(is_over) else { return false };
        reason.extend(
            self.on_side(d, side).map(|(_, fact)| fact).take(self.limits[side] as usize + 1),
        );
        true
    }
}
