//! Finds the best value of the objective. Engines take turns, and each has to beat the best so far.

use super::choose::Refusal;
use super::goal::Search;
use super::judge::Judge;
use super::race::{LEARNING_NANOSECONDS, rounds};
use super::temper::Temper;
use super::{Engine, Shard};
use crate::analyse::lower::{Lowering, lower};
use crate::analyse::representatives::keep_representatives;

use crate::engine::cover::{self, Cover};
use crate::engine::csp::{Seeker, Step};
use crate::engine::learn::{Optimiser, Outcome};
use crate::engine::local::Local;
use crate::engine::{Halt, Meter, Tree};
use crate::model::{
    Evaluation, Fact, Flat, FlatObjective, FlatRole, Goal, Model, Relation, Snapshot,
};

/// About how long a unit of local search takes.
const LOCAL_NANOSECONDS: u64 = 10;
/// Local search joins in after this many rounds.
const ROUNDS_WITHOUT_LOCAL: usize = 3;
/// No round is longer than this, so that each engine soon hears of the others' solutions.
const LONGEST_ROUND: u64 = 200_000_000;
/// Shards share out at most two to the power of this many parts of the domains.
const MOST_SHARD_BITS: u32 = 12;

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
    let mut flat = request.flatten(model);
    if !request.plain && request.engine != Engine::Dlx {
        keep_representatives(&mut flat);
    }
    // For any other goal every shard needs the true optimum, and they share the listing instead.
    let is_shared = request.shard != Shard::WHOLE
        && request.goal == Goal::One
        && !request.sorted
        && !request.distinct;
    if is_shared {
        keep_share(&mut flat, request.shard);
    }
    let Some(objective) = &flat.objective else { return Ok(None) };
    let mut contest = Contest {
        model,
        flat: &flat,
        objective,
        judge,
        search,
        meter: Meter::new(&budget),
        best: None,
    };
    let outcome = if request.engine == Engine::Dlx {
        contest.cover_again_and_again()
    } else {
        contest.take_turns(!is_shared).map_err(Refusal::from)
    };
    let Contest { meter, best, search, .. } = contest;
    search.tally.nodes += meter.nodes;
    search.tally.failures += meter.failures;
    match outcome {
        Err(Refusal::Halted(halt)) => search.tally.halt = Some(halt),
        other => other?,
    }
    Ok(best)
}

