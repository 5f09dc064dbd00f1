//! Glushkov's automaton for a pattern: a state for each value that the pattern spells out.
//!
//! It is not deterministic, so it is never larger than the pattern with its repeats unrolled.
//! State 0 is the start, and every move into a state reads a value of that state's class.

use super::pattern::Pattern;
use crate::base::limits;

#[derive(Debug)]
pub(super) struct Nfa {
    /// The class of each state. That of the start counts only if a move leads back to it.
    pub class: Vec<usize>,
    /// The states that may follow each.
    pub next: Vec<Vec<u32>>,
    pub accepting: Vec<u32>,
    size: usize,
}

/// The states in which a part of the pattern may begin and end.
struct Part {
    first: Vec<u32>,
    last: Vec<u32>,
    may_be_empty: bool,
}

impl Part {
    const EMPTY: Part = Part { first: Vec::new(), last: Vec::new(), may_be_empty: true };
}

impl Nfa {
    pub(super) fn new(pattern: &Pattern) -> Result<Self, String> {
        let mut automaton =
            Self { class: vec![0], next: vec![Vec::new()], accepting: Vec::new(), size: 0 };
        let start = Part { first: Vec::new(), last: vec![0], may_be_empty: false };
        let body = automaton.part(pattern)?;
        automaton.accepting = automaton.joined(start, body)?.last;
        for next in &mut automaton.next {
            next.sort_unstable();
            next.dedup();
        }
        Ok(automaton)
    }

    /// The automaton of `0* 1{a} 0+ 1{b} ... 0*`, whose classes are 0 and 1.
    pub(super) fn of_runs(lengths: &[usize]) -> Self {
        let run = |&length: &usize| std::iter::repeat_n(1, length).chain([0]);
        let class: Vec<usize> = [0].into_iter().chain(lengths.iter().flat_map(run)).collect();
        let last = class.len() as u32 - 1;
        let moves =
            |(state, &class): (u32, &usize)| (state + class as u32..=last.min(state + 1)).collect();
        let next = (0..).zip(&class).map(moves).collect();
        Self { class, next, accepting: vec![last.saturating_sub(1), last], size: 0 }
    }

    pub(super) fn states(&self) -> usize {
        self.next.len()
    }

    fn grow(&mut self, steps: usize) -> Result<(), String> {
        self.size = self.size.saturating_add(steps);
        limits::PATTERN_SIZE.check(self.size)
    }

    fn link(&mut self, from: &[u32], to: &[u32]) -> Result<(), String> {
        self.grow(from.len() * to.len())?;
        from.iter().for_each(|&state| self.next[state as usize].extend(to));
        Ok(())
    }

    fn joined(&mut self, mut a: Part, mut b: Part) -> Result<Part, String> {
        self.link(&a.last, &b.first)?;
        if a.may_be_empty {
            a.first.extend(&b.first);
        }
        if b.may_be_empty {
            if b.last.len() < a.last.len() {
                std::mem::swap(&mut a.last, &mut b.last);
            }
            b.last.extend(&a.last);
        }
        Ok(Part { first: a.first, last: b.last, may_be_empty: a.may_be_empty && b.may_be_empty })
    }

    fn part(&mut self, pattern: &Pattern) -> Result<Part, String> {
        self.grow(1)?;
        match pattern {
            Pattern::One(class) => {
                let state = self.states() as u32;
                self.class.push(*class);
                self.next.push(Vec::new());
                Ok(Part { first: vec![state], last: vec![state], may_be_empty: false })
            }
            Pattern::Sequence(parts) => parts.iter().try_fold(Part::EMPTY, |before, part| {
                let part = self.part(part)?;
                self.joined(before, part)
            }),
            Pattern::Choice(options) => {
                let mut whole = Part { may_be_empty: false, ..Part::EMPTY };
                for option in options {
                    let option = self.part(option)?;
                    whole.first.extend(option.first);
                    whole.last.extend(option.last);
                    whole.may_be_empty |= option.may_be_empty;
                }
                Ok(whole)
            }
            Pattern::Repeat { body, least, most } => self.repeated(body, *least, *most),
        }
    }

    /// Joins from the end, so that `x{1,3}` is `x (x x?)?`, whose moves are linear in number.
    fn repeated(
        &mut self,
        body: &Pattern,
        least: usize,
        most: Option<usize>,
    ) -> Result<Part, String> {
        let copies = most.unwrap_or(least.max(1));
        let mut parts = Vec::new();
        for _ in 0..copies {
            parts.push(self.part(body)?);
        }
        let mut rest = Part::EMPTY;
        for (copy, part) in parts.into_iter().enumerate().rev() {
            if most.is_none() && copy + 1 == copies {
                self.link(&part.last, &part.first)?;
            }
            rest = self.joined(part, rest)?;
            rest.may_be_empty |= copy >= least;
        }
        Ok(rest)
    }
}
