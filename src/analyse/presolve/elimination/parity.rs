//! The parity rules that clauses spell.

use smallvec::SmallVec;

use crate::base::Lists;
use crate::model::{Fact, Flat, Var};

/// A parity of more booleans than this takes too many clauses for anyone to write.
const LONGEST: usize = 5;

/// Some booleans, whether an odd number of them is true, and the rule.
pub(super) type Parity = (SmallVec<[Var; LONGEST]>, bool, u32);

/// Each set of booleans for which every assignment of one parity has a clause against it.
pub(super) fn parities(flat: &Flat) -> Vec<Parity> {
    let is_open_boolean = |fact: &Fact| flat.is_boolean(fact.var) && fact.holds(0) != fact.holds(1);
    // The booleans of each clause, the assignment of them that it forbids, and the rule.
    let mut forbidden: Vec<(SmallVec<[Var; LONGEST]>, u32, u32)> = Vec::new();
    for (index, clause) in flat.clauses.iter().enumerate() {
        if clause.len() <= LONGEST && clause.iter().all(is_open_boolean) {
            let mut facts = SmallVec::<[Fact; LONGEST]>::from(clause);
            facts.sort_unstable();
            let bits = facts.iter().fold(0, |bits, fact| bits << 1 | u32::from(fact.holds(0)));
            forbidden.push((
                facts.iter().map(|fact| fact.var).collect(),
                bits,
                flat.clauses.rule(index),
            ));
        }
    }
    forbidden.sort_unstable();
    forbidden.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
    let mut parities = Vec::new();
    for alike in forbidden.chunk_by(|a, b| a.0 == b.0) {
        let (vars, _, rule) = &alike[0];
        for is_odd in [false, true] {
            let against = alike.iter().filter(|clause| (clause.1.count_ones() % 2 == 1) != is_odd);
            parities.extend(
                (against.count() == 1 << (vars.len() - 1)).then(|| (vars.clone(), is_odd, *rule)),
            );
        }
    }
    parities
}

/// The size, as clauses, of the parities that elimination may do more with than propagation does. One
/// with a variable that no other has only defines that, and so do those that then have such a variable.
pub(super) fn entangled_terms(parities: &[Parity], flat: &Flat) -> usize {
    let uses =
        (0..).zip(parities).flat_map(|(at, it)| it.0.iter().map(move |var| (var.index(), at)));
    let users: Lists<u32> =
        Lists::grouped(if parities.is_empty() { 0 } else { flat.variables.len() }, uses);
    let mut counts: Vec<usize> = users.iter().map(<[_]>::len).collect();
    let mut lone: Vec<usize> = (0..counts.len()).filter(|&var| counts[var] == 1).collect();
    let mut is_left = vec![true; parities.len()];
    while let Some(var) = lone.pop() {
        let Some(&at) = users[var].iter().find(|&&at| is_left[at as usize]) else { continue };
        is_left[at as usize] = false;
        for other in parities[at as usize].0.iter().map(|var| var.index()) {
            counts[other] -= 1;
            lone.extend((counts[other] == 1).then_some(other));
        }
    }
    let sizes =
        parities.iter().zip(is_left).filter(|(_, is_left)| *is_left).map(|(it, _)| it.0.len());
    sizes.filter(|&size| size > 2).map(|size| size << (size - 1)).sum()
}
