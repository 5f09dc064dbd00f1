//! Linear equations modulo a prime, kept in reduced echelon form during the search.
//!
//! Each row has a *basic* column that no other row has. When that is fixed, an open column takes its
//! place. So a row with one open column forces it, and nothing else can be forced. Any basis is as
//! good as another, so backtracking undoes none of this.

use fixedbitset::FixedBitSet;
use num_integer::Integer;

use crate::model::{
    Boxed, Constraint, Domains, Event, Narrowed, Priority, Propagator, Reason, Setup, Snapshot,
    View,
};

/// Up to this many values are removed one by one. A wider term only has its bounds moved.
const MOST_LISTED: u64 = 256;

/// The sum of each scale times its column is `constant`. Both are below the prime.
#[derive(Clone, Debug, Default)]
pub(crate) struct Congruence {
    pub terms: Vec<(u32, u64)>,
    pub constant: u64,
}

/// The prime is below 2^32. Each row's first term has a scale of 1, and a column that no other has.
#[derive(Debug)]
pub(crate) struct Congruences {
    pub prime: u64,
    pub rows: Vec<Congruence>,
}

/// The number whose product with `value` is 1, modulo the prime.
pub(crate) fn inverse(value: u64, prime: u64) -> u64 {
    (value as i64).extended_gcd(&(prime as i64)).x.rem_euclid(prime as i64) as u64
}

fn residue(value: i64, prime: u64) -> u64 {
    value.rem_euclid(prime as i64) as u64
}

impl Constraint for Congruences {
    fn holds(&self, values: &[i64]) -> bool {
        let add = |sum: u64, &(at, scale): &(u32, u64)| {
            (sum + scale * residue(values[at as usize], self.prime)) % self.prime
        };
        self.rows.iter().all(|row| row.terms.iter().fold(0, add) == row.constant)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Fixed);
        setup.priority = Priority::Medium;
        setup.cost += (self.rows.len() * (2 + scope.len() / 64)) as u32;
        let dense = |row: &Congruence| {
            let mut support = FixedBitSet::with_capacity(scope.len());
            let mut scales = vec![0; if self.prime == 2 { 0 } else { scope.len() }];
            for &(at, scale) in &row.terms {
                support.insert(at as usize);
                scales.get_mut(at as usize).into_iter().for_each(|own| *own = scale as u32);
            }
            Row { basic: row.terms[0].0 as usize, support, scales, constant: row.constant }
        };
        Some(Box::new(Eliminating {
            prime: self.prime,
            rows: self.rows.iter().map(dense).collect(),
            scope: scope.to_vec(),
            open: FixedBitSet::with_capacity(scope.len()),
            odd: FixedBitSet::with_capacity(scope.len()),
            residues: vec![0; scope.len()],
        }))
    }
}

#[derive(Default)]
struct Row {
    basic: usize,
    /// The columns whose scale is not 0.
    support: FixedBitSet,
    /// Empty modulo 2, where the support says it all.
    scales: Vec<u32>,
    constant: u64,
}

impl Row {
    fn scale(&self, column: usize) -> u64 {
        self.scales.get(column).map_or(1, |&scale| scale.into())
    }

    /// Takes away the multiple of another row that clears that row's basic column.
    fn clear(&mut self, other: &Row, prime: u64) {
        let factor =
            prime - self.scale(other.basic) * inverse(other.scale(other.basic), prime) % prime;
        self.constant = (self.constant + factor * other.constant) % prime;
        if prime == 2 {
            return self.support ^= &other.support;
        }
        for at in other.support.ones() {
            self.scales[at] = ((self.scale(at) + factor * other.scale(at)) % prime) as u32;
            self.support.set(at, self.scales[at] != 0);
        }
    }
}

struct Eliminating {
    prime: u64,
    rows: Vec<Row>,
    scope: Vec<View>,
    /// The columns that are open, those that are fixed and odd, and each one's remainder or else 0.
    open: FixedBitSet,
    odd: FixedBitSet,
    residues: Vec<u64>,
}

impl Eliminating {
    fn rebase(&mut self) {
        for at in 0..self.rows.len() {
            let row = &self.rows[at];
            if !self.open.contains(row.basic) && !row.support.is_disjoint(&self.open) {
                let mut row = std::mem::take(&mut self.rows[at]);
                row.basic = row.support.intersection(&self.open).next().unwrap_or(row.basic);
                let holders =
                    self.rows.iter_mut().filter(|other| other.support.contains(row.basic));
                holders.for_each(|other| other.clear(&row, self.prime));
                self.rows[at] = row;
            }
        }
    }

    /// What the open columns of a row must add up to.
    fn rest(&self, row: &Row) -> u64 {
        let add = |sum: u64, at: usize| (sum + row.scale(at) * self.residues[at]) % self.prime;
        let sum = match self.prime {
            2 => row.support.intersection_count(&self.odd) as u64 % 2,
            _ => row.support.ones().fold(0, add),
        };
        (row.constant + self.prime - sum) % self.prime
    }

    fn say_fixed(&self, d: &impl Snapshot, row: &Row, reason: &mut Reason) {
        row.support
            .difference(&self.open)
            .for_each(|at| reason.equal(&self.scope[at], self.scope[at].min(d)));
    }

    fn force<D: Domains>(&self, d: &mut D, row: &Row) -> Narrowed {
        let (view, prime) = (&self.scope[row.basic], self.prime);
        let wanted = self.rest(row) * inverse(row.scale(row.basic), prime) % prime;
        if view.var().is_none_or(|var| d.max(var).abs_diff(d.min(var)) < MOST_LISTED) {
            return view.retain(
                d,
                |it| residue(it, prime) == wanted,
                |d, _, it| self.say_fixed(d, row, it),
            );
        }
        let (min, max) = view.bounds(d);
        let least = min.saturating_add_unsigned((wanted + prime - residue(min, prime)) % prime);
        view.set_min(d, least, |d, reason| {
            self.say_fixed(d, row, reason);
            reason.at_least(view, min);
        })?;
        let most = max.saturating_sub_unsigned((residue(max, prime) + prime - wanted) % prime);
        view.set_max(d, most, |d, reason| {
            self.say_fixed(d, row, reason);
            reason.at_most(view, max);
        })
    }
}

impl<D: Domains> Propagator<D> for Eliminating {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        for (at, view) in self.scope.iter().enumerate() {
            let value = view.value(d);
            self.residues[at] = value.map_or(0, |value| residue(value, self.prime));
            self.open.set(at, value.is_none());
            self.odd.set(at, self.residues[at] == 1);
        }
        self.rebase();
        for row in &self.rows {
            match row.support.intersection_count(&self.open) {
                0 if self.rest(row) != 0 => {
                    return Err(d.fail(|d, reason| self.say_fixed(d, row, reason)));
                }
                1 => self.force(d, row)?,
                _ => {}
            }
        }
        Ok(())
    }
}
