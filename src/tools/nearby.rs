//! Which rules lie near a variable, and when they last saw a change.
//!
//! Variables that are keyed by cells or edges have a place on the board. Any others are near only
//! the rules that they are in.

use crate::base::limits::MODEL_SIZE;
use crate::base::{Diagnostic, Value};
use crate::model::{Model, Var};
use crate::tools::cite::loop_values;
use crate::tools::{Effort, Trouble};

/// How many rules count as nearby.
pub(super) const NEARBY: usize = 32;
/// How many are remembered for each variable, since the nearest may be finished with.
const REMEMBERED: usize = 4 * NEARBY;
/// A rule over more variables than this lies at the cell that its loop is at, or else everywhere.
const MOST_LOCAL: usize = 40;

/// A row and a column in half cells, so that an edge has one too.
type Place = (i64, i64);

#[derive(Default)]
struct Site {
    scope: Vec<Var>,
    /// Empty for a rule that lies everywhere, or on no board.
    places: Vec<Place>,
    /// How many of its variables are not yet known.
    open: usize,
    touched: u64,
}

pub(super) struct Neighbourhoods {
    rules: Vec<usize>,
    /// By rule.
    sites: Vec<Site>,
    /// These three are by variable.
    places: Vec<Option<Place>>,
    rules_on: Vec<Vec<usize>>,
    nearest: Vec<Option<Vec<usize>>>,
    now: u64,
}

fn place(key: &Value) -> Option<Place> {
    let [a, b] = key.as_edge().map_or([key, key], |[a, b]| [a, b]).map(Value::as_position);
    let (a, b) = (a?, b?);
    Some((i64::from(a.row) + i64::from(b.row), i64::from(a.column) + i64::from(b.column)))
}

impl Neighbourhoods {
    /// Many rules may share one long sum, so their scopes can be far larger than the model.
    pub(super) fn new(
        model: &Model,
        mut rules: Vec<usize>,
        effort: &Effort,
    ) -> Result<Self, Trouble> {
        let (budget, mut size) = (effort.budget(), 0);
        let vars = (0..model.variables.len() as u32).map(Var);
        let places: Vec<_> = vars.map(|var| place(&model.declaration_of(var).key(var)?)).collect();
        let mut sites: Vec<Site> = model.rules.iter().map(|_| Site::default()).collect();
        let mut rules_on = vec![Vec::new(); places.len()];
        for &index in &rules {
            let rule = &model.rules[index];
            let scope = model.exprs.variables(rule.condition);
            size += scope.len();
            MODEL_SIZE.check(size).map_err(|why| {
                let error = Diagnostic::error(why).at(model.sources.locate(rule.origin.span));
                error.note("for a hint, each rule counts every unknown that it depends on")
            })?;
            budget.check()?;
            scope.iter().for_each(|var| rules_on[var.index()].push(index));
            let places = if scope.len() <= MOST_LOCAL {
                scope.iter().filter_map(|var| places[var.index()]).collect()
            } else {
                let (clue, values) = loop_values(model, rule);
                let keys = clue.iter().map(|clue| &clue.key).chain(values.iter().map(|it| it.1));
                keys.filter_map(place).take(1).collect()
            };
            sites[index] = Site { open: scope.len(), scope, places, touched: 1 };
        }
        rules.sort_by_key(|&rule| sites[rule].scope.len());
        Ok(Self { rules, sites, nearest: vec![None; places.len()], places, rules_on, now: 1 })
    }

    pub(super) fn now(&self) -> u64 {
        self.now
    }

    pub(super) fn narrowest_first(&self) -> &[usize] {
        &self.rules
    }

    pub(super) fn scope(&self, rule: usize) -> &[Var] {
        &self.sites[rule].scope
    }

    pub(super) fn rules_on(&self, var: Var) -> &[usize] {
        &self.rules_on[var.index()]
    }

    pub(super) fn is_live(&self, rule: usize) -> bool {
        self.sites[rule].open > 0
    }

    /// Notes that more is known of a variable.
    pub(super) fn touch(&mut self, var: Var, is_fixed: bool) {
        self.now += 1;
        for &rule in &self.rules_on[var.index()] {
            let site = &mut self.sites[rule];
            site.open -= usize::from(is_fixed);
            // A rule over the whole board would make every change a change everywhere.
            if site.scope.len() <= MOST_LOCAL
                || self.rules.len() <= NEARBY
                || !site.places.is_empty()
            {
                site.touched = self.now;
            }
        }
    }

    /// The live rules, nearest first.
    pub(super) fn by_distance(&self, var: Var) -> Vec<usize> {
        let distance = |&rule: &usize| {
            let Site { scope, places, .. } = &self.sites[rule];
            let on_board = self.places[var.index()].and_then(|(row, column)| {
                places.iter().map(|it| it.0.abs_diff(row) + it.1.abs_diff(column)).min()
            });
            on_board.unwrap_or(if scope.binary_search(&var).is_ok() { 0 } else { u64::MAX })
        };
        let mut rules: Vec<usize> =
            self.rules.iter().copied().filter(|&it| self.is_live(it)).collect();
        rules.sort_by_cached_key(distance);
        rules
    }

    /// The nearest live rules, unless none of them has seen a change since that time.
    pub(super) fn nearby_if_touched(&mut self, var: Var, since: u64) -> Option<Vec<usize>> {
        if self.nearest[var.index()].is_none() {
            // A copy, since cutting the list short would keep its room for every rule.
            let rules = self.by_distance(var);
            self.nearest[var.index()] = Some(rules[..rules.len().min(REMEMBERED)].to_vec());
        }
        let nearest = self.nearest[var.index()].iter().flatten().copied();
        let rules: Vec<usize> = nearest.filter(|&rule| self.is_live(rule)).take(NEARBY).collect();
        let is_touched = since == 0 || rules.iter().any(|&rule| self.sites[rule].touched > since);
        is_touched.then_some(rules)
    }
}
