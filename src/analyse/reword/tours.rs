//! A tour that is written as an order: `sum(way[stop[i], stop[i + 1]] for i in …)`, over stops that are
//! a permutation.
//!
//! The relaxation of that is worthless. Each place gets a successor, and the cost is read from those.

use std::collections::BTreeMap;

use crate::analyse::Probe;
use crate::constraints::circuit::Circuit;
use crate::model::{
    Comparison, Declaration, Domain, Expr, Form, Model, Node, Role, Rule, Support, Var, Variable,
};

/// A shorter tour is soon searched as it is. For a longer one, tying the two wordings costs too much.
const LENGTHS: std::ops::RangeInclusive<usize> = 5..=200;

/// The terms of the objective, by their variables.
type Terms = BTreeMap<[Var; 2], (i64, Expr)>;

/// A tour of the places that the stops' codes stand for. If it is open, one more place closes it.
struct Tour {
    stops: Vec<Var>,
    first_code: i64,
    /// By place, the cost of each successor.
    costs: Vec<Vec<i64>>,
    /// The terms of the objective that `costs` accounts for.
    terms: Vec<Expr>,
}

pub(super) fn with_successors(model: &Model) -> Option<Model> {
    let Node::Linear { terms: all, offset } = model.exprs.node(model.objective.as_ref()?.value)
    else {
        return None;
    };
    let with_ends = |&(scale, term): &(i64, Expr)| match model.exprs.support(term) {
        Support::One(var) => Some(([var, var], (scale, term))),
        Support::Two(a, b) => Some(([a, b], (scale, term))),
        _ => None,
    };
    let terms: Terms = all.iter().filter_map(with_ends).collect();
    terms.keys().any(|[a, b]| a != b).then_some(())?;
    let (rule, tour) = model
        .rules
        .iter()
        .find_map(|rule| Some((rule, Tour::of(model, &permuted(model, rule)?, &terms)?)))?;

    let (mut new, places) = (model.clone(), tour.costs.len());
    let (helpers, last) = (new.variables.len()..new.variables.len() + places, places as i64 - 1);
    new.variables.resize(
        helpers.end,
        Variable { domain: Domain::Interval { min: 0, max: last }, role: Role::Helper },
    );
    let named = model.declaration_of(tour.stops[0]).clone();
    new.declarations.push(Declaration { variables: helpers.clone(), role: Role::Helper, ..named });
    let exprs = &mut new.exprs;
    let next: Vec<Expr> = helpers.map(|at| exprs.variable(Var(at as u32), (0, last))).collect();
    let place = |&var: &Var| {
        let code = exprs.variable(var, model.variables[var.index()].domain.bounds());
        exprs.linear([(1, code)], tour.first_code.checked_neg()?).ok()
    };
    let mut visits: Vec<Expr> = tour.stops.iter().map(place).collect::<Option<_>>()?;
    visits.extend((places > tour.stops.len()).then(|| exprs.constant(last)));
    let mut conditions = vec![exprs.holds(Circuit.into(), next.clone())];
    for (&from, &to) in visits.iter().zip(visits.iter().cycle().skip(1)) {
        let (min, max) = exprs.bounds(from);
        let successor = exprs.element(from, next[min as usize..=max as usize].to_vec());
        conditions.push(exprs.compare(Comparison::Equal, successor, to));
    }
    new.rules.extend(
        conditions.into_iter().map(|condition| Rule { condition, origin: rule.origin.clone() }),
    );
    let legs =
        next.iter().zip(tour.costs).map(|(&next, costs)| (1, exprs.lookup(next, costs.into())));
    let others = all.iter().copied().filter(|term| !tour.terms.contains(&term.1));
    let terms: Vec<(i64, Expr)> = legs.chain(others).collect();
    new.objective.as_mut()?.value = exprs.linear(terms, *offset).ok()?;
    Some(new)
}

/// The variables of a rule that has them take each of their codes once.
fn permuted(model: &Model, rule: &Rule) -> Option<Vec<Var>> {
    let Node::Holds(constraint, scope) = model.exprs.node(rule.condition) else { return None };
    let scope = match constraint.form() {
        Form::AllDifferent => &scope[..],
        Form::Permutation { length } => {
            let mut items: Vec<i64> = scope[length..]
                .iter()
                .map(|&it| model.exprs.as_constant(it))
                .collect::<Option<_>>()?;
            items.sort_unstable();
            items.is_sorted_by(|a, b| a < b).then_some(&scope[..length])?
        }
        _ => return None,
    };
    let (min, max) = model.exprs.bounds(*scope.first()?);
    (LENGTHS.contains(&scope.len()) && max.abs_diff(min) == scope.len() as u64 - 1).then_some(())?;
    let var = |&term: &Expr| match *model.exprs.node(term) {
        Node::Var(var) if model.exprs.bounds(term) == (min, max) => Some(var),
        _ => None,
    };
    scope.iter().map(var).collect()
}

impl Tour {
    /// `None` unless each stop and the next have a term, with the same table each time.
    fn of(model: &Model, stops: &[Var], terms: &Terms) -> Option<Self> {
        let (mut probe, mut used) = (Probe::new(model), Vec::new());
        let (first_code, last_code) = model.variables[stops[0].index()].domain.bounds();
        // The costs of going from a stop that has this code to another stop, by its code.
        let mut row = |[from, to]: [Var; 2], code: i64| {
            let &(scale, mut term) = terms.get(&[from.min(to), from.max(to)])?;
            used.extend((code == first_code).then_some(term));
            if let Node::Element { index, first, ref options } = *model.exprs.node(term)
                && from != to
                && model.exprs.support(index) == Support::One(from)
            {
                term = options[(probe.value(index, &[(from, code)]) - first) as usize];
            }
            let cost = |other: i64| match from != to && other == code {
                true => Some(0),
                false => probe.value(term, &[(from, code), (to, other)]).checked_mul(scale),
            };
            (first_code..=last_code).map(cost).collect::<Option<Vec<i64>>>()
        };
        let mut table = |leg: [Var; 2]| {
            (first_code..=last_code).map(|code| row(leg, code)).collect::<Option<Vec<_>>>()
        };
        let mut costs = table([stops[0], stops[1]])?;
        stops[1..]
            .windows(2)
            .all(|leg| table([leg[0], leg[1]]).as_ref() == Some(&costs))
            .then_some(())?;
        let (start, end) = (stops[0], stops[stops.len() - 1]);
        if terms.contains_key(&[start.min(end), start.max(end)]) {
            (table([end, start])? == costs).then_some(())?;
        } else {
            // What the first stop and the last cost alone is the way from the closing place, and to it.
            let mut alone = |var: Var| match terms.contains_key(&[var, var]) {
                true => row([var, var], first_code),
                false => Some(vec![0; stops.len()]),
            };
            costs.iter_mut().zip(alone(end)?).for_each(|(row, cost)| row.push(cost));
            costs.push([alone(start)?, vec![0]].concat());
        }
        Some(Self { stops: stops.to_vec(), first_code, costs, terms: used })
    }
}
