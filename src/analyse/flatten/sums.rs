//! Comparisons of sums, each posted in the simplest form that it has.

use smallvec::SmallVec;

use super::Flattener;
use super::cliques::Difference;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::count::Count;
use crate::constraints::equal::Equal;
use crate::constraints::linear::{Linear, LinearUnequal, sum_bounds};
use crate::model::{Comparison, Expr, Fact, Flat, Node, Relation, Snapshot, Var, View};

/// A long sum that is compared more often than this gets a variable, which keeps flattening linear.
const MOST_COPIES: u8 = 4;
/// A sum of at most this many terms is always written out.
const MOST_SHORT: usize = 16;
/// Under a guard, or with a value to avoid, a count of at most this many facts is clauses.
const MOST_SPELLED_OUT: usize = 4;

/// No scale is more than 2^63 in size.
#[derive(Default)]
pub(super) struct Sum {
    terms: SmallVec<[(i128, View); 8]>,
    constant: i128,
}

impl Sum {
    /// Adds a term, as a multiple of a bare variable where it can be.
    pub(super) fn add(&mut self, scale: i128, view: View, flat: &Flat) {
        let affine = match (view.value(flat), &view) {
            (Some(value), _) => {
                return self.constant = self.constant.wrapping_add(scale * i128::from(value));
            }
            (_, &View::Affine { var, scale, offset }) => Some((var, scale, offset)),
            (_, &View::Fact(Fact { var, .. })) if (flat.min(var), flat.max(var)) == (0, 1) => {
                Some((var, view.at(1) - view.at(0), view.at(0)))
            }
            _ => None,
        };
        match affine {
            Some((var, inner, offset)) if (scale * i128::from(inner)).abs() <= i64::MAX.into() => {
                self.terms.push((scale * i128::from(inner), var.into()));
                self.constant = self.constant.wrapping_add(scale * i128::from(offset));
            }
            _ => self.terms.push((scale, view)),
        }
    }

    /// Merges like terms and takes out a common factor, which leaves the first scale positive.
    fn factored(&mut self) -> (i128, Vec<(i64, View)>) {
        self.terms.sort_by_key(|(_, view)| view.var());
        self.terms.dedup_by(|later, earlier| {
            let merges = later.1 == earlier.1 && (later.0 + earlier.0).abs() <= i64::MAX.into();
            earlier.0 += if merges { later.0 } else { 0 };
            merges
        });
        self.terms.retain(|(scale, _)| *scale != 0);
        let size =
            self.terms.iter().fold(0, |all, (scale, _)| gcd(all, scale.unsigned_abs() as u64));
        let factor = self.terms.first().map_or(1, |(first, _)| first.signum() * i128::from(size));
        let mut terms = Vec::with_capacity(self.terms.len());
        for (scale, view) in self.terms.drain(..) {
            let scale = if size == 1 { scale * factor } else { scale / factor };
            match i64::try_from(scale) {
                Ok(scale) => terms.push((scale, view)),
                Err(_) => terms.extend([(1 << 62, view.clone()), (1 << 62, view)]),
            }
        }
        (factor, terms)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 1 || b == 0 { a } else { gcd(b, a % b) }
}

impl Flattener<'_> {
    /// Adds `sign` times an expression.
    pub(super) fn gather(&mut self, sum: &mut Sum, sign: i128, expr: Expr) {
        if let Node::Linear { terms, .. } = self.exprs.node(expr) {
            let is_short = terms.len() <= MOST_SHORT;
            let copies = &mut self.notes(expr).expansions[0];
            *copies = copies.saturating_add(1);
            if is_short || *copies <= MOST_COPIES {
                return self.gather_terms(sum, sign, expr);
            }
        }
        let view = self.view(expr);
        sum.add(sign, view, &self.flat);
    }

    pub(super) fn gather_terms(&mut self, sum: &mut Sum, sign: i128, linear: Expr) {
        let Node::Linear { terms, offset } = self.exprs.node(linear) else { return };
        sum.constant = sum.constant.wrapping_add(sign * i128::from(*offset));
        let mut terms = SmallVec::from(&terms[..]);
        self.gather_sight(sum, sign, &mut terms);
        for (scale, term) in terms {
            let view = self.view(term);
            sum.add(sign * i128::from(scale), view, &self.flat);
        }
    }

