//! Asks which rules prove a fact, given what is known.

use super::{Deduction, Technique};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Fact, Flat, Snapshot, Var};
use crate::tools::Effort;

/// How many of the shortest refutations are made minimal before one is chosen.
const SHORTLIST: usize = 6;
/// How many facts of each kind are put to a search.
const MOST_TELLING: usize = 10;

/// Rules that refute the opposite of a fact by propagation.
pub(super) struct Refutation {
    fact: Fact,
    pub rules: Vec<usize>,
    /// Known once the rules have been made minimal.
    pub method: Option<Technique>,
}

pub(super) struct Reasoner<'a> {
    pub flat: &'a Flat,
    /// Has only the rules that are assumed. It never searches, so it learns no short cuts.
    chosen: Session<'a>,
    /// Has every rule, which makes it quick to tell whether any reason exists.
    all: Session<'a>,
    /// All that is known.
    pub facts: Vec<Fact>,
}

/// Propagation that only creeps along wide domains proves nothing, as far as a hint goes.
fn unless_creeping<T: Default>(result: Result<T, Halt>) -> Result<T, Halt> {
    result.or_else(|halt| if halt == Halt::GaveUp { Ok(T::default()) } else { Err(halt) })
}

impl<'a> Reasoner<'a> {
    /// The rules in `clues` are known from the start, and are part of no reason.
    pub(super) fn new(flat: &'a Flat, clues: &[usize]) -> Self {
        let facts: Vec<Fact> = clues.iter().map(|&rule| flat.selectors[rule]).collect();
        let (chosen, all) = (Session::new(flat, &facts), Session::new(flat, &flat.selectors));
        Self { flat, chosen, all, facts }
    }

    pub(super) fn learn(&mut self, fact: Fact) {
        self.chosen.add_clause(&[fact]);
        self.all.add_clause(&[fact]);
        self.facts.push(fact);
    }

    fn assuming(&self, fact: Fact, rules: &[usize]) -> Vec<Fact> {
        [fact].into_iter().chain(rules.iter().map(|&rule| self.flat.selectors[rule])).collect()
    }

    /// The values that these rules give any of these variables.
    pub(super) fn fixed_by(
        &mut self,
        rules: &[usize],
        vars: impl Iterator<Item = Var>,
        effort: &Effort,
    ) -> Result<Vec<Fact>, Halt> {
        let assumptions = self.assuming(Fact::TRUE, rules);
        let left = unless_creeping(effort.propagate(&mut self.chosen, &assumptions))?;
        Ok(vars.filter_map(|var| Some(Fact::equal(var, left.as_ref()?.value(var)?))).collect())
    }

    /// The values that all the rules leave, for the variables that have at most `most`.
    pub(super) fn candidates(
        &mut self,
        vars: impl Iterator<Item = Var>,
        most: u64,
        effort: &Effort,
    ) -> Result<Vec<Fact>, Halt> {
        let Some(left) = unless_creeping(effort.propagate(&mut self.all, &[]))? else {
            return Ok(Vec::new());
        };
        let narrow = vars.filter(|&var| left.size(var) <= most);
        Ok(narrow.flat_map(|var| left.codes(var).map(move |code| Fact::equal(var, code))).collect())
    }

    pub(super) fn is_provable(&mut self, fact: Fact, effort: &Effort) -> Result<bool, Halt> {
        unless_creeping(effort.propagate(&mut self.all, &[!fact]).map(|left| left.is_none()))
    }

    /// A reason among these rules. It draws on the earlier ones if it can.
    pub(super) fn reason(
        &mut self,
        fact: Fact,
        rules: &[usize],
        effort: &Effort,
    ) -> Result<Option<Refutation>, Halt> {
        let assumptions = self.assuming(!fact, rules);
        let is_refuted = unless_creeping(
            effort.propagate(&mut self.chosen, &assumptions).map(|left| left.is_none()),
        )?;
        let used =
            self.chosen.core().iter().filter_map(|at| rules.get(at.checked_sub(1)?).copied());
        Ok(is_refuted.then(|| Refutation { fact, rules: used.collect(), method: None }))
    }

    /// The step with the least cost, among the shortest reasons.
    pub(super) fn easiest(
        &mut self,
        mut reasons: Vec<&mut Refutation>,
        effort: &Effort,
    ) -> Result<Option<Deduction>, Halt> {
        reasons.sort_by_key(|reason| reason.rules.len());
        let mut steps = Vec::new();
        for reason in reasons {
            if reason.method.is_none() && steps.len() < SHORTLIST {
                self.minimise(reason, effort)?;
            }
            let step = |method| Deduction {
                facts: vec![reason.fact],
                rules: reason.rules.clone(),
                method,
            };
            steps.extend(reason.method.map(step));
        }
        Ok(steps.into_iter().min_by_key(Deduction::cost))
    }

    /// Deletion-based, as in `mus`, but by propagation alone. The rules refute the opposite throughout.
    fn minimise(&mut self, reason: &mut Refutation, effort: &Effort) -> Result<(), Halt> {
        for tested in reason.rules.clone().into_iter().rev() {
            let rest: Vec<usize> =
                reason.rules.iter().copied().filter(|&it| it != tested).collect();
            if rest.len() < reason.rules.len()
                && let Some(smaller) = self.reason(reason.fact, &rest, effort)?
            {
                *reason = smaller;
            }
        }
        let assumptions = self.assuming(Fact::TRUE, &reason.rules);
        let left = unless_creeping(effort.propagate(&mut self.chosen, &assumptions))?;
        let is_direct = left.is_some_and(|left| left.is_true(reason.fact));
        reason.method = Some(if is_direct { Technique::Direct } else { Technique::Contradiction });
        Ok(())
    }

    /// The few facts whose opposites leave the least open, and so are likely to fail soonest.
    pub(super) fn most_telling(
        &mut self,
        facts: &[Fact],
        effort: &Effort,
    ) -> Result<Vec<Fact>, Halt> {
        let mut ranked = Vec::new();
        for &fact in facts {
            let left = unless_creeping(effort.propagate(&mut self.all, &[!fact]))?;
            let is_open = |var: &Var| left.as_ref().is_some_and(|left| left.value(*var).is_none());
            let open = self.flat.vars().take(self.flat.written).filter(is_open).count();
            ranked.push((open, left.map(|left| left.size(fact.var)), fact));
        }
        ranked.sort_unstable();
        Ok(ranked.into_iter().take(MOST_TELLING).map(|(.., fact)| fact).collect())
    }
}
