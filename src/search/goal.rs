//! Pursues a goal on whichever tree was chosen, and says what was proved.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::choose::{self, ChosenTree, Refusal};
use super::judge::Judge;
use super::run::{self, Sieve, Tally, Wrong};
use super::textbook;
use super::{
    Engine, Format, Found, Observer, Outcome, Request, Shard, Stats, Status, SymmetryGroup, cover,
    local, optimise,
};
use crate::base::{Diagnostic, Instant};
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Count, Halt};
use crate::model::{Goal, Model, Sense};

/// Searches a model. Each solution is checked against it, formatted, and then reported in order.
pub(crate) fn solve(
    model: &Model,
    request: &Request,
    format: &Format,
    observer: &mut dyn Observer,
) -> Result<Outcome, Diagnostic> {
    let started = Instant::now();
    let judge = Judge::new(model);
    let mut search = Search::new(request, format, observer);
    let searched = search.model(model, &judge);
    search.finish(searched, started)
}

/// Searches an exact-cover matrix. A solution is its options' indices.
pub fn solve_matrix(
    matrix: &Matrix,
    request: &Request,
    format: &Format,
    observer: &mut dyn Observer,
) -> Result<Outcome, Diagnostic> {
    let started = Instant::now();
    let mut search = Search::new(request, format, observer);
    let sieve = || -> Box<Sieve> {
        Box::new(|options| match matrix.is_solution(options) {
            true => Ok(Some(options.len())),
            false => Err(Wrong("its options are not an exact cover".into())),
        })
    };
    let budget = search.budget();
    let searched = cover::with_matrix(matrix, request, &budget, &mut |plan| {
        search.pursue(request, &plan, &budget, &sieve, &<[i64]>::to_vec)
    });
    let searched = searched.map(|symmetries| search.symmetries = symmetries);
    search.finish(searched, started)
}

/// A search in progress.
pub(super) struct Search<'a> {
    pub request: &'a Request,
    format: &'a Format<'a>,
    pub observer: &'a mut dyn Observer,
    pub tally: Tally,
    pub stats: Stats,
    objective: Option<i64>,
    /// No solution has a better objective.
    pub bound: Option<i64>,
    symmetries: Option<SymmetryGroup>,
}

impl<'a> Search<'a> {
    fn new(request: &'a Request, format: &'a Format<'a>, observer: &'a mut dyn Observer) -> Self {
        let (tally, stats) = Default::default();
        Self {
            request,
            format,
            observer,
            tally,
            stats,
            objective: None,
            bound: None,
            symmetries: None,
        }
    }

    fn model(&mut self, model: &Model, judge: &Judge) -> Result<(), Refusal> {
        let request = self.request;
        self.bound = model.objective.as_ref().map(|objective| {
            let (min, max) = model.exprs.bounds(objective.value);
            if objective.sense == Sense::Minimize { min } else { max }
        });
        if request.engine == Engine::Local {
            self.objective = local::solve(model, judge, self)?;
            return Ok(());
        }
        if model.objective.is_some() {
            let best = match request.textbook {
                Some(method) => textbook::best(model, method, judge, self)?,
                None => optimise::best(model, judge, self)?,
            };
            let Some(best) = best else { return Ok(()) };
            self.objective = Some(best.objective);
            if self.tally.halt.is_none() && request.shard == Shard::WHOLE {
                self.bound = self.objective;
            }
            if request.goal == Goal::One && !request.sorted && !request.distinct
                || self.tally.halt.is_some()
            {
                self.report_one(&best.assignment);
                return Ok(());
            }
        }

        if request.distinct {
            self.symmetries = Some(self.classes(model, self.objective, judge)?);
            return Ok(());
        }
        self.solutions(model, request, request, &self.budget(), &|| judge.sieve(), judge)
    }

    /// Plans a search for the solutions that reach the objective, and pursues a goal on it.
    pub(super) fn solutions<'s>(
        &mut self,
        model: &Model,
        planned: &Request,
        pursued: &Request,
        budget: &Budget,
        sieve: &(dyn Fn() -> Box<Sieve<'s>> + Sync),
        judge: &Judge,
    ) -> Result<(), Refusal> {
        let (objective, key) = (self.objective, |values: &[i64]| judge.answers(values));
        let mut run = |plan: ChosenTree| self.pursue(pursued, &plan, budget, sieve, &key);
        match planned.textbook {
            Some(method) => {
                self.stats.depths =
                    textbook::with_plan(model, method, planned.seed, objective, &mut run)?
            }
            None => choose::with_plan(model, planned, budget, objective, &mut run)?,
        }
        Ok(())
    }

