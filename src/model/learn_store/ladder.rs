//! Ladders: a variable's codes cut into runs, with a literal at the foot of each.
//!
//! A rung covers the codes from its `first` to the next rung's `before`, with no hole among them.
//! The lowest rung's literal is always true. Above the highest is an empty one, always false.

use std::collections::BTreeMap;

use super::{Cause, Kind, LearnStore, Lit, Meaning, Note, State, change};
use crate::model::{Fact, FlatVariable, Narrowed, Relation, Var};

#[derive(Clone, Copy, Debug)]
pub(super) struct Rung {
    pub first: i64,
    /// The greatest code below it.
    pub before: i64,
    pub at_least: Lit,
    /// Only a rung of one code can have this.
    pub equal: Option<Lit>,
    pub previous: u32,
    pub next: u32,
}

impl LearnStore {
    pub(super) fn add_ladder(
        &mut self,
        var: Var,
        variable: &FlatVariable,
        all_rungs: bool,
        all_equals: bool,
    ) {
        let &FlatVariable { min, max, ref holes, .. } = variable;
        let (low, high) = (self.rungs.len() as u32, self.rungs.len() as u32 + 1);
        let foot = Rung {
            first: min,
            before: min,
            at_least: Lit::TRUE,
            equal: None,
            previous: low,
            next: high,
        };
        self.rungs.extend([foot, Rung { first: max, before: max, at_least: Lit::FALSE, ..foot }]);
        let encoding = &mut self.encodings[var.index()];
        encoding.state = State { min, max, low, high };
        if encoding.kind == Kind::NarrowLadder {
            encoding.table = self.code_rungs.len() as u32;
            self.code_rungs.resize(self.code_rungs.len() + encoding.offset(max) + 1, low);
        } else {
            encoding.table = self.wide_rungs.len() as u32;
            self.wide_rungs.push(BTreeMap::from([(min, low)]));
        }
        // From the top down, each split has only its own codes to point at the new rung.
        for run in holes.chunk_by(|a, b| a + 1 == *b).rev() {
            let (before, first) = (run[0] - 1, run[run.len() - 1] + 1);
            if all_rungs {
                self.split_down_to(var, low, first);
            }
            self.split(var, low, before, first);
        }
        if all_rungs {
            self.split_down_to(var, low, min);
        }
        let mut rung = low;
        while all_equals && rung != high {
            self.equal_lit(var, rung);
            rung = self.rung(rung).next;
        }
    }

    fn split_down_to(&mut self, var: Var, rung: u32, floor: i64) {
        for before in (floor..self.last_of(rung)).rev() {
            self.split(var, rung, before, before + 1);
        }
    }

    #[inline]
    pub(super) fn rung(&self, rung: u32) -> &Rung {
        &self.rungs[rung as usize]
    }

    #[inline]
    fn last_of(&self, rung: u32) -> i64 {
        self.rung(self.rung(rung).next).before
    }

    /// The rung that a code is on, or just below. The code must be within the root's bounds.
    #[inline]
    pub(super) fn rung_at(&self, var: Var, code: i64) -> u32 {
        let encoding = &self.encodings[var.index()];
        if encoding.kind == Kind::NarrowLadder {
            return self.code_rungs[encoding.table as usize + encoding.offset(code)];
        }
        let below = self.wide_rungs[encoding.table as usize].range(..=code).next_back();
        *below.expect("the lowest rung covers the lowest code").1
    }

    /// Ends a rung at `before`, and returns a new one for its codes from `first` on.
    fn split(&mut self, var: Var, rung: u32, before: i64, first: i64) -> u32 {
        let (new, next, last) = (self.rungs.len() as u32, self.rung(rung).next, self.last_of(rung));
        let at_least = self.add_meaning(Meaning::AtLeast(var, new), true);
        self.rungs.push(Rung { first, before, at_least, equal: None, previous: rung, next });
        self.rungs[rung as usize].next = new;
        self.rungs[next as usize].previous = new;
        let encoding = &self.encodings[var.index()];
        if encoding.kind == Kind::NarrowLadder {
            let table = &mut self.code_rungs[encoding.table as usize..];
            table[encoding.offset(before) + 1..=encoding.offset(last)].fill(new);
        } else {
            self.wide_rungs[encoding.table as usize].insert(before + 1, new);
        }
        new
    }

