//! Calls of constraints, drawn from what each says of itself.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Encoder;
use super::circuit::{Gate, Kind};
use super::sums::Row;
use crate::analyse::symmetry::Unsettled;
use crate::constraints::spelled_out;
use crate::model::{Expr, Form, Node, SharedConstraint, Symmetry};

/// A constraint that says nothing of itself is tried on at most this many combinations.
const MOST_TRIED: u64 = 1 << 20;
/// The symmetries that a constraint states may give at most this many ways to read it.
const MOST_READINGS: usize = 1 << 12;

impl Encoder<'_> {
    /// A condition to draw in place of a call that has no better description.
    pub(super) fn rewritten(&mut self, call: Expr) -> Option<Expr> {
        let Node::Holds(constraint, scope) = self.exprs.node(call) else { return None };
        if let Some(&known) = self.rewrites.get(&call) {
            return known;
        }
        let (constraint, scope) = (constraint.clone(), scope.clone());
        let is_described =
            || constraint.automaton().is_some() || constraint.symmetries(scope.len()).is_some();
        let rewritten = match constraint.form() {
            Form::Other if is_described() => None,
            // For a circuit that adds the conflicts between arcs into one node, which reversing it needs.
            Form::Other | Form::Circuit | Form::NoOverlap => {
                constraint.lower(&scope, &mut self.exprs)
            }
            form => spelled_out(form, &scope, &mut self.exprs),
        };
        self.rewrites.insert(call, rewritten);
        rewritten
    }

    /// Draws a condition that only limits some counts, and says whether it was one.
    pub(super) fn require_counts(&mut self, condition: Expr) -> Result<bool, Unsettled> {
        let rows = match (self.as_differing(condition), self.exprs.node(condition).clone()) {
            (Some(sides), _) => self.counts(Form::AllDifferent, &sides, true)?,
            (_, Node::Holds(constraint, scope)) => self.counts(constraint.form(), &scope, true)?,
            _ => None,
        };
        let Some(rows) = rows else { return Ok(false) };
        rows.into_iter().try_for_each(|row| self.require_row(row)).map(|()| true)
    }

    /// The counts that a form limits, one for each value or item, if that is all that it does.
    fn counts(
        &mut self,
        form: Form,
        scope: &[Expr],
        is_required: bool,
    ) -> Result<Option<Vec<Row>>, Unsettled> {
        let mut holders: BTreeMap<i64, Vec<(Gate, i128)>> = BTreeMap::new();
        let (terms, members) = scope.split_at(match form {
            Form::MembersDiffer => scope.len() / 2,
            Form::AllDifferent | Form::Permutation { .. } | Form::ExactCover { .. } => scope.len(),
            _ => return Ok(None),
        });
        for (place, &expr) in terms.iter().enumerate() {
            let is_member = members.get(place).map(|&it| self.rails(it)).transpose()?;
            let term = self.term(expr)?;
            self.spend(50 * term.len() as u64)?;
            for &(value, gate) in term.iter() {
                let gate = is_member.map_or(gate, |rails| self.circuit.and([gate, rails[1]]));
                let mut hold =
                    |key: i64, weight: i128| holders.entry(key).or_default().push((gate, weight));
                match form {
                    Form::Permutation { length } if place >= length => hold(value, -1),
                    Form::ExactCover { parts, .. } => match parts[place].get(value as usize) {
                        Some(Some(items)) => items.iter().for_each(|&item| hold(item.into(), 1)),
                        _ => hold(-1, 1),
                    },
                    _ => hold(value, 1),
                }
            }
        }
        if let Form::ExactCover { items, .. } = form {
            (0..items.len() as i64).for_each(|item| _ = holders.entry(item).or_default());
        }
        let is_tight = is_required && form == Form::AllDifferent && holders.len() == terms.len();
        let mut rows = Vec::new();
        for (key, weights) in holders {
            if is_tight && weights.iter().all(|&(gate, _)| self.circuit.is_literal(gate)) {
                let mut literals: Vec<Gate> = weights.iter().map(|&(gate, _)| gate).collect();
                literals.sort_unstable();
                literals.dedup();
                self.implied_clauses.push(literals);
            }
            match form {
                Form::ExactCover { .. } => {
                    rows.push(self.row(weights, (key >= 0).into(), (key >= 0).into()))
                }
                Form::Permutation { .. } => {
                    let readings = [1, -1]
                        .map(|sign| self.row(weights.iter().map(|it| (it.0, sign * it.1)), 0, 0));
                    rows.extend(readings.into_iter().filter(|row| !row.is_upside_down()));
                }
                _ => rows.push(self.row(weights, 0, 1)),
            }
        }
        Ok(Some(rows))
    }

    /// The gate for a call's holding.
    pub(super) fn call(
        &mut self,
        constraint: &SharedConstraint,
        scope: Box<[Expr]>,
    ) -> Result<Gate, Unsettled> {
        let text = format!("{:?}", &**constraint);
        self.spend(10 * text.len() as u64)?;
        let key = (self.constraints.insert_full(text).0, scope);
        if let Some(&gate) = self.calls.get(&key) {
            return Ok(gate);
        }
        let gate = self.draw_call(constraint, key.0, &key.1)?;
        self.calls.insert(key, gate);
        Ok(gate)
    }

    fn draw_call(
        &mut self,
        constraint: &SharedConstraint,
        number: usize,
        scope: &[Expr],
    ) -> Result<Gate, Unsettled> {
        let form = constraint.form();
        if let Some(rows) = self.counts(form, scope, false)? {
            let gates: Vec<Gate> = rows.into_iter().map(|row| self.row_gate(row)).collect();
            return Ok(self.circuit.and(gates));
        }
        if let Some(gate) = self.network(form, scope)? {
            return Ok(gate);
        }
        let terms = self.all_values(scope)?;
        if let Form::Table(rows) = form {
            self.spend(10 * (rows.len() * scope.len()) as u64)?;
            let gate = |(term, value): (&Vec<(i64, Gate)>, &i64)| {
                Some(term[term.binary_search_by_key(value, |it| it.0).ok()?].1)
            };
            let rows = rows
                .iter()
                .filter_map(|row| terms.iter().zip(row).map(gate).collect::<Option<Vec<Gate>>>());
            let rows: Vec<Gate> = rows.map(|row| self.circuit.and(row)).collect();
            return Ok(self.circuit.or(rows));
        }
        let opaque = Unsettled::Opaque(self.span, constraint.name());
        if let Some(symmetries) = constraint.symmetries(scope.len()) {
            return self.readings(number, &terms, &symmetries)?.ok_or(opaque);
        }
        if let Some(automaton) = constraint.automaton() {
            return self.diagrams(automaton, &terms);
        }
        if terms.iter().map(|term| term.len() as u64).fold(1, u64::saturating_mul) > MOST_TRIED {
            return Err(opaque);
        }
        let allowed = self.combined(scope, &|values| constraint.holds(values).then_some(1))?;
        Ok(self.circuit.or(allowed.into_iter().map(|(_, gate)| gate)))
    }

    /// Draws a call once for each way in which its symmetries let it be read. `None` if those are
    /// too many, or an order is no permutation of the places.
    fn readings(
        &mut self,
        number: usize,
        terms: &[Vec<(i64, Gate)>],
        symmetries: &[Symmetry],
    ) -> Result<Option<Gate>, Unsettled> {
        let Some(readings) = closure(symmetries, terms.len()) else { return Ok(None) };
        let has = |symmetry: Symmetry| symmetries.contains(&symmetry);
        let shifts = has(Symmetry::Shift) || readings.iter().any(|(_, sign)| *sign < 0);
        let (is_ordered, is_numbered) = (!has(Symmetry::AnyOrder), !has(Symmetry::AnyRenaming));
        let mut gates = Vec::new();
        for (order, sign) in readings {
            let mut places: BTreeMap<i128, Vec<Gate>> = BTreeMap::new();
            for (place, &from) in order.iter().enumerate() {
                for &(value, gate) in &terms[from] {
                    let place =
                        self.circuit.fresh(Kind::Place(if is_ordered { place } else { 0 }), [gate]);
                    places.entry(sign * i128::from(value)).or_default().push(place);
                }
            }
            let origin = places.keys().next().filter(|_| shifts).map_or(0, |&least| least);
            let value = |(value, places): (i128, Vec<Gate>)| {
                self.circuit.gate(Kind::Value(is_numbered.then_some(value - origin)), places)
            };
            let values: Vec<Gate> = places.into_iter().map(value).collect();
            gates.push(self.circuit.gate(Kind::Call(number), values));
            self.spend(0)?;
        }
        Ok(Some(self.circuit.and(gates)))
    }
}

/// Each order of the places, with the sign of the values, that the symmetries give when combined.
fn closure(
    symmetries: &[Symmetry],
    arity: usize,
) -> Option<IndexSet<(Vec<usize>, i128), FxBuildHasher>> {
    let mut readings: IndexSet<_, FxBuildHasher> =
        IndexSet::from_iter([(Vec::from_iter(0..arity), 1)]);
    let mut next = 0;
    while let Some((order, sign)) = readings.get_index(next).cloned() {
        for symmetry in symmetries {
            let (step, turn) = match symmetry {
                Symmetry::Reorder(step) => (step, 1),
                Symmetry::Reflect(step) => (step, -1),
                _ => continue,
            };
            symmetry.fits(arity).then_some(())?;
            readings.insert((step.iter().map(|&from| order[from]).collect(), sign * turn));
        }
        next += 1;
        (readings.len() <= MOST_READINGS).then_some(())?;
    }
    Some(readings)
}
