//! Finds the best value of the objective.

use super::choose::Refusal;
use super::goal::{Judge, Search};
use crate::analyse::{Flattening, flatten};
use crate::engine::Meter;
use crate::engine::csp::{Seeker, Step};
use crate::model::{Evaluation, Model};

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
    let flat = flatten(model, Flattening { plain: search.request.plain, selectors: false });
    let budget = search.budget();
    let (mut seeker, mut meter) =
        (Seeker::new(&flat, &[], search.request.seed, &budget)?, Meter::new(&budget));
    (search.stats.engine, search.stats.reason) = ("csp", "branch and bound".into());
    let mut best = None;
    loop {
        match seeker.run(u64::MAX / 2, &mut meter) {
            Ok(Step::Paused) => continue,
            Ok(Step::Exhausted) => {}
            Ok(Step::Solution) => {
                match judge.check(seeker.solution(), &mut Evaluation::default()) {
                    Ok(objective) => {
                        search.observer.improved(objective);
                        best = Some(Best {
                            objective,
                            assignment: seeker.solution()[..model.variables.len()].to_vec(),
                        });
                        seeker.beat(objective);
                        continue;
                    }
                    Err(wrong) => search.tally.wrong = Some(wrong),
                }
            }
            Err(halt) => search.tally.halt = Some(halt),
        }
        (search.tally.nodes, search.tally.failures) = (meter.nodes, meter.failures);
        return Ok(best);
    }
}
