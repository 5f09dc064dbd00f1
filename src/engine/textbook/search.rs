//! The search loop, and its state.

use rand::SeedableRng;

use super::network::{Network, Part};
use super::{Method, Target, Textbook};
use crate::engine::{Halt, Meter};
use crate::model::{Evaluation, Role, Sense, Var};

/// A check on two variables with at most this many pairs of values remembers its verdicts.
const MOST_REMEMBERED: usize = 1024;

/// The clock is read once in this many checks.
const CHECKS_BETWEEN_POLLS: u64 = 1 << 14;

/// A node of the tree, once it has been propagated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchNode {
    pub depth: usize,
    /// The assignment that made it; the root has none.
    pub choice: Option<(Var, i64)>,
    /// Whether propagation left some variable with no value.
    pub has_failed: bool,
    pub is_solution: bool,
}

/// A variable, and the values still to try for it.
struct Fork {
    var: Var,
    /// The next to try is last.
    untried: Vec<i64>,
    removed: usize,
}

pub(crate) struct Backtracker<'a> {
    pub(super) network: &'a Network<'a>,
    pub(super) method: Method,
    target: Target,
    /// The best objective so far.
    record: Option<i64>,
    pub(super) codes: Vec<i64>,
    pub(super) is_set: Vec<bool>,
    /// For each variable, its least code and whether each code from there is left.
    domains: Vec<(i64, Vec<bool>)>,
    pub(super) sizes: Vec<usize>,
    removed: Vec<(Var, i64)>,
    /// How many of them were removed above the current node.
    removed_above: usize,
    /// How often each check has failed, plus one.
    pub(super) weights: Vec<u64>,
    verdicts: Vec<Vec<Option<bool>>>,
    evaluation: Evaluation,
    checks_made: u64,
    pub(super) random: rand_pcg::Pcg64Mcg,
}

impl<'a> Backtracker<'a> {
    pub(super) fn new(textbook: &'a Textbook<'a>) -> Self {
        let network = &textbook.network;
        let domains = network
            .model
            .variables
            .iter()
            .map(|v| (v.domain.bounds().0, vec![true; v.domain.size() as usize]));
        let domains: Vec<(i64, Vec<bool>)> = domains.collect();
        Self {
            network,
            method: textbook.method,
            target: textbook.target,
            record: None,
            codes: domains.iter().map(|(least, _)| *least).collect(),
            is_set: vec![false; domains.len()],
            sizes: domains.iter().map(|(_, left)| left.len()).collect(),
            domains,
            removed: Vec::new(),
            removed_above: 0,
            weights: vec![1; network.checks.len()],
            verdicts: vec![Vec::new(); network.checks.len()],
            evaluation: Evaluation::default(),
            checks_made: 0,
            random: SeedableRng::seed_from_u64(textbook.seed),
        }
    }

    /// At a solution, a code for each variable.
    pub(crate) fn assignment(&self) -> &[i64] {
        &self.codes
    }

    /// The values that propagation removed at the current node.
    pub(crate) fn just_removed(&self) -> &[(Var, i64)] {
        &self.removed[self.removed_above..]
    }

    pub(crate) fn is_set(&self, var: Var) -> bool {
        self.is_set[var.index()]
    }

    /// The codes that a variable may still take.
    pub(crate) fn candidates(&self, var: Var) -> Vec<i64> {
        let (least, left) = &self.domains[var.index()];
        match self.is_set(var) {
            true => vec![self.codes[var.index()]],
            false => (0..left.len()).filter(|&at| left[at]).map(|at| least + at as i64).collect(),
        }
    }

