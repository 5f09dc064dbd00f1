//! Rewrites a model over the integers that its booleans spell.
//!
//! A boolean becomes `integer == code`. The terms of a sum that are about one or two integers become a
//! table of them, and rules that keep integers from sharing any code become `!=` or `all_different`.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::spelling::{Spelling, at_most_one};
use crate::constraints::all_different::AllDifferent;
use crate::model::{Arithmetic, Comparison, Domain, Expr, Exprs, Model, Node};

/// Terms become a table if they fill at least one of its entries in this many.
const SPARSEST: usize = 64;

/// That each of some groups, in increasing order, has a code.
type Cell = SmallVec<[(usize, usize); 2]>;

struct Rewriter<'a> {
    old: &'a Exprs,
    spelling: &'a Spelling,
    new: Exprs,
    /// By old expression, its new one.
    images: Vec<Expr>,
    /// By group.
    integers: Vec<Expr>,
}

/// `None` if the model has something that it cannot rewrite.
pub(super) fn rewrite(model: &Model, spelling: &Spelling) -> Option<Model> {
    let (mut new, mut variables) = (Exprs::default(), model.variables.clone());
    let mut integers = Vec::new();
    for vars in &spelling.groups {
        let max = vars.len() as i64 - 1;
        vars.iter()
            .for_each(|var| variables[var.index()].domain = Domain::Interval { min: 0, max: 0 });
        variables[vars[0].index()].domain = Domain::Interval { min: 0, max };
        integers.push(new.variable(vars[0], (0, max)));
    }
    let images = vec![Expr::FALSE; model.exprs.count()];
    let mut rewriter = Rewriter { old: &model.exprs, spelling, new, images, integers };
    let (mut rules, mut objective) = (model.rules.clone(), model.objective.clone());
    let differences = rewriter.differences(model);
    let kept = rules
        .iter()
        .zip(&differences)
        .filter(|(_, it)| it.is_none())
        .map(|(rule, _)| rule.condition);
    for expr in model.exprs.needed_by(kept.chain(objective.iter().map(|it| it.value))) {
        rewriter.images[expr.index()] = rewriter.image(expr)?;
    }
    for (rule, difference) in rules.iter_mut().zip(differences) {
        rule.condition = difference.unwrap_or(rewriter.images[rule.condition.index()]);
    }
    objective.iter_mut().for_each(|it| it.value = rewriter.images[it.value.index()]);
    let (declarations, sources) = (model.declarations.clone(), model.sources.clone());
    Some(Model {
        variables,
        declarations,
        exprs: rewriter.new,
        rules,
        objective,
        sources,
        ..Model::default()
    })
}