    /// What is left of the limits.
    pub(super) fn budget(&self) -> Budget {
        Budget::new(
            self.request.stop(),
            self.request.max_nodes.map(|most| most.saturating_sub(self.tally.nodes)),
        )
    }

    pub(super) fn note(&mut self, plan: &ChosenTree) {
        (self.stats.engine, self.stats.tasks) = (plan.engine, plan.tree.tasks());
        self.stats.reason.clone_from(&plan.reason);
    }

    pub(super) fn report_one(&mut self, values: &[i64]) -> bool {
        self.tally.solutions += 1_u32;
        if self.request.goal == Goal::Count {
            return true;
        }
        let mut text = Vec::new();
        (self.format)(values, &mut text);
        self.observer
            .solution(Found { values, text: &text, task: self.request.shard.index - 1 })
            .is_continue()
    }

    pub(super) fn pursue<'s>(
        &mut self,
        request: &Request,
        plan: &ChosenTree,
        budget: &Budget,
        sieve: &(dyn Fn() -> Box<Sieve<'s>> + Sync),
        key: &dyn Fn(&[i64]) -> Vec<i64>,
    ) {
        self.note(plan);
        let wanted = request.wanted();
        let unformatted = (sieve, &(|_: &[i64], _: &mut Vec<u8>| ()) as &Format);
        if request.only_counts() {
            return self.tally.add(run::count(plan.tree, request, budget));
        }
        if request.goal == Goal::Count {
            return self.tally.add(run::list(
                plan.tree,
                request,
                budget,
                wanted,
                unformatted,
                &mut |_: Found| ControlFlow::Continue(()),
            ));
        }
        if !request.sorted || plan.is_sorted {
            return self.tally.add(run::list(
                plan.tree,
                request,
                budget,
                wanted,
                (sieve, self.format),
                self.observer,
            ));
        }

        // The tree has an order of its own, so every solution is seen and the least are kept.
        let mut least: BTreeSet<(Vec<i64>, Vec<i64>)> = BTreeSet::new();
        let enough = wanted.filter(|_| request.goal == Goal::Unique);
        let tally =
            run::list(plan.tree, request, budget, enough, unformatted, &mut |found: Found| {
                least.insert((key(found.values), found.values.to_vec()));
                if wanted.is_some_and(|wanted| least.len() as u64 > wanted) {
                    least.pop_last();
                }
                ControlFlow::Continue(())
            });
        let is_cut = tally.solutions > Count::from(least.len());
        self.tally.add(Tally { solutions: Count::ZERO, ..tally });
        if !least.iter().all(|(_, values)| self.report_one(values)) || is_cut {
            self.tally.halt.get_or_insert(Halt::Enough);
        }
    }

    fn finish(
        mut self,
        searched: Result<(), Refusal>,
        started: Instant,
    ) -> Result<Outcome, Diagnostic> {
        match searched {
            Err(Refusal::Invalid(error)) => return Err(error),
            Err(Refusal::Halted(halt)) => self.tally.halt = Some(halt),
            Ok(()) => {}
        }
        let (objective, symmetries) = (self.objective, self.symmetries);
        let Tally { solutions, nodes, failures, halt, wrong } = self.tally;
        if let Some(Wrong(fault)) = wrong {
            return Err(Diagnostic::error(format!(
                "the `{}` engine gave a wrong answer: {fault}",
                self.stats.engine
            ))
            .note(
                "this is a fault in `solve`, not in the puzzle; another `--engine` may avoid it",
            ));
        }
        let status = match Status::of(self.request.goal, &solutions, halt, objective.is_some()) {
            // A shard has done its part, but proves nothing about the whole.
            Status::None | Status::Unique | Status::Optimal if self.request.shard.parts > 1 => {
                Status::Solved
            }
            status => status,
        };
        let stats = Stats { nodes, failures, time: started.elapsed(), ..self.stats };
        let bound = self.bound.filter(|_| status == Status::Stopped);
        Ok(Outcome { status, solutions, halt, objective, bound, symmetries, stats })
    }
}
