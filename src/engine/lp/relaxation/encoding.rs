//! The columns of each variable, and views as sums of columns.

use super::Builder;
use crate::engine::lp::row::{Column, LinearSum};
use crate::model::{Fact, Flat, Form, Relation, Snapshot, Var, View};

/// A variable that is compared with single codes gets a column for each, if it has this few.
const MOST_COMPARED_CODES: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    /// One column for its code, once it is needed.
    Value(Option<u32>),
    /// Consecutive columns, of which exactly one is 1, for its codes in order. Of two codes only
    /// the greater has a column.
    OneHot(Option<u32>),
}

pub(super) fn choose(
    flat: &Flat,
    domains: &Flat,
    has_no_bounds: &dyn Fn(Var) -> bool,
) -> Vec<Encoding> {
    let mut is_one_hot: Vec<bool> =
        flat.vars().map(|var| has_no_bounds(var) || domains.size(var) <= 2).collect();
    let mut note = |view: &View, needs_codes: bool| match *view {
        View::Table { var, .. } => is_one_hot[var.index()] = true,
        View::Affine { var, .. } if needs_codes => is_one_hot[var.index()] = true,
        View::Fact(Fact { var, relation: Relation::Equal | Relation::Unequal, .. }) => {
            is_one_hot[var.index()] |= domains.size(var) <= MOST_COMPARED_CODES;
        }
        _ => {}
    };
    flat.clauses.iter().flatten().for_each(|&fact| note(&View::Fact(fact), false));
    for posted in &flat.constraints {
        posted.guard.iter().for_each(|&guard| note(&View::Fact(guard), false));
        let picking = match posted.constraint.form() {
            Form::Binary | Form::ExactCover { .. } | Form::Circuit => posted.scope.len(),
            Form::Equal if posted.scope.iter().any(|view| matches!(view, View::Table { .. })) => 2,
            Form::Element { .. } => 1,
            _ => 0,
        };
        for (at, view) in posted.scope.iter().enumerate() {
            note(
                view,
                at < picking
                    && view.var().is_some_and(|var| domains.size(var) <= 4 * MOST_COMPARED_CODES),
            );
        }
    }
    let encoding =
        |is_one_hot| if is_one_hot { Encoding::OneHot(None) } else { Encoding::Value(None) };
    is_one_hot.into_iter().map(encoding).collect()
}

