//! A minimal set of rules and clues that conflict: a minimal unsatisfiable subset (MUS).
//!
//! Each rule gets a selector literal, and a refutation's core is the selectors that it used. A puzzle has many
//! minimal conflicts and people want a small one, so the shallowest refutations are tried first:
//! one rule against the clues in it, then propagation, and only then search. If the conflict is
//! still large, some effort goes into finding another among the rules around each of its members.
//!
//! Selectors hide structure, such as many `!=` that make a clique. So a question that proves hard
//! is also put to the ordinary solver, as a model of its own.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::Effort;
use super::counting::counting;
use super::effort::Verdict;
use super::models::{only, with_selectors};
use super::mus::Deletion;
use super::nearby::Neighbourhoods;
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Expr, Fact, Flat, Model, Rule, Var};

/// In how many orders the rules are propagated, for the sake of a small core.
const ORDERS: usize = 12;

/// A conflict with more members than this may be bettered, from around this many of them, until
/// the whole run has taken this many nodes.
const SMALL: usize = 5;
const CENTRES: usize = 12;
const MOST_NODES: u64 = 40_000;
const NODES_AROUND: u64 = 300;
/// The first turn that each solver gets at the whole puzzle.
const FIRST_NODES: u64 = 5_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conflict {
    /// Indices into the model's rules, in increasing order.
    pub rules: Vec<usize>,
    /// False if a limit was reached first, so that some of them may be spare.
    pub is_minimal: bool,
}

/// A conflict, or `None` if the model has a solution.
pub(crate) fn conflict(model: &Model, effort: &mut Effort) -> Result<Option<Conflict>, Halt> {
    if let Some(rule) = model.rules.iter().position(|rule| rule.condition == Expr::FALSE) {
        return Ok(Some(Conflict { rules: vec![rule], is_minimal: true }));
    }
    let mut part = Model { objective: None, ..model.clone() };
    let Some(suspects) = suspects(&part, effort)? else { return Ok(None) };
    part.rules = suspects.iter().map(|&rule| model.rules[rule].clone()).collect();
    let flat = with_selectors(&part);
    let mut kept: Vec<usize> = (0..suspects.len()).collect();
    let deletion = Deletion {
        background: &[],
        members: &flat.selectors,
        are_selectors: true,
        variables: flat.variables.len(),
        rounds: u32::MAX,
    };
    let can_hold = |members: &[usize], nodes, effort: &mut Effort| {
        part.rules = members.iter().map(|&at| model.rules[suspects[at]].clone()).collect();
        effort.decide(&part, nodes).map(|verdict| verdict.can_hold())
    };
    let is_minimal =
        deletion.run_with(&mut kept, &mut Session::new(&flat, &[]), effort, can_hold).is_ok();
    let mut rules: Vec<usize> = kept.into_iter().map(|at| suspects[at]).collect();
    rules.sort_unstable();
    Ok(Some(Conflict { rules, is_minimal }))
}

/// Some rules that conflict, those with the fewest variables first.
fn suspects(model: &Model, effort: &mut Effort) -> Result<Option<Vec<usize>>, Halt> {
    let flat = with_selectors(model);
    // The scopes themselves are not kept: many rules may share one long sum.
    let budget = effort.budget();
    let arity = |rule: &Rule| budget.check().map(|()| model.exprs.variables(rule.condition).len());
    let arities: Vec<usize> = model.rules.iter().map(arity).collect::<Result<_, _>>()?;
    let mut rules: Vec<usize> = (0..arities.len()).filter(|&it| arities[it] > 0).collect();
    rules.sort_by_key(|&rule| arities[rule]);

    let mut refuter = Refuter { session: Session::new(&flat, &[]), flat: &flat, smallest: None };
    match refuter.propagate(&rules, effort) {
        // A limit here costs only smallness.
        Ok(true) => _ = refuter.seek_smaller(model, &rules, effort),
        // Bounds that creep under the selectors would do so in a search too.
        Err(Halt::GaveUp) if effort.decide(model, FIRST_NODES)?.can_hold() == Some(false) => {
            refuter.smallest = Some(rules.clone());
        }
        Ok(false) | Err(Halt::GaveUp) => refuter.search(model, &rules, effort)?,
        Err(halt) => return Err(halt),
    }
    if refuter.smallest.as_ref().is_some_and(|it| it.len() > SMALL && it.len() < arities.len())
        && let Ok(neighbourhoods) = Neighbourhoods::new(model, rules, effort)
    {
        let _ = refuter.look_around(&neighbourhoods, effort);
    }
    let mut suspects = refuter.smallest;
    suspects.iter_mut().for_each(|rules| rules.sort_by_key(|&rule| arities[rule]));
    Ok(suspects)
}

