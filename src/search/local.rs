//! Runs local search alone, when it is asked for.

use super::choose::Refusal;
use super::goal::Search;
use super::judge::Judge;
use super::{Request, Shard};
use crate::base::Diagnostic;
use crate::engine::local::Local;
use crate::engine::{Halt, Meter};
use crate::model::{Evaluation, Goal, Model};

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
    (search.stats.engine, search.stats.tasks) = ("local", 1);
    search.stats.reason = "asked for; min-conflicts, then annealing".into();
    let mut local = Local::new(model, search.request.seed, &search.budget())?;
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
