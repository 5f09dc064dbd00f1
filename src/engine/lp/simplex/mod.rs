//! The bounded dual simplex method, in floating point.
//!
//! Each constraint has a *slack*, a variable that equals its sum and has its bounds. Every variable
//! has two finite bounds, so any basis is dual feasible once each nonbasic variable is at the bound
//! that its reduced cost favours. Bounds can therefore change, and constraints come and go, and the
//! method goes on from the basis that it has.
//!
//! Nothing that it reports is trusted: its duals are only hints for an exact [`super::Proof`].

mod inverse;
mod pivot;

use self::inverse::Inverse;
use self::pivot::Candidate;

const NONBASIC: u32 = u32::MAX;
/// Values and reduced costs are worked out afresh after this many pivots.
const PIVOTS_BETWEEN_REFRESHES: u32 = 100;
/// If the inverse is off by more than this, it is made anew.
const MOST_ERROR: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Optimal,
    /// The objective has passed the cutoff.
    CutOff,
    /// The constraints cannot hold.
    Infeasible,
    /// The work ran out.
    Unfinished,
}

#[derive(Clone, Copy, Debug, Default)]
struct Variable {
    lower: f64,
    upper: f64,
    value: f64,
    reduced_cost: f64,
    /// Its true cost, and the one that is minimised, which differs a little so as to break ties.
    cost: f64,
    perturbed_cost: f64,
    position: u32,
}

/// The variables are the columns, and then the slacks.
#[derive(Default)]
pub(super) struct Simplex {
    variables: Vec<Variable>,
    rows: Vec<Vec<(u32, f64)>>,
    columns: Vec<Vec<(u32, f64)>>,
    basis: Vec<u32>,
    inverse: Inverse,
    /// The true cost of the values.
    pub objective: f64,
    /// By constraint, how its sum has changed since the basic values were last brought up to date.
    shifts: Vec<f64>,
    has_shifts: bool,
    /// After `Infeasible`, multipliers of the constraints that show it.
    pub ray: Vec<f64>,
    /// How often some value has changed.
    pub moves: u64,
    /// About how many nanoseconds all this has taken.
    pub work: u64,
    stale_pivots: u32,

    pivot_row: Vec<f64>,
    touched: Vec<u32>,
    is_touched: Vec<bool>,
    candidates: Vec<Candidate>,
    product: Vec<f64>,
    sparse: Vec<(u32, f64)>,
}

impl Simplex {
    /// Each column has its bounds, its cost, and a small amount to add to that.
    pub(super) fn new(columns: impl Iterator<Item = ((f64, f64), f64, f64)>) -> Self {
        let mut simplex = Self::default();
        for ((lower, upper), cost, perturbation) in columns {
            let reduced_cost = cost + perturbation;
            let value = if reduced_cost < 0.0 { upper } else { lower };
            simplex.objective += cost * value;
            simplex.variables.push(Variable {
                lower,
                upper,
                value,
                reduced_cost,
                cost,
                perturbed_cost: reduced_cost,
                position: NONBASIC,
            });
        }
        simplex.columns = vec![Vec::new(); simplex.variables.len()];
        simplex.pivot_row = vec![0.0; simplex.variables.len()];
        simplex.is_touched = vec![false; simplex.variables.len()];
        simplex
    }

    #[inline]
    pub(super) fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    #[inline]
    pub(super) fn reduced_cost(&self, column: usize) -> f64 {
        self.variables[column].reduced_cost
    }

    pub(super) fn dual(&self, row: usize) -> f64 {
        self.reduced_cost(self.columns.len() + row)
    }

    /// Whether the optimum would be the same without this constraint.
    pub(super) fn is_loose(&self, row: usize) -> bool {
        self.variables[self.columns.len() + row].position != NONBASIC
    }

