//! Small things that several tools do with a model.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::cite::loop_values;
use super::{Effort, Trouble};
use crate::analyse::{Flattening, flatten};
use crate::base::Value;
use crate::model::{
    Comparison, Domain, Expr, Fact, Flat, Goal, Model, Node, Origin, Relation, Role, Rule, Support,
    Var, Variable,
};
use crate::render::write_json;
use crate::search::{self, Found, Status};

/// The variables that make up a solution.
pub(crate) fn answer_vars(model: &Model) -> impl Iterator<Item = Var> + Clone {
    model.answers().flat_map(|it| it.variables.clone()).map(|index| Var(index as u32))
}

/// Whether a rule is a clue that gives one variable's value outright.
pub(crate) fn is_given(model: &Model, rule: usize) -> bool {
    let (rule, exprs) = (&model.rules[rule], &model.exprs);
    let Support::One(var) = exprs.support(rule.condition) else { return false };
    let is_outright = match *exprs.node(rule.condition) {
        Node::Compare(Comparison::Equal, term, _) if *exprs.node(term) == Node::Var(var) => true,
        _ => model.variables[var.index()].domain == Domain::Bool,
    };
    rule.origin.clue.is_some() || is_outright && loop_values(model, rule).0.is_some()
}

pub(crate) fn whole(model: &Model) -> Flat {
    flatten(model, Flattening::default())
}

/// The flat model in which each rule holds only if its selector literal is assumed.
pub(crate) fn with_selectors(model: &Model) -> Flat {
    flatten(model, Flattening { selectors: true, ..Flattening::default() })
}

/// Assumptions that turn some rules on, in their order, and then the rest of `among` off.
pub(crate) fn only(selectors: &[Fact], rules: &[usize], among: &[usize]) -> Vec<Fact> {
    let mut is_on = vec![false; selectors.len()];
    rules.iter().for_each(|&rule| is_on[rule] = true);
    let off = among.iter().filter(|&&rule| !is_on[rule]).map(|&rule| !selectors[rule]);
    rules.iter().map(|&rule| selectors[rule]).chain(off).collect()
}

/// A blocking clause: it rules out these values of these variables.
pub(crate) fn other_than(assignment: &[i64], vars: impl Iterator<Item = Var>) -> Vec<Fact> {
    vars.map(|var| Fact::unequal(var, assignment[var.index()])).collect()
}

pub(crate) fn require(model: &mut Model, condition: Expr) {
    model.rules.push(Rule { condition, origin: Origin::default() });
}

/// Requires a condition only where the returned fact is assumed.
pub(crate) fn require_on_demand(model: &mut Model, condition: Expr) -> Fact {
    let selector = Var(model.variables.len() as u32);
    model.variables.push(Variable { domain: Domain::Bool, role: Role::Helper });
    let is_on = model.exprs.variable(selector, (0, 1));
    let guarded = model.exprs.implies(is_on, condition);
    require(model, guarded);
    Fact::is_true(selector)
}

/// The best value of a model's objective and an assignment that has it, unless there is no solution.
pub(crate) fn optimum(
    model: &Model,
    effort: &mut Effort,
) -> Result<Option<(i64, Vec<i64>)>, Trouble> {
    let mut best = Vec::new();
    let mut keep = |found: Found| {
        best = found.values.to_vec();
        ControlFlow::Continue(())
    };
    let outcome = search::solve(model, &effort.request(Goal::One), &|_, _| (), &mut keep)?;
    effort.nodes += outcome.stats.nodes;
    match outcome.status {
        Status::Stopped => Err(Trouble::Stopped),
        _ => Ok(outcome.objective.map(|value| (value, best))),
    }
}

/// The model whose solutions are the best ones of this: its objective becomes a last rule.
pub(crate) fn best_only<'a>(
    model: &'a Model,
    effort: &mut Effort,
) -> Result<Cow<'a, Model>, Trouble> {
    let Some(objective) = &model.objective else { return Ok(Cow::Borrowed(model)) };
    let mut narrowed = Model { objective: None, ..model.clone() };
    if let Some((best, _)) = optimum(model, effort)? {
        let best = narrowed.exprs.constant(best);
        let condition = narrowed.exprs.compare(Comparison::Equal, objective.value, best);
        narrowed.rules.push(Rule { condition, origin: objective.origin.clone() });
    }
    Ok(Cow::Owned(narrowed))
}

pub(crate) fn json_of(value: &Value) -> String {
    let mut text = Vec::new();
    write_json(value, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// What a value is known by outside its own program: a name is its spelling, and `true` is 1.
pub(crate) fn spelling(value: &Value) -> String {
    value.as_int().map_or_else(|| json_of(value), |number| number.to_string())
}

/// The code of the value that is spelt like this one. `==` will not do: it compares names by
/// their numbers, which mean something else in another program.
pub(crate) fn code_by_spelling(domain: &Domain, value: &Value) -> Option<i64> {
    let Domain::Listed(values) = domain else { return domain.code(value) };
    let wanted = spelling(value);
    values.iter().position(|own| spelling(own) == wanted).map(|at| at as i64)
}

/// The rules, with one more: a fact about a written variable.
pub(super) fn with_fact(model: &Model, fact: Fact) -> Model {
    let mut model = Model { objective: None, ..model.clone() };
    if fact != Fact::TRUE {
        let bounds = model.variables[fact.var.index()].domain.bounds();
        let (own, value) =
            (model.exprs.variable(fact.var, bounds), model.exprs.constant(fact.value));
        let condition = match fact.relation {
            Relation::Equal => model.exprs.compare(Comparison::Equal, own, value),
            Relation::Unequal => model.exprs.compare(Comparison::Unequal, own, value),
            Relation::Below => model.exprs.compare(Comparison::Less, own, value),
            Relation::AtLeast => model.exprs.compare(Comparison::AtMost, value, own),
        };
        require(&mut model, condition);
    }
    model
}
