//! Picks a variable whose change may mend something.

use rand::RngExt;

use super::Valuation;
use crate::engine::local::Random;
use crate::engine::local::circuit::{Op, indices};

impl Valuation {
    /// A variable under a broken rule or aim, by a random walk down from it that follows the blame.
    pub(crate) fn culprit(&mut self, random: &mut Random) -> Option<usize> {
        let mut index = self.broken[random.random_range(0..self.broken.len())] as usize;
        while index >= self.variables {
            let gate = &self.circuit.gates[index];
            let operands = &self.circuit.operands[indices(&gate.operands)];
            let value = |at: usize| operands[at].at(self.values[operands[at].gate as usize]);
            let any = random.random_range(0..operands.len().max(1));
            let around = || (any..operands.len()).chain(0..any);
            let blamed = match gate.op {
                Op::Scored(scorer) => {
                    self.circuit.scorers[scorer as usize].culprit(random.random())
                }
                Op::Element => Some(if random.random() { 0 } else { 1 + value(0) as usize }),
                Op::Max if random.random() => around().find(|&at| value(at) == self.values[index]),
                Op::Sum if operands.len() > 2 && random.random() => {
                    around().find(|&at| value(at) != 0)
                }
                _ => None,
            };
            let mut choices = blamed.into_iter().chain(around()).map(|at| operands[at]);
            index = choices.find(|term| !term.is_constant())?.gate as usize;
            self.work += 1;
        }
        Some(index)
    }
}
