//! Building operands: literals, brackets, calls and indexing.

use pest::iterators::Pair;

use super::ast::{Comprehension, Expression, ExpressionKind, Operator};
use super::{Builder, Built, Parts, Rule};
use crate::base::{Span, Value};

/// What stands between a pair of brackets.
enum Contents {
    Items { items: Vec<Expression>, last_comma: bool },
    Comprehension(Box<Comprehension>),
}

impl Builder<'_> {
    /// A primary and the indexing after it.
    pub(super) fn operand(&mut self, parts: &mut Parts) -> Built<Expression> {
        let mut operand = self.primary(parts)?;
        let depth = self.depth;
        while let Some(index) = parts.part_if(Rule::index) {
            self.descend(self.span(&index))?;
            let span = operand.span.to(self.span(&index));
            let keys = Parts::of(index).map(|key| self.expression(key)).collect::<Built<_>>()?;
            operand = Expression { kind: ExpressionKind::Index(Box::new(operand), keys), span };
        }
        self.depth = depth;
        Ok(operand)
    }

    fn primary(&mut self, rest: &mut Parts) -> Built<Expression> {
        let pair = rest.part();
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::integer => match pair.as_str().replace('_', "").parse::<i64>() {
                Ok(number) => ExpressionKind::Literal(number.into()),
                Err(_) => return Err(self.error(span, "this number does not fit in 64 bits")),
            },
            Rule::truth => ExpressionKind::Literal((pair.as_str() == "true").into()),
            Rule::text => return self.text(pair),
            Rule::drawing => ExpressionKind::Drawing(self.span(&Parts::of(pair).part())),
            Rule::choice => {
                let mut parts = Parts::of(pair);
                let mut next = || self.expression(parts.part());
                let branches = [next()?, next()?, next()?];
                span = span.to(branches[2].span);
                ExpressionKind::If(Box::new(branches))
            }
            Rule::parentheses => match self.contents(pair)? {
                Contents::Items { mut items, last_comma: false } if items.len() == 1 => {
                    items.remove(0).kind
                }
                Contents::Items { items, .. } => ExpressionKind::Tuple(items),
                Contents::Comprehension(comprehension) => {
                    ExpressionKind::Comprehension(comprehension)
                }
            },
            Rule::list => match self.contents(pair)? {
                Contents::Items { items, .. } => self.list(items, span)?,
                Contents::Comprehension(comprehension) => {
                    ExpressionKind::Comprehension(comprehension)
                }
            },
            Rule::array => self.array(pair)?,
            _ => match rest.part_if(Rule::arguments) {
                None => ExpressionKind::Name(self.identifier(&pair)),
                Some(arguments) => {
                    let around = self.span(&arguments);
                    span = span.to(around);
                    let mut arguments = match self.contents(arguments)? {
                        Contents::Items { items, .. } => items,
                        Contents::Comprehension(only) => {
                            let span =
                                Span { start: around.start + 1, end: around.end - 1, ..around };
                            vec![Expression { kind: ExpressionKind::Comprehension(only), span }]
                        }
                    };
                    // The braces of a pattern are repeats, even in a `show`.
                    if let ("matches", [_, pattern]) = (pair.as_str(), &mut arguments[..])
                        && matches!(pattern.kind, ExpressionKind::Interpolation(_))
                    {
                        let written = self.source.text[pattern.span.bytes()].split('"').nth(1);
                        pattern.kind =
                            ExpressionKind::Literal(Value::text(written.unwrap_or_default()));
                    }
                    ExpressionKind::Call(self.identifier(&pair), arguments)
                }
            },
        };
        Ok(Expression { kind, span })
    }

    fn contents(&mut self, brackets: Pair<Rule>) -> Built<Contents> {
        let (mut items, mut last_comma) = (Vec::new(), false);
        for part in Parts::of(brackets) {
            match part.as_rule() {
                Rule::clauses => {
                    let (item, generators) = (items.remove(0), self.generators(part)?);
                    return Ok(Contents::Comprehension(Box::new(Comprehension {
                        key: None,
                        item,
                        generators,
                    })));
                }
                Rule::last_comma => last_comma = true,
                _ => items.push(self.expression(part)?),
            }
        }
        Ok(Contents::Items { items, last_comma })
    }

    fn list(&self, items: Vec<Expression>, span: Span) -> Built<ExpressionKind> {
        let is_bare_range = |item: &&Expression| match &item.kind {
            ExpressionKind::Operations(first, rest) => {
                first.span.start == item.span.start
                    && matches!(rest[0].0, Operator::Through | Operator::UpTo)
            }
            _ => false,
        };
        let is_number = |item: &Expression| matches!(&item.kind, ExpressionKind::Literal(v) if v.as_int().is_some());
        let Some(range) = items.iter().find(is_bare_range) else {
            return Ok(ExpressionKind::List(items));
        };
        let written = &self.source.text[range.span.bytes()];
        let (message, help) = if items.len() == 1 {
            (
                "a range is a list already, and needs no square brackets",
                format!("write `{written}`"),
            )
        } else if items.iter().any(is_number) {
            (
                "a range does not spread into the list around it",
                "join lists with `++`: `1..3 ++ [7]`".into(),
            )
        } else {
            return Ok(ExpressionKind::List(items));
        };
        Err(self
            .error(span, message)
            .help(help)
            .note(format!("to make the range one item, write `({written})`")))
    }

    fn array(&mut self, pair: Pair<Rule>) -> Built<ExpressionKind> {
        let mut parts = Parts::of(pair);
        let mut entries = Vec::new();
        while let Some(key) = parts.part_if(Rule::expression) {
            entries.push((self.expression(key)?, self.expression(parts.part())?));
        }
        let Some(clauses) = parts.next() else { return Ok(ExpressionKind::Array(entries)) };
        let ((key, item), generators) = (entries.remove(0), self.generators(clauses)?);
        Ok(ExpressionKind::Comprehension(Box::new(Comprehension {
            key: Some(key),
            item,
            generators,
        })))
    }

    pub(super) fn text(&mut self, pair: Pair<Rule>) -> Built<Expression> {
        let span = self.span(&pair);
        let literal =
            |text: String| Expression { kind: ExpressionKind::Literal(Value::text(text)), span };
        let (mut parts, mut plain) = (Vec::new(), String::new());
        for part in Parts::of(pair) {
            match (part.as_rule(), part.as_str()) {
                (Rule::interpolation, _) => {
                    parts.push(literal(std::mem::take(&mut plain)));
                    parts.push(self.expression(Parts::of(part).part())?);
                }
                (Rule::escape, "\\n") => plain.push('\n'),
                (Rule::escape, "\\t") => plain.push('\t'),
                (Rule::escape, escape @ ("\\\\" | "\\\"" | "\\{" | "\\}" | "{{" | "}}")) => {
                    plain += &escape[1..]
                }
                // Any other backslash is itself, as in the kakuro clue "17\3".
                (_, characters) => plain += characters,
            }
        }
        if parts.is_empty() {
            return Ok(literal(plain));
        }
        parts.push(literal(plain));
        Ok(Expression { kind: ExpressionKind::Interpolation(parts), span })
    }
}
