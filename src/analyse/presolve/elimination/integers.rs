//! Small systems of equations over the integers.
//!
//! Bounds say little of such a system when its domains are wide or its coefficients large. For the
//! first, the short rows of its reduced echelon form are added. For the second, its solutions are
//! written as one solution plus multiples of a few short vectors ([`super::lattice`]).

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lattice::{Lattice, Unsolved};
use super::{Equation, Gain};
use crate::base::UnionFind;
use crate::constraints::linear::Linear;
use crate::model::{Flat, Snapshot, View};

/// A system has at most this many terms that differ.
const MOST_ATOMS: usize = 64;
/// A variable is wide from this many values on, and a coefficient large from this size.
const WIDE: u64 = 1 << 12;
const LARGE: u128 = 16;
/// An implied equation is worth its propagator up to this many terms.
const SHORT: usize = 4;

/// A scale for each atom, and then the total.
pub(super) type DenseRow = Vec<i128>;

pub(super) fn eliminate(equations: &[Equation], flat: &mut Flat) -> Gain {
    let vars = |equation: &Equation| {
        equation.terms.iter().filter_map(|term| term.1.var()).collect::<Vec<_>>()
    };
    let mut sets = UnionFind::new(flat.variables.len());
    for vars in equations.iter().map(vars) {
        vars.iter().for_each(|var| _ = sets.union(vars[0].0, var.0));
    }
    let mut systems: FxHashMap<u32, Vec<&Equation>> = FxHashMap::default();
    for equation in equations {
        let first = equation.terms.first().and_then(|term| term.1.var());
        let small = first.filter(|first| sets.size(first.0) as usize <= MOST_ATOMS);
        small.inspect(|first| systems.entry(sets.find(first.0)).or_default().push(equation));
    }
    let mut systems: Vec<(u32, Vec<&Equation>)> = systems.into_iter().collect();
    systems.sort_by_key(|system| system.0);
    let solved = systems.iter().filter_map(|(_, system)| solve(system, flat));
    if solved.count() > 0 { Gain::Great } else { Gain::Nothing }
}

/// `None` if it adds nothing.
fn solve(system: &[&Equation], flat: &mut Flat) -> Option<()> {
    let terms = || system.iter().flat_map(|equation| &equation.terms);
    let atoms: IndexSet<&View, FxBuildHasher> = terms().map(|(_, view)| view).collect();
    (atoms.len() <= MOST_ATOMS && !flat.is_refuted).then_some(())?;
    let dense = |equation: &&Equation| {
        let mut row = vec![0; atoms.len()];
        equation
            .terms
            .iter()
            .for_each(|(scale, view)| row[atoms.get_index_of(view).unwrap_or(0)] += scale);
        row.push(equation.total);
        row
    };
    let (rows, rule): (Vec<DenseRow>, u32) = (system.iter().map(dense).collect(), system[0].rule);
    let atoms: Vec<View> = atoms.into_iter().cloned().collect();
    // An equation with a variable that flattening made for its sum holds whatever the others are.
    let is_written = |view: &View| view.var().is_some_and(|var| var.index() < flat.written);
    let is_binding = |equation: &&&Equation| {
        equation.terms.iter().all(|term| term.0.abs() > 1 || is_written(&term.1))
    };
    let is_knapsack = |equation: &&Equation| {
        equation.terms.iter().filter(|term| term.0.unsigned_abs() >= LARGE).count() > 1
    };
    // Several of these are a problem of Chinese remainders.
    let is_congruence = |equation: &&&Equation| {
        let is_stride = |(scale, view): &(i128, View)| {
            scale.abs() > 1 && view.var().is_some_and(|var| flat.size(var) >= WIDE)
        };
        equation.terms.iter().any(is_stride)
    };
    let binding = || system.iter().filter(is_binding);
    if binding().any(is_knapsack) || binding().filter(is_congruence).count() > 1 {
        return reformulate(&rows, &atoms, rule, flat);
    }
    let is_wide = |at: &usize| {
        is_written(&atoms[*at]) && atoms[*at].var().is_some_and(|var| flat.size(var) >= WIDE)
    };
    let reduced = reduced(rows.clone(), (0..atoms.len()).filter(is_wide).collect())?;
    let is_news = |row: &&DenseRow| {
        let is_like = |old: &DenseRow| old.iter().zip(*row).all(|(a, b)| (*a == 0) == (*b == 0));
        row[..atoms.len()].iter().filter(|&&scale| scale != 0).count() <= SHORT
            && !rows.iter().any(is_like)
    };
    let posted = reduced.iter().filter(is_news).filter_map(|row| post(row, &atoms, rule, flat));
    (posted.count() > 0).then_some(())
}

