//! The equations modulo 2, and modulo each prime that they suggest.
//!
//! Modulo a prime a quotient drops out, and so does a variable whose values all leave one remainder.
//! What elimination fixes is cut. If the model is mostly such congruences, the rest of the system
//! joins it as a constraint, which goes on eliminating during the search.

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::modular::{Echelon, Inconsistent};
use super::parity::{entangled_terms, parities};
use super::{Equation, Gain};
use crate::constraints::congruences::{Congruence, Congruences, inverse};
use crate::model::{Arithmetic, Fact, Flat, Form, Relation, Snapshot, Var, View};

const MOST_PRIMES: usize = 4;
/// A domain is gone through if it has at most this many values, and so are the remainders.
const MOST_LISTED: u64 = 1 << 12;
/// How many terms elimination may add up for each that it is given: for true congruences, and for
/// equations that other engines read well already.
const WORK_PER_TERM: [usize; 2] = [2000, 20];
/// A system that is searched has at most this many bits of coefficients.
const MOST_BITS: usize = 1 << 27;

pub(super) fn eliminate(equations: &[Equation], flat: &mut Flat) -> Gain {
    let mut terms = 0;
    flat.each_use(|_| terms += 1);
    let periods = flat.vars().map(|var| period(var, flat)).collect::<Vec<u64>>();
    let mut gain = Gain::Nothing;
    for prime in primes(equations, &periods) {
        let mut system = System {
            prime,
            periods: &periods,
            atoms: IndexSet::default(),
            rows: Vec::new(),
            congruent_terms: 0,
            rule: 0,
        };
        equations.iter().for_each(|equation| system.add(equation, flat));
        let parities = if prime == 2 { parities(flat) } else { Vec::new() };
        system.congruent_terms += entangled_terms(&parities, flat);
        for (vars, is_odd, rule) in parities {
            let terms = vars.iter().map(|&var| (1, var.into())).collect();
            system.add(&Equation { terms, total: is_odd.into(), rule }, flat);
        }
        let is_central = 3 * system.congruent_terms >= terms;
        gain = gain.max(system.solve(is_central, flat).unwrap_or_else(|Inconsistent| {
            flat.is_refuted = true;
            Gain::Great
        }));
    }
    gain
}

/// The greatest number modulo which all of a variable's codes agree, as far as is plain.
fn period(var: Var, flat: &Flat) -> u64 {
    let (size, min) = (flat.size(var), flat.min(var));
    match flat.variables[var.index()].holes.len() as u64 + 1 >= size {
        true => flat.codes(var).fold(0, |all, code| all.gcd(&code.abs_diff(min))),
        false => 1,
    }
}

/// 2, and the commonest factors of the steps by which a lone term of an equation moves.
fn primes(equations: &[Equation], periods: &[u64]) -> Vec<u64> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    for (scale, view) in equations.iter().flat_map(|equation| equation.terms.last()) {
        let step = match view {
            View::Table { table, .. } => table.iter().max().map_or(1, |it| it.unsigned_abs() + 1),
            _ => view.var().map_or(1, |var| periods[var.index()]),
        };
        for modulus in
            [step, scale.unsigned_abs() as u64].into_iter().filter(|it| (3..1 << 32).contains(it))
        {
            *counts.entry(modulus).or_default() += 1;
        }
    }
    let mut moduli: Vec<(u64, usize)> = counts.into_iter().collect();
    moduli.sort_unstable_by_key(|&(modulus, count)| (std::cmp::Reverse(count), modulus));
    let mut primes = IndexSet::<u64, FxBuildHasher>::from_iter([2]);
    for (mut rest, _) in moduli.into_iter().take(MOST_PRIMES) {
        while rest > 1 {
            let factor = (2..=rest.isqrt()).find(|factor| rest % factor == 0).unwrap_or(rest);
            primes.insert(factor);
            rest /= factor;
        }
    }
    primes.into_iter().take(MOST_PRIMES).collect()
}

struct System<'a> {
    prime: u64,
    periods: &'a [u64],
    /// The columns.
    atoms: IndexSet<View, FxBuildHasher>,
    rows: Vec<Congruence>,
    /// The size of the rules that say no more than their congruences do.
    congruent_terms: usize,
    rule: u32,
}