fn selectors(flat: &Flat, rules: &[usize]) -> Vec<Fact> {
    rules.iter().map(|&rule| flat.selectors[rule]).collect()
}

struct Refuter<'a> {
    session: Session<'a>,
    flat: &'a Flat,
    /// Always a set of rules that conflict, so a halt at any point leaves an answer.
    smallest: Option<Vec<usize>>,
}

impl Refuter<'_> {
    /// Whether propagation refutes these rules.
    fn propagate(&mut self, rules: &[usize], effort: &Effort) -> Result<bool, Halt> {
        let assumptions = selectors(self.flat, rules);
        let is_refuted = effort.propagate(&mut self.session, &assumptions)?.is_none();
        if is_refuted {
            self.keep_core(rules);
        }
        Ok(is_refuted)
    }

    /// Gives the two solvers ever longer turns, until one of them decides.
    fn search(&mut self, model: &Model, rules: &[usize], effort: &mut Effort) -> Result<(), Halt> {
        let (assumptions, mut nodes) = (selectors(self.flat, rules), FIRST_NODES);
        let mut can_hold = effort.decide(model, nodes)?.can_hold();
        if can_hold != Some(true)
            && let Some(counting) = counting(model, rules, &[], effort)?
        {
            self.smallest = Some(counting.rules);
            return Ok(());
        }
        while can_hold != Some(true) {
            match effort.attempt(&mut self.session, &assumptions, nodes) {
                Ok(Verdict::Solved(_)) => {}
                Ok(Verdict::Refuted) => self.keep_core(rules),
                _ if can_hold == Some(false) => self.smallest = Some(rules.to_vec()),
                unknown => {
                    unknown?;
                    nodes = nodes.saturating_mul(4);
                    can_hold = effort.decide(model, nodes)?.can_hold();
                    continue;
                }
            }
            break;
        }
        Ok(())
    }

    fn keep_core(&mut self, rules: &[usize]) {
        let core = self.session.core();
        if self.smallest.as_ref().is_none_or(|smallest| core.len() < smallest.len()) {
            self.smallest = Some(core.iter().map(|&at| rules[at]).collect());
        }
    }

    /// Seeks a smaller conflict in ever wider circles around members of the smallest so far.
    fn look_around(&mut self, layout: &Neighbourhoods, effort: &mut Effort) -> Result<(), Halt> {
        let Some(smallest) = self.smallest.as_mut() else { return Ok(()) };
        let (flat, session) = (self.flat, &mut self.session);
        let deletion = Deletion {
            background: &[],
            members: &flat.selectors,
            are_selectors: true,
            variables: flat.variables.len(),
            rounds: 1,
        };
        deletion.run(smallest, session, effort)?;
        let mut tried = Vec::new();
        while smallest.len() > SMALL && tried.len() < CENTRES && effort.nodes < MOST_NODES {
            let centres = smallest.iter().map(|&rule| layout.scope(rule)[0]);
            let centres: Vec<Var> = centres.filter(|it| !tried.contains(it)).collect();
            let Some(&centre) = centres.get(tried.len() * 7 % centres.len().max(1)) else { break };
            tried.push(centre);
            let around = layout.by_distance(centre);
            for circle in
                [1, 2, 4, 8].map(|times| &around[..around.len().min(times * smallest.len())])
            {
                let assumptions = only(&flat.selectors, circle, &around);
                let nodes = NODES_AROUND + flat.variables.len() as u64;
                if let Verdict::Refuted = effort.attempt(session, &assumptions, nodes)? {
                    let mut core =
                        session.core().iter().filter_map(|&at| circle.get(at).copied()).collect();
                    deletion.run(&mut core, session, effort)?;
                    if core.len() < smallest.len() {
                        *smallest = core;
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    fn seek_smaller(
        &mut self,
        model: &Model,
        rules: &[usize],
        effort: &Effort,
    ) -> Result<(), Halt> {
        let scope = |rule: usize| model.exprs.variables(model.rules[rule].condition);
        let clues = rules.partition_point(|&rule| scope(rule).len() == 1);
        let mut clues_on = vec![Vec::new(); self.flat.written];
        rules[..clues].iter().for_each(|&rule| clues_on[scope(rule)[0].index()].push(rule));
        for &rule in &rules[clues..] {
            let inside = scope(rule).into_iter().flat_map(|var| &clues_on[var.index()]);
            let with_clues: Vec<usize> = inside.copied().chain([rule]).collect();
            if self.propagate(&with_clues, effort)? {
                self.smallest = None;
                self.keep_core(&with_clues);
                return Ok(());
            }
        }
        let (mut order, mut rng) = (rules.to_vec(), Pcg64Mcg::seed_from_u64(0));
        for _ in 0..ORDERS {
            order.shuffle(&mut rng);
            self.propagate(&order, effort)?;
        }
        Ok(())
    }
}
