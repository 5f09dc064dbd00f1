//! Core-guided search (OLL), which raises the bound on an objective that is a sum.
//!
//! It assumes that every term is at its cheapest. A *core* is some of those assumptions that cannot all
//! hold, so the least of their weights must be paid. That much is added to the bound and taken from
//! each of them, and a totalizer over the core charges it again for each further one that fails.
//! Heavy terms are assumed first (stratification).

use super::sharing::Sharing;
use super::solver::Solver;
use crate::engine::lp::Cost;
use crate::engine::{Halt, Meter, Reached};
use crate::model::{Fact, Flat, FlatObjective, Kind, Lit, Relation, Snapshot, View};

/// A core is made smaller by trying it without each member, for at most this much work each.
const WORK_PER_TRIAL: u64 = 20_000;
const MOST_TRIED: usize = 40;
/// A term is paid for a step at a time, so one with more steps than this ends the search.
const WIDEST_TERM: u64 = 1 << 12;

/// Literals that each imply the one before, and that each cost `weight`.
enum Ladder {
    /// No more follow.
    End,
    /// That a view is at least `value`, or with a negative `step`, at most. Later ones go on by it.
    Bound { view: View, value: i64, step: i64 },
    /// That this many of a totalizer's inputs are true.
    Count { node: usize, count: usize },
}

/// A literal that costs `weight` if it is true.
struct Soft {
    lit: Lit,
    weight: i128,
    /// What each of its successors costs. They are added once it has been in a core.
    full_weight: i128,
    rest: Ladder,
}

/// `outputs[k]` is true if more than `k` of the inputs below the node are.
struct Totalizer {
    children: Option<[usize; 2]>,
    inputs: usize,
    outputs: Vec<Lit>,
}

pub(crate) struct CoreSearch<'a> {
    solver: Solver<'a>,
    objective: &'a FlatObjective,
    /// In every solution that is wanted, the cost is at least `bound` plus what the softs and their
    /// successors cost.
    bound: i128,
    softs: Vec<Soft>,
    nodes: Vec<Totalizer>,
    /// Softs that weigh less than this are not yet assumed.
    stratum: i128,
    /// Cores whose totalizers wait until the other softs can hold, each with its weight.
    waiting: Vec<(Vec<Lit>, i128)>,
    is_started: bool,
    assignment: Vec<i64>,
}

impl<'a> CoreSearch<'a> {
    /// `None` unless the objective is a sum.
    pub(crate) fn new(flat: &'a Flat, objective: &'a FlatObjective) -> Option<Self> {
        let var = Cost::of(objective)?.var;
        flat.constraints.iter().find_map(|posted| posted.solved_for(var))?;
        Some(Self {
            solver: Solver::new(flat, &[]),
            objective,
            bound: 0,
            softs: Vec::new(),
            nodes: Vec::new(),
            stratum: 0,
            waiting: Vec::new(),
            is_started: false,
            assignment: Vec::new(),
        })
    }

    pub(crate) fn sharing(&mut self) -> Sharing<'_, 'a> {
        Sharing(&mut self.solver)
    }

    pub(crate) fn assignment(&self) -> &[i64] {
        &self.assignment
    }

    /// Looks from now on only for solutions that are better than `value`.
    pub(crate) fn beat(&mut self, value: i64) {
        let better = self.objective.better_than(value);
        if !self.solver.is_loaded || !self.solver.store.root().is_true(better) {
            self.solver.require(&[better]);
        }
    }

    /// Searches until a better solution or until its work reaches `until`. `End` proves that there is
    /// none. It halts with [`Halt::GaveUp`] if it has no more to give.
    pub(crate) fn improve(&mut self, until: u64, meter: &mut Meter) -> Result<Reached, Halt> {
        if !std::mem::replace(&mut self.is_started, true) {
            self.solver.reload(meter.budget())?;
            // Loading afresh would lose the totalizers.
            self.solver.can_reload = false;
            if self.solver.settle(usize::MAX, meter)? {
                self.add_terms().ok_or(Halt::GaveUp)?;
                self.assume();
            }
        }
        loop {
            match self.solver.search(until, meter)? {
                Reached::End if !self.solver.is_refuted => {
                    let core = self.core();
                    let core = self.smaller(core, meter)?;
                    self.pay(core);
                }
                Reached::Solution => {
                    self.solver.read_assignment(&mut self.assignment);
                    self.solver.retract(0);
                    self.beat(self.objective.value.under(&self.assignment));
                    self.go_on();
                    self.assume();
                    return Ok(Reached::Solution);
                }
                reached => return Ok(reached),
            }
            self.assume();
        }
    }

