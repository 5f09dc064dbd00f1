//! The linear relaxation, as a propagator that runs after all the others.
//!
//! It follows the trail, and solves from the basis that it had. An exact proof then gives a conflict,
//! a bound on the objective, or the columns whose reduced cost is more than can be afforded. The
//! reason is the bounds that the proof uses, less as many of the slightest as it can spare.

use super::pseudocosts::Pseudocosts;
use super::solver::Solver;
use crate::base::Lists;
use crate::engine::learn::NANOSECONDS_PER_STEP;
use crate::engine::lp::{Bounds, Column, Effort, Ending, Lp, Relaxation};
use crate::model::{Cause, Fact, Fail, Flat, FlatVariable, Kind, LearnStore, Lit, Snapshot, Var};

/// The simplex runs for this many nanoseconds between looks at the limits.
const SLICE: u64 = 500_000;
/// It gives up on one node after this many, and on the root after this many more.
const MOST_AT_A_NODE: u64 = 30_000_000;
const MOST_AT_THE_ROOT: u64 = 3_000_000_000;
/// Rounds of cuts end once this many in a row have closed less than this part of the gap.
const MOST_STALLS: u32 = 3;
const LEAST_GAIN: f64 = 0.01;
/// Once it has branched, cuts get one part in this many of its work.
const WORK_PER_CUTTING: u64 = 3;
/// A short search loses more by dense cuts than it gains.
const CONFLICTS_BEFORE_DENSE_CUTS: u64 = 400;
/// Away from the root, a node gets this many rounds.
const ROUNDS_AT_A_NODE: u32 = 3;

pub(super) struct Relaxing {
    pub lp: Lp,
    /// For each column that is an indicator, its literal.
    pub lits: Vec<Option<Lit>>,
    /// By boolean, its columns.
    indicators: Lists<u32>,
    values: Vec<u32>,
    /// The indicators that are fixed, each with its place on the trail. They are right for this much
    /// of the trail.
    fixed: Vec<(usize, u32)>,
    pub agreed: usize,
    /// The greatest cost that is wanted, under the assumptions.
    ceiling: Option<i128>,
    /// Whether the columns' values are an optimum under the present bounds.
    pub is_optimal: bool,
    /// The optimum's count of moves, and the ceiling, when all had been drawn from them.
    drawn: Option<(u64, Option<i128>)>,
    node: Node,
    pub pseudocosts: Pseudocosts,
    pub branch_first: Vec<usize>,
    /// The least cost at the root by propagation alone, and how much of its rise since is the relaxation's.
    first_floor: f64,
    gained: f64,
    floor: f64,
    conflicts: u64,
    /// The relaxation's work that the solver has counted, and how much of it went on cuts.
    counted: u64,
    cutting: u64,
}

/// What has been done since the last decision or conflict.
#[derive(Default)]
struct Node {
    work: u64,
    rounds: u32,
    stalls: u32,
    objective: f64,
    /// The work before the last round, if that was thorough.
    cut_at: Option<u64>,
}

impl Solver<'_> {
    /// Builds the relaxation, at the root.
    fn relax(&mut self) -> Option<Box<Relaxing>> {
        let (flat, now) = (self.flat, self.store.now());
        let variable = |var| FlatVariable {
            min: now.min(var),
            max: now.max(var),
            holes: now.holes(var),
            role: flat.role(var),
        };
        let domains = Flat { variables: flat.vars().map(variable).collect(), ..Flat::default() };
        let relaxation =
            Relaxation::of(flat, &domains, &|var| self.store.kind(var) == Kind::Direct)?;
        let entries: usize = relaxation.rows.iter().map(|row| 8 + row.terms.len()).sum();
        self.work += 4 * entries as u64;
        let lp = Lp::new(relaxation);
        let lit = |column: &Column| match *column {
            Column::Indicator(fact) => Some(self.single_lit(fact)),
            Column::Value(_) => None,
        };
        let lits: Vec<Option<Lit>> = lp.columns.iter().map(lit).collect();
        let booleans = (0..).zip(&lits).filter_map(|(at, lit)| Some((lit.as_ref()?.boolean(), at)));
        let first_floor = lp.cost.as_ref().map_or(0.0, |cost| cost.floor(&domains) as f64);
        let column_of = |&var: &Var| {
            lp.columns.iter().position(|column| match *column {
                Column::Value(own) | Column::Indicator(Fact { var: own, .. }) => own == var,
            })
        };
        Some(Box::new(Relaxing {
            indicators: Lists::grouped(self.store.trail.booleans(), booleans),
            values: (0..).zip(&lits).filter(|(_, lit)| lit.is_none()).map(|(at, _)| at).collect(),
            pseudocosts: Pseudocosts::new(lits.len()),
            branch_first: flat.branch_first.iter().filter_map(column_of).collect(),
            lp,
            lits,
            fixed: Vec::new(),
            agreed: 0,
            ceiling: None,
            is_optimal: false,
            drawn: None,
            node: Node::default(),
            first_floor,
            gained: 0.0,
            floor: first_floor,
            conflicts: 0,
            counted: 0,
            cutting: 0,
        }))
    }

    /// Consults the relaxation at a fixed point. Says whether there is more to do before a decision.
    pub(super) fn consult(&mut self) -> Result<bool, Fail> {
        if self.relaxing.is_none() && self.level() == 0 {
            self.relaxing = self.relax();
            self.is_relaxed = self.relaxing.is_some();
        }
        let Self { relaxing: Some(relaxing), store, assumptions, .. } = self else {
            return Ok(false);
        };
        relaxing.follow(store);
        if store.trail.level() as usize <= assumptions.len() {
            relaxing.ceiling = relaxing.lp.cost.as_ref().map(|cost| cost.ceiling(&store.now()));
        }
        let outcome = relaxing.propagate(store);
        let steps = (relaxing.lp.work() - relaxing.counted) / NANOSECONDS_PER_STEP;
        relaxing.counted += steps * NANOSECONDS_PER_STEP;
        relaxing.node.work += steps * NANOSECONDS_PER_STEP;
        relaxing.conflicts += u64::from(outcome.is_err());
        self.work += 2 + steps + relaxing.values.len() as u64 / 2;
        if relaxing.node.work > MOST_AT_THE_ROOT {
            (self.relaxing, self.is_relaxed) = (None, false);
        } else if outcome != Ok(true) {
            relaxing.node = Node::default();
        }
        self.grow();
        outcome
    }
}

