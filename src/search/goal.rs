//! Pursues a goal on whichever tree was chosen, and says what was proved.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Instant;

use super::choose::{self, Plan, Refusal};
use super::run::{self, Sieve, Tally, Wrong};
use super::{
    Engine, Format, Found, Observer, Outcome, Request, Stats, Status, cover, local, optimise,
};
use crate::base::Diagnostic;
use crate::data::matrix::Matrix;
use crate::engine::{Budget, Count, Halt};
use crate::model::{Evaluation, Expr, Goal, Model, Role};

/// Searches a model. Each solution is checked against it, formatted, and then reported in order.
pub fn solve(
    model: &Model,
    request: &Request,
    format: &Format,
    observer: &mut dyn Observer,
) -> Result<Outcome, Diagnostic> {
    let started = Instant::now();
    let judge = Judge::new(model);
    let mut search =
        Search { request, format, observer, tally: Tally::default(), stats: Stats::default() };
    let (mut objective, mut symmetries) = (None, None);
    let searched = (|| {
        if request.distinct {
            let budget = search.budget();
            symmetries = cover::with_classes(model, request, &budget, &mut |plan| {
                search.pursue(&plan, &budget, &|| judge.sieve(), &|values| judge.answers(values));
            })?;
            if symmetries.is_some() {
                return Ok(());
            }
        }
        if request.engine == Engine::Local {
            objective = local::solve(model, &judge, &mut search)?;
            return Ok(());
        }
        if local::suits(model, request) && local::first_try(model, &judge, &mut search)? {
            return Ok(());
        }
        if model.objective.is_some() {
            let Some(best) = optimise::best(model, &judge, &mut search)? else { return Ok(()) };
            objective = Some(best.objective);
            if request.goal == Goal::One && !request.sorted || search.tally.halt.is_some() {
                search.report_one(&best.assignment);
                return Ok(());
            }
        }
        let budget = search.budget();
        choose::with_plan(model, request, &budget, objective, &mut |plan| {
            search.pursue(&plan, &budget, &|| judge.sieve(), &|values| judge.answers(values));
        })
    })();
    Ok(Outcome { symmetries, ..search.finish(searched, objective, started)? })
}

/// Searches an exact-cover matrix. A solution is its options' indices.
pub fn solve_matrix(
    matrix: &Matrix,
    request: &Request,
    format: &Format,
    observer: &mut dyn Observer,
) -> Result<Outcome, Diagnostic> {
    let started = Instant::now();
    let mut search =
        Search { request, format, observer, tally: Tally::default(), stats: Stats::default() };
    let sieve = || -> Box<Sieve> {
        Box::new(|options| match matrix.is_solution(options) {
            true => Ok(Some(options.len())),
            false => Err(Wrong("its options are not an exact cover".into())),
        })
    };
    let budget = search.budget();
    let searched = cover::with_matrix(matrix, request, &budget, &mut |plan| {
        search.pursue(&plan, &budget, &sieve, &<[i64]>::to_vec)
    });
    let symmetries = searched.as_ref().ok().cloned().flatten();
    Ok(Outcome { symmetries, ..search.finish(searched.map(drop), None, started)? })
}

/// Checks solutions against the model as written.
pub(super) struct Judge<'a> {
    model: &'a Model,
    /// The expressions that the rules and the objective need.
    order: std::sync::OnceLock<Vec<Expr>>,
}

impl<'a> Judge<'a> {
    fn new(model: &'a Model) -> Self {
        Self { model, order: std::sync::OnceLock::new() }
    }

    /// Checks an assignment, and gives its objective (0 if there is none).
    pub fn check(&self, assignment: &[i64], evaluation: &mut Evaluation) -> Result<i64, Wrong> {
        let Model { variables, exprs, rules, objective, sources, .. } = self.model;
        let is_inside = |(variable, code): (&crate::model::Variable, &i64)| {
            let (min, max) = variable.domain.bounds();
            (min..=max).contains(code)
        };
        if assignment.len() < variables.len() || !variables.iter().zip(assignment).all(is_inside) {
            return Err(Wrong("a value lies outside its domain".into()));
        }
        let roots = || {
            rules
                .iter()
                .map(|rule| rule.condition)
                .chain(objective.iter().map(|objective| objective.value))
        };
        evaluation.run_only(exprs, self.order.get_or_init(|| exprs.needed_by(roots())), assignment);
        match rules.iter().find(|rule| evaluation.value(rule.condition) == 0) {
            Some(rule) => {
                Err(Wrong(format!("it breaks the rule at {}", sources.locate(rule.origin.span))))
            }
            None => Ok(objective.as_ref().map_or(0, |objective| evaluation.value(objective.value))),
        }
    }

    pub fn sieve(&self) -> Box<Sieve<'_>> {
        let mut evaluation = Evaluation::default();
        Box::new(move |assignment| {
            self.check(assignment, &mut evaluation).map(|_| Some(self.model.variables.len()))
        })
    }

    /// The codes that make up the solution, which `--sorted` goes by.
    fn answers(&self, assignment: &[i64]) -> Vec<i64> {
        let is_answer = self.model.variables.iter().map(|variable| variable.role == Role::Answer);
        assignment
            .iter()
            .zip(is_answer)
            .filter(|(_, is_answer)| *is_answer)
            .map(|(code, _)| *code)
            .collect()
    }
}

/// A search in progress.
pub(super) struct Search<'a> {
    pub request: &'a Request,
    format: &'a Format<'a>,
    pub observer: &'a mut dyn Observer,
    pub tally: Tally,
    pub stats: Stats,
}

impl Search<'_> {
    /// What is left of the limits.
    pub fn budget(&self) -> Budget {
        Budget::new(
            self.request.deadline,
            self.request.max_nodes.map(|most| most.saturating_sub(self.tally.nodes)),
        )
    }

    pub fn note(&mut self, plan: &Plan) {
        (self.stats.engine, self.stats.tasks) = (plan.engine, plan.tree.tasks());
        self.stats.reason.clone_from(&plan.reason);
    }

    pub fn report_one(&mut self, values: &[i64]) -> bool {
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

    fn pursue<'s>(
        &mut self,
        plan: &Plan,
        budget: &Budget,
        sieve: &(dyn Fn() -> Box<Sieve<'s>> + Sync),
        key: &dyn Fn(&[i64]) -> Vec<i64>,
    ) {
        self.note(plan);
        let (request, wanted) = (self.request, self.request.wanted());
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
        objective: Option<i64>,
        started: Instant,
    ) -> Result<Outcome, Diagnostic> {
        match searched {
            Err(Refusal::Invalid(error)) => return Err(error),
            Err(Refusal::Halted(halt)) => self.tally.halt = Some(halt),
            Ok(()) => {}
        }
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
        let status = Status::of(self.request.goal, &solutions, halt, objective.is_some());
        let stats = Stats { nodes, failures, time: started.elapsed(), ..self.stats };
        Ok(Outcome { status, solutions, halt, objective, symmetries: None, stats })
    }
}
