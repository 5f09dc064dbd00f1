//! Writes each form as clauses and at-most-ones.

use super::decomposition::Decomposition;
use super::solver::Solver;
use crate::model::{Fact, Flat, Form, Lit, Parts, Posted, Relation, Snapshot, View, ones};

const FEW_CONFLICTS: usize = 2;

pub(super) struct Writer<'a, 'b> {
    pub solver: &'a mut Solver<'b>,
    domains: &'a Flat,
    /// True if the constraint in hand need not hold.
    unless: Lit,
    clause: Vec<Lit>,
    lits: Vec<Lit>,
    pairs: Vec<(i64, Lit)>,
}

impl<'a, 'b> Writer<'a, 'b> {
    pub(super) fn new(solver: &'a mut Solver<'b>, domains: &'a Flat) -> Self {
        Self { solver, domains, unless: Lit::FALSE, clause: vec![], lits: vec![], pairs: vec![] }
    }

    pub(super) fn write(&mut self, decomposition: Decomposition, posted: &Posted) {
        self.unless = posted.guard.map_or(Lit::FALSE, |guard| !self.solver.single_lit(guard));
        let (scope, form) = match decomposition {
            Decomposition::Sets(sets) => return self.sets(&sets, &posted.scope),
            Decomposition::Usual(form) => (&posted.scope[..], form),
        };
        match form {
            Form::AllDifferent => self.different(scope),
            Form::Equal => self.equal(scope),
            Form::Binary => self.pairs(posted),
            Form::Count { least, most } => self.count(least, most, scope),
            Form::Table(rows) => self.table(rows, scope),
            Form::Least | Form::Greatest => self.extreme(form == Form::Greatest, scope),
            Form::Element { first } => self.element(first, scope),
            Form::ExactCover { items, parts } => self.cover(items.len(), parts, scope),
            _ => unreachable!("no other form has a decomposition"),
        }
    }