impl Relaxing {
    /// How much it does, where 1 says nothing either way. That goes by how many of the search's
    /// `conflicts` it finds, and by how much of the gap it has closed at the root.
    pub(super) fn worth(&self, root: &impl Snapshot, conflicts: u64) -> f64 {
        let found = (self.conflicts as f64 + 0.5) / (conflicts as f64 + 5.0);
        let Some(cost) = &self.lp.cost else { return 0.05 + found * found };
        let floor = self.floor.max(cost.floor(root) as f64);
        let closed =
            self.gained / (self.gained + (cost.ceiling(root) as f64 + 1.0 - floor).max(1.0));
        // Until there have been some conflicts, a bound that it has raised at all is all to go by.
        let hope = if closed > 0.02 { 0.3 / (1.0 + conflicts as f64 / 50.0) } else { 0.0 };
        0.04 + hope + 3.0 * found * found + 6.0 * closed * closed * closed * found.max(hope)
    }

    /// Gives the columns the bounds that they have in the store.
    fn follow(&mut self, store: &LearnStore) {
        let Self { lp, lits, fixed, .. } = self;
        let mut update = |column: u32| {
            let bounds = match lits[column as usize] {
                Some(lit) => (store.trail.is_true(lit).into(), (!store.trail.is_false(lit)).into()),
                None => lp.columns[column as usize].bounds(store),
            };
            lp.set_bounds(column as usize, bounds);
        };
        let kept = fixed.partition_point(|&(position, _)| position < self.agreed);
        fixed.drain(kept..).for_each(|(_, column)| update(column));
        for (position, lit) in store.trail.lits().iter().enumerate().skip(self.agreed) {
            if lit.boolean() < self.indicators.len() {
                fixed.extend(self.indicators[lit.boolean()].iter().map(|&it| (position, it)));
            }
        }
        fixed[kept..].iter().for_each(|&(_, column)| update(column));
        self.values.iter().for_each(|&column| update(column));
        self.agreed = store.trail.lits().len();
        if store.trail.level() == 0 {
            lp.make_root();
        }
    }

    fn propagate(&mut self, store: &mut LearnStore) -> Result<bool, Fail> {
        let is_root = store.trail.level() == 0;
        let mut ending = self.lp.solve(self.ceiling, SLICE);
        if ending == Ending::CutOff {
            self.pseudocosts.observe(self.lp.objective());
            self.refute(ending, store)?;
            ending = self.lp.solve(None, SLICE);
        }
        if let Some(cost) =
            self.lp.cost.as_ref().filter(|_| is_root && ending != Ending::Infeasible)
        {
            let known = self.floor.max(cost.floor(&store.now()) as f64);
            self.floor = known.max(self.lp.objective());
            self.gained += self.floor - known;
        }
        self.is_optimal = ending == Ending::Optimal;
        match ending {
            Ending::Infeasible => {
                self.ceiling.inspect(|&ceiling| self.pseudocosts.observe(ceiling as f64 + 1.0));
                return self.refute(ending, store).map(|()| false);
            }
            Ending::Optimal => self.pseudocosts.observe(self.lp.objective()),
            _ => return Ok(is_root || self.node.work < MOST_AT_A_NODE),
        }
        let state = Some((self.lp.moves(), self.ceiling));
        if std::mem::replace(&mut self.drawn, state) == state && !is_root {
            return Ok(false);
        }
        let trail_length = store.trail.lits().len();
        if let Some(ceiling) = self.ceiling
            && (is_root || self.lp.has_dear_column(ceiling as f64 - self.lp.objective()))
        {
            self.refute(ending, store)?;
            self.fix_dear_columns(ceiling, store)?;
        }
        let has_narrowed = store.trail.lits().len() > trail_length || !store.changes.is_empty();
        Ok(has_narrowed || self.cut(is_root))
    }

