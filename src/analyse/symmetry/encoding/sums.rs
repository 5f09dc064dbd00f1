//! Sums as weights on gates, in a form that no shift, scale or change of sign alters.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::Encoder;
use super::circuit::{Gate, Kind};
use crate::analyse::symmetry::Unsettled;
use crate::model::{Comparison, Expr, Node, Support};

/// Further than any sum of 64-bit terms goes.
const FAR: i128 = 1 << 100;

/// The weights of the true gates add up to from `least` to `most`.
pub(super) struct Row {
    /// In increasing order of the gates. No weight is 0.
    weights: Vec<(Gate, i128)>,
    least: i128,
    most: i128,
}

impl Row {
    pub(super) fn is_upside_down(&self) -> bool {
        !self.weights.is_empty() && self.weights.iter().all(|&(_, weight)| weight < 0)
    }

    /// Whether it says no more than that at least one gate is true, or at most one, or none.
    fn is_simple(&self) -> bool {
        let is_positive = self.weights.iter().all(|&(_, weight)| weight > 0);
        is_positive && self.least <= 1 && (self.most <= 1 || self.most >= FAR)
    }
}

/// A sum is `low + unit * steps`, with steps from 0 to `reach`.
struct Sum {
    /// The weights that count the steps up from the bottom, and down from the top.
    readings: [Vec<(Gate, i128)>; 2],
    low: i128,
    unit: i128,
    reach: i128,
}

impl Sum {
    /// The steps for which the sum compares so with 0. For `!=`, those for which it does not.
    fn steps(&self, comparison: Comparison) -> (i128, i128) {
        let (least, most) = match comparison {
            Comparison::Equal | Comparison::Unequal => (0, 0),
            Comparison::Less => (-FAR, -1),
            Comparison::AtMost => (-FAR, 0),
        };
        let least = Integer::div_ceil(&(least - self.low), &self.unit).max(0);
        (least, Integer::div_floor(&(most - self.low), &self.unit).min(self.reach))
    }

    /// The other steps, if they are one stretch.
    fn outside(&self, (least, most): (i128, i128)) -> Option<(i128, i128)> {
        match (least, most) {
            _ if least > most => Some((0, self.reach)),
            (0, _) => Some((most + 1, self.reach)),
            _ => (most == self.reach).then_some((0, least - 1)),
        }
    }

    /// The limits as each reading has them.
    fn limits(&self, (least, most): (i128, i128)) -> [(i128, i128); 2] {
        [(least, most), (self.reach - most, self.reach - least)]
    }
}

