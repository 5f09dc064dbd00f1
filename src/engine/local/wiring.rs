//! Builds the circuit: a gate for each value that is needed, and a grade for each rule.
//!
//! A *grade* is a number that is at most zero just when a condition is as wanted, and greater the
//! further it is from that: `a - b` for `a <= b`, the sum of the parts for `and`, the least for
//! `or`. It gives the search a slope where true and false would give it none.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::circuit::{Circuit, Op, Term};
use super::lowered::{Lowered, bounds_of};
use crate::model::{Comparison, Expr, Exprs, Node, Objective, Sense};

/// Two plain values with more possibilities than this are graded by their distance. With fewer,
/// they are as likely to be colours, between which distance means nothing.
const MOST_LABELS: u64 = 256;

const STACK_MARGIN: usize = 64 << 10;
const STACK_GROWTH: usize = 4 << 20;

#[derive(Clone, Copy)]
struct Grade {
    term: Term,
    least: i64,
    most: i64,
}

pub(super) struct Wiring<'a> {
    lowered: &'a Lowered<'a>,
    exprs: &'a Exprs,
    circuit: Circuit,
    /// The values that have a gate. Others are cheaper to make again than to keep.
    values: FxHashMap<Expr, Term>,
    scores: FxHashMap<Expr, Option<Term>>,
    grades: FxHashMap<(Expr, bool), Grade>,
}

impl<'a> Wiring<'a> {
    pub(super) fn new(lowered: &'a Lowered, variables: usize) -> Self {
        Self {
            lowered,
            exprs: &lowered.exprs,
            circuit: Circuit::new(variables),
            values: FxHashMap::default(),
            scores: FxHashMap::default(),
            grades: FxHashMap::default(),
        }
    }

    /// Returns how many operands that took.
    pub(super) fn add_rule(&mut self, condition: Expr) -> usize {
        let before = self.circuit.operands.len();
        let grade = self.grade(condition, true);
        self.circuit.add(Op::Rule { weight: 1.0 }, &[grade.term]);
        self.circuit.operands.len() - before
    }

    /// Adds the parts whose greatest is to be made small: one for each term of a `max`, so that
    /// all that are too great count, and not only the worst.
    pub(super) fn add_objective(&mut self, objective: &Objective) {
        let (mut whole, mut outside) = (objective.value, Term::of(0));
        if objective.sense == Sense::Maximize {
            // Unlike its negative, `-1 - x` always fits.
            outside = outside.times(-1).plus(-1);
        }
        if let Node::Linear { terms, offset } = self.exprs.node(whole)
            && let [(scale @ (-1 | 1), inner)] = terms[..]
            && let Node::Min(parts) | Node::Max(parts) = self.exprs.node(inner)
            && parts.iter().all(|&part| stays_in_range(self.exprs.bounds(part), scale, *offset))
        {
            (whole, outside) = (
                inner,
                Term { gate: 0, scale: outside.scale * scale, offset: outside.at(*offset) },
            );
        }
        let parts = match (self.exprs.node(whole), outside.scale) {
            (Node::Max(parts), 1) | (Node::Min(parts), -1) => parts,
            _ => &[whole][..],
        };
        for &part in parts {
            let term = self.value(part).times(outside.scale).plus(outside.offset);
            self.circuit.add(Op::Aim, &[term]);
        }
    }

    pub(super) fn finish(mut self) -> Circuit {
        self.circuit.connect();
        self.circuit
    }

    fn value(&mut self, expr: Expr) -> Term {
        match self.exprs.node(expr) {
            Node::Const(value) => Term::constant(*value),
            Node::Var(var) => Term::of(var.0),
            Node::Linear { terms, offset } if terms.len() == 1 => {
                self.deeper(|wiring| wiring.value(terms[0].1)).times(terms[0].0).plus(*offset)
            }
            _ => self.values.get(&expr).copied().unwrap_or_else(|| {
                let term = self.deeper(|wiring| wiring.new_value(expr));
                self.values.insert(expr, term);
                term
            }),
        }
    }