    /// Makes a round of cuts if one is due, and says whether it found any.
    fn cut(&mut self, is_root: bool) -> bool {
        let (node, objective) = (&mut self.node, self.lp.objective());
        let gap = self.ceiling.map_or(0.0, |ceiling| ceiling as f64 + 1.0 - objective);
        let gap = gap.min(0.1 * (objective - self.first_floor).abs().max(1.0));
        let has_gained = node.rounds == 0 || objective - node.objective > LEAST_GAIN * gap + 1e-6;
        node.stalls = if has_gained { 0 } else { node.stalls + 1 };
        (node.rounds, node.objective) = (node.rounds + 1, objective);
        // What follows a thorough round, until the next, is its price too.
        self.cutting += node.cut_at.take().map_or(0, |before| self.lp.work() - before);
        let is_first = self.pseudocosts.is_empty();
        let is_affordable = is_first || self.cutting <= self.lp.work() / WORK_PER_CUTTING;
        let effort = match is_root && node.stalls < MOST_STALLS && is_affordable {
            false if node.rounds > ROUNDS_AT_A_NODE * if is_root { 30 } else { 1 } => return false,
            false => Effort::Brief,
            true if self.conflicts < CONFLICTS_BEFORE_DENSE_CUTS => Effort::Sparse,
            true => Effort::Dense,
        };
        node.cut_at = (effort > Effort::Brief).then(|| self.lp.work());
        self.lp.cut(effort) > 0
    }

    /// Makes the proof for an ending, and fails if that is a conflict.
    fn refute(&mut self, ending: Ending, store: &mut LearnStore) -> Result<(), Fail> {
        self.lp.prove(ending);
        let room = self.lp.proof.room(self.ceiling.unwrap_or(0));
        if room >= 0 {
            return Ok(());
        }
        let (premises, totals) = self.premises();
        let reason = store.share_reason(premises);
        let cause = store.cause_from(&reason, totals.partition_point(|&total| total < -room));
        Err(store.clash(Lit::FALSE, cause))
    }

    /// The facts that the proof rests on, slightest first, and what leaving out each with those
    /// before it takes from the floor.
    fn premises(&self) -> (Vec<Fact>, Vec<i128>) {
        let Lp { columns, root, bounds, proof, cost, .. } = &self.lp;
        let premise = |&(at, coefficient): &(u32, i128)| {
            let (column, root, now): (Column, Bounds, Bounds) =
                (columns[at as usize], root[at as usize], bounds[at as usize]);
            let (first, bound, fact) = match coefficient > 0 {
                true => (root.0, now.0, column.at_least(now.0)),
                false => (root.1, now.1, column.at_most(now.1)),
            };
            (first != bound).then(|| (coefficient * (i128::from(bound) - i128::from(first)), fact))
        };
        let mut premises: Vec<(i128, Fact)> = proof.terms.iter().filter_map(premise).collect();
        premises.sort_unstable();
        let (mut facts, mut totals) = (Vec::with_capacity(premises.len() + 1), Vec::new());
        for (worth, fact) in premises {
            facts.push(fact);
            totals.push(totals.last().unwrap_or(&0) + worth);
        }
        let ceiling = cost.as_ref().zip(self.ceiling).filter(|_| proof.weight > 0);
        facts.extend(ceiling.map(|(cost, ceiling)| !cost.at_least(ceiling + 1)));
        (facts, totals)
    }

    /// Reduced-cost fixing. At the root it bounds the objective too.
    fn fix_dear_columns(&mut self, ceiling: i128, store: &mut LearnStore) -> Result<(), Fail> {
        let Lp { columns, bounds, proof, cost, .. } = &self.lp;
        let (room, mut reason) = (proof.room(ceiling), None);
        for &(at, coefficient) in &proof.terms {
            let (column, (min, max)) = (columns[at as usize], bounds[at as usize]);
            if coefficient.abs() * i128::from(max.abs_diff(min)) <= room {
                continue;
            }
            let (reason, totals) = reason.get_or_insert_with(|| {
                let (premises, totals) = self.premises();
                (store.share_reason(premises), totals)
            });
            let steps = if max - 1 == min { 0 } else { room / coefficient.abs() };
            let spare = (steps + 1) * coefficient.abs() - room;
            let cause = store.cause_from(reason, totals.partition_point(|&total| total < spare));
            match self.lits[at as usize] {
                Some(lit) => {
                    let lit = if coefficient > 0 { !lit } else { lit };
                    store.imply(lit, cause)?;
                    store.channel(lit)?;
                }
                None if coefficient > 0 => {
                    store.post_for(column.at_most((i128::from(min) + steps) as i64), cause)?;
                }
                None => store.post_for(column.at_least((i128::from(max) - steps) as i64), cause)?,
            }
        }
        match cost.as_ref().zip(proof.least_cost()) {
            Some((cost, least)) if store.trail.level() == 0 => {
                store.post_for(cost.at_least(least), Cause::Decision)
            }
            _ => Ok(()),
        }
    }
}
