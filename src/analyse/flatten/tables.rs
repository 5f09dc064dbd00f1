//! Small functions and relations, worked out value by value.

use std::sync::Arc;

use super::Flattener;
use crate::constraints::equal::Equal;
use crate::constraints::pairs::Pairs;
use crate::model::{Expr, Fact, Node, Relation, Snapshot, Support, Var, View, ones};

/// A function of a written variable becomes a table if its bounds are closer than this.
const WIDEST_WRITTEN: u64 = 256;
/// The same for a defined variable, and for each of two related ones.
const WIDEST_WORD: u64 = 64;
/// The same for a rule on one variable, which leaves only a cut.
const WIDEST_CUT: u64 = 1 << 16;
/// The same for a variable that stands for a pair of values.
const WIDEST_PAIR: u64 = 1 << 10;
/// A relation that forbids at most this many differences is posted as `!=` rules.
const MOST_DIFFERENCES: usize = 2;

impl Flattener<'_> {
    fn spend(&mut self, work: u64) -> bool {
        self.budget = self.budget.saturating_sub(work);
        self.budget > 0
    }

    fn is_narrow(&self, var: Var) -> bool {
        self.span(var) < if var.index() < self.flat.written { WIDEST_WRITTEN } else { WIDEST_WORD }
    }

    /// A function of a view, if the table would be small.
    pub(super) fn mapped(&mut self, view: &View, function: impl Fn(i64) -> i64) -> Option<View> {
        let is_small = view.var().is_none_or(|var| {
            (self.is_narrow(var) || matches!(view, View::Table { .. }))
                && self.spend(self.span(var))
        });
        is_small.then(|| self.table_of(view, function))
    }

    fn table_of(&self, view: &View, function: impl Fn(i64) -> i64) -> View {
        let Some(var) = view.var() else { return View::Constant(function(view.at(0))) };
        let first = self.flat.min(var);
        simplest(
            var,
            first,
            (first..=self.flat.max(var)).map(|code| function(view.at(code))).collect(),
        )
    }

    pub(super) fn looked_up(&mut self, index: &View, first: i64, table: Arc<[i64]>) -> View {
        match *index {
            View::Affine { var, scale: 1, offset } if self.span(var) >= WIDEST_WORD => {
                View::Table { var, first: first.wrapping_sub(offset), table }
            }
            View::Fact(fact) if !self.is_narrow(fact.var) => {
                let index = self.variable_for(index.clone());
                self.looked_up(&index, first, table)
            }
            _ => self.table_of(index, |index| table[(index - first) as usize]),
        }
    }

    /// Where an index picks among functions of one variable, and the result tells both of them, they
    /// are functions of the result. So a pair of unknowns indexes a table.
    pub(super) fn define_pair(&mut self, first: i64, scope: &[View], result: &View) -> Option<()> {
        let (index, options) = scope.split_first()?;
        let other =
            options[0].var().filter(|&var| options.iter().all(|it| it.var() == Some(var)))?;
        let pair = result
            .var()
            .filter(|&var| *result == var.into() && var.index() >= self.flat.written)?;
        let (min, span) = (self.flat.min(pair), self.span(pair));
        (span < WIDEST_PAIR && self.span(other) <= span && self.spend(span)).then_some(())?;
        let mut meanings: Vec<Option<[i64; 2]>> = vec![None; span as usize + 1];
        for (key, option) in
            (first..).zip(options).filter(|&(key, _)| index.contains(&self.flat, key))
        {
            for code in self.flat.codes(other) {
                let meaning =
                    meanings.get_mut(usize::try_from(option.at(code).checked_sub(min)?).ok()?)?;
                meaning.replace([key, code]).is_none().then_some(())?;
            }
        }
        let some = meanings.iter().find_map(|&meaning| meaning)?;
        for (side, view) in [index.clone(), other.into()].into_iter().enumerate() {
            let table = meanings.iter().map(|meaning| meaning.unwrap_or(some)[side]).collect();
            self.post(Equal, vec![View::Table { var: pair, first: min, table }, view], Fact::TRUE);
        }
        let unused = (min..).zip(meanings).filter(|(_, meaning)| meaning.is_none());
        unused.for_each(|(code, _)| self.flat.cut(Fact::unequal(pair, code)));
        Some(())
    }

    /// The view of any expression over one narrow variable.
    pub(super) fn tabulated(&mut self, expr: Expr) -> Option<View> {
        match (self.exprs.support(expr), self.exprs.node(expr)) {
            (_, Node::Linear { terms, .. }) if terms.len() == 1 => None,
            (Support::One(var), _) => self.evaluated(expr, var, WIDEST_WRITTEN),
            _ => None,
        }
    }

    fn evaluated(&mut self, expr: Expr, var: Var, widest: u64) -> Option<View> {
        let (first, last) = (self.flat.min(var), self.flat.max(var));
        let order =
            (self.span(var) < widest).then(|| self.order(expr, self.span(var) + 1)).flatten()?;
        Some(simplest(
            var,
            first,
            (first..=last).map(|code| self.evaluate(&order, &[(var, code)])).collect(),
        ))
    }

    /// The steps that work an expression out, if doing so this often is within the budget.
    fn order(&mut self, expr: Expr, times: u64) -> Option<Vec<Expr>> {
        let order = (self.budget > 0).then(|| self.exprs.under([expr]))?;
        self.assignment.resize(self.flat.written, 0);
        self.spend(times * order.len() as u64).then_some(order)
    }

    fn evaluate(&mut self, order: &[Expr], codes: &[(Var, i64)]) -> i64 {
        codes.iter().for_each(|&(var, code)| self.assignment[var.index()] = code);
        self.evaluation.run_only(&self.exprs, order, &self.assignment);
        self.evaluation.value(order[order.len() - 1])
    }

    /// Handles a condition on one or two small variables that has no better form.
    pub(super) fn require_by_table(&mut self, condition: Expr, truth: bool, guard: Fact) -> bool {
        match self.exprs.support(condition) {
            Support::One(var)
                if !self.is_direct(condition, truth) || self.is_junction(condition) =>
            {
                let widest = if guard == Fact::TRUE { WIDEST_CUT } else { WIDEST_WRITTEN };
                let view = self.evaluated(condition, var, widest);
                view.map(|view| self.require_view(&view, Relation::Equal, truth.into(), guard))
                    .is_some()
            }
            Support::Two(a, b)
                if self.span(a).max(self.span(b)) < WIDEST_WORD
                    && !self.is_direct(condition, truth) =>
            {
                self.require_pairs(condition, truth, guard, [a, b])
            }
            _ => false,
        }
    }

    fn is_junction(&self, condition: Expr) -> bool {
        matches!(self.exprs.node(condition), Node::All(_) | Node::Any(_))
    }

    /// Whether a condition is a plain sum, a clause or a call, which need no table.
    fn is_direct(&self, condition: Expr, truth: bool) -> bool {
        let is_unary =
            |&expr: &Expr| matches!(self.exprs.support(expr), Support::None | Support::One(_));
        let is_pair = !is_unary(&condition);
        let is_term = |expr: &Expr| {
            matches!(self.exprs.node(*expr), Node::Var(_) | Node::Const(_))
                || is_pair && is_unary(expr)
        };
        let is_sum = |expr: Expr| match self.exprs.node(expr) {
            Node::Linear { terms, .. } => terms.iter().all(|(_, term)| is_term(term)),
            _ => is_term(&expr),
        };
        match *self.exprs.node(condition) {
            Node::Compare(comparison, a, b) => match *self.exprs.node(a) {
                Node::Abs(inner) if truth && self.splits_abs(comparison, b) => {
                    is_sum(inner) && is_sum(b)
                }
                _ => is_sum(a) && is_sum(b),
            },
            Node::All(ref parts) | Node::Any(ref parts) => parts.iter().all(is_unary),
            _ => is_pair,
        }
    }

    fn require_pairs(
        &mut self,
        condition: Expr,
        truth: bool,
        guard: Fact,
        [a, b]: [Var; 2],
    ) -> bool {
        let first = [self.flat.min(a), self.flat.min(b)];
        let (height, width) = (self.span(a) as usize + 1, self.span(b) as usize + 1);
        let Some(order) = self.order(condition, (height * width) as u64) else { return false };
        let mut rows = vec![0_u64; height];
        for (i, j) in (0..height).flat_map(|i| (0..width).map(move |j| (i, j))) {
            let value =
                self.evaluate(&order, &[(a, first[0] + i as i64), (b, first[1] + j as i64)]);
            rows[i] |= u64::from(value == i64::from(truth)) << j;
        }
        let differences = forbidden_differences(&rows, width).filter(|_| guard == Fact::TRUE);
        let shift = first[0].checked_sub(first[1]).filter(|shift| shift.unsigned_abs() < 1 << 32);
        match differences.zip(shift) {
            Some((differences, shift)) => {
                differences
                    .into_iter()
                    .for_each(|difference| self.forbid_difference(a, b, difference + shift));
            }
            None => self.post(Pairs::new(first, rows), vec![a.into(), b.into()], guard),
        }
        true
    }
}