    /// The literal of a rung of one code. At either end of the ladder, a bound says the same.
    fn equal_lit(&mut self, var: Var, rung: u32) -> Lit {
        let Rung { at_least, equal, next, .. } = *self.rung(rung);
        let lit = equal.unwrap_or_else(|| match (at_least, self.rung(next).at_least) {
            (Lit::TRUE, above) => !above,
            (_, Lit::FALSE) => at_least,
            _ => self.add_meaning(Meaning::Equal(var, rung), true),
        });
        self.rungs[rung as usize].equal = Some(lit);
        lit
    }

    /// The literal of an open fact. A new one is open too, at this level and at all before it.
    pub(super) fn ladder_lit(&mut self, fact: Fact) -> Lit {
        let Fact { var, relation, value } = fact;
        let mut rung = self.rung_at(var, value);
        if value > self.rung(rung).first {
            rung = self.split(var, rung, value - 1, value);
        }
        let lit = match relation {
            Relation::AtLeast | Relation::Below => self.rung(rung).at_least,
            Relation::Equal | Relation::Unequal => {
                if value < self.last_of(rung) {
                    self.split(var, rung, value, value + 1);
                }
                self.equal_lit(var, rung)
            }
        };
        if matches!(relation, Relation::Equal | Relation::AtLeast) { lit } else { !lit }
    }

    /// At the root, moves a wide ladder's bound along its rung, which spends no literal on it.
    /// Says whether the open fact was such a bound.
    pub(super) fn slide(&mut self, fact: Fact) -> bool {
        let Fact { var, relation, value } = fact;
        let mut state = self.encodings[var.index()].state;
        let top = self.rung(state.high).previous;
        if relation == Relation::AtLeast && value < self.last_of(state.low) {
            self.rungs[state.low as usize].first = value;
            state.min = value;
        } else if relation == Relation::Below && value - 1 > self.rung(top).first {
            self.rungs[state.high as usize].before = value - 1;
            state.max = value - 1;
        } else {
            return false;
        }
        let encoding = &mut self.encodings[var.index()];
        (encoding.first, encoding.last) = (state.min, state.max);
        self.set_state(var, state);
        true
    }

    pub(super) fn ladder_witnesses(&self, fact: Fact, lits: &mut Vec<Lit>) {
        let Fact { var, relation, value } = fact;
        if !self.encodings[var.index()].spans(value) {
            return;
        }
        let rung = self.rung(self.rung_at(var, value));
        let above = self.rung(rung.next).at_least;
        match (relation, rung.equal) {
            (Relation::AtLeast, _) if value <= rung.first => lits.push(rung.at_least),
            (Relation::AtLeast, _) => lits.push(above),
            (Relation::Below, _) => lits.push(!rung.at_least),
            (Relation::Equal, Some(equal)) => lits.push(equal),
            (Relation::Equal, None) => lits.extend([rung.at_least, !above]),
            (Relation::Unequal, _) if value < rung.first => {}
            (Relation::Unequal, Some(equal)) => lits.push(!equal),
            (Relation::Unequal, None) if self.trail.is_true(above) => lits.push(above),
            (Relation::Unequal, None) => lits.push(!rung.at_least),
        }
    }