    pub(super) fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(lits);
        self.clause.push(self.unless);
        self.solver.add_clause(&mut self.clause);
    }

    /// Adds each value of a view with a literal that gives it that value. Just one of them is true.
    fn code_lits(&mut self, view: &View, pairs: &mut Vec<(i64, Lit)>) {
        match *view {
            View::Constant(value) => pairs.push((value, Lit::TRUE)),
            View::Fact(fact) => {
                let lit = self.solver.single_lit(fact);
                pairs.extend([(0, !lit), (1, lit)]);
            }
            View::Affine { var, .. } | View::Table { var, .. } => {
                for code in self.domains.codes(var) {
                    pairs.push((view.at(code), self.solver.single_lit(Fact::equal(var, code))));
                }
            }
        }
    }

    /// Each value of a view, in increasing order, with the literal that it has that value.
    pub(super) fn value_lits(&mut self, view: &View) -> Vec<(i64, Lit)> {
        let mut pairs = Vec::new();
        self.code_lits(view, &mut pairs);
        pairs.sort_unstable();
        let values: Vec<&[(i64, Lit)]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        let unless = std::mem::replace(&mut self.unless, Lit::FALSE);
        let mut lits: Vec<(i64, Lit)> = Vec::with_capacity(values.len());
        for (at, codes) in values.iter().enumerate() {
            let lit = match (codes, &values[..]) {
                (_, [_]) => Lit::TRUE,
                ([(_, only)], _) => *only,
                (_, [_, _]) if at == 1 => !lits[0].1,
                (_, [_, [(_, other)]]) => !*other,
                _ => self.solver.store.add_boolean(),
            };
            if codes.len() > 1 {
                codes.iter().for_each(|&(_, code)| self.clause([!code, lit]));
                self.clause(codes.iter().map(|&(_, code)| code).chain([!lit]));
            }
            lits.push((codes[0].0, lit));
        }
        if lits.len() > 2 && lits.len() < pairs.len() {
            let mut all: Vec<Lit> = lits.iter().map(|&(_, lit)| lit).collect();
            self.solver.add_at_most_one(&mut all);
            self.solver.add_clause(&mut all);
        }
        self.unless = unless;
        lits
    }

    fn different(&mut self, scope: &[View]) {
        let (mut pairs, mut lits) =
            (std::mem::take(&mut self.pairs), std::mem::take(&mut self.lits));
        pairs.clear();
        for view in scope {
            match view {
                View::Table { .. } => pairs.extend(self.value_lits(view)),
                _ => self.code_lits(view, &mut pairs),
            }
        }
        pairs.sort_unstable_by_key(|&(value, _)| value);
        let values = || pairs.chunk_by(|a, b| a.0 == b.0);
        let count = values().count();
        if count < scope.len() {
            self.clause([]);
        }
        for takers in values() {
            lits.clear();
            lits.extend(takers.iter().map(|&(_, lit)| lit));
            if count == scope.len() && self.unless == Lit::FALSE {
                self.solver.add_exactly_one(&mut lits);
            } else {
                self.at_most(1, &mut lits);
            }
        }
        (self.pairs, self.lits) = (pairs, lits);
    }

    fn equal(&mut self, scope: &[View]) {
        let sides = [self.value_lits(&scope[0]), self.value_lits(&scope[1])];
        for (own, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            for &(value, lit) in own {
                self.clause([!lit, lit_for(other, value)]);
            }
        }
    }

    /// A value that rules out few of the other side's says so; any other lists its partners.
    fn pairs(&mut self, Posted { constraint, scope, .. }: &Posted) {
        let sides = [self.value_lits(&scope[0]), self.value_lits(&scope[1])];
        for side in 0..2 {
            for &(own, lit) in &sides[side] {
                let fits = |&&(other, _): &&(i64, Lit)| {
                    constraint.holds(&if side == 0 { [own, other] } else { [other, own] })
                };
                let others = &sides[1 - side];
                if others.len() - others.iter().filter(fits).count() > FEW_CONFLICTS {
                    self.clause(others.iter().filter(fits).map(|&(_, other)| other).chain([!lit]));
                } else {
                    others
                        .iter()
                        .filter(|other| !fits(other))
                        .for_each(|&(_, other)| self.clause([!lit, !other]));
                }
            }
        }
    }

    fn count(&mut self, least: u32, most: u32, scope: &[View]) {
        let mut lits = std::mem::take(&mut self.lits);
        lits.clear();
        for view in scope {
            lits.push(match view.as_fact() {
                Some(fact) => self.solver.single_lit(fact),
                None => lit_for(&self.value_lits(view), 1),
            });
        }
        if (least, most, self.unless) == (1, 1, Lit::FALSE) {
            self.solver.add_exactly_one(&mut lits);
        } else {
            self.at_most(most.into(), &mut lits);
            lits.iter_mut().for_each(|lit| *lit = !*lit);
            self.at_most(scope.len() as i64 - i64::from(least), &mut lits);
        }
        self.lits = lits;
    }

    fn at_most(&mut self, most: i64, lits: &mut [Lit]) {
        match usize::try_from(most) {
            Err(_) => self.clause([]),
            Ok(most) if most >= lits.len() => {}
            Ok(0) => lits.iter().for_each(|&lit| self.clause([!lit])),
            Ok(most) if most + 1 == lits.len() => self.clause(lits.iter().map(|&lit| !lit)),
            Ok(1) if self.unless == Lit::FALSE => self.solver.add_at_most_one(lits),
            Ok(most) => {
                for subset in
                    (0_u32..1 << lits.len()).filter(|set| set.count_ones() as usize == most + 1)
                {
                    self.clause(ones(subset.into()).map(|at| !lits[at]));
                }
            }
        }
    }

    /// Each value needs the support of a row. With two columns, a row is as good as its other
    /// value; with more, it gets a boolean that implies its values.
    fn table(&mut self, rows: &[Vec<i64>], scope: &[View]) {
        let columns: Vec<_> = scope.iter().map(|view| self.value_lits(view)).collect();
        let mut supports: Vec<Vec<Vec<Lit>>> =
            columns.iter().map(|c| vec![vec![]; c.len()]).collect();
        for row in rows {
            let places = columns.iter().zip(row).map(|(column, &value)| place_of(column, value));
            let Some(places) = places.collect::<Option<Vec<usize>>>() else { continue };
            let lit_in = |column: usize| columns[column][places[column]].1;
            let boolean = (scope.len() != 2).then(|| self.solver.store.add_boolean());
            for column in 0..scope.len() {
                supports[column][places[column]]
                    .push(boolean.unwrap_or_else(|| lit_in(1 - column)));
                boolean.into_iter().for_each(|boolean| self.clause([!boolean, lit_in(column)]));
            }
        }
        for (&(_, lit), rows) in columns.iter().flatten().zip(supports.into_iter().flatten()) {
            self.clause(rows.into_iter().chain([!lit]));
        }
    }

    /// Each value of a term bounds the result, and some term has the result's value.
    fn extreme(&mut self, is_greatest: bool, scope: &[View]) {
        let Some((result, terms)) = scope.split_last() else { return };
        let terms: Vec<_> = terms.iter().map(|term| self.value_lits(term)).collect();
        for &(value, lit) in terms.iter().flatten() {
            let bound = match is_greatest {
                true => result.fact(Relation::AtLeast, value),
                false => value.checked_add(1).and_then(|next| result.fact(Relation::Below, next)),
            };
            let bound = self.solver.single_lit(bound.unwrap_or(Fact::TRUE));
            self.clause([!lit, bound]);
        }
        for (value, lit) in self.value_lits(result) {
            self.clause(terms.iter().map(|term| lit_for(term, value)).chain([!lit]));
        }
    }

    /// The option that is picked has the result's value. A value needs an option that can have it.
    fn element(&mut self, first: i64, scope: &[View]) {
        let [index, options @ .., result] = scope else { return };
        let (keys, results) = (self.value_lits(index), self.value_lits(result));
        let mut pickers = vec![Vec::new(); results.len()];
        for (key, is_picked) in keys {
            let Some(option) =
                key.checked_sub(first).and_then(|at| options.get(usize::try_from(at).ok()?))
            else {
                self.clause([!is_picked]);
                continue;
            };
            let values = self.value_lits(option);
            for (&(value, lit), pickers) in results.iter().zip(&mut pickers) {
                self.clause([!is_picked, !lit, lit_for(&values, value)]);
                pickers.extend(place_of(&values, value).map(|_| is_picked));
            }
            for &(value, lit) in values.iter().filter(|_| results.len() > 2) {
                self.clause([!is_picked, !lit, lit_for(&results, value)]);
            }
        }
        for (&(_, lit), pickers) in results.iter().zip(pickers) {
            self.clause(pickers.into_iter().chain([!lit]));
        }
    }

    fn cover(&mut self, items: usize, parts: &Parts, scope: &[View]) {
        let mut coverers = vec![Vec::new(); items];
        let mut choices = Vec::new();
        for (part, view) in parts.iter().zip(scope) {
            choices.clear();
            self.code_lits(view, &mut choices);
            for &(choice, lit) in &choices {
                match part.get(choice as usize) {
                    Some(Some(items)) => {
                        items.iter().for_each(|&item| coverers[item as usize].push(lit))
                    }
                    _ => self.solver.add_unit(!lit),
                }
            }
        }
        for mut lits in coverers {
            self.solver.add_exactly_one(&mut lits);
        }
    }
}

fn place_of(values: &[(i64, Lit)], value: i64) -> Option<usize> {
    values.binary_search_by_key(&value, |&(value, _)| value).ok()
}

fn lit_for(values: &[(i64, Lit)], value: i64) -> Lit {
    place_of(values, value).map_or(Lit::FALSE, |at| values[at].1)
}
