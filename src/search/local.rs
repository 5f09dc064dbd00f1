//! Runs local search: when it is asked for, and as a first try at one solution of a big model.

use super::choose::Refusal;
use super::goal::Search;
use super::judge::Judge;
use super::{Engine, Request, Shard};
use crate::base::Diagnostic;
use crate::engine::local::Local;
use crate::engine::{Halt, Meter};
use crate::model::{Evaluation, Goal, Model};

/// With more values than this in all its domains, a model is big enough for a first try.
const MOST_VALUES_OF_A_SMALL_MODEL: u64 = 4096;

/// In a denser model each move is so slow that a short try seldom gets anywhere.
const MOST_TERMS_FOR_EACH_VARIABLE: usize = 256;

/// The first try has a fixed amount of work, and some for each term of the model, so that it costs
/// little beside compiling.
const FIRST_TRY: Effort = Effort { fixed: 50_000, for_each_term: 32 };

/// Without a limit of the user's, the search gives up after this much work that finds nothing.
const PATIENCE: Effort = Effort { fixed: 300_000_000, for_each_term: 500 };

/// Better solutions are checked and announced at most once in this much work.
const TURN: Effort = Effort { fixed: 1_000_000, for_each_term: 4 };

struct Effort {
    fixed: u64,
    for_each_term: u64,
}

impl Effort {
    fn on(&self, model: &Model) -> u64 {
        self.fixed + self.for_each_term * model.exprs.size() as u64
    }
}

/// Whether `auto` should begin with [`first_try`].
pub(super) fn suits(model: &Model, request: &Request) -> bool {
    let values = model.variables.iter().map(|variable| variable.domain.size());
    request.engine == Engine::Auto
        && !request.plain
        && model.objective.is_none()
        && obstacle(request).is_none()
        && values.fold(0, u64::saturating_add) > MOST_VALUES_OF_A_SMALL_MODEL
        && model.exprs.size() <= MOST_TERMS_FOR_EACH_VARIABLE * model.variables.len()
}

/// Reports a solution, if a short search finds one, and says whether it did.
pub(super) fn first_try(model: &Model, judge: &Judge, search: &mut Search) -> Result<bool, Halt> {
    let mut local = start(model, search, "one solution of a big model")?;
    let outcome = take_turn(&mut local, FIRST_TRY.on(model), search);
    let Some(solution) = local.best() else { return outcome.map(|()| false) };
    match judge.check(solution, &mut Evaluation::default()) {
        Ok(_) => _ = search.report_one(solution),
        Err(wrong) => search.tally.wrong = Some(wrong),
    }
    Ok(true)
}

/// Reports the best solution that local search finds, and returns its objective.
///
/// Unless one solution is all that was asked for, it leaves a halt in the tally: nothing is proved.
pub(super) fn solve(
    model: &Model,
    judge: &Judge,
    search: &mut Search,
) -> Result<Option<i64>, Refusal> {
    if let Some(error) = obstacle(search.request) {
        return Err(Refusal::Invalid(error));
    }
    let has_a_limit = search.request.deadline.is_some() || search.request.max_nodes.is_some();
    let mut local = start(model, search, "asked for")?;
    let (mut checked, mut evaluation) = (None, Evaluation::default());
    let mut solutions_seen = 0;
    let halt = loop {
        let outcome = take_turn(&mut local, TURN.on(model), search);
        if let Some(solution) = local.best().filter(|_| local.solutions() > solutions_seen) {
            solutions_seen = local.solutions();
            match judge.check(solution, &mut evaluation) {
                Ok(objective) => checked = Some(objective),
                Err(wrong) => {
                    search.tally.wrong = Some(wrong);
                    return Ok(None);
                }
            }
            if let (Some(objective), Some(_)) = (checked, &model.objective) {
                search.observer.improved(objective);
            }
        }
        match outcome {
            Err(halt) => break Some(halt),
            Ok(()) if checked.is_some() && model.objective.is_none() => break None,
            Ok(()) if local.is_finished() => break Some(Halt::GaveUp),
            Ok(()) if !has_a_limit && local.fruitless_work() > PATIENCE.on(model) => {
                break Some(Halt::GaveUp);
            }
            Ok(()) => {}
        }
    };
    search.tally.halt = halt;
    local.best().into_iter().for_each(|solution| _ = search.report_one(solution));
    Ok(checked.filter(|_| model.objective.is_some()))
}

fn start(model: &Model, search: &mut Search, why: &str) -> Result<Local, Halt> {
    search.stats.engine = "local";
    search.stats.reason = format!("{why}; min-conflicts, then annealing");
    search.stats.tasks = 1;
    Local::new(model, search.request.seed, &search.budget())
}

fn take_turn(local: &mut Local, work: u64, search: &mut Search) -> Result<(), Halt> {
    let budget = search.budget();
    let mut meter = Meter::new(&budget);
    let outcome = local.run(work, &mut meter);
    search.tally.nodes += meter.nodes;
    outcome.map(|_| ())
}

/// Why local search cannot do what is asked.
fn obstacle(request: &Request) -> Option<Diagnostic> {
    let cannot = match request.goal {
        Goal::Unique => "prove that a solution is unique",
        Goal::All => "list solutions",
        Goal::Count => "count solutions",
        Goal::One if request.sorted => "find the least solution, as `--sorted` asks",
        Goal::One if request.shard != Shard::WHOLE => "be split into shards",
        Goal::One => return None,
    };
    let help = match request.goal {
        Goal::One => "leave that option out, or choose another `--engine`",
        _ => "ask for one solution with `--one`, or choose another `--engine`",
    };
    Some(
        Diagnostic::error(format!("the `local` engine cannot {cannot}"))
            .note("local search finds solutions, but never sees them all")
            .help(help),
    )
}
