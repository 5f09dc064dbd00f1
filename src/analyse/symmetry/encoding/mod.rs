//! Draws the model as written as a coloured graph, whose automorphisms are its symmetries.
//!
//! The first vertices are the literals. Two that a rule forbids together are joined by an edge
//! ([`conflicts`]). Every other rule becomes gates of a Boolean [`circuit`] over the literals.
//!
//! Invariant: a set of literals is a solution just when it has one for each variable, no conflict,
//! and gives each gate the truth that is asked of it. Two values of a variable conflict, so a set of
//! that size with no conflict has one for each variable. An automorphism therefore keeps solutions.
//!
//! No symmetry may be lost to the order of the rules, or to a choice among equals. So what is drawn
//! for a rule depends only on that rule, and where it can be read in two ways both are drawn.

mod calls;
mod circuit;
mod conflicts;
mod diagram;
mod domains;
mod graph;
mod networks;
mod rules;
mod sums;
mod terms;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::circuit::{Gate, Gates};
use self::conflicts::Conflicts;
use self::domains::ValuesLeft;
use self::terms::Term;
use super::Unsettled;
use super::automorphism::{ColouredGraph, Work};
use super::literals::Literals;
use crate::base::Span;
use crate::model::{Board, Comparison, Draft, Evaluation, Expr, Flat, Model, Node, Support, Var};

/// Which symmetries are sought.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// All, once these values are gone.
    All(&'a [(Var, i64)]),
    /// Those that take variables to variables, within these narrower domains. Some may be missed.
    Variables(&'a Flat),
}

pub(super) struct Encoded {
    pub literals: Literals,
    pub graph: ColouredGraph,
    /// Literals that are in none of the combinations that some rule allows.
    pub unsupported: Vec<u32>,
}

/// A rule with at most this many combinations is drawn by what it allows, however it is worded. If
/// all of them together are too much for that, the second limit applies.
const MOST_TABULATED: [u64; 2] = [1 << 18, 1 << 6];
/// The same, where speed is the only gain.
const MOST_TABULATED_QUICKLY: [u64; 1] = [1 << 10];

pub(super) fn encode(
    model: &Model,
    objective: Option<i64>,
    reach: Reach,
    mut work: Work,
) -> Result<Encoded, Unsettled> {
    let mut domains = ValuesLeft::of(model, reach, &mut work)?;
    let limits: &[u64] = match reach {
        Reach::All(_) => &MOST_TABULATED,
        Reach::Variables(_) => &MOST_TABULATED_QUICKLY,
    };
    let mut attempt = |most_tabulated: u64| {
        // Values that a rule forbids outright go, and all is drawn again. That is done just once,
        // since narrowing on would treat variables and values differently.
        let mut is_first = true;
        loop {
            if domains.is_refuted {
                let graph = ColouredGraph::new(Vec::new(), 0, &[]);
                return Ok(Encoded {
                    literals: Literals::default(),
                    graph,
                    unsupported: Vec::new(),
                });
            }
            let mut encoder = Encoder::new(model, &domains, most_tabulated, work.clone());
            encoder.require_all(objective)?;
            let dead = encoder.circuit.forbidden_literals();
            if dead.is_empty() || !std::mem::take(&mut is_first) {
                return encoder.into_graph(reach);
            }
            domains.remove(dead.into_iter().map(|literal| encoder.literals.meaning(literal)));
        }
    };
    let mut outcome = Err(Unsettled::TooMuchWork);
    for &limit in limits {
        outcome = attempt(limit);
        if !matches!(outcome, Err(Unsettled::TooLarge(_))) {
            break;
        }
    }
    outcome
}

struct Encoder<'a> {
    model: &'a Model,
    exprs: Draft<'a>,
    literals: Literals,
    circuit: Gates,
    conflicts: Conflicts,
    /// The conflicts of the simplest rules, which are drawn first. The others ignore combinations
    /// that have one of these.
    known: Conflicts,
    /// The literals for each value of an `all_different` that has no value to spare.
    implied_clauses: Vec<Vec<Gate>>,
    unsupported: Vec<Gate>,
    /// By expression, the variables under it that have literals.
    supports: Vec<Support>,
    terms: FxHashMap<Expr, Term>,
    /// What stands in for each call that was looked at, if anything does.
    rewrites: FxHashMap<Expr, Option<Expr>>,
    /// The constraints that are called, as they print.
    constraints: IndexSet<String, FxBuildHasher>,
    /// The gates of calls and of boards, so that one stated twice is drawn once.
    calls: FxHashMap<(usize, Box<[Expr]>), Gate>,
    boards: FxHashMap<*const Board, (Gate, Arc<[Gate]>)>,
    /// Has the code of each fixed variable.
    assignment: Vec<i64>,
    evaluation: Evaluation,
    most_tabulated: u64,
    work: Work<'a>,
    /// Where the rule at hand is.
    span: Span,
}

impl<'a> Encoder<'a> {
    fn new(model: &'a Model, domains: &ValuesLeft, most_tabulated: u64, work: Work<'a>) -> Self {
        let literals = Literals::new(model, &domains.open);
        Self {
            model,
            exprs: Draft::new(&model.exprs),
            circuit: Gates::new(literals.len()),
            conflicts: Conflicts::new(literals.len()),
            known: Conflicts::new(literals.len()),
            literals,
            implied_clauses: Vec::new(),
            unsupported: Vec::new(),
            supports: Vec::new(),
            terms: FxHashMap::default(),
            rewrites: FxHashMap::default(),
            constraints: IndexSet::default(),
            calls: FxHashMap::default(),
            boards: FxHashMap::default(),
            assignment: domains.assignment.clone(),
            evaluation: Evaluation::default(),
            most_tabulated,
            work,
            span: Span::default(),
        }
    }

    fn require_all(&mut self, objective: Option<i64>) -> Result<(), Unsettled> {
        let model = self.model;
        let reached = model.objective.as_ref().zip(objective).map(|(goal, value)| {
            let value = self.exprs.constant(value);
            (self.exprs.compare(Comparison::Equal, goal.value, value), goal.origin.span)
        });
        let rules = model.rules.iter().map(|rule| (rule.condition, rule.origin.span));
        self.require_rules(rules.chain(reached).collect())
    }

    /// Counts work, with that of the gates and conflicts made since the last call.
    fn spend(&mut self, steps: u64) -> Result<(), Unsettled> {
        let made = self.circuit.take_cost() + self.conflicts.take_cost();
        match self.work.spend(steps.saturating_add(made)) {
            true => Ok(()),
            false if self.work.is_halted() => Err(Unsettled::Halted),
            false => Err(Unsettled::TooLarge(self.span)),
        }
    }

    /// The variables under an expression that have literals.
    fn support(&mut self, expr: Expr) -> Support {
        let unseen = self.exprs.iter().skip(self.supports.len());
        for (_, node) in unseen.take((expr.index() + 1).saturating_sub(self.supports.len())) {
            let mut support = Support::None;
            match *node {
                Node::Var(var) if !self.literals.of(var).is_empty() => support = Support::One(var),
                Node::RegionSum(_) => support = Support::Many,
                _ => node.for_each_operand(|it| support = support.join(self.supports[it.index()])),
            }
            self.supports.push(support);
        }
        self.supports[expr.index()]
    }

    fn is_unary(&mut self, expr: Expr) -> bool {
        matches!(self.support(expr), Support::None | Support::One(_))
    }
}
