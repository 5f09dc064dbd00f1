//! Rewrites the written model as a flat one, in time linear in its size.
//!
//! A condition is *required* to be true or false under a guard, which pushes `not`, `and` and `or`
//! inward without new variables. A value becomes a *view*: of a written variable where it is a
//! function of one, and otherwise of a new variable that a constraint defines.

mod anchors;
mod chains;
mod cliques;
mod conditions;
mod exclusions;
mod implied;
mod loops;
mod machines;
mod packing;
mod region;
mod resources;
mod sight;
mod sums;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use rustc_hash::FxHashMap;

use self::cliques::Difference;
use super::deeper;
use crate::constraints::equal::Equal;
use crate::model::{
    Draft, Evaluation, Expr, Fact, Flat, FlatObjective, FlatRole, Form, Model, Node, Posted, Role,
    SharedConstraint, Snapshot, Support, Var, View,
};

/// How many table entries and evaluations may be spent on turning expressions into tables.
const TABULATION_BUDGET: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flattening {
    /// Leaves `!=` rules as pairs, and adds no implied rules.
    pub plain: bool,
    /// Puts each rule under a selector of its own, so that no rule cuts a domain.
    pub selectors: bool,
}

pub(crate) fn flatten(model: &Model, options: Flattening) -> Flat {
    let mut flattener = Flattener::new(model);
    if options.selectors {
        let flat = &mut flattener.flat;
        let selectors =
            model.rules.iter().map(|_| Fact::is_true(flat.add_variable(0, 1, FlatRole::Helper)));
        flat.selectors = selectors.collect();
    }
    // Cuts come first, since they make the rest smaller; then the constraints that define terms,
    // so that comparisons of those terms become cuts too.
    let turn = |condition: Expr| match (model.exprs.support(condition), model.exprs.node(condition))
    {
        (Support::None | Support::One(_), _) => 0,
        (_, Node::Holds(constraint, _)) if !matches!(constraint.form(), Form::Chain(_)) => 1,
        _ => 2,
    };
    for now in 0..3 {
        if now == 1 && !options.plain && !options.selectors {
            flattener.require_resources(model);
        }
        for (index, rule) in
            model.rules.iter().enumerate().filter(|(_, rule)| turn(rule.condition) == now)
        {
            flattener.rule = index as u32;
            let guard = flattener.flat.selectors.get(index).copied().unwrap_or(Fact::TRUE);
            flattener.require(rule.condition, true, guard);
        }
    }
    if let Some(objective) = &model.objective {
        flattener.rule = model.rules.len() as u32;
        let value = match flattener.view(objective.value) {
            table @ View::Table { .. } => flattener.variable_for(table),
            view => view,
        };
        flattener.flat.objective = Some(FlatObjective { sense: objective.sense, value });
    }
    flattener.finish_regions();
    if !options.plain {
        flattener.add_machines();
        flattener.add_packings(model);
    }
    let Flattener { mut flat, differences, sums, .. } = flattener;
    cliques::post(&mut flat, differences, !options.plain);
    chains::narrow(&mut flat);
    if !options.plain {
        implied::cut_zero_differences(&mut flat, &sums);
    }
    flat
}

/// What has been done with one expression.
#[derive(Clone, Copy, Default)]
struct Notes {
    /// One more than its place in `views`.
    view: u32,
    /// How often it has been written out in place, when false and when true.
    expansions: [u8; 2],
    /// Whether it is required without a guard to be false, and to be true.
    is_required: [bool; 2],
}

struct Flattener<'a> {
    exprs: Draft<'a>,
    flat: Flat,
    /// The rule at hand.
    rule: u32,
    /// The role of new variables.
    role: FlatRole,
    notes: Vec<Notes>,
    views: Vec<View>,
    /// The variable defined as each sum, whose first scale is positive.
    sums: FxHashMap<Vec<(i64, View)>, Var>,
    /// The variable that stands for each table view that needed one.
    stand_ins: FxHashMap<View, Var>,
    differences: Vec<Difference>,
    gaps: machines::Gaps,
    packing: packing::Packing,
    regions: region::Regions,
    budget: u64,
    evaluation: Evaluation,
    assignment: Vec<i64>,
}

impl<'a> Flattener<'a> {
    fn new(model: &'a Model) -> Self {
        let mut flat = Flat { written: model.variables.len(), ..Flat::default() };
        flat.variables.reserve_exact(model.variables.len());
        for variable in &model.variables {
            let (min, max) = variable.domain.bounds();
            let role =
                if variable.role == Role::Answer { FlatRole::Answer } else { FlatRole::Helper };
            flat.add_variable(min, max, role);
        }
        if flat.variables.is_empty() {
            flat.add_variable(0, 0, FlatRole::Defined);
        }
        Self {
            exprs: Draft::new(&model.exprs),
            rule: 0,
            role: flat.role_of_new_variables(),
            flat,
            notes: vec![Notes::default(); model.exprs.count()],
            views: Vec::new(),
            sums: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            differences: Vec::new(),
            gaps: machines::Gaps::default(),
            packing: packing::Packing::default(),
            regions: region::Regions::default(),
            budget: TABULATION_BUDGET,
            evaluation: Evaluation::default(),
            assignment: Vec::new(),
        }
    }

    fn notes(&mut self, expr: Expr) -> &mut Notes {
        if expr.index() >= self.notes.len() {
            self.notes.resize(self.exprs.count(), Notes::default());
        }
        &mut self.notes[expr.index()]
    }

    /// A variable that the caller goes on to define.
    fn new_variable(&mut self, (min, max): (i64, i64)) -> Var {
        self.flat.add_variable(min, max, self.role)
    }

    /// A new variable that equals a view.
    fn variable_for(&mut self, view: View) -> View {
        if let Some(&var) = self.stand_ins.get(&view) {
            return var.into();
        }
        let var = self.new_variable(view.bounds(&self.flat));
        self.stand_ins.insert(view.clone(), var);
        self.post(Equal, vec![view, var.into()], Fact::TRUE);
        var.into()
    }

    fn post(&mut self, constraint: impl Into<SharedConstraint>, scope: Vec<View>, guard: Fact) {
        let guard = match self.flat.truth(guard) {
            Some(false) => return,
            Some(true) => None,
            None => Some(guard),
        };
        let constraint = constraint.into();
        self.flat.constraints.push(Posted { constraint, scope, guard, rule: self.rule });
    }

    /// Requires one of the facts, if the guard holds.
    fn clause(&mut self, guard: Fact, facts: impl IntoIterator<Item = Fact>) {
        self.flat.add_clause(facts.into_iter().chain([!guard]), self.rule);
    }

    /// How far apart a variable's bounds are.
    fn span(&self, var: Var) -> u64 {
        self.flat.max(var).abs_diff(self.flat.min(var))
    }
}
