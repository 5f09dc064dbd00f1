//! A Boolean circuit over the literals. Making a gate that it has already gives the same gate.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A gate's number. Its inputs have lower ones, and the literals are the first.
pub(super) type Gate = u32;

/// What a gate costs, and each of its inputs, in steps of work. These bound the memory too.
const GATE_COST: u64 = 200;
const INPUT_COST: u64 = 40;

/// What a gate does with its inputs, whose order never matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// With no inputs it is true.
    And,
    /// With no inputs it is false.
    Or,
    Not,
    /// This number for each input that is true.
    Weight(i128),
    /// Its weights added up, or multiplied together.
    Sum,
    Product,
    /// Whether its input lies between these, both included.
    Within(i128, i128),
    /// A place in a scope, which has a value if its input is true.
    Place(usize),
    /// The places that may have one value. It has no number where only equality matters.
    Value(Option<i128>),
    /// Whether the constraint with this number holds for those values.
    Call(usize),
    /// The parts of a network, and the shapes that they may be asked to make.
    Node,
    Edge,
    Port,
    Direction,
    Start,
    ConnectedNodes,
    ConnectedEdges,
    SingleLoop,
    Tour,
    Board,
    Region,
}

#[derive(PartialEq, Eq, Hash)]
struct Record {
    kind: u32,
    /// Not 0 for a gate that must stay apart from all like it.
    serial: u32,
    inputs: SmallVec<[Gate; 4]>,
}

pub(super) struct Gates {
    literals: u32,
    kinds: IndexSet<Kind, FxBuildHasher>,
    gates: IndexSet<Record, FxBuildHasher>,
    /// The gates that must be false, and those that must be true.
    pub asked: [IndexSet<Gate, FxBuildHasher>; 2],
    cost: u64,
}

impl Gates {
    pub(super) fn new(literals: usize) -> Self {
        let (kinds, gates, asked) = Default::default();
        let mut circuit = Self { literals: literals as u32, kinds, gates, asked, cost: 0 };
        circuit.gate(Kind::Or, []);
        circuit.gate(Kind::And, []);
        circuit
    }

    pub(super) fn constant(&self, truth: bool) -> Gate {
        self.literals + u32::from(truth)
    }

    /// The literals and the gates.
    pub(super) fn len(&self) -> usize {
        self.literals as usize + self.gates.len()
    }

    pub(super) fn is_literal(&self, gate: Gate) -> bool {
        gate < self.literals
    }

    /// A literal has no kind and no inputs.
    pub(super) fn parts(&self, gate: Gate) -> (Option<Kind>, &[Gate]) {
        let record = gate.checked_sub(self.literals).map(|at| &self.gates[at as usize]);
        record.map_or((None, &[]), |it| (Some(self.kinds[it.kind as usize]), &it.inputs))
    }

    /// The work done since it was last asked.
    pub(super) fn take_cost(&mut self) -> u64 {
        std::mem::take(&mut self.cost)
    }

    /// The literals that must be false, in increasing order.
    pub(super) fn forbidden_literals(&self) -> Vec<Gate> {
        let mut dead: Vec<Gate> =
            self.asked[0].iter().copied().filter(|&g| self.is_literal(g)).collect();
        dead.sort_unstable();
        dead
    }

    pub(super) fn gate(&mut self, kind: Kind, inputs: impl IntoIterator<Item = Gate>) -> Gate {
        self.add(kind, 0, sorted(inputs))
    }

    /// A gate of its own, even if another has the same inputs.
    pub(super) fn fresh(&mut self, kind: Kind, inputs: impl IntoIterator<Item = Gate>) -> Gate {
        self.add(kind, self.gates.len() as u32, sorted(inputs))
    }

    fn add(&mut self, kind: Kind, serial: u32, inputs: SmallVec<[Gate; 4]>) -> Gate {
        self.cost += GATE_COST + INPUT_COST * inputs.len() as u64;
        let kind = self.kinds.insert_full(kind).0 as u32;
        self.literals + self.gates.insert_full(Record { kind, serial, inputs }).0 as u32
    }

    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Gate>) -> Gate {
        self.junction(true, inputs)
    }

    pub(super) fn or(&mut self, inputs: impl IntoIterator<Item = Gate>) -> Gate {
        self.junction(false, inputs)
    }

    fn junction(&mut self, is_and: bool, inputs: impl IntoIterator<Item = Gate>) -> Gate {
        let (neutral, deciding) = (self.constant(is_and), self.constant(!is_and));
        let inputs = sorted(inputs.into_iter().filter(|&input| input != neutral));
        match inputs[..] {
            _ if inputs.contains(&deciding) => deciding,
            [only] => only,
            _ => self.add(if is_and { Kind::And } else { Kind::Or }, 0, inputs),
        }
    }

    pub(super) fn not(&mut self, gate: Gate) -> Gate {
        match self.parts(gate) {
            (Some(Kind::Not), &[inner]) => inner,
            (Some(kind @ (Kind::And | Kind::Or)), []) => self.constant(kind == Kind::Or),
            _ => self.gate(Kind::Not, [gate]),
        }
    }

    /// A sum or a product of weights, each of which counts if its gate is true. The gates differ.
    pub(super) fn weighted(&mut self, kind: Kind, weights: &[(Gate, i128)]) -> Gate {
        let mut weights = weights.to_vec();
        weights.sort_unstable_by_key(|&(_, weight)| weight);
        let alike = weights.chunk_by(|a, b| a.1 == b.1);
        let inputs: Vec<Gate> =
            alike.map(|all| self.gate(Kind::Weight(all[0].1), all.iter().map(|it| it.0))).collect();
        self.gate(kind, inputs)
    }
}

fn sorted(gates: impl IntoIterator<Item = Gate>) -> SmallVec<[Gate; 4]> {
    let mut gates: SmallVec<[Gate; 4]> = gates.into_iter().collect();
    gates.sort_unstable();
    gates.dedup();
    gates
}
