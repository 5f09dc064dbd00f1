//! Cutting planes: rows that every solution meets, and the relaxation's optimum does not.
//!
//! Each separator reads the optimum only to choose. The cut itself is worked out in whole numbers,
//! from rows of the pool and the root's bounds.

mod clique;
mod cover;
mod machine;
mod rounding;
mod subtour;
mod zero_half;

use self::clique::Conflicts;
pub(super) use self::machine::{Job, Machine};
pub(super) use self::subtour::Tour;
use super::Lp;
use super::row::{Bounds, LinearSum, Row};

/// A cut must be this far from the optimum.
const LEAST_VIOLATION: f64 = 1e-3;
/// At most this many are added at once.
const MOST_AT_ONCE: usize = 60;
/// Of two cuts whose directions have a greater cosine than this, one is enough.
const MOST_PARALLEL: f64 = 0.9;

/// Which cuts are sought. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Those that belong to the model, and were too many to list.
    Brief,
    /// Cliques, and those of a single row.
    Sparse,
    /// Those of sums of rows, which slow every later pivot and lengthen every reason.
    Dense,
}

#[derive(Default)]
pub(super) struct Separator {
    tours: Vec<Tour>,
    machines: Vec<Machine>,
    conflicts: Option<Conflicts>,
}

/// What a separator looks at, and where it puts what it finds.
pub(super) struct Round<'a> {
    pub point: &'a [f64],
    pub bounds: &'a [Bounds],
    /// Each with its violation.
    pub found: Vec<(f64, Row)>,
    /// In nanoseconds.
    pub work: u64,
}

impl Round<'_> {
    /// Keeps the cut that a sum is at most 0, if the point violates it enough.
    fn offer(&mut self, sum: LinearSum) {
        self.work += 50 + 15 * sum.terms.len() as u64;
        if let Some(row) = sum.at_most_zero(self.bounds) {
            let violation = row.violation(self.point);
            self.found.extend((violation > LEAST_VIOLATION).then_some((violation, row)));
        }
    }

    /// A side of a row as weights of literals, and the most that the true ones may weigh. A column
    /// with more than two values is put at its most favourable bound.
    fn knapsack(&self, row: &Row, (sign, most): (i64, i64)) -> (Vec<(Literal, i64)>, i64) {
        let (mut items, mut capacity) = (Vec::new(), most);
        for &(column, scale) in &row.terms {
            let ((min, max), scale) = (self.bounds[column as usize], sign * scale);
            capacity -= scale * if scale > 0 { min } else { max };
            if (min, max) == (0, 1) {
                items.push((Literal::new(column, scale > 0), scale.abs()));
            }
        }
        (items, capacity)
    }

    /// The most violated cuts that are not nearly parallel to each other.
    fn best(&mut self) -> Vec<Row> {
        self.found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut kept, mut dense): (Vec<(Row, f64)>, _) = (Vec::new(), vec![0.0; self.point.len()]);
        for (_, row) in self.found.drain(..).take(4 * MOST_AT_ONCE) {
            row.terms.iter().for_each(|&(at, scale)| dense[at as usize] = scale as f64);
            let length = row.sum(&dense).sqrt();
            let is_like = |(other, its_length): &(Row, f64)| {
                self.work += other.terms.len() as u64;
                other.sum(&dense) > MOST_PARALLEL * length * its_length
            };
            let is_new = kept.len() < MOST_AT_ONCE && !kept.iter().any(is_like);
            row.terms.iter().for_each(|&(at, _)| dense[at as usize] = 0.0);
            kept.extend(is_new.then_some((row, length)));
        }
        kept.into_iter().map(|(row, _)| row).collect()
    }
}

/// A column that is 0 or 1, or one minus it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Literal(u32);

impl Literal {
    fn new(column: u32, is_positive: bool) -> Self {
        Self(2 * column + u32::from(!is_positive))
    }

    fn value(self, point: &[f64]) -> f64 {
        let value = point[self.0 as usize / 2];
        if self.0 & 1 == 0 { value } else { 1.0 - value }
    }

    fn add_to(self, sum: &mut LinearSum, scale: i128) {
        sum.add_term(scale, self.0 / 2, if self.0 & 1 == 0 { 1 } else { -1 });
        sum.add_constant(scale, (self.0 & 1).into());
    }
}

impl Separator {
    pub(super) fn new(tours: Vec<Tour>, machines: Vec<Machine>) -> Self {
        Self { tours, machines, conflicts: None }
    }

    /// The cuts, and the work that finding them took.
    pub(super) fn separate(&mut self, lp: &Lp, effort: Effort) -> (Vec<Row>, u64) {
        let round = &mut Round { point: &lp.point, bounds: &lp.root, found: Vec::new(), work: 0 };
        self.tours.iter().for_each(|tour| tour.separate(round));
        self.machines.iter().for_each(|machine| machine.separate(round));
        if round.found.is_empty() && effort > Effort::Brief {
            let given = || lp.pool.iter().filter(|it| !it.is_cut).map(|it| &it.row);
            self.conflicts.get_or_insert_with(|| Conflicts::of(given(), round)).separate(round);
            for row in lp.pool.iter().filter(|it| it.is_active && !it.is_cut).map(|it| &it.row) {
                cover::separate(row, round);
                rounding::separate_row(row, round);
            }
            if effort == Effort::Dense {
                zero_half::separate(lp.pool.iter().map(|it| &it.row), round);
                if round.found.len() < MOST_AT_ONCE / 6 {
                    rounding::separate_tableau(lp, round);
                }
            }
        }
        (if round.found.is_empty() { Vec::new() } else { round.best() }, round.work)
    }
}
