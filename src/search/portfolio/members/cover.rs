//! Exact cover, where the model is a matrix by nature.

use crate::analyse::lower::Lowered;
use crate::engine::Halt;
use crate::engine::cover::Resumable;
use crate::search::portfolio::Problem;
use crate::search::portfolio::member::{Member, Standing, Turn};

/// About how many nanoseconds a unit of its work takes, beside those of the other members.
const NANOSECONDS_PER_STEP: u64 = 2;

pub(super) struct CoverMember<'a> {
    lowered: &'a Lowered,
    search: Resumable<'a>,
}

pub(super) fn new<'a>(problem: &'a Problem) -> Option<CoverMember<'a>> {
    problem.matrix().map(|lowered| CoverMember { lowered, search: Resumable::new(&lowered.matrix) })
}

impl Member for CoverMember<'_> {
    fn run(&mut self, turn: &mut Turn) -> Result<Standing, Halt> {
        let (until, mut assignment) = (self.work() + turn.work, Vec::new());
        while self.work() < until {
            let (mut covers, room) = (Vec::new(), turn.wanted());
            let outcome = self.search.advance(
                turn.work / NANOSECONDS_PER_STEP,
                &mut turn.meter,
                &mut |options| {
                    covers.push(options.to_vec());
                    // So many are enough, even if all that were known are among them.
                    if covers.len() < room { Ok(()) } else { Err(Halt::Enough) }
                },
            );
            for options in covers {
                self.lowered.assign(&options, &mut assignment);
                turn.offer(&assignment)?;
            }
            if outcome? {
                return Ok(Standing::Exhausted);
            }
        }
        // The end of its tree is in sight.
        Ok(Standing::Paused(if self.search.done() > 0.05 { 8.0 } else { 1.0 }))
    }

    fn work(&self) -> u64 {
        self.search.work() * NANOSECONDS_PER_STEP
    }

    fn least_turn(&self) -> u64 {
        self.search.next_stake() * NANOSECONDS_PER_STEP
    }
}
