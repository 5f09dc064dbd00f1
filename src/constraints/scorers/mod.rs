//! The scorers that tell local search how far a constraint is from holding.

mod crowding;
mod cycles;
mod overlap;

pub(super) use crowding::Crowding;
pub(super) use cycles::Cycles;
pub(super) use overlap::Overlap;

/// A set of indices that holds all those at fault, and may keep others until it meets them.
struct Suspects {
    list: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Suspects {
    fn new(indices: usize) -> Self {
        Self { list: Vec::new(), is_listed: vec![false; indices] }
    }

    fn add(&mut self, index: u32) {
        if !std::mem::replace(&mut self.is_listed[index as usize], true) {
            self.list.push(index);
        }
    }

    fn pick(&mut self, random: u32, is_at_fault: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let at = (random as usize).checked_rem(self.list.len())?;
            let index = self.list[at] as usize;
            if is_at_fault(index) {
                return Some(index);
            }
            self.list.swap_remove(at);
            self.is_listed[index] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use crate::base::Value;
    use crate::constraints::all_different::AllDifferent;
    use crate::constraints::circuit::OneCycle;
    use crate::constraints::exact_cover::ExactCover;
    use crate::model::Constraint;

    /// Changes one place at a time, and expects a violation just when `holds` is false.
    fn walk(constraint: &dyn Constraint, places: usize, values: &[i64]) {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(0);
        let mut scorer =
            constraint.scorer(&vec![(values[0], values[values.len() - 1]); places]).unwrap();
        let mut scope = vec![values[0]; places];
        (0..places).for_each(|place| scorer.add(place, values[0]));
        let mut times_held = 0;
        for _ in 0..5_000 {
            let place = random.random_range(0..places);
            scorer.remove(place, scope[place]);
            scope[place] = values[random.random_range(0..values.len())];
            scorer.add(place, scope[place]);
            assert_eq!(scorer.violation() == 0, constraint.holds(&scope), "{scope:?}");
            assert!(scorer.culprit(random.random()).is_none_or(|place| place < places));
            times_held += usize::from(constraint.holds(&scope));
        }
        assert!(times_held > 0);
    }

    #[test]
    fn each_scorer_agrees_with_its_constraint() {
        walk(&AllDifferent, 4, &[-1, 0, 1, 2, 3]);
        walk(&AllDifferent, 3, &[i64::MIN, 0, 7, i64::MAX]);
        walk(&OneCycle, 1, &[0, 1]);
        walk(&OneCycle, 4, &[-1, 0, 1, 2, 3, 4]);
        let part = |items: &[u32]| vec![Some(Box::default()), Some(items.into()), None];
        let parts = vec![part(&[0, 1]), part(&[2]), part(&[1, 2]), part(&[0])];
        walk(&ExactCover { items: (0..3_i64).map(Value::from).collect(), parts }, 4, &[0, 1, 2, 3]);
    }
}
