//! Integer expressions over variables, each stored once.
//!
//! Every expression is total and never overflows; a condition is one whose value is 0 or 1. Where
//! the language leaves a value undefined, the compiler adds the condition that it is defined.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::interner::Interner;
use super::{RegionSum, SharedConstraint, Var};

/// An expression's number in its [`Exprs`]. Its operands have lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(u32);

impl Expr {
    pub const FALSE: Expr = Expr(0);
    pub const TRUE: Expr = Expr(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Product,
    /// Rounds down, and is 0 for a zero divisor.
    Quotient,
    /// Has the divisor's sign, and is 0 for a zero divisor.
    Remainder,
    /// Is 0 for a negative exponent.
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(i64),
    /// A variable's code.
    Var(Var),
    /// `offset` plus each coefficient times its term. The terms differ, and are in increasing
    /// order. A long sum inside another stays a term of it. Only the total is sure to fit 64 bits.
    Linear {
        terms: Box<[(i64, Expr)]>,
        offset: i64,
    },
    Arithmetic(Arithmetic, Expr, Expr),
    Abs(Expr),
    Min(Box<[Expr]>),
    Max(Box<[Expr]>),
    /// `table[index - first]`. The table covers the bounds of `index` exactly.
    Lookup {
        index: Expr,
        first: i64,
        table: Arc<[i64]>,
    },
    /// `options[index - first]`, likewise. With a condition for `index` it is an if-then-else.
    Element {
        index: Expr,
        first: i64,
        options: Box<[Expr]>,
    },
    Compare(Comparison, Expr, Expr),
    Not(Expr),
    All(Box<[Expr]>),
    Any(Box<[Expr]>),
    Holds(SharedConstraint, Box<[Expr]>),
    RegionSum(RegionSum),
}

impl Node {
    /// Calls `visit` on each operand.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Expr)) {
        match self {
            Node::Const(_) | Node::Var(_) => {}
            Node::Linear { terms, .. } => terms.iter().for_each(|&(_, term)| visit(term)),
            Node::Arithmetic(_, a, b) | Node::Compare(_, a, b) => {
                [*a, *b].into_iter().for_each(visit)
            }
            Node::Abs(a) | Node::Not(a) | Node::Lookup { index: a, .. } => visit(*a),
            Node::Element { index, options, .. } => {
                visit(*index);
                options.iter().copied().for_each(visit);
            }
            Node::Min(all)
            | Node::Max(all)
            | Node::All(all)
            | Node::Any(all)
            | Node::Holds(_, all) => {
                all.iter().copied().for_each(visit);
            }
            Node::RegionSum(sum) => sum.board.cells.iter().copied().for_each(visit),
        }
    }
}

/// The variables under an expression, as far as two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    None,
    One(Var),
    /// The lesser first.
    Two(Var, Var),
    Many,
}

impl Support {
    pub fn join(self, other: Support) -> Support {
        use Support::*;
        match (self, other) {
            (None, any) | (any, None) => any,
            _ if self == other => self,
            (One(a), One(b)) => Two(a.min(b), a.max(b)),
            (One(a), Two(b, c)) | (Two(b, c), One(a)) if a == b || a == c => Two(b, c),
            _ => Many,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Facts {
    min: i64,
    max: i64,
    support: Support,
    depth: u32,
}

/// A store of expressions. Building one that it has already gives the same [`Expr`].
#[derive(Clone, Debug)]
pub struct Exprs {
    interner: Interner,
    facts: Vec<Facts>,
    size: usize,
    deepest: u32,
}

impl Default for Exprs {
    fn default() -> Self {
        let mut exprs =
            Self { interner: Interner::default(), facts: Vec::new(), size: 0, deepest: 0 };
        exprs.constant(0);
        exprs.constant(1);
        exprs
    }
}

impl Exprs {
    #[inline]
    pub fn node(&self, expr: Expr) -> &Node {
        &self.interner.nodes[expr.index()]
    }

    /// Bounds on its value, both included.
    #[inline]
    pub fn bounds(&self, expr: Expr) -> (i64, i64) {
        let facts = &self.facts[expr.index()];
        (facts.min, facts.max)
    }

    pub fn support(&self, expr: Expr) -> Support {
        self.facts[expr.index()].support
    }

    #[inline]
    pub fn as_constant(&self, expr: Expr) -> Option<i64> {
        let (min, max) = self.bounds(expr);
        (min == max).then_some(min)
    }

    /// How many expressions there are.
    pub fn count(&self) -> usize {
        self.facts.len()
    }

    /// Every expression, operands first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Expr, &Node)> {
        self.interner.nodes.iter().enumerate().map(|(index, node)| (Expr(index as u32), node))
    }

    /// Nodes plus operands: what the limit on model size counts.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The longest chain of operations.
    pub fn deepest(&self) -> usize {
        self.deepest as usize
    }

    /// The expressions under `roots`, themselves included, operands first.
    pub fn under(&self, roots: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let mut found: IndexSet<Expr, FxBuildHasher> = roots.into_iter().collect();
        let mut next = 0;
        while let Some(&expr) = found.get_index(next) {
            self.node(expr).for_each_operand(|operand| {
                found.insert(operand);
            });
            next += 1;
        }
        let mut found: Vec<Expr> = found.into_iter().collect();
        found.sort_unstable();
        found
    }

    /// As [`Self::under`], but in one pass over all expressions, which is quicker for many roots.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let mut is_needed = vec![false; self.count()];
        roots.into_iter().for_each(|root| is_needed[root.index()] = true);
        for (expr, node) in self.iter().rev() {
            if is_needed[expr.index()] {
                node.for_each_operand(|operand| is_needed[operand.index()] = true);
            }
        }
        self.iter().map(|(expr, _)| expr).filter(|expr| is_needed[expr.index()]).collect()
    }

    /// The variables under an expression, in order of declaration.
    pub fn variables(&self, expr: Expr) -> Vec<Var> {
        let as_var =
            |expr: Expr| if let Node::Var(var) = self.node(expr) { Some(*var) } else { None };
        let mut variables: Vec<Var> = match self.support(expr) {
            Support::None => Vec::new(),
            Support::One(var) => vec![var],
            Support::Two(a, b) => vec![a, b],
            Support::Many => self.under([expr]).into_iter().filter_map(as_var).collect(),
        };
        variables.sort_unstable();
        variables
    }

    /// Stores a node whose value is within `min..=max`, or the constant if that is one value.
    pub(super) fn intern(&mut self, node: Node, (min, max): (i64, i64)) -> Expr {
        let node = if min == max { Node::Const(min) } else { node };
        let (index, is_new) = self.interner.insert(node);
        if is_new {
            let mut facts = Facts { min, max, support: Support::None, depth: 0 };
            self.size += 1;
            match &self.interner.nodes[index] {
                Node::Var(var) => facts.support = Support::One(*var),
                // Visiting the whole board for each of its regions would be quadratic.
                Node::RegionSum(_) => (facts.support, facts.depth) = (Support::Many, self.deepest),
                node => node.for_each_operand(|operand| {
                    let operand = &self.facts[operand.index()];
                    facts.support = facts.support.join(operand.support);
                    facts.depth = facts.depth.max(operand.depth + 1);
                    self.size += 1;
                }),
            }
            if let Node::Lookup { table, .. } = &self.interner.nodes[index] {
                self.size += table.len() / 4;
            }
            self.deepest = self.deepest.max(facts.depth);
            self.facts.push(facts);
        }
        Expr(index as u32)
    }
}
