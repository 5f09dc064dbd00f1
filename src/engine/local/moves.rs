//! The first assignment, and the moves from one assignment to the next.
//!
//! Variables that one `all_different` covers form a *permutation*: they start with different
//! values and only ever exchange them, so that rule always holds and is never scored.

use rand::RngExt;

use super::Random;
use crate::model::{Comparison, Expr, Exprs, Form, Model, Node};

/// A permutation may have this many values for each variable. With more, clashes are rare anyway.
const MOST_VALUES_EACH: u64 = 4;

/// How many values a variable tries at the start, for one that breaks nothing.
const MOST_FIRST_TRIES: u64 = 256;

/// The longest stretch of a permutation that one move reverses.
const LONGEST_STRETCH: u64 = 64;

const NO_ONE: u32 = u32::MAX;
const RESERVED: u32 = u32::MAX - 1;

/// New values for some variables.
pub(super) type Move = Vec<(u32, i64)>;

struct Permutation {
    first: i64,
    /// By value, the variable that has it, [`NO_ONE`], or [`RESERVED`] for a constant.
    holders: Vec<u32>,
    /// The values not yet given out by the first assignment, counted from `first`.
    unused: Vec<u32>,
}

pub(super) struct Moves {
    /// By variable. A rule `x == 3` narrows them to that value.
    bounds: Vec<(i64, i64)>,
    /// By variable, an index into `permutations`, or [`NO_ONE`].
    permutation_of: Vec<u32>,
    permutations: Vec<Permutation>,
    /// The variables with more than one value.
    movable: Vec<u32>,
}

impl Moves {
    /// Takes out of `conditions` those that every move keeps.
    pub(super) fn new(model: &Model, exprs: &Exprs, conditions: &mut Vec<Expr>) -> Self {
        let mut bounds: Vec<_> =
            model.variables.iter().map(|variable| variable.domain.bounds()).collect();
        for &condition in conditions.iter() {
            if let Node::Compare(Comparison::Equal, a, b) = *exprs.node(condition)
                && let (Node::Var(var), Node::Const(value)) = (exprs.node(a), exprs.node(b))
            {
                bounds[var.index()] = (*value, *value);
            }
        }
        let movable = (0..bounds.len())
            .filter(|&var| bounds[var].0 < bounds[var].1)
            .map(|var| var as u32)
            .collect();
        let permutation_of = vec![NO_ONE; bounds.len()];
        let mut moves = Self { bounds, permutation_of, permutations: Vec::new(), movable };
        conditions.retain(|&condition| moves.add_permutation(exprs, condition).is_none());
        moves
    }

    fn add_permutation(&mut self, exprs: &Exprs, condition: Expr) -> Option<()> {
        let Node::Holds(constraint, scope) = exprs.node(condition) else { return None };
        if constraint.form() != Form::AllDifferent {
            return None;
        }
        let (mut members, mut constants) = (Vec::new(), Vec::new());
        for &term in scope {
            match *exprs.node(term) {
                Node::Const(value) => constants.push(value),
                Node::Var(var) => match self.bounds[var.index()] {
                    (min, max) if min == max => constants.push(min),
                    _ => members.push(var.index()),
                },
                _ => return None,
            }
        }
        let (first, last) = self.bounds[*members.first()?];
        let is_free =
            |&var: &usize| self.bounds[var] == (first, last) && self.permutation_of[var] == NO_ONE;
        members.sort_unstable();
        if last.abs_diff(first) >= MOST_VALUES_EACH * scope.len() as u64
            || !members.iter().all(is_free)
            || members.windows(2).any(|two| two[0] == two[1])
            || !constraint.holds(&constants)
        {
            return None;
        }
        let mut holders = vec![NO_ONE; (last - first) as usize + 1];
        for value in constants.into_iter().filter(|value| (first..=last).contains(value)) {
            holders[(value - first) as usize] = RESERVED;
        }
        let unused: Vec<u32> =
            (0..holders.len() as u32).filter(|&at| holders[at as usize] == NO_ONE).collect();
        if unused.len() < members.len() {
            return None;
        }
        members
            .into_iter()
            .for_each(|var| self.permutation_of[var] = self.permutations.len() as u32);
        self.permutations.push(Permutation { first, holders, unused });
        Some(())
    }

    pub(super) fn movable(&self) -> &[u32] {
        &self.movable
    }

