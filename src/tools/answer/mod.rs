//! Which rules an answer breaks.
//!
//! A rule whose variables all have values is evaluated. Any other is broken if no values for the
//! rest could make it hold.

mod read;

pub(crate) use read::read;

use super::Effort;
use super::models::{answer_vars, with_selectors};
use super::mus::Deletion;
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Evaluation, Fact, Flat, Model, Node, Var};

/// The values at fault are sought for this many broken rules, in a model with at most this many
/// variables.
const MOST_BLAMED: usize = 200;
const MOST_BLAMED_VARIABLES: usize = 5_000;

/// Once so many values have been named, later rules get none: many may share one long sum.
pub(super) const MOST_CULPRITS: usize = 1_000_000;

/// A code for each of a model's variables that was given a value.
pub(crate) type Answer = Vec<Option<i64>>;

#[derive(Debug)]
pub(crate) struct Breach {
    pub rule: usize,
    /// The variables whose values are enough to break it.
    pub culprits: Vec<Var>,
}

#[derive(Debug, Default)]
pub(crate) struct Judgement {
    pub breaches: Vec<Breach>,
    /// Whether the breaches are rules that share helpers, and cannot all hold though each can.
    pub is_joint: bool,
    /// Whether some solution agrees with the answer. `None` if a limit was reached first.
    pub completes: Option<bool>,
}

pub(crate) fn is_full(model: &Model, answer: &Answer) -> bool {
    answer_vars(model).all(|var| answer[var.index()].is_some())
}

/// An assignment with the least code wherever the answer has none.
pub(crate) fn filled(model: &Model, answer: &Answer) -> Vec<i64> {
    let codes = model.variables.iter().zip(answer);
    codes.map(|(variable, code)| code.unwrap_or(variable.domain.bounds().0)).collect()
}

pub(crate) fn judge(model: &Model, answer: &Answer, effort: &mut Effort) -> Judgement {
    let mut is_open = vec![false; model.exprs.count()];
    for (expr, node) in model.exprs.iter() {
        let mut open = matches!(node, Node::Var(var) if answer[var.index()].is_none());
        node.for_each_operand(|operand| open |= is_open[operand.index()]);
        is_open[expr.index()] = open;
    }
    let mut evaluation = Evaluation::default();
    evaluation.run(&model.exprs, &filled(model, answer));
    let condition = |rule: &usize| model.rules[*rule].condition;
    let (open, mut broken): (Vec<usize>, Vec<usize>) =
        (0..model.rules.len()).partition(|rule| is_open[condition(rule).index()]);
    broken.retain(|rule| evaluation.value(condition(rule)) == 0);

    let can_blame = model.variables.len() <= MOST_BLAMED_VARIABLES;
    let needs_solver = !open.is_empty() || can_blame && !broken.is_empty();
    let flat = if needs_solver { with_selectors(model) } else { Flat::default() };
    let mut court = needs_solver.then(|| Court::new(model, &flat, answer));
    let mut judgement = Judgement { completes: Some(broken.is_empty()), ..Judgement::default() };
    if let Some(court) = court.as_mut().filter(|_| !open.is_empty())
        && court.try_open(&open, &mut broken, &mut judgement, effort).is_err()
    {
        judgement.completes = None;
    }
    broken.sort_unstable();
    let mut named = 0;
    for (count, rule) in broken.into_iter().enumerate() {
        let has_room = named < MOST_CULPRITS;
        let mut culprits =
            if has_room { model.exprs.variables(condition(&rule)) } else { Vec::new() };
        culprits.retain(|var| answer[var.index()].is_some());
        let is_blamed = can_blame && count < MOST_BLAMED && !judgement.is_joint;
        if let Some(court) = court.as_mut().filter(|_| is_blamed) {
            court.blame(rule, &mut culprits, effort);
        }
        named += culprits.len();
        judgement.breaches.push(Breach { rule, culprits });
    }
    judgement
}

struct Court<'a> {
    model: &'a Model,
    flat: &'a Flat,
    answer: &'a Answer,
    session: Session<'a>,
}

impl<'a> Court<'a> {
    fn new(model: &'a Model, flat: &'a Flat, answer: &'a Answer) -> Self {
        Self { model, flat, answer, session: Session::new(flat, &[]) }
    }

    fn facts(&self, vars: impl Iterator<Item = Var>) -> Vec<Fact> {
        vars.filter_map(|var| Some(Fact::equal(var, self.answer[var.index()]?))).collect()
    }

    /// Judges the rules that have variables without a value.
    fn try_open(
        &mut self,
        open: &[usize],
        broken: &mut Vec<usize>,
        judgement: &mut Judgement,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let given = self.facts(answer_vars(self.model));
        let mut session = Session::new(self.flat, &given);
        let selectors: Vec<Fact> = open.iter().map(|&rule| self.flat.selectors[rule]).collect();
        let (mut evaluation, mut can_hold) = (Evaluation::default(), vec![false; open.len()]);
        for (at, &rule) in open.iter().enumerate() {
            if can_hold[at] {
                continue;
            }
            let alone = selectors.iter().map(|&it| it.is(it == selectors[at]));
            let Some(solution) = effort.solve(&mut session, &alone.collect::<Vec<_>>())? else {
                broken.push(rule);
                continue;
            };
            evaluation.run(&self.model.exprs, &solution);
            for (can_hold, &rule) in can_hold.iter_mut().zip(open) {
                *can_hold |= evaluation.value(self.model.rules[rule].condition) != 0;
            }
        }
        let completes = broken.is_empty() && effort.solve(&mut session, &selectors)?.is_some();
        judgement.completes = Some(completes);
        if !completes && broken.is_empty() && is_full(self.model, self.answer) {
            let mut conflict = session.core().to_vec();
            let deletion = Deletion {
                background: &[],
                members: &selectors,
                are_selectors: true,
                variables: self.flat.variables.len(),
                rounds: u32::MAX,
            };
            let shrunk = deletion.run(&mut conflict, &mut session, effort);
            broken.extend(conflict.into_iter().map(|at| open[at]));
            judgement.is_joint = true;
            shrunk?;
        }
        Ok(())
    }

    /// Keeps the variables without whose values the rule could hold, as far as is quick to tell.
    fn blame(&mut self, rule: usize, culprits: &mut Vec<Var>, effort: &mut Effort) {
        let own = self.flat.selectors[rule];
        let background: Vec<Fact> =
            self.flat.selectors.iter().map(|&it| it.is(it == own)).collect();
        let deletion = Deletion {
            background: &background,
            members: &self.facts(culprits.iter().copied()),
            are_selectors: false,
            variables: self.flat.variables.len(),
            rounds: 1,
        };
        let mut kept: Vec<usize> = (0..culprits.len()).collect();
        // What is left after a halt still breaks the rule.
        let _ = deletion.run(&mut kept, &mut self.session, effort);
        *culprits = kept.into_iter().map(|at| culprits[at]).collect();
    }
}
