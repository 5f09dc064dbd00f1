//! Large-neighbourhood search (LNS): free some unknowns of the incumbent, hold the rest, and look
//! briefly for something better.
//!
//! Each way of choosing them frees more when its searches end early, and fewer when they run out of
//! work. The ways that have found something are tried more often.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::solver::Solver;
use crate::base::Lists;
use crate::engine::{Halt, Meter, Reached};
use crate::model::{Fact, Flat, FlatObjective, Kind, Snapshot, Var, View};

/// The work of one search, at first. It grows by this factor with each that finds nothing.
const FIRST_WORK: f64 = 20_000.0;
const GROWTH: f64 = 1.003;
/// How fast the part that is freed follows the outcomes.
const ADAPTATION: f64 = 1.15;
/// One search in this many will take a solution that is only as good, so as to cross a plateau.
const SIDEWAYS: u32 = 4;

#[derive(Clone, Copy, Debug)]
enum Choice {
    Random,
    /// Those that were declared together.
    Stretch,
    /// Those whose values are near each other: a span of time, or a few bins.
    Values,
    /// Those that are near each other through the constraints.
    Linked,
}

struct Way {
    choice: Choice,
    part: f64,
    score: f64,
}

pub(crate) struct NeighbourhoodSearch<'a> {
    solver: Solver<'a>,
    objective: &'a FlatObjective,
    /// The written variables that are open.
    unknowns: Vec<Var>,
    /// By constraint or clause its variables, and the other way round.
    scopes: Lists<u32>,
    uses: Lists<u32>,
    ways: [Way; 4],
    work: f64,
    /// The way of the search in hand, and the work at which that is given up.
    attempt: Option<(usize, u64)>,
    /// A code for each variable of the flat model.
    incumbent: Vec<i64>,
    best: Option<i64>,
    random: Pcg64Mcg,
}

