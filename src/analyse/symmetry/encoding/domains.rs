//! The values that are left by the rules about one variable.

use super::Reach;
use crate::analyse::symmetry::Unsettled;
use crate::analyse::symmetry::automorphism::Work;
use crate::model::{Comparison, Evaluation, Model, Node, Snapshot, Support, Var};

/// What a literal costs, in steps of work.
const LITERAL_COST: u64 = 500;

pub(super) struct ValuesLeft {
    /// The codes of each variable, or none if it is fixed.
    pub open: Vec<Vec<i64>>,
    /// Has the code of each fixed variable.
    pub assignment: Vec<i64>,
    /// Whether a variable has no value left.
    pub is_refuted: bool,
}

impl ValuesLeft {
    pub(super) fn of(model: &Model, reach: Reach, work: &mut Work) -> Result<Self, Unsettled> {
        let mut open = Vec::new();
        for (var, (min, max)) in (0..).map(Var).zip(bounds(model)) {
            let (min, max) = match reach {
                Reach::All(_) => (min, max),
                Reach::Variables(flat) => (flat.min(var), flat.max(var)),
            };
            let size = if min < max { max.abs_diff(min).saturating_add(1) } else { 0 };
            if !work.spend(size.saturating_mul(LITERAL_COST)) {
                return Err(too_wide(model, var, work));
            }
            open.push(match reach {
                Reach::All(_) => (min..=max).collect(),
                Reach::Variables(flat) => flat.codes(var).collect::<Vec<i64>>(),
            });
        }
        let (mut assignment, mut evaluation) = (vec![0; open.len()], Evaluation::default());
        for (condition, _) in model.conjuncts().filter(|_| matches!(reach, Reach::All(_))) {
            let Support::One(var) = model.exprs.support(condition) else { continue };
            let (order, codes) = (model.exprs.under([condition]), &mut open[var.index()]);
            if !work.spend((order.len() * codes.len()) as u64) {
                return Err(too_wide(model, var, work));
            }
            codes.retain(|&code| {
                assignment[var.index()] = code;
                evaluation.run_only(&model.exprs, &order, &assignment);
                evaluation.value(condition) != 0
            });
        }
        let is_refuted = open.iter().any(Vec::is_empty);
        for (codes, code) in open.iter_mut().zip(&mut assignment) {
            *code = codes.first().copied().unwrap_or(0);
            if codes.len() == 1 {
                codes.clear();
            }
        }
        let mut domains = Self { open, assignment, is_refuted };
        if let Reach::All(dead) = reach {
            domains.remove(dead.iter().copied());
        }
        Ok(domains)
    }

    /// A variable that this leaves with one value stays open. `dead` is in increasing order for each variable.
    pub(super) fn remove(&mut self, dead: impl Iterator<Item = (Var, i64)>) {
        for own in dead.collect::<Vec<(Var, i64)>>().chunk_by(|a, b| a.0 == b.0) {
            let codes = &mut self.open[own[0].0.index()];
            codes.retain(|&code| own.binary_search(&(own[0].0, code)).is_err());
            self.is_refuted |= codes.is_empty();
        }
    }
}

fn too_wide(model: &Model, var: Var, work: &Work) -> Unsettled {
    if work.is_halted() {
        Unsettled::Halted
    } else {
        Unsettled::TooWide(model.declaration_of(var).span)
    }
}

/// Comparisons with constants narrow a wide domain before its values are listed.
fn bounds(model: &Model) -> Vec<(i64, i64)> {
    let mut bounds: Vec<(i64, i64)> = model.variables.iter().map(|it| it.domain.bounds()).collect();
    for (condition, _) in model.conjuncts() {
        let &Node::Compare(comparison, a, b) = model.exprs.node(condition) else { continue };
        let gap = i64::from(comparison == Comparison::Less);
        let (var, least, most) = match (comparison, model.exprs.node(a), model.exprs.node(b)) {
            (Comparison::Unequal, ..) => continue,
            (Comparison::Equal, Node::Var(var), &Node::Const(value)) => (var, value, value),
            (_, Node::Var(var), Node::Const(value)) => (var, i64::MIN, value.saturating_sub(gap)),
            (_, Node::Const(value), Node::Var(var)) => (var, value.saturating_add(gap), i64::MAX),
            _ => continue,
        };
        let (min, max) = &mut bounds[var.index()];
        (*min, *max) = (least.max(*min), most.min(*max));
    }
    bounds
}
