//! Deals out the work of each round.
//!
//! Members that prove nothing get a part off the top. The others share the rest by weight: their
//! prior, times the progress that they last reported. What a member is dealt is credit, which it
//! spends once there is enough for a turn, so an easy puzzle is over before a second engine is set up.

use std::cmp::Reverse;

use super::member::Seat;
use super::members::set_up_work;
use super::{Aim, Approach, Pool, Problem, Stage};

// Work is in counted nanoseconds.
const LEAST_ROUND: u64 = 400_000;
const ROUND_PER_TERM: u64 = 400;

/// The least that learning gets of the provers' work. Signs of progress can mislead, and learning is
/// the likeliest to be the only way; so it is never more than five times as late as it would be alone.
const LEAST_LEARNING: f64 = 0.2;

/// The most that local search gets when it seeks a solution, and when it seeks a better one.
const FINDING_SHARE: f64 = 0.3;
const IMPROVING_SHARE: f64 = 0.25;
/// The latter falls once it has done this much more work than its last improvement took.
const GRACE: u64 = 2_000_000;

/// Aiming at the bound gets this much, unless the best solution is further from it than this.
const WIDEST_GAP: u64 = 32;

/// With more values than this in its domains, a model takes long enough to flatten and encode that
/// local search, which needs neither, has a turn first.
const MOST_VALUES_OF_A_SMALL_MODEL: u64 = 4096;
/// It takes this many for each term if a proof may well be needed anyway.
const VALUES_PER_TERM_BEFORE_A_PROOF: u64 = 64;
/// In a denser model each move is so slow that a short turn seldom gets anywhere.
const MOST_TERMS_PER_VARIABLE: u64 = 256;
const LEAST_OPENING: u64 = 500_000;
const OPENING_PER_TERM: u64 = 320;

/// Deals the turn that comes before the model is flattened, and says whether there is one.
pub(super) fn open(seats: &mut [Seat], problem: &Problem, aim: Aim) -> bool {
    let (variables, terms) = (&problem.model.variables, problem.model.exprs.size() as u64);
    let least_values = match aim {
        Aim::Optimum => return false,
        Aim::Solutions(1) => MOST_VALUES_OF_A_SMALL_MODEL,
        Aim::Solutions(_) => {
            MOST_VALUES_OF_A_SMALL_MODEL.max(VALUES_PER_TERM_BEFORE_A_PROOF * terms)
        }
    };
    let values =
        variables.iter().map(|variable| variable.domain.size()).fold(0, u64::saturating_add);
    let suits = values > least_values && terms <= MOST_TERMS_PER_VARIABLE * variables.len() as u64;
    let seat = seats.iter_mut().find(|seat| suits && seat.approach == Approach::Local);
    seat.map(|seat| seat.turn = LEAST_OPENING + OPENING_PER_TERM * terms).is_some()
}

pub(super) fn first_round(problem: &Problem) -> u64 {
    LEAST_ROUND + ROUND_PER_TERM * problem.measures().terms
}

/// How much work the rounds get before a stage. That is some times what the stage will take.
pub(super) fn work_before(stage: Stage, problem: &Problem, aim: Aim) -> u64 {
    match stage {
        Stage::Extended => crate::knob(if aim == Aim::Optimum { "SYM" } else { "SYMS" }, 20.0) as u64 * first_round(problem),
        _ if aim == Aim::Optimum => 0,
        _ => crate::knob("PRE", 2.0) as u64 * first_round(problem),
    }
}