impl<'a> NeighbourhoodSearch<'a> {
    pub(crate) fn new(flat: &'a Flat, objective: &'a FlatObjective, seed: u64) -> Self {
        let clauses = flat.clauses.iter().map(|clause| clause.iter().map(|it| it.var.0).collect());
        let constraints = flat.constraints.iter().map(|posted| {
            let vars =
                posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|it| it.var));
            vars.map(|var| var.0).collect::<Vec<u32>>()
        });
        let scopes: Lists<u32> = constraints.chain(clauses).collect();
        let uses = (0..).zip(scopes.iter());
        let uses = uses.flat_map(|(at, vars)| vars.iter().map(move |&var| (var as usize, at)));
        let way = |choice| Way { choice, part: 0.25, score: 1.0 };
        Self {
            solver: Solver::new(flat, &[]),
            objective,
            unknowns: flat
                .vars()
                .take(flat.written)
                .filter(|&it| flat.value(it).is_none())
                .collect(),
            uses: Lists::grouped(flat.variables.len(), uses),
            scopes,
            ways: [Choice::Random, Choice::Stretch, Choice::Values, Choice::Linked].map(way),
            work: FIRST_WORK,
            attempt: None,
            incumbent: Vec::new(),
            best: None,
            random: Pcg64Mcg::seed_from_u64(seed),
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.solver.work
    }

    pub(crate) fn assignment(&self) -> &[i64] {
        &self.incumbent
    }

    /// Moves to a solution from elsewhere, which has codes for the written variables, if that is news.
    pub(crate) fn adopt(
        &mut self,
        value: i64,
        solution: &[i64],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if self.best.replace(value) == Some(value) {
            return Ok(());
        }
        if self.solver.needs_loading() {
            self.solver.reload(meter.budget())?;
        }
        self.solver.retract(0);
        self.unknowns
            .iter()
            .for_each(|&var| self.solver.assume(Fact::equal(var, solution[var.index()])));
        if self.solver.search(u64::MAX, meter)? == Reached::Solution {
            self.keep_solution();
        }
        self.attempt = None;
        Ok(())
    }

    fn keep_solution(&mut self) {
        self.solver.read_assignment(&mut self.incumbent);
        self.solver.phases.aim_at(self.solver.store.trail.lits());
    }

    /// Searches until it beats the incumbent, and says so, or until its work reaches `until`.
    pub(crate) fn improve(&mut self, until: u64, meter: &mut Meter) -> Result<bool, Halt> {
        while self.steps() < until && !self.incumbent.is_empty() && !self.unknowns.is_empty() {
            let (way, deadline) = self.attempt.take().unwrap_or_else(|| self.begin());
            let reached = self.solver.search(deadline.min(until), meter)?;
            let Way { part, score, .. } = &mut self.ways[way];
            match reached {
                Reached::WorkLimit if self.solver.work < deadline => {
                    self.attempt = Some((way, deadline))
                }
                Reached::WorkLimit => *part /= ADAPTATION,
                Reached::End => *part = (*part * ADAPTATION).min(1.0),
                Reached::Solution => {
                    let now = self.solver.store.now();
                    let value = self.objective.value.min(&now);
                    let is_better = self.best.replace(value) != Some(value);
                    *score += if is_better { 1.0 } else { 0.0 };
                    self.keep_solution();
                    if is_better {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Chooses a neighbourhood, and assumes it.
    fn begin(&mut self) -> (usize, u64) {
        let weight = |way: &Way| 0.3 + way.score;
        let mut lot = self.random.random::<f64>() * self.ways.iter().map(weight).sum::<f64>();
        let is_drawn = |way: &Way| {
            lot -= weight(way);
            lot < 0.0
        };
        let way = self.ways.iter().position(is_drawn).unwrap_or(0);
        self.ways[way].score *= 0.9;
        self.work *= GROWTH;
        let is_free = self.freed(way);

        let (flat, best) = (self.solver.flat, self.best.unwrap_or(0));
        self.solver.retract(0);
        let is_sideways = self.random.random_ratio(1, SIDEWAYS);
        self.solver.assume(match is_sideways {
            true => self.objective.as_good_as(best),
            false => self.objective.better_than(best),
        });
        let holds = |fact: Fact| fact.is(fact.holds(self.incumbent[fact.var.index()]));
        // Times that are held would leave no room to gain any, so only their order is.
        let mut is_held: Vec<bool> = is_free.iter().map(|is_free| !is_free).collect();
        for posted in &flat.constraints {
            let Some((guard, (a, b, _))) = posted.guard.zip(posted.shifted_pair()) else {
                continue;
            };
            if [a, b]
                .iter()
                .all(|&it| it.index() < flat.written && self.solver.store.kind(it) != Kind::Direct)
            {
                (is_held[a.index()], is_held[b.index()]) = (false, false);
                if !is_free[a.index()] && !is_free[b.index()] && holds(guard) == guard {
                    self.solver.assume(guard);
                }
            }
        }
        let is_tight: bool = self.random.random();
        for &var in self.unknowns.iter().filter(|var| is_held[var.index()]) {
            let code = self.incumbent[var.index()];
            let may_fall = !is_tight && self.solver.store.kind(var) == Kind::WideOrder;
            self.solver.assume(if may_fall {
                Fact::at_most(var, code)
            } else {
                Fact::equal(var, code)
            });
        }
        if is_sideways {
            self.solver.phases.shuffle(&mut self.random);
        }
        self.solver.work += (flat.constraints.len() + flat.variables.len()) as u64;
        (way, self.steps() + self.work as u64 + 20 * self.solver.store.trail.booleans() as u64)
    }

    /// By variable, whether it is freed.
    fn freed(&mut self, way: usize) -> Vec<bool> {
        let (Way { choice, part, .. }, all) = (&self.ways[way], self.unknowns.len());
        let count = ((part * all as f64) as usize).clamp(2.min(all), all);
        let mut order = self.unknowns.clone();
        match choice {
            Choice::Random => order.shuffle(&mut self.random),
            Choice::Stretch => order.rotate_left(self.random.random_range(0..all)),
            Choice::Values => {
                order.shuffle(&mut self.random);
                let centres = [0, all / 2].map(|at| self.incumbent[order[at].index()]);
                let centres = &centres[..self.random.random_range(1..=2)];
                let distance = |var: &Var| {
                    centres.iter().map(|it| it.abs_diff(self.incumbent[var.index()])).min()
                };
                order.sort_by_cached_key(distance);
            }
            Choice::Linked => order = self.linked(count),
        }
        let mut is_free = vec![false; self.incumbent.len()];
        order.iter().take(count).for_each(|var| is_free[var.index()] = true);
        is_free
    }

    /// At least this many unknowns, breadth first from one of them, unless no more are linked.
    fn linked(&mut self, count: usize) -> Vec<Var> {
        let first = self.unknowns[self.random.random_range(0..self.unknowns.len())];
        let (mut is_met, mut is_read) =
            (vec![false; self.uses.len()], vec![false; self.scopes.len()]);
        let (mut queue, mut next, mut found) = (vec![first.0], 0, vec![first]);
        is_met[first.index()] = true;
        while let Some(&var) = queue.get(next).filter(|_| found.len() < count) {
            let known = queue.len();
            for &at in &self.uses[var as usize] {
                let scope = &self.scopes[at as usize];
                // A constraint on most of the unknowns says nothing of which are near.
                if 2 * scope.len() <= self.unknowns.len()
                    && !std::mem::replace(&mut is_read[at as usize], true)
                {
                    queue.extend(
                        scope
                            .iter()
                            .filter(|&&it| !std::mem::replace(&mut is_met[it as usize], true)),
                    );
                    self.solver.work += scope.len() as u64 / 2;
                }
            }
            queue[known..].shuffle(&mut self.random);
            let new = queue[known..].iter().map(|&var| Var(var));
            found.extend(new.filter(|var| self.unknowns.binary_search(var).is_ok()));
            next += 1;
        }
        found
    }
}
