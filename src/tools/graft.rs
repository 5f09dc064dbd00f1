//! Copies the expressions of several models into one store, where equal ones become the same.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Board, Expr, Exprs, Model, Node, Overflow, RegionSum, SharedConstraint, Var};

pub(super) struct Graft {
    /// It has the first model's variables, and whatever rules are then given to it.
    pub model: Model,
    /// A constraint is known by its `Debug` text, which holds all its fields.
    constraints: FxHashMap<(&'static str, String), SharedConstraint>,
    boards: Vec<Arc<Board>>,
    weights: FxHashSet<Arc<[i64]>>,
}

impl Graft {
    /// Starts with a model's variables, and gives each as an expression.
    pub(super) fn over(model: &Model) -> (Self, Vec<Expr>) {
        let mut exprs = Exprs::default();
        let variables = model.variables.iter().zip(0..);
        let own = variables.map(|(it, var)| exprs.variable(Var(var), it.domain.bounds())).collect();
        let (variables, declarations) = (model.variables.clone(), model.declarations.clone());
        let graft = Self {
            model: Model { variables, declarations, exprs, ..Model::default() },
            constraints: FxHashMap::default(),
            boards: Vec::new(),
            weights: FxHashSet::default(),
        };
        (graft, own)
    }

    /// Copies `roots`. Each variable becomes its entry in `images`, which must keep to its bounds
    /// unless it is only added up and compared.
    pub(super) fn copy(
        &mut self,
        from: &Exprs,
        roots: &[Expr],
        images: &[Expr],
    ) -> Result<Vec<Expr>, Overflow> {
        let mut copies: FxHashMap<Expr, Expr> = FxHashMap::default();
        let mut constraints = FxHashMap::default();
        let mut boards = FxHashMap::default();
        for expr in from.under(roots.iter().copied()) {
            let each = |all: &[Expr]| all.iter().map(|it| copies[it]).collect::<Vec<Expr>>();
            let exprs = &mut self.model.exprs;
            let copy = match from.node(expr) {
                Node::Const(value) => exprs.constant(*value),
                Node::Var(var) => images[var.index()],
                Node::Linear { terms, offset } => {
                    exprs.linear(terms.iter().map(|(scale, it)| (*scale, copies[it])), *offset)?
                }
                Node::Arithmetic(op, a, b) => exprs.arithmetic(*op, copies[a], copies[b])?,
                Node::Abs(a) => exprs.abs(copies[a])?,
                Node::Min(all) => exprs.min(each(all)),
                Node::Max(all) => exprs.max(each(all)),
                Node::Lookup { index, first, table } => {
                    let table = reached(table, *first, exprs.bounds(copies[index]));
                    exprs.lookup(copies[index], table.into())
                }
                Node::Element { index, first, options } => {
                    let options = reached(options, *first, exprs.bounds(copies[index]));
                    exprs.element(copies[index], each(&options))
                }
                Node::Compare(comparison, a, b) => exprs.compare(*comparison, copies[a], copies[b]),
                Node::Not(a) => exprs.not(copies[a]),
                Node::All(all) => exprs.all(each(all)),
                Node::Any(all) => exprs.any(each(all)),
                Node::Holds(constraint, scope) => {
                    let known = constraints.entry(constraint).or_insert_with(|| {
                        let identity = (constraint.name(), format!("{constraint:?}"));
                        self.constraints.entry(identity).or_insert(constraint.clone()).clone()
                    });
                    exprs.holds(known.clone(), each(scope))
                }
                Node::RegionSum(sum) => {
                    let board = boards
                        .entry(Arc::as_ptr(&sum.board))
                        .or_insert_with(|| self.board(each(&sum.board.cells), &sum.board));
                    self.region_sum(board.clone(), sum)
                }
            };
            copies.insert(expr, copy);
        }
        Ok(roots.iter().map(|root| copies[root]).collect())
    }

    /// The conditions of a model's rules, in order.
    pub(super) fn copy_rules(
        &mut self,
        from: &Model,
        images: &[Expr],
    ) -> Result<Vec<Expr>, Overflow> {
        let conditions: Vec<Expr> = from.rules.iter().map(|rule| rule.condition).collect();
        self.copy(&from.exprs, &conditions, images)
    }

    fn board(&mut self, cells: Vec<Expr>, like: &Board) -> Arc<Board> {
        let is_same = |it: &Arc<Board>| it.cells == cells && it.adjacent == like.adjacent;
        let at = self.boards.iter().position(is_same).unwrap_or_else(|| {
            self.boards.push(Arc::new(Board { cells, adjacent: like.adjacent.clone() }));
            self.boards.len() - 1
        });
        self.boards[at].clone()
    }

    fn region_sum(&mut self, board: Arc<Board>, like: &RegionSum) -> Expr {
        let weights = self.weights.get(&like.weights).unwrap_or(&like.weights).clone();
        self.weights.insert(weights.clone());
        let total = |part: fn(i64, i64) -> i64| weights.iter().map(|&it| part(it, 0)).sum();
        let extremes = (total(i64::min), total(i64::max));
        self.model.exprs.region_sum(RegionSum { board, start: like.start, weights }, extremes)
    }
}

/// The entries of a table for an index with new bounds. No true value lies past the old ones.
fn reached<T: Copy>(table: &[T], first: i64, (min, max): (i64, i64)) -> Vec<T> {
    let last = first + (table.len() as i64 - 1);
    (min..=max).map(|index| table[(index.clamp(first, last) - first) as usize]).collect()
}