    pub(super) fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.basis.iter().map(|&at| at as usize).filter(|&at| at < self.columns.len())
    }

    /// The multiples of the constraints that add up to the tableau's row for a basic column.
    pub(super) fn tableau_multipliers(&self, column: usize) -> &[f64] {
        self.inverse.row(self.variables[column].position as usize)
    }

    pub(super) fn add_row(&mut self, terms: Vec<(u32, f64)>, lower: f64, upper: f64) {
        self.apply_shifts();
        let (row, variables) = (self.rows.len() as u32, &self.variables);
        let value = terms.iter().map(|&(at, entry)| entry * variables[at as usize].value).sum();
        let basic = terms.iter().map(|&(at, entry)| (variables[at as usize].position, entry));
        let basic = basic.filter(|term| term.0 != NONBASIC);
        self.work += 100 + 10 * terms.len() as u64;
        self.work += (3 + basic.clone().count() as u64) * u64::from(row) / 3;
        self.inverse.push(basic.map(|(position, entry)| (position as usize, entry)));
        terms.iter().for_each(|&(at, entry)| self.columns[at as usize].push((row, entry)));
        self.basis.push(self.variables.len() as u32);
        self.variables.push(Variable { lower, upper, value, position: row, ..Variable::default() });
        self.rows.push(terms);
        self.shifts.push(0.0);
        self.pivot_row.push(0.0);
    }

    /// Removes a loose constraint. The last takes its number.
    pub(super) fn swap_remove_row(&mut self, row: usize) {
        self.apply_shifts();
        let (slack, last) = (self.columns.len() + row, self.rows.len() - 1);
        let position = self.variables[slack].position;
        self.inverse.swap_remove(position as usize, row);
        self.basis.swap_remove(position as usize);
        if let Some(&moved) = self.basis.get(position as usize) {
            self.variables[moved as usize].position = position;
        }
        self.variables.swap_remove(slack);
        if let Some(moved) = self.variables.get(slack).filter(|it| it.position != NONBASIC) {
            self.basis[moved.position as usize] = slack as u32;
        }
        for (at, _) in self.rows.swap_remove(row) {
            self.columns[at as usize].retain(|entry| entry.0 != row as u32);
            self.work += 20;
        }
        for &(at, _) in self.rows.get(row).into_iter().flatten() {
            let entries = self.columns[at as usize].iter_mut();
            entries.filter(|entry| entry.0 == last as u32).for_each(|entry| entry.0 = row as u32);
        }
        self.shifts.pop();
        self.pivot_row.pop();
        self.work += 3 * last as u64;
    }

    #[inline]
    pub(super) fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) {
        let variable = &mut self.variables[column];
        (variable.lower, variable.upper) = (lower, upper);
        if variable.position == NONBASIC {
            let value = if variable.reduced_cost < 0.0 { upper } else { lower };
            self.move_nonbasic(column, value);
        }
    }

    fn move_nonbasic(&mut self, at: usize, value: f64) {
        let variable = &mut self.variables[at];
        let step = value - std::mem::replace(&mut variable.value, value);
        if step == 0.0 {
            return;
        }
        self.objective += step * variable.cost;
        self.moves += 1;
        match self.columns.get(at) {
            Some(column) => {
                column.iter().for_each(|&(row, entry)| self.shifts[row as usize] += step * entry);
                self.work += 10 + 2 * column.len() as u64;
            }
            None => self.shifts[at - self.columns.len()] -= step,
        }
        self.has_shifts = true;
    }

    /// Moves the basic variables so that every constraint's sum equals its slack again.
    fn apply_shifts(&mut self) {
        if !std::mem::take(&mut self.has_shifts) {
            return;
        }
        self.sparse.clear();
        let shifts = (0..).zip(self.shifts.iter_mut().map(std::mem::take));
        self.sparse.extend(shifts.filter(|&(_, shift)| shift != 0.0));
        self.inverse.times(&self.sparse, &mut self.product);
        self.work += (self.rows.len() * (3 + self.sparse.len())) as u64;
        self.move_basic(1.0);
    }

    /// Takes `step` times `product` from the basic values.
    fn move_basic(&mut self, step: f64) {
        for (&at, rate) in self.basis.iter().zip(&self.product) {
            let variable = &mut self.variables[at as usize];
            variable.value -= step * rate;
            self.objective -= step * rate * variable.cost;
        }
    }

    /// Sets `product` to the inverse times a variable's column.
    fn transform(&mut self, at: usize) {
        let slack = [(at.wrapping_sub(self.columns.len()) as u32, -1.0)];
        let column = self.columns.get(at).map_or(&slack[..], Vec::as_slice);
        self.inverse.times(column, &mut self.product);
        self.work += (self.rows.len() * (2 + column.len())) as u64;
    }

    /// Pivots until an ending, which is `Unfinished` once `work` reaches `until`.
    pub(super) fn solve(&mut self, cutoff: f64, until: u64) -> Ending {
        loop {
            if self.stale_pivots >= PIVOTS_BETWEEN_REFRESHES {
                self.refresh();
            }
            self.apply_shifts();
            if self.objective > cutoff {
                return Ending::CutOff;
            }
            let Some(position) = self.leaving() else { return Ending::Optimal };
            if self.work >= until {
                return Ending::Unfinished;
            }
            if !self.pivot(position) {
                return Ending::Infeasible;
            }
        }
    }

    /// Works out the values and the reduced costs from the inverse, and that too if it has drifted.
    pub(super) fn refresh(&mut self) {
        self.stale_pivots = 0;
        self.apply_shifts();
        if self.reprice() > MOST_ERROR {
            self.invert();
            self.reprice();
        }
        for at in 0..self.variables.len() {
            let Variable { lower, upper, reduced_cost, position, .. } = self.variables[at];
            if position == NONBASIC && reduced_cost.abs() > MOST_ERROR {
                self.variables[at].value = if reduced_cost < 0.0 { upper } else { lower };
            } else if position != NONBASIC {
                self.variables[at].value = 0.0;
            }
        }
        let (columns, slacks) = self.variables.split_at(self.columns.len());
        for ((shift, row), slack) in self.shifts.iter_mut().zip(&self.rows).zip(slacks) {
            let sum: f64 = row.iter().map(|&(at, entry)| entry * columns[at as usize].value).sum();
            *shift = sum - slack.value;
        }
        self.objective = columns.iter().map(|variable| variable.cost * variable.value).sum();
        self.has_shifts = true;
        self.apply_shifts();
    }

    /// Sets the reduced costs. Returns the largest that a basic variable had, which should be 0.
    fn reprice(&mut self) -> f64 {
        let mut duals = vec![0.0; self.rows.len()];
        for (position, &at) in self.basis.iter().enumerate() {
            let cost = self.variables[at as usize].perturbed_cost;
            let row = self.inverse.row(position).iter().filter(|_| cost != 0.0);
            duals.iter_mut().zip(row).for_each(|(dual, entry)| *dual += cost * entry);
        }
        let (columns, slacks) = self.variables.split_at_mut(self.columns.len());
        columns.iter_mut().for_each(|variable| variable.reduced_cost = variable.perturbed_cost);
        for ((row, slack), dual) in self.rows.iter().zip(slacks).zip(duals) {
            slack.reduced_cost = dual;
            row.iter().for_each(|&(at, entry)| columns[at as usize].reduced_cost -= dual * entry);
            self.work += (3 * row.len() + self.rows.len() / 2) as u64;
        }
        self.work += 4 * self.columns.len() as u64;
        let errors = self
            .basis
            .iter()
            .map(|&at| std::mem::take(&mut self.variables[at as usize].reduced_cost));
        errors.fold(0.0, |worst, error| if error.abs() <= worst { worst } else { error.abs() })
    }

    /// Makes the inverse anew, by pivoting each basic column into the basis of slacks. A column that
    /// depends on the others is left out.
    fn invert(&mut self) {
        let first_slack = self.columns.len();
        let mut wanted: Vec<usize> = self.basic_columns().collect();
        wanted.sort_by_key(|&at| self.columns[at].len());
        let mut is_free: Vec<bool> = (0..self.rows.len()).map(|row| !self.is_loose(row)).collect();
        self.inverse.reset();
        (first_slack as u32..).zip(&mut self.basis).for_each(|(slack, at)| *at = slack);
        for at in wanted {
            self.transform(at);
            let size = |&position: &usize| self.product[position].abs();
            let free = (0..is_free.len()).filter(|&position| is_free[position]);
            match free.max_by(|a, b| size(a).total_cmp(&size(b))).filter(|it| size(it) > 1e-7) {
                Some(position) => {
                    self.work += self.inverse.pivot(position, &self.product);
                    (self.basis[position], is_free[position]) = (at as u32, false);
                }
                None => self.variables[at].value = self.variables[at].lower,
            }
        }
        self.variables.iter_mut().for_each(|variable| variable.position = NONBASIC);
        (0..)
            .zip(&self.basis)
            .for_each(|(position, &at)| self.variables[at as usize].position = position);
    }
}
