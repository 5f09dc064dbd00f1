//! A minimal set of rules and clues that conflict.
//!
//! Each rule gets a selector, and a refutation names the selectors that it used. A puzzle has many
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
use super::effort::Verdict;
use super::models::{only, switched};
use super::nearby::Layout;
use super::shrink::Shrinking;
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Expr, Fact, Flat, Model, Var};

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
pub struct Conflict {
    /// Indices into the model's rules, in increasing order.
    pub rules: Vec<usize>,
    /// False if a limit was reached first, so that some of them may be spare.
    pub is_minimal: bool,
}

/// A conflict, or `None` if the model has a solution.
pub fn conflict(model: &Model, effort: &mut Effort) -> Result<Option<Conflict>, Halt> {
    if let Some(rule) = model.rules.iter().position(|rule| rule.condition == Expr::FALSE) {
        return Ok(Some(Conflict { rules: vec![rule], is_minimal: true }));
    }
    let mut part = Model { objective: None, ..model.clone() };
    let Some(suspects) = suspects(&part, effort)? else { return Ok(None) };
    part.rules = suspects.iter().map(|&rule| model.rules[rule].clone()).collect();
    let flat = switched(&part);
    let mut kept: Vec<usize> = (0..suspects.len()).collect();
    let shrinking = Shrinking {
        background: &[],
        members: &flat.selectors,
        are_selectors: true,
        variables: flat.variables.len(),
        rounds: u32::MAX,
    };
    let can_hold = |members: &[usize], nodes, effort: &mut Effort| {
        part.rules = members.iter().map(|&at| model.rules[suspects[at]].clone()).collect();
        effort.decide(&part, nodes)
    };
    let is_minimal =
        shrinking.run_with(&mut kept, &mut Session::new(&flat, &[]), effort, can_hold).is_ok();
    let mut rules: Vec<usize> = kept.into_iter().map(|at| suspects[at]).collect();
    rules.sort_unstable();
    Ok(Some(Conflict { rules, is_minimal }))
}

/// Some rules that conflict, those with the fewest variables first.
fn suspects(model: &Model, effort: &mut Effort) -> Result<Option<Vec<usize>>, Halt> {
    let flat = switched(model);
    let scopes: Vec<Vec<Var>> =
        model.rules.iter().map(|rule| model.exprs.variables(rule.condition)).collect();
    let mut rules: Vec<usize> = (0..scopes.len()).filter(|&it| !scopes[it].is_empty()).collect();
    rules.sort_by_key(|&rule| scopes[rule].len());

    let mut refuter = Refuter { session: Session::new(&flat, &[]), flat: &flat, smallest: None };
    if refuter.propagate(&rules, effort)? {
        // A limit here costs only smallness.
        let _ = refuter.seek_smaller(&rules, &scopes, effort);
    } else {
        refuter.search(model, &rules, effort)?;
    }
    let _ = refuter.look_around(&Layout::new(model, rules), effort);
    let mut suspects = refuter.smallest;
    suspects.iter_mut().for_each(|rules| rules.sort_by_key(|&rule| scopes[rule].len()));
    Ok(suspects)
}

fn selectors(flat: &Flat, rules: &[usize]) -> Vec<Fact> {
    rules.iter().map(|&rule| flat.selectors[rule]).collect()
}

struct Refuter<'a> {
    session: Session<'a>,
    flat: &'a Flat,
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
        let mut can_hold = effort.decide(model, nodes)?;
        while can_hold != Some(true) {
            match effort.attempt(&mut self.session, &assumptions, nodes) {
                Ok(Verdict::Solved(_)) => {}
                Ok(Verdict::Refuted) => self.keep_core(rules),
                _ if can_hold == Some(false) => self.smallest = Some(rules.to_vec()),
                unknown => {
                    unknown?;
                    nodes = nodes.saturating_mul(4);
                    can_hold = effort.decide(model, nodes)?;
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
    fn look_around(&mut self, layout: &Layout, effort: &mut Effort) -> Result<(), Halt> {
        let is_worth_it = |rules: &&mut Vec<usize>| {
            rules.len() > SMALL && rules.len() < self.flat.selectors.len()
        };
        let Some(smallest) = self.smallest.as_mut().filter(is_worth_it) else {
            return Ok(());
        };
        let (flat, session) = (self.flat, &mut self.session);
        let shrinking = Shrinking {
            background: &[],
            members: &flat.selectors,
            are_selectors: true,
            variables: flat.variables.len(),
            rounds: 1,
        };
        shrinking.run(smallest, session, effort)?;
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
                    shrinking.run(&mut core, session, effort)?;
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
        rules: &[usize],
        scopes: &[Vec<Var>],
        effort: &Effort,
    ) -> Result<(), Halt> {
        let clues = rules.partition_point(|&rule| scopes[rule].len() == 1);
        let mut clues_on = vec![Vec::new(); self.flat.written];
        rules[..clues].iter().for_each(|&rule| clues_on[scopes[rule][0].index()].push(rule));
        for &rule in &rules[clues..] {
            let inside = scopes[rule].iter().flat_map(|var| &clues_on[var.index()]);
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
