//! The order encoding: a variable's codes cut into runs, with a literal at the foot of each.
//!
//! A segment covers the codes from its `first` to the next segment's `before`, with no hole among them.
//! The lowest segment's literal is always true. Above the highest is an empty one, always false.

use std::collections::BTreeMap;

use super::{Cached, Cause, Kind, LearnStore, Lit, Meaning, Note, change};
use crate::model::{Fact, FlatVariable, Narrowed, Relation, Var};

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub first: i64,
    /// The greatest code below it.
    pub before: i64,
    pub at_least: Lit,
    /// Only a segment of one code can have this.
    pub equal: Option<Lit>,
    pub previous: u32,
    pub next: u32,
}

impl LearnStore {
    pub(super) fn add_order_encoding(
        &mut self,
        var: Var,
        variable: &FlatVariable,
        all_segments: bool,
        all_equals: bool,
    ) {
        let &FlatVariable { min, max, ref holes, .. } = variable;
        let (low, high) = (self.segments.len() as u32, self.segments.len() as u32 + 1);
        let foot = Segment {
            first: min,
            before: min,
            at_least: Lit::TRUE,
            equal: None,
            previous: low,
            next: high,
        };
        self.segments
            .extend([foot, Segment { first: max, before: max, at_least: Lit::FALSE, ..foot }]);
        let encoding = &mut self.encodings[var.index()];
        encoding.state = Cached { min, max, low, high };
        if encoding.kind == Kind::NarrowOrder {
            encoding.table = self.code_segments.len() as u32;
            self.code_segments.resize(self.code_segments.len() + encoding.offset(max) + 1, low);
        } else {
            encoding.table = self.wide_segments.len() as u32;
            self.wide_segments.push(BTreeMap::from([(min, low)]));
        }
        // From the top down, each split has only its own codes to point at the new segment.
        for run in holes.chunk_by(|a, b| a + 1 == *b).rev() {
            let (before, first) = (run[0] - 1, run[run.len() - 1] + 1);
            if all_segments {
                self.split_down_to(var, low, first);
            }
            self.split(var, low, before, first);
        }
        if all_segments {
            self.split_down_to(var, low, min);
        }
        let mut segment = low;
        while all_equals && segment != high {
            self.equal_lit(var, segment);
            segment = self.segment(segment).next;
        }
    }

    fn split_down_to(&mut self, var: Var, segment: u32, floor: i64) {
        for before in (floor..self.last_of(segment)).rev() {
            self.split(var, segment, before, before + 1);
        }
    }

    #[inline]
    pub(super) fn segment(&self, segment: u32) -> &Segment {
        &self.segments[segment as usize]
    }

    #[inline]
    fn last_of(&self, segment: u32) -> i64 {
        self.segment(self.segment(segment).next).before
    }

    /// The segment that a code is on, or just below. The code must be within the root's bounds.
    #[inline]
    pub(super) fn segment_at(&self, var: Var, code: i64) -> u32 {
        let encoding = &self.encodings[var.index()];
        if encoding.kind == Kind::NarrowOrder {
            return self.code_segments[encoding.table as usize + encoding.offset(code)];
        }
        let below = self.wide_segments[encoding.table as usize].range(..=code).next_back();
        *below.expect("the lowest segment covers the lowest code").1
    }

    /// Ends a segment at `before`, and returns a new one for its codes from `first` on.
    fn split(&mut self, var: Var, segment: u32, before: i64, first: i64) -> u32 {
        let (new, next, last) =
            (self.segments.len() as u32, self.segment(segment).next, self.last_of(segment));
        let at_least = self.add_meaning(Meaning::AtLeast(var, new), true);
        self.segments.push(Segment {
            first,
            before,
            at_least,
            equal: None,
            previous: segment,
            next,
        });
        self.segments[segment as usize].next = new;
        self.segments[next as usize].previous = new;
        let encoding = &self.encodings[var.index()];
        if encoding.kind == Kind::NarrowOrder {
            let table = &mut self.code_segments[encoding.table as usize..];
            table[encoding.offset(before) + 1..=encoding.offset(last)].fill(new);
        } else {
            self.wide_segments[encoding.table as usize].insert(before + 1, new);
        }
        new
    }

