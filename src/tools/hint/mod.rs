//! Solving as a person would: one deduction at a time, the one with the smallest reason first.
//!
//! What is known is the clues and the earlier deductions. A *reason* is a set of rules that refute
//! the opposite of a deduction by propagation. Steps are sought in this order:
//!
//! 1. the values that one rule fixes;
//! 2. a value that a few nearby rules fix, or whose opposite they refute;
//! 3. the same with any rules;
//! 4. a candidate that can be struck out in that way;
//! 5. either of those, by trying a few cases, by counting, or by trying many.

mod cases;
mod grade;
mod reasoner;

pub(crate) use grade::{Difficulty, Grade};

use self::reasoner::{Reasoner, Refutation};
use super::forced::backbone;
use super::models::{answer_vars, is_given, with_selectors};
use super::nearby::Neighbourhoods;
use super::{Effort, Trouble};
use crate::engine::Halt;
use crate::model::{Fact, Flat, Model, Relation, Snapshot, Var};

/// When all rules are in play, how many deductions are looked into.
const MOST_DISTANT: usize = 24;
/// Candidates are struck out one by one only where there are at most this many.
const MOST_CANDIDATES: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    /// The rules lead to it.
    Direct,
    /// Each fact is all that one of the rules says. They are rounds of one loop.
    Stated,
    /// The rules lead from its opposite to a contradiction.
    Contradiction,
    /// With its opposite, a weighted sum of the rules cannot hold.
    Counting,
    /// Its opposite fails in each of this many cases.
    Search(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Deduction {
    /// Each says that a variable has, or has not, some code.
    pub facts: Vec<Fact>,
    /// Indices into the model's rules, in increasing order.
    pub rules: Vec<usize>,
    pub method: Technique,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Solved,
    /// All that the solutions share is known, but there are several.
    Multiple,
    /// The caller wanted no more steps.
    Enough,
    Stopped,
}

pub(crate) struct Walkthrough {
    pub steps: Vec<Deduction>,
    /// Its domains are what the clues and the steps say.
    pub known: Flat,
    pub ending: Ending,
}

/// Takes steps until there are none left, or `wants_more` says no to the latest.
pub(crate) fn path(
    model: &Model,
    effort: &mut Effort,
    mut wants_more: impl FnMut(&Deduction) -> bool,
) -> Result<Walkthrough, Trouble> {
    let (solution, targets) = backbone(model, effort)?;
    let is_unique = targets.len() == answer_vars(model).count();
    let flat = with_selectors(model);
    let mut walk = Walk::new(model, &flat, solution, targets, effort)?;
    let mut steps = Vec::new();
    let ending = loop {
        match walk.next(effort) {
            Err(_) => break Ending::Stopped,
            Ok(None) => break if is_unique { Ending::Solved } else { Ending::Multiple },
            Ok(Some(mut step)) => {
                step.facts.iter().for_each(|&fact| walk.learn(fact));
                step.rules.sort_unstable();
                let goes_on = wants_more(&step);
                steps.push(step);
                if !goes_on {
                    break Ending::Enough;
                }
            }
        }
    };
    Ok(Walkthrough { steps, known: walk.known, ending })
}

/// A variable that has the same value in all solutions, and is not yet known.
struct Target {
    var: Var,
    /// The smallest reason so far. It stays valid, since knowledge only grows.
    reason: Option<Refutation>,
    /// The time at which its nearby rules were last tried.
    tried: u64,
}

/// Invariant: all that is `known` holds in `solution`, and follows from the clues and the steps.
struct Walk<'a> {
    model: &'a Model,
    reasoner: Reasoner<'a>,
    layout: Neighbourhoods,
    solution: Vec<i64>,
    targets: Vec<Target>,
    is_target: Vec<bool>,
    known: Flat,
    /// By rule, whether it fixes nothing on its own as things stand.
    is_spent: Vec<bool>,
}

impl<'a> Walk<'a> {
    fn new(
        model: &'a Model,
        flat: &'a Flat,
        solution: Vec<i64>,
        targets: Vec<Var>,
        effort: &Effort,
    ) -> Result<Self, Trouble> {
        let (clues, rules): (Vec<usize>, Vec<usize>) =
            (0..model.rules.len()).partition(|&rule| is_given(model, rule));
        let mut is_target = vec![false; flat.written];
        targets.iter().for_each(|var| is_target[var.index()] = true);
        let mut walk = Self {
            model,
            reasoner: Reasoner::new(flat, &clues),
            layout: Neighbourhoods::new(model, rules, effort)?,
            solution,
            targets: targets
                .into_iter()
                .map(|var| Target { var, reason: None, tried: 0 })
                .collect(),
            is_target,
            known: Flat { variables: flat.variables.clone(), ..Flat::default() },
            is_spent: vec![false; model.rules.len()],
        };
        let given = walk.reasoner.fixed_by(&[], answer_vars(model), effort)?;
        given.into_iter().for_each(|fact| walk.learn(fact));
        Ok(walk)
    }

    fn learn(&mut self, fact: Fact) {
        let was_open = self.known.value(fact.var).is_none();
        self.known.cut(fact);
        self.reasoner.learn(fact);
        let is_fixed = self.known.value(fact.var).is_some();
        if was_open {
            self.layout.touch(fact.var, is_fixed);
        }
        self.layout.rules_on(fact.var).iter().for_each(|&rule| self.is_spent[rule] = false);
        self.is_target[fact.var.index()] &= !is_fixed;
    }

