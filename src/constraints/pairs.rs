//! Any relation between two variables of at most 64 codes each, as a matrix of bits.

use crate::model::{
    Boxed, Constraint, Domains, Event, Fact, Form, Narrowed, Propagator, Reason, Setup, Snapshot,
    Var, View, ones,
};

/// `partners[side][i]` has bit `j` if `first[side] + i` goes with `first[1 - side] + j`.
#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    first: [i64; 2],
    partners: [Vec<u64>; 2],
}

impl Pairs {
    /// `rows` are the partners of each code of the first variable.
    pub(crate) fn new(first: [i64; 2], rows: Vec<u64>) -> Self {
        let mut columns =
            vec![0; 64 - rows.iter().fold(0, |all, row| all | row).leading_zeros() as usize];
        for (a, &row) in rows.iter().enumerate() {
            ones(row).for_each(|b| columns[b] |= 1 << a);
        }
        Self { first, partners: [rows, columns] }
    }

    #[inline]
    fn partners(&self, side: usize, at: usize) -> u64 {
        self.partners[side].get(at).copied().unwrap_or(0)
    }
}

impl Constraint for Pairs {
    fn holds(&self, values: &[i64]) -> bool {
        let [a, b] = [0, 1].map(|side| values[side].wrapping_sub(self.first[side]) as u64);
        b < 64 && self.partners(0, a as usize) >> b & 1 == 1
    }

    fn form(&self) -> Form<'_> {
        Form::Binary
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let plain = |side: usize| {
            let var = scope[side].var().filter(|&var| scope[side] == var.into())?;
            let (min, max) = scope[side].bounds(setup.flat);
            (min >= self.first[side] && max.abs_diff(self.first[side]) < 64).then_some(var)
        };
        let vars = [plain(0)?, plain(1)?];
        setup.watch_all(scope, Event::Any);
        setup.is_idempotent = vars[0] != vars[1];
        Some(Box::new(Partners { pairs: self.clone(), vars }))
    }
}

struct Partners {
    pairs: Pairs,
    vars: [Var; 2],
}

impl Partners {
    /// The codes on the other side that have no partner left on this one.
    #[inline]
    fn lonely(&self, d: &impl Snapshot, side: usize) -> u64 {
        let mut lonely = d.word(self.vars[1 - side], self.pairs.first[1 - side]);
        for at in ones(d.word(self.vars[side], self.pairs.first[side])) {
            lonely &= !self.pairs.partners(side, at);
            if lonely == 0 {
                break;
            }
        }
        lonely
    }

    fn explain_absent(&self, d: &impl Snapshot, side: usize, codes: u64, reason: &mut Reason) {
        let (var, first) = (self.vars[side], self.pairs.first[side]);
        match d.value(var) {
            Some(code) if codes.count_ones() > 1 => reason.push(Fact::equal(var, code)),
            _ => reason.extend(ones(codes).map(|at| Fact::unequal(var, first + at as i64))),
        }
    }
}

impl<D: Domains> Propagator<D> for Partners {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        for (side, other) in [(0, 1), (1, 0)] {
            let first = self.pairs.first[other];
            d.remove_word(self.vars[other], first, self.lonely(d, side), |d, code, reason| {
                self.explain_absent(
                    d,
                    side,
                    self.pairs.partners(other, (code - first) as usize),
                    reason,
                );
            })?;
        }
        Ok(())
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let is_refuted = self.lonely(d, 0) == d.word(self.vars[1], self.pairs.first[1]);
        if is_refuted && D::EXPLAINS {
            self.vars.iter().for_each(|&var| reason.domain(d, var));
        }
        is_refuted
    }
}
