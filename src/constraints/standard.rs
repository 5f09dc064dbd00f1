//! The bundled constraint of each form, which lends any other of that form what it lacks.

use super::all_different::{AllDifferent, MembersDiffer};
use super::graph::{apart::Apart, connected::Connected, single_loop::SingleLoop};
use super::linear::{Linear, LinearUnequal};
use super::scheduling::no_overlap::NoOverlap;
use super::{abs::Abs, circuit::Circuit, count::Count, element::Element, equal::Equal};
use super::{exact_cover::ExactCover, extreme::Extreme, lex_less::LexLess, ordered::Chain};
use super::{permutation::Permutation, sequence::runs::Runs, table::Table};
use crate::model::{
    Automaton, Boxed, Comparison, Constraint, Domains, Draft, Expr, Form, Inequality, Scorer,
    Setup, SharedConstraint, Symmetry, View,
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
        Form::NoOverlap => NoOverlap.into(),
        Form::Runs(lengths) => Runs { lengths: lengths.into() }.into(),
        Form::Apart(network) => Apart(network.clone()).into(),
        Form::ConnectedNodes(network) => Connected::Nodes(network.clone()).into(),
        Form::ConnectedEdges(network) => Connected::Edges(network.clone()).into(),
        Form::SingleLoop { network, faces } => {
            SingleLoop { network: network.clone(), faces: faces.cloned() }.into()
        }
    })
}

/// A form as a condition with no call in it, if that is about as short.
pub(crate) fn spelled_out(form: Form, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
    let within = |exprs: &mut Draft, value: Expr, least: i128, most: i128| {
        let (min, max) = exprs.bounds(value);
        let (least, most) = (least.max(min.into()), most.min(max.into()));
        if least > most {
            return Expr::FALSE;
        }
        let [low, high] = [least, most].map(|end| exprs.constant(end as i64));
        if least == most {
            return exprs.compare(Comparison::Equal, value, low);
        }
        let ends =
            [(low, value), (value, high)].map(|(a, b)| exprs.compare(Comparison::AtMost, a, b));
        exprs.all(ends)
    };
    let sum = |exprs: &mut Draft, scales: &[i64]| {
        exprs.linear(scales.iter().copied().zip(scope.iter().copied()), 0).ok()
    };
    let (value, result) = match (form, scope) {
        (Form::Clause | Form::Chain(_), _) => return standard(form)?.lower(scope, exprs),
        (Form::Apart(_), _) => {
            return standard(form)?.negated(scope, exprs).map(|it| exprs.not(it));
        }
        (Form::Count { least, most }, _) => {
            let count = sum(exprs, &vec![1; scope.len()])?;
            return Some(within(exprs, count, least.into(), most.into()));
        }
        (Form::Sum { scales, least, most }, _) => {
            return sum(exprs, scales).map(|sum| within(exprs, sum, least, most));
        }
        (Form::SumUnequal { scales, value }, _) => {
            let equal = sum(exprs, scales).map(|sum| within(exprs, sum, value, value))?;
            return Some(exprs.not(equal));
        }
        (Form::LexLess { length, allows_equal }, _) => {
            let (xs, ys) = scope.split_at(length);
            let tie = exprs.constant((xs.len() < ys.len() + usize::from(allows_equal)).into());
            return Some(xs.iter().zip(ys).rev().fold(tie, |rest, (&x, &y)| {
                let [less, at_most] =
                    [Comparison::Less, Comparison::AtMost].map(|it| exprs.compare(it, x, y));
                let decided = exprs.any([less, rest]);
                exprs.all([at_most, decided])
            }));
        }
        (Form::Element { first }, [index, options @ .., result]) => {
            let picked = |(key, &option): (i64, &Expr)| {
                let key = exprs.constant(key);
                let both = [(*index, key), (option, *result)]
                    .map(|(a, b)| exprs.compare(Comparison::Equal, a, b));
                exprs.all(both)
            };
            let cases: Vec<Expr> = (first..).zip(options).map(picked).collect();
            return Some(exprs.any(cases));
        }
        (Form::Equal, &[a, b]) => (a, b),
        (Form::Abs, &[a, size]) => (exprs.abs(a).ok()?, size),
        (Form::Arithmetic(operation), &[a, b, result]) => {
            (exprs.arithmetic(operation, a, b).ok()?, result)
        }
        (Form::Least, [terms @ .., result]) => (exprs.min(terms.into()), *result),
        (Form::Greatest, [terms @ .., result]) => (exprs.max(terms.into()), *result),
        _ => return None,
    };
    Some(exprs.compare(Comparison::Equal, value, result))
}

/// A constraint that has all that the standard one of its form has. What it gives itself comes first.
pub(crate) fn completed(own: SharedConstraint) -> SharedConstraint {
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
