//! Linear programming, for bounds and refutations that take counting.
//!
//! A [`Relaxation`] gives a pool of rows, and [`cuts`] add to it. Only those that have been violated
//! are in the [`simplex`], and they leave it again once they have been loose for a while. What the
//! simplex finds is redone in whole numbers as a [`Proof`], so rounding never decides an answer.

pub(crate) mod counting;
mod creep;
mod cuts;
mod proof;
mod relaxation;
mod row;
mod simplex;
#[cfg(test)]
mod tests;

pub(crate) use self::creep::{Creep, Leap};
pub(crate) use self::cuts::Effort;
use self::cuts::Separator;
pub(crate) use self::proof::Proof;
pub(crate) use self::relaxation::{Cost, Relaxation};
use self::row::LinearSum;
pub(crate) use self::row::{Bounds, Column, Row};
pub(crate) use self::simplex::Ending;
use self::simplex::Simplex;

/// The simplex takes no more rows than this.
const MOST_ACTIVE: usize = 1500;
/// A row leaves the simplex after being loose at this many optima in a row, and a cut sooner.
const MOST_IDLE: u32 = 30;
/// A cut is forgotten after this many scans of the pool that did not need it.
const MOST_UNUSED: u32 = 200;
/// A value this near to a whole number counts as one.
pub(crate) const WHOLE: f64 = 1e-5;
/// How much of one unit of cost each column's perturbation may be worth.
const PERTURBATION: f64 = 1e-5;
/// The simplex stops this far past the cutoff, to leave room for what rounding loses.
const CUTOFF_MARGIN: f64 = 0.02;

struct Pooled {
    row: Row,
    is_cut: bool,
    is_active: bool,
    /// For how long it has done nothing, in the simplex or out of it.
    idle: u32,
}

pub(crate) struct Lp {
    pub columns: Vec<Column>,
    pub cost: Option<Cost>,
    /// Bounds that hold from now on, and those of the moment.
    pub root: Vec<Bounds>,
    pub bounds: Vec<Bounds>,
    pub proof: Proof,
    pool: Vec<Pooled>,
    /// For each row of the simplex, its place in the pool and what it was multiplied by.
    active: Vec<(usize, f64)>,
    /// The columns that were open when the simplex was made, and each column's place among them.
    open: Vec<u32>,
    places: Vec<Option<u32>>,
    simplex: Simplex,
    /// The cost is the simplex's objective times `cost_scale`, plus `fixed_cost`.
    cost_scale: f64,
    fixed_cost: f64,
    /// The value of each column, and the simplex's count of moves when the pool last agreed with it.
    point: Vec<f64>,
    scanned_at: Option<u64>,
    separator: Separator,
}

impl Lp {
    pub(crate) fn new(relaxation: Relaxation) -> Self {
        let Relaxation { columns, bounds, rows, cost, tours, machines } = relaxation;
        let pooled = |row| Pooled { row, is_cut: false, is_active: false, idle: 0 };
        let mut lp = Self {
            separator: Separator::new(tours, machines),
            point: vec![0.0; columns.len()],
            columns,
            cost,
            root: bounds.clone(),
            bounds,
            proof: Proof::default(),
            pool: rows.into_iter().map(pooled).collect(),
            active: Vec::new(),
            open: Vec::new(),
            places: Vec::new(),
            simplex: Simplex::default(),
            cost_scale: 1.0,
            fixed_cost: 0.0,
            scanned_at: None,
        };
        lp.restart();
        lp
    }

    /// About how many nanoseconds it has worked.
    pub(crate) fn work(&self) -> u64 {
        self.simplex.work
    }

