//! The value of every gate under the current assignment, and trial changes to it.
//!
//! A trial sets some variables, then works out just the gates that read something that changed,
//! level by level. It is then kept, or undone from a trail.

mod blame;

use super::circuit::{Circuit, Op, Reader, Term, indices};
use crate::engine::Halt;

/// How much the total violation of the rules and of the aims changed in a trial.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub rules: f64,
    pub aims: f64,
}

/// A scorer's place went from one value to another.
struct Rescoring {
    scorer: u32,
    place: u32,
    old: i64,
    new: i64,
}

pub(super) struct Valuation {
    circuit: Circuit,
    values: Vec<i64>,
    variables: usize,
    /// The most that a part of the objective may be.
    allowance: i64,
    aims: Vec<u32>,
    /// The rule and aim gates above zero, and by gate, where each is in that list.
    broken: Vec<u32>,
    place_in_broken: Vec<u32>,
    broken_rules: usize,
    /// Operands read or passed on: the measure of work.
    pub work: u64,

    /// By level, the gates to work out.
    waiting: Vec<Vec<u32>>,
    waiting_count: usize,
    /// By gate: `Some` while it waits, and for a sum, how much it will change by.
    pending: Vec<Option<i64>>,
    trail: Vec<(u32, i64)>,
    rescorings: Vec<Rescoring>,
    change: Change,
    scope: Vec<i64>,
}

impl Valuation {
    /// `choose` gives each variable in turn a value, and may ask whether one is sure to break a
    /// constraint, given those before it.
    pub(super) fn new(
        circuit: Circuit,
        variables: usize,
        mut choose: impl FnMut(usize, &dyn Fn(i64) -> bool) -> Result<i64, Halt>,
    ) -> Result<Self, Halt> {
        let gates = circuit.gates.len();
        let levels = circuit.gates.iter().map(|gate| gate.level as usize + 1).max().unwrap_or(0);
        let mut state = Self {
            circuit,
            values: vec![0; gates],
            variables,
            allowance: i64::MAX,
            aims: Vec::new(),
            broken: Vec::new(),
            place_in_broken: vec![0; gates],
            broken_rules: 0,
            work: 0,
            waiting: vec![Vec::new(); levels],
            waiting_count: 0,
            pending: vec![None; gates],
            trail: Vec::new(),
            rescorings: Vec::new(),
            change: Change::default(),
            scope: Vec::new(),
        };
        let mut scored = Vec::new();
        for var in 0..variables {
            let circuit = &mut state.circuit;
            let readers = &circuit.readers[indices(&circuit.gates[var].readers)];
            scored.clear();
            scored.extend(readers.iter().filter_map(|&reader| scored_place(circuit, reader)));
            let value = choose(var, &|value| {
                scored.iter().any(|&(scorer, place, term)| {
                    circuit.scorers[scorer].would_break(place, term.at(value))
                })
            })?;
            scored.iter().for_each(|&(scorer, place, term)| {
                circuit.scorers[scorer].add(place, term.at(value))
            });
            state.values[var] = value;
        }
        (variables..gates).for_each(|gate| state.start_gate(gate as u32));
        state.keep();
        Ok(state)
    }

    fn start_gate(&mut self, index: u32) {
        let circuit = &mut self.circuit;
        let gate = &circuit.gates[index as usize];
        match gate.op {
            Op::Variable => return,
            Op::Rule { .. } | Op::Aim => {
                self.aims.extend(matches!(gate.op, Op::Aim).then_some(index));
                return self.regrade(index);
            }
            Op::Scored(scorer) => {
                for (place, term) in circuit.operands[indices(&gate.operands)].iter().enumerate() {
                    if term.is_constant() || term.gate as usize >= self.variables {
                        circuit.scorers[scorer as usize]
                            .add(place, term.at(self.values[term.gate as usize]));
                    }
                }
            }
            _ => {}
        }
        self.values[index as usize] = circuit.evaluate(index, &self.values, &mut self.scope);
    }

    pub(super) fn assignment(&self) -> &[i64] {
        &self.values[..self.variables]
    }

    /// Whether every rule holds, and the objective is within its allowance.
    pub(super) fn is_solved(&self) -> bool {
        self.broken.is_empty()
    }

    pub(super) fn broken_count(&self) -> usize {
        self.broken_rules
    }

    pub(super) fn breaks_a_rule(&self) -> bool {
        self.broken_rules > 0
    }

    /// The greatest part of the objective, if there is one.
    pub(super) fn objective(&self) -> Option<i64> {
        self.aims.iter().map(|&aim| self.first_operand(aim)).max()
    }

    pub(super) fn allow(&mut self, allowance: i64) {
        self.allowance = allowance;
        (0..self.aims.len()).for_each(|at| self.regrade(self.aims[at]));
        self.work += self.aims.len() as u64;
        self.keep();
    }

    /// Makes each rule that is now broken count twice as much as before.
    pub(super) fn stress_broken_rules(&mut self) {
        for &gate in &self.broken {
            if let Op::Rule { weight } = &mut self.circuit.gates[gate as usize].op {
                *weight *= 2.0;
            }
        }
    }