    /// A view of a sum whose value is within `bounds`.
    pub(super) fn sum_view(&mut self, mut sum: Sum, bounds: (i64, i64)) -> View {
        let (factor, terms) = sum.factored();
        let outer = i64::try_from(factor).ok().zip(i64::try_from(sum.constant).ok());
        let (scales, scope): (Vec<i64>, Vec<View>) = terms.iter().cloned().unzip();
        let (min, max) = sum_bounds(&self.flat, &scales, &scope);
        let inner = i64::try_from(min).ok().zip(i64::try_from(max).ok());
        let (Some((scale, offset)), Some(inner)) = (outer, inner) else {
            let total = self.new_variable(bounds);
            sum.terms
                .extend(terms.into_iter().map(|(scale, view)| (factor * i128::from(scale), view)));
            sum.terms.push((-1, total.into()));
            self.require_sum(sum, Comparison::Equal, Fact::TRUE);
            return total.into();
        };
        match terms[..] {
            [] => return View::Constant(offset),
            [(1, View::Affine { var, scale: 1, offset: 0 })] => {
                return View::Affine { var, scale, offset };
            }
            [(1, ref view)] => {
                if let Some(view) =
                    self.mapped(view, |value| scale.wrapping_mul(value).wrapping_add(offset))
                {
                    return view;
                }
            }
            _ => {}
        }
        let var = match self.sums.get(&terms) {
            Some(&var) => {
                self.require_between(&var.into(), min, max, Fact::TRUE);
                var
            }
            None => {
                let var = self.new_variable(inner);
                let linear = Linear { scales: [&scales[..], &[-1]].concat(), least: 0, most: 0 };
                self.post(linear, scope.into_iter().chain([var.into()]).collect(), Fact::TRUE);
                self.sums.insert(terms, var);
                var
            }
        };
        View::Affine { var, scale, offset }
    }

    /// Requires a sum to compare so with 0.
    pub(super) fn require_sum(&mut self, mut sum: Sum, comparison: Comparison, guard: Fact) {
        let (factor, mut terms) = sum.factored();
        if terms.len() > 1
            && !self.sums.is_empty()
            && let Some(&var) = self.sums.get(&terms)
        {
            terms = vec![(1, var.into())];
        }
        let (scales, scope): (Vec<i64>, Vec<View>) = terms.into_iter().unzip();
        let (min, max) = sum_bounds(&self.flat, &scales, &scope);
        let limit = -sum.constant - i128::from(comparison == Comparison::Less);
        let floor = limit.div_euclid(factor.abs());
        let exact = (limit % factor == 0)
            .then_some(floor * factor.signum())
            .filter(|value| (min..=max).contains(value));
        let (least, most) = match (comparison, exact) {
            (Comparison::Equal, Some(value)) => (value, value),
            (Comparison::Equal, None) => (1, 0),
            (Comparison::Unequal, None) => return,
            (Comparison::Unequal, Some(value)) if value == min && scope.len() != 2 => {
                (min + 1, max)
            }
            (Comparison::Unequal, Some(value)) if value == max && scope.len() != 2 => {
                (min, max - 1)
            }
            (Comparison::Unequal, Some(value)) => {
                return self.require_unequal(scales, scope, value, guard);
            }
            _ if factor > 0 => (min, max.min(floor)),
            _ => (min.max(-floor), max),
        };
        if least > most {
            self.clause(guard, []);
        } else if (least, most) == (min, max) {
        } else if let ([1], [view]) = (&scales[..], &scope[..]) {
            self.require_between(view, least, most, guard);
        } else if let Some(conditions) = self.as_conditions(&scales, &scope) {
            self.require_count(conditions, (least - min) as usize, (most - min) as usize, guard);
        } else if let Some(sides) =
            (least == most).then(|| self.as_sides(&scales, &scope, least)).flatten()
        {
            self.post(Equal, sides, guard);
        } else {
            self.post(Linear { scales, least, most }, scope, guard);
        }
    }

    pub(super) fn require_between(&mut self, view: &View, least: i128, most: i128, guard: Fact) {
        self.require_view(view, Relation::AtLeast, least as i64, guard);
        if let Ok(next) = i64::try_from(most + 1) {
            self.require_view(view, Relation::Below, next, guard);
        }
    }

