//! `all_different` over sums, differences or distances of pairs of narrow variables.
//!
//! The terms get no variables. The values in use are one set of bits, and a term with one fixed end
//! rules that set, shifted, out of its other end. Along a chain of rising variables, the steps that
//! are left need at least the smallest values that are left.

use super::all_different::AllDifferent;
use crate::model::{
    Boxed, Cell, Constraint, Domains, Event, Fact, Narrowed, Propagator, Reason, Setup, Snapshot,
    Var, View, ones,
};

/// A longer chain is cut short.
const LONGEST_CHAIN: usize = 16;

/// The sum of `offset` and two of the scope, each with a sign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairTerm {
    pub ends: [(usize, i64); 2],
    pub offset: i64,
    /// Bit `i` says whether it may be `least + i`.
    pub allowed: u128,
}

/// The scope has at most 64 constants and narrow variables, and no two terms have the same ends.
#[derive(Clone, Debug)]
pub(crate) struct Differences {
    pub terms: Vec<PairTerm>,
    pub least: i64,
    /// Whether it is the terms' sizes that differ. If so, `least` is -64.
    pub ignores_sign: bool,
}

impl Constraint for Differences {
    fn holds(&self, values: &[i64]) -> bool {
        let mut taken = Vec::new();
        for PairTerm { ends: [(a, p), (b, q)], offset, allowed } in &self.terms {
            let value = p * values[*a] + q * values[*b] + offset;
            if !(0..128).contains(&(value - self.least)) || allowed >> (value - self.least) & 1 == 0
            {
                return false;
            }
            taken.push(if self.ignores_sign { value.abs() } else { value });
        }
        AllDifferent.holds(&taken)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let size = scope.len();
        let first: Vec<i64> = scope.iter().map(|view| view.min(setup.flat)).collect();
        let (mut links, mut allowed, mut neighbours) =
            (vec![Link::default(); size * size], vec![0; size * size], vec![0; size]);
        for term in &self.terms {
            for [(own, sign), (other, its_sign)] in [term.ends, [term.ends[1], term.ends[0]]] {
                let bit = sign * first[own] + its_sign * first[other] + term.offset - self.least;
                let is_falling = sign < 0;
                let (start, step) =
                    if is_falling { (127 - bit, -its_sign) } else { (bit, its_sign) };
                links[own * size + other] =
                    Link { start: start as i32, step: step as i8, is_falling };
                allowed[own * size + other] = term.allowed;
                neighbours[own] |= 1 << other;
            }
        }
        let mut chain = self.longest_chain(size);
        chain.truncate(LONGEST_CHAIN);
        setup.watch_all(scope, Event::Fixed);
        chain.last().into_iter().for_each(|&last| setup.watch(&scope[last], Event::Max));
        setup.is_idempotent = true;
        setup.cost += (self.terms.len() / 2 + 2 * chain.len()) as u32;
        Some(Box::new(Shifting {
            scope: scope.to_vec(),
            vars: scope.iter().map(View::var).collect(),
            first,
            links,
            allowed,
            neighbours,
            has_strides: chain.windows(3).all(|three| self.is_step(three[0], three[2])),
            chain,
            least: self.least,
            ignores_sign: self.ignores_sign,
            cells: setup.new_cells([0; 3]),
        }))
    }
}

impl Differences {
    /// Whether a scope of this size is one rising chain, whose order the propagator keeps.
    pub(crate) fn is_one_chain(&self, size: usize) -> bool {
        size <= LONGEST_CHAIN && self.longest_chain(size).len() == size
    }

    /// Whether some term is how far `high` lies above `low`, given that it does.
    fn is_step(&self, low: usize, high: usize) -> bool {
        let has = |term: &PairTerm, sign: i64| {
            term.ends.contains(&(high, sign)) && term.ends.contains(&(low, -sign))
        };
        self.terms
            .iter()
            .any(|term| term.offset == 0 && (has(term, 1) || self.ignores_sign && has(term, -1)))
    }

    /// Ends in rising order, with a term from each to the next that is the size of that step.
    fn longest_chain(&self, size: usize) -> Vec<usize> {
        let mut steps = Vec::new();
        for term in self.terms.iter().filter(|term| {
            term.offset == 0 && term.ends[0].1 != term.ends[1].1 && term.allowed != 0
        }) {
            let [(low, _), (high, _)] =
                if term.ends[0].1 < 0 { term.ends } else { [term.ends[1], term.ends[0]] };
            if self.least + i64::from(term.allowed.trailing_zeros()) > 0 {
                steps.push((low, high));
            } else if self.ignores_sign && self.least + i64::from(term.allowed.ilog2()) < 0 {
                steps.push((high, low));
            }
        }
        let mut chains: Vec<Vec<usize>> = (0..size).map(|end| vec![end]).collect();
        for &(low, high) in (0..size).flat_map(|_| &steps) {
            if chains[low].len() >= chains[high].len() && !chains[low].contains(&high) {
                chains[high] = [&chains[low][..], &[high]].concat();
            }
        }
        chains.into_iter().max_by_key(Vec::len).filter(|chain| chain.len() > 2).unwrap_or_default()
    }
}

/// A term, seen from one end. That end's first code uses bit `start + step * n` when the other end is
/// `n` past its own first code. For a falling term, that is a bit of the reversed set.
#[derive(Clone, Copy, Default)]
struct Link {
    start: i32,
    step: i8,
    is_falling: bool,
}

/// A set of values and its reverse, padded with ones so that any 64 bits can be read.
struct Windows([[u64; 5]; 2]);

impl Windows {
    #[inline(always)]
    fn new(set: u128) -> Self {
        Self([set, set.reverse_bits()].map(|set| [!0, set as u64, (set >> 64) as u64, !0, !0]))
    }

