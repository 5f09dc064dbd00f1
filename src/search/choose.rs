//! Picks the engine for a model and a goal, and prepares its tree.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::race::{LEARNING_NANOSECONDS, Race};
use super::temper::Temper;
use super::{Engine, Request, Shard, cover};
use crate::analyse::lower::{Lowered, Lowering, lower};
use crate::analyse::queens::QueensBoard;
use crate::analyse::sudoku::SudokuBoard;
use crate::analyse::symmetry::{LexLeader, breaking::keep_representatives};

use crate::base::Diagnostic;
use crate::constraints::exact_cover::ExactCover;
use crate::engine::cover::{Purpose, Settings, sampler};
use crate::engine::csp::{self, Csp, Seeker, Step};
use crate::engine::kernels::queens::Queens;
use crate::engine::kernels::sudoku::Sudoku;
use crate::engine::learn::{Learn, Lister, Outcome};
use crate::engine::{Budget, Halt, Meter, Tree};
use crate::model::{Flat, Goal, Model, Posted, Snapshot, Var, View};

/// Engines race for at most this many solutions. Where all are wanted, the race settles a puzzle with fewer.
const MOST_RACED: u64 = 32;
/// Before all the solutions of a matrix are sought, the race has no longer round than this many nanoseconds.
const LONGEST_BRIEF_ROUND: u64 = 4_000_000;
/// How many solutions tell which engine lists them faster.
const SAMPLED_SOLUTIONS: u64 = 256;
/// How many solutions may be expected, if they are to be sorted in memory.
const MOST_SORTED: f64 = 500_000.0;
/// `auto` builds no matrix with more options than this.
const MOST_OPTIONS: u64 = 1 << 20;
/// Nor one with more tuples than this, for the rules beside a tiling.
const MOST_TUPLES: u64 = 50_000;

/// A search that is ready to run. Its solutions start with a code for each variable as written.
pub(super) struct Plan<'a> {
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