    /// Makes the simplex anew, without the columns that the root has fixed.
    fn restart(&mut self) {
        let root = &self.root;
        self.open = (0..root.len() as u32)
            .filter(|&at| root[at as usize].0 < root[at as usize].1)
            .collect();
        self.places = vec![None; root.len()];
        (0..).zip(&self.open).for_each(|(place, &at)| self.places[at as usize] = Some(place));
        self.point.iter_mut().zip(root).for_each(|(value, bounds)| *value = bounds.0 as f64);
        let mut costs = vec![0.0; root.len()];
        if let Some(Cost { sum, .. }) = &mut self.cost {
            sum.tidy(root);
            sum.terms.iter().for_each(|&(at, scale)| costs[at as usize] = scale as f64);
            self.fixed_cost = sum.constant as f64;
        }
        self.cost_scale = costs.iter().fold(1.0, |largest, cost| cost.abs().max(largest));
        let noise = if self.cost.is_some() { PERTURBATION / self.cost_scale } else { 1.0 };
        let column = |&at: &u32| {
            let (min, max) = (root[at as usize].0 as f64, root[at as usize].1 as f64);
            let spread = 1.0 + f64::from(at.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            let cost = costs[at as usize] / self.cost_scale;
            ((min, max), cost, (noise * spread / (max - min)).copysign(cost))
        };
        let work = self.simplex.work + 40 * root.len() as u64;
        self.simplex = Simplex::new(self.open.iter().map(column));
        (self.simplex.work, self.scanned_at) = (work, None);
        self.active.clear();
        let is_equation = |pooled: &Pooled| pooled.row.least == pooled.row.most;
        for at in 0..self.pool.len() {
            if std::mem::take(&mut self.pool[at].is_active) || is_equation(&self.pool[at]) {
                self.activate(at);
            }
        }
    }

    fn activate(&mut self, at: usize) {
        let Pooled { row, is_active, idle, .. } = &mut self.pool[at];
        if self.active.len() >= MOST_ACTIVE {
            return;
        }
        let (mut terms, mut fixed) = (Vec::with_capacity(row.terms.len()), 0);
        for &(column, scale) in &row.terms {
            match self.places[column as usize] {
                Some(place) => terms.push((place, scale as f64)),
                None => fixed += scale * self.root[column as usize].0,
            }
        }
        let largest = terms.iter().fold(1.0, |largest, (_, scale)| scale.abs().max(largest));
        let scale = libm::ldexp(2.0, -libm::frexp(largest).1);
        terms.iter_mut().for_each(|(_, entry)| *entry *= scale);
        let [lower, upper] = [row.least, row.most].map(|end| (end - fixed) as f64 * scale);
        self.simplex.add_row(terms, lower, upper);
        self.active.push((at, scale));
        (*is_active, *idle) = (true, 0);
    }

    /// The bounds must be within the root's.
    #[inline]
    pub(crate) fn set_bounds(&mut self, column: usize, bounds: Bounds) {
        if std::mem::replace(&mut self.bounds[column], bounds) != bounds
            && let Some(place) = self.places[column]
        {
            self.simplex.set_bounds(place as usize, bounds.0 as f64, bounds.1 as f64);
        }
    }

    /// Takes it that the present bounds will never widen.
    pub(crate) fn make_root(&mut self) {
        self.root.clone_from(&self.bounds);
        let is_open = |&&at: &&u32| self.root[at as usize].0 < self.root[at as usize].1;
        self.simplex.work += 2 * self.root.len() as u64;
        if 4 * self.open.iter().filter(is_open).count() >= 3 * self.open.len() {
            return;
        }
        self.pool.retain_mut(|Pooled { row, .. }| {
            self.simplex.work += 40 + 10 * row.terms.len() as u64;
            let smaller =
                LinearSum::from(&*row).within(row.least.into(), row.most.into(), &self.root);
            smaller.map(|smaller| *row = smaller).is_some()
        });
        self.restart();
    }

    /// Solves under the present bounds, for about `work` nanoseconds at most. It may stop once the
    /// cost is sure to be above `ceiling`.
    pub(crate) fn solve(&mut self, ceiling: Option<i128>, work: u64) -> Ending {
        let cutoff = ceiling.map_or(f64::INFINITY, |ceiling| {
            (ceiling as f64 + CUTOFF_MARGIN - self.fixed_cost) / self.cost_scale
        });
        let until = self.work().saturating_add(work);
        loop {
            let ending = self.simplex.solve(cutoff, until);
            if ending != Ending::Optimal || self.scanned_at == Some(self.simplex.moves) {
                return ending;
            }
            self.scanned_at = Some(self.simplex.moves);
            for (place, &at) in self.open.iter().enumerate() {
                self.point[at as usize] = self.simplex.value(place);
            }
            self.simplex.work += self.open.len() as u64;
            self.retire_rows();
            self.activate_violated();
        }
    }

    /// Takes the rows that have long been loose out of the simplex.
    fn retire_rows(&mut self) {
        let most_idle = if self.active.len() < MOST_ACTIVE { MOST_IDLE } else { 0 };
        for row in (0..self.active.len()).rev() {
            let pooled = &mut self.pool[self.active[row].0];
            pooled.idle = if self.simplex.is_loose(row) { pooled.idle + 1 } else { 0 };
            let patience = if pooled.is_cut { most_idle / 4 } else { most_idle };
            if pooled.idle > patience && pooled.row.least < pooled.row.most {
                (pooled.is_active, pooled.idle) = (false, 0);
                self.simplex.swap_remove_row(row);
                self.active.swap_remove(row);
            }
        }
        self.simplex.work += 3 * self.active.len() as u64;
    }

    /// Puts the most violated rows of the pool into the simplex.
    fn activate_violated(&mut self) {
        let mut violated: Vec<(f64, usize)> = Vec::new();
        for (at, pooled) in self.pool.iter_mut().enumerate().filter(|(_, it)| !it.is_active) {
            self.simplex.work += 4 + pooled.row.terms.len() as u64;
            pooled.idle += 1;
            let violation = pooled.row.violation(&self.point);
            violated.extend((violation > 0.0).then_some((violation, at)));
        }
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Rows that share their columns tend to be mended together, so few of them are taken at once.
        let (mut uses, room) =
            (vec![0_u8; if violated.len() > 8 { self.root.len() } else { 0 }], 50);
        let most = self.active.len() + room.max(self.active.len());
        for (_, at) in violated {
            let columns = || self.pool[at].row.terms.iter().map(|&(column, _)| column as usize);
            let is_crowded = |column: usize| uses.get(column).is_some_and(|&uses| uses >= 3);
            if self.active.len() < most && !columns().all(is_crowded) || columns().len() == 0 {
                for column in columns().filter(|&column| column < uses.len()).collect::<Vec<_>>() {
                    uses[column] = uses[column].saturating_add(1);
                }
                self.activate(at);
            }
        }
    }

    /// Adds cuts that the optimum violates, and says how many.
    pub(crate) fn cut(&mut self, effort: Effort) -> usize {
        let is_stale = |it: &Pooled| it.is_cut && !it.is_active && it.idle > MOST_UNUSED;
        if effort > Effort::Brief && self.pool.iter().any(is_stale) {
            let mut places = Vec::with_capacity(self.pool.len());
            self.pool
                .iter()
                .fold(0, |next, it| *places.push_mut(next) + usize::from(!is_stale(it)));
            self.active.iter_mut().for_each(|(at, _)| *at = places[*at]);
            self.pool.retain(|it| !is_stale(it));
        }
        let mut separator = std::mem::take(&mut self.separator);
        let (cuts, work) = separator.separate(self, effort);
        (self.separator, self.simplex.work) = (separator, self.simplex.work + work);
        let count = cuts.len();
        for row in cuts {
            self.pool.push(Pooled { row, is_cut: true, is_active: false, idle: 0 });
            self.activate(self.pool.len() - 1);
        }
        count
    }

    /// Sets `proof` from the duals that the simplex ended with.
    pub(crate) fn prove(&mut self, ending: Ending) {
        let cost =
            self.cost.as_ref().map(|cost| &cost.sum).filter(|_| ending != Ending::Infeasible);
        let rows = self.active.iter().enumerate().map(|(row, &(at, scale))| {
            let dual = match ending {
                Ending::Infeasible => self.simplex.ray[row],
                _ => self.simplex.dual(row) * self.cost_scale,
            };
            (&self.pool[at].row, dual * scale)
        });
        let entries = self.proof.derive(cost, rows, &self.bounds);
        self.simplex.work +=
            (3 * entries + 8 * self.active.len() + 4 * self.proof.terms.len()) as u64;
    }

    /// The cost at the last ending, roughly.
    pub(crate) fn objective(&self) -> f64 {
        self.simplex.objective * self.cost_scale + self.fixed_cost
    }

    /// Whether some column looks unable to move to its other bound at less than this extra cost.
    pub(crate) fn has_dear_column(&mut self, extra: f64) -> bool {
        self.simplex.work += 2 * self.open.len() as u64;
        self.open.iter().enumerate().any(|(place, &at)| {
            let (min, max) = self.bounds[at as usize];
            self.simplex.reduced_cost(place).abs() * (max as f64 - min as f64) * self.cost_scale
                > extra
        })
    }

    /// A column's value at the last optimum.
    pub(crate) fn value(&self, column: usize) -> f64 {
        self.point[column]
    }

    /// The columns that may lie between their bounds.
    pub(crate) fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.simplex.basic_columns().map(|place| self.open[place] as usize)
    }

    /// Counts the changes of the optimum.
    pub(crate) fn moves(&self) -> u64 {
        self.simplex.moves
    }
}
