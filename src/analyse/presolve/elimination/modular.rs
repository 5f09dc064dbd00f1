//! Sparse elimination modulo a prime.

use std::collections::BinaryHeap;

use crate::constraints::congruences::{Congruence, inverse};

/// A system in which each row has a *pivot*, a column that no earlier row has been solved for.
pub(super) struct Echelon {
    prime: u64,
    /// Each says what its pivot equals: the constant, less the terms. Those have no earlier pivot.
    rows: Vec<(u32, Congruence)>,
    /// By column: its row if it is a pivot, and whether any row has it.
    row_of: Vec<Option<u32>>,
    is_met: Vec<bool>,
    /// By column, and 0 between uses.
    sums: Vec<u64>,
    /// How many more terms may be added up.
    work: usize,
}

/// The rows contradict each other.
pub(super) struct Inconsistent;

impl Echelon {
    /// The prime is below 2^32.
    pub(super) fn new(prime: u64, columns: usize, work: usize) -> Self {
        let (row_of, is_met, sums) = (vec![None; columns], vec![false; columns], vec![0; columns]);
        Self { prime, rows: Vec::new(), row_of, is_met, sums, work }
    }

    /// The same congruence without any pivot. Earlier rows go first, since they may bring in later.
    fn reduced(&mut self, row: &Congruence) -> Congruence {
        let Self { prime, rows, row_of, sums, work, .. } = self;
        let (prime, mut constant) = (*prime, row.constant);
        let (mut free, mut due) = (Vec::new(), BinaryHeap::new());
        let (mut terms, mut factor) = (&row.terms, 1);
        loop {
            *work = work.saturating_sub(terms.len());
            for &(column, scale) in terms {
                let sum = &mut sums[column as usize];
                match row_of[column as usize] {
                    _ if *sum != 0 => {}
                    Some(at) => due.push((!at, column)),
                    None => free.push(column),
                }
                *sum = if prime == 2 { *sum ^ 1 } else { (*sum + factor * scale) % prime };
            }
            let mut pivots = std::iter::from_fn(|| due.pop());
            let Some((at, column)) = pivots.find(|&(_, column)| sums[column as usize] != 0) else {
                break;
            };
            let next = &rows[!at as usize].1;
            (terms, factor) = (&next.terms, prime - std::mem::take(&mut sums[column as usize]));
            constant = (constant + factor * next.constant) % prime;
        }
        let terms =
            free.into_iter().map(|column| (column, std::mem::take(&mut sums[column as usize])));
        Congruence { terms: terms.filter(|&(_, scale)| scale != 0).collect(), constant }
    }

    /// Adds a row, unless the work has run out.
    pub(super) fn add(&mut self, row: &Congruence) -> Result<(), Inconsistent> {
        if self.work == 0 {
            return Ok(());
        }
        let Congruence { mut terms, constant } = self.reduced(row);
        // A column that no row has yet leaves the others as they are. That is "chasing the lights".
        let newness = |&at: &usize| (!self.is_met[terms[at].0 as usize], terms[at].0);
        let Some(at) = (0..terms.len()).max_by_key(newness) else {
            return if constant == 0 { Ok(()) } else { Err(Inconsistent) };
        };
        terms.iter().for_each(|&(column, _)| self.is_met[column as usize] = true);
        let (pivot, scale) = terms.swap_remove(at);
        let unit = inverse(scale, self.prime);
        terms.iter_mut().for_each(|(_, scale)| *scale = *scale * unit % self.prime);
        self.row_of[pivot as usize] = Some(self.rows.len() as u32);
        self.rows.push((pivot, Congruence { terms, constant: constant * unit % self.prime }));
        Ok(())
    }

    /// The reduced echelon form: each row has its pivot first, with a scale of 1, and no other has
    /// that column. `None` if the work runs out.
    pub(super) fn into_reduced(mut self) -> Option<Vec<Congruence>> {
        for at in (0..self.rows.len()).rev() {
            let row = std::mem::take(&mut self.rows[at].1);
            self.rows[at].1 = self.reduced(&row);
            (self.work > 0).then_some(())?;
        }
        self.rows.iter_mut().for_each(|(pivot, row)| row.terms.insert(0, (*pivot, 1)));
        Some(self.rows.into_iter().map(|(_, row)| row).collect())
    }
}