impl Builder<'_> {
    pub(super) fn has_column(&self, var: Var) -> bool {
        !matches!(self.encodings[var.index()], Encoding::Value(None) | Encoding::OneHot(None))
    }

    /// Whether each of a view's values is a sum of columns.
    pub(super) fn has_values(&self, view: &View) -> bool {
        match *view {
            View::Affine { var, .. } => matches!(self.encodings[var.index()], Encoding::OneHot(_)),
            _ => true,
        }
    }

    fn add_column(&mut self, column: Column) -> u32 {
        self.made.columns.push(column);
        self.made.bounds.push(column.bounds(self.domains));
        self.made.columns.len() as u32 - 1
    }

    fn value_column(&mut self, var: Var) -> u32 {
        if let Encoding::Value(Some(column)) = self.encodings[var.index()] {
            return column;
        }
        let column = self.add_column(Column::Value(var));
        self.encodings[var.index()] = Encoding::Value(Some(column));
        column
    }

    fn first_code_column(&mut self, var: Var) -> u32 {
        if let Encoding::OneHot(Some(first)) = self.encodings[var.index()] {
            return first;
        }
        let (domains, first) = (self.domains, self.made.columns.len() as u32);
        self.encodings[var.index()] = Encoding::OneHot(Some(first));
        if domains.size(var) == 2 {
            return self.add_column(Column::Indicator(Fact::equal(var, domains.max(var))));
        }
        let column = |code| (self.add_column(Column::Indicator(Fact::equal(var, code))), 1);
        let (sum, rule) = (LinearSum::of(domains.codes(var).map(column), 0), self.rule.take());
        self.add_row(sum, 1, 1);
        self.rule = rule;
        first
    }

    /// The column for the fact that an open variable with more than two codes has this one.
    pub(super) fn code_column(&mut self, var: Var, code: i64) -> u32 {
        let variable = &self.domains.variables[var.index()];
        let below = code.abs_diff(variable.min) as usize;
        let holes = variable.holes.partition_point(|&hole| hole < code);
        self.first_code_column(var) + (below - holes) as u32
    }

    /// Adds `scale` times a view to a sum.
    pub(super) fn add_view(&mut self, sum: &mut LinearSum, scale: i128, view: &View) {
        let domains = self.domains;
        let (Some(var), None) = (view.var(), view.value(domains)) else {
            return sum.add_constant(scale, view.min(domains).into());
        };
        let is_one_hot = matches!(self.encodings[var.index()], Encoding::OneHot(_));
        match *view {
            _ if domains.size(var) == 2 => {
                let [low, high] = [domains.min(var), domains.max(var)].map(|code| view.at(code));
                sum.add_term(
                    scale,
                    self.first_code_column(var),
                    i128::from(high) - i128::from(low),
                );
                sum.add_constant(scale, low.into());
            }
            View::Fact(fact @ Fact { relation: Relation::Unequal | Relation::Below, .. }) => {
                sum.add_constant(scale, 1);
                self.add_view(sum, -scale, &View::Fact(!fact));
            }
            View::Fact(Fact { relation: Relation::Equal, value, .. }) if is_one_hot => {
                sum.add_term(scale, self.code_column(var, value), 1);
            }
            View::Fact(fact) if !is_one_hot => sum.add_term(scale, self.indicator(fact), 1),
            View::Affine { scale: inner, offset, .. } if !is_one_hot => {
                sum.add_term(scale, self.value_column(var), inner.into());
                sum.add_constant(scale, offset.into());
            }
            _ => {
                let base = i128::from(view.min(domains));
                for (column, code) in (self.first_code_column(var)..).zip(domains.codes(var)) {
                    if i128::from(view.at(code)) != base {
                        sum.add_term(scale, column, i128::from(view.at(code)) - base);
                    }
                }
                sum.add_constant(scale, base);
            }
        }
    }

    fn indicator(&mut self, fact: Fact) -> u32 {
        self.value_column(fact.var);
        if let Some(&column) = self.indicators.get(&fact) {
            return column;
        }
        let column = self.add_column(Column::Indicator(fact));
        self.indicators.insert(fact, column);
        column
    }

    /// Ties each variable that is one column to the indicators of facts about it. Its bounds form a
    /// ladder, as in the order encoding.
    pub(super) fn link_indicators(&mut self) {
        let mut all: Vec<(Fact, u32)> = self.indicators.iter().map(|(&it, &at)| (it, at)).collect();
        all.sort_unstable();
        self.rule = None;
        for alike in all.chunk_by(|a, b| (a.0.var, a.0.relation) == (b.0.var, b.0.relation)) {
            let var = alike[0].0.var;
            let (min, max) = (i128::from(self.domains.min(var)), i128::from(self.domains.max(var)));
            let own = self.value_column(var);
            let steps = || alike.iter().map(|&(fact, column)| (column, i128::from(fact.value)));
            let (mut floor, mut ceiling) = (vec![(own, 1)], vec![(own, 1)]);
            let mut most = max;
            if alike[0].0.relation == Relation::Equal {
                floor.extend(steps().map(|(column, value)| (column, min - value)));
                ceiling.extend(steps().map(|(column, value)| (column, max - value)));
                self.add_row(LinearSum::of(steps().map(|(column, _)| (column, 1)), 0), 0, 1);
            } else {
                let below = [min].into_iter().chain(steps().map(|step| step.1));
                floor.extend(steps().zip(below).map(|((at, value), below)| (at, below - value)));
                let above = steps().map(|step| step.1).skip(1).chain([max + 1]);
                ceiling.extend(steps().zip(above).map(|((at, value), above)| (at, value - above)));
                most = i128::from(alike[0].0.value) - 1;
                for pair in alike.windows(2) {
                    self.add_row(LinearSum::of([(pair[0].1, 1), (pair[1].1, -1)], 0), 0, 1);
                }
            }
            self.add_row(LinearSum::of(floor, 0), min, i128::MAX);
            self.add_row(LinearSum::of(ceiling, 0), i128::MIN, most);
        }
    }
}