    /// The literal of a segment of one code. At either end of the order encoding, a bound says the
    /// same.
    fn equal_lit(&mut self, var: Var, segment: u32) -> Lit {
        let Segment { at_least, equal, next, .. } = *self.segment(segment);
        let lit = equal.unwrap_or_else(|| match (at_least, self.segment(next).at_least) {
            (Lit::TRUE, above) => !above,
            (_, Lit::FALSE) => at_least,
            _ => self.add_meaning(Meaning::Equal(var, segment), true),
        });
        self.segments[segment as usize].equal = Some(lit);
        lit
    }

    /// The literal of an open fact. A new one is open too, at this level and at all before it.
    pub(super) fn order_lit(&mut self, fact: Fact) -> Lit {
        let Fact { var, relation, value } = fact;
        let mut segment = self.segment_at(var, value);
        if value > self.segment(segment).first {
            segment = self.split(var, segment, value - 1, value);
        }
        let lit = match relation {
            Relation::AtLeast | Relation::Below => self.segment(segment).at_least,
            Relation::Equal | Relation::Unequal => {
                if value < self.last_of(segment) {
                    self.split(var, segment, value, value + 1);
                }
                self.equal_lit(var, segment)
            }
        };
        if matches!(relation, Relation::Equal | Relation::AtLeast) { lit } else { !lit }
    }

    /// At the root, moves a wide order encoding's bound along its segment, which spends no literal
    /// on it. Says whether the open fact was such a bound.
    pub(super) fn slide(&mut self, fact: Fact) -> bool {
        let Fact { var, relation, value } = fact;
        let mut state = self.encodings[var.index()].state;
        let top = self.segment(state.high).previous;
        if relation == Relation::AtLeast && value < self.last_of(state.low) {
            self.segments[state.low as usize].first = value;
            state.min = value;
        } else if relation == Relation::Below && value - 1 > self.segment(top).first {
            self.segments[state.high as usize].before = value - 1;
            state.max = value - 1;
        } else {
            return false;
        }
        let encoding = &mut self.encodings[var.index()];
        (encoding.first, encoding.last) = (state.min, state.max);
        self.set_state(var, state);
        true
    }

    pub(super) fn order_witnesses(&self, fact: Fact, lits: &mut Vec<Lit>) {
        let Fact { var, relation, value } = fact;
        if !self.encodings[var.index()].spans(value) {
            return;
        }
        let segment = self.segment(self.segment_at(var, value));
        let above = self.segment(segment.next).at_least;
        match (relation, segment.equal) {
            (Relation::AtLeast, _) if value <= segment.first => lits.push(segment.at_least),
            (Relation::AtLeast, _) => lits.push(above),
            (Relation::Below, _) => lits.push(!segment.at_least),
            (Relation::Equal, Some(equal)) => lits.push(equal),
            (Relation::Equal, None) => lits.extend([segment.at_least, !above]),
            (Relation::Unequal, _) if value < segment.first => {}
            (Relation::Unequal, Some(equal)) => lits.push(!equal),
            (Relation::Unequal, None) if self.trail.is_true(above) => lits.push(above),
            (Relation::Unequal, None) => lits.push(!segment.at_least),
        }
    }