    /// Walks the tree, and shows each node to `visit`.
    pub(crate) fn run(
        &mut self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&Self, SearchNode) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (mut forks, mut choice): (Vec<Fork>, _) = (Vec::new(), None);
        let model = self.network.model;
        loop {
            meter.tick(1)?;
            self.removed_above = self.removed.len();
            let has_failed = !self.propagate(choice.map(|(var, _)| var), meter)?;
            let next = if has_failed { None } else { self.next_variable(meter)? };
            let is_solution = !has_failed && next.is_none() && self.meets_target(meter)?;
            visit(self, SearchNode { depth: forks.len(), choice, has_failed, is_solution })?;
            if let Some(var) = next {
                forks.push(Fork {
                    var,
                    untried: self.ordered_values(var, meter)?,
                    removed: self.removed.len(),
                });
            }
            meter.failures += u64::from(
                !is_solution && next.and(forks.last()).is_none_or(|fork| fork.untried.is_empty()),
            );
            match (&model.objective, self.target) {
                _ if !is_solution => {}
                (Some(objective), Target::Improve) => {
                    self.record = Some(self.evaluation.value(objective.value))
                }
                // Other values of the helpers would give the same solution.
                _ => forks
                    .iter_mut()
                    .filter(|fork| model.variables[fork.var.index()].role == Role::Helper)
                    .for_each(|fork| fork.untried.clear()),
            }
            choice = loop {
                let Some(fork) = forks.last_mut() else { return Ok(()) };
                self.restore(fork.removed);
                let code = fork.untried.pop();
                self.is_set[fork.var.index()] = code.is_some();
                match code {
                    Some(code) => break Some((fork.var, code)),
                    None => drop(forks.pop()),
                }
            };
            choice.inspect(|&(var, code)| self.codes[var.index()] = code);
        }
    }

    /// The record may have moved since the objective's last variable was set.
    fn meets_target(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        if self.network.model.objective.is_none() {
            Ok(true)
        } else {
            self.holds(self.network.checks.len() - 1, meter)
        }
    }

    pub(super) fn remove(&mut self, var: Var, code: i64) {
        let (least, left) = &mut self.domains[var.index()];
        left[(code - *least) as usize] = false;
        self.sizes[var.index()] -= 1;
        self.removed.push((var, code));
    }

    fn restore(&mut self, removed: usize) {
        for (var, code) in self.removed.drain(removed..) {
            let (least, left) = &mut self.domains[var.index()];
            left[(code - *least) as usize] = true;
            self.sizes[var.index()] += 1;
        }
    }

    /// Whether a check holds for the codes that its variables have just now.
    pub(super) fn holds(&mut self, index: usize, meter: &mut Meter) -> Result<bool, Halt> {
        self.checks_made += 1;
        if self.checks_made.is_multiple_of(CHECKS_BETWEEN_POLLS) {
            meter.poll()?;
        }
        let (model, check) = (self.network.model, &self.network.checks[index]);
        let mut memo = None;
        if let (&[a, b], Part::Holds(_) | Part::Differ(..)) = (&check.vars[..], check.parts[0]) {
            let [a, b] = [a, b].map(|var| {
                (
                    self.codes[var.index()].abs_diff(self.domains[var.index()].0) as usize,
                    self.domains[var.index()].1.len(),
                )
            });
            if a.1 * b.1 <= MOST_REMEMBERED {
                self.verdicts[index].resize(a.1 * b.1, None);
                memo = Some(&mut self.verdicts[index][a.0 * b.1 + b.0]);
            }
        }
        if let Some(Some(verdict)) = memo {
            return Ok(*verdict);
        }
        self.evaluation.run_only(&model.exprs, &check.order, &self.codes);
        let value = |expr| self.evaluation.value(expr);
        let sense = model.objective.as_ref().map(|objective| objective.sense);
        let verdict = check.parts.iter().all(|&part| match (part, self.target, self.record) {
            (Part::Holds(condition), ..) => value(condition) != 0,
            (Part::Differ(a, b), ..) => value(a) != value(b),
            (Part::Objective(objective), Target::Equal(wanted), _) => value(objective) == wanted,
            (Part::Objective(_), _, None) => true,
            (Part::Objective(objective), _, Some(record)) if sense == Some(Sense::Minimize) => {
                value(objective) < record
            }
            (Part::Objective(objective), _, Some(record)) => value(objective) > record,
        });
        memo.into_iter().for_each(|memo| *memo = Some(verdict));
        Ok(verdict)
    }
}
