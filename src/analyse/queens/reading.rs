//! Reads each rule for what it says about squares. `None` means that it says something else.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use super::layout::{Choice, Layout};
use super::squares::Square;
use crate::model::{Comparison, Evaluation, Expr, Exprs, Form, Model, Node, Support, Var};

/// How deep in `and`, `or` and `not` a set of squares is sought.
const DEEPEST_LOGIC: usize = 4;

pub(super) fn read_rules(model: &Model, layout: &Layout) -> Option<Evidence> {
    let mut conditions: Vec<Expr> = model.conjuncts().map(|(condition, _)| condition).collect();
    // What is said of a blocked square does not matter, so blocks come first. The rules over many
    // variables are next, as they are the quickest to tell another puzzle by; and the last first,
    // since a puzzle tends to open with rules on rows and columns, and end with what is its own.
    conditions.reverse();
    conditions.sort_by_key(|&condition| match model.exprs.support(condition) {
        Support::None | Support::One(_) => 0,
        Support::Many => 1,
        Support::Two(..) => 2,
    });
    let mut reader = Reader {
        exprs: &model.exprs,
        layout,
        evidence: Evidence::new(layout),
        evaluation: Evaluation::default(),
        assignment: vec![0; model.variables.len()],
    };
    conditions.into_iter().try_for_each(|condition| reader.read(condition))?;
    Some(reader.evidence)
}

struct Reader<'a> {
    exprs: &'a Exprs,
    layout: &'a Layout,
    evidence: Evidence,
    evaluation: Evaluation,
    assignment: Vec<i64>,
}

/// A number that is `base` plus the weight of each square that has a queen.
#[derive(Default)]
struct Tally {
    base: i128,
    weights: BTreeMap<Square, i128>,
}

