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

/// The least that learning gets beside the other provers, for a solution and for an optimum. Signs of
/// progress can mislead, and for a solution, learning is the likeliest to be the only way.
const LEAST_LEARNING: [f64; 2] = [0.25, 0.05];
/// Until a member has had this many first rounds' work, or this much, its progress says little.
const TRIAL_ROUNDS: u64 = 4;
const LONGEST_TRIAL: u64 = 15_000_000;

/// The most that a member which proves nothing gets when it seeks a solution, and a better one.
const FINDING_SHARE: f64 = 0.3;
const IMPROVING_SHARE: f64 = 0.15;
/// The former falls after this many first rounds' work.
const HOPEFUL_ROUNDS: u64 = 20;
/// The latter falls once it has done this much more work than its last improvement took.
const GRACE: u64 = 2_000_000;
/// Aiming at the bound gets this much, unless the best solution is further from it than this.
const AIMING_SHARE: f64 = 0.08;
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
    // An easy puzzle that is large takes several first rounds, and most of them are for its size.
    let for_size = first_round(problem) - LEAST_ROUND;
    match (stage, aim) {
        (Stage::Extended, Aim::Optimum) => 12 * first_round(problem),
        (_, Aim::Optimum) => 0,
        (Stage::Extended, _) => 12 * LEAST_ROUND + 24 * for_size,
        (_, Aim::Solutions(1)) => LEAST_ROUND + 4 * for_size,
        _ => LEAST_ROUND + 12 * for_size,
    }
}

/// A prover's prior, times its progress. The relaxation and cores get more while they are on trial.
fn earned(seat: &Seat, problem: &Problem, pool: &Pool) -> f64 {
    let trial = (TRIAL_ROUNDS * first_round(problem)).min(LONGEST_TRIAL);
    let youth = (trial as f64 / seat.spent.max(1) as f64).min(1.0);
    let prior = problem.measures().prior(seat.approach);
    let after_trial =
        |first: f64, later: f64| prior * (later * seat.progress).max(first * youth * youth);
    match (seat.approach, pool.aim) {
        (Approach::Relaxing, _) if pool.stage == Stage::Flattened => 0.0,
        (Approach::Relaxing, Aim::Optimum) => after_trial(2.0, 1.0),
        (Approach::Relaxing, Aim::Solutions(1)) => after_trial(0.5, 0.3),
        // It can only show that there is no solution, and whoever asks for several expects one.
        (Approach::Relaxing, _) => {
            after_trial(0.04, 0.3) * f64::from(pool.stage == Stage::Extended)
        }
        (Approach::Cores, _) => after_trial(0.3, 0.4),
        (approach, _) if approach.can_prove() => prior * seat.progress,
        _ => 0.0,
    }
}

/// Sets each seat's turn in a round of this length, and puts the longest first.
pub(super) fn deal(seats: &mut [Seat], problem: &Problem, pool: &Pool, length: u64) {
    let earned = |seat: &Seat| earned(seat, problem, pool);
    let others: f64 =
        seats.iter().filter(|seat| seat.approach != Approach::Learning).map(earned).sum();
    let least_learning = others * LEAST_LEARNING[usize::from(pool.aim == Aim::Optimum)];
    let weight = |seat: &Seat| match seat.approach {
        Approach::Learning => earned(seat).max(least_learning),
        _ => earned(seat),
    };
    let off_the_top = |seat: &Seat| {
        if seat.approach.can_prove() { 0.0 } else { heuristic_share(seat, problem, pool) }
    };
    let total: f64 = seats.iter().map(weight).sum();
    let rest = 1.0 - seats.iter().map(off_the_top).sum::<f64>();
    let leader =
        seats.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).map(|seat| seat.approach);
    for seat in seats.iter_mut() {
        seat.dealt += (length as f64 * (off_the_top(seat) + rest * weight(seat) / total)) as u64;
        let least = match seat.least_turn() {
            _ if Some(seat.approach) == leader => 0,
            Some(least) => least,
            None => first_round(problem) * 3 / 2 + 2 * set_up_work(seat.approach, problem),
        };
        let credit = seat.dealt.saturating_sub(seat.spent);
        seat.turn = if credit >= least { credit.min(length) } else { 0 };
    }
    seats.sort_by_key(|seat| Reverse(seat.turn));
}

fn heuristic_share(seat: &Seat, problem: &Problem, pool: &Pool) -> f64 {
    match (seat.approach, pool.aim) {
        (Approach::Neighbourhoods, _) if pool.len() == 0 => 0.0,
        (Approach::Streamlining, _) if problem.streamlined.get().is_none() => 0.0,
        (Approach::Aiming, _) => {
            let is_near = |bound: i64| {
                pool.incumbent()
                    .is_none_or(|(_, best)| (2..=WIDEST_GAP).contains(&best.abs_diff(bound)))
            };
            if pool.bound().is_some_and(is_near) { AIMING_SHARE } else { 0.0 }
        }
        (approach, Aim::Solutions(1)) => {
            // These mostly succeed soon or never.
            let youth = (HOPEFUL_ROUNDS * first_round(problem)) as f64 / seat.spent.max(1) as f64;
            FINDING_SHARE
                * problem.measures().prior(approach)
                * seat.progress
                * youth.sqrt().clamp(0.3, 1.0)
        }
        // Most of the work on a puzzle that should have one solution is the proof.
        (_, Aim::Solutions(_)) => 0.0,
        (approach, Aim::Optimum) => {
            let fruitful = seat.spent_at_solution + set_up_work(approach, problem) + GRACE;
            let freshness = (fruitful as f64 / seat.spent.max(1) as f64).clamp(0.25, 1.0);
            IMPROVING_SHARE * freshness * freshness
        }
    }
}
