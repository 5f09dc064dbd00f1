//! Value propagation for any views: a value that one takes leaves the others.

use smallvec::SmallVec;

use crate::model::{Cell, Domains, Event, Narrowed, Propagator, Reason, Setup, View, ones};

pub(super) struct Values {
    scope: Vec<View>,
    /// A bit for each view whose value has left the others.
    done: Cell,
}

impl Values {
    pub(super) fn new(scope: &[View], setup: &mut Setup) -> Self {
        for (index, view) in scope.iter().enumerate() {
            setup.track(view, Event::Fixed, index as u32);
        }
        Self { scope: scope.to_vec(), done: setup.new_cells(vec![0; scope.len().div_ceil(64)]) }
    }
}

impl<D: Domains> Propagator<D> for Values {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        for &index in changed {
            let (view, cell) = (&self.scope[index as usize], self.done.at(index as usize / 64));
            let (done, bit) = (d.cell(cell), 1 << (index % 64));
            let Some(value) = view.value(d).filter(|_| done & bit == 0) else { continue };
            d.set_cell(cell, done | bit);
            // Those that are done have removed their own values from this one.
            for (word, others) in self.scope.chunks(64).enumerate() {
                let open = !d.cell(self.done.at(word)) & u64::MAX >> (64 - others.len());
                for other in ones(open) {
                    others[other].remove(d, value, |_, reason| reason.equal(view, value))?;
                }
            }
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let fixed = self.scope.iter().filter_map(|view| Some((view.value(d)?, view)));
        let mut fixed: SmallVec<[_; 16]> = fixed.collect();
        fixed.sort_by_key(|&(value, _)| value);
        let clash = fixed.windows(2).find(|pair| pair[0].0 == pair[1].0);
        clash.into_iter().flatten().for_each(|(value, view)| reason.equal(view, *value));
        clash.is_some()
    }
}