impl Reader<'_> {
    fn read(&mut self, condition: Expr) -> Option<()> {
        if let Support::Two(a, b) = self.exprs.support(condition)
            && self.read_pair(condition, a, b).is_some()
        {
            return Some(());
        }
        if let Some(blocked) = self.occupied(condition, false, DEEPEST_LOGIC) {
            blocked.into_iter().for_each(|square| self.evidence.block(square));
            return Some(());
        }
        if let Some(needed) = self.occupied(condition, true, DEEPEST_LOGIC) {
            return self.evidence.need(&needed);
        }
        match self.exprs.node(condition) {
            Node::Holds(constraint, scope) => match constraint.form() {
                Form::Permutation { length } => self.read_permutation(scope.split_at(length)),
                Form::AllDifferent => self.read_all_different(scope),
                _ => None,
            },
            &Node::Compare(comparison, a, b) => self.read_comparison(comparison, a, b),
            Node::Any(parts) => self.read_not_both(parts, false),
            &Node::Not(inner) => match self.exprs.node(inner) {
                Node::All(parts) => self.read_not_both(parts, true),
                _ => None,
            },
            _ => None,
        }
    }

    /// A rule on two variables, tried on each pair of their values.
    fn read_pair(&mut self, condition: Expr, a: Var, b: Var) -> Option<()> {
        let order = self.exprs.under([condition]);
        let goes_by_difference = ignores_a_common_shift(self.exprs, &order);
        let mut by_difference = FxHashMap::default();
        let seconds = self.open_choices(b);
        for first in self.open_choices(a) {
            for second in &seconds {
                let mut holds = || {
                    self.assignment[a.index()] = first.code;
                    self.assignment[b.index()] = second.code;
                    self.evaluation.run_only(self.exprs, &order, &self.assignment);
                    self.evaluation.value(condition) != 0
                };
                let holds = if goes_by_difference {
                    *by_difference.entry(first.code.wrapping_sub(second.code)).or_insert_with(holds)
                } else {
                    holds()
                };
                if !holds {
                    self.evidence.clash(first.square?, second.square?)?;
                }
            }
        }
        Some(())
    }

    fn read_all_different(&mut self, scope: &[Expr]) -> Option<()> {
        if scope.len() > self.layout.size.pow(2) {
            return None;
        }
        // A constant has no square.
        let mut by_value: Vec<(i64, Option<Square>)> = Vec::new();
        for &term in scope {
            match self.exprs.as_constant(term) {
                Some(value) => by_value.push((value, None)),
                None => {
                    for (square, value) in self.values(term)? {
                        by_value.push((value, Some(square?)));
                    }
                }
            }
        }
        by_value.sort_unstable();
        for alike in by_value.chunk_by(|a, b| a.0 == b.0) {
            for (at, &(_, later)) in alike.iter().enumerate().skip(1) {
                for &(_, earlier) in &alike[..at] {
                    match earlier {
                        Some(earlier) => self.evidence.clash(earlier, later?)?,
                        None => self.evidence.block(later?),
                    }
                }
            }
        }
        Some(())
    }

    /// Rearranging constants that differ is being all different, and among them.
    fn read_permutation(&mut self, (terms, items): (&[Expr], &[Expr])) -> Option<()> {
        let constants = items.iter().map(|&item| self.exprs.as_constant(item));
        let constants: BTreeSet<i64> = constants.collect::<Option<_>>()?;
        if constants.len() != items.len() || terms.len() != items.len() {
            return None;
        }
        self.read_all_different(terms)?;
        for &term in terms {
            if let Some(value) = self.exprs.as_constant(term) {
                constants.get(&value)?;
                continue;
            }
            for (square, value) in self.values(term)? {
                if !constants.contains(&value) {
                    self.evidence.block(square?);
                }
            }
        }
        Some(())
    }

    /// A count of queens, or a sum that is the same for every permutation.
    fn read_comparison(&mut self, comparison: Comparison, a: Expr, b: Expr) -> Option<()> {
        let Tally { base, weights } = self.difference(a, b)?;
        let holds = |sum: i128| comparison.holds(base + sum, 0);
        let weight = weights.values().next().copied().unwrap_or(0);
        if weights.values().all(|&other| other == weight) {
            let squares: Vec<Square> = weights.into_keys().collect();
            return self.evidence.tally(&squares, |count| holds(weight * count as i128));
        }
        let mut by_column = BTreeMap::new();
        let goes_by_column = self.evidence.open().all(|square| {
            let weight = weights.get(&square).copied().unwrap_or(0);
            *by_column.entry(square.column).or_insert(weight) == weight
        });
        (goes_by_column && holds(by_column.values().sum())).then_some(())
    }

    /// Two parts, which must not both have the value `truth`.
    fn read_not_both(&mut self, parts: &[Expr], truth: bool) -> Option<()> {
        let &[a, b] = parts else { return None };
        let firsts = self.occupied(a, truth, DEEPEST_LOGIC)?;
        let seconds = self.occupied(b, truth, DEEPEST_LOGIC)?;
        firsts.iter().try_for_each(|&a| seconds.iter().try_for_each(|&b| self.evidence.clash(a, b)))
    }

    /// The squares such that `condition` has the value `truth` just when one has a queen.
    fn occupied(&mut self, condition: Expr, truth: bool, depth: usize) -> Option<Vec<Square>> {
        if let Some(values) = self.values(condition) {
            let matching = values.into_iter().filter(|&(_, value)| (value != 0) == truth);
            return matching.map(|(square, _)| square).collect();
        }
        let depth = depth.checked_sub(1)?;
        match (self.exprs.node(condition), truth) {
            (&Node::Not(inner), _) => self.occupied(inner, !truth, depth),
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let mut squares = Vec::new();
                for &part in parts {
                    squares.extend(self.occupied(part, truth, depth)?);
                }
                squares.sort_unstable();
                squares.dedup();
                Some(squares)
            }
            (&Node::Compare(comparison, a, b), _) => {
                let Tally { base, weights } = self.difference(a, b)?;
                let weight = *weights.values().next()?;
                let matches =
                    |count: usize| comparison.holds(base + weight * count as i128, 0) == truth;
                let is_any = weights.values().all(|&other| other == weight)
                    && (0..=weights.len()).all(|count| matches(count) == (count > 0));
                is_any.then(|| weights.into_keys().collect())
            }
            _ => None,
        }
    }

    /// `a - b`, if both are sums of functions of one variable. No weight is zero.
    fn difference(&mut self, a: Expr, b: Expr) -> Option<Tally> {
        let mut tally = Tally::default();
        for (sign, side) in [(1, a), (-1, b)] {
            match self.exprs.node(side) {
                Node::Const(value) => tally.base += sign * i128::from(*value),
                Node::Linear { terms, offset } => {
                    tally.base += sign * i128::from(*offset);
                    for &(scale, term) in terms {
                        self.add_term(&mut tally, sign * i128::from(scale), term)?;
                    }
                }
                _ => self.add_term(&mut tally, sign, side)?,
            }
        }
        tally.weights.retain(|_, weight| *weight != 0);
        Some(tally)
    }

    fn add_term(&mut self, tally: &mut Tally, scale: i128, term: Expr) -> Option<()> {
        // Products that fit 64 bits keep every sum of them within 128.
        let scaled = |value: i64| i64::try_from(scale * i128::from(value)).ok().map(i128::from);
        let values = self.values(term)?;
        let when_empty = values.iter().find(|(square, _)| square.is_none());
        let when_empty = scaled(when_empty.map_or(0, |&(_, value)| value))?;
        tally.base += when_empty;
        for (square, value) in values {
            if let Some(square) = square {
                *tally.weights.entry(square).or_default() += scaled(value)? - when_empty;
            }
        }
        Some(())
    }

    /// The value of a function of one variable, for each choice that is still open.
    fn values(&mut self, expr: Expr) -> Option<Vec<(Option<Square>, i64)>> {
        let Support::One(var) = self.exprs.support(expr) else { return None };
        let order = self.exprs.under([expr]);
        let choices = self.open_choices(var).into_iter();
        let values = choices.map(|Choice { code, square }| {
            self.assignment[var.index()] = code;
            self.evaluation.run_only(self.exprs, &order, &self.assignment);
            (square, self.evaluation.value(expr))
        });
        Some(values.collect())
    }

    fn open_choices(&self, var: Var) -> Vec<Choice> {
        let is_open =
            |choice: &Choice| choice.square.is_none_or(|square| self.evidence.is_open(square));
        self.layout.choices(var).iter().copied().filter(is_open).collect()
    }
}

/// Whether the last of `order` is sure to keep its value when every variable goes up by one.
fn ignores_a_common_shift(exprs: &Exprs, order: &[Expr]) -> bool {
    let mut slopes: Vec<Option<i64>> = Vec::with_capacity(order.len());
    for &expr in order {
        let slope_of = |operand: Expr| slopes[order.partition_point(|&earlier| earlier < operand)];
        let slope = match exprs.node(expr) {
            Node::Var(_) => Some(1),
            Node::Linear { terms, .. } => terms.iter().try_fold(0_i64, |sum, &(scale, term)| {
                sum.checked_add(scale.checked_mul(slope_of(term)?)?)
            }),
            &Node::Compare(_, a, b) => slope_of(a).filter(|&a| Some(a) == slope_of(b)).map(|_| 0),
            node => {
                let mut is_level = true;
                node.for_each_operand(|operand| is_level &= slope_of(operand) == Some(0));
                is_level.then_some(0)
            }
        };
        slopes.push(slope);
    }
    slopes.last() == Some(&Some(0))
}
