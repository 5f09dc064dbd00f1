//! Requiring a condition to be true or false.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::sums::Sum;
use super::{Flattener, deeper};
use crate::constraints::negation::Negation;
use crate::model::{
    Atom, Comparison, Expr, Fact, Form, Inequality, Node, Relation, SharedConstraint, Snapshot,
    Support, View,
};

/// A condition that is used more often than this gets a variable, which keeps flattening linear.
const MOST_EXPANSIONS: u8 = 2;
/// Under a guard, a table that takes more clauses than this gets a variable.
const MOST_GUARDED_CUTS: usize = 16;
/// Of the first case of a disjunction, this many tests are sought in the others.
const MOST_TESTS_TRIED: usize = 4;

type Facts = SmallVec<[Fact; 8]>;

impl Flattener<'_> {
    /// Requires `condition` to have this truth whenever the guard holds.
    pub(super) fn require(&mut self, condition: Expr, truth: bool, guard: Fact) {
        let guard = self.flat.truth(guard).map_or(guard, Fact::constant);
        let notes = *self.notes(condition);
        if self.flat.is_refuted || guard == Fact::FALSE || notes.is_required[usize::from(truth)] {
            return;
        }
        if guard == Fact::TRUE {
            self.notes(condition).is_required[usize::from(truth)] = true;
        } else if !self.may_expand(condition, truth) {
            let fact = self.fact(condition);
            return self.clause(guard, [fact.is(truth)]);
        }
        deeper(|| self.expand(condition, truth, guard));
    }

    fn may_expand(&mut self, condition: Expr, truth: bool) -> bool {
        let notes = self.notes(condition);
        let expansions = &mut notes.expansions[usize::from(truth)];
        *expansions = expansions.saturating_add(1);
        notes.view == 0 && *expansions <= MOST_EXPANSIONS
    }

    /// Makes a fact hold just when the condition does.
    pub(super) fn reify(&mut self, condition: Expr, fact: Fact) {
        for truth in [true, false] {
            if !self.flat.is_false(fact.is(truth)) {
                self.expand(condition, truth, fact.is(truth));
            }
        }
    }

    fn expand(&mut self, condition: Expr, truth: bool, guard: Fact) {
        match (self.exprs.node(condition), truth) {
            (&Node::Not(inner), _) => self.require(inner, !truth, guard),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                let parts: SmallVec<[Expr; 8]> = parts[..].into();
                parts.into_iter().for_each(|part| self.require(part, truth, guard));
            }
            (Node::Compare(..) | Node::All(_) | Node::Any(_) | Node::Holds(..), _) => {
                let orders = (guard == Fact::TRUE).then(|| self.note_gaps(condition, truth));
                match orders.flatten() {
                    _ if self.require_by_table(condition, truth, guard) => {}
                    Some(orders) => self.require_either(orders),
                    None => self.expand_by_parts(condition, truth, guard),
                }
            }
            _ => {
                let view = self.view(condition);
                self.require_view(&view, Relation::Equal, truth.into(), guard);
            }
        }
    }

    fn expand_by_parts(&mut self, condition: Expr, truth: bool, guard: Fact) {
        match *self.exprs.node(condition) {
            Node::Compare(comparison, a, b) => {
                let (comparison, a, b) = oriented(comparison, a, b, truth);
                self.require_comparison(comparison, a, b, guard);
            }
            Node::Holds(ref constraint, ref scope) => {
                self.require_call(constraint.clone(), &scope.clone(), truth, guard);
            }
            _ => self.require_any(condition, truth, guard),
        }
    }

    pub(super) fn require_view(
        &mut self,
        view: &View,
        relation: Relation,
        value: i64,
        guard: Fact,
    ) {
        let mut facts = Facts::new();
        view.each_fact(relation, value, |fact| facts.push(fact));
        if guard != Fact::TRUE && facts.len() > MOST_GUARDED_CUTS {
            let stand_in = self.variable_for(view.clone());
            return self.require_view(&stand_in, relation, value, guard);
        }
        facts.into_iter().for_each(|fact| self.clause(guard, [fact]));
    }

    /// A disjunction is a clause, but one part with structure is required under the others' failure.
    fn require_any(&mut self, condition: Expr, truth: bool, guard: Fact) {
        let (mut facts, mut structured) = (Facts::new(), SmallVec::<[(Expr, bool); 4]>::new());
        let mut parts = SmallVec::<[(Expr, bool); 8]>::new();
        self.exprs.node(condition).for_each_operand(|part| parts.push((part, truth)));
        let mut next = 0;
        while let Some(&(part, truth)) = parts.get(next) {
            next += 1;
            match (self.exprs.node(part), truth) {
                (&Node::Not(inner), _) => parts.push((inner, !truth)),
                (Node::Any(_), true) | (Node::All(_), false) => {
                    if self.may_expand(part, truth) {
                        self.exprs.node(part).for_each_operand(|inner| parts.push((inner, truth)));
                    } else {
                        facts.push(self.fact(part).is(truth));
                    }
                }
                _ => match self.ready_fact(part) {
                    Some(fact) => facts.push(fact.is(truth)),
                    None => structured.push((part, truth)),
                },
            }
        }
        facts.push(!guard);
        if facts.iter().any(|&fact| self.flat.is_true(fact)) {
            return;
        }
        facts.retain(|fact| !self.flat.is_false(*fact));

        if facts.is_empty() && self.require_cases(&structured).is_some() {
            return;
        }
        let is_call = |&(part, _): &(Expr, bool)| matches!(self.exprs.node(part), Node::Holds(..));
        let inner = structured.iter().position(is_call).or((structured.len() == 1).then_some(0));
        let inner = inner.map(|at| structured.remove(at));
        facts.extend(structured.into_iter().map(|(part, truth)| self.fact(part).is(truth)));
        let Some((part, truth)) = inner else { return self.clause(Fact::TRUE, facts) };
        let guard = self.none_of(&facts);
        self.require(part, truth, guard);
    }

    /// Handles `x == 1 and a or x == 2 and b or …`. Each case's own fact guards the rest of it, which
    /// then needs no variable, and no constraint for when it is false.
    fn require_cases(&mut self, cases: &[(Expr, bool)]) -> Option<()> {
        let tests = |&(case, truth): &(Expr, bool)| {
            let test = |&part: &Expr| match *self.exprs.node(part) {
                Node::Compare(Comparison::Equal, x, code)
                    if matches!(self.exprs.node(x), Node::Var(_)) =>
                {
                    Some((x, self.exprs.as_constant(code)?, part))
                }
                _ => None,
            };
            match self.exprs.node(case) {
                Node::All(parts) if truth => parts.iter().filter_map(test).collect(),
                _ => Vec::new(),
            }
        };
        let tests: Vec<Vec<(Expr, i64, Expr)>> = cases.iter().map(tests).collect();
        let on_one_variable = |&(x, ..): &(Expr, i64, Expr)| {
            let own: Vec<&(Expr, i64, Expr)> = tests
                .iter()
                .map(|all| all.iter().find(|test| test.0 == x))
                .collect::<Option<_>>()?;
            let codes: FxHashSet<i64> = own.iter().map(|test| test.1).collect();
            (codes.len() == cases.len())
                .then(|| own.iter().map(|test| test.2).collect::<Vec<Expr>>())
        };
        let chosen = tests.first()?.iter().take(MOST_TESTS_TRIED).find_map(on_one_variable)?;
        let facts: Facts = chosen.iter().map(|&test| self.fact(test)).collect();
        cases.iter().zip(&facts).for_each(|(case, &fact)| self.require(case.0, true, fact));
        self.clause(Fact::TRUE, facts);
        Some(())
    }

    /// A fact that holds just when none of these does.
    fn none_of(&mut self, facts: &[Fact]) -> Fact {
        match *facts {
            [] => Fact::TRUE,
            [only] => !only,
            _ => {
                let none = Fact::is_true(self.new_variable((0, 1)));
                facts.iter().for_each(|&fact| self.clause(none, [!fact]));
                self.clause(!none, facts.iter().copied());
                none
            }
        }
    }

    /// The fact for a condition, if that takes no new variable.
    fn ready_fact(&mut self, condition: Expr) -> Option<Fact> {
        let is_ready = self.notes(condition).view != 0
            || matches!(self.exprs.support(condition), Support::None | Support::One(_))
            || self.compares_a_view(condition);
        is_ready.then(|| self.view(condition).as_fact()).flatten()
    }

    fn require_call(
        &mut self,
        constraint: SharedConstraint,
        scope: &[Expr],
        truth: bool,
        guard: Fact,
    ) {
        if truth && self.require_exclusions(&constraint, scope, guard) {
            return;
        }
        let negated = (!truth).then(|| constraint.negated(scope, &mut self.exprs)).flatten();
        if let Some(negated) = negated {
            return self.require(negated, true, guard);
        }
        if let Some(lowered) = constraint.lower(scope, &mut self.exprs) {
            return self.require(lowered, truth, guard);
        }
        if truth {
            self.require_relaxation(&constraint, scope, guard);
        }
        let form = constraint.form();
        match (form, scope) {
            (Form::SingleLoop { network, faces }, _) if truth && guard == Fact::TRUE => {
                self.add_sides(network, faces, scope);
            }
            (Form::AllDifferent, &[a, b]) if truth => {
                return self.require_comparison(Comparison::Unequal, a, b, guard);
            }
            _ => {}
        }
        let takes_tables =
            matches!(form, Form::AllDifferent | Form::Table(_) | Form::ExactCover { .. });
        let scope = scope.iter().map(|&term| match self.view(term) {
            table @ View::Table { .. } if !takes_tables && self.exprs.bounds(term) == (0, 1) => {
                self.variable_for(table)
            }
            view => view,
        });
        let scope = scope.collect();
        let name = constraint.name();
        let constraint = if truth {
            constraint
        } else {
            SharedConstraint::new(Negation(constraint)).named(name)
        };
        self.post(constraint, scope, guard);
    }

    /// The linear rules that follow from a call narrow bounds long before `holds` can be asked.
    fn require_relaxation(&mut self, constraint: &SharedConstraint, scope: &[Expr], guard: Fact) {
        let bounds: Vec<(i64, i64)> = scope.iter().map(|&term| self.exprs.bounds(term)).collect();
        for Inequality { terms, most } in constraint.relaxation(&bounds) {
            let mut sum = Sum::default();
            for (scale, atom) in terms {
                let term = match atom {
                    Atom::Value(place) => scope[place],
                    Atom::Is(place, value) => {
                        let value = self.exprs.constant(value);
                        self.exprs.compare(Comparison::Equal, scope[place], value)
                    }
                };
                self.gather(&mut sum, scale.into(), term);
            }
            self.gather(&mut sum, -i128::from(most), Expr::TRUE);
            self.require_sum(sum, Comparison::AtMost, guard);
        }
    }

    fn require_comparison(&mut self, comparison: Comparison, a: Expr, b: Expr, guard: Fact) {
        if self.require_of_region(comparison, a, b, guard) {
            return;
        }
        for (one, other) in [(a, b), (b, a)] {
            if self.require_of_condition(comparison, one, other, guard)
                || comparison == Comparison::Equal
                    && guard == Fact::TRUE
                    && self.define_as(one, other)
            {
                return;
            }
        }
        let signs: &[(i128, Expr)] = match *self.exprs.node(a) {
            Node::Abs(inner) if self.splits_abs(comparison, b) => &[(1, inner), (-1, inner)],
            _ => &[(1, a)],
        };
        for &(sign, a) in signs {
            let mut sum = Sum::default();
            self.gather(&mut sum, sign, a);
            self.gather(&mut sum, -1, b);
            self.require_sum(sum, comparison, guard);
        }
    }

    /// Whether comparing `abs(e)` with `other` is the same as comparing both `e` and `-e` with it.
    pub(super) fn splits_abs(&self, comparison: Comparison, other: Expr) -> bool {
        match comparison {
            Comparison::Equal => false,
            Comparison::Unequal => self.exprs.bounds(other).0 >= 0,
            Comparison::Less | Comparison::AtMost => true,
        }
    }

    /// Handles `condition <-> other`, where `other` is a fact already.
    fn require_of_condition(
        &mut self,
        comparison: Comparison,
        condition: Expr,
        other: Expr,
        guard: Fact,
    ) -> bool {
        let is_logic = matches!(
            self.exprs.node(condition),
            Node::Compare(..) | Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Holds(..)
        );
        let (min, max) = self.exprs.bounds(other);
        let is_equivalence =
            matches!(comparison, Comparison::Equal | Comparison::Unequal) && min >= 0 && max <= 1;
        if !is_logic || !is_equivalence || self.ready_fact(condition).is_some() {
            return false;
        }
        let Some(fact) = self.ready_fact(other) else { return false };
        let fact = fact.is(comparison == Comparison::Equal);
        match self.flat.truth(fact) {
            Some(truth) => self.require(condition, truth, guard),
            None if guard != Fact::TRUE || self.notes(condition).view != 0 => return false,
            None => {
                self.reify(condition, fact);
                self.remember(condition, fact.into());
            }
        }
        true
    }
}

/// The comparison that holds when this one has the given truth.
fn oriented(comparison: Comparison, a: Expr, b: Expr, truth: bool) -> (Comparison, Expr, Expr) {
    match comparison {
        _ if truth => (comparison, a, b),
        Comparison::Equal => (Comparison::Unequal, a, b),
        Comparison::Unequal => (Comparison::Equal, a, b),
        Comparison::Less => (Comparison::AtMost, b, a),
        Comparison::AtMost => (Comparison::Less, b, a),
    }
}
