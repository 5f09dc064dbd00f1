//! Finds two clues that a rule of difference forbids, so that no search is needed.

use std::fmt;

use rustc_hash::FxHashMap;

use super::probe::Probe;
use crate::model::{Comparison, Expr, Form, Model, Node, Rule, Support, Var};

/// A clue that is not plainly `variable == code` is tried on each code, if there are this few.
const MOST_CODES_TRIED: u64 = 256;

/// Two clues that break a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clash<'a> {
    model: &'a Model,
    /// Each variable, and the code that it was given.
    pub clues: [(Var, i64); 2],
    pub rule: &'a Rule,
}

impl<'a> Clash<'a> {
    /// The first clash among the clues that a model's `given`s state.
    pub(crate) fn find(model: &'a Model) -> Option<Self> {
        let mut probe = Probe::new(model);
        let givens = model.rules.iter().filter(|rule| rule.origin.clue.is_some());
        let mut givens = givens.filter_map(|rule| fixed_by(&mut probe, rule.condition)).peekable();
        givens.peek()?;
        let mut clues = vec![None; model.variables.len()];
        givens.for_each(|(var, code)| clues[var.index()] = Some(code));
        Differences::new(model).clash(&clues)
    }
}

impl fmt::Display for Clash<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [first, second] = self.clues.map(|(var, code)| {
            let value = self.model.variables[var.index()].domain.value(code);
            format!("{} = {}", self.model.name_of(var), value.quoted())
        });
        write!(f, "the clues {first} and {second} break the rule ")?;
        self.rule.origin.label().iter().try_for_each(|label| write!(f, "\"{label}\" "))?;
        write!(f, "at {}", self.model.sources.locate(self.rule.origin.span))
    }
}

/// The variable that a condition leaves only one code, and that code.
fn fixed_by(probe: &mut Probe, condition: Expr) -> Option<(Var, i64)> {
    let Model { exprs, variables, .. } = probe.model;
    let Support::One(var) = exprs.support(condition) else { return None };
    if let &Node::Compare(Comparison::Equal, term, constant) = exprs.node(condition)
        && let (Node::Var(_), Some(code)) = (exprs.node(term), exprs.as_constant(constant))
    {
        return Some((var, code));
    }
    let domain = &variables[var.index()].domain;
    let (min, max) = (domain.size() <= MOST_CODES_TRIED).then(|| domain.bounds())?;
    let mut codes = (min..=max).filter(|&code| probe.value(condition, &[(var, code)]) != 0);
    codes.next().filter(|_| codes.next().is_none()).map(|code| (var, code))
}

/// The rules of a model which say that terms differ: `all_different` and `!=`.
pub(crate) struct Differences<'a> {
    model: &'a Model,
    groups: Vec<(&'a Rule, Vec<(Var, Expr)>)>,
}

impl<'a> Differences<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let exprs = &model.exprs;
        let with_variable = |&term: &Expr| match exprs.support(term) {
            Support::One(var) => Some((var, term)),
            _ => None,
        };
        let groups = model.conjuncts().filter_map(|(condition, rule)| {
            let terms = match exprs.node(condition) {
                Node::Holds(constraint, scope) if constraint.form() == Form::AllDifferent => {
                    &scope[..]
                }
                &Node::Compare(Comparison::Unequal, a, b) => &[a, b],
                _ => return None,
            };
            Some((rule, terms.iter().filter_map(with_variable).collect()))
        });
        Self { model, groups: groups.collect() }
    }

    /// The first clash among clues. `clues` has the code of each variable that was given one.
    pub(crate) fn clash(&self, clues: &[Option<i64>]) -> Option<Clash<'a>> {
        let mut probe = Probe::new(self.model);
        let mut holders: FxHashMap<i64, (Var, i64)> = FxHashMap::default();
        for (rule, terms) in &self.groups {
            holders.clear();
            for &(var, term) in terms {
                let Some(code) = clues[var.index()] else { continue };
                let earlier = holders.insert(probe.value(term, &[(var, code)]), (var, code));
                if let Some(earlier) = earlier.filter(|&(other, _)| other != var) {
                    return Some(Clash { model: self.model, clues: [earlier, (var, code)], rule });
                }
            }
        }
        None
    }
}
