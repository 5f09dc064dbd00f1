//! Forward checking and arc consistency.

use std::collections::VecDeque;

use super::{Backtracker, Propagation};
use crate::engine::{Halt, Meter};
use crate::model::Var;

/// Arc consistency waits on a constraint of three or more open variables until they have at most
/// this many combinations.
const MOST_COMBINATIONS: usize = 100_000;

impl Backtracker<'_> {
    /// Narrows the domains after `set` got its value, or at the root. Says whether each keeps a value.
    pub(super) fn propagate(&mut self, set: Option<Var>, meter: &mut Meter) -> Result<bool, Halt> {
        let network = self.network;
        let mut queue: VecDeque<usize> = match (set, self.method.propagation) {
            (Some(_), Propagation::None) => return Ok(true),
            (Some(var), _) => network.checks_on[var.index()].iter().copied().collect(),
            (None, _) => (0..network.checks.len()).collect(),
        };
        let is_arc = self.method.propagation == Propagation::Arc;
        let mut is_queued = vec![false; if is_arc { network.checks.len() } else { 0 }];
        queue.iter().filter(|_| is_arc).for_each(|&check| is_queued[check] = true);
        while let Some(check) = queue.pop_front() {
            let open = self.open_variables(check);
            let is_due = match (self.method.propagation, open.len()) {
                (_, 0) if set.is_none() && !self.holds(check, meter)? => return Ok(false),
                (Propagation::None, _) => false,
                (Propagation::Forward, count) => count == 1,
                (Propagation::Arc, count) => {
                    is_queued[check] = false;
                    count <= 2
                        || open.iter().fold(1, |product: usize, var| {
                            product.saturating_mul(self.sizes[var.index()])
                        }) <= MOST_COMBINATIONS
                }
            };
            for &var in open.iter().filter(|_| is_due) {
                let unsupported = self.unsupported(check, var, &open, meter)?;
                unsupported.iter().for_each(|&code| self.remove(var, code));
                if self.sizes[var.index()] == 0 {
                    self.weights[check] += 1;
                    return Ok(false);
                }
                for &other in network.checks_on[var.index()]
                    .iter()
                    .filter(|_| is_arc && !unsupported.is_empty())
                {
                    if other != check && !std::mem::replace(&mut is_queued[other], true) {
                        queue.push_back(other);
                    }
                }
            }
        }
        Ok(true)
    }

    pub(super) fn open_variables(&self, check: usize) -> smallvec::SmallVec<[Var; 4]> {
        self.network.checks[check].vars.iter().copied().filter(|&var| !self.is_set(var)).collect()
    }

    /// The values of `var` with which no values of the check's other open variables satisfy it.
    pub(super) fn unsupported(
        &mut self,
        check: usize,
        var: Var,
        open: &[Var],
        meter: &mut Meter,
    ) -> Result<Vec<i64>, Halt> {
        let others: Vec<(Var, Vec<i64>)> = open
            .iter()
            .filter(|&&other| other != var)
            .map(|&other| (other, self.candidates(other)))
            .collect();
        let combinations: usize = others.iter().map(|(_, codes)| codes.len()).product();
        let mut unsupported = Vec::new();
        'values: for code in self.candidates(var) {
            self.codes[var.index()] = code;
            for mut number in 0..combinations {
                for (other, codes) in &others {
                    (self.codes[other.index()], number) =
                        (codes[number % codes.len()], number / codes.len());
                }
                if self.holds(check, meter)? {
                    continue 'values;
                }
            }
            unsupported.push(code);
        }
        Ok(unsupported)
    }

    /// The values of an unset variable that agree with the variables that are set. Each check that
    /// refuses one gains weight if `blames` is set.
    pub(super) fn agreeing(
        &mut self,
        var: Var,
        blames: bool,
        meter: &mut Meter,
    ) -> Result<Vec<i64>, Halt> {
        let mut codes = self.candidates(var);
        if self.method.propagation != Propagation::None {
            return Ok(codes);
        }
        let network = self.network;
        for &check in &network.checks_on[var.index()] {
            if network.checks[check].vars.iter().any(|&other| other != var && !self.is_set(other)) {
                continue;
            }
            let mut kept = 0;
            for at in 0..codes.len() {
                self.codes[var.index()] = codes[at];
                if self.holds(check, meter)? {
                    codes[kept] = codes[at];
                    kept += 1;
                }
            }
            self.weights[check] += u64::from(blames && kept == 0 && !codes.is_empty());
            codes.truncate(kept);
        }
        Ok(codes)
    }
}
