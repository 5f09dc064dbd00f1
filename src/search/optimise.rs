//! Finds the best value of the objective, by branch and bound.

use super::choose::Refusal;
use super::goal::Search;
use super::judge::Judge;
use super::portfolio::{Aim, Portfolio, Problem, Referee, Spares};
use super::{Engine, Shard};
use crate::analyse::lower::{Lowering, lower};
use crate::analyse::presolve::independent_parts;
use crate::analyse::reword::{Rewording, reword};
use crate::engine::cover::{self, Cover};
use crate::engine::{Budget, Halt, Meter, Tree};
use crate::model::{Evaluation, Fact, Flat, FlatRole, Goal, Model, Relation, Snapshot, Var};

/// Shards share out at most two to the power of this many parts of the domains.
const MOST_SHARD_BITS: u32 = 12;

/// The whole gets this many nanoseconds before its independent parts are taken in turn.
const BEFORE_PARTS: u64 = 3_000_000;

pub(super) struct Best {
    pub objective: i64,
    /// A code for each variable as written, checked by the judge.
    pub assignment: Vec<i64>,
}

/// The best solution found. It is optimal unless this leaves a halt in the search's tally.
pub(super) fn best(
    model: &Model,
    judge: &Judge,
    search: &mut Search,
) -> Result<Option<Best>, Refusal> {
    let (request, budget) = (search.request, search.budget());
    // For any other goal every shard needs the true optimum, and they share the listing instead.
    let is_shared = request.shard != Shard::WHOLE
        && request.goal == Goal::One
        && !request.sorted
        && !request.distinct;
    let shard = if is_shared { request.shard } else { Shard::WHOLE };
    let restrict = |flat: &mut Flat| keep_share(flat, shard);
    let spares =
        if request.plain || request.engine == Engine::Dlx { Spares::Keep } else { Spares::Drop };
    let rewording = (spares == Spares::Drop && !is_shared).then(|| reword(model)).flatten();
    let model = rewording.as_ref().map_or(model, |rewording| &rewording.model);
    let problem = Problem::new(model, request, spares, is_shared.then_some(&restrict));
    if problem.flat().objective.is_none() {
        return Ok(None);
    }
    search.stats.tasks = 1;
    let mut record = Record {
        model,
        rewording: rewording.as_ref(),
        judge,
        search,
        best: None,
        is_whole: !is_shared,
    };
    let outcome = match request.engine {
        Engine::Dlx => record.by_covers(problem.flat(), &budget),
        _ => record.by_portfolio(&problem, is_shared, &budget).map_err(Refusal::from),
    };
    match outcome {
        Err(Refusal::Halted(halt)) => record.search.tally.halt = Some(halt),
        other => other?,
    }
    let best = record.best.take();
    Ok(best.map(|best| Best { assignment: record.as_written(&best.assignment), ..best }))
}

/// Halves the first few answers' domains, deals out the parts that this makes, and keeps a shard's.
fn keep_share(flat: &mut Flat, shard: Shard) {
    if shard == Shard::WHOLE {
        return;
    }
    let bits = (shard.parts.ilog2() + 4).min(MOST_SHARD_BITS) as usize;
    let open =
        flat.vars().filter(|&var| flat.role(var) == FlatRole::Answer && flat.value(var).is_none());
    let halves = open.map(|var| {
        Fact::at_most(
            var,
            flat.min(var).wrapping_add_unsigned(flat.max(var).abs_diff(flat.min(var)) / 2),
        )
    });
    let halves: Vec<Fact> = halves.take(bits).collect();
    for part in (0..1_usize << halves.len()).filter(|part| part % shard.parts != shard.index - 1) {
        flat.add_clause(
            halves.iter().rev().enumerate().map(|(at, half)| half.is(part >> at & 1 == 1)),
            0,
        );
    }
}

/// The best solution so far.
struct Record<'a, 's> {
    /// The model that is searched, whose codes `best` has.
    model: &'a Model,
    rewording: Option<&'a Rewording>,
    judge: &'a Judge<'a>,
    search: &'a mut Search<'s>,
    best: Option<Best>,
    /// Whether the search in hand is of all the solutions, so that its bounds hold for all.
    is_whole: bool,
}

impl Referee for Record<'_, '_> {
    fn check(&mut self, solution: &[i64]) -> Result<i64, Halt> {
        self.judge.check(&self.as_written(solution), &mut Evaluation::default()).map_err(|wrong| {
            self.search.tally.wrong = Some(wrong);
            Halt::Enough
        })
    }

    fn improved(&mut self, solution: &[i64], objective: i64) {
        self.search.observer.improved(objective);
        let assignment = solution[..self.model.variables.len()].to_vec();
        self.best = Some(Best { objective, assignment });
        self.search.request.progress.note_best(objective);
    }

    fn bounded(&mut self, bound: i64) {
        if self.is_whole {
            self.search.bound = Some(bound);
            self.search.request.progress.note_bound(bound);
        }
    }
}

impl Record<'_, '_> {
    fn as_written(&self, solution: &[i64]) -> Vec<i64> {
        self.rewording.map_or_else(|| solution.to_vec(), |rewording| rewording.original(solution))
    }

