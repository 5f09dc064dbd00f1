//! The flat model: domains, clauses and primitive constraints over views. Engines search this.

use std::borrow::Cow;

use super::{Fact, Form, Relation, Sense, SharedConstraint, Snapshot, Var, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatRole {
    /// Part of a solution.
    Answer,
    /// The answers leave it exactly one value, so branching on it repeats no solution.
    Defined,
    /// The answers may leave it several values, and one completion is enough.
    Helper,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlatVariable {
    pub min: i64,
    pub max: i64,
    /// The codes missing between the bounds, in increasing order.
    pub holes: Vec<i64>,
    pub role: FlatRole,
}

/// A constraint applied to a scope.
#[derive(Clone, Debug)]
pub struct Posted {
    pub constraint: SharedConstraint,
    pub scope: Vec<View>,
    /// If there is one, the constraint need hold only when this does.
    pub guard: Option<Fact>,
    /// The written rule that it comes from; the objective counts as one past the last.
    pub rule: u32,
}

impl Posted {
    /// Its form, unless it has a guard.
    pub fn certain_form(&self) -> Form<'_> {
        if self.guard.is_none() { self.constraint.form() } else { Form::Other }
    }

    /// Its scales and limits if it is a linear rule, whatever its guard.
    pub fn as_sum(&self) -> Option<(Cow<'_, [i64]>, i128, i128)> {
        match self.constraint.form() {
            Form::Sum { scales, least, most } => Some((scales.into(), least, most)),
            Form::Count { least, most } => {
                Some((vec![1; self.scope.len()].into(), least.into(), most.into()))
            }
            Form::Equal => Some((Cow::Borrowed(&[1, -1]), 0, 0)),
            _ => None,
        }
    }

    /// If it is an equation with no guard that has the variable once, with a scale of 1 or -1: the
    /// terms and the constant that the variable equals.
    pub fn solved_for(&self, var: Var) -> Option<(Vec<(i128, &View)>, i128)> {
        let Form::Sum { scales, least, most } = self.certain_form() else { return None };
        let mut places = (0..scales.len()).filter(|&at| self.scope[at].var() == Some(var));
        let place = places.next().filter(|&at| self.scope[at] == var.into() && least == most)?;
        let sign = i128::from(scales[place]);
        (sign.abs() == 1 && places.next().is_none()).then(|| {
            let others = scales.iter().zip(&self.scope).enumerate().filter(|(at, _)| *at != place);
            let terms = others.map(|(_, (&scale, view))| (-sign * i128::from(scale), view));
            (terms.collect(), sign * least)
        })
    }

    /// For a scope `a + c, b + d`: the two variables, and `c - d`.
    pub fn shifted_pair(&self) -> Option<(Var, Var, i128)> {
        let [
            View::Affine { var: a, scale: 1, offset: c },
            View::Affine { var: b, scale: 1, offset: d },
        ] = self.scope[..]
        else {
            return None;
        };
        Some((a, b, i128::from(c) - i128::from(d)))
    }

    pub fn holds(&self, assignment: &[i64]) -> bool {
        let values: Vec<i64> = self.scope.iter().map(|view| view.under(assignment)).collect();
        self.guard.is_some_and(|guard| !guard.holds(assignment[guard.var.index()]))
            || self.constraint.holds(&values)
    }
}

/// Lists of two or more facts, of which at least one holds. Engines propagate these themselves.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    facts: Vec<Fact>,
    /// Where each clause ends, and the written rule that it comes from.
    ends: Vec<(u32, u32)>,
}

impl Clauses {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, index: usize) -> &[Fact] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0);
        &self.facts[start as usize..self.ends[index].0 as usize]
    }

    pub fn rule(&self, index: usize) -> u32 {
        self.ends[index].1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Fact]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

#[derive(Clone, Debug)]
pub struct FlatObjective {
    pub sense: Sense,
    /// Never a table, so that a bound on it is one fact.
    pub value: View,
}

impl FlatObjective {
    /// That the objective is strictly better than `value`.
    pub fn better_than(&self, value: i64) -> Fact {
        let fact = match self.sense {
            Sense::Minimize => self.value.fact(Relation::Below, value),
            Sense::Maximize => {
                value.checked_add(1).and_then(|next| self.value.fact(Relation::AtLeast, next))
            }
        };
        fact.unwrap_or(Fact::FALSE)
    }

    /// That the objective is no worse than `value`.
    pub fn as_good_as(&self, value: i64) -> Fact {
        let sense = if self.sense == Sense::Minimize { Sense::Maximize } else { Sense::Minimize };
        !Self { sense, value: self.value.clone() }.better_than(value)
    }

    pub fn equal_to(&self, value: i64) -> Fact {
        self.value.fact(Relation::Equal, value).unwrap_or(Fact::FALSE)
    }
}

/// As a [`Snapshot`] it gives the domains before any propagation.
#[derive(Clone, Debug, Default)]
pub struct Flat {
    /// At least one. The written model's come first and keep their numbers and their codes.
    pub variables: Vec<FlatVariable>,
    /// How many variables the written model has.
    pub written: usize,
    pub clauses: Clauses,
    pub constraints: Vec<Posted>,
    pub objective: Option<FlatObjective>,
    /// If asked for, one for each written rule: the rule need hold only when this does.
    pub selectors: Vec<Fact>,
    /// Facts that are likely to lead to a good first solution. An engine may ignore them.
    pub hints: Vec<Fact>,
    /// Variables that a search with the linear relaxation does well to decide first, in this order.
    pub branch_first: Vec<Var>,
    /// There is no solution, whatever the rest says.
    pub is_refuted: bool,
}

