//! The backbone, which is what all solutions share, and the values that are left elsewhere.
//!
//! Each value that no solution has shown yet is put to the solver. A solution settles many such
//! questions at once, and a refutation narrows the domains for the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::effort::Verdict;
use super::models::with_fact;
use super::models::{answer_vars, whole};
use super::{Effort, Trouble};
use crate::engine::learn::Session;
use crate::engine::{Halt, csp};
use crate::model::{Fact, Flat, Model, Snapshot, Var};

/// A domain with at most this many values is asked about value by value.
pub(super) const MOST_ASKED: u64 = 1024;
/// Of a wider one at most this many values are sought. If it has more, its bounds are found.
pub(super) const MOST_SPARSE: usize = 100;

/// While answers take no more conflicts than this, each search starts afresh, to see new values.
const EASY_CONFLICTS: u64 = 100;
/// The session has this many nodes, and one for each variable, before the portfolio has a turn.
const FIRST_NODES: u64 = 5_000;

pub(crate) struct Forced {
    left: Flat,
    /// The values of those wide variables that have few.
    sparse: FxHashMap<Var, Vec<i64>>,
    /// False if a limit was reached first, so that some values left may be in no solution.
    pub is_complete: bool,
}

impl Forced {
    pub(crate) fn bounds(&self, var: Var) -> (i64, i64) {
        (self.left.min(var), self.left.max(var))
    }

    pub(crate) fn value(&self, var: Var) -> Option<i64> {
        self.left.value(var)
    }

    /// Whether at most so many codes are left, and they are known. It lists none of them.
    pub(crate) fn has_at_most(&self, var: Var, most: usize) -> bool {
        let size = self.sparse.get(&var).map_or(self.left.size(var), |codes| codes.len() as u64);
        size <= MOST_ASKED.min(most as u64)
    }

    /// The codes that are left, in increasing order, unless only the bounds are known.
    pub(crate) fn codes(&self, var: Var) -> Option<Vec<i64>> {
        let listed = || (self.left.size(var) <= MOST_ASKED).then(|| self.left.codes(var).collect());
        self.sparse.get(&var).cloned().or_else(listed)
    }
}

/// The domains that propagation alone leaves.
pub(crate) fn by_propagation(model: &Model, effort: &Effort) -> Result<Forced, Trouble> {
    let flat = whole(model);
    let propagated = csp::propagated(&flat, &[], &effort.budget());
    let (is_complete, left) = (propagated.is_ok(), propagated.unwrap_or(flat));
    if left.is_refuted {
        return Err(Trouble::NoSolution);
    }
    Ok(Forced { left, sparse: FxHashMap::default(), is_complete })
}

/// The values that some solution has.
pub(crate) fn by_search(model: &Model, effort: &mut Effort) -> Result<Forced, Trouble> {
    let flat = match by_propagation(model, effort)? {
        Forced { left, is_complete: true, .. } => left,
        stopped => return Ok(stopped),
    };
    let mut survey = Survey::new(model, &flat);
    let surveyed = survey
        .backbone(effort)
        .and_then(|first| first.map(|first| survey.candidates(&first, effort)).transpose());
    match surveyed {
        Ok(None) => Err(Trouble::NoSolution),
        _ => Ok(Forced { left: survey.left, sparse: survey.sparse, is_complete: surveyed.is_ok() }),
    }
}

/// One solution, and the answer variables that are the same in all.
pub(crate) fn backbone(
    model: &Model,
    effort: &mut Effort,
) -> Result<(Vec<i64>, Vec<Var>), Trouble> {
    let flat = whole(model);
    let mut survey = Survey::new(model, &flat);
    let solution = survey.backbone(effort)?.ok_or(Trouble::NoSolution)?;
    let is_shared = |var: &Var| survey.left.value(*var).is_some();
    Ok((solution, answer_vars(model).filter(is_shared).collect()))
}

/// Invariant: `left` has every value that any solution has, and `seen` only such values.
struct Survey<'a> {
    model: &'a Model,
    vars: Vec<Var>,
    session: Session<'a>,
    left: Flat,
    sparse: FxHashMap<Var, Vec<i64>>,
    seen: FxHashSet<(Var, i64)>,
    /// By variable, the least and the greatest code seen.
    extremes: Vec<(i64, i64)>,
    solutions: u64,
}