    /// The literal at the foot of `rung` is true.
    ///
    /// Afterwards, as before, `state.low` is the highest rung whose literal is true, those of all below
    /// it are true too, and its least code is not ruled out. `lower` keeps the same from above.
    pub(super) fn raise(&mut self, var: Var, mut rung: u32) -> Narrowed {
        let state = self.encodings[var.index()].state;
        let Rung { first, at_least, .. } = *self.rung(rung);
        if first <= state.min {
            return Ok(());
        }
        let cause = Cause::Implied(at_least);
        if first > state.max {
            return Err(self.clash(self.rung(state.high).at_least, cause));
        }
        let mut passed = rung;
        while passed != state.low {
            passed = self.rung(passed).previous;
            let Rung { at_least, equal, .. } = *self.rung(passed);
            self.imply(at_least, cause)?;
            equal.map_or(Ok(()), |equal| self.imply(!equal, cause))?;
        }
        while let Some(equal) = self.missing(rung) {
            let Rung { at_least, next, .. } = *self.rung(rung);
            self.imply_by_note(self.rung(next).at_least, Note::Pair(at_least, !equal))?;
            rung = next;
        }
        self.settle(var, State { min: self.rung(rung).first, low: rung, ..state })
    }

    /// The literal at the foot of `rung` is false.
    pub(super) fn lower(&mut self, var: Var, mut rung: u32) -> Narrowed {
        let state = self.encodings[var.index()].state;
        let Rung { before, at_least, .. } = *self.rung(rung);
        if before >= state.max {
            return Ok(());
        }
        let cause = Cause::Implied(!at_least);
        if before < state.min {
            return Err(self.clash(!self.rung(state.low).at_least, cause));
        }
        let mut passed = rung;
        while passed != state.high {
            let Rung { at_least, equal, next, .. } = *self.rung(passed);
            self.imply(!at_least, cause)?;
            equal.map_or(Ok(()), |equal| self.imply(!equal, cause))?;
            passed = next;
        }
        while let Some(equal) = self.missing(self.rung(rung).previous) {
            let Rung { at_least, previous, .. } = *self.rung(rung);
            self.imply_by_note(!self.rung(previous).at_least, Note::Pair(!at_least, !equal))?;
            rung = previous;
        }
        self.settle(var, State { max: self.rung(rung).before, high: rung, ..state })
    }

    /// The literal of a rung's one code, if that is false.
    #[inline]
    pub(super) fn missing(&self, rung: u32) -> Option<Lit> {
        self.rung(rung).equal.filter(|&equal| self.trail.is_false(equal))
    }

    #[inline]
    fn settle(&mut self, var: Var, state: State) -> Narrowed {
        let Rung { at_least, equal, next, .. } = *self.rung(state.low);
        if let Some(equal) = equal.filter(|_| next == state.high) {
            self.imply_by_note(equal, Note::Pair(at_least, !self.rung(next).at_least))?;
        }
        self.set_state(var, state);
        Ok(())
    }

    pub(super) fn fix_rung(&mut self, var: Var, rung: u32) -> Narrowed {
        let Rung { at_least, equal, next, .. } = *self.rung(rung);
        let cause = equal.map_or(Cause::Decision, Cause::Implied);
        self.imply(at_least, cause)?;
        self.imply(!self.rung(next).at_least, cause)?;
        self.raise(var, rung)?;
        self.lower(var, next)
    }

    pub(super) fn remove_rung(&mut self, var: Var, rung: u32) -> Narrowed {
        let encoding = &self.encodings[var.index()];
        let (Rung { first, at_least, equal, next, .. }, state) = (*self.rung(rung), encoding.state);
        let Some(equal) = equal.filter(|_| state.min <= first && first <= state.max) else {
            return Ok(());
        };
        let above = self.rung(next).at_least;
        if rung == state.low {
            self.imply_by_note(above, Note::Pair(at_least, !equal))?;
            return self.raise(var, next);
        }
        if next == state.high {
            self.imply_by_note(!at_least, Note::Pair(!above, !equal))?;
            return self.lower(var, rung);
        }
        if encoding.kind == Kind::WideLadder
            || self.clear_bit(encoding.bits, encoding.offset(first))
        {
            self.changes.push((var, change::ANY));
        }
        Ok(())
    }
}
