//! Gaussian elimination on a model's linear equations: modulo primes, and over the integers.

mod integers;
mod lattice;
mod modular;
mod parity;
mod residues;

use super::Gain;
use super::parts::objective_sums;
use crate::model::{Flat, View};

/// The sum of each scale times its view is `total`. No view is fixed.
#[derive(Clone, Debug)]
struct Equation {
    terms: Vec<(i128, View)>,
    total: i128,
    rule: u32,
}

pub(super) fn eliminate(flat: &mut Flat) -> Gain {
    let equations = equations(flat);
    residues::eliminate(&equations, flat).max(integers::eliminate(&equations, flat))
}

/// Those that always hold, with each multiple of a variable as a scale and that variable.
fn equations(flat: &Flat) -> Vec<Equation> {
    let sums = objective_sums(flat);
    let mut equations = Vec::new();
    for (index, posted) in flat.constraints.iter().enumerate().filter(|(_, it)| it.guard.is_none())
    {
        let Some((scales, total, _)) = posted.as_sum().filter(|(_, least, most)| least == most)
        else {
            continue;
        };
        let mut equation = Equation { terms: Vec::new(), total, rule: posted.rule };
        let add = |(&scale, view): (&i64, &View)| {
            let (inner, offset, atom) = match (view.value(flat), view) {
                (Some(value), _) => (0, value, view.clone()),
                (_, &View::Affine { var, scale, offset }) => (scale, offset, var.into()),
                (_, &View::Fact(fact)) if flat.is_boolean(fact.var) => {
                    (view.at(1) - view.at(0), view.at(0), fact.var.into())
                }
                _ => (1, 0, view.clone()),
            };
            equation.total = equation.total.checked_sub(i128::from(scale) * i128::from(offset))?;
            let scale = scale.checked_mul(inner)?;
            equation.terms.extend((scale != 0).then_some((scale.into(), atom)));
            Some(())
        };
        let is_read = scales.iter().zip(&posted.scope).try_for_each(add).is_some();
        equations.extend(
            (is_read && sums.iter().all(|sum| sum.constraint != index)).then_some(equation),
        );
    }
    equations
}