impl<'a> Survey<'a> {
    fn new(model: &'a Model, flat: &'a Flat) -> Self {
        Self {
            model,
            vars: answer_vars(model).collect(),
            session: Session::new(flat, &[]),
            left: Flat { variables: flat.variables.clone(), ..Flat::default() },
            sparse: FxHashMap::default(),
            seen: FxHashSet::default(),
            extremes: vec![(i64::MAX, i64::MIN); flat.written],
            solutions: 0,
        }
    }

    /// The session keeps what it learns, but cannot count. So a hard question also goes to the portfolio.
    fn solve(&mut self, fact: Fact, effort: &mut Effort) -> Result<Option<Vec<i64>>, Halt> {
        let mut nodes = FIRST_NODES + self.left.variables.len() as u64;
        loop {
            let verdict = match effort.attempt(&mut self.session, &[fact], nodes)? {
                Verdict::Unknown => effort.decide(&with_fact(self.model, fact), nodes / 2)?,
                verdict => verdict,
            };
            match verdict {
                Verdict::Solved(solution) => return Ok(Some(solution)),
                Verdict::Refuted => return Ok(None),
                Verdict::Unknown => nodes = nodes.saturating_mul(4),
            }
        }
    }

    /// Seeks a solution with this fact. Without one, the opposite is proved.
    fn ask(&mut self, fact: Fact, effort: &mut Effort) -> Result<Option<Vec<i64>>, Halt> {
        let before = self.session.conflicts();
        let Some(solution) = self.solve(fact, effort)? else {
            self.session.add_clause(&[!fact]);
            self.left.cut(!fact);
            return Ok(None);
        };
        for var in &self.vars {
            let (code, (least, most)) = (solution[var.index()], &mut self.extremes[var.index()]);
            (*least, *most) = (code.min(*least), code.max(*most));
            if self.left.size(*var) <= MOST_ASKED {
                self.seen.insert((*var, code));
            }
        }
        self.solutions += 1;
        if self.session.conflicts() - before <= EASY_CONFLICTS {
            self.session.shuffle(self.solutions);
        }
        Ok(Some(solution))
    }

    /// Fixes the variables that have one value in all solutions, and returns a solution.
    fn backbone(&mut self, effort: &mut Effort) -> Result<Option<Vec<i64>>, Halt> {
        let Some(first) = self.ask(Fact::TRUE, effort)? else { return Ok(None) };
        for var in self.vars.clone() {
            let (least, most) = self.extremes[var.index()];
            if least == most && self.left.value(var).is_none() {
                self.ask(Fact::unequal(var, least), effort)?;
            }
        }
        Ok(Some(first))
    }

    fn candidates(&mut self, first: &[i64], effort: &mut Effort) -> Result<(), Halt> {
        for var in self.vars.clone() {
            if self.left.size(var) > MOST_ASKED {
                self.find_bounds(var, effort)?;
            }
            if self.left.size(var) <= MOST_ASKED {
                for code in self.left.codes(var).collect::<Vec<_>>() {
                    if code != first[var.index()] && !self.seen.contains(&(var, code)) {
                        self.ask(Fact::equal(var, code), effort)?;
                    }
                }
            } else {
                self.list_sparse(var, effort)?;
            }
        }
        Ok(())
    }

    fn list_sparse(&mut self, var: Var, effort: &mut Effort) -> Result<(), Halt> {
        let mut others: Vec<Fact> = Vec::new();
        while let Some(solution) = effort.solve(&mut self.session, &others)? {
            if others.len() == MOST_SPARSE {
                return Ok(());
            }
            others.push(Fact::unequal(var, solution[var.index()]));
        }
        others.sort_unstable();
        self.sparse.insert(var, others.iter().map(|fact| fact.value).collect());
        Ok(())
    }

    /// Halves the gap between each bound and the nearest code that was seen.
    fn find_bounds(&mut self, var: Var, effort: &mut Effort) -> Result<(), Halt> {
        loop {
            let ((least, most), min, max) =
                (self.extremes[var.index()], self.left.min(var), self.left.max(var));
            let question = if min < least {
                Fact::at_most(var, min.midpoint(least).min(least - 1))
            } else if most < max {
                Fact::at_least(var, most.midpoint(max).max(most + 1))
            } else {
                return Ok(());
            };
            self.ask(question, effort)?;
        }
    }
}