    fn require_unequal(&mut self, scales: Vec<i64>, scope: Vec<View>, value: i128, guard: Fact) {
        if let ([1], [view]) = (&scales[..], &scope[..]) {
            return self.require_view(view, Relation::Unequal, value as i64, guard);
        }
        let is_boolean = |view: &View| view.bounds(&self.flat) == (0, 1);
        let is_clausal = scope.len() <= MOST_SPELLED_OUT && scope.iter().all(is_boolean);
        let conditions = is_clausal.then(|| self.as_conditions(&scales, &scope)).flatten();
        if let Some(facts) =
            conditions.and_then(|all| all.iter().map(View::as_fact).collect::<Option<Vec<_>>>())
        {
            let count = value - sum_bounds(&self.flat, &scales, &scope).0;
            for truths in
                (0..1_u32 << facts.len()).filter(|truths| i128::from(truths.count_ones()) == count)
            {
                self.clause(
                    guard,
                    facts.iter().enumerate().map(|(at, fact)| fact.is(truths >> at & 1 == 0)),
                );
            }
            return;
        }
        match self.as_sides(&scales, &scope, value) {
            Some(sides) => match sides[..] {
                [
                    View::Affine { var: a, scale: 1, offset: 0 },
                    View::Affine { var: b, scale: 1, offset },
                ] if guard == Fact::TRUE && a != b && offset.unsigned_abs() < 1 << 32 => {
                    self.forbid_difference(a, b, offset);
                }
                _ => self.post(AllDifferent, sides, guard),
            },
            None => self.post(LinearUnequal { scales, value }, scope, guard),
        }
    }

    /// Requires `a - b != difference`, where `a` is the earlier variable.
    pub(super) fn forbid_difference(&mut self, a: Var, b: Var, difference: i64) {
        self.differences.push(Difference { a, b, difference, rule: self.rule });
    }

    /// For a sum of two terms, two views that are equal just when it is `value`.
    fn as_sides(&mut self, scales: &[i64], scope: &[View], value: i128) -> Option<Vec<View>> {
        let ([p, q], [a, b]) = (scales, scope) else { return None };
        Some(vec![
            self.scaled(a, *p, 0)?,
            self.scaled(b, q.checked_neg()?, value.try_into().ok()?)?,
        ])
    }

    fn scaled(&mut self, view: &View, scale: i64, offset: i64) -> Option<View> {
        let at = |value: i64| scale.checked_mul(value)?.checked_add(offset);
        let (min, max) = view.bounds(&self.flat);
        at(min).and(at(max))?;
        match *view {
            _ if (scale, offset) == (1, 0) => Some(view.clone()),
            View::Affine { var, scale: 1, offset: 0 } => Some(View::Affine { var, scale, offset }),
            _ => self.mapped(view, |value| at(value).unwrap_or(0)),
        }
    }

    /// If each term has two neighbouring values, the conditions that each has its greater.
    fn as_conditions(&mut self, scales: &[i64], scope: &[View]) -> Option<Vec<View>> {
        let is_switch = |view: &View| view.max(&self.flat).abs_diff(view.min(&self.flat)) == 1;
        if !scales.iter().all(|scale| scale.unsigned_abs() == 1) || !scope.iter().all(is_switch) {
            return None;
        }
        let conditions = scales.iter().zip(scope).map(|(&scale, view)| {
            let max = view.max(&self.flat);
            match view.fact(Relation::AtLeast, max) {
                Some(fact) => Some(fact.is(scale > 0).into()),
                None if (scale, max) == (1, 1) => Some(view.clone()),
                None => self.mapped(view, |value| ((value == max) == (scale > 0)).into()),
            }
        });
        conditions.collect()
    }

    fn require_count(&mut self, conditions: Vec<View>, least: usize, most: usize, guard: Fact) {
        let all = conditions.len();
        if least == all || most == 0 {
            return conditions.iter().for_each(|view| {
                self.require_view(view, Relation::Equal, (most > 0).into(), guard)
            });
        }
        let facts: Option<SmallVec<[Fact; 8]>> = conditions.iter().map(View::as_fact).collect();
        let is_negative =
            |fact: &Fact| matches!(fact.relation, Relation::Unequal | Relation::Below);
        match facts {
            Some(facts) if (least, most) == (1, all) => self.clause(guard, facts),
            Some(facts) if (least, most) == (0, all - 1) && all > 2 => {
                self.clause(guard, facts.iter().map(|&fact| !fact))
            }
            Some(facts)
                if all <= MOST_SPELLED_OUT
                    && (guard != Fact::TRUE || all == 2 && facts.iter().any(is_negative)) =>
            {
                for subset in 0..1_usize << all {
                    let members =
                        || facts.iter().enumerate().filter(move |(at, _)| subset >> at & 1 == 1);
                    if subset.count_ones() as usize == most + 1 {
                        self.clause(guard, members().map(|(_, &fact)| !fact));
                    }
                    if subset.count_ones() as usize == all - least + 1 {
                        self.clause(guard, members().map(|(_, &fact)| fact));
                    }
                }
            }
            _ => self.post(Count { least: least as u32, most: most as u32 }, conditions, guard),
        }
    }
}
