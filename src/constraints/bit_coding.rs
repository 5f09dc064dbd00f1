//! Sees a scope with at most 64 values in all as one word of bits for each view.

use crate::model::{Domains, Fact, Flat, Narrowed, Reason, Snapshot, Var, View, ones};

/// Views are mapped code by code only if their variable's bounds are closer than this.
const WIDEST_MAPPED: u64 = 1 << 16;

/// Bit `i` of a *set* stands for `values[i]`.
#[derive(Clone, Debug)]
pub(crate) struct BitCoding {
    /// In increasing order. It may have values that no view takes.
    pub values: Vec<i64>,
    pub lenses: Vec<Lens>,
}

/// One view as a set.
#[derive(Clone, Debug)]
pub(crate) struct Lens {
    kind: Kind,
    /// Its set before any propagation.
    pub root: u64,
    pub view: View,
}

#[derive(Clone, Debug)]
enum Kind {
    /// Bit `i` is the code `first + i`.
    Shifted {
        var: Var,
        first: i64,
    },
    /// `bits` has each code's bit, and `codes[word * stride + bit]` a word of that bit's codes.
    Mapped {
        var: Var,
        first: i64,
        bits: Box<[u8]>,
        codes: Box<[u64]>,
        stride: usize,
    },
    Switched {
        fact: Fact,
        off: u64,
        on: u64,
    },
}

impl BitCoding {
    /// `None` if there are too many values.
    pub(crate) fn new(scope: &[View], flat: &Flat) -> Option<BitCoding> {
        let is_too_wide = |view: &View| match *view {
            View::Affine { var, .. } if flat.size(var) > 64 => true,
            View::Affine { var, .. } | View::Table { var, .. } => {
                flat.max(var).abs_diff(flat.min(var)) >= WIDEST_MAPPED
            }
            _ => false,
        };
        if scope.iter().any(is_too_wide) {
            return None;
        }
        let bounds = scope.iter().map(|view| view.bounds(flat));
        let (min, max) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let is_interval = max.abs_diff(min) < 64;
        let mut values: Vec<i64> = if is_interval { (min..=max).collect() } else { Vec::new() };
        if !is_interval {
            for value in scope.iter().flat_map(|view| view.values(flat)) {
                match values.binary_search(&value) {
                    Err(_) if values.len() == 64 => return None,
                    Err(at) => values.insert(at, value),
                    Ok(_) => {}
                }
            }
        }
        let lenses = scope.iter().map(|view| Lens::new(view, &values, is_interval, flat)).collect();
        Some(BitCoding { values, lenses })
    }

    /// Adds that view `index` has none of the values in `set`.
    pub(crate) fn explain_absent(&self, index: usize, set: u64, reason: &mut Reason) {
        let Lens { root, view, .. } = &self.lenses[index];
        let (gone, left) = (root & set, root & !set);
        if gone == 0 {
            return;
        }
        if left == 0 {
            return reason.push(Fact::FALSE);
        }
        let (low, high) = (left.trailing_zeros() as usize, left.ilog2() as usize);
        if low == high {
            return reason.equal(view, self.values[low]);
        }
        let (below, above) = ((1 << low) - 1, !1 << high);
        if gone & below != 0 {
            reason.at_least(view, self.values[low]);
        }
        if gone & above != 0 {
            reason.at_most(view, self.values[high]);
        }
        ones(gone & !below & !above).for_each(|bit| reason.unequal(view, self.values[bit]));
    }
}

impl Lens {
    fn new(view: &View, values: &[i64], is_interval: bool, flat: &Flat) -> Lens {
        let bit = |value: i64| values.binary_search(&value).ok();
        let set = |value: i64| bit(value).map_or(0, |bit| 1 << bit);
        let kind = match *view {
            View::Constant(value) => Kind::Switched { fact: Fact::TRUE, off: 0, on: set(value) },
            View::Fact(fact) => Kind::Switched { fact, off: set(0), on: set(1) },
            View::Affine { var, scale: 1, offset }
                if is_interval && values[0].checked_sub(offset).is_some() =>
            {
                Kind::Shifted { var, first: values[0] - offset }
            }
            View::Affine { var, .. } | View::Table { var, .. } => {
                let (first, stride) = (flat.min(var), values.len());
                let words = (flat.max(var) - first) as usize / 64 + 1;
                let (mut bits, mut codes) = (vec![0; words * 64], vec![0; words * stride]);
                for code in flat.codes(var) {
                    let (at, bit) = ((code - first) as usize, bit(view.at(code)).unwrap_or(0));
                    bits[at] = bit as u8;
                    codes[at / 64 * stride + bit] |= 1 << (at % 64);
                }
                Kind::Mapped { var, first, bits: bits.into(), codes: codes.into(), stride }
            }
        };
        let mut lens = Lens { kind, root: 0, view: view.clone() };
        lens.root = lens.get(flat);
        lens
    }

    /// The values that are left.
    #[inline(always)]
    pub(crate) fn get(&self, d: &impl Snapshot) -> u64 {
        match self.kind {
            Kind::Shifted { var, first } => d.word(var, first),
            _ => self.get_slowly(d),
        }
    }

    fn get_slowly(&self, d: &impl Snapshot) -> u64 {
        match &self.kind {
            Kind::Shifted { var, first } => d.word(*var, *first),
            Kind::Switched { fact, off, on } => match d.truth(*fact) {
                Some(true) => *on,
                Some(false) => *off,
                None => on | off,
            },
            Kind::Mapped { var, first, bits, codes, stride } => {
                let mut set = 0;
                for (word, bits) in bits.as_chunks::<64>().0.iter().enumerate() {
                    let mut left = d.word(*var, first + 64 * word as i64);
                    while left != 0 {
                        let bit = usize::from(bits[left.trailing_zeros() as usize % 64]);
                        set |= 1 << bit;
                        left &= if word > 0 { !codes[word * stride + bit] } else { left - 1 };
                    }
                }
                set
            }
        }
    }

    /// Removes the values in `set`. `why` gets the bit of the one to explain.
    #[inline(always)]
    pub(crate) fn remove<D: Domains>(
        &self,
        d: &mut D,
        set: u64,
        mut why: impl FnMut(&D, usize, &mut Reason),
    ) -> Narrowed {
        match &self.kind {
            Kind::Shifted { var, first } => {
                d.remove_word(*var, *first, set, |d, code, r| why(d, (code - first) as usize, r))
            }
            Kind::Switched { fact, off, on } => {
                for (own, fact) in [(*off, *fact), (*on, !*fact)] {
                    if own & set != 0 {
                        d.post(fact, |d, reason| why(d, own.trailing_zeros() as usize, reason))?;
                    }
                }
                Ok(())
            }
            Kind::Mapped { var, first, bits, codes, stride } => {
                for word in 0..bits.len() / 64 {
                    let gone =
                        ones(set & self.root).fold(0, |all, bit| all | codes[word * stride + bit]);
                    d.remove_word(*var, first + 64 * word as i64, gone, |d, code, reason| {
                        why(d, bits[(code - first) as usize].into(), reason);
                    })?;
                }
                Ok(())
            }
        }
    }
}