/// The values of row minus column, if there are few and the relation forbids just those.
fn forbidden_differences(rows: &[u64], width: usize) -> Option<Vec<i64>> {
    let mut differences = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        for difference in ones(!row).take_while(|&j| j < width).map(|j| i as i64 - j as i64) {
            if !differences.contains(&difference) {
                differences.push(difference);
            }
        }
        if differences.len() > MOST_DIFFERENCES {
            return None;
        }
    }
    let allows = |i: usize, j: i64| (0..width as i64).contains(&j) && rows[i] >> j & 1 == 1;
    let is_whole = |difference: &i64| !(0..rows.len()).any(|i| allows(i, i as i64 - difference));
    differences.iter().all(is_whole).then_some(differences)
}

/// The cheapest view with these values.
fn simplest(var: Var, first: i64, table: Vec<i64>) -> View {
    let Some(change) = table.iter().position(|&value| value != table[0]) else {
        return View::Constant(table[0]);
    };
    if table.iter().all(|value| (0..=1).contains(value)) {
        let code = first + change as i64;
        let candidates =
            [Fact::at_least(var, code), Fact::equal(var, code), Fact::equal(var, first)];
        let fits = |fact: &Fact| {
            table
                .iter()
                .enumerate()
                .all(|(at, &value)| fact.holds(first + at as i64) == (value == 1))
        };
        if let Some(fact) = candidates.into_iter().flat_map(|fact| [fact, !fact]).find(fits) {
            return fact.into();
        }
    }
    let affine = table[1].checked_sub(table[0]).and_then(|scale| {
        let offset = table[0].checked_sub(scale.checked_mul(first)?)?;
        let is_affine = table.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(scale));
        is_affine.then_some(View::Affine { var, scale, offset })
    });
    affine.unwrap_or_else(|| View::Table { var, first, table: table.into() })
}
