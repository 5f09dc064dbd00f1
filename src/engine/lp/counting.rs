//! A counting argument: rows, each with a small whole weight, whose sum cannot hold.

use super::row::Row;
use super::{Column, Ending, Lp, Relaxation};
use crate::engine::{Budget, Halt};
use crate::model::Flat;

/// The simplex works for this many nanoseconds between looks at the limits, and this often.
const SLICE: u64 = 2_000_000;
const SLICES: usize = 500;
/// Weights are multiples of one of the least of them, divided by at most this. Failing that, they are
/// ever longer decimals.
const MOST_DENOMINATOR: i64 = 24;

/// Each row is at least its `least` if its weight is positive, and at most its `most` if not. So the
/// weighted sum of the rows is at least `needed`, but the columns' bounds keep it to `possible`.
pub(crate) struct Argument {
    pub columns: Vec<Column>,
    pub rows: Vec<(i64, Row)>,
    pub needed: i128,
    pub possible: i128,
}

/// `None` if the relaxation has a solution, or takes too long.
pub(crate) fn argument(flat: &Flat, budget: &Budget) -> Result<Option<Argument>, Halt> {
    let Some(relaxation) = Relaxation::of(flat, flat, &|_| false) else { return Ok(None) };
    let mut lp = Lp::new(Relaxation { cost: None, ..relaxation });
    let mut endings = (0..SLICES).map(|_| budget.check().map(|()| lp.solve(None, SLICE)));
    if endings.find(|ending| *ending != Ok(Ending::Unfinished)).transpose()?
        != Some(Ending::Infeasible)
    {
        return Ok(None);
    }
    let Lp { columns, bounds, mut proof, pool, active, simplex, .. } = lp;
    let ray = active.iter().zip(&simplex.ray).map(|(&(at, scale), ray)| (at, ray * scale));
    let largest = ray.clone().fold(0.0, |largest, (_, weight)| weight.abs().max(largest));
    let mut ray: Vec<(usize, f64)> =
        ray.filter(|(_, weight)| weight.abs() > 1e-9 * largest).collect();
    ray.sort_by_key(|&(at, _)| (pool[at].row.rule.unwrap_or(u32::MAX), at));
    let least = ray.iter().fold(largest, |least, (_, weight)| weight.abs().min(least));
    let units = (1..=MOST_DENOMINATOR).map(|parts| least / parts as f64);
    let units = units.chain((3..14).map(|digits| largest / 10_i64.pow(digits) as f64));
    for unit in units.filter(|unit| largest / unit < 1e13) {
        let rows =
            ray.iter().map(|&(at, weight)| (&pool[at].row, libm::rint(weight / unit) as i64));
        proof.add_up(None, rows.clone(), &bounds);
        if proof.floor > 0 {
            let rows: Vec<(i64, Row)> =
                rows.filter(|it| it.1 != 0).map(|(row, it)| (it, row.clone())).collect();
            let limit =
                |(weight, row): &(i64, Row)| i128::from(*weight) * i128::from(row.limit(*weight));
            let needed = rows.iter().map(limit).sum();
            return Ok(Some(Argument { columns, rows, needed, possible: needed - proof.floor }));
        }
    }
    Ok(None)
}