    /// The literal at the foot of `segment` is true.
    ///
    /// Afterwards, as before, `state.low` is the highest segment whose literal is true, those of
    /// all below it are true too, and its least code is not ruled out. `lower` keeps the same from
    /// above.
    pub(super) fn raise(&mut self, var: Var, mut segment: u32) -> Narrowed {
        let state = self.encodings[var.index()].state;
        let Segment { first, at_least, .. } = *self.segment(segment);
        if first <= state.min {
            return Ok(());
        }
        let cause = Cause::Implied(at_least);
        if first > state.max {
            return Err(self.clash(self.segment(state.high).at_least, cause));
        }
        let mut passed = segment;
        while passed != state.low {
            passed = self.segment(passed).previous;
            let Segment { at_least, equal, .. } = *self.segment(passed);
            self.imply(at_least, cause)?;
            equal.map_or(Ok(()), |equal| self.imply(!equal, cause))?;
        }
        while let Some(equal) = self.missing(segment) {
            let Segment { at_least, next, .. } = *self.segment(segment);
            self.imply_by_note(self.segment(next).at_least, Note::Pair(at_least, !equal))?;
            segment = next;
        }
        self.settle(var, Cached { min: self.segment(segment).first, low: segment, ..state })
    }

    /// The literal at the foot of `segment` is false.
    pub(super) fn lower(&mut self, var: Var, mut segment: u32) -> Narrowed {
        let state = self.encodings[var.index()].state;
        let Segment { before, at_least, .. } = *self.segment(segment);
        if before >= state.max {
            return Ok(());
        }
        let cause = Cause::Implied(!at_least);
        if before < state.min {
            return Err(self.clash(!self.segment(state.low).at_least, cause));
        }
        let mut passed = segment;
        while passed != state.high {
            let Segment { at_least, equal, next, .. } = *self.segment(passed);
            self.imply(!at_least, cause)?;
            equal.map_or(Ok(()), |equal| self.imply(!equal, cause))?;
            passed = next;
        }
        while let Some(equal) = self.missing(self.segment(segment).previous) {
            let Segment { at_least, previous, .. } = *self.segment(segment);
            self.imply_by_note(!self.segment(previous).at_least, Note::Pair(!at_least, !equal))?;
            segment = previous;
        }
        self.settle(var, Cached { max: self.segment(segment).before, high: segment, ..state })
    }

    /// The literal of a segment's one code, if that is false.
    #[inline]
    pub(super) fn missing(&self, segment: u32) -> Option<Lit> {
        self.segment(segment).equal.filter(|&equal| self.trail.is_false(equal))
    }

    #[inline]
    fn settle(&mut self, var: Var, state: Cached) -> Narrowed {
        let Segment { at_least, equal, next, .. } = *self.segment(state.low);
        if let Some(equal) = equal.filter(|_| next == state.high) {
            self.imply_by_note(equal, Note::Pair(at_least, !self.segment(next).at_least))?;
        }
        self.set_state(var, state);
        Ok(())
    }

    pub(super) fn fix_segment(&mut self, var: Var, segment: u32) -> Narrowed {
        let Segment { at_least, equal, next, .. } = *self.segment(segment);
        let cause = equal.map_or(Cause::Decision, Cause::Implied);
        self.imply(at_least, cause)?;
        self.imply(!self.segment(next).at_least, cause)?;
        self.raise(var, segment)?;
        self.lower(var, next)
    }

    pub(super) fn remove_segment(&mut self, var: Var, segment: u32) -> Narrowed {
        let encoding = &self.encodings[var.index()];
        let (Segment { first, at_least, equal, next, .. }, state) =
            (*self.segment(segment), encoding.state);
        let Some(equal) = equal.filter(|_| state.min <= first && first <= state.max) else {
            return Ok(());
        };
        let above = self.segment(next).at_least;
        if segment == state.low {
            self.imply_by_note(above, Note::Pair(at_least, !equal))?;
            return self.raise(var, next);
        }
        if next == state.high {
            self.imply_by_note(!at_least, Note::Pair(!above, !equal))?;
            return self.lower(var, segment);
        }
        if encoding.kind == Kind::WideOrder || self.clear_bit(encoding.bits, encoding.offset(first))
        {
            self.changes.push((var, change::ANY));
        }
        Ok(())
    }
}
