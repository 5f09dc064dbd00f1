//! Ends the creeping of bounds.
//!
//! Around a cycle of constraints, as in `a < b` and `b < a`, propagation moves wide bounds a step at a
//! time. Where they would come to rest is the answer of a linear program over just the constraints
//! that are doing it. A maximum, a size or a choice among unknowns is taken case by case.

use super::{Bounds, Ending, Lp, Relaxation};
use crate::constraints::equal::Equal;
use crate::model::{
    Fact, Flat, FlatObjective, FlatVariable, Form, Posted, Reason, Sense, Snapshot, Var, View,
};

/// Bounds that are closer than this may creep all the way.
const NARROWEST: u64 = 1 << 12;
/// So may bounds that would meet within this many times as long as they were last watched.
const MOST_LOOKS: u64 = 16;
/// But a bound can close in fast and never meet, as a quotient's does, so not past this many pauses.
const MOST_PAUSES: u64 = 64;
/// So many combinations of cases are tried, each for at most so many nanoseconds.
const MOST_CASES: usize = 256;
const WORK_PER_CASE: u64 = 20_000_000;

/// Watches one long propagation after another.
pub(crate) struct Creep {
    /// The first domains, and the constraints on two or more wide variables.
    flat: Flat,
    wide: Vec<Var>,
    /// Their bounds at the last look.
    seen: Vec<Bounds>,
    /// How often this propagation has paused.
    pauses: u64,
}

/// A variable, and whether each of its ends is moving.
type Mover = (Var, [bool; 2]);

/// A bound that follows from the reason and the model.
pub(crate) struct Leap {
    pub fact: Fact,
    pub reason: Reason,
}

impl Creep {
    /// `None` if nothing can creep far.
    pub(crate) fn new(flat: &Flat) -> Option<Self> {
        let is_wide = |var: &Var| flat.max(*var).abs_diff(flat.min(*var)) >= NARROWEST;
        let wide: Vec<Var> = flat.vars().filter(is_wide).collect();
        let is_link = |posted: &&Posted| {
            posted.scope.iter().filter_map(View::var).filter(is_wide).nth(1).is_some()
        };
        let links = flat.constraints.iter().filter(|_| !wide.is_empty()).filter(is_link);
        let constraints: Vec<Posted> = links.cloned().collect();
        (!constraints.is_empty()).then(|| Self {
            flat: Flat { variables: flat.variables.clone(), constraints, ..Flat::default() },
            wide,
            seen: Vec::new(),
            pauses: 0,
        })
    }

    /// The propagation has ended.
    #[inline]
    pub(crate) fn rest(&mut self) {
        self.pauses = 0;
    }

    /// The propagation has paused, after `work` more nanoseconds. Looks ever more rarely whether it
    /// is creeping, and adds the time that that takes to `spent`.
    pub(crate) fn pause(&mut self, d: &impl Snapshot, work: u64, spent: &mut u64) -> Option<Leap> {
        self.pauses += 1;
        let size = (self.flat.variables.len() + self.flat.constraints.len()) as u64;
        if !self.pauses.is_power_of_two() || self.pauses * work < 200 * size {
            self.seen.truncate(if self.pauses == 1 { 0 } else { usize::MAX });
            return None;
        }
        let now = self.wide.iter().map(|&var| (d.min(var), d.max(var))).collect();
        let before = std::mem::replace(&mut self.seen, now);
        let moves = self.wide.iter().zip(before.iter().zip(&self.seen)).filter(|_| self.pauses > 1);
        let moves = moves.filter(|(_, (before, now))| before != now);
        let is_slow = |(_, (old, new)): (_, (&Bounds, &Bounds))| {
            let [old, new] = [old, new].map(|bounds| bounds.1.abs_diff(bounds.0));
            old.saturating_sub(new) < new / MOST_LOOKS
        };
        (self.pauses >= MOST_PAUSES || moves.clone().all(is_slow)).then_some(())?;
        let movers: Vec<Mover> =
            moves.map(|(&var, (old, new))| (var, [new.0 > old.0, new.1 < old.1])).collect();
        *spent += 100 * size;
        let leap = self.leap(&movers, d, spent).filter(|leap| !d.is_true(leap.fact));
        self.pauses = if leap.is_some() { 0 } else { self.pauses };
        leap
    }

