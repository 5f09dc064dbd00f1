//! Choosing what to try next.

use std::ops::Range;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::shape::Shape;
use super::space::Culprit;
use crate::model::{BacktrackStore, Domains, Fact, Flat, Narrowed, Snapshot, Var, View, ones};

/// At most this many open variables are compared, so that a huge model's nodes stay cheap.
const MOST_COMPARED: usize = 2048;
/// A domain whose bounds are this far apart is halved, rather than tried value by value.
const WIDEST_ENUMERATED: u64 = 256;
/// A failure of a constraint on more variables than this says nothing about any of them.
const MOST_BLAMED: usize = 128;
/// How much more each failure counts than the one before.
const GROWTH: f32 = 1.002;

/// The first of two branches. The second is its negation.
#[derive(Clone, Copy, Debug)]
pub(super) enum Decision {
    Fact(Fact),
    /// Keeps these of a narrow domain's codes, counted from the one given.
    Keep(Var, i64, u64),
}

impl Decision {
    pub(super) fn var(self) -> Var {
        match self {
            Decision::Fact(Fact { var, .. }) | Decision::Keep(var, ..) => var,
        }
    }

    pub(super) fn fact(self) -> Option<Fact> {
        if let Decision::Fact(fact) = self { Some(fact) } else { None }
    }

    #[inline(always)]
    pub(super) fn apply(self, store: &mut BacktrackStore) -> Narrowed {
        match self {
            Decision::Fact(fact) => store.assume(fact),
            Decision::Keep(var, first, kept) => store.remove_word(var, first, !kept, |_, _, _| {}),
        }
    }