    fn new_value(&mut self, expr: Expr) -> Term {
        match self.exprs.node(expr) {
            Node::Const(_) | Node::Var(_) => self.value(expr),
            Node::Linear { terms, offset } => {
                let terms: Vec<Term> =
                    terms.iter().map(|&(scale, term)| self.value(term).times(scale)).collect();
                self.sum(&terms).plus(*offset)
            }
            Node::Arithmetic(op, a, b) => self.gate(Op::Arithmetic(*op), &[*a, *b]),
            Node::Abs(a) => self.gate(Op::Abs, &[*a]),
            Node::Min(all) => self.gate(Op::Min, all),
            Node::Max(all) => self.gate(Op::Max, all),
            Node::Lookup { index, first, table } => {
                let index = self.value(*index).plus(first.wrapping_neg());
                self.circuit.add(Op::Lookup(Box::new(table.clone())), &[index])
            }
            Node::Element { index, first, options } => {
                let mut operands = vec![self.value(*index).plus(first.wrapping_neg())];
                operands.extend(self.terms(options));
                self.circuit.add(Op::Element, &operands)
            }
            Node::Compare(comparison, a, b) => self.gate(Op::Compare(*comparison), &[*a, *b]),
            Node::Not(a) => self.value(*a).times(-1).plus(1),
            Node::All(parts) => self.at_least(parts.len(), parts),
            Node::Any(parts) => self.at_least(1, parts),
            Node::Holds(constraint, scope) => match self.score(expr) {
                Some(score) => {
                    self.circuit.add(Op::Compare(Comparison::Equal), &[score, Term::constant(0)])
                }
                None => self.gate(Op::Holds(Box::new(constraint.clone())), scope),
            },
            Node::RegionSum(sum) => self.gate(Op::Region(Box::new(sum.clone())), &sum.board.cells),
        }
    }

    /// The violation of a constraint that has a scorer.
    fn score(&mut self, expr: Expr) -> Option<Term> {
        let Node::Holds(constraint, scope) = self.exprs.node(expr) else { return None };
        self.scores.get(&expr).copied().unwrap_or_else(|| {
            let score = constraint.scorer(&bounds_of(self.exprs, scope)).map(|scorer| {
                let op = Op::Scored(self.circuit.scorers.len() as u32);
                self.circuit.scorers.push(scorer);
                self.gate(op, scope)
            });
            self.scores.insert(expr, score);
            score
        })
    }

    fn grade(&mut self, condition: Expr, wanted: bool) -> Grade {
        self.grades.get(&(condition, wanted)).copied().unwrap_or_else(|| {
            let grade =
                self.deeper(|wiring| wiring.new_grade(condition, wanted)).unwrap_or_else(|| {
                    let truth = self.value(condition);
                    Grade {
                        term: if wanted { truth.times(-1).plus(1) } else { truth },
                        least: 0,
                        most: 1,
                    }
                });
            self.grades.insert((condition, wanted), grade);
            grade
        })
    }