impl Flat {
    pub fn add_variable(&mut self, min: i64, max: i64, role: FlatRole) -> Var {
        self.variables.push(FlatVariable { min, max, holes: Vec::new(), role });
        Var(self.variables.len() as u32 - 1)
    }

    pub fn vars(&self) -> impl ExactSizeIterator<Item = Var> + use<> {
        (0..self.variables.len() as u32).map(Var)
    }

    pub fn role(&self, var: Var) -> FlatRole {
        self.variables[var.index()].role
    }

    pub fn is_boolean(&self, var: Var) -> bool {
        (self.min(var), self.max(var)) == (0, 1)
    }

    /// Of the open facts that say the same about a boolean, always the same one.
    pub fn canonical(&self, fact: Fact) -> Fact {
        let is_open = self.is_boolean(fact.var) && fact.holds(0) != fact.holds(1);
        if is_open { Fact::is_true(fact.var).is(fact.holds(1)) } else { fact }
    }

    /// Adds a constraint with no guard.
    pub fn post(&mut self, constraint: impl Into<SharedConstraint>, scope: Vec<View>, rule: u32) {
        self.constraints.push(Posted { constraint: constraint.into(), scope, guard: None, rule });
    }

    /// Visits a variable for each of its uses in a constraint, an open clause or the objective.
    pub fn each_use(&self, visit: impl FnMut(Var)) {
        let scopes = self.constraints.iter().flat_map(|posted| {
            posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|guard| guard.var))
        });
        let open =
            self.clauses.iter().filter(|clause| !clause.iter().any(|&fact| self.is_true(fact)));
        let objective = self.objective.as_ref().and_then(|objective| objective.value.var());
        scopes.chain(open.flatten().map(|fact| fact.var)).chain(objective).for_each(visit);
    }

    /// Whether two assignments could be one solution.
    pub fn has_helpers(&self) -> bool {
        self.variables.iter().any(|v| v.role == FlatRole::Helper && v.min < v.max)
    }

    /// The role of a variable that is a function of those that there are.
    pub(crate) fn role_of_new_variables(&self) -> FlatRole {
        if self.has_helpers() { FlatRole::Helper } else { FlatRole::Defined }
    }

    /// Narrows a domain so that the fact holds. This is how to add a clue.
    pub fn cut(&mut self, fact: Fact) {
        if let Some(truth) = self.truth(fact) {
            self.is_refuted |= !truth;
            return;
        }
        let FlatVariable { min, max, holes, .. } = &mut self.variables[fact.var.index()];
        match fact.relation {
            Relation::Equal => (*min, *max) = (fact.value, fact.value),
            Relation::AtLeast => *min = fact.value,
            Relation::Below => *max = fact.value - 1,
            Relation::Unequal if fact.value == *min => *min += 1,
            Relation::Unequal if fact.value == *max => *max -= 1,
            Relation::Unequal => {
                return holes.insert(holes.partition_point(|&hole| hole < fact.value), fact.value);
            }
        }
        while holes.binary_search(min).is_ok() {
            *min += 1;
        }
        while holes.binary_search(max).is_ok() {
            *max -= 1;
        }
        holes.retain(|hole| (*min..*max).contains(hole));
    }

    /// Requires one of the facts. What the domains decide is left out, so it may become a cut.
    pub fn add_clause(&mut self, facts: impl IntoIterator<Item = Fact>, rule: u32) {
        let start = self.clauses.facts.len();
        for fact in facts {
            match self.truth(fact) {
                Some(true) => return self.clauses.facts.truncate(start),
                Some(false) => {}
                None => self.clauses.facts.push(fact),
            }
        }
        match self.clauses.facts[start..] {
            [] => self.is_refuted = true,
            [only] => {
                self.clauses.facts.pop();
                self.cut(only);
            }
            _ => self.clauses.ends.push((self.clauses.facts.len() as u32, rule)),
        }
    }

    /// Whether codes for all its variables satisfy it.
    pub fn holds(&self, assignment: &[i64]) -> bool {
        let holds = |fact: &Fact| fact.holds(assignment[fact.var.index()]);
        !self.is_refuted
            && self.vars().all(|var| self.contains(var, assignment[var.index()]))
            && self.clauses.iter().all(|clause| clause.iter().any(holds))
            && self.constraints.iter().all(|posted| posted.holds(assignment))
    }
}

impl Snapshot for Flat {
    #[inline]
    fn min(&self, var: Var) -> i64 {
        self.variables[var.index()].min
    }

    #[inline]
    fn max(&self, var: Var) -> i64 {
        self.variables[var.index()].max
    }

    #[inline]
    fn contains(&self, var: Var, code: i64) -> bool {
        let variable = &self.variables[var.index()];
        (variable.min..=variable.max).contains(&code)
            && variable.holes.binary_search(&code).is_err()
    }

    fn word(&self, var: Var, first: i64) -> u64 {
        let FlatVariable { min, max, holes, .. } = &self.variables[var.index()];
        let up_to_max = Fact::below(var, *max).word(first) | Fact::equal(var, *max).word(first);
        let inside = Fact::at_least(var, *min).word(first) & up_to_max;
        let later = &holes[holes.partition_point(|&hole| hole < first)..];
        let near = later.iter().map(|hole| hole.abs_diff(first)).take_while(|&at| at < 64);
        near.fold(inside, |word, at| word & !(1 << at))
    }

    fn holes(&self, var: Var) -> Vec<i64> {
        self.variables[var.index()].holes.clone()
    }

    fn size(&self, var: Var) -> u64 {
        let FlatVariable { min, max, holes, .. } = &self.variables[var.index()];
        (max.abs_diff(*min) - holes.len() as u64).saturating_add(1)
    }
}