    fn truth(&self, var: Var) -> Fact {
        Fact::equal(var, self.solution[var.index()])
    }

    fn next(&mut self, effort: &mut Effort) -> Result<Option<Deduction>, Halt> {
        self.targets.retain(|target| self.is_target[target.var.index()]);
        if self.targets.is_empty() {
            return Ok(None);
        }
        if let Some(step) = self.by_one_rule(effort)? {
            return Ok(Some(step));
        }
        self.try_nearby_rules(effort)?;
        if self.targets.iter().all(|target| target.reason.is_none()) {
            self.try_all_rules(effort)?;
        }
        let reasons = self.targets.iter_mut().filter_map(|target| target.reason.as_mut());
        let step = match self.reasoner.easiest(reasons.collect(), effort)? {
            Some(step) => step,
            None => self.strike_out(effort)?,
        };
        // Striking out the last rival places a value.
        let fact = step.facts[0];
        let is_placed = fact.relation == Relation::Unequal && self.known.size(fact.var) == 2;
        Ok(Some(if is_placed {
            Deduction { facts: vec![self.truth(fact.var)], ..step }
        } else {
            step
        }))
    }

    fn by_one_rule(&mut self, effort: &Effort) -> Result<Option<Deduction>, Halt> {
        let mut found: Option<Deduction> = None;
        let line = |rule: usize| self.model.rules[rule].origin.span;
        for &rule in self.layout.narrowest_first() {
            let scope = self.layout.scope(rule);
            match &found {
                Some(_) if scope.len() > 1 => break,
                Some(step) if line(step.rules[0]) != line(rule) => continue,
                _ => {}
            }
            if std::mem::replace(&mut self.is_spent[rule], true) || !self.layout.is_live(rule) {
                continue;
            }
            let is_new =
                |var: &&Var| found.iter().flat_map(|it| &it.facts).all(|it| it.var != **var);
            let open = scope.iter().filter(|var| self.is_target[var.index()]).filter(is_new);
            let facts = self.reasoner.fixed_by(&[rule], open.copied(), effort)?;
            match &mut found {
                _ if facts.is_empty() => {}
                None => {
                    found = Some(Deduction { facts, rules: vec![rule], method: Technique::Direct })
                }
                Some(step) => {
                    step.facts.extend(facts);
                    step.rules.push(rule);
                    step.method = Technique::Stated;
                }
            }
        }
        Ok(found)
    }

    fn try_nearby_rules(&mut self, effort: &Effort) -> Result<(), Halt> {
        for at in 0..self.targets.len() {
            let Target { var, tried, .. } = self.targets[at];
            let Some(rules) = self.layout.nearby_if_touched(var, tried) else { continue };
            let fact = self.truth(var);
            let target = &mut self.targets[at];
            target.tried = self.layout.now();
            if target.reason.is_none() && !self.reasoner.is_provable(fact, effort)? {
                continue;
            }
            let found = self.reasoner.reason(fact, &rules, effort)?;
            let rules = |reason: &Refutation| reason.rules.len();
            target.reason = found.into_iter().chain(target.reason.take()).min_by_key(rules);
            target.reason.iter_mut().for_each(|reason| reason.method = None);
        }
        Ok(())
    }

    fn try_all_rules(&mut self, effort: &Effort) -> Result<(), Halt> {
        let facts: Vec<Fact> = self.targets.iter().map(|target| self.truth(target.var)).collect();
        for (at, reason) in self.distant_reasons(&facts, effort)? {
            self.targets[at].reason = Some(reason);
        }
        Ok(())
    }

    /// Reasons for some of the facts, each with the fact's index.
    fn distant_reasons(
        &mut self,
        facts: &[Fact],
        effort: &Effort,
    ) -> Result<Vec<(usize, Refutation)>, Halt> {
        let mut provable = Vec::new();
        for (at, &fact) in facts.iter().enumerate() {
            provable.extend(self.reasoner.is_provable(fact, effort)?.then_some(at));
        }
        let mut reasons = Vec::new();
        for &at in provable.iter().step_by(provable.len().div_ceil(MOST_DISTANT).max(1)) {
            let rules = self.layout.by_distance(facts[at].var);
            reasons.extend(self.reasoner.reason(facts[at], &rules, effort)?.map(|it| (at, it)));
        }
        Ok(reasons)
    }

    fn strike_out(&mut self, effort: &mut Effort) -> Result<Deduction, Halt> {
        let vars = self.targets.iter().map(|target| target.var);
        let mut facts = self.reasoner.candidates(vars, MOST_CANDIDATES, effort)?;
        facts.retain(|fact| fact.value != self.solution[fact.var.index()]);
        facts.iter_mut().for_each(|fact| *fact = !*fact);
        let mut reasons = self.distant_reasons(&facts, effort)?;
        let reasons = reasons.iter_mut().map(|(_, reason)| reason).collect();
        if let Some(step) = self.reasoner.easiest(reasons, effort)? {
            return Ok(step);
        }
        let placements: Vec<Fact> =
            self.targets.iter().map(|target| self.truth(target.var)).collect();
        let mut facts = self.reasoner.most_telling(&facts, effort)?;
        facts.extend(self.reasoner.most_telling(&placements, effort)?);
        cases::easiest(
            self.model,
            self.reasoner.flat,
            &self.reasoner.facts,
            &facts,
            &self.layout,
            effort,
        )
    }
}
