//! The view of each expression.

use super::sums::Sum;
use super::{Flattener, deeper};
use crate::constraints::abs::Abs;
use crate::constraints::element::Element;
use crate::constraints::extreme::Extreme;
use crate::model::{
    Arithmetic, Comparison, Expr, Fact, Node, Relation, SharedConstraint, Snapshot, Support, View,
};

impl Flattener<'_> {
    /// Every code within its variable's bounds gives a value within the expression's.
    pub(super) fn view(&mut self, expr: Expr) -> View {
        match *self.exprs.node(expr) {
            Node::Const(value) => return View::Constant(value),
            Node::Var(var) => return var.into(),
            Node::Linear { ref terms, offset } => {
                if let [(scale, term)] = terms[..]
                    && let Node::Var(var) = *self.exprs.node(term)
                {
                    return View::Affine { var, scale, offset };
                }
            }
            _ => {}
        }
        if let Some(at) = self.notes(expr).view.checked_sub(1) {
            return self.views[at as usize].clone();
        }
        let view = deeper(|| self.new_view(expr));
        self.remember(expr, view.clone());
        view
    }

    pub(super) fn remember(&mut self, expr: Expr, view: View) {
        self.views.push(view);
        self.notes(expr).view = self.views.len() as u32;
    }

    /// The fact that holds just when a condition does.
    pub(super) fn fact(&mut self, condition: Expr) -> Fact {
        let view = self.view(condition);
        view.as_fact().or_else(|| self.variable_for(view).as_fact()).unwrap_or(Fact::FALSE)
    }

    /// Whether this compares a constant with something that is best given a view of its own.
    pub(super) fn compares_a_view(&self, condition: Expr) -> bool {
        let Node::Compare(_, a, b) = *self.exprs.node(condition) else { return false };
        let has_view = |expr: Expr| match self.exprs.node(expr) {
            Node::Linear { terms, .. } if terms.len() > 1 => {
                self.notes.get(expr.index()).is_some_and(|notes| notes.view != 0)
            }
            Node::RegionSum(_) => false,
            _ => !matches!(self.exprs.support(expr), Support::Two(..)),
        };
        [(a, b), (b, a)].iter().any(|&(a, b)| self.exprs.as_constant(b).is_some() && has_view(a))
    }

    fn new_view(&mut self, expr: Expr) -> View {
        if let Some(view) = self.function_of_operand(expr).or_else(|| self.tabulated(expr)) {
            return view;
        }
        let bounds = self.exprs.bounds(expr);
        match self.exprs.node(expr) {
            Node::Linear { .. } => {
                let mut sum = Sum::default();
                self.gather_terms(&mut sum, 1, expr);
                self.sum_view(sum, bounds)
            }
            Node::RegionSum(sum) => self.region_sum(&sum.clone(), bounds),
            Node::Compare(..) | Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Holds(..) => {
                let fact = Fact::is_true(self.new_variable((0, 1)));
                self.reify(expr, fact);
                fact.into()
            }
            _ => {
                let result = View::from(self.new_variable(bounds));
                self.define(expr, result.clone());
                result
            }
        }
    }

    /// The view of an expression with one operand that is not a constant, made from that operand's.
    fn function_of_operand(&mut self, expr: Expr) -> Option<View> {
        match *self.exprs.node(expr) {
            Node::Not(a) => {
                let view = self.view(a);
                let negated = view.as_fact().map(|fact| (!fact).into());
                negated.or_else(|| self.mapped(&view, |value| 1 - value))
            }
            Node::Compare(comparison, a, b) if self.compares_a_view(expr) => {
                let (a, b) = (self.view(a), self.view(b));
                self.compared(comparison, &a, &b)
            }
            Node::Lookup { index, first, ref table } => {
                let table = table.clone();
                let index = self.view(index);
                Some(self.looked_up(&index, first, table))
            }
            Node::Abs(a) => {
                let view = self.view(a);
                match view.bounds(&self.flat) {
                    (0.., _) if matches!(view, View::Affine { .. }) => Some(view),
                    _ => self.mapped(&view, i64::wrapping_abs),
                }
            }
            Node::Arithmetic(op, a, b) => match (self.view(a), self.view(b)) {
                (view, View::Constant(b)) => self.mapped(&view, |a| op.apply(a, b).unwrap_or(0)),
                (View::Constant(a), view) => self.mapped(&view, |b| op.apply(a, b).unwrap_or(0)),
                _ => None,
            },
            _ => None,
        }
    }

    /// `None` unless one of the two is a constant.
    fn compared(&mut self, comparison: Comparison, a: &View, b: &View) -> Option<View> {
        let (view, relation, value) = match (a, comparison, b) {
            (view, Comparison::Equal, &View::Constant(c))
            | (&View::Constant(c), Comparison::Equal, view) => (view, Relation::Equal, c),
            (view, Comparison::Unequal, &View::Constant(c))
            | (&View::Constant(c), Comparison::Unequal, view) => (view, Relation::Unequal, c),
            (view, Comparison::Less, &View::Constant(c)) => (view, Relation::Below, c),
            (view, Comparison::AtMost, &View::Constant(c)) => {
                (view, Relation::Below, c.checked_add(1)?)
            }
            (&View::Constant(c), Comparison::Less, view) => {
                (view, Relation::AtLeast, c.checked_add(1)?)
            }
            (&View::Constant(c), Comparison::AtMost, view) => (view, Relation::AtLeast, c),
            _ => return None,
        };
        match view.fact(relation, value) {
            Some(fact) => Some(self.flat.truth(fact).map_or(fact, Fact::constant).into()),
            None => self.mapped(view, |own| relation.holds(own, value).into()),
        }
    }

    /// Handles `operation == target` by making the target the operation's result.
    pub(super) fn define_as(&mut self, operation: Expr, target: Expr) -> bool {
        let is_operation = match *self.exprs.node(operation) {
            Node::Arithmetic(_, a, b) => {
                [a, b].iter().all(|&a| self.exprs.as_constant(a).is_none())
            }
            Node::Min(_) | Node::Max(_) | Node::Element { .. } => true,
            _ => false,
        };
        let is_plain = matches!(self.exprs.node(target), Node::Var(_) | Node::Const(_));
        if !is_operation || !is_plain || self.notes(operation).view != 0 {
            return false;
        }
        let (result, (min, max)) = (self.view(target), self.exprs.bounds(operation));
        self.require_between(&result, min.into(), max.into(), Fact::TRUE);
        self.define(operation, result.clone());
        if !self.flat.is_refuted {
            self.remember(operation, result);
        }
        true
    }

    /// Posts the constraint that makes `result` the value of an operation.
    fn define(&mut self, operation: Expr, result: View) {
        let mut operands = Vec::new();
        self.exprs.node(operation).for_each_operand(|operand| operands.push(operand));
        let mut scope: Vec<View> = operands.into_iter().map(|operand| self.view(operand)).collect();
        if let Node::Arithmetic(op, ..) = *self.exprs.node(operation)
            && self.define_division(op, &scope, &result)
        {
            return;
        }
        if let Node::Element { first, .. } = *self.exprs.node(operation)
            && self.define_pair(first, &scope, &result).is_some()
        {
            return;
        }
        let constraint: SharedConstraint = match *self.exprs.node(operation) {
            Node::Arithmetic(op, ..) => op.into(),
            Node::Min(_) => Extreme::Least.into(),
            Node::Max(_) => Extreme::Greatest.into(),
            Node::Element { first, .. } => Element { first }.into(),
            _ => Abs.into(),
        };
        scope.push(result);
        self.post(constraint, scope, Fact::TRUE);
    }

    /// Division by a positive constant is a sum: the dividend is so many divisors and a remainder.
    fn define_division(&mut self, op: Arithmetic, operands: &[View], result: &View) -> bool {
        let (
            Arithmetic::Quotient | Arithmetic::Remainder,
            [dividend, View::Constant(divisor @ 1..)],
        ) = (op, operands)
        else {
            return false;
        };
        let (min, max) = dividend.bounds(&self.flat);
        let (quotient, remainder) = if op == Arithmetic::Quotient {
            (result.clone(), self.new_variable((0, divisor - 1)).into())
        } else {
            (
                self.new_variable((min.div_euclid(*divisor), max.div_euclid(*divisor))).into(),
                result.clone(),
            )
        };
        let mut sum = Sum::default();
        for (scale, view) in [(-1, dividend.clone()), (*divisor, quotient), (1, remainder)] {
            sum.add(scale.into(), view, &self.flat);
        }
        self.require_sum(sum, Comparison::Equal, Fact::TRUE);
        true
    }
}