/// Sets each seat's turn in a round of this length, and puts the longest first.
pub(super) fn deal(seats: &mut [Seat], problem: &Problem, pool: &Pool, length: u64) {
    let earned = |seat: &Seat| {
        // Until it has had a fair trial, a method's progress says little.
        let youth = ((crate::knob("TRIAL", 4.0) * first_round(problem) as f64).min(1e6 * crate::knob("TCAP", 15.0)) / seat.spent.max(1) as f64).min(1.0);
        let part = match seat.approach {
            Approach::Relaxing if pool.stage == Stage::Flattened => 0.0,
            Approach::Relaxing if pool.aim == Aim::Optimum => return seat.progress.max(crate::knob("LP", 2.0) * youth * youth),
            Approach::Relaxing => return (0.3 * seat.progress).max(crate::knob("LPS", 0.5) * youth * youth),
            Approach::Cores => return (crate::knob("CORES", 0.4) * seat.progress).max(crate::knob("CY", 0.3) * youth * youth),
            Approach::Backtracking => crate::knob("CSP", 1.0) * if pool.aim == Aim::Optimum { libm::pow(problem.measures().prior(seat.approach), -crate::knob("POW", 0.0)) } else { 1.0 },
            approach => f64::from(approach.can_prove()),
        };
        part * problem.measures().prior(seat.approach) * seat.progress
    };
    let others: f64 = seats.iter().filter(|seat| seat.approach != Approach::Learning).map(earned).sum();
    let weight = |seat: &Seat| match seat.approach {
        Approach::Learning => earned(seat).max(others * crate::knob("LL", 0.05)),
        _ => earned(seat),
    };
    let off_the_top =
        |seat: &Seat| if seat.approach.can_prove() { 0.0 } else { heuristic_share(seat, problem, pool) };
    let total: f64 = seats.iter().map(weight).sum();
    let rest = 1.0 - seats.iter().map(off_the_top).sum::<f64>();
    let leader =
        seats.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).map(|seat| seat.approach);
    for seat in seats.iter_mut() {
        seat.dealt += (length as f64 * (off_the_top(seat) + rest * weight(seat) / total)) as u64;
        let least = match seat.least_turn() {
            _ if Some(seat.approach) == leader => 0,
            Some(least) => least,
            None => (first_round(problem) as f64 * crate::knob("JOIN", 1.5)) as u64 + 2 * set_up_work(seat.approach, problem),
        };
        let credit = seat.dealt.saturating_sub(seat.spent);
        seat.turn = if credit >= least { credit.min(length) } else { 0 };
    }
    seats.sort_by_key(|seat| Reverse(seat.turn));
}

fn heuristic_share(seat: &Seat, problem: &Problem, pool: &Pool) -> f64 {
    match pool.aim {
        _ if seat.approach == Approach::Neighbourhoods && pool.len() == 0 => 0.0,
        _ if seat.approach == Approach::Streamlining && problem.streamlined.get().is_none() => 0.0,
        Aim::Solutions(1) if seat.approach == Approach::Streamlining => crate::knob("STR", 0.25),
        Aim::Solutions(1) => {
            // Local search mostly succeeds soon or never.
            let youth = (crate::knob("LY", 20.0) * first_round(problem) as f64 / seat.spent.max(1) as f64).sqrt().clamp(0.3, 1.0);
            FINDING_SHARE * problem.measures().prior(seat.approach) * seat.progress * youth
        }
        // Most of the work on a puzzle that should have one solution is the proof.
        Aim::Solutions(_) => 0.0,
        Aim::Optimum if seat.approach == Approach::Aiming => match (pool.bound(), pool.incumbent()) {
            (Some(bound), Some((_, best))) if (2..=WIDEST_GAP).contains(&best.abs_diff(bound)) => crate::knob("AIM", 0.08),
            (Some(_), None) => crate::knob("AIM", 0.08),
            _ => 0.0,
        },
        Aim::Optimum => {
            let fruitful = seat.spent_at_solution + set_up_work(seat.approach, problem) + GRACE;
            let freshness = (fruitful as f64 / seat.spent.max(1) as f64).clamp(0.25, 1.0);
            crate::knob(if seat.approach == Approach::Local { "LOCAL" } else { "LNS" }, 0.6) * IMPROVING_SHARE * freshness * freshness
        }
    }
}
