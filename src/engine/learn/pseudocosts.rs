//! Branching on the relaxation: the fractional column whose two sides have raised the cost most.

use super::relaxing::Relaxing;
use super::solver::Solver;
use crate::engine::lp::{Column, WHOLE};
use crate::model::Lit;

/// A column of the latest conflict counts for this much more.
const ACTIVITY_WEIGHT: f64 = 3.0;
/// Taking a thing settles more than leaving it, so a fraction above this is rounded up first.
const LEAST_ROUNDED_UP: f64 = 0.3;

/// A mean of the gains in cost for each unit that a column was moved.
#[derive(Clone, Copy, Default)]
struct Gains {
    total: f64,
    count: f64,
}

pub(super) struct Pseudocosts {
    /// By column, downwards and upwards.
    columns: Vec<[Gains; 2]>,
    all: [Gains; 2],
    /// The last decision, until its effect is seen.
    pending: Option<Branch>,
    /// The optimum that is whole, by its count of moves, and how far it has been decided.
    dive: (u64, usize),
}

struct Branch {
    column: usize,
    is_up: bool,
    distance: f64,
    objective: f64,
}

impl Pseudocosts {
    pub(super) fn new(columns: usize) -> Self {
        let none = [Gains::default(); 2];
        Self { columns: vec![none; columns], all: none, pending: None, dive: (0, 0) }
    }

    /// Whether it has yet to see the effect of any decision.
    pub(super) fn is_empty(&self) -> bool {
        self.all.iter().all(|gains| gains.count == 0.0)
    }

    pub(super) fn observe(&mut self, objective: f64) {
        let Some(branch) = self.pending.take() else { return };
        let (side, gain) = (usize::from(branch.is_up), (objective - branch.objective).max(0.0));
        for gains in [&mut self.columns[branch.column][side], &mut self.all[side]] {
            (gains.total, gains.count) = (gains.total + gain / branch.distance, gains.count + 1.0);
        }
    }

    pub(super) fn backtrack(&mut self) {
        (self.pending, self.dive.1) = (None, 0);
    }

    /// As a multiple of the mean over all columns, which also counts as one observation.
    fn gain(&self, column: usize, side: usize) -> f64 {
        let usual = (self.all[side].total + 1e-9) / (self.all[side].count + 1.0);
        let own = self.columns[column][side];
        (own.total / usual + 1.0) / (own.count + 1.0)
    }
}

impl Solver<'_> {
    /// A decision that cuts off the relaxation's optimum, or if that is whole, one that leads to it.
    pub(super) fn choose_by_relaxation(&mut self) -> Option<Lit> {
        let relaxing = self.relaxing.as_mut().filter(|relaxing| relaxing.is_optimal)?;
        let Relaxing { lp, lits, pseudocosts, branch_first, .. } = &mut **relaxing;
        let mut best: Option<(f64, usize)> = None;
        for column in lp.basic_columns() {
            let (value, (min, max)) = (lp.value(column), lp.bounds[column]);
            let fraction = value - value.floor();
            if fraction.min(1.0 - fraction) > WHOLE && min < max {
                let activity = lits[column].map_or(0.0, |lit| self.vsids.recency(lit.boolean()));
                let [down, up] = [0, 1].map(|side| pseudocosts.gain(column, side));
                let score =
                    down * fraction * up * (1.0 - fraction) * (1.0 + ACTIVITY_WEIGHT * activity);
                best = best.filter(|best| best.0 >= score).or(Some((score, column)));
            }
            self.work += 1;
        }
        let is_open = |&&column: &&usize| lp.bounds[column].0 < lp.bounds[column].1;
        let is_fractional =
            |&&column: &&usize| (lp.value(column) - lp.value(column).round()).abs() > WHOLE;
        let first =
            branch_first.iter().filter(is_open).find(is_fractional).map(|&column| (0.0, column));
        let (column, fact) = match first.or(best) {
            Some((_, column)) => {
                let (value, (min, max)) = (lp.value(column), lp.bounds[column]);
                let below = (value.floor() as i64).clamp(min, max - 1);
                let is_up = value - below as f64 > LEAST_ROUNDED_UP;
                let distance = if is_up { value.ceil() - value } else { value - value.floor() };
                pseudocosts.pending =
                    Some(Branch { column, is_up, distance, objective: lp.objective() });
                (column, lp.columns[column].at_most(below).is(!is_up))
            }
            None => {
                // The indicators that are 1 go first, since they settle most of the others.
                let (count, dive) = (lp.columns.len(), &mut pseudocosts.dive);
                *dive = (lp.moves(), if dive.0 == lp.moves() { dive.1 } else { 0 });
                let is_due = |&turn: &usize| {
                    let (min, max) = lp.bounds[turn % count];
                    min < max && (turn >= count || lits[turn].is_some() && lp.value(turn) > 0.5)
                };
                let turn = (dive.1..2 * count).find(is_due);
                self.work += (turn.unwrap_or(2 * count) - dive.1) as u64 / 4;
                dive.1 = turn.unwrap_or(2 * count);
                let column = turn? % count;
                let (own, (min, max)) = (lp.columns[column], lp.bounds[column]);
                let value = (lp.value(column).round() as i64).clamp(min, max);
                (column, if value > min { own.at_least(value) } else { own.at_most(value) })
            }
        };
        match (lits[column], lp.columns[column]) {
            (Some(lit), Column::Indicator(own)) => Some(if fact == own { lit } else { !lit }),
            _ => Some(self.single_lit(fact)),
        }
    }
}