/// Gauss-Jordan elimination of these columns, without fractions. `None` if the numbers grow too large.
fn reduced(mut rows: Vec<DenseRow>, columns: Vec<usize>) -> Option<Vec<DenseRow>> {
    let mut solved = 0;
    for column in columns {
        let holders = (solved..rows.len()).filter(|&at| rows[at][column] != 0);
        let Some(at) = holders.min_by_key(|&at| rows[at][column].abs()) else { continue };
        rows.swap(solved, at);
        let pivot = rows[solved].clone();
        for (_, row) in
            rows.iter_mut().enumerate().filter(|(at, row)| *at != solved && row[column] != 0)
        {
            let factor = row[column];
            for (entry, &other) in row.iter_mut().zip(&pivot) {
                *entry =
                    entry.checked_mul(pivot[column])?.checked_sub(other.checked_mul(factor)?)?;
            }
            let common = row.iter().fold(0, |all, entry| entry.gcd(&all)).max(1);
            row.iter_mut().for_each(|entry| *entry /= common);
        }
        solved += 1;
    }
    Some(rows)
}

/// The scale, if it and any term that it makes within these bounds leave a sum room.
fn small_scale(scale: i128, (min, max): (i64, i64)) -> Option<i64> {
    let scale = i64::try_from(scale).ok().filter(|&scale| scale != i64::MIN)?;
    let furthest =
        u128::from(scale.unsigned_abs()) * u128::from(min.unsigned_abs().max(max.unsigned_abs()));
    (furthest < 1 << 92).then_some(scale)
}

/// Adds an equation, unless it says nothing or its numbers are too large.
fn post(row: &[i128], atoms: &[View], rule: u32, flat: &mut Flat) -> Option<()> {
    let total = row[atoms.len()];
    let terms = row.iter().zip(atoms).filter(|(scale, _)| **scale != 0);
    let terms =
        terms.map(|(&scale, atom)| Some((small_scale(scale, atom.bounds(flat))?, atom.clone())));
    let (scales, scope): (Vec<i64>, Vec<View>) = terms.collect::<Option<_>>()?;
    flat.is_refuted |= scales.is_empty() && total != 0;
    (!scales.is_empty() && total.unsigned_abs() < 1 << 96).then_some(())?;
    flat.post(Linear { scales, least: total, most: total }, scope, rule);
    Some(())
}

/// Adds a variable for each vector of the lattice, and each atom's equation in those.
fn reformulate(rows: &[DenseRow], atoms: &[View], rule: u32, flat: &mut Flat) -> Option<()> {
    let bounds: Vec<(i64, i64)> = atoms.iter().map(|atom| atom.bounds(flat)).collect();
    let lattice = Lattice::of(rows, &bounds);
    flat.is_refuted |= matches!(lattice, Err(Unsolved::NoSolution));
    let lattice = lattice.ok()?;
    let ranges = lattice.ranges(&bounds)?;
    let is_small = |(vector, &range): (&Vec<i128>, _)| {
        vector.iter().all(|&entry| small_scale(entry, range).is_some())
    };
    lattice.vectors.iter().zip(&ranges).all(is_small).then_some(())?;
    lattice.origin.iter().all(|entry| entry.unsigned_abs() < 1 << 96).then_some(())?;
    if ranges.iter().any(|(min, max)| min > max) {
        flat.is_refuted = true;
        return Some(());
    }
    let role = flat.role_of_new_variables();
    let multiples: Vec<_> =
        ranges.iter().map(|&(min, max)| flat.add_variable(min, max, role)).collect();
    // The last vector is the longest, and so leaves the fewest choices.
    flat.branch_first.extend(multiples.iter().rev());
    for (at, atom) in atoms.iter().enumerate() {
        let scales = lattice.vectors.iter().map(|vector| -vector[at]);
        let row: DenseRow = scales.chain([1, lattice.origin[at]]).collect();
        let scope: Vec<View> =
            multiples.iter().map(|&var| var.into()).chain([atom.clone()]).collect();
        post(&row, &scope, rule, flat);
    }
    Some(())
}
