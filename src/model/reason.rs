//! Reasons: why a propagator narrowed a domain.

use super::{Fact, Relation, Snapshot, Var, View};

/// Facts that are all true. It may hold repeats, and facts that are true from the start.
#[derive(Clone, Debug, Default)]
pub struct Reason {
    pub facts: Vec<Fact>,
}

impl Reason {
    #[inline]
    pub fn push(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// That a view stands in this relation to a value.
    #[inline]
    pub fn compare(&mut self, view: &View, relation: Relation, value: i64) {
        view.each_fact(relation, value, |fact| self.push(fact));
    }

    #[inline]
    pub fn equal(&mut self, view: &View, value: i64) {
        self.compare(view, Relation::Equal, value);
    }

    #[inline]
    pub fn unequal(&mut self, view: &View, value: i64) {
        self.compare(view, Relation::Unequal, value);
    }

    #[inline]
    pub fn at_least(&mut self, view: &View, value: i64) {
        self.compare(view, Relation::AtLeast, value);
    }

    #[inline]
    pub fn at_most(&mut self, view: &View, value: i64) {
        if let Some(next) = value.checked_add(1) {
            self.compare(view, Relation::Below, next);
        }
    }

    /// The present bounds of a view.
    pub fn bounds(&mut self, d: &impl Snapshot, view: &View) {
        self.at_least(view, view.min(d));
        self.at_most(view, view.max(d));
    }

    /// All that is known of a variable.
    pub fn domain(&mut self, d: &impl Snapshot, var: Var) {
        if let Some(code) = d.value(var) {
            return self.push(Fact::equal(var, code));
        }
        self.extend([Fact::at_least(var, d.min(var)), Fact::at_most(var, d.max(var))]);
        self.extend(d.holes(var).into_iter().map(|hole| Fact::unequal(var, hole)));
    }

    /// All that is known of a scope: always right, and so a good first draft, but slow to learn from.
    pub fn domains(&mut self, d: &impl Snapshot, scope: &[View]) {
        scope.iter().filter_map(View::var).for_each(|var| self.domain(d, var));
    }
}

impl Extend<Fact> for Reason {
    #[inline]
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        self.facts.extend(facts);
    }
}
