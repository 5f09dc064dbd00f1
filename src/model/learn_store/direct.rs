//! Direct variables: a literal for each code.

use super::{Cached, Cause, LearnStore, Lit, Meaning, Note};
use crate::model::{Fact, FlatVariable, Narrowed, Relation, Var, ones};

impl LearnStore {
    pub(super) fn add_direct(&mut self, var: Var, variable: &FlatVariable, is_read: bool) {
        let table = self.code_lits.len();
        let mut holes = variable.holes.iter().peekable();
        for (offset, code) in (variable.min..=variable.max).enumerate() {
            let lit = match holes.next_if_eq(&&code) {
                Some(_) => Lit::FALSE,
                None => self.add_meaning(Meaning::Code(var, offset as u32), is_read),
            };
            self.code_lits.push(lit);
        }
        let encoding = &mut self.encodings[var.index()];
        encoding.table = table as u32;
        encoding.state.low = (self.code_lits.len() - table - variable.holes.len()) as u32;
    }

    /// The literals of a direct variable, one for each code between its first bounds.
    #[inline]
    pub(crate) fn code_lits(&self, var: Var) -> &[Lit] {
        let encoding = &self.encodings[var.index()];
        &self.code_lits[encoding.table as usize..][..=encoding.offset(encoding.last)]
    }

    #[inline]
    pub(super) fn direct_lit(&self, fact: Fact) -> Option<Lit> {
        let encoding = &self.encodings[fact.var.index()];
        let lit_at = |code| self.code_lits[encoding.table as usize + encoding.offset(code)];
        let lit = match (fact.relation, fact.value) {
            (Relation::Equal | Relation::Unequal, code) if encoding.spans(code) => lit_at(code),
            (Relation::Equal | Relation::Unequal, _) => Lit::FALSE,
            (_, code) if code <= encoding.first => Lit::TRUE,
            (_, code) if code > encoding.last => Lit::FALSE,
            (_, code) if code == encoding.first + 1 => !lit_at(encoding.first),
            (_, code) if code == encoding.last => lit_at(code),
            _ => return None,
        };
        Some(if matches!(fact.relation, Relation::Equal | Relation::AtLeast) { lit } else { !lit })
    }

    /// A bound, as the absence of each code beyond it.
    pub(super) fn direct_bound(&self, fact: Fact) -> impl Iterator<Item = Lit> {
        let first = self.encodings[fact.var.index()].first;
        let beyond =
            move |&(at, lit): &(usize, &Lit)| *lit != Lit::FALSE && !fact.holds(first + at as i64);
        self.code_lits(fact.var).iter().enumerate().filter(beyond).map(|(_, &lit)| !lit)
    }

    pub(super) fn fix_direct(&mut self, var: Var, offset: u32, lit: Lit) -> Narrowed {
        let encoding = self.encodings[var.index()];
        let code = encoding.first + i64::from(offset);
        if (encoding.state.min, encoding.state.max) == (code, code) {
            return Ok(());
        }
        let (from, to) = (encoding.offset(encoding.state.min), encoding.offset(encoding.state.max));
        for word in from / 64..=to / 64 {
            for at in ones(self.cells[encoding.bits as usize + word]) {
                let other = self.code_lits[encoding.table as usize + 64 * word + at];
                if other != lit {
                    self.imply(!other, Cause::Implied(lit))?;
                }
            }
        }
        self.set_state(var, Cached { min: code, max: code, low: 1, high: 0 });
        Ok(())
    }

    pub(super) fn remove_direct(&mut self, var: Var, offset: u32) -> Narrowed {
        let encoding = &self.encodings[var.index()];
        let (first, bits, table) = (encoding.first, encoding.bits, encoding.table);
        let mut state = encoding.state;
        if state.low == 1 || !self.clear_bit(bits, offset as usize) {
            return Ok(());
        }
        state.low -= 1;
        let code = first + i64::from(offset);
        let words = &self.cells[bits as usize..];
        let mut word = offset as usize / 64;
        if code == state.min {
            while words[word] == 0 {
                word += 1;
            }
            state.min = first + (64 * word) as i64 + i64::from(words[word].trailing_zeros());
        } else if code == state.max {
            while words[word] == 0 {
                word -= 1;
            }
            state.max = first + (64 * word) as i64 + i64::from(words[word].ilog2());
        }
        if state.low == 1 {
            let last = self.code_lits[table as usize + (state.min - first) as usize];
            self.imply_by_note(last, Note::LastCode(var))?;
        }
        self.set_state(var, state);
        Ok(())
    }

    /// Clears one of the bits that start in the cell `bits`, and says whether it was set.
    #[inline]
    pub(super) fn clear_bit(&mut self, bits: u32, offset: usize) -> bool {
        let (cell, bit) = (bits + (offset / 64) as u32, 1 << (offset % 64));
        let word = self.cells[cell as usize];
        if word & bit != 0 {
            self.set_word(cell, word ^ bit);
        }
        word & bit != 0
    }
}