    /// A variable's first value: a random one, and if it can soon find one, one that breaks nothing.
    pub(super) fn first_value(
        &mut self,
        var: usize,
        breaks: &dyn Fn(i64) -> bool,
        random: &mut Random,
    ) -> i64 {
        let mut pick = |last: u64, value_of: &dyn Fn(u64) -> i64| {
            let tries = last.saturating_mul(4).min(MOST_FIRST_TRIES);
            let found =
                (0..tries).map(|_| random.random_range(0..=last)).find(|&at| !breaks(value_of(at)));
            found.unwrap_or_else(|| random.random_range(0..=last))
        };
        let (min, max) = self.bounds[var];
        let Some(Permutation { holders, unused, .. }) =
            self.permutations.get_mut(self.permutation_of[var] as usize)
        else {
            let value_of = |at| min.wrapping_add_unsigned(at);
            return value_of(pick(max.abs_diff(min), &value_of));
        };
        let at = pick(unused.len() as u64 - 1, &|at| min + i64::from(unused[at as usize]));
        let taken = unused.swap_remove(at as usize);
        holders[taken as usize] = var as u32;
        min + i64::from(taken)
    }

    /// Fills `change` with a random move of `var`. It may stay empty.
    pub(super) fn propose(
        &self,
        var: usize,
        values: &[i64],
        random: &mut Random,
        change: &mut Move,
    ) {
        let (bounds, value) = (self.bounds[var], values[var]);
        if bounds.0 == bounds.1 {
            return;
        }
        let kind = random.random_range(0..16_u32);
        let Some(permutation) = self.permutations.get(self.permutation_of[var] as usize) else {
            if kind < 4 {
                let near =
                    nearby(var as i64, (0, values.len() as i64 - 1), u64::MAX, random) as usize;
                return self.exchange(var, near, values, change);
            }
            return change.push((var as u32, another(value, bounds, kind < 10, random)));
        };
        match kind {
            0 => {
                let other =
                    nearby(var as i64, (0, values.len() as i64 - 1), LONGEST_STRETCH, random)
                        as usize;
                let (low, high) = (var.min(other), var.max(other));
                if self.permutation_of[low..=high].iter().all(|&of| of == self.permutation_of[var])
                {
                    change.extend((low..=high).map(|var| (var as u32, values[low + high - var])));
                }
            }
            _ => {
                let target = another(value, bounds, kind < 12, random);
                match permutation.holders[(target - permutation.first) as usize] {
                    RESERVED => {}
                    NO_ONE => change.push((var as u32, target)),
                    holder if kind % 4 == 3 => {
                        let third = another(target, bounds, false, random);
                        let third_holder =
                            permutation.holders[(third - permutation.first) as usize];
                        if third != value && third_holder < RESERVED {
                            change.extend([
                                (var as u32, target),
                                (holder, third),
                                (third_holder, value),
                            ]);
                        }
                    }
                    holder => change.extend([(var as u32, target), (holder, value)]),
                }
            }
        }
    }

    fn exchange(&self, var: usize, other: usize, values: &[i64], change: &mut Move) {
        let can_swap =
            self.permutation_of[other] == NO_ONE && self.bounds[other] == self.bounds[var];
        if can_swap && values[var] != values[other] {
            change.extend([(var as u32, values[other]), (other as u32, values[var])]);
        }
    }

    /// Notes a move that was made. `before` has the same variables with their old values.
    pub(super) fn record(&mut self, before: &Move, after: &Move) {
        let leaving = before.iter().map(|&(var, value)| (var, value, NO_ONE));
        for (var, value, holder) in
            leaving.chain(after.iter().map(|&(var, value)| (var, value, var)))
        {
            if let Some(permutation) =
                self.permutations.get_mut(self.permutation_of[var as usize] as usize)
            {
                permutation.holders[(value - permutation.first) as usize] = holder;
            }
        }
    }
}

/// A value other than `value`, within bounds that hold another.
fn another(value: i64, (min, max): (i64, i64), is_near: bool, random: &mut Random) -> i64 {
    if is_near {
        return nearby(value, (min, max), u64::MAX, random);
    }
    let other = random.random_range(min..max);
    other + i64::from(other >= value)
}

/// A value up to `furthest` from `value`, with steps of each order of size equally likely.
fn nearby(value: i64, (min, max): (i64, i64), furthest: u64, random: &mut Random) -> i64 {
    let goes_up = value == min || (value < max && random.random());
    let room = furthest.min(value.abs_diff(if goes_up { max } else { min }));
    let Some(orders) = room.checked_ilog2() else { return value };
    let longest = room >> random.random_range(0..=orders);
    let step = random.random_range(1..=longest);
    if goes_up { value.wrapping_add_unsigned(step) } else { value.wrapping_sub_unsigned(step) }
}
