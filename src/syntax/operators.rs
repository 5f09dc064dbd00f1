//! Operator precedence. A run of operators of one level becomes one node, so a long sum is not a deep tree.

use pest::iterators::Pair;

use super::ast::{Comparator, Expression, ExpressionKind, Operator};
use super::{Builder, Built, Parts, Rule};
use crate::base::Span;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Whole,
    Equivalence,
    Implication,
    Or,
    And,
    Not,
    Comparison,
    Join,
    Range,
    Sum,
    Product,
    Negation,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Logic,
    Comparator(Comparator),
    Operator(Operator),
}

fn infix(written: &str) -> (Level, Infix) {
    let compare = |comparator: Comparator| (Level::Comparison, Infix::Comparator(comparator));
    match written {
        "<->" => (Level::Equivalence, Infix::Logic),
        "->" => (Level::Implication, Infix::Logic),
        "or" => (Level::Or, Infix::Logic),
        "and" => (Level::And, Infix::Logic),
        "++" => (Level::Join, Infix::Operator(Operator::Join)),
        ".." => (Level::Range, Infix::Operator(Operator::Through)),
        "..<" => (Level::Range, Infix::Operator(Operator::UpTo)),
        "+" => (Level::Sum, Infix::Operator(Operator::Plus)),
        "-" => (Level::Sum, Infix::Operator(Operator::Minus)),
        "*" => (Level::Product, Infix::Operator(Operator::Times)),
        "/" => (Level::Product, Infix::Operator(Operator::Over)),
        "%" => (Level::Product, Infix::Operator(Operator::Modulo)),
        "**" => (Level::Power, Infix::Operator(Operator::Power)),
        "==" => compare(Comparator::Equal),
        "!=" => compare(Comparator::Unequal),
        "<" => compare(Comparator::Less),
        "<=" => compare(Comparator::AtMost),
        ">" => compare(Comparator::Greater),
        ">=" => compare(Comparator::AtLeast),
        "in" => compare(Comparator::In),
        _ => compare(Comparator::NotIn),
    }
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Pair<Rule>) -> Built<Expression> {
        self.nested(self.span(&pair), |this| this.above(Level::Whole, &mut Parts::of(pair)))
    }

    /// Reads as far as the operators bind tighter than `floor`.
    fn above(&mut self, floor: Level, parts: &mut Parts) -> Built<Expression> {
        let mut left = self.prefixed(parts)?;
        while let Some((level, _)) =
            parts.peek().map(|op| infix(op.as_str())).filter(|op| op.0 > floor)
        {
            let mut rest: Vec<(Infix, Expression)> = Vec::new();
            while let Some(op) = parts.peek().filter(|op| infix(op.as_str()).0 == level) {
                parts.next();
                let (at, op) = (self.span(&op), infix(op.as_str()).1);
                if let Some((before, _)) = rest.last() {
                    self.check_chain(level, *before, op, at)?;
                }
                let right = match level {
                    // These group to the right, so the operand takes the rest of the run.
                    Level::Implication => {
                        self.nested(at, |this| this.above(Level::Equivalence, parts))?
                    }
                    Level::Power => self.nested(at, |this| this.above(Level::Negation, parts))?,
                    _ => self.above(level, parts)?,
                };
                rest.push((op, right));
            }
            left = run(level, left, rest);
        }
        Ok(left)
    }

    fn prefixed(&mut self, parts: &mut Parts) -> Built<Expression> {
        let Some(prefix) = parts.part_if(Rule::prefix) else { return self.operand(parts) };
        let (at, is_minus) = (self.span(&prefix), prefix.as_str() == "-");
        let level = if is_minus { Level::Negation } else { Level::Not };
        let operand = Box::new(self.nested(at, |this| this.above(level, parts))?);
        let span = at.to(operand.span);
        let kind =
            if is_minus { ExpressionKind::Negation(operand) } else { ExpressionKind::Not(operand) };
        Ok(Expression { kind, span })
    }

    fn check_chain(&self, level: Level, before: Infix, next: Infix, at: Span) -> Built<()> {
        let either = |test: fn(Comparator) -> bool| {
            [before, next].iter().any(|op| matches!(op, Infix::Comparator(c) if test(*c)))
        };
        let (message, help) = match level {
            Level::Equivalence => {
                ("`<->` does not chain", "write `all_equal([a, b, c])`, or add parentheses")
            }
            Level::Range => ("a range has two ends", "for a step, write `[2 * i for i in 0..4]`"),
            _ if either(|c| c == Comparator::Unequal) => (
                "`!=` does not chain: `a != b != c` would leave `a` and `c` free to be equal",
                "write `all_different([a, b, c])`, or join the comparisons with `and`",
            ),
            _ if either(|c| matches!(c, Comparator::In | Comparator::NotIn)) => (
                "`in` does not chain with other comparisons",
                "join them with `and`, or add parentheses",
            ),
            _ => return Ok(()),
        };
        Err(self.error(at, message).help(help))
    }
}

/// The node for one or more operators of a level.
fn run(level: Level, first: Expression, mut rest: Vec<(Infix, Expression)>) -> Expression {
    let span = first.span.to(rest[rest.len() - 1].1.span);
    let kind = match level {
        Level::Equivalence => ExpressionKind::Equivalent(Box::new([first, rest.remove(0).1])),
        Level::Implication => ExpressionKind::Implies(Box::new([first, rest.remove(0).1])),
        Level::Or | Level::And => {
            let all = std::iter::once(first)
                .chain(rest.into_iter().map(|(_, operand)| operand))
                .collect();
            if level == Level::Or { ExpressionKind::Or(all) } else { ExpressionKind::And(all) }
        }
        Level::Comparison => {
            let rest = rest.into_iter().filter_map(|(op, operand)| match op {
                Infix::Comparator(comparator) => Some((comparator, operand)),
                _ => None,
            });
            ExpressionKind::Comparisons(Box::new(first), rest.collect())
        }
        _ => {
            let rest = rest.into_iter().filter_map(|(op, operand)| match op {
                Infix::Operator(operator) => Some((operator, operand)),
                _ => None,
            });
            ExpressionKind::Operations(Box::new(first), rest.collect())
        }
    };
    Expression { kind, span }
}