    /// The codes of a link's own end that would give a value in the set.
    #[inline(always)]
    fn codes(&self, link: Link, other: i32) -> u64 {
        let at = (link.start + i32::from(link.step) * other + 64).clamp(0, 192) as usize;
        let words = &self.0[usize::from(link.is_falling)];
        ((u128::from(words[at / 64 + 1]) << 64 | u128::from(words[at / 64])) >> (at % 64)) as u64
    }
}

struct Shifting {
    scope: Vec<View>,
    vars: Vec<Option<Var>>,
    first: Vec<i64>,
    /// By own end, then by the other.
    links: Vec<Link>,
    allowed: Vec<u128>,
    neighbours: Vec<u64>,
    chain: Vec<usize>,
    /// Whether each double step along the chain is a term too.
    has_strides: bool,
    least: i64,
    ignores_sign: bool,
    /// The ends that are known to be fixed, and then the values of the terms between them.
    cells: Cell,
}

impl Shifting {
    #[inline(always)]
    fn bounds(&self, d: &impl Snapshot, end: usize) -> (i64, i64) {
        self.vars[end].map_or((self.first[end], self.first[end]), |var| (d.min(var), d.max(var)))
    }

    /// Takes the values of the terms between a newly fixed end and the others.
    #[inline(always)]
    fn settle<D: Domains>(
        &self,
        d: &mut D,
        end: usize,
        fixed: u64,
        steps: &[i32; 64],
        used: &mut u128,
    ) -> Narrowed {
        let size = self.vars.len();
        for other in ones(self.neighbours[end] & fixed) {
            let link = self.links[end * size + other];
            let bit = link.start + i32::from(link.step) * steps[other] + steps[end];
            let bit = if link.is_falling { 127 - bit } else { bit } as u32;
            let value = 1_u128.unbounded_shl(bit);
            if value & self.allowed[end * size + other] & !*used == 0 {
                return Err(d.fail(|d, reason| reason.domains(d, &self.scope)));
            }
            *used |= value | if self.ignores_sign { 1_u128.unbounded_shl(128 - bit) } else { 0 };
        }
        Ok(())
    }

    fn follow_chain<D: Domains>(&self, d: &mut D, fixed: u64, used: u128) -> Narrowed {
        let why = |d: &D, reason: &mut Reason| reason.domains(d, &self.scope);
        let mut free = !used & u128::MAX.unbounded_shl((1 - self.least).clamp(0, 128) as u32);
        // The sum of each number of the smallest free values.
        let mut sums = [0; 2 * LONGEST_CHAIN];
        for count in 1..2 * self.chain.len() - 2 {
            sums[count] = sums[count - 1] + self.least + i64::from(free.trailing_zeros());
            free &= free.wrapping_sub(1);
        }
        for is_upward in [true, false] {
            let end =
                |at: usize| self.chain[if is_upward { at } else { self.chain.len() - 1 - at }];
            let (mut start, mut has_strides) = (0, self.has_strides);
            let mut from = self.bounds(d, end(0));
            for at in 1..self.chain.len() {
                let is_fixed = |at: usize| fixed >> end(at) & 1 == 1;
                if is_fixed(at) && is_fixed(at - 1) {
                    (start, has_strides, from) = (at, self.has_strides, self.bounds(d, end(at)));
                    continue;
                }
                let steps = at - start;
                has_strides &= !(steps > 1 && is_fixed(at) && is_fixed(at - 2));
                // The steps and the double steps cover the length three times, but for the outer steps.
                let thrice =
                    if has_strides && steps > 1 { sums[2 * steps - 1] + sums[2] } else { 0 };
                let length = sums[steps].max((thrice + 2) / 3);
                if let Some(var) = self.vars[end(at)] {
                    d.post(
                        if is_upward {
                            Fact::at_least(var, from.0 + length)
                        } else {
                            Fact::at_most(var, from.1 - length)
                        },
                        why,
                    )?;
                }
            }
        }
        Ok(())
    }
}

impl<D: Domains> Propagator<D> for Shifting {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (size, was_fixed) = (self.vars.len(), d.cell(self.cells));
        let mut used =
            u128::from(d.cell(self.cells.at(2))) << 64 | u128::from(d.cell(self.cells.at(1)));
        let (mut fixed, mut steps, mut is_first) = (was_fixed, [0; 64], true);
        loop {
            let mut now = 0;
            for (end, steps) in steps.iter_mut().enumerate().take(size) {
                let (min, max) = self.bounds(d, end);
                (now, *steps) =
                    (now | u64::from(min == max) << end, (min - self.first[end]) as i32);
            }
            let (new, open) = (now & !fixed, !now & u64::MAX >> (64 - size));
            if new == 0 && !is_first {
                break;
            }
            for end in ones(new) {
                self.settle(d, end, fixed, &steps, &mut used)?;
                fixed |= 1 << end;
            }
            if !self.chain.is_empty() {
                self.follow_chain(d, fixed, used)?;
            }
            let taken = Windows::new(used);
            for end in ones(if new == 0 { 0 } else { open }) {
                let links = &self.links[end * size..][..size];
                let gone = ones(self.neighbours[end] & fixed)
                    .fold(0, |gone, other| gone | taken.codes(links[other], steps[other]));
                if let Some(var) = self.vars[end] {
                    d.remove_word(var, self.first[end], gone, |d, _, reason| {
                        reason.domains(d, &self.scope)
                    })?;
                }
            }
            is_first = false;
        }
        if fixed != was_fixed {
            for (at, word) in [fixed, used as u64, (used >> 64) as u64].into_iter().enumerate() {
                d.set_cell(self.cells.at(at), word);
            }
        }
        Ok(())
    }
}
