//! The linear relaxation of a flat model: rows that every solution meets.
//!
//! A variable is one column, or has a column for each of its codes ([`encoding`]). Each constraint
//! gives rows according to its form ([`forms`]), and a guard switches them off through a coefficient
//! as large as they need. Any row may be left out, so one whose numbers are too large is.

mod encoding;
mod forms;

use rustc_hash::FxHashMap;

use self::encoding::Encoding;
use super::cuts::{Machine, Tour};
use super::row::{Bounds, Column, LinearSum, Row};
use crate::model::{Fact, Flat, FlatObjective, Sense, Snapshot, Var, View};

/// A model whose rows would have more entries than this has no relaxation.
const MOST_ENTRIES: usize = 1 << 21;

#[derive(Default)]
pub(crate) struct Relaxation {
    pub columns: Vec<Column>,
    pub bounds: Vec<Bounds>,
    pub rows: Vec<Row>,
    pub cost: Option<Cost>,
    /// What is left to cuts, because its rows are too many to list.
    pub(super) tours: Vec<Tour>,
    pub(super) machines: Vec<Machine>,
}

/// What is minimised: the objective's variable, or its negation. That equals `sum`.
#[derive(Clone)]
pub(crate) struct Cost {
    pub var: Var,
    pub is_negated: bool,
    pub(super) sum: LinearSum,
}

impl Cost {
    /// With no sum yet. `None` if the objective is not a multiple of a variable.
    pub(crate) fn of(objective: &FlatObjective) -> Option<Self> {
        let View::Affine { var, scale, .. } = objective.value else { return None };
        let is_negated = (scale > 0) == (objective.sense == Sense::Maximize);
        Some(Self { var, is_negated, sum: LinearSum::default() })
    }

    /// The least cost that the domains allow.
    pub(crate) fn floor(&self, d: &impl Snapshot) -> i128 {
        if self.is_negated { -i128::from(d.max(self.var)) } else { d.min(self.var).into() }
    }

    /// The greatest cost that the domains allow.
    pub(crate) fn ceiling(&self, d: &impl Snapshot) -> i128 {
        if self.is_negated { -i128::from(d.min(self.var)) } else { d.max(self.var).into() }
    }

    pub(crate) fn at_least(&self, cost: i128) -> Fact {
        match i64::try_from(if self.is_negated { -cost } else { cost }) {
            Ok(code) if self.is_negated => Fact::at_most(self.var, code),
            Ok(code) => Fact::at_least(self.var, code),
            Err(_) => Fact::constant(cost < 0),
        }
    }
}

struct Builder<'a> {
    /// For its domains only.
    domains: &'a Flat,
    made: Relaxation,
    /// By variable.
    encodings: Vec<Encoding>,
    /// The columns for facts about variables that are one column.
    indicators: FxHashMap<Fact, u32>,
    rule: Option<u32>,
    entries: usize,
}

impl Relaxation {
    /// The relaxation of `flat` within `domains`. A variable that `has_no_bounds` in the caller's
    /// store is never one column.
    pub(crate) fn of(
        flat: &Flat,
        domains: &Flat,
        has_no_bounds: &dyn Fn(Var) -> bool,
    ) -> Option<Self> {
        let mut builder = Builder {
            domains,
            made: Relaxation::default(),
            encodings: encoding::choose(flat, domains, has_no_bounds),
            indicators: FxHashMap::default(),
            rule: None,
            entries: 0,
        };
        let definition = builder.add_cost(flat);
        for (index, clause) in flat.clauses.iter().enumerate() {
            builder.rule = Some(flat.clauses.rule(index));
            builder.add_clause(clause);
            (builder.entries < MOST_ENTRIES).then_some(())?;
        }
        let others = (0..flat.constraints.len()).filter(|&at| Some(at) != definition);
        for at in others.chain(definition) {
            // The cost stands in for the objective's variable, unless some row has that too.
            let is_spare = |cost: &Cost| !builder.has_column(cost.var);
            if Some(at) != definition || !builder.made.cost.as_ref().is_some_and(is_spare) {
                builder.rule = Some(flat.constraints[at].rule);
                builder.add_constraint(&flat.constraints[at]);
            }
            (builder.entries < MOST_ENTRIES).then_some(())?;
        }
        builder.link_indicators();
        Some(builder.made)
    }
}

impl Builder<'_> {
    /// Returns the number of the equation that defines the objective, if the cost is made from it.
    fn add_cost(&mut self, flat: &Flat) -> Option<usize> {
        let Cost { var, is_negated, .. } = Cost::of(flat.objective.as_ref()?)?;
        let sign = if is_negated { -1 } else { 1 };
        let definition = flat
            .constraints
            .iter()
            .enumerate()
            .find_map(|(at, it)| Some((at, it.solved_for(var)?)));
        let mut sum = LinearSum::default();
        match &definition {
            Some((_, (terms, constant))) => {
                terms.iter().for_each(|&(scale, view)| self.add_view(&mut sum, sign * scale, view));
                sum.add_constant(sign, *constant);
            }
            None => self.add_view(&mut sum, sign, &var.into()),
        }
        sum.tidy(&self.made.bounds).filter(|_| sum.constant.unsigned_abs() < 1 << 64)?;
        self.made.cost = Some(Cost { var, is_negated, sum });
        definition.map(|(at, _)| at)
    }

    fn add_row(&mut self, sum: LinearSum, least: i128, most: i128) {
        if let Some(row) = sum.within(least, most, &self.made.bounds) {
            self.entries += row.terms.len() + 4;
            self.made.rows.push(Row { rule: self.rule, ..row });
        }
    }

    /// Keeps a sum of views within limits, whenever the guard holds.
    fn add_guarded(&mut self, guard: Fact, terms: &[(i128, &View)], least: i128, most: i128) {
        let (mut sum, mut low, mut high) = (LinearSum::default(), 0, 0);
        if self.domains.is_false(guard) {
            return;
        }
        for &(scale, view) in terms {
            let (min, max) = view.bounds(self.domains);
            let [a, b] = [min, max].map(|end| sum.product(scale, end.into()));
            (low, high) = (low + a.min(b), high + a.max(b));
            self.add_view(&mut sum, scale, view);
        }
        let (least, most) = (least.clamp(low, high + 1), most.clamp(low - 1, high));
        if (least, most) != (low, high) && self.domains.is_true(guard) {
            return self.add_row(sum, least, most);
        }
        for (limit, end, range) in
            [(most, high, (i128::MIN, most)), (least, low, (least, i128::MAX))]
        {
            if limit != end {
                let mut side = sum.clone();
                self.add_view(&mut side, limit - end, &(!guard).into());
                self.add_row(side, range.0, range.1);
            }
        }
    }

    /// Keeps the number of true facts within limits, whenever the guard holds.
    fn add_count(&mut self, guard: Fact, facts: &[Fact], least: i128, most: i128) {
        let views: Vec<View> = facts.iter().map(|&fact| fact.into()).collect();
        let terms: Vec<(i128, &View)> = views.iter().map(|view| (1, view)).collect();
        self.add_guarded(guard, &terms, least, most);
    }

    fn add_clause(&mut self, facts: &[Fact]) {
        if !facts.iter().any(|&fact| self.domains.is_true(fact)) {
            let mut sum = LinearSum::default();
            facts.iter().for_each(|&fact| self.add_view(&mut sum, 1, &fact.into()));
            self.add_row(sum, 1, i128::MAX);
        }
    }
}