    #[inline(always)]
    pub(super) fn negated(self) -> Self {
        match self {
            Decision::Fact(fact) => Decision::Fact(!fact),
            Decision::Keep(var, first, kept) => Decision::Keep(var, first, !kept),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heuristic {
    /// The first open variable, and its least value. Solutions come out sorted.
    Declared,
    /// The fewest values for its weight, which grows with the failures that it has a part in.
    DomWdeg,
    /// The same, unless a permutation has a value with fewer places than that variable has values.
    DomWdegOrValue,
}

#[derive(Clone)]
pub(super) struct Brancher {
    pub shape: Arc<Shape>,
    pub order: Heuristic,
    /// How much each variable has had to do with failures.
    pub weights: Vec<f32>,
    /// What the next failure adds to them. At 0 they stay as they are.
    pub increment: f32,
    /// Until the first failure, even a wide domain is tried at one end rather than halved.
    pub is_hopeful: bool,
    /// Values to try first, for the first few variables.
    pub guide: Vec<i64>,
    /// Set once values are tried in random order.
    pub random: Option<Pcg64Mcg>,
}

impl Brancher {
    pub(super) fn new(shape: Arc<Shape>, order: Heuristic) -> Self {
        let weights = shape.stakes.clone();
        Self {
            shape,
            order,
            weights,
            increment: 0.0,
            is_hopeful: false,
            guide: Vec::new(),
            random: None,
        }
    }

    /// About what a decision costs, with this many variables left to look at.
    #[inline]
    pub(super) fn cost(&self, left: usize) -> u64 {
        let looked_at = match self.order {
            Heuristic::Declared => 0,
            Heuristic::DomWdeg => left.min(MOST_COMPARED),
            Heuristic::DomWdegOrValue => {
                left.min(MOST_COMPARED)
                    + self.shape.permutations.iter().map(|all| all.lenses.len()).sum::<usize>()
            }
        };
        6 + looked_at as u64
    }

    pub(super) fn shuffle_values(&mut self, seed: u64) {
        self.random.get_or_insert_with(|| Pcg64Mcg::seed_from_u64(seed));
    }

    /// A decision on one of the variables at these places in the shape's order, of which the first
    /// is open.
    #[inline]
    pub(super) fn decide(&mut self, store: &BacktrackStore, places: Range<usize>) -> Decision {
        let is_answer = places.start < self.shape.ends[0];
        let vars = &self.shape.vars[places];
        let var =
            if self.order == Heuristic::Declared { vars[0] } else { self.heaviest(store, vars) };
        let size = store.bits(var).count_ones();
        let is_worth_looking = self.order == Heuristic::DomWdegOrValue && size > 2 && is_answer;
        let placing = is_worth_looking.then(|| self.rarest_value(store, size)).flatten();
        placing.unwrap_or_else(|| Decision::Fact(self.first_value(store, var)))
    }

    /// Gives the value with the fewest places, if they are fewer than `most`, to the first of them.
    fn rarest_value(&self, store: &BacktrackStore, mut most: u32) -> Option<Decision> {
        let mut best = None;
        for coding in self.shape.permutations.iter().rev() {
            // Plane `i` has bit `i` of each value's count.
            let (mut planes, mut values) = ([0_u64; 7], 0);
            for lens in &coding.lenses {
                let mut carry = lens.get(store);
                carry = if carry.is_power_of_two() { 0 } else { carry };
                values |= carry;
                for plane in &mut planes {
                    (*plane, carry) = (*plane ^ carry, *plane & carry);
                }
            }
            let mut places = 0;
            for plane in planes.iter().rev() {
                let has_fewer = values & !plane != 0;
                values &= if has_fewer { !plane } else { !0 };
                places = 2 * places + u32::from(!has_fewer);
            }
            if values != 0 && places < most {
                (most, best) = (places, Some((coding, values.ilog2() as usize)));
            }
        }
        let (coding, bit) = best?;
        let is_place = |set: u64| set >> bit & 1 == 1 && !set.is_power_of_two();
        let view = &coding.lenses.iter().find(|lens| is_place(lens.get(store)))?.view;
        let var = view.var()?;
        let first = store.min(var);
        let codes = ones(store.word(var, first))
            .filter(|&at| view.at(first + at as i64) == coding.values[bit]);
        Some(Decision::Keep(var, first, codes.fold(0, |kept, at| kept | 1 << at)))
    }

    #[inline]
    fn heaviest(&self, store: &BacktrackStore, vars: &[Var]) -> Var {
        let (mut best, mut best_score) = (vars[0], 0.0);
        for &var in vars.iter().filter(|&&var| store.value(var).is_none()).take(MOST_COMPARED) {
            let score = self.weights[var.index()] / rough_size(store, var);
            if score > best_score {
                (best, best_score) = (var, score);
            }
        }
        best
    }

    #[inline]
    fn first_value(&mut self, store: &BacktrackStore, var: Var) -> Fact {
        let (min, max) = (store.min(var), store.max(var));
        let guided = self.guide.get(var.index()).copied();
        let guided = guided.filter(|&code| store.contains(var, code));
        let wants_high = self.order != Heuristic::Declared && self.shape.leanings[var.index()] > 0;
        if max.abs_diff(min) >= WIDEST_ENUMERATED && !self.is_hopeful {
            let middle = min.wrapping_add_unsigned(max.abs_diff(min) / 2);
            return Fact::at_most(var, middle)
                .is(guided.map_or(!wants_high, |code| code <= middle));
        }
        let code = guided.unwrap_or_else(|| match &mut self.random {
            Some(random) if self.shape.leanings[var.index()] == 0 => {
                let skipped = random.random_range(0..store.size(var) as u32);
                store.codes(var).nth(skipped as usize).unwrap_or(min)
            }
            _ if wants_high => max,
            _ => min,
        });
        Fact::equal(var, code)
    }

    pub(super) fn blame(&mut self, flat: &Flat, culprit: Culprit, decided: Var) {
        let (weights, increment) = (&mut self.weights, self.increment);
        let mut add =
            |var: Var| self.shape.sources(var).for_each(|var| weights[var.index()] += increment);
        add(decided);
        match culprit {
            Culprit::Pair(a, b) => [a, b].into_iter().for_each(add),
            Culprit::Clause(index) => flat
                .clauses
                .get(index as usize)
                .iter()
                .take(MOST_BLAMED)
                .for_each(|fact| add(fact.var)),
            Culprit::Constraint(index) => {
                let scope = &flat.constraints[index as usize].scope;
                scope
                    .iter()
                    .filter(|_| scope.len() <= MOST_BLAMED)
                    .filter_map(View::var)
                    .for_each(add);
            }
        }
        self.is_hopeful = false;
        self.increment *= GROWTH;
        if self.increment > 1e20 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight * 1e-20).max(1e-10));
            self.increment *= 1e-20;
        }
    }
}

/// The size of a domain, or of its range if counting would be slow.
#[inline(always)]
pub(super) fn rough_size(store: &BacktrackStore, var: Var) -> f32 {
    let span = store.max(var).abs_diff(store.min(var));
    if span < 4096 { store.size(var) as u32 as f32 } else { span as f32 }
}