impl Rewriter<'_> {
    fn size(&self, group: usize) -> usize {
        self.spelling.groups[group].len()
    }

    /// The cell that some old conditions say together, if each is a boolean of another group.
    fn cell_of(&self, parts: impl IntoIterator<Item = Expr>) -> Option<Cell> {
        let place = |part: Expr| match *self.old.node(part) {
            Node::Var(var) => self.spelling.places[var.index()],
            _ => None,
        };
        let mut cell: Cell = parts.into_iter().map(place).collect::<Option<_>>()?;
        cell.sort_unstable();
        cell.is_sorted_by(|a, b| a.0 < b.0).then_some(cell)
    }

    /// The cell of one or two groups in which an old expression is 1, if it is 0 elsewhere.
    fn cell(&self, expr: Expr) -> Option<Cell> {
        match *self.old.node(expr) {
            Node::All(ref parts) if parts.len() == 2 => self.cell_of(parts.iter().copied()),
            Node::Arithmetic(Arithmetic::Product, a, b) => self.cell_of([a, b]),
            _ => self.cell_of([expr]),
        }
    }

    /// If an old rule lets at most one of some booleans be true: those, and whether one must be.
    fn exclusion(&self, condition: Expr) -> Option<(Cell, bool)> {
        let negated = |part: &Expr| {
            if let Node::Not(inner) = *self.old.node(*part) { inner } else { Expr::TRUE }
        };
        match self.old.node(condition) {
            &Node::Not(both) => Some((self.cell(both)?, false)),
            Node::Any(parts) if parts.len() == 2 => {
                Some((self.cell_of(parts.iter().map(negated))?, false))
            }
            _ => at_most_one(self.old, condition)
                .and_then(|(terms, is_exact)| Some((self.cell_of(terms)?, is_exact))),
        }
    }

    /// By rule, a new condition if it is one of a set that says only that some integers differ.
    fn differences(&mut self, model: &Model) -> Vec<Option<Expr>> {
        let mut sets: BTreeMap<Vec<usize>, Vec<(usize, usize)>> = BTreeMap::new();
        for (at, rule) in model.rules.iter().enumerate() {
            if let Some((cell, is_exact)) = self.exclusion(rule.condition)
                && let [(group, code), _, ..] = cell[..]
                && cell.iter().all(|it| it.1 == code && self.size(it.0) == self.size(group))
                && (!is_exact || cell.len() == self.size(group))
            {
                sets.entry(cell.iter().map(|it| it.0).collect()).or_default().push((code, at));
            }
        }
        let mut conditions = vec![None; model.rules.len()];
        for (groups, mut rules) in sets {
            rules.sort_unstable();
            if rules.chunk_by(|a, b| a.0 == b.0).count() == self.size(groups[0]) {
                rules.iter().for_each(|&(_, at)| conditions[at] = Some(Expr::TRUE));
                let scope: Vec<Expr> = groups.iter().map(|&group| self.integers[group]).collect();
                conditions[rules[0].1] = Some(match scope[..] {
                    [a, b] => self.new.compare(Comparison::Unequal, a, b),
                    _ => self.new.holds(AllDifferent.into(), scope),
                });
            }
        }
        conditions
    }

    /// Old terms as new ones, with those that are cells of the same groups made one.
    fn terms(&mut self, old: impl Iterator<Item = (i64, Expr)>) -> Option<Vec<(i64, Expr)>> {
        let (mut terms, mut tables) = (Vec::new(), BTreeMap::new());
        for (scale, term) in old {
            let own = (scale, self.images[term.index()]);
            let Some(cell) = self.cell(term) else {
                terms.push(own);
                continue;
            };
            let entry =
                cell.iter().fold(0, |entry, &(group, code)| entry * self.size(group) + code);
            let groups: SmallVec<[usize; 2]> = cell.iter().map(|it| it.0).collect();
            tables.entry(groups).or_insert_with(Vec::new).push((entry, own));
        }
        for (groups, cells) in tables {
            let entries: usize = groups.iter().map(|&group| self.size(group)).product();
            if cells.len() < 2 || SPARSEST * cells.len() < entries {
                terms.extend(cells.iter().map(|cell| cell.1));
                continue;
            }
            let mut table = vec![0_i64; entries];
            for (entry, (scale, _)) in cells {
                table[entry] = table[entry].checked_add(scale)?;
            }
            terms.push(self.looked_up(&groups, &table));
        }
        Some(terms)
    }

    /// A term whose value is an entry of a table, which has a row for each code of the first of two groups.
    fn looked_up(&mut self, groups: &[usize], table: &[i64]) -> (i64, Expr) {
        let &[row, column] = groups else {
            return (1, self.new.lookup(self.integers[groups[0]], table.into()));
        };
        let (width, [a, b]) = (self.size(column), [row, column].map(|group| self.integers[group]));
        let is_diagonal = |(at, &entry): (usize, &i64)| {
            entry == if at / width == at % width { table[0] } else { 0 }
        };
        if table.iter().enumerate().all(is_diagonal) {
            return (table[0], self.new.compare(Comparison::Equal, a, b));
        }
        let rows = table.chunks(width).map(|row| self.new.lookup(b, row.into())).collect();
        (1, self.new.element(a, rows))
    }

    /// Its operands have their images already. Their bounds may be closer than they were.
    fn image(&mut self, expr: Expr) -> Option<Expr> {
        let (node, mut operands) = (self.old.node(expr), Vec::new());
        node.for_each_operand(|operand| operands.push(self.images[operand.index()]));
        let span = |new: &Exprs, first: i64| {
            let (min, max) = new.bounds(operands[0]);
            Some(
                usize::try_from(min.checked_sub(first)?).ok()?
                    ..=usize::try_from(max.checked_sub(first)?).ok()?,
            )
        };
        let new = &mut self.new;
        Some(match *node {
            Node::Const(value) => new.constant(value),
            Node::Var(var) => match self.spelling.places[var.index()] {
                Some((group, code)) => {
                    let code = new.constant(code as i64);
                    new.compare(Comparison::Equal, self.integers[group], code)
                }
                None => new.variable(var, self.old.bounds(expr)),
            },
            Node::Linear { ref terms, offset } => {
                let terms = self.terms(terms.iter().copied())?;
                self.new.linear(terms, offset).ok()?
            }
            Node::Arithmetic(op, ..) => new.arithmetic(op, operands[0], operands[1]).ok()?,
            Node::Abs(_) => new.abs(operands[0]).ok()?,
            Node::Min(_) => new.min(operands),
            Node::Max(_) => new.max(operands),
            Node::Lookup { first, ref table, .. } => {
                new.lookup(operands[0], table.get(span(new, first)?)?.into())
            }
            Node::Element { first, .. } => {
                new.element(operands[0], operands[1..].get(span(new, first)?)?.to_vec())
            }
            Node::Compare(comparison, ..) => new.compare(comparison, operands[0], operands[1]),
            Node::Not(_) => new.not(operands[0]),
            Node::All(_) => new.all(operands),
            Node::Any(ref parts) => match self.terms(parts.iter().map(|&part| (1, part)))?[..] {
                [(1, only)] if matches!(self.new.node(only), Node::Compare(..)) => only,
                _ => self.new.any(operands),
            },
            Node::Holds(ref constraint, _) => new.holds(constraint.clone(), operands),
            Node::RegionSum(_) => return None,
        })
    }
}
