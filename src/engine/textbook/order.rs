//! Which variable comes next, and in which order its values are tried.

use std::cmp::{Ordering, Reverse};

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Backtracker, Propagation, ValueOrder, VarOrder};
use crate::engine::{Halt, Meter};
use crate::model::{Role, Var};

impl Backtracker<'_> {
    pub(super) fn next_variable(&mut self, meter: &mut Meter) -> Result<Option<Var>, Halt> {
        let variables = &self.network.model.variables;
        let unset = |role: Role| {
            (0..variables.len())
                .filter(|&var| !self.is_set[var])
                .filter(move |&var| variables[var].role == role)
        };
        let Some(first) = unset(Role::Answer).chain(unset(Role::Helper)).next() else {
            return Ok(None);
        };
        if self.method.var_order == VarOrder::Input {
            return Ok(Some(Var(first as u32)));
        }
        let mut best: Option<(Var, u64, u64)> = None;
        for var in unset(variables[first].role).map(|var| Var(var as u32)).collect::<Vec<Var>>() {
            let size = match self.method.propagation {
                Propagation::None => self.agreeing(var, false, meter)?.len(),
                _ => self.sizes[var.index()],
            } as u64;
            let degree = self.degree(var);
            let is_better = |&(_, best_size, best_degree): &(Var, u64, u64)| match self.method.var_order {
                VarOrder::Wdeg if degree > 0 || best_degree > 0 => (size * best_degree).cmp(&(best_size * degree)),
                _ => (size, Reverse(degree)).cmp(&(best_size, Reverse(best_degree))),
            } == Ordering::Less;
            if best.as_ref().is_none_or(is_better) {
                best = Some((var, size, degree));
            }
        }
        Ok(best.map(|(var, ..)| var))
    }

    /// The number or the weight of its constraints with other unset variables, as the order asks.
    fn degree(&self, var: Var) -> u64 {
        let is_shared = |&&check: &&usize| {
            self.network.checks[check].vars.iter().any(|&other| other != var && !self.is_set(other))
        };
        let shared = self.network.checks_on[var.index()].iter().filter(is_shared);
        match self.method.var_order {
            VarOrder::MrvDegree => shared.count() as u64,
            VarOrder::Wdeg => shared.map(|&check| self.weights[check]).sum(),
            VarOrder::Input | VarOrder::Mrv => 0,
        }
    }

    /// The values to try, the first one last.
    pub(super) fn ordered_values(&mut self, var: Var, meter: &mut Meter) -> Result<Vec<i64>, Halt> {
        let mut codes = self.agreeing(var, true, meter)?;
        match self.method.value_order {
            ValueOrder::Ascending => codes.reverse(),
            ValueOrder::Descending => {}
            ValueOrder::Random => codes.shuffle(&mut self.random),
            ValueOrder::Lcv => {
                let costs = codes.iter().map(|&code| Ok((self.ruled_out(var, code, meter)?, code)));
                let mut costs = costs.collect::<Result<Vec<(usize, i64)>, Halt>>()?;
                costs.sort_unstable();
                codes = costs.into_iter().rev().map(|(_, code)| code).collect();
            }
        }
        Ok(codes)
    }

    /// How many values forward checking would remove if `var` had this code.
    fn ruled_out(&mut self, var: Var, code: i64, meter: &mut Meter) -> Result<usize, Halt> {
        (self.codes[var.index()], self.is_set[var.index()]) = (code, true);
        let mut lost: FxHashSet<(Var, i64)> = FxHashSet::default();
        for &check in &self.network.checks_on[var.index()] {
            if let [other] = self.open_variables(check)[..] {
                lost.extend(
                    self.unsupported(check, other, &[], meter)?
                        .into_iter()
                        .map(|code| (other, code)),
                );
            }
        }
        self.is_set[var.index()] = false;
        Ok(lost.len())
    }
}
