//! Picks the engine for a model and a goal, and prepares its tree.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::portfolio::{Aim, Findings, Portfolio, Problem, Spares, Stage};
use super::{Engine, Request, Shard, cover};
use crate::analyse::lower::{Lowered, Lowering, lower};
use crate::analyse::queens::QueensBoard;
use crate::analyse::sudoku::SudokuBoard;
use crate::analyse::symmetry::LexLeader;

use crate::analyse::reword::{reword, spells_integers};
use crate::base::Diagnostic;
use crate::engine::cover::{Purpose, Settings, sampler};
use crate::engine::csp::{self, Csp, RestartingSearch};
use crate::engine::kernels::queens::Queens;
use crate::engine::kernels::sudoku::Sudoku;
use crate::engine::learn::{self, Learn, Lister};
use crate::engine::{Budget, Halt, Meter, Reached, Tree};
use crate::model::{Flat, Goal, Model};

/// The portfolio seeks at most this many solutions. Where all are wanted, it settles a puzzle with
/// fewer.
const MOST_SOUGHT: u64 = 32;
/// Where exact cover has ways to count that no member has, the portfolio gets this many nanoseconds.
const BRIEF_PORTFOLIO: u64 = 6_000_000;
/// Booleans that spell integers are searched as they are for this long, or this long for each node.
const BEFORE_REWORDING: u64 = 3_000_000;
const WORK_PER_NODE_REWORDED: u64 = 1000;
/// How many solutions tell which engine lists them faster.
const SAMPLED_SOLUTIONS: u64 = 256;
/// How many solutions may be expected, if they are to be sorted in memory.
const MOST_SORTED: f64 = 500_000.0;

/// A search that is ready to run. Its solutions start with a code for each variable as written.
pub(super) struct ChosenTree<'a> {
    pub tree: &'a dyn Tree,
    pub engine: &'static str,
    /// Why this engine, and how it searches.
    pub reason: String,
    /// Whether its solutions come in the order that `--sorted` asks for.
    pub is_sorted: bool,
}

/// Why there is no plan.
pub(super) enum Refusal {
    Invalid(Diagnostic),
    Halted(Halt),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Refusal::Halted(halt)
    }
}

