//! Text to a tree with byte spans.

pub(crate) mod ast;
mod explain;
mod expression;
mod habits;
mod operators;
mod statement;
mod stop;

use std::sync::Arc;

use pest::Parser;
use pest::iterators::Pair;

use crate::base::limits::NESTING;
use crate::base::{Diagnostic, FileId, Source, Span};
use ast::{Expression, Identifier, Statement};
pub(crate) use habits::{advice_for_function, advice_for_value};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/puz.pest"]
struct Grammar;

/// Room for pest and the tree builder at the limit on nesting, even unoptimised.
const STACK: usize = 64 << 20;

/// Whether the grammar gives a word a meaning, be it reserved or not.
pub(crate) fn is_keyword(written: &str) -> bool {
    use Rule::*;
    let rules =
        [reserved, at_word, of_word, rule_word, find_word, show_word, minimize_word, maximize_word];
    written == "grid"
        || rules
            .into_iter()
            .any(|rule| Grammar::parse(rule, written).is_ok_and(|it| it.as_str() == written))
}

/// Parses the texts of one program, numbering their identifiers in one sequence.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    identifiers: u32,
}

impl Reader {
    pub(crate) fn file(
        &mut self,
        source: &Arc<Source>,
        file: FileId,
    ) -> Result<Vec<Statement>, Diagnostic> {
        self.read(source, file, Rule::file, |builder, pair| builder.statements(pair))
    }

    pub(crate) fn expression(
        &mut self,
        source: &Arc<Source>,
        file: FileId,
    ) -> Result<Expression, Diagnostic> {
        self.read(source, file, Rule::lone_expression, |builder, pair| {
            builder.expression(Parts::of(pair).part())
        })
    }

    /// How many identifiers have been read. Each has a number below this.
    pub(crate) fn identifiers(&self) -> usize {
        self.identifiers as usize
    }

    fn read<T>(
        &mut self,
        source: &Arc<Source>,
        file: FileId,
        rule: Rule,
        build: impl FnOnce(&mut Builder, Pair<Rule>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        stacker::grow(STACK, || {
            let mut pairs =
                Grammar::parse(rule, &source.text).map_err(|e| explain::failure(source, &e))?;
            let mut builder =
                Builder { source, file, identifiers: &mut self.identifiers, depth: 0 };
            build(&mut builder, pairs.next().expect("a parse has a root"))
        })
    }
}

/// Turns pest's pairs into the tree.
struct Builder<'a> {
    source: &'a Arc<Source>,
    file: FileId,
    identifiers: &'a mut u32,
    depth: usize,
}

type Built<T> = Result<T, Diagnostic>;

impl Builder<'_> {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        Span::new(self.file, pair.as_span().start()..pair.as_span().end())
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.at(span.bytes()))
    }

    fn identifier(&mut self, pair: &Pair<Rule>) -> Identifier {
        *self.identifiers += 1;
        Identifier {
            text: pair.as_str().into(),
            span: self.span(pair),
            number: *self.identifiers - 1,
        }
    }

    fn descend(&mut self, span: Span) -> Built<()> {
        self.depth += 1;
        NESTING
            .check(self.depth)
            .map_err(|message| self.error(Span { end: span.start + 1, ..span }, message))
    }

    /// Builds something one level deeper.
    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        let depth = self.depth;
        self.descend(span)?;
        let built = build(self);
        self.depth = depth;
        built
    }
}

/// The children of a pair, without the keywords and marks that only guide the parser.
struct Parts<'i>(pest::iterators::Pairs<'i, Rule>);

impl<'i> Parts<'i> {
    fn of(pair: Pair<'i, Rule>) -> Self {
        Self(pair.into_inner())
    }

    fn peek(&mut self) -> Option<Pair<'i, Rule>> {
        use Rule::*;
        loop {
            let pair = self.0.peek()?;
            match pair.as_rule() {
                param_word | let_word | enum_word | for_word | in_word | at_word | of_word
                | where_word | while_word | if_word | then_word | else_word | def_word
                | use_word | rule_word | find_word | show_word | equals | colon | comma_mark
                | open_round | close_round | close_square | block_open | block_close | EOI => {
                    self.0.next()
                }
                _ => return Some(pair),
            };
        }
    }

    /// The next part, which the grammar promises.
    fn part(&mut self) -> Pair<'i, Rule> {
        self.next().expect("the grammar has this part")
    }

    fn part_if(&mut self, rule: Rule) -> Option<Pair<'i, Rule>> {
        self.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| self.0.next())
    }
}

impl<'i> Iterator for Parts<'i> {
    type Item = Pair<'i, Rule>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peek().and_then(|_| self.0.next())
    }
}