/// Calls `run` with a plan for the model's solutions: only those that reach `objective`, if it is given.
pub(super) fn with_plan(
    model: &Model,
    request: &Request,
    budget: &Budget,
    objective: Option<i64>,
    run: &mut dyn FnMut(Plan),
) -> Result<(), Refusal> {
    if request.engine == Engine::Auto && !request.plain && objective.is_none() && !request.sorted {
        if let Some(board) = SudokuBoard::recognise(model) {
            let tree = Sudoku::new(board, matches!(request.goal, Goal::All | Goal::Count));
            let reason = "the rules are those of a 9x9 sudoku".into();
            run(Plan { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
        if let Some(board) = QueensBoard::recognise(model) {
            let tree = Queens::new(board, request.only_counts());
            let reason = format!("the rules are those of queens; {}", tree.method());
            run(Plan { tree: &tree, engine: "kernel", reason, is_sorted: false });
            return Ok(());
        }
    }
    let mut flat = request.flatten(model);
    if let Some(fact) =
        flat.objective.as_ref().zip(objective).map(|(goal, value)| goal.equal_to(value))
    {
        flat.cut(fact);
    }
    let mut chooser = Chooser { model, objective, request, budget, run };
    match request.engine {
        Engine::Dlx => {
            let lowered = lower(&flat, Lowering::default())
                .map_err(|obstacle| Refusal::Invalid(obstacle.explain(model)))?;
            cover::with_lowered(&flat, &lowered, "asked for", request, budget, run)
        }
        Engine::Auto | Engine::Local => chooser.auto(flat),
        engine => {
            chooser.drop_symmetric_solutions(&mut flat);
            if engine == Engine::Csp {
                chooser.csp(&flat, "asked for")
            } else {
                chooser.learn(&flat, "asked for")
            }
        }
    }
}

struct Chooser<'a> {
    model: &'a Model,
    objective: Option<i64>,
    request: &'a Request,
    budget: &'a Budget,
    run: &'a mut dyn FnMut(Plan),
}

impl Chooser<'_> {
    fn drop_symmetric_solutions(&self, flat: &mut Flat) {
        let Request { goal, sorted, plain, distinct, .. } = *self.request;
        if goal == Goal::One && !sorted && !plain && !distinct && flat.objective.is_none() {
            keep_representatives(flat);
        }
    }

    fn auto(&mut self, mut flat: Flat) -> Result<(), Refusal> {
        let request = self.request;
        let (temper, matrix) = (Temper::of(&flat), OnceCell::new());
        // Rules against symmetry would be in the way of a matrix.
        if matches!(temper, Temper::Compact | Temper::Packing | Temper::Tiling)
            && request.goal == Goal::One
        {
            matrix.get_or_init(|| natural_matrix(&flat));
        }
        self.drop_symmetric_solutions(&mut flat);
        let lowered = || matrix.get_or_init(|| natural_matrix(&flat)).as_ref();

        // The least solutions cannot be told without seeing all.
        let wanted = request.wanted().filter(|_| !request.sorted || request.goal == Goal::Unique);
        let few = wanted.filter(|&wanted| wanted <= MOST_RACED);
        let mut leader = "csp";
        if request.shard == Shard::WHOLE && (few.is_some() || temper.learning_leads()) {
            let wanted = few.unwrap_or(MOST_RACED) as usize;
            let race = Race {
                flat: &flat,
                lowered: &|| (!request.plain).then(lowered).flatten(),
                temper,
                wanted,
                seed: request.seed,
            };
            let is_brief = few.is_none()
                && !matches!(temper, Temper::Sprawling | Temper::Latin)
                && lowered().is_some();
            if let Some(findings) =
                race.run(if is_brief { LONGEST_BRIEF_ROUND } else { u64::MAX }, self.budget)
            {
                if few.is_some() || findings.is_exhausted || findings.halt.is_some() {
                    let how = if findings.turns > 1 {
                        "the first of the engines to finish"
                    } else {
                        "done in its first turn"
                    };
                    let reason = format!("{}; {how}", temper.describe());
                    (self.run)(Plan {
                        tree: &findings,
                        engine: findings.engine,
                        reason,
                        is_sorted: false,
                    });
                    return Ok(());
                }
                leader = findings.engine;
            }
        }
        let is_sorted_prefix = request.sorted && request.goal != Goal::Count;
        // With no rule left, backtracking just multiplies the sizes of the domains.
        let has_rules = !flat.constraints.is_empty() || !flat.clauses.is_empty();
        match has_rules.then(lowered).flatten() {
            Some(lowered) if !is_sorted_prefix || self.has_few_covers(lowered)? => {
                cover::with_lowered(
                    &flat,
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
            _ if leader == "learn"
                && !is_sorted_prefix
                && !self.backtracking_keeps_up(&flat)? =>
            {
                self.learn(&flat, temper.describe())
            }
            _ if few.is_some() => self.csp(&flat, "a shard needs a tree that can be cut"),
            _ => self.csp(&flat, "there are many solutions to go through"),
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
        while learnt < SAMPLED_SOLUTIONS && lister.next(u64::MAX, &mut meter)? == Outcome::Solved {
            learnt += 1;
        }
        let until = lister.work() * LEARNING_NANOSECONDS / Seeker::NANOSECONDS_PER_WORK;
        let (mut seeker, mut found) = (Seeker::new(flat, &[], self.request.seed, self.budget)?, 0);
        while found < learnt
            && seeker.run(until.saturating_sub(seeker.work()), &mut meter)? == Step::Solution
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
        (self.run)(Plan { tree: &tree, engine: "csp", reason, is_sorted: request.sorted });
        Ok(())
    }

    fn learn(&mut self, flat: &Flat, why: &str) -> Result<(), Refusal> {
        let reason = format!("{why}; propagation with clause learning");
        let is_cut = self.request.wanted().is_none();
        let tree =
            if is_cut { Learn::for_all(flat, &[], self.budget)? } else { Learn::new(flat, &[]) };
        (self.run)(Plan { tree: &tree, engine: "learn", reason, is_sorted: false });
        Ok(())
    }
}

/// The model as a matrix, if each rule is simply some items of it.
fn natural_matrix(flat: &Flat) -> Option<Lowered> {
    let options = flat.vars().map(|var| flat.size(var)).fold(0, u64::saturating_add);
    let is_suited = !flat.has_helpers() && options <= MOST_OPTIONS;
    is_suited
        .then(|| lower(flat, Lowering { direct_only: !is_nearly_a_tiling(flat), names: None }).ok())
        .flatten()
}

/// Whether it is an exact cover with a few small rules beside it, which are then worth their tuples.
fn is_nearly_a_tiling(flat: &Flat) -> bool {
    let is_cover = |posted: &&Posted| posted.constraint.downcast::<ExactCover>().is_some();
    let tuples = |posted: &Posted| {
        let vars: BTreeSet<Var> = posted.scope.iter().filter_map(View::var).collect();
        vars.into_iter().map(|var| flat.size(var)).fold(1, u64::saturating_mul)
    };
    let others = || flat.constraints.iter().filter(|posted| !is_cover(posted));
    others().count() < flat.constraints.len()
        && others().map(tuples).fold(0, u64::saturating_add) <= MOST_TUPLES
}
