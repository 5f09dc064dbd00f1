//! The tree of a `.puz` file.

use std::sync::Arc;

use crate::base::{Span, Value};

/// A name where it is declared or used. Its number is unique in the program.
#[derive(Debug)]
pub(crate) struct Identifier {
    pub text: Box<str>,
    pub span: Span,
    pub number: u32,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Param(Arc<Param>),
    /// `n = 12`, for a param of a used file.
    Setting(Identifier, Arc<Expression>),
    Let(Arc<(Pattern, Expression)>),
    Enum(Identifier, Vec<Identifier>),
    Var {
        is_helper: bool,
        unknowns: Vec<Unknown>,
        domain: Expression,
    },
    Constraint(Expression),
    For(Vec<Generator>, Vec<Statement>),
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Rule(Expression, Vec<Statement>),
    Def(Arc<Def>),
    UseBundled(Identifier),
    UseFile(String, Span),
    Find(Identifier),
    Objective {
        maximize: bool,
        value: Expression,
    },
    Show(Arc<Expression>),
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: Identifier,
    pub kind: Option<ParamKind>,
    pub size: Option<[Expression; 2]>,
    pub values: Option<Expression>,
    pub default: Option<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Int,
    Bool,
    Text,
    List,
    Graph,
    Grid,
}

/// One name in a `var` or `helper` statement.
#[derive(Debug)]
pub(crate) struct Unknown {
    pub name: Identifier,
    pub dimensions: Vec<Dimension>,
}

#[derive(Debug)]
pub(crate) struct Dimension {
    pub binder: Option<Binder>,
    pub keys: Expression,
    pub filter: Option<Expression>,
}

#[derive(Debug)]
pub(crate) struct Def {
    pub name: Identifier,
    pub parameters: Vec<Pattern>,
    pub body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    Expression(Expression),
    Block(Vec<Statement>),
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Name(Identifier),
    Unpacking(Vec<Pattern>, Span),
}

impl Pattern {
    pub(crate) fn span(&self) -> Span {
        match self {
            Pattern::Name(name) => name.span,
            Pattern::Unpacking(_, span) => *span,
        }
    }

    /// The names that it declares.
    pub(crate) fn names(&self) -> Vec<&Identifier> {
        match self {
            Pattern::Name(name) => vec![name],
            Pattern::Unpacking(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }
}

/// `value`, or `value at key`.
#[derive(Debug)]
pub(crate) struct Binder {
    pub value: Pattern,
    pub key: Option<Pattern>,
}

/// One loop, with the `while` and `where` conditions that follow it.
#[derive(Debug)]
pub(crate) struct Generator {
    pub binder: Binder,
    pub source: Expression,
    pub stops: Vec<Expression>,
    pub filters: Vec<Expression>,
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExpressionKind {
    Literal(Value),
    /// A text with `{…}` in it: its parts, to be joined.
    Interpolation(Vec<Expression>),
    /// The picture between `grid {` and `}`.
    Drawing(Span),
    Name(Identifier),
    Tuple(Vec<Expression>),
    List(Vec<Expression>),
    Array(Vec<(Expression, Expression)>),
    Comprehension(Box<Comprehension>),
    Call(Identifier, Vec<Expression>),
    /// `x[a]`, or `x[a, b]` with several keys.
    Index(Box<Expression>, Vec<Expression>),
    Negation(Box<Expression>),
    Not(Box<Expression>),
    /// Operators of one level, applied from the left.
    Operations(Box<Expression>, Vec<(Operator, Expression)>),
    /// `a < b <= c`.
    Comparisons(Box<Expression>, Vec<(Comparator, Expression)>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Implies(Box<[Expression; 2]>),
    Equivalent(Box<[Expression; 2]>),
    /// The condition, and the two branches.
    If(Box<[Expression; 3]>),
}

#[derive(Debug)]
pub(crate) struct Comprehension {
    /// Present in `{key: item for …}`.
    pub key: Option<Expression>,
    pub item: Expression,
    pub generators: Vec<Generator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Join,
    Through,
    UpTo,
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Expression {
    /// The expressions directly inside it.
    pub(crate) fn parts(&self) -> Vec<&Expression> {
        use ExpressionKind::*;
        use std::iter::once;
        match &self.kind {
            Literal(_) | Drawing(_) | Name(_) => Vec::new(),
            Interpolation(all) | Tuple(all) | List(all) | And(all) | Or(all) | Call(_, all) => {
                all.iter().collect()
            }
            Array(entries) => entries.iter().flat_map(|(key, item)| [key, item]).collect(),
            Index(first, rest) => once(&**first).chain(rest).collect(),
            Negation(operand) | Not(operand) => vec![operand],
            Operations(first, rest) => once(&**first).chain(rest.iter().map(|it| &it.1)).collect(),
            Comparisons(first, rest) => once(&**first).chain(rest.iter().map(|it| &it.1)).collect(),
            Implies(both) | Equivalent(both) => both.iter().collect(),
            If(parts) => parts.iter().collect(),
            Comprehension(comprehension) => comprehension.parts().collect(),
        }
    }
}

impl Comprehension {
    /// The expressions directly inside it, its first source first.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Expression> {
        let clauses = self.generators.iter().flat_map(|generator| {
            std::iter::once(&generator.source).chain(&generator.stops).chain(&generator.filters)
        });
        clauses.chain(&self.key).chain([&self.item])
    }
}
