//! The bundled constraint of each form, which lends any other of that form what it lacks.

use super::all_different::{AllDifferent, MembersDiffer};
use super::graph::{apart::Apart, connected::Connected, single_loop::SingleLoop};
use super::linear::{Linear, LinearUnequal};
use super::{abs::Abs, circuit::Circuit, count::Count, element::Element, equal::Equal};
use super::{exact_cover::ExactCover, extreme::Extreme, lex_less::LexLess, ordered::Chain};
use super::{permutation::Permutation, sequence::runs::Runs, table::Table};
use crate::model::{
    Automaton, Boxed, Constraint, Domains, Draft, Expr, Form, Inequality, Scorer, Setup,
    SharedConstraint, Symmetry, View,
};

/// The meaning of a form, if it has one without `holds`.
pub(super) fn standard(form: Form) -> Option<SharedConstraint> {
    Some(match form {
        Form::Other | Form::Binary => return None,
        Form::Clause => Clause.into(),
        Form::Count { least, most } => Count { least, most }.into(),
        Form::Sum { scales, least, most } => Linear { scales: scales.into(), least, most }.into(),
        Form::SumUnequal { scales, value } => LinearUnequal { scales: scales.into(), value }.into(),
        Form::Table(rows) => Table::new(rows.into()).into(),
        Form::AllDifferent => AllDifferent.into(),
        Form::MembersDiffer => MembersDiffer.into(),
        Form::Equal => Equal.into(),
        Form::Chain(comparison) => Chain(comparison).into(),
        Form::Permutation { length } => Permutation { length }.into(),
        Form::LexLess { length, allows_equal } => LexLess { length, allows_equal }.into(),
        Form::ExactCover { items, parts } => {
            ExactCover { items: items.into(), parts: parts.into() }.into()
        }
        Form::Circuit => Circuit.into(),
        Form::Element { first } => Element { first }.into(),
        Form::Least => Extreme::Least.into(),
        Form::Greatest => Extreme::Greatest.into(),
        Form::Abs => Abs.into(),
        Form::Arithmetic(operation) => operation.into(),
        Form::Runs(lengths) => Runs { lengths: lengths.into() }.into(),
        Form::Apart(network) => Apart(network.clone()).into(),
        Form::ConnectedNodes(network) => Connected::Nodes(network.clone()).into(),
        Form::ConnectedEdges(network) => Connected::Edges(network.clone()).into(),
        Form::SingleLoop { network, faces } => {
            SingleLoop { network: network.clone(), faces: faces.cloned() }.into()
        }
    })
}

/// A constraint that has all that the standard one of its form has. What it gives itself comes first.
pub fn completed(own: SharedConstraint) -> SharedConstraint {
    match standard(own.form()).filter(|standard| !standard.has_type_of(&own)) {
        Some(standard) => Completed { own, standard }.into(),
        None => own,
    }
}

#[derive(Debug)]
struct Completed {
    own: SharedConstraint,
    standard: SharedConstraint,
}

impl Constraint for Completed {
    fn holds(&self, values: &[i64]) -> bool {
        self.own.holds(values)
    }

    fn form(&self) -> Form<'_> {
        self.own.form()
    }

    fn symmetries(&self, arity: usize) -> Option<Vec<Symmetry>> {
        self.own.symmetries(arity)
    }

    fn relaxation(&self, bounds: &[(i64, i64)]) -> Vec<Inequality> {
        self.own.relaxation(bounds)
    }

    fn automaton(&self) -> Option<&dyn Automaton> {
        self.own.automaton().or_else(|| self.standard.automaton())
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        self.own.lower(scope, exprs).or_else(|| self.standard.lower(scope, exprs))
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        self.own.negated(scope, exprs).or_else(|| self.standard.negated(scope, exprs))
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        self.own.propagator_for(scope, setup).or_else(|| self.standard.propagator_for(scope, setup))
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        self.own.scorer(bounds).or_else(|| self.standard.scorer(bounds))
    }
}

/// Engines take clauses as they are, so this needs no propagator.
#[derive(Debug)]
struct Clause;

impl Constraint for Clause {
    fn holds(&self, values: &[i64]) -> bool {
        values.iter().any(|&value| value != 0)
    }

    fn form(&self) -> Form<'_> {
        Form::Clause
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        Some(exprs.any(scope.iter().copied()))
    }
}
