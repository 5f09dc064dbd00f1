//! Building statements, loops and patterns.

use pest::iterators::Pair;

use super::ast::{
    Binder, Body, Def, Dimension, Expression, ExpressionKind, Generator, Param, ParamKind, Pattern,
    Statement, StatementKind, Unknown,
};
use super::{Builder, Built, Parts, Rule};

const PARAM_KINDS: [(&str, ParamKind); 6] = [
    ("int", ParamKind::Int),
    ("bool", ParamKind::Bool),
    ("text", ParamKind::Text),
    ("list", ParamKind::List),
    ("graph", ParamKind::Graph),
    ("grid", ParamKind::Grid),
];

impl Builder<'_> {
    pub(super) fn statements(&mut self, block: Pair<Rule>) -> Built<Vec<Statement>> {
        self.nested(self.span(&block), |this| {
            Parts::of(block).map(|pair| this.statement(pair)).collect()
        })
    }

    fn statement(&mut self, pair: Pair<Rule>) -> Built<Statement> {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        let mut parts = Parts::of(pair.clone());
        let kind = match rule {
            Rule::param => StatementKind::Param(self.param(parts)?.into()),
            Rule::setting => StatementKind::Setting(
                self.identifier(&parts.part()),
                self.expression(parts.part())?.into(),
            ),
            Rule::let_statement => StatementKind::Let(
                (self.pattern(parts.part())?, self.expression(parts.part())?).into(),
            ),
            Rule::enum_statement => {
                let name = self.identifier(&parts.part());
                StatementKind::Enum(name, parts.map(|member| self.identifier(&member)).collect())
            }
            Rule::var => {
                let is_helper = parts.part().as_rule() == Rule::helper_word;
                let mut unknowns = Vec::new();
                while let Some(unknown) = parts.part_if(Rule::unknown) {
                    unknowns.push(self.unknown(Parts::of(unknown))?);
                }
                StatementKind::Var { is_helper, unknowns, domain: self.expression(parts.part())? }
            }
            Rule::for_statement => {
                StatementKind::For(self.generators(parts.part())?, self.statements(parts.part())?)
            }
            Rule::if_statement => self.nested(span, |this| this.if_statement(pair))?,
            Rule::def => StatementKind::Def(self.def(parts)?.into()),
            Rule::use_statement => match parts.part_if(Rule::name) {
                Some(name) => StatementKind::UseBundled(self.identifier(&name)),
                None => {
                    let path = parts.part();
                    let written = path.as_str();
                    StatementKind::UseFile(
                        written[1..written.len() - 1].to_owned(),
                        self.span(&path),
                    )
                }
            },
            Rule::labelled => {
                StatementKind::Rule(self.text(parts.part())?, self.statements(parts.part())?)
            }
            Rule::find => StatementKind::Find(self.identifier(&parts.part())),
            Rule::objective => StatementKind::Objective {
                maximize: parts.part().as_rule() == Rule::maximize_word,
                value: self.expression(parts.part())?,
            },
            Rule::show => StatementKind::Show(self.expression(parts.part())?.into()),
            _ => StatementKind::Constraint(self.expression(pair)?),
        };
        Ok(Statement { kind, span })
    }

    fn optional(&mut self, pair: Option<Pair<Rule>>) -> Built<Option<Expression>> {
        pair.map(|pair| self.expression(pair)).transpose()
    }

    fn param(&mut self, mut parts: Parts) -> Built<Param> {
        let name = self.identifier(&parts.part());
        let mut param = Param { name, kind: None, size: None, values: None, default: None };
        if let Some(written) = parts.part_if(Rule::param_type) {
            let span = self.span(&written);
            let mut parts = Parts::of(written);
            let word = parts.part();
            let Some(&(_, kind)) = PARAM_KINDS.iter().find(|(name, _)| *name == word.as_str())
            else {
                return Err(self
                    .error(self.span(&word), format!("`{}` is not a type", word.as_str()))
                    .suggest(word.as_str(), PARAM_KINDS.map(|(name, _)| name))
                    .note("the types are `int`, `bool`, `text`, `list`, `graph` and `grid`"));
            };
            if kind != ParamKind::Grid && parts.peek().is_some() {
                return Err(self.error(span, "only a `grid` takes a size or `of`"));
            }
            param.kind = Some(kind);
            if let Some(mut size) = parts.part_if(Rule::grid_size).map(Parts::of) {
                param.size = Some([self.expression(size.part())?, self.expression(size.part())?]);
            }
            param.values = self.optional(parts.next().map(|values| Parts::of(values).part()))?;
        }
        param.default = self.optional(parts.next())?;
        Ok(param)
    }

    fn unknown(&mut self, mut parts: Parts) -> Built<Unknown> {
        let name = self.identifier(&parts.part());
        let mut dimensions = Vec::new();
        for dimension in parts {
            super::NESTING
                .check(dimensions.len())
                .map_err(|message| self.error(name.span, message))?;
            let mut parts = Parts::of(dimension);
            dimensions.push(Dimension {
                binder: parts
                    .part_if(Rule::binder)
                    .map(|binder| self.binder(binder))
                    .transpose()?,
                keys: self.expression(parts.part())?,
                filter: self.optional(parts.next().map(|filter| Parts::of(filter).part()))?,
            });
        }
        Ok(Unknown { name, dimensions })
    }

    fn if_statement(&mut self, pair: Pair<Rule>) -> Built<StatementKind> {
        let start = self.span(&pair);
        let mut parts = Parts::of(pair);
        let condition = self.expression(parts.part())?;
        let Some(then) = parts.part_if(Rule::block) else {
            let branches =
                [condition, self.expression(parts.part())?, self.expression(parts.part())?];
            let span = start.to(branches[2].span);
            let kind = ExpressionKind::If(Box::new(branches));
            return Ok(StatementKind::Constraint(Expression { kind, span }));
        };
        let then = self.statements(then)?;
        let otherwise = match parts.next() {
            Some(block) if block.as_rule() == Rule::block => self.statements(block)?,
            Some(chained) => vec![self.statement(chained)?],
            None => Vec::new(),
        };
        Ok(StatementKind::If { condition, then, otherwise })
    }

    fn def(&mut self, mut parts: Parts) -> Built<Def> {
        let name = self.identifier(&parts.part());
        let parameters =
            Parts::of(parts.part()).map(|pair| self.pattern(pair)).collect::<Built<_>>()?;
        let body = match parts.part_if(Rule::block) {
            Some(block) => Body::Block(self.statements(block)?),
            None => Body::Expression(self.expression(parts.part())?),
        };
        Ok(Def { name, parameters, body })
    }

    pub(super) fn generators(&mut self, clauses: Pair<Rule>) -> Built<Vec<Generator>> {
        let mut generators: Vec<Generator> = Vec::new();
        for clause in Parts::of(clauses) {
            let (rule, span) = (clause.as_rule(), self.span(&clause));
            let mut parts = Parts::of(clause);
            match (rule, generators.last_mut()) {
                (Rule::filter, Some(last)) => last.filters.push(self.expression(parts.part())?),
                (Rule::stop, Some(last)) => last.stops.push(self.expression(parts.part())?),
                _ => generators.push(Generator {
                    binder: self.binder(parts.part())?,
                    source: self.expression(parts.part())?,
                    stops: Vec::new(),
                    filters: Vec::new(),
                }),
            }
            super::NESTING.check(generators.len()).map_err(|message| self.error(span, message))?;
        }
        Ok(generators)
    }

    fn binder(&mut self, pair: Pair<Rule>) -> Built<Binder> {
        let mut parts = Parts::of(pair);
        let value = self.pattern(parts.part())?;
        Ok(Binder { value, key: parts.next().map(|key| self.pattern(key)).transpose()? })
    }

    fn pattern(&mut self, pair: Pair<Rule>) -> Built<Pattern> {
        if pair.as_rule() == Rule::name {
            return Ok(Pattern::Name(self.identifier(&pair)));
        }
        let (span, is_round) = (self.span(&pair), pair.as_str().starts_with('('));
        let mut patterns: Vec<Pattern> =
            self.nested(span, |this| Parts::of(pair).map(|part| this.pattern(part)).collect())?;
        Ok(if is_round && patterns.len() == 1 {
            patterns.remove(0)
        } else {
            Pattern::Unpacking(patterns, span)
        })
    }
}
