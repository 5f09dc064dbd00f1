//! The rows of each form of constraint.

use std::collections::BTreeMap;

use super::Builder;
use crate::base::Value;
use crate::engine::lp::cuts::{Job, Machine, Tour};
use crate::engine::lp::row::LinearSum;
use crate::model::{Arithmetic, Fact, Form, Parts, Posted, Relation, Snapshot, View};

const NONE: i128 = i128::MIN;
const ANY: i128 = i128::MAX;
/// A square lies above this many of its tangents.
const TANGENTS: i128 = 8;
/// A relation between two terms is written out if they have at most this many pairs of values.
const MOST_PAIRS: usize = 1 << 14;

/// For each value of some views, the facts that give one of them that value.
type Takers = BTreeMap<i64, Vec<Fact>>;

impl Builder<'_> {
    pub(super) fn add_constraint(&mut self, posted: &Posted) {
        let (guard, scope) = (posted.guard.unwrap_or(Fact::TRUE), &posted.scope[..]);
        if self.domains.is_false(guard) {
            return;
        }
        let is_certain = self.domains.is_true(guard);
        match (posted.constraint.form(), scope) {
            (Form::Equal, [a, b]) => self.add_equal(guard, a, b),
            (Form::AllDifferent, _) => self.add_different(guard, scope),
            (Form::Binary | Form::Table(_), [a, b]) => {
                self.add_supports(guard, [a, b], |pair| posted.constraint.holds(&pair));
            }
            (Form::ExactCover { items, parts }, _) => self.add_cover(guard, items, parts, scope),
            (Form::Greatest, [terms @ .., result]) => self.add_extreme(guard, 1, terms, result),
            (Form::Least, [terms @ .., result]) => self.add_extreme(guard, -1, terms, result),
            (Form::Abs, [inner, size]) => self.add_abs(guard, inner, size),
            (Form::Element { first }, [index, options @ .., result]) if is_certain => {
                self.add_element(index, first, options, result);
            }
            (Form::Arithmetic(Arithmetic::Product), [a, b, product]) => {
                self.add_product(guard, a, b, product);
            }
            (Form::Arithmetic(Arithmetic::Power), [a, View::Constant(2), square]) => {
                self.add_square(guard, a, square);
            }
            (Form::Circuit, _) if is_certain => self.add_tour(scope),
            (Form::NoOverlap, _) if is_certain => {
                let (starts, durations) = scope.split_at(scope.len() / 2);
                let lengths = durations.iter().map(|duration| duration.min(self.domains));
                self.add_machine(starts.iter().zip(lengths).collect());
            }
            _ => {
                let Some((scales, least, most)) = posted.as_sum() else { return };
                let terms: Vec<_> = scales.iter().map(|&scale| scale.into()).zip(scope).collect();
                self.add_guarded(guard, &terms, least, most);
            }
        }
    }

    fn takers(&self, views: &[&View]) -> Takers {
        let mut takers = Takers::new();
        let mut note = |value: i64, fact: Fact| takers.entry(value).or_default().push(fact);
        for view in views {
            match **view {
                View::Constant(value) => note(value, Fact::TRUE),
                View::Fact(fact) => {
                    [false, true].into_iter().for_each(|on| note(on.into(), fact.is(on)))
                }
                View::Affine { var, .. } | View::Table { var, .. } => {
                    self.domains
                        .codes(var)
                        .for_each(|code| note(view.at(code), Fact::equal(var, code)));
                }
            }
        }
        takers
    }

    fn add_equal(&mut self, guard: Fact, a: &View, b: &View) {
        if !self.has_values(a) || !self.has_values(b) {
            return self.add_guarded(guard, &[(1, a), (-1, b)], 0, 0);
        }
        if !self.domains.is_true(guard) {
            return self.add_supports(guard, [a, b], |[a, b]| a == b);
        }
        let mut sums: BTreeMap<i64, LinearSum> = BTreeMap::new();
        for (sign, view) in [(1, a), (-1, b)] {
            for (value, facts) in self.takers(&[view]) {
                facts
                    .into_iter()
                    .for_each(|it| self.add_view(sums.entry(value).or_default(), sign, &it.into()));
            }
        }
        // Each side has some value, so the others imply the longest row.
        let mut sums: Vec<LinearSum> = sums.into_values().collect();
        sums.sort_by_key(|sum| std::cmp::Reverse(sum.terms.len()));
        sums.into_iter().skip(1).for_each(|sum| self.add_row(sum, 0, 0));
    }

    /// A value of one side needs a value of the other that goes with it.
    fn add_supports(&mut self, guard: Fact, views: [&View; 2], holds: impl Fn([i64; 2]) -> bool) {
        if !views.iter().all(|view| self.has_values(view)) {
            return;
        }
        let sides = views.map(|view| self.takers(&[view]));
        if sides[0].len() * sides[1].len() > MOST_PAIRS {
            return;
        }
        for (side, (&own, facts)) in (0..2).flat_map(|at| sides[at].iter().map(move |it| (at, it)))
        {
            let fits = |other: i64| holds(if side == 0 { [own, other] } else { [other, own] });
            let partners = sides[1 - side].iter().filter(|(other, _)| fits(**other));
            let mut sum = LinearSum::default();
            for &fact in partners.flat_map(|(_, facts)| facts).chain([&!guard]) {
                self.add_view(&mut sum, 1, &fact.into());
            }
            facts.iter().for_each(|&fact| self.add_view(&mut sum, -1, &fact.into()));
            self.add_row(sum, 0, ANY);
        }
    }

    fn add_different(&mut self, guard: Fact, scope: &[View]) {
        let listed: Vec<&View> = scope.iter().filter(|view| self.has_values(view)).collect();
        let takers = self.takers(&listed);
        let least = (takers.len() <= listed.len()).into();
        takers.values().for_each(|facts| self.add_count(guard, facts, least, 1));
        if listed.len() < scope.len() && self.domains.is_true(guard) {
            self.add_machine(scope.iter().map(|view| (view, 1)).collect());
        }
    }

    fn add_machine(&mut self, jobs: Vec<(&View, i64)>) {
        let job = |(view, length): (&View, i64)| {
            let mut start = LinearSum::default();
            self.add_view(&mut start, 1, view);
            Job { start, window: view.bounds(self.domains), length }
        };
        let jobs: Vec<Job> = jobs.into_iter().filter(|job| job.1 > 0).map(job).collect();
        self.made.machines.push(Machine { jobs });
    }

    fn add_cover(&mut self, guard: Fact, items: &[Value], parts: &Parts, scope: &[View]) {
        let mut coverers = vec![Vec::new(); items.len()];
        if !scope.iter().all(|view| self.has_values(view)) {
            return;
        }
        for (part, view) in parts.iter().zip(scope) {
            for (choice, facts) in self.takers(&[view]) {
                let items = part.get(choice as usize).into_iter().flatten().flatten();
                items.for_each(|&item| coverers[item as usize].extend(&facts));
            }
        }
        for (facts, item) in coverers.iter().zip(items) {
            let known = self.made.rows.len();
            self.add_count(guard, facts, 1, 1);
            self.made.rows[known..]
                .iter_mut()
                .for_each(|row| row.place = row.rule.and(item.as_position()));
        }
    }

    /// With `sign` -1 the result is the least, which is the greatest of the negations.
    fn add_extreme(&mut self, guard: Fact, sign: i128, terms: &[View], result: &View) {
        terms
            .iter()
            .for_each(|term| self.add_guarded(guard, &[(sign, result), (-sign, term)], 0, ANY));
        let floor = |term: &View| {
            let (min, max) = term.bounds(self.domains);
            (sign * i128::from(min)).min(sign * i128::from(max))
        };
        let highest = terms.iter().map(floor).max().unwrap_or(0);
        let most = highest - terms.iter().map(floor).sum::<i128>();
        let all: Vec<_> = terms.iter().map(|term| (-sign, term)).chain([(sign, result)]).collect();
        self.add_guarded(guard, &all, NONE, most);
    }

    fn add_abs(&mut self, guard: Fact, inner: &View, size: &View) {
        for sign in [1, -1] {
            self.add_guarded(guard, &[(1, size), (sign, inner)], 0, ANY);
        }
        if let Some((min, max)) = self.small_bounds(inner) {
            let (run, rise) = (max - min, max.abs() - min.abs());
            self.add_guarded(
                guard,
                &[(run, size), (-rise, inner)],
                NONE,
                run * min.abs() - rise * min,
            );
        }
    }

    /// A view's bounds, if products of them cannot overflow.
    fn small_bounds(&self, view: &View) -> Option<(i128, i128)> {
        let (min, max) = view.bounds(self.domains);
        (min.unsigned_abs().max(max.unsigned_abs()) < 1 << 40).then_some((min.into(), max.into()))
    }

    fn add_element(&mut self, index: &View, first: i64, options: &[View], result: &View) {
        // Where codes are only names, how far apart they are bounds nothing.
        let is_name = |view: &View| {
            self.has_values(view) && view.var().is_none_or(|var| self.domains.size(var) != 2)
        };
        let are_names = options
            .iter()
            .chain([result])
            .all(|view| is_name(view) && !matches!(view, View::Table { .. }));
        if !self.has_values(index) || are_names {
            return;
        }
        let mut ends = [LinearSum::default(), LinearSum::default()];
        for (key, facts) in self.takers(&[index]) {
            let option =
                key.checked_sub(first).and_then(|at| options.get(usize::try_from(at).ok()?));
            for (option, fact) in
                option.into_iter().flat_map(|it| facts.iter().map(move |f| (it, *f)))
            {
                self.add_guarded(fact, &[(1, result), (-1, option)], 0, 0);
                self.add_view(&mut ends[0], option.min(self.domains).into(), &fact.into());
                self.add_view(&mut ends[1], option.max(self.domains).into(), &fact.into());
            }
        }
        for (mut sum, (least, most)) in ends.into_iter().zip([(NONE, 0), (0, ANY)]) {
            self.add_view(&mut sum, -1, result);
            self.add_row(sum, least, most);
        }
    }

    /// McCormick's envelope: the product of the distances from two bounds has a known sign.
    fn add_product(&mut self, guard: Fact, a: &View, b: &View, product: &View) {
        let Some((p, q)) = self.small_bounds(a).zip(self.small_bounds(b)) else { return };
        for (x, y, sign) in [(p.0, q.0, 1), (p.1, q.1, 1), (p.0, q.1, -1), (p.1, q.0, -1)] {
            let terms = [(sign, product), (-sign * y, a), (-sign * x, b)];
            self.add_guarded(guard, &terms, -sign * x * y, ANY);
        }
    }

    /// No whole number lies between two neighbours, and every one between the bounds.
    fn add_square(&mut self, guard: Fact, root: &View, square: &View) {
        let Some((min, max)) = self.small_bounds(root) else { return };
        self.add_guarded(guard, &[(1, square), (-min - max, root)], NONE, -min * max);
        let count = TANGENTS.min(max - min);
        for at in (0..count).map(|step| min + (max - min) * step / count) {
            self.add_guarded(guard, &[(1, square), (-2 * at - 1, root)], -at * (at + 1), ANY);
        }
    }

    fn add_tour(&mut self, next: &[View]) {
        let mut tour = Tour::default();
        for (node, view) in next.iter().enumerate() {
            let mut arcs = Vec::new();
            for other in (0..next.len()).filter(|&other| other != node) {
                let Some(fact) = view.fact(Relation::Equal, other as i64) else { return };
                if !self.domains.is_false(fact) {
                    let mut arc = LinearSum::default();
                    self.add_view(&mut arc, 1, &fact.into());
                    arcs.push((other, arc));
                }
            }
            self.entries += arcs.len();
            tour.arcs.push(arcs);
        }
        self.made.tours.push(tour);
    }
}
