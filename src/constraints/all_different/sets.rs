//! Propagation on sets of at most 64 values: taken values, values with one place left, and too few
//! values. Thoroughly, it goes on to Hall sets.

use super::matching::Matching;
use crate::constraints::bit_coding::BitCoding;
use crate::model::{
    Cell, Domains, Event, Fail, Narrowed, Priority, Propagator, Reason, Setup, View, ones,
};

pub(super) struct Sets {
    coding: BitCoding,
    sets: [u64; 64],
    /// The views whose value has not yet left the others, and then the values that have.
    cells: Cell,
    /// Whether there are about as few values as views, so that counting values can tell something.
    is_tight: bool,
    matching: Option<Box<Matching>>,
}

impl Sets {
    /// There are at most 64 views.
    pub(super) fn new(coding: BitCoding, scope: &[View], setup: &mut Setup) -> Self {
        let all = coding.lenses.iter().fold(0, |all, lens| all | lens.root);
        let is_tight = all.count_ones() as usize <= scope.len() + 1 || setup.is_thorough;
        setup.watch_all(scope, if is_tight { Event::Any } else { Event::Fixed });
        setup.priority = if setup.is_thorough { Priority::Medium } else { Priority::Cheap };
        setup.cost *= if setup.is_thorough { 4 } else { 1 }
            + u32::from(scope.iter().any(|view| matches!(view, View::Table { .. }))) * 2;
        let mut vars: Vec<_> = scope.iter().filter_map(View::var).collect();
        vars.sort_unstable();
        setup.is_idempotent = vars.windows(2).all(|pair| pair[0] != pair[1]);
        Self {
            coding,
            sets: [0; 64],
            cells: setup.new_cells([u64::MAX >> (64 - scope.len()), 0]),
            is_tight,
            matching: setup.is_thorough.then(Box::default),
        }
    }

    /// Adds that some view other than `except` has the value `bit`.
    fn explain_taken<D: Domains>(&self, d: &D, bit: usize, except: usize, reason: &mut Reason) {
        let mut others = self.coding.lenses.iter().enumerate().filter(|(at, _)| *at != except);
        if let Some((_, owner)) = others.find(|(_, lens)| lens.get(d) == 1 << bit) {
            reason.equal(&owner.view, self.coding.values[bit]);
        }
    }

    /// Adds that these views have only these values.
    fn explain_within(&self, views: u64, values: u64, reason: &mut Reason) {
        ones(views).for_each(|view| self.coding.explain_absent(view, !values, reason));
    }

    /// Removes taken values until no more views become fixed. Leaves the open views' sets in `sets`.
    #[inline(always)]
    fn remove_taken<D: Domains>(&mut self, d: &mut D, open: &mut u64, taken: &mut u64) -> Narrowed {
        let mut unsettled = *open;
        while unsettled != 0 {
            let views = std::mem::take(&mut unsettled);
            for view in ones(views) {
                let lens = &self.coding.lenses[view];
                let mut set = lens.get(d);
                if set & *taken != 0 {
                    lens.remove(d, set & *taken, |d, bit, r| self.explain_taken(d, bit, view, r))?;
                    set &= !*taken;
                }
                self.sets[view % 64] = set;
                if set & set.wrapping_sub(1) == 0 {
                    *taken |= set;
                    *open &= !(1 << view);
                    // Later views of this pass are still to come.
                    unsettled = *open & !(views & !1 << view);
                }
            }
        }
        Ok(())
    }

    /// Gives each value that must be used to the only view that has it. Says whether any was.
    #[inline(always)]
    fn place_values<D: Domains>(&self, d: &mut D, open: u64, taken: u64) -> Result<bool, Fail> {
        let (mut once, mut twice, mut views) = (0, 0, 0);
        for view in ones(open) {
            twice |= once & self.sets[view % 64];
            once |= self.sets[view % 64];
            views += 1;
        }
        let everyone = u64::MAX >> (64 - self.coding.lenses.len());
        if once.count_ones() < views {
            return Err(d.fail(|_, reason| self.explain_within(everyone, once | taken, reason)));
        }
        let lone = once & !twice;
        if lone == 0 || once.count_ones() > views {
            return Ok(false);
        }
        for view in ones(open).filter(|view| self.sets[view % 64] & lone != 0) {
            let own = self.sets[view % 64] & lone;
            let own = own & own.wrapping_neg();
            self.coding.lenses[view].remove(d, !own, |_, _, reason| {
                self.explain_within(everyone & !(1 << view), (once | taken) & !own, reason);
                self.explain_within(1 << view, once | taken, reason);
            })?;
        }
        Ok(true)
    }

    /// Keeps the values of each Hall set for its own views. Says whether any view became fixed.
    fn reserve_for_hall_sets<D: Domains>(&mut self, d: &mut D, open: u64) -> Result<bool, Fail> {
        let Some(matching) = &mut self.matching else { return Ok(false) };
        if let Err((views, values)) = matching.complete(&self.sets, open) {
            return Err(d.fail(|_, reason| self.explain_within(views, values, reason)));
        }
        let Some(matching) = &self.matching else { return Ok(false) };
        let mut has_fixed = false;
        matching.each_hall_set(&self.sets, open, |views, values| {
            for view in ones(open & !views).filter(|view| self.sets[view % 64] & values != 0) {
                let lens = &self.coding.lenses[view];
                lens.remove(d, values, |_, _, reason| self.explain_within(views, values, reason))?;
                has_fixed |= lens.get(d).is_power_of_two();
            }
            Ok(())
        })?;
        Ok(has_fixed)
    }
}

impl<D: Domains> Propagator<D> for Sets {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (mut open, mut taken) = (d.cell(self.cells), d.cell(self.cells.at(1)));
        let was_open = open;
        loop {
            self.remove_taken(d, &mut open, &mut taken)?;
            if !self.is_tight
                || !(self.place_values(d, open, taken)? || self.reserve_for_hall_sets(d, open)?)
            {
                break;
            }
        }
        if open != was_open {
            d.set_cell(self.cells, open);
            d.set_cell(self.cells.at(1), taken);
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let mut taken = 0;
        for (view, lens) in self.coding.lenses.iter().enumerate() {
            let set = lens.get(d);
            if set.is_power_of_two() {
                if taken & set != 0 {
                    self.explain_taken(d, set.ilog2() as usize, view, reason);
                    self.explain_within(1 << view, set, reason);
                    return true;
                }
                taken |= set;
            }
        }
        false
    }
}
