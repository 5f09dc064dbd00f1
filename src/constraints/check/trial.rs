//! Runs a propagator down random branches as an engine would, and judges all that it does.

use std::cell::Cell;
use std::convert::Infallible;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::{Counterexample, Fault, Strength, each_assignment};
use crate::model::{
    Because, Boxed, Event, Fact, Flat, FlatRole, Inference, Posted, Reason, Recorder, Relation,
    Setup, SharedConstraint, Snapshot, Var, View, Watch,
};

/// How many propagators are made, and how many branches each is taken down.
const PROPAGATORS: usize = 16;
const BRANCHES: usize = 8;
/// A weakness may show on few branches, so more are made to measure strength.
const MEASURED_PROPAGATORS: usize = 128;

pub(super) fn run(
    constraint: &SharedConstraint,
    flat: &Flat,
    scope: &[View],
) -> Result<(), Counterexample> {
    let mut random = Pcg64Mcg::seed_from_u64(flat.variables.len() as u64);
    for is_guarded in [false, true] {
        let mut flat = flat.clone();
        let guard = is_guarded.then(|| Fact::is_true(flat.add_variable(0, 1, FlatRole::Answer)));
        let posted =
            Posted { constraint: constraint.clone(), scope: scope.to_vec(), guard, rule: 0 };
        let solutions = solutions(&posted, &flat);
        for round in 0..if is_guarded { PROPAGATORS / 2 } else { PROPAGATORS } {
            let mut root = flat.clone();
            for _ in 0..(round / 2 % 4).saturating_sub(1) * flat.variables.len() / 2 {
                random_fact(&root, None, &mut random).into_iter().for_each(|fact| root.cut(fact));
            }
            let solutions = solutions
                .iter()
                .filter(|codes| root.holds(codes))
                .map(|codes| &codes[..])
                .collect();
            let judge = Judge {
                posted: &posted,
                root,
                is_thorough: round % 2 == 1,
                exact_terms: [0, 2, 3][round % 3],
                solutions,
                strength: Cell::new(Strength::Weaker),
            };
            judge.try_branches(&mut random)?;
        }
    }
    Ok(())
}

pub(super) fn strength(
    constraint: &SharedConstraint,
    root: Flat,
    scope: Vec<View>,
) -> Result<Strength, Counterexample> {
    let posted = Posted { constraint: constraint.clone(), scope, guard: None, rule: 0 };
    let (all, mut random) = (solutions(&posted, &root), Pcg64Mcg::seed_from_u64(0));
    let (solutions, strength) =
        (all.iter().map(Vec::as_slice).collect(), Cell::new(Strength::Domain));
    let judge =
        Judge { posted: &posted, root, is_thorough: true, exact_terms: 0, solutions, strength };
    (0..MEASURED_PROPAGATORS).try_for_each(|_| judge.try_branches(&mut random))?;
    Ok(judge.strength.get())
}

fn solutions(posted: &Posted, flat: &Flat) -> Vec<Vec<i64>> {
    let mut solutions = Vec::new();
    let Ok(()) = each_assignment::<Infallible>(flat, |codes| {
        solutions.extend(posted.holds(codes).then(|| codes.to_vec()));
        Ok(())
    });
    solutions
}

/// An open fact, which the `goal` satisfies if there is one.
fn random_fact(d: &Flat, goal: Option<&[i64]>, random: &mut Pcg64Mcg) -> Option<Fact> {
    let open: Vec<Var> = d.vars().filter(|&var| d.value(var).is_none()).collect();
    let var = *open.choose(random)?;
    let value = *d.codes(var).skip(1).collect::<Vec<_>>().choose(random)?;
    let fact = Fact {
        var,
        relation: if random.random() { Relation::Equal } else { Relation::AtLeast },
        value,
    };
    Some(fact.is(goal.map_or_else(|| random.random(), |codes| fact.holds(codes[var.index()]))))
}

struct Judge<'a> {
    posted: &'a Posted,
    root: Flat,
    is_thorough: bool,
    exact_terms: u8,
    solutions: Vec<&'a [i64]>,
    /// The most that the propagator has lived up to so far.
    strength: Cell<Strength>,
}