    /// The hints may make up a solution, which is then something to show however soon time runs out.
    fn try_hints(&mut self, flat: &Flat) {
        let mut codes: Vec<i64> = flat.vars().map(|var| flat.min(var)).collect();
        for hint in flat.hints.iter().filter(|hint| hint.relation == Relation::Equal) {
            codes[hint.var.index()] = hint.value;
        }
        if !flat.hints.is_empty()
            && let Ok(objective) =
                self.judge.check(&self.as_written(&codes), &mut Evaluation::default())
        {
            self.improved(&codes, objective);
        }
    }

    fn by_portfolio<'p>(
        &mut self,
        problem: &'p Problem<'p>,
        is_shared: bool,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let request = problem.request;
        // Hints and local search know nothing of shards.
        let engines = match request.engine {
            Engine::Auto if is_shared || request.plain => &[Engine::Learn, Engine::Csp][..],
            Engine::Auto => &[Engine::Learn, Engine::Csp, Engine::Local],
            engine => &[engine],
        };
        if !is_shared && budget.check().is_ok() && budget.max_nodes != Some(0) {
            self.try_hints(problem.flat());
        }
        let parts = if is_shared || request.plain {
            Vec::new()
        } else {
            independent_parts(problem.whole())
        };
        if parts.is_empty() {
            return self.run(problem, engines, u64::MAX, budget).map(drop);
        }
        // The parts start from one solution of the whole.
        let mut work = BEFORE_PARTS;
        while self.best.is_none() {
            if self.run(problem, engines, work, budget)? {
                return Ok(());
            }
            work = work.saturating_mul(8);
        }
        self.by_parts(&parts, engines)
    }

    /// Makes each part as good as it can be, with the others held. That makes the whole optimal.
    fn by_parts(&mut self, parts: &[Vec<Var>], engines: &[Engine]) -> Result<(), Halt> {
        let engines: Vec<Engine> =
            engines.iter().copied().filter(|&it| it != Engine::Local).collect();
        self.is_whole = false;
        for own in 0..parts.len() {
            let codes = self.best.as_ref().map(|best| best.assignment.clone()).unwrap_or_default();
            let hold_others = |flat: &mut Flat| {
                let others = parts[..own].iter().chain(&parts[own + 1..]).flatten();
                others.for_each(|&var| flat.cut(Fact::equal(var, codes[var.index()])));
            };
            let problem = Problem::new(
                self.model,
                self.search.request,
                Spares::DropDominated,
                Some(&hold_others),
            );
            self.run(&problem, &engines, u64::MAX, &self.search.budget())?;
        }
        self.search.stats.reason += &format!(", on {} independent parts", parts.len());
        Ok(())
    }

    /// Says whether the portfolio came to its end within the work.
    fn run<'p>(
        &mut self,
        problem: &'p Problem<'p>,
        engines: &[Engine],
        work: u64,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let mut portfolio = Portfolio::new(problem, engines, Aim::Optimum);
        self.best.iter().for_each(|best| portfolio.beat(&best.assignment, best.objective));
        let Some(findings) = portfolio.run(work, budget, self) else { return Ok(false) };
        let Search { stats, tally, request, .. } = self.search;
        let why =
            if request.engine == Engine::Auto { findings.describe() } else { "asked for".into() };
        (stats.engine, stats.reason) = (findings.engine.name(), format!("{why}; branch and bound"));
        tally.nodes += findings.nodes;
        tally.failures += findings.failures;
        findings.halt.map_or(Ok(true), Err)
    }

    /// Exact cover knows no objective, so each better solution takes a new matrix.
    fn by_covers(&mut self, flat: &Flat, budget: &Budget) -> Result<(), Refusal> {
        self.search.stats.engine = "dlx";
        self.search.stats.reason = "asked for; a new matrix for each better solution".into();
        let mut meter = Meter::new(budget);
        let outcome = loop {
            match self.better_cover(flat.clone(), &mut meter) {
                Ok(true) => {}
                end => break end.map(drop),
            }
        };
        self.search.tally.nodes += meter.nodes;
        self.search.tally.failures += meter.failures;
        outcome
    }

    /// Says whether it found a solution that beats the best so far.
    fn better_cover(&mut self, mut flat: Flat, meter: &mut Meter) -> Result<bool, Refusal> {
        if let (Some(objective), Some(best)) = (&flat.objective, &self.best) {
            flat.cut(objective.better_than(best.objective));
        }
        let lowered = lower(&flat, Lowering::default())
            .map_err(|obstacle| Refusal::Invalid(obstacle.explain(self.model)))?;
        let settings = cover::Settings::new(cover::Purpose::First(1), self.search.request.plain);
        let cover = Cover::new(&lowered.matrix, settings, meter.budget())?;
        let (mut walker, mut found) = (cover.walker(), None);
        let outcome = (0..cover.tasks()).try_for_each(|task| {
            walker.list(task, meter, &mut |options| {
                lowered.assign(options, found.insert(Vec::new()));
                Err(Halt::Enough)
            })
        });
        let Some(solution) = found else { return Ok(outcome.map(|()| false)?) };
        let objective = self.check(&solution)?;
        self.improved(&solution, objective);
        Ok(true)
    }
}