impl System<'_> {
    fn residue(&self, value: impl Into<i128>) -> u64 {
        value.into().rem_euclid(self.prime.into()) as u64
    }

    /// A view as a multiple of a column plus a constant. A table of remainders is its variable.
    fn read(&self, view: &View, flat: &Flat) -> (u64, View, u64) {
        let (prime, Some(var)) = (self.prime, view.var()) else { return (1, view.clone(), 0) };
        let first = flat.min(var);
        if *view == var.into() {
            let is_constant = self.periods[var.index()].is_multiple_of(prime);
            return if is_constant {
                (0, view.clone(), self.residue(first))
            } else {
                (1, view.clone(), 0)
            };
        }
        let step = |code: i64| self.residue(i128::from(code) - i128::from(first));
        let rise = |code: i64| self.residue(i128::from(view.at(code)) - i128::from(view.at(first)));
        let codes = || flat.codes(var).take(MOST_LISTED as usize);
        let slope = codes()
            .find(|&it| step(it) != 0)
            .map_or(0, |it| rise(it) * inverse(step(it), prime) % prime);
        if flat.size(var) > MOST_LISTED
            || codes().any(|code| rise(code) != slope * step(code) % prime)
        {
            return (1, view.clone(), 0);
        }
        (
            slope,
            var.into(),
            (self.residue(view.at(first)) + (prime - slope) * self.residue(first)) % prime,
        )
    }

    fn add(&mut self, equation: &Equation, flat: &Flat) {
        let mut row = Congruence { terms: Vec::new(), constant: self.residue(equation.total) };
        let mut is_congruence = false;
        for (scale, view) in &equation.terms {
            let (scale, (slope, atom, offset)) = (self.residue(*scale), self.read(view, flat));
            row.constant = (row.constant + (self.prime - scale) * offset) % self.prime;
            let is_whole = scale * slope % self.prime != 0 && atom == *view;
            is_congruence |= !is_whole && view.var().is_some_and(|var| var.index() >= flat.written);
            if scale * slope % self.prime != 0 {
                row.terms.push((self.atoms.insert_full(atom).0 as u32, scale * slope % self.prime));
            }
        }
        if is_congruence {
            (self.congruent_terms, self.rule) =
                (self.congruent_terms + equation.terms.len(), equation.rule);
        }
        self.rows.push(row);
    }

    fn solve(self, is_central: bool, flat: &mut Flat) -> Result<Gain, Inconsistent> {
        let size: usize = self.rows.iter().map(|row| 1 + row.terms.len()).sum();
        let mut echelon = Echelon::new(
            self.prime,
            self.atoms.len(),
            size * WORK_PER_TERM[usize::from(!is_central)],
        );
        self.rows.iter().try_for_each(|row| echelon.add(row))?;
        let (mut rows, mut fixed) = (echelon.into_reduced().unwrap_or_default(), 0);
        for row in rows.extract_if(.., |row| row.terms.len() == 1) {
            fixed += usize::from(self.narrow(
                &self.atoms[row.terms[0].0 as usize],
                row.constant,
                flat,
            )?);
        }
        let mut columns = IndexSet::<u32, FxBuildHasher>::default();
        for (column, _) in rows.iter_mut().flat_map(|row| &mut row.terms) {
            *column = columns.insert_full(*column).0 as u32;
        }
        let bits = rows.len() * columns.len() * if self.prime == 2 { 1 } else { 32 };
        if !is_central || rows.len() < 2 || bits > MOST_BITS {
            return Ok(Gain::of_part(fixed, flat));
        }
        let scope = columns.iter().map(|&at| self.atoms[at as usize].clone()).collect();
        flat.post(Congruences { prime: self.prime, rows }, scope, self.rule);
        Ok(Gain::Great)
    }

    /// Keeps the values of an atom that leave this remainder. Says whether only one is left.
    fn narrow(&self, atom: &View, remainder: u64, flat: &mut Flat) -> Result<bool, Inconsistent> {
        let Some(var) = atom.var().filter(|_| !flat.is_refuted) else { return Ok(false) };
        if flat.size(var) <= MOST_LISTED {
            let others = flat.codes(var).filter(|&code| self.residue(atom.at(code)) != remainder);
            others
                .collect::<Vec<i64>>()
                .into_iter()
                .for_each(|code| flat.cut(Fact::unequal(var, code)));
            return Ok(flat.value(var).is_some());
        }
        let (min, max) = atom.bounds(flat);
        let least = min.checked_add_unsigned(self.residue(i128::from(remainder) - i128::from(min)));
        let most = max.checked_sub_unsigned(self.residue(i128::from(max) - i128::from(remainder)));
        let (least, most) = least
            .zip(most)
            .filter(|_| self.can_leave(atom, remainder, flat))
            .ok_or(Inconsistent)?;
        atom.each_fact(Relation::AtLeast, least, |fact| flat.cut(fact));
        most.checked_add(1)
            .inspect(|&next| atom.each_fact(Relation::Below, next, |fact| flat.cut(fact)));
        Ok(least == most)
    }

    /// False if the atom is a power, and no such power leaves the remainder.
    fn can_leave(&self, atom: &View, remainder: u64, flat: &Flat) -> bool {
        self.prime > MOST_LISTED
            || flat.constraints.iter().all(|posted| {
                match (posted.certain_form(), &posted.scope[..]) {
                    (
                        Form::Arithmetic(Arithmetic::Power),
                        [_, View::Constant(exponent @ 2..64), power],
                    ) if power == atom => {
                        let raised = |base: u64| {
                            (0..*exponent).fold(1, |product, _| product * base % self.prime)
                        };
                        (0..self.prime).any(|base| raised(base) == remainder)
                    }
                    _ => true,
                }
            })
    }
}