    /// Where the first mover's bound comes to rest.
    fn leap(&self, movers: &[Mover], d: &impl Snapshot, spent: &mut u64) -> Option<Leap> {
        let &(first, [is_rising, _]) = movers.first()?;
        let is_mover = |var: &Var| movers.binary_search_by_key(var, |mover| mover.0).is_ok();
        let sense = if is_rising { Sense::Minimize } else { Sense::Maximize };
        let objective = Some(FlatObjective { sense, value: first.into() });
        let mut part =
            Flat { variables: self.flat.variables.clone(), objective, ..Flat::default() };
        let (mut reason, mut splits) = (Reason::default(), Vec::new());
        // An end that moves keeps its first bound, so that the reason has none of the steps.
        for &(var, [rises, falls]) in movers {
            let ends = [
                (!rises).then(|| Fact::at_least(var, d.min(var))),
                (!falls).then(|| Fact::at_most(var, d.max(var))),
            ];
            for end in ends.into_iter().flatten() {
                reason.push(end);
                part.cut(end);
            }
        }
        for posted in &self.flat.constraints {
            let vars = || posted.scope.iter().filter_map(View::var);
            if vars().filter(is_mover).count() < 2 || posted.guard.is_some_and(|it| !d.is_true(it))
            {
                continue;
            }
            reason.extend(posted.guard);
            for var in vars().filter(|var| !is_mover(var)) {
                reason.domain(d, var);
                let (min, max, holes) = (d.min(var), d.max(var), d.holes(var));
                part.variables[var.index()] =
                    FlatVariable { min, max, holes, role: part.role(var) };
            }
            part.constraints.push(Posted { guard: None, ..posted.clone() });
        }
        let mut combinations = 1;
        for cases in part.constraints.iter().filter_map(|posted| cases(posted, &part)) {
            if combinations * cases.len() <= MOST_CASES {
                combinations *= cases.len();
                splits.push(cases);
            }
        }
        let (mut least, shared) = (None, part.constraints.len());
        for mut combination in 0..combinations {
            part.constraints.truncate(shared);
            for cases in &splits {
                part.constraints.push(cases[combination % cases.len()].clone());
                combination /= cases.len();
            }
            let mut lp = Lp::new(Relaxation::of(&part, &part, &|_| false)?);
            let ending = lp.solve(None, WORK_PER_CASE);
            lp.prove(ending);
            *spent += lp.work() + 50 * part.variables.len() as u64;
            if ending != Ending::Infeasible || lp.proof.room(0) >= 0 {
                let bound = (lp.proof.least_cost()?, lp.cost?);
                least = least.into_iter().chain([bound]).min_by_key(|bound: &(i128, _)| bound.0);
            }
        }
        Some(Leap { fact: least.map_or(Fact::FALSE, |(bound, cost)| cost.at_least(bound)), reason })
    }
}

/// Equations of which one holds, if the constraint is a choice among them.
fn cases(posted: &Posted, domains: &Flat) -> Option<Vec<Posted>> {
    let (result, terms) = posted.scope.split_last()?;
    let options: Vec<View> = match (posted.constraint.form(), terms) {
        (Form::Least | Form::Greatest, _) => terms.to_vec(),
        (Form::Element { first }, [index, options @ ..]) => {
            let open = (first..).zip(options).filter(|&(key, _)| index.contains(domains, key));
            open.map(|(_, option)| option.clone()).collect()
        }
        (Form::Abs, &[View::Affine { var, scale, offset }]) => {
            terms[0].min(domains).checked_neg()?;
            let (scale, offset) = (scale.checked_neg()?, offset.checked_neg()?);
            vec![terms[0].clone(), View::Affine { var, scale, offset }]
        }
        _ => return None,
    };
    let equation = |option| Posted {
        constraint: Equal.into(),
        scope: vec![option, result.clone()],
        guard: None,
        rule: posted.rule,
    };
    Some(options.into_iter().map(equation).collect())
}