/// Halves the first few answers' domains, deals out the parts that this makes, and keeps a shard's.
fn keep_share(flat: &mut Flat, shard: Shard) {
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

struct Contest<'a, 's> {
    model: &'a Model,
    flat: &'a Flat,
    objective: &'a FlatObjective,
    judge: &'a Judge<'a>,
    search: &'a mut Search<'s>,
    meter: Meter<'a>,
    best: Option<Best>,
}

impl<'a> Contest<'a, '_> {
    /// Checks and announces a solution that is better than the best so far, and gives its objective.
    fn accept(&mut self, assignment: &[i64]) -> Result<i64, Halt> {
        let objective =
            self.judge.check(assignment, &mut Evaluation::default()).map_err(|wrong| {
                self.search.tally.wrong = Some(wrong);
                Halt::Enough
            })?;
        self.search.observer.improved(objective);
        self.best =
            Some(Best { objective, assignment: assignment[..self.model.variables.len()].to_vec() });
        Ok(objective)
    }

    /// The hints may make up a solution, which is then something to show however soon time runs out.
    fn try_hints(&mut self) -> Result<(), Halt> {
        let mut codes: Vec<i64> = self.flat.vars().map(|var| self.flat.min(var)).collect();
        for hint in self.flat.hints.iter().filter(|hint| hint.relation == Relation::Equal) {
            codes[hint.var.index()] = hint.value;
        }
        if !self.flat.hints.is_empty()
            && self.judge.check(&codes, &mut Evaluation::default()).is_ok()
        {
            self.accept(&codes)?;
        }
        Ok(())
    }

    fn to_beat(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.objective)
    }

    fn take_turns(&mut self, is_whole: bool) -> Result<(), Halt> {
        let (engine, temper) = (self.search.request.engine, Temper::of(self.flat));
        self.search.stats.tasks = 1;
        self.search.stats.reason = match engine {
            Engine::Auto => {
                format!("{}; branch and bound, the engines taking turns", temper.describe())
            }
            _ => "asked for; branch and bound".into(),
        };
        self.search.stats.engine = if engine == Engine::Learn { "learn" } else { "csp" };
        let (mut seeker, mut optimiser, mut local) = (None, None, None);
        // How many rounds have gone by since local search last helped.
        let mut barren: u32 = 0;
        self.meter.tick(1)?;
        if is_whole {
            self.try_hints()?;
        }
        for (number, round) in rounds(self.flat).map(|round| round.min(LONGEST_ROUND)).enumerate() {
            let [csp_work, learn_work] = match (engine, temper.shares(number, round)) {
                (Engine::Csp, _) => [round, 0],
                (Engine::Learn, _) => [0, round],
                _ if seeker.as_ref().is_some_and(Seeker::is_proving) => {
                    [round, round / if temper.learning_leads() { 1 } else { 16 }]
                }
                (_, [_, csp, learn]) => [csp, learn],
            };
            for is_learning in [temper.learning_leads(), !temper.learning_leads()] {
                let is_proved = match is_learning {
                    true => learn_work > 0 && self.learn_turn(&mut optimiser, learn_work)?,
                    false => csp_work > 0 && self.csp_turn(&mut seeker, csp_work)?,
                };
                if is_proved {
                    return Ok(());
                }
            }
            if engine == Engine::Auto
                && is_whole
                && !self.search.request.plain
                && number >= ROUNDS_WITHOUT_LOCAL
            {
                let has_helped = self.local_turn(&mut local, round >> (1 + barren).min(6))?;
                barren = if has_helped { 0 } else { barren + 1 };
            }
        }
        unreachable!("there is always another round")
    }

    /// Says whether the best so far is proved optimal.
    fn csp_turn(&mut self, seeker: &mut Option<Seeker<'a>>, work: u64) -> Result<bool, Halt> {
        self.search.stats.engine = "csp";
        let seeker = match seeker {
            Some(seeker) => seeker,
            empty => empty.insert(Seeker::new(
                self.flat,
                &[],
                self.search.request.seed,
                self.meter.budget(),
            )?),
        };
        let until = seeker.work() + work / Seeker::NANOSECONDS_PER_WORK;
        loop {
            self.to_beat().into_iter().for_each(|value| seeker.beat(value));
            match seeker.run(until.saturating_sub(seeker.work()), &mut self.meter)? {
                Step::Solution => self.accept(seeker.solution())?,
                step => return Ok(step == Step::Exhausted),
            };
        }
    }

    fn learn_turn(
        &mut self,
        optimiser: &mut Option<Optimiser<'a>>,
        work: u64,
    ) -> Result<bool, Halt> {
        self.search.stats.engine = "learn";
        let optimiser =
            optimiser.get_or_insert_with(|| Optimiser::new(self.flat, self.objective, &[]));
        self.to_beat().into_iter().for_each(|value| optimiser.beat(value));
        let until = optimiser.work() + work / LEARNING_NANOSECONDS;
        loop {
            match optimiser.improve(until, &mut self.meter)? {
                Outcome::Solved => self.accept(optimiser.assignment())?,
                outcome => return Ok(outcome == Outcome::Refuted),
            };
        }
    }

    /// Says whether it found a better solution.
    fn local_turn(&mut self, local: &mut Option<Local>, work: u64) -> Result<bool, Halt> {
        let local = match local {
            Some(local) => local,
            empty => {
                empty.insert(Local::new(self.model, self.search.request.seed, self.meter.budget())?)
            }
        };
        self.to_beat().into_iter().for_each(|value| local.beat(value));
        let (before, outcome) =
            (local.solutions(), local.run(work / LOCAL_NANOSECONDS, &mut self.meter));
        let solution = local.best().filter(|_| local.solutions() > before);
        solution.map(|solution| self.accept(solution)).transpose()?;
        outcome.map(|_| solution.is_some())
    }

    /// Exact cover knows no objective, so each better solution takes a new matrix.
    fn cover_again_and_again(&mut self) -> Result<(), Refusal> {
        (self.search.stats.engine, self.search.stats.tasks) = ("dlx", 1);
        self.search.stats.reason = "asked for; a new matrix for each better solution".into();
        let settings = cover::Settings::new(cover::Purpose::First(1), self.search.request.plain);
        loop {
            let mut flat = self.flat.clone();
            self.to_beat()
                .into_iter()
                .for_each(|value| flat.cut(self.objective.better_than(value)));
            let lowered = lower(&flat, Lowering::default())
                .map_err(|obstacle| Refusal::Invalid(obstacle.explain(self.model)))?;
            let cover = Cover::new(&lowered.matrix, settings, self.meter.budget())?;
            let (mut walker, mut found) = (cover.walker(), None);
            let outcome = (0..cover.tasks()).try_for_each(|task| {
                walker.list(task, &mut self.meter, &mut |options| {
                    lowered.assign(options, found.insert(Vec::new()));
                    Err(Halt::Enough)
                })
            });
            let Some(assignment) = found else { return Ok(outcome?) };
            self.accept(&assignment)?;
        }
    }
}
