//! An equation over narrow variables, each added or subtracted once. With two or three of them
//! left open, shifting their words of bits finds exactly the values that can be used.

use super::term::Scaled;
use crate::model::{
    Domains, Event, Fact, Narrowed, Propagator, Reason, Setup, Snapshot, View, ones,
};

/// Longer sums seldom get down to their last terms, and are better woken by bounds alone.
const MOST_TERMS: usize = 12;

pub(super) struct Unit {
    terms: Vec<Scaled>,
    total: i64,
    /// With at most this many terms open, it looks at their holes.
    most_exact: u32,
}

impl Unit {
    pub(super) fn new(terms: &[Scaled], total: i64, setup: &mut Setup) -> Option<Self> {
        let is_unit = |term: &Scaled| {
            term.scale.abs() == 1 && setup.flat.max(term.var) - setup.flat.min(term.var) < 64
        };
        if setup.exact_terms == 0 || terms.len() > MOST_TERMS || !terms.iter().all(is_unit) {
            return None;
        }
        terms.iter().for_each(|term| setup.watch(&term.var.into(), Event::Any));
        setup.is_idempotent = true;
        setup.cost *= u32::from(setup.exact_terms) - 1;
        Some(Self { terms: terms.to_vec(), total, most_exact: setup.exact_terms.into() })
    }

    fn why<D: Domains>(&self) -> impl Fn(&D, &mut Reason) + Copy {
        |d, reason| {
            reason.domains(d, &self.terms.iter().map(|term| term.var.into()).collect::<Vec<View>>())
        }
    }

    /// Keeps the codes whose bits, counted up from the least code or down from the greatest, are set.
    #[inline(always)]
    fn keep<D: Domains>(&self, d: &mut D, seen: &Seen, kept: u64) -> Narrowed {
        if kept == seen.bits {
            return Ok(());
        }
        let gone = if seen.is_reversed { (!kept).reverse_bits() >> seen.spare } else { !kept };
        d.remove_word(seen.term.var, seen.min, gone, |d, _, reason| self.why()(d, reason))
    }

    /// `a + b` is `room` above its least.
    #[inline(always)]
    fn pair<D: Domains>(&self, d: &mut D, a: Scaled, b: Scaled, room: i64) -> Narrowed {
        // Counted so that the two rise together.
        let (a, b) = (Seen::new(d, a, false), Seen::new(d, b, a.scale == b.scale));
        let shift = if a.term.scale > 0 { room - b.span() } else { a.span() - room };
        self.keep(d, &a, a.bits & shifted(b.bits, shift))?;
        self.keep(d, &b, b.bits & shifted(a.bits, -shift))
    }

    #[inline(always)]
    fn triple<D: Domains>(&self, d: &mut D, mut terms: [Scaled; 3], room: i64) -> Narrowed {
        if terms[0].scale != terms[1].scale {
            let odd_one = usize::from(terms[0].scale == terms[2].scale);
            terms.swap(odd_one, 2);
        }
        let [a, b, c] = terms;
        let (mut a, mut b, c) =
            (Seen::new(d, a, false), Seen::new(d, b, false), Seen::new(d, c, a.scale == c.scale));
        if a.spare < b.spare {
            std::mem::swap(&mut a, &mut b);
        }
        // Bits `i` of `a` and `j` of `b` go with bit `i + j + shift` of `c`.
        let shift = if a.term.scale > 0 { c.span() - room } else { room - a.span() - b.span() };
        let (mut kept_a, mut kept_b, mut kept_c) = (0, 0, 0);
        for i in ones(a.bits) {
            let met = shifted(c.bits, -shift - i as i64) & b.bits;
            kept_a |= u64::from(met != 0) << i;
            kept_b |= met;
            kept_c |= shifted(met, shift + i as i64);
        }
        self.keep(d, &a, kept_a)?;
        self.keep(d, &b, kept_b)?;
        self.keep(d, &c, kept_c)
    }
}

/// A domain as bits, of which the lowest is set.
struct Seen {
    term: Scaled,
    min: i64,
    bits: u64,
    /// How many bits lie above the highest that is set.
    spare: u32,
    is_reversed: bool,
}

impl Seen {
    #[inline(always)]
    fn new(d: &impl Snapshot, term: Scaled, is_reversed: bool) -> Self {
        let min = d.min(term.var);
        let (bits, spare) = (d.word(term.var, min), 63 - (d.max(term.var) - min) as u32);
        Self {
            term,
            min,
            bits: if is_reversed { bits.reverse_bits() >> spare } else { bits },
            spare,
            is_reversed,
        }
    }

    #[inline(always)]
    fn span(&self) -> i64 {
        63 - i64::from(self.spare)
    }
}

#[inline(always)]
fn shifted(word: u64, up: i64) -> u64 {
    if up >= 0 { word.unbounded_shl(up as u32) } else { word.unbounded_shr(-up as u32) }
}

impl<D: Domains> Propagator<D> for Unit {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        loop {
            let (mut low, mut spans, mut widest, mut open, mut count) = (0, 0, 0, 0_u64, 0);
            for (at, term) in self.terms.iter().enumerate() {
                let (min, max) = (d.min(term.var), d.max(term.var));
                low += if term.scale > 0 { min } else { -max };
                (spans, widest) = (spans + (max - min), widest.max(max - min));
                (open, count) = (open | u64::from(min < max) << at, count + u32::from(min < max));
            }
            let (above, below) = (self.total - low, low + spans - self.total);
            if above < 0 || below < 0 {
                return Err(d.fail(self.why()));
            }
            let mut open = ones(open).map(|at| self.terms[at]);
            if (2..=self.most_exact).contains(&count)
                && let (Some(a), Some(b)) = (open.next(), open.next())
            {
                return match open.next() {
                    Some(c) => self.triple(d, [a, b, c], above),
                    None => self.pair(d, a, b, above),
                };
            }
            if widest <= above.min(below) {
                return Ok(());
            }
            for Scaled { var, scale } in open {
                let (min, max) = (d.min(var), d.max(var));
                let (up, down) = if scale > 0 { (above, below) } else { (below, above) };
                d.post(Fact::below(var, min + up + 1), self.why())?;
                d.post(Fact::at_least(var, max - down), self.why())?;
            }
            if count == 1 {
                return Ok(());
            }
        }
    }
}