/// A propagator, with what it asked for.
struct Subject {
    propagator: Boxed<Recorder>,
    watches: Vec<Watch>,
    tags: Vec<u32>,
    is_idempotent: bool,
    start: Recorder,
    approved: FxHashSet<(Vec<Fact>, Fact)>,
}

impl Judge<'_> {
    fn subject(&self) -> Subject {
        let mut setup = Setup::new(&self.root, self.is_thorough);
        setup.exact_terms = self.exact_terms;
        let (propagator, tags) = (setup.build(self.posted), setup.tags());
        let Setup { watches, is_idempotent, cells, .. } = setup;
        Subject {
            propagator,
            watches,
            tags,
            is_idempotent,
            start: Recorder::new(&self.root, cells),
            approved: FxHashSet::default(),
        }
    }

    fn try_branches(&self, random: &mut Pcg64Mcg) -> Result<(), Counterexample> {
        let mut subject = self.subject();
        for branch in 0..BRANCHES {
            // Half the branches head for a solution, since few would stumble on one.
            let goal = self.solutions.choose(random).copied().filter(|_| branch % 2 == 0);
            let (mut steps, batch) = (Vec::new(), 1 + branch / 2 % 3);
            let outcome = self.descend(&mut subject, |d| {
                let mut d = d.clone();
                let facts = (0..batch)
                    .map_while(|_| random_fact(&d, goal, random).inspect(|&fact| d.cut(fact)));
                Some(steps.push_mut(facts.collect::<Vec<_>>()).clone())
                    .filter(|facts| !facts.is_empty())
            });
            outcome.map_err(|found| self.shrink(found, steps))?;
        }
        Ok(())
    }

    /// Removes values at the very start, for as long as the same fault shows.
    fn shrink(&self, mut found: Counterexample, steps: Vec<Vec<Fact>>) -> Counterexample {
        let mut root = self.root.clone();
        let all: Vec<Fact> = root
            .vars()
            .flat_map(|var| root.codes(var).map(move |code| Fact::unequal(var, code)))
            .collect();
        for fact in all.into_iter().rev() {
            let mut smaller = root.clone();
            smaller.cut(fact);
            let mut subject = self.subject();
            subject.start.domains.variables = smaller.variables.clone();
            let mut steps = steps.iter().cloned();
            if !smaller.is_refuted
                && let Err(again) = self.descend(&mut subject, |_| steps.next())
                && again.fault == found.fault
            {
                (root, found) = (smaller, again);
            }
        }
        found
    }

    /// Propagates, takes the next step, and so on until a failure or the last step.
    fn descend(
        &self,
        subject: &mut Subject,
        mut next_step: impl FnMut(&Flat) -> Option<Vec<Fact>>,
    ) -> Result<(), Counterexample> {
        let (mut d, mut due) = (subject.start.clone(), Some(subject.tags.clone()));
        let mut inferences = Vec::new();
        loop {
            while let Some(changed) = due {
                let before = d.domains.clone();
                let has_failed = subject.propagator.propagate(&mut d, &changed).is_err();
                inferences.append(&mut d.inferences);
                if has_failed {
                    return self.judge_all(subject, &inferences);
                }
                due =
                    woken(&subject.watches, &before, &d.domains).filter(|_| !subject.is_idempotent);
            }
            let codes: Option<Vec<i64>> = self.root.vars().map(|var| d.value(var)).collect();
            if let Some(codes) = codes.filter(|codes| !self.posted.holds(codes)) {
                let message =
                    format!("the propagator accepts {codes:?}, for which `holds` is false");
                return Err(self.report(Fault::MissedViolation, &d.domains, message));
            }
            self.measure(&d.domains);
            let before = d.domains.clone();
            let step = next_step(&before);
            step.iter().flatten().for_each(|&fact| d.domains.cut(fact));
            if step.is_none() || d.domains.is_refuted {
                return self.judge_all(subject, &inferences);
            }
            due = woken(&subject.watches, &before, &d.domains);
        }
    }

    /// Lowers the strength until the domains that the propagator left live up to it.
    fn measure(&self, d: &Flat) {
        let is_supported = |var: Var, code: i64, is_inside: &dyn Fn(Var, i64) -> bool| {
            let fits =
                |codes: &&[i64]| d.vars().all(|other| is_inside(other, codes[other.index()]));
            self.solutions.iter().filter(|codes| codes[var.index()] == code).any(fits)
        };
        let in_domain = |var: Var, code: i64| d.contains(var, code);
        if self.strength.get() == Strength::Domain
            && !d.vars().all(|var| d.codes(var).all(|code| is_supported(var, code, &in_domain)))
        {
            self.strength.set(Strength::Bounds);
        }
        let in_bounds = |var: Var, code: i64| (d.min(var)..=d.max(var)).contains(&code);
        if self.strength.get() == Strength::Bounds
            && !d.vars().all(|var| {
                [d.min(var), d.max(var)].iter().all(|&end| is_supported(var, end, &in_bounds))
            })
        {
            self.strength.set(Strength::Weaker);
        }
    }

    /// Lazy reasons are asked for only now, as a learning engine would.
    fn judge_all(
        &self,
        subject: &mut Subject,
        inferences: &[Inference],
    ) -> Result<(), Counterexample> {
        for Inference { fact, because, before } in inferences {
            let mut reason = Reason::default();
            match because {
                Because::Facts(given) => reason.clone_from(given),
                Because::Token(token) => {
                    subject.propagator.explain(*token, *fact, before, &mut reason)
                }
            }
            let holds = |fact: &Fact, codes: &[i64]| fact.holds(codes[fact.var.index()]);
            let untrue = reason.facts.iter().find(|&&fact| !before.is_true(fact));
            if untrue.is_none() && !subject.approved.insert((reason.facts.clone(), *fact)) {
                continue;
            }
            let mut lost = self.solutions.iter().filter(|codes| !holds(fact, codes));
            let did = || {
                if *fact == Fact::FALSE {
                    "fails".to_string()
                } else {
                    format!("concludes {fact:?}")
                }
            };
            let weak =
                lost.clone().find(|codes| reason.facts.iter().all(|fact| holds(fact, codes)));
            let (fault, but) = if untrue.is_none() && weak.is_none() {
                continue;
            } else if let Some(codes) = lost.find(|codes| before.holds(codes)) {
                (Fault::LostSolution, format!(", but {codes:?} is a solution"))
            } else if let Some(untrue) = untrue {
                (
                    Fault::UntrueReason,
                    format!(" because {:?}, but {untrue:?} is not known", reason.facts),
                )
            } else {
                let codes = weak.copied().unwrap_or_default();
                (
                    Fault::WeakReason,
                    format!(
                        " because {:?}, but that is also true of the solution {codes:?}",
                        reason.facts
                    ),
                )
            };
            return Err(self.report(fault, before, format!("the propagator {}{but}", did())));
        }
        Ok(())
    }

    fn report(&self, fault: Fault, d: &Flat, what: String) -> Counterexample {
        let domains: Vec<String> = d
            .vars()
            .map(|var| format!("x{} in {:?}", var.0, d.codes(var).collect::<Vec<_>>()))
            .collect();
        let mut message =
            format!("with {}:\n{what}\nin {:?}", domains.join(", "), &*self.posted.constraint);
        if !self
            .posted
            .scope
            .iter()
            .cloned()
            .eq(d.vars().take(self.posted.scope.len()).map(View::from))
        {
            message += &format!(" on {:?}", self.posted.scope);
        }
        message
            .extend(self.posted.guard.map(|guard| format!(", which need hold only if {guard:?}")));
        Counterexample { fault, message }
    }
}

/// The tags to report, if any of the watched events happened.
fn woken(watches: &[Watch], before: &Flat, after: &Flat) -> Option<Vec<u32>> {
    let has_happened = |&&Watch { var, event, .. }: &&Watch| {
        let (has_risen, has_fallen) =
            (after.min(var) > before.min(var), after.max(var) < before.max(var));
        match event {
            Event::Fixed => (has_risen || has_fallen) && after.value(var).is_some(),
            Event::Min => has_risen,
            Event::Max => has_fallen,
            Event::Bounds => has_risen || has_fallen,
            Event::Any => after.size(var) < before.size(var),
            Event::True(relation, value) => {
                let fact = Fact { var, relation, value };
                after.is_true(fact) && !before.is_true(fact)
            }
        }
    };
    let mut happened = watches.iter().filter(has_happened).peekable();
    happened.peek().is_some().then(|| happened.filter_map(|watch| watch.tag).collect())
}
