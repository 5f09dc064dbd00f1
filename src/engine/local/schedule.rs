//! Which worsening moves to take: none at first, then by annealing, in ever longer rounds.
//!
//! The temperature has no scale of its own. It is steered so that a given share of worsening
//! moves is taken, and that share falls during each round.

use rand::RngExt;

use super::Random;
use super::state::Change;

/// The share at the start and at the end of a round. Rounds take these in turn, since some puzzles
/// need a long time near freezing, and others a thorough shaking.
const COOLINGS: [(f64, f64); 3] = [(0.1, 0.001), (0.02, 0.0001), (0.6, 0.005)];

/// The temperature is steered once in this many moves.
const STAGE: u64 = 256;

/// The descent ends after this many moves for each variable without a gain, and some to spare.
const DESCENT_PATIENCE: u64 = 10;

/// Moves for each variable in the first round, and how much longer each later round is.
const FIRST_ROUND: u64 = 200;
const GROWTH: f64 = 1.25;

/// At each stage, the weight of the rules against the objective rises or falls by this factor.
const REWEIGHTING: f64 = 1.02;
const HEAVIEST: f64 = 1e20;

pub(super) struct Schedule {
    variables: u64,
    /// How many moves this round has, or `None` during the descent.
    round: Option<u64>,
    cooling: usize,
    /// Moves since the round began, or in the descent, since the last gain.
    moves: u64,
    temperature: f64,
    rule_weight: f64,
    stage: Stage,
}

#[derive(Default)]
struct Stage {
    worsening: f64,
    /// The sum of their chances.
    chances: f64,
    kept_the_rules: bool,
}

impl Schedule {
    pub(super) fn new(variables: usize) -> Self {
        let variables = variables as u64;
        Self {
            variables,
            round: None,
            cooling: 0,
            moves: 0,
            temperature: 1.0,
            rule_weight: 1.0,
            stage: Stage::default(),
        }
    }

    pub(super) fn is_descending(&self) -> bool {
        self.round.is_none()
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        self.round.is_some() && self.moves == 0
    }

    pub(super) fn accepts(&mut self, change: Change, random: &mut Random) -> bool {
        let rise = change.rules * self.rule_weight + change.aims;
        if self.is_descending() {
            let rise = if change.rules == 0.0 { change.aims } else { change.rules };
            self.moves *= u64::from(rise >= 0.0);
            return rise <= 0.0;
        }
        rise <= 0.0 || {
            let chance = libm::exp(-rise / self.temperature);
            self.stage.worsening += 1.0;
            self.stage.chances += chance;
            random.random::<f64>() < chance
        }
    }

    /// Counts a move, taken or not. `keeps_the_rules` is also true while there is no objective to
    /// weigh.
    pub(super) fn advance(&mut self, keeps_the_rules: bool) {
        self.moves += 1;
        self.stage.kept_the_rules |= keeps_the_rules;
        match self.round {
            None if self.moves > DESCENT_PATIENCE * self.variables + 4 * STAGE => {
                (self.round, self.moves) = (Some(FIRST_ROUND * self.variables + 32 * STAGE), 0);
            }
            Some(round) if self.moves >= round => {
                (self.round, self.moves) = (Some((round as f64 * GROWTH) as u64), 0);
                self.cooling = (self.cooling + 1) % COOLINGS.len();
            }
            Some(round) if self.moves.is_multiple_of(STAGE) => {
                self.steer(self.moves as f64 / round as f64)
            }
            _ => {}
        }
    }

    fn steer(&mut self, progress: f64) {
        let Stage { worsening, chances, kept_the_rules } = std::mem::take(&mut self.stage);
        if worsening > 0.0 {
            let (hot, cold) = COOLINGS[self.cooling];
            let wanted = hot * libm::pow(cold / hot, progress);
            let error = 1.0 - chances / worsening / wanted;
            self.temperature *= 1.0 + 0.1 * error.max(-2.0);
        }
        let factor = if kept_the_rules { 1.0 / REWEIGHTING } else { REWEIGHTING };
        self.rule_weight = (self.rule_weight * factor).clamp(1.0, HEAVIEST);
    }
}
