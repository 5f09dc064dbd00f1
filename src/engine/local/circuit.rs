//! The model's expressions as a circuit of gates, which knows what reads what.
//!
//! The first gates are the variables. Each later gate reads earlier ones through [`Term`]s, so an
//! expression such as `q + 3` or `not b` needs no gate of its own.

use std::ops::Range;
use std::sync::Arc;

use crate::model::{Arithmetic, Comparison, RegionSum, Scorer, SharedConstraint};

/// Reading so many operands in a row costs about as much as passing on one change.
const READS_IN_A_STEP: u64 = 2;

/// `scale` times a gate's value, plus `offset`. It may wrap on the way to a value that fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub gate: u32,
    pub scale: i64,
    pub offset: i64,
}

impl Term {
    pub(super) fn constant(value: i64) -> Self {
        Self { gate: 0, scale: 0, offset: value }
    }

    pub(super) fn of(gate: u32) -> Self {
        Self { gate, scale: 1, offset: 0 }
    }

    pub(super) fn is_constant(self) -> bool {
        self.scale == 0
    }

    pub(super) fn times(self, factor: i64) -> Self {
        Self {
            scale: self.scale.wrapping_mul(factor),
            offset: self.offset.wrapping_mul(factor),
            ..self
        }
    }

    pub(super) fn plus(self, offset: i64) -> Self {
        Self { offset: self.offset.wrapping_add(offset), ..self }
    }

    /// Its value when its gate has this one.
    #[inline]
    pub(super) fn at(self, value: i64) -> i64 {
        self.scale.wrapping_mul(value).wrapping_add(self.offset)
    }
}

pub(super) enum Op {
    Variable,
    Sum,
    Abs,
    Min,
    Max,
    Arithmetic(Arithmetic),
    Compare(Comparison),
    /// Its operand counts from 0.
    Lookup(Box<Arc<[i64]>>),
    /// The first operand, counting from 0, picks one of the others.
    Element,
    Holds(Box<SharedConstraint>),
    Region(Box<RegionSum>),
    /// The violation that the scorer with this index reports.
    Scored(u32),
    /// How far its operand is above zero: the violation of a rule. No gate reads it.
    Rule {
        weight: f64,
    },
    /// The same for how far a part of the objective is above its allowance.
    Aim,
}

pub(super) struct Gate {
    pub op: Op,
    /// More than that of each gate that it reads.
    pub level: u32,
    pub operands: Range<u32>,
    pub readers: Range<u32>,
}

/// A gate that reads another, and the index of the operand by which it does.
#[derive(Clone, Copy, Default)]
pub(super) struct Reader {
    pub gate: u32,
    pub operand: u32,
}

pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub operands: Vec<Term>,
    pub readers: Vec<Reader>,
    pub scorers: Vec<Box<dyn Scorer>>,
}

/// A range of indices as a slice takes it.
#[inline]
pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Circuit {
    pub(super) fn new(variables: usize) -> Self {
        let mut circuit = Self {
            gates: Vec::new(),
            operands: Vec::new(),
            readers: Vec::new(),
            scorers: Vec::new(),
        };
        // Constants name gate 0, so there is always one.
        for _ in 0..variables.max(1) {
            circuit.add(Op::Variable, &[]);
        }
        circuit
    }

    pub(super) fn add(&mut self, op: Op, operands: &[Term]) -> Term {
        let levels = operands.iter().map(|term| self.gates[term.gate as usize].level + 1);
        let level = levels.max().unwrap_or(0);
        let first = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.gates.push(Gate {
            op,
            level,
            operands: first..self.operands.len() as u32,
            readers: 0..0,
        });
        Term::of(self.gates.len() as u32 - 1)
    }

    /// Works out each gate's readers, once all gates are added.
    pub(super) fn connect(&mut self) {
        for term in self.operands.iter().filter(|term| !term.is_constant()) {
            self.gates[term.gate as usize].readers.end += 1;
        }
        let mut total = 0;
        for gate in &mut self.gates {
            let count = gate.readers.end;
            gate.readers = total..total;
            total += count;
        }
        self.readers = vec![Reader::default(); total as usize];
        for gate in 0..self.gates.len() as u32 {
            for operand in self.gates[gate as usize].operands.clone() {
                let term = self.operands[operand as usize];
                if !term.is_constant() {
                    let end = &mut self.gates[term.gate as usize].readers.end;
                    self.readers[*end as usize] = Reader { gate, operand };
                    *end += 1;
                }
            }
        }
    }

    /// How many operands [`Self::evaluate`] reads, if that can be more than a few.
    #[inline]
    pub(super) fn work_of(&self, gate: &Gate) -> u64 {
        match gate.op {
            Op::Scored(scorer) if self.scorers[scorer as usize].is_incremental() => 0,
            Op::Scored(_) | Op::Min | Op::Max | Op::Holds(_) | Op::Region(_) => {
                gate.operands.len() as u64 / READS_IN_A_STEP
            }
            _ => 0,
        }
    }

    /// A gate's value from its operands, or from its scorer. `scope` is working space.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, gate: u32, values: &[i64], scope: &mut Vec<i64>) -> i64 {
        let gate = &self.gates[gate as usize];
        let operands = &self.operands[indices(&gate.operands)];
        let value = |term: &Term| term.at(values[term.gate as usize]);
        let nth = |index: usize| value(&operands[index]);
        match &gate.op {
            Op::Variable | Op::Rule { .. } | Op::Aim => {
                unreachable!("these are set, not worked out")
            }
            Op::Sum => operands.iter().map(value).fold(0, i64::wrapping_add),
            Op::Abs => nth(0).wrapping_abs(),
            Op::Min => operands.iter().map(value).min().unwrap_or(0),
            Op::Max => operands.iter().map(value).max().unwrap_or(0),
            Op::Arithmetic(op) => op.apply(nth(0), nth(1)).unwrap_or(0),
            Op::Compare(comparison) => comparison.holds(nth(0), nth(1)).into(),
            Op::Lookup(table) => table[nth(0) as usize],
            Op::Element => nth(1 + nth(0) as usize),
            Op::Holds(constraint) => {
                scope.clear();
                scope.extend(operands.iter().map(value));
                constraint.holds(scope).into()
            }
            Op::Region(sum) => {
                let region = sum.board.region(sum.start, |cell| nth(cell as usize));
                region.iter().map(|&cell| sum.weights[cell as usize]).sum()
            }
            Op::Scored(scorer) => self.scorers[*scorer as usize].violation().into(),
        }
    }
}