impl Encoder<'_> {
    /// Whether it is a sum of functions of one variable each.
    pub(super) fn is_separable(&mut self, expr: Expr) -> bool {
        let terms = self.summands(&[(1, expr)]);
        terms.is_ok_and(|(terms, _)| terms.into_iter().all(|(_, term)| self.is_unary(term)))
    }

    /// The terms that are no sums themselves, with their scales, and the constant.
    fn summands(&mut self, roots: &[(i128, Expr)]) -> Result<(Vec<(i128, Expr)>, i128), Unsettled> {
        let (mut found, mut constant, mut waiting) = (Vec::new(), 0_i128, roots.to_vec());
        while let Some((scale, expr)) = waiting.pop() {
            self.spend(10)?;
            let Node::Linear { terms, offset } = self.exprs.node(expr) else {
                found.push((scale, expr));
                continue;
            };
            constant = constant.wrapping_add(scale.wrapping_mul((*offset).into()));
            waiting.extend(terms.iter().map(|&(own, term)| (scale.wrapping_mul(own.into()), term)));
        }
        Ok((found, constant))
    }

    /// Only the total is sure to be small, so its parts may wrap.
    fn sum(&mut self, roots: &[(i128, Expr)]) -> Result<Sum, Unsettled> {
        let (summands, mut low) = self.summands(roots)?;
        // The terms of one variable are one part, so that what they add is known for each value.
        let mut parts: BTreeMap<Result<_, Expr>, BTreeMap<Gate, i128>> = BTreeMap::new();
        for (scale, expr) in summands {
            let (key, cases) = match self.support(expr) {
                Support::One(var) => (Ok(var), self.term(expr)?.to_vec()),
                _ => (Err(expr), self.values(expr)?),
            };
            self.spend(40 * cases.len() as u64)?;
            let part = parts.entry(key).or_default();
            for (value, gate) in cases {
                let weight = part.entry(gate).or_default();
                *weight = weight.wrapping_add(scale.wrapping_mul(value.into()));
            }
        }
        let (mut readings, mut unit, mut reach) = ([Vec::new(), Vec::new()], 0_i128, 0);
        for part in parts.values() {
            let Some((&min, &max)) = part.values().min().zip(part.values().max()) else { continue };
            for (&gate, &weight) in part {
                readings[0].push((gate, weight - min));
                readings[1].push((gate, max - weight));
                unit = if unit == 1 { 1 } else { unit.gcd(&(weight - min)) };
            }
            (low, reach) = (low.wrapping_add(min), reach + (max - min));
        }
        let unit = unit.max(1);
        let in_steps =
            |all: Vec<(Gate, i128)>| added(all.into_iter().map(|(gate, it)| (gate, it / unit)));
        Ok(Sum { readings: readings.map(in_steps), low, unit, reach: reach / unit })
    }

    /// The gate for the total of each reading that is drawn: the one with fewer weights, or both.
    fn totals(&mut self, sum: &Sum) -> [Option<Gate>; 2] {
        let fewest = sum.readings[0].len().min(sum.readings[1].len());
        let total = |weights: &Vec<_>| {
            (weights.len() == fewest).then(|| self.circuit.weighted(Kind::Sum, weights))
        };
        sum.readings.each_ref().map(total)
    }

    fn within(&mut self, sum: &Sum, totals: [Option<Gate>; 2], steps: (i128, i128)) -> Gate {
        if steps.0 > steps.1 || steps == (0, sum.reach) {
            return self.circuit.constant(steps.0 <= steps.1);
        }
        let readings = totals.into_iter().zip(sum.limits(steps));
        let gates: Vec<Gate> = readings
            .filter_map(|(total, (least, most))| {
                Some(self.circuit.gate(Kind::Within(least, most), [total?]))
            })
            .collect();
        self.circuit.and(gates)
    }

    pub(super) fn sum_cases(&mut self, expr: Expr) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let sum = self.sum(&[(1, expr)])?;
        let totals = self.totals(&sum);
        let case = |steps: i128| {
            self.spend(0)?;
            Ok(((sum.low + sum.unit * steps) as i64, self.within(&sum, totals, (steps, steps))))
        };
        (0..=sum.reach).map(case).collect()
    }

    /// The gates for a comparison's being false, and true.
    pub(super) fn sum_rails(
        &mut self,
        comparison: Comparison,
        a: Expr,
        b: Expr,
    ) -> Result<[Gate; 2], Unsettled> {
        let sum = self.sum(&[(1, a), (-1, b)])?;
        let (totals, steps) = (self.totals(&sum), sum.steps(comparison));
        let inside = self.within(&sum, totals, steps);
        let outside = match sum.outside(steps) {
            Some(steps) => self.within(&sum, totals, steps),
            None => self.circuit.not(inside),
        };
        Ok(if comparison == Comparison::Unequal { [inside, outside] } else { [outside, inside] })
    }

    /// Draws a comparison that keeps a sum within one stretch, and says whether it was one.
    pub(super) fn require_sum(&mut self, condition: Expr, truth: bool) -> Result<bool, Unsettled> {
        let &Node::Compare(comparison, a, b) = self.exprs.node(condition) else { return Ok(false) };
        if self.is_matched(comparison, a, b) {
            return Ok(false);
        }
        let sum = self.sum(&[(1, a), (-1, b)])?;
        let steps = sum.steps(comparison);
        let is_inside = truth != (comparison == Comparison::Unequal);
        let Some(steps) = (if is_inside { Some(steps) } else { sum.outside(steps) }) else {
            return Ok(false);
        };
        let rows = sum.readings.iter().zip(sum.limits(steps)).map(|(weights, (least, most))| Row {
            weights: weights.clone(),
            least,
            most: if most == sum.reach && most > 1 { FAR } else { most },
        });
        let simple: Vec<Row> = rows.filter(Row::is_simple).collect();
        if simple.is_empty() {
            let totals = self.totals(&sum);
            let gate = self.within(&sum, totals, steps);
            self.ask(gate, true);
        }
        simple.into_iter().try_for_each(|row| self.require_row(row)).map(|()| true)
    }

    pub(super) fn row(
        &self,
        weights: impl IntoIterator<Item = (Gate, i128)>,
        least: i128,
        most: i128,
    ) -> Row {
        let mut weights = added(weights);
        let taken =
            weights.iter().find(|it| it.0 == self.circuit.constant(true)).map_or(0, |it| it.1);
        weights
            .retain(|&(gate, _)| [false, true].iter().all(|&it| gate != self.circuit.constant(it)));
        Row { weights, least: least - taken, most: most - taken }
    }

    pub(super) fn row_gate(&mut self, Row { weights, least, most }: Row) -> Gate {
        let total = self.circuit.weighted(Kind::Sum, &weights);
        let is_positive = weights.iter().all(|&(_, weight)| weight > 0);
        self.circuit
            .gate(Kind::Within(if is_positive { least.max(0) } else { least }, most), [total])
    }

    pub(super) fn require_row(&mut self, mut row: Row) -> Result<(), Unsettled> {
        if !row.is_simple() {
            let gate = self.row_gate(row);
            self.ask(gate, true);
            return self.spend(0);
        }
        for (gate, _) in row.weights.extract_if(.., |&mut (_, weight)| weight > row.most) {
            self.ask(gate, false);
        }
        let gates: Vec<Gate> = row.weights.iter().map(|&(gate, _)| gate).collect();
        if row.most == 1 && gates.iter().all(|&gate| self.circuit.is_literal(gate)) {
            self.conflicts.add(&gates);
        } else if row.most == 1 && !self.are_exclusive(&gates)? {
            let gate = self.row_gate(Row { least: 0, ..row });
            self.ask(gate, true);
        }
        if row.least == 1 {
            self.require_clause(gates);
        }
        self.spend(0)
    }
}

/// Adds up the weights of each gate, and drops those that come to 0.
fn added(weights: impl IntoIterator<Item = (Gate, i128)>) -> Vec<(Gate, i128)> {
    let mut weights: Vec<(Gate, i128)> = weights.into_iter().collect();
    weights.sort_unstable();
    let alike = weights.chunk_by(|a, b| a.0 == b.0);
    alike.map(|all| (all[0].0, all.iter().map(|it| it.1).sum())).filter(|it| it.1 != 0).collect()
}