    /// Makes a trial of these new values. [`Self::keep`] or [`Self::undo`] must follow.
    pub(super) fn try_values(&mut self, values: &[(u32, i64)]) -> Change {
        self.change = Change::default();
        for &(var, value) in values {
            self.set(var, value);
        }
        let mut level = 1;
        while self.waiting_count > 0 {
            while let Some(index) = self.waiting[level].pop() {
                self.waiting_count -= 1;
                let gate = &self.circuit.gates[index as usize];
                let value = match (self.pending[index as usize].take(), &gate.op) {
                    (Some(change), Op::Sum) => self.values[index as usize].wrapping_add(change),
                    _ => {
                        self.work += self.circuit.work_of(gate);
                        self.circuit.evaluate(index, &self.values, &mut self.scope)
                    }
                };
                self.set(index, value);
            }
            level += 1;
        }
        self.work += level as u64;
        self.change
    }

    pub(super) fn keep(&mut self) {
        self.rescorings.clear();
        for (gate, old) in self.trail.drain(..) {
            let op = &self.circuit.gates[gate as usize].op;
            let is_broken = self.values[gate as usize] > 0;
            if !matches!(op, Op::Rule { .. } | Op::Aim) || is_broken == (old > 0) {
                continue;
            }
            let is_rule = usize::from(matches!(op, Op::Rule { .. }));
            if is_broken {
                self.place_in_broken[gate as usize] = self.broken.len() as u32;
                self.broken.push(gate);
                self.broken_rules += is_rule;
            } else {
                let place = self.place_in_broken[gate as usize];
                self.place_in_broken[self.broken[self.broken.len() - 1] as usize] = place;
                self.broken.swap_remove(place as usize);
                self.broken_rules -= is_rule;
            }
        }
    }

    pub(super) fn undo(&mut self) {
        self.trail.drain(..).for_each(|(gate, old)| self.values[gate as usize] = old);
        for Rescoring { scorer, place, old, new } in self.rescorings.drain(..).rev() {
            let scorer = &mut self.circuit.scorers[scorer as usize];
            scorer.remove(place as usize, new);
            scorer.add(place as usize, old);
        }
    }

    /// Gives a gate its value for this trial, and tells its readers.
    #[inline(always)]
    fn set(&mut self, index: u32, new: i64) {
        let old = std::mem::replace(&mut self.values[index as usize], new);
        if old == new {
            return;
        }
        self.trail.push((index, old));
        let readers = indices(&self.circuit.gates[index as usize].readers);
        self.work += readers.len() as u64;
        for at in readers {
            let reader = self.circuit.readers[at];
            let (gate, term) = (
                &self.circuit.gates[reader.gate as usize],
                self.circuit.operands[reader.operand as usize],
            );
            let (old, new) = (term.at(old), term.at(new));
            let current = self.values[reader.gate as usize];
            match gate.op {
                Op::Rule { .. } | Op::Aim => {
                    self.regrade(reader.gate);
                    continue;
                }
                Op::Min if old.min(new) > current => continue,
                Op::Max if old.max(new) < current => continue,
                Op::Scored(scorer) => {
                    let place = reader.operand - gate.operands.start;
                    self.rescorings.push(Rescoring { scorer, place, old, new });
                    let scorer = &mut self.circuit.scorers[scorer as usize];
                    scorer.remove(place as usize, old);
                    scorer.add(place as usize, new);
                }
                _ => {}
            }
            let change = self.pending[reader.gate as usize].get_or_insert_with(|| {
                self.waiting[gate.level as usize].push(reader.gate);
                self.waiting_count += 1;
                0
            });
            *change = change.wrapping_add(new.wrapping_sub(old));
        }
    }

    #[inline(always)]
    fn regrade(&mut self, index: u32) {
        let grade = self.first_operand(index);
        let (allowance, weight, total) = match self.circuit.gates[index as usize].op {
            Op::Rule { weight } => (0, weight, &mut self.change.rules),
            _ => (self.allowance, 1.0, &mut self.change.aims),
        };
        let new = grade.saturating_sub(allowance).max(0);
        let old = std::mem::replace(&mut self.values[index as usize], new);
        if old != new {
            *total += weight * (new - old) as f64;
            self.trail.push((index, old));
        }
    }

    #[inline]
    fn first_operand(&self, gate: u32) -> i64 {
        let term = self.circuit.operands[self.circuit.gates[gate as usize].operands.start as usize];
        term.at(self.values[term.gate as usize])
    }
}

/// The scorer, the place and the term by which a scored gate reads.
fn scored_place(circuit: &Circuit, reader: Reader) -> Option<(usize, usize, Term)> {
    let gate = &circuit.gates[reader.gate as usize];
    let Op::Scored(scorer) = gate.op else { return None };
    let place = (reader.operand - gate.operands.start) as usize;
    Some((scorer as usize, place, circuit.operands[reader.operand as usize]))
}