    fn cost(&self) -> Cost {
        Cost::of(self.objective).expect("the objective has a variable")
    }

    fn add_terms(&mut self) -> Option<()> {
        let (flat, cost) = (self.solver.flat, self.cost());
        let sign = if cost.is_negated { -1 } else { 1 };
        let (terms, constant) = flat.constraints.iter().find_map(|it| it.solved_for(cost.var))?;
        self.bound = sign * constant;
        for (scale, view) in terms {
            let scale = sign * scale;
            let (min, max) = view.bounds(&self.solver.store.now());
            let (value, step) = if scale > 0 { (min, 1) } else { (max, -1) };
            self.bound = self.bound.checked_add(scale * i128::from(value))?;
            match view.var().filter(|_| min < max && scale != 0) {
                None => {}
                Some(_)
                    if max.abs_diff(min) > WIDEST_TERM && !matches!(view, View::Table { .. }) =>
                {
                    return None;
                }
                Some(var)
                    if self.solver.store.kind(var) == Kind::Direct || view.as_fact().is_none() =>
                {
                    self.add_values(scale, view);
                }
                Some(_) => {
                    self.add_next(scale.abs(), Ladder::Bound { view: view.clone(), value, step })
                }
            }
        }
        self.stratum = self.softs.iter().map(|soft| soft.weight).max()? / 2;
        Some(())
    }

    /// A soft for each value but the cheapest: that the term costs at least as much as it then does.
    fn add_values(&mut self, scale: i128, view: &View) {
        let Some(var) = view.var() else { return };
        let codes: Vec<i64> = self.solver.store.now().codes(var).collect();
        let cost = |code: i64| scale * i128::from(view.at(code));
        let mut costs: Vec<(i128, Lit)> = codes
            .iter()
            .map(|&it| (cost(it), self.solver.single_lit(Fact::equal(var, it))))
            .collect();
        costs.sort_unstable();
        let levels: Vec<&[(i128, Lit)]> = costs.chunk_by(|a, b| a.0 == b.0).collect();
        let mut above = Lit::FALSE;
        for pair in levels.windows(2).rev() {
            let lit = self.solver.add_boolean();
            let causes = || pair[1].iter().map(|&(_, lit)| lit).chain([above]);
            causes().for_each(|cause| self.solver.add_clause(&mut vec![!cause, lit]));
            self.solver.add_clause(&mut causes().chain([!lit]).collect());
            let weight = pair[1][0].0 - pair[0][0].0;
            self.softs.push(Soft { lit, weight, full_weight: weight, rest: Ladder::End });
            above = lit;
        }
    }

    /// Adds the soft that follows a rung of a ladder.
    fn add_next(&mut self, weight: i128, rung: Ladder) {
        let (lit, rest) = match rung {
            Ladder::Bound { view, value, step } => {
                let Some(next) = value.checked_add(step) else { return };
                let fact = view.fact(Relation::AtLeast, value.max(next)).map(|it| it.is(step > 0));
                let lit = self.solver.single_lit(fact.unwrap_or(Fact::FALSE));
                (lit, Ladder::Bound { view, value: next, step })
            }
            Ladder::Count { node, count } if count < self.nodes[node].inputs => {
                self.extend(node, count + 1);
                (self.nodes[node].outputs[count], Ladder::Count { node, count: count + 1 })
            }
            _ => return,
        };
        self.softs.push(Soft { lit, weight, full_weight: weight, rest });
    }

    /// Assumes the softs of the stratum, at the root, and pays for those that are true there.
    fn assume(&mut self) {
        self.solver.retract(0);
        let is_forced = |solver: &Solver, soft: &Soft| solver.store.trail.is_true(soft.lit);
        while let Some(soft) = self.softs.iter().find(|soft| is_forced(&self.solver, soft)) {
            self.pay(vec![soft.lit]);
        }
        self.softs.retain(|soft| !self.solver.store.trail.is_false(soft.lit));
        self.softs.sort_by_key(|soft| -soft.weight);
        let (cost, now) = (self.cost(), self.solver.store.now());
        let (gap, has_risen) = (cost.ceiling(&now) - self.bound, self.bound > cost.floor(&now));
        if has_risen {
            self.solver.add_facts(&[cost.at_least(self.bound)], &mut Vec::new());
        }
        for soft in self.softs.iter().take_while(|soft| soft.weight >= self.stratum.min(gap + 1)) {
            match soft.weight > gap {
                true => self.solver.add_unit(!soft.lit),
                false => self.solver.assumptions.push(!soft.lit),
            }
        }
        self.solver.work += 2 * self.softs.len() as u64;
    }