    /// `None` if there is no better grade than true or false, or none that is sure to fit.
    fn new_grade(&mut self, condition: Expr, wanted: bool) -> Option<Grade> {
        if let Some(&replacement) = self.lowered.replacements.get(&condition) {
            return Some(self.grade(replacement, wanted));
        }
        match (self.exprs.node(condition), wanted) {
            (&Node::Not(inner), _) => Some(self.grade(inner, !wanted)),
            (&Node::Compare(comparison, a, b), _) => match (comparison, wanted) {
                (Comparison::AtMost, true) => self.difference(a, b, 0),
                (Comparison::Less, true) => self.difference(a, b, 1),
                (Comparison::AtMost, false) => self.difference(b, a, 1),
                (Comparison::Less, false) => self.difference(b, a, 0),
                (Comparison::Equal, true) | (Comparison::Unequal, false) => self.distance(a, b),
                (Comparison::Equal, false) | (Comparison::Unequal, true) => None,
            },
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                let grades: Vec<Grade> =
                    parts.iter().map(|&part| self.grade(part, wanted)).collect();
                let most = grades
                    .iter()
                    .try_fold(0_i64, |sum, grade| sum.checked_add(grade.most.max(0)))?;
                let terms: Vec<Term> =
                    grades.into_iter().map(|grade| self.at_least_zero(grade)).collect();
                Some(Grade { term: self.sum(&terms), least: 0, most })
            }
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let grades: Vec<Grade> =
                    parts.iter().map(|&part| self.grade(part, wanted)).collect();
                let least = grades.iter().map(|grade| grade.least).min()?;
                let most = grades.iter().map(|grade| grade.most).min()?;
                let terms: Vec<Term> = grades.iter().map(|grade| grade.term).collect();
                Some(Grade { term: self.circuit.add(Op::Min, &terms), least, most })
            }
            (Node::Holds(..), true) => {
                self.score(condition).map(|term| Grade { term, least: 0, most: u32::MAX.into() })
            }
            _ => None,
        }
    }

    /// `a - b + extra`
    fn difference(&mut self, a: Expr, b: Expr, extra: i64) -> Option<Grade> {
        let ((a_min, a_max), (b_min, b_max)) = (self.exprs.bounds(a), self.exprs.bounds(b));
        let least = a_min.checked_sub(b_max)?.checked_add(extra)?;
        let most = a_max.checked_sub(b_min)?.checked_add(extra)?;
        let terms = [self.value(a), self.value(b).times(-1)];
        Some(Grade { term: self.sum(&terms).plus(extra), least, most })
    }

    fn distance(&mut self, a: Expr, b: Expr) -> Option<Grade> {
        let is_label = |expr: Expr| {
            let (min, max) = self.exprs.bounds(expr);
            max.abs_diff(min) <= MOST_LABELS
                && matches!(
                    self.exprs.node(expr),
                    Node::Const(_) | Node::Var(_) | Node::Lookup { .. } | Node::Element { .. }
                )
        };
        if is_label(a) && is_label(b) {
            return None;
        }
        let Grade { term, least, most } = self.difference(a, b, 0)?;
        let most = most.max(least.checked_neg()?);
        Some(Grade { term: self.circuit.add(Op::Abs, &[term]), least: 0, most })
    }

    fn at_least_zero(&mut self, grade: Grade) -> Term {
        if grade.least < 0 {
            self.circuit.add(Op::Max, &[grade.term, Term::constant(0)])
        } else {
            grade.term
        }
    }

    fn at_least(&mut self, least: usize, conditions: &[Expr]) -> Term {
        let count = self.gate(Op::Sum, conditions);
        self.circuit.add(Op::Compare(Comparison::AtMost), &[Term::constant(least as i64), count])
    }

    fn sum(&mut self, terms: &[Term]) -> Term {
        match *terms {
            [term, constant] | [constant, term] if constant.is_constant() => {
                term.plus(constant.offset)
            }
            _ => self.circuit.add(Op::Sum, terms),
        }
    }

    fn gate(&mut self, op: Op, operands: &[Expr]) -> Term {
        let operands = self.terms(operands);
        self.circuit.add(op, &operands)
    }

    fn terms(&mut self, exprs: &[Expr]) -> SmallVec<[Term; 4]> {
        exprs.iter().map(|&expr| self.value(expr)).collect()
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        stacker::maybe_grow(STACK_MARGIN, STACK_GROWTH, || work(self))
    }
}

fn stays_in_range((min, max): (i64, i64), scale: i64, offset: i64) -> bool {
    [min, max]
        .iter()
        .all(|end| end.checked_mul(scale).and_then(|end| end.checked_add(offset)).is_some())
}