/// Calls `run` with a plan for the model's solutions: only those that reach `objective`, if it is
/// given.
pub(super) fn with_plan(
    model: &Model,
    request: &Request,
    budget: &Budget,
    objective: Option<i64>,
    run: &mut dyn FnMut(ChosenTree),
) -> Result<(), Refusal> {
    if request.engine == Engine::Auto && !request.plain && objective.is_none() && !request.sorted {
        if let Some(board) = SudokuBoard::recognise(model) {
            let tree = Sudoku::new(board, matches!(request.goal, Goal::All | Goal::Count));
            let reason = "the rules are those of a 9x9 sudoku".into();
            run(ChosenTree { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
        if let Some(board) = QueensBoard::recognise(model) {
            let tree = Queens::new(board, request.only_counts());
            let reason = format!("the rules are those of queens; {}", tree.method());
            run(ChosenTree { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
    }
    let restrict = |flat: &mut Flat| {
        let reached =
            flat.objective.as_ref().zip(objective).map(|(goal, value)| goal.equal_to(value));
        reached.into_iter().for_each(|fact| flat.cut(fact));
    };
    let Request { goal, engine, sorted, plain, distinct, .. } = *request;
    let takes_any =
        goal == Goal::One && !sorted && !plain && !distinct && model.objective.is_none();
    let spares = if takes_any && engine != Engine::Dlx { Spares::Drop } else { Spares::Keep };
    let problem = Problem::new(model, request, spares, objective.map(|_| &restrict as _));
    let presolved = || {
        problem.advance(Stage::Presolved, 0, budget);
        problem.latest()
    };
    let mut chooser = Chooser { model, objective, request, budget, run };
    match engine {
        Engine::Dlx => {
            let lowered = lower(problem.flat(), Lowering::default())
                .map_err(|obstacle| Refusal::Invalid(obstacle.explain(model)))?;
            cover::with_lowered(problem.flat(), &lowered, "asked for", request, budget, run)
        }
        Engine::Auto | Engine::Local => chooser.auto(&problem),
        Engine::Csp => chooser.csp(presolved(), "asked for"),
        Engine::Learn => match chooser.few().and_then(|few| chooser.portfolio(&problem, Some(few)))
        {
            Some(findings) => {
                chooser.report(&findings, "asked for; propagation with clause learning".into());
                Ok(())
            }
            None => chooser.learn(presolved(), "asked for"),
        },
    }
}

struct Chooser<'a> {
    model: &'a Model,
    objective: Option<i64>,
    request: &'a Request,
    budget: &'a Budget,
    run: &'a mut dyn FnMut(ChosenTree),
}

impl Chooser<'_> {
    /// What the portfolio finds of `few` solutions, or if all are wanted, of the first few.
    fn portfolio<'p>(&self, problem: &'p Problem<'p>, few: Option<u64>) -> Option<Findings> {
        let request = self.request;
        if request.shard != Shard::WHOLE || few.is_none() && !problem.measures().favours_learning()
        {
            return None;
        }
        let mut engines = vec![Engine::Learn];
        if request.engine != Engine::Learn {
            engines
                .extend([Engine::Csp].into_iter().chain((!request.plain).then_some(Engine::Dlx)));
        }
        let suits_local = matches!(request.goal, Goal::One | Goal::Unique)
            && request.allows_short_cuts()
            && problem.model.objective.is_none();
        engines.extend(suits_local.then_some(Engine::Local));
        let is_brief =
            few.is_none() && problem.measures().is_mostly_choices() && problem.matrix().is_some();
        let aim = Aim::Solutions(few.unwrap_or(MOST_SOUGHT) as usize);
        let most_work = if is_brief { BRIEF_PORTFOLIO } else { u64::MAX };
        let run = |problem: &Problem, work: u64| {
            Portfolio::new(problem, &engines, aim).run(work, self.budget, &mut ())
        };
        let may_reword = few.is_some() && self.objective.is_none() && !request.plain;
        if !may_reword || !spells_integers(self.model) {
            return run(problem, most_work);
        }
        // An easy puzzle is over before it could be reworded.
        let before = BEFORE_REWORDING.max(WORK_PER_NODE_REWORDED * self.model.exprs.size() as u64);
        run(problem, before).or_else(|| {
            let Some(rewording) = reword(self.model) else { return run(problem, most_work) };
            let mut findings = run(&problem.reworded(&rewording.model), most_work)?;
            for solution in &mut findings.solutions {
                *solution = rewording.original(solution);
            }
            Some(findings)
        })
    }

    /// How many solutions are wanted, if the portfolio can seek that many.
    fn few(&self) -> Option<u64> {
        let request = self.request;
        // The least solutions cannot be told without seeing all.
        let wanted = request.wanted().filter(|_| !request.sorted || request.goal == Goal::Unique);
        wanted.filter(|&wanted| wanted <= MOST_SOUGHT)
    }

    fn report(&mut self, findings: &Findings, reason: String) {
        (self.run)(ChosenTree {
            tree: findings,
            engine: findings.engine.name(),
            reason,
            is_sorted: false,
        });
    }

    fn auto<'p>(&mut self, problem: &'p Problem<'p>) -> Result<(), Refusal> {
        let (request, few) = (self.request, self.few());
        let findings = self.portfolio(problem, few);
        if let Some(findings) = &findings
            && (few.is_some() || findings.is_exhausted || findings.halt.is_some())
        {
            self.report(findings, findings.describe());
            return Ok(());
        }
        let learning_leads = findings.is_some_and(|findings| findings.engine == Engine::Learn);
        problem.advance(Stage::Presolved, 0, self.budget);
        let flat = problem.latest();
        let is_sorted_prefix = request.sorted && request.goal != Goal::Count;
        // With no rule left, backtracking just multiplies the sizes of the domains.
        let has_rules =
            !flat.is_refuted && (!flat.constraints.is_empty() || !flat.clauses.is_empty());
        match has_rules.then(|| problem.matrix()).flatten() {
            Some(lowered) if !is_sorted_prefix || self.has_few_covers(lowered)? => {
                cover::with_lowered(
                    problem.whole(),
                    lowered,
                    if lowered.tabled == 0 {
                        "every rule is an exact-cover item"
                    } else {
                        "it is a tiling, with a few small rules beside it"
                    },
                    request,
                    self.budget,
                    self.run,
                )
            }
            _ if learning_leads && !is_sorted_prefix && !self.backtracking_keeps_up(flat)? => {
                self.learn(flat, "it found the first solutions soonest")
            }
            _ if few.is_some() => self.csp(flat, "a shard needs a tree that can be cut"),
            _ => self.csp(flat, "there are many solutions to go through"),
        }
    }

    /// Whether it is better to sort all the covers than to search in order, which may be far slower.
    fn has_few_covers(&self, lowered: &Lowered) -> Result<bool, Halt> {
        if self.request.wanted().is_some() {
            return Ok(false);
        }
        let mut sample = sampler(&lowered.matrix, Settings::new(Purpose::List, false));
        let mut random = Pcg64Mcg::seed_from_u64(0);
        let solutions: f64 = (0..SAMPLED_SOLUTIONS).map(|_| sample(&mut random).solutions).sum();
        self.budget.check().map(|()| solutions <= MOST_SORTED * SAMPLED_SOLUTIONS as f64)
    }

    /// Whether backtracking goes through solutions as fast as learning, on a sample of each.
    fn backtracking_keeps_up(&self, flat: &Flat) -> Result<bool, Halt> {
        let mut meter = Meter::new(self.budget);
        let (mut lister, mut learnt) = (Lister::new(flat, &[]), 0);
        while learnt < SAMPLED_SOLUTIONS && lister.next(u64::MAX, &mut meter)? == Reached::Solution
        {
            learnt += 1;
        }
        let until =
            lister.steps() * learn::NANOSECONDS_PER_STEP / RestartingSearch::NANOSECONDS_PER_STEP;
        let (mut restarting, mut found) =
            (RestartingSearch::new(flat, &[], self.request.seed, self.budget)?, 0);
        while found < learnt
            && restarting.search(until.saturating_sub(restarting.steps()), &mut meter)?
                == Reached::Solution
        {
            found += 1;
        }
        Ok(found == learnt)
    }

    fn csp(&mut self, flat: &Flat, why: &str) -> Result<(), Refusal> {
        let request = self.request;
        let purpose = match request.wanted() {
            _ if request.only_counts() => csp::Purpose::Count,
            _ if request.sorted => csp::Purpose::Sorted,
            Some(_) if request.shard == Shard::WHOLE => csp::Purpose::First,
            _ => csp::Purpose::List,
        };
        let impose = |flat: &mut Flat| {
            (request.only_counts() && !request.plain).then_some(())?;
            LexLeader::impose(self.model, self.objective, flat, &|| self.budget.check().is_err())
        };
        let settings = csp::Settings { purpose, seed: request.seed };
        let tree = Csp::by_classes(flat, &[], settings, &impose, self.budget)?;
        let reason = format!("{why}; {}", tree.method());
        (self.run)(ChosenTree { tree: &tree, engine: "csp", reason, is_sorted: request.sorted });
        Ok(())
    }

    fn learn(&mut self, flat: &Flat, why: &str) -> Result<(), Refusal> {
        let reason = format!("{why}; propagation with clause learning");
        let is_cut = self.request.wanted().is_none();
        let tree =
            if is_cut { Learn::for_all(flat, &[], self.budget)? } else { Learn::new(flat, &[]) };
        (self.run)(ChosenTree { tree: &tree, engine: "learn", reason, is_sorted: false });
        Ok(())
    }
}