    /// Softs of which one is true, once an assumption has been found false.
    fn core(&mut self) -> Vec<Lit> {
        let failed = self.solver.assumptions[self.solver.level() as usize];
        let decisions = self.solver.decisions_behind(&[!failed]);
        let mut core: Vec<Lit> = decisions.into_iter().chain([failed]).map(|lit| !lit).collect();
        core.sort_unstable();
        core.dedup();
        core
    }

    fn smaller(&mut self, mut core: Vec<Lit>, meter: &mut Meter) -> Result<Vec<Lit>, Halt> {
        for lit in core.clone().into_iter().take(MOST_TRIED) {
            if core.len() > 2 && core.contains(&lit) {
                self.solver.retract(0);
                self.solver.assumptions.extend(core.iter().filter(|&&it| it != lit).map(|&it| !it));
                let reached = self.solver.search(self.solver.work + WORK_PER_TRIAL, meter)?;
                if reached == Reached::End && !self.solver.is_refuted {
                    core = self.core();
                }
            }
        }
        self.solver.retract(0);
        self.solver.add_clause(&mut core.clone());
        Ok(core)
    }

    /// Several softs may have one literal, so only the heaviest of them is in the core.
    fn pay(&mut self, core: Vec<Lit>) {
        let place = |lit: &Lit| self.softs.iter().position(|soft| soft.lit == *lit);
        let places: Vec<usize> = core.iter().filter_map(place).collect();
        self.solver.work += (self.softs.len() * core.len() / 8) as u64;
        let Some(weight) = places.iter().map(|&at| self.softs[at].weight).min() else { return };
        self.bound += weight;
        for at in places {
            let soft = &mut self.softs[at];
            soft.weight -= weight;
            let (weight, rung) = (soft.full_weight, std::mem::replace(&mut soft.rest, Ladder::End));
            self.add_next(weight, rung);
        }
        self.softs.retain(|soft| soft.weight > 0);
        self.waiting.extend((core.len() > 1).then_some((core, weight)));
    }

    /// The assumptions can hold, so it adds the totalizers that wait, or else lighter softs.
    fn go_on(&mut self) {
        if self.waiting.is_empty() {
            let lighter = self.softs.iter().map(|soft| soft.weight).filter(|&it| it < self.stratum);
            self.stratum = lighter.max().map_or(0, |weight| weight / 2);
        }
        for (core, weight) in std::mem::take(&mut self.waiting) {
            let node = self.totalizer(&core);
            self.add_next(weight, Ladder::Count { node, count: 1 });
        }
    }

    fn totalizer(&mut self, inputs: &[Lit]) -> usize {
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let children = (!left.is_empty()).then(|| [left, right].map(|half| self.totalizer(half)));
        let outputs = if children.is_some() { Vec::new() } else { inputs.to_vec() };
        self.nodes.push(Totalizer { children, inputs: inputs.len(), outputs });
        self.nodes.len() - 1
    }

    /// Gives a node this many outputs, or as many as it has inputs.
    fn extend(&mut self, node: usize, count: usize) {
        let Some(children) = self.nodes[node].children else { return };
        children.into_iter().for_each(|child| self.extend(child, count));
        for total in self.nodes[node].outputs.len() + 1..=count.min(self.nodes[node].inputs) {
            let output = self.solver.add_boolean();
            self.nodes[node].outputs.push(output);
            let at_least = |child: usize, count: usize| match count.checked_sub(1) {
                Some(at) => self.nodes[child].outputs.get(at).copied(),
                None => Some(Lit::TRUE),
            };
            for left in 0..=total {
                if let Some((a, b)) =
                    at_least(children[0], left).zip(at_least(children[1], total - left))
                {
                    self.solver.add_clause(&mut vec![!a, !b, output]);
                }
            }
        }
    }
}
