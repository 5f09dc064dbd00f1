//! The model as a textbook's constraint network.

use rustc_hash::FxHashMap;

use crate::base::Diagnostic;
use crate::base::limits::TEXTBOOK_SIZE;
use crate::model::{Expr, Form, Model, Node, Var};

#[derive(Clone, Copy)]
pub(super) enum Part {
    Holds(Expr),
    Differ(Expr, Expr),
    /// The objective meets its target.
    Objective(Expr),
}

/// One constraint: all of its parts hold.
#[derive(Default)]
pub(super) struct Check {
    pub vars: Vec<Var>,
    pub parts: Vec<Part>,
    /// The expressions to work out, operands first.
    pub order: Vec<Expr>,
}

pub(super) struct Network<'a> {
    pub model: &'a Model,
    /// The objective's is last.
    pub checks: Vec<Check>,
    /// For each variable, the checks that read it.
    pub checks_on: Vec<Vec<usize>>,
}

impl<'a> Network<'a> {
    pub(super) fn new(model: &'a Model) -> Result<Self, Diagnostic> {
        let exprs = &model.exprs;
        let mut size: usize = 0;
        let mut grow = |amount: usize, span| {
            size = size.saturating_add(amount);
            TEXTBOOK_SIZE.check(size).map_err(|message| {
                Diagnostic::error(message)
                    .at(model.sources.locate(span))
                    .help("without the textbook options, any size is taken")
            })
        };
        for declaration in &model.declarations {
            for variable in &model.variables[declaration.variables.clone()] {
                grow(variable.domain.size() as usize, declaration.span)?;
            }
        }

        let (mut checks, mut pairs): (Vec<Check>, FxHashMap<(Var, Var), usize>) =
            Default::default();
        let mut add = |part: Part, roots: &[Expr]| {
            let mut vars: Vec<Var> = roots.iter().flat_map(|&root| exprs.variables(root)).collect();
            vars.sort_unstable();
            vars.dedup();
            let place = match (part, &vars[..]) {
                (Part::Holds(_) | Part::Differ(..), &[a, b]) => {
                    *pairs.entry((a, b)).or_insert(checks.len())
                }
                _ => checks.len(),
            };
            checks.resize_with(checks.len().max(place + 1), Check::default);
            let check = &mut checks[place];
            check.order.extend(exprs.under(roots.iter().copied()));
            check.parts.push(part);
            check.vars = vars;
        };
        for rule in &model.rules {
            let mut waiting = vec![rule.condition];
            while let Some(condition) = waiting.pop() {
                match exprs.node(condition) {
                    _ if condition == Expr::TRUE => {}
                    Node::All(all) => waiting.extend(all.iter().rev()),
                    Node::Holds(constraint, terms) if constraint.form() == Form::AllDifferent => {
                        grow(terms.len() * terms.len() / 2, rule.origin.span)?;
                        for (index, &a) in terms.iter().enumerate() {
                            terms[index + 1..]
                                .iter()
                                .for_each(|&b| add(Part::Differ(a, b), &[a, b]));
                        }
                    }
                    _ => add(Part::Holds(condition), &[condition]),
                }
            }
        }
        model
            .objective
            .iter()
            .for_each(|objective| add(Part::Objective(objective.value), &[objective.value]));

        let mut checks_on = vec![Vec::new(); model.variables.len()];
        for (index, check) in checks.iter_mut().enumerate() {
            check.order.sort_unstable();
            check.order.dedup();
            check.vars.iter().for_each(|var| checks_on[var.index()].push(index));
        }
        Ok(Self { model, checks, checks_on })
    }
}
