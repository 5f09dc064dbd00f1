//! The propagator of `runs` and `matches`: it runs an automaton along the list, both ways.
//!
//! A set of states is `width` words of bits. Nearly all moves stay in a state or go to the next,
//! so a step is a shift and two masks. A choice survives if it leads from a state that the start
//! can reach to one that can reach the end. A reason is found in one more pass, which forgets
//! every removal that the dead end does not depend on, and so is minimal.

use super::nfa::Nfa;
use crate::model::{
    Domains, Event, Fact, Narrowed, Priority, Propagator, Reason, Relation, Setup, Snapshot, View,
};

struct Moves {
    /// The states that follow the one before, and those that follow themselves.
    advance: Vec<u64>,
    stay: Vec<u64>,
    /// All other moves.
    jumps: Vec<[u32; 2]>,
}

fn has(set: &[u64], state: u32) -> bool {
    set[state as usize / 64] >> (state % 64) & 1 != 0
}

fn add(set: &mut [u64], state: u32) {
    set[state as usize / 64] |= 1 << (state % 64);
}

#[inline(always)]
fn meet(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

#[inline(always)]
fn combine(set: &mut [u64], other: &[u64], with: impl Fn(u64, u64) -> u64) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word = with(*word, *other));
}

impl Moves {
    fn new(automaton: &Nfa, width: usize) -> Self {
        let mut moves = Self { advance: vec![0; width], stay: vec![0; width], jumps: Vec::new() };
        for (from, next) in (0..).zip(&automaton.next) {
            for &to in next {
                match to.wrapping_sub(from) {
                    0 => add(&mut moves.stay, to),
                    1 => add(&mut moves.advance, to),
                    _ => moves.jumps.push([from, to]),
                }
            }
        }
        moves
    }

    #[inline(always)]
    fn forward(&self, from: &[u64], to: &mut [u64]) {
        let mut carry = 0;
        for (at, &word) in from.iter().enumerate() {
            to[at] = (word << 1 | carry) & self.advance[at] | word & self.stay[at];
            carry = word >> 63;
        }
        self.jumps.iter().filter(|jump| has(from, jump[0])).for_each(|jump| add(to, jump[1]));
    }

    #[inline(always)]
    fn backward(&self, to: &[u64], from: &mut [u64]) {
        let mut carry = 0;
        for (at, &word) in to.iter().enumerate().rev() {
            let entered = word & self.advance[at];
            from[at] = entered >> 1 | carry | word & self.stay[at];
            carry = entered << 63;
        }
        self.jumps.iter().filter(|jump| has(to, jump[1])).for_each(|jump| add(from, jump[0]));
    }
}

/// One value of one item.
struct Choice {
    item: u32,
    /// Which set of `entered` it can enter.
    row: u32,
    is_left: bool,
}

pub(super) struct Scanning {
    scope: Vec<View>,
    width: usize,
    moves: Moves,
    accepting: Vec<u64>,
    entered: Vec<u64>,
    /// Those of item `i` are `choices[first[i]..first[i + 1]]`.
    choices: Vec<Choice>,
    first: Vec<usize>,
    /// For each item, the states that it could enter after the items before it, whatever it is.
    ahead: Vec<u64>,
    /// Three sets to work in.
    scratch: Vec<u64>,
    doomed: Vec<usize>,
}

impl Scanning {
    /// `rows` gives, for each item and choice, the row of `takes` that says which classes take it.
    pub(super) fn new<'a>(
        automaton: &Nfa,
        takes: &[Vec<bool>],
        rows: impl Iterator<Item = &'a [u32]>,
        scope: &[View],
        setup: &mut Setup,
    ) -> Self {
        setup.watch_all(scope, Event::Any);
        setup.priority = Priority::Medium;
        let mut variables: Vec<_> = scope.iter().filter_map(View::var).collect();
        variables.sort_unstable();
        setup.is_idempotent = variables.windows(2).all(|pair| pair[0] != pair[1]);

        let width = automaton.states().div_ceil(64);
        let mut entered = vec![0; takes.len() * width];
        for (set, takes) in entered.chunks_mut(width).zip(takes) {
            let states = (0..).zip(&automaton.class).filter(|(_, c)| takes.get(**c) == Some(&true));
            states.for_each(|(state, _)| add(set, state));
        }
        let mut accepting = vec![0; width];
        automaton.accepting.iter().for_each(|&state| add(&mut accepting, state));
        let (mut choices, mut first) = (Vec::new(), vec![0]);
        for (item, rows) in (0..).zip(rows) {
            choices.extend(rows.iter().map(|&row| Choice { item, row, is_left: true }));
            first.push(choices.len());
        }
        Self {
            scope: scope.to_vec(),
            width,
            moves: Moves::new(automaton, width),
            accepting,
            entered,
            choices,
            first,
            ahead: vec![0; scope.len() * width],
            scratch: vec![0; 3 * width],
            doomed: Vec::new(),
        }
    }

    /// Fills `ahead`, as if the choice `assumed` were made, and says whether the list can match.
    #[inline(always)]
    fn scan(&mut self, d: &impl Snapshot, assumed: Option<usize>, width: usize) -> bool {
        let states = &mut self.scratch[..width];
        states.fill(0);
        states[0] = 1;
        for (item, ahead) in self.ahead.chunks_exact_mut(width).enumerate() {
            self.moves.forward(states, ahead);
            states.fill(0);
            let own = self.first[item]..self.first[item + 1];
            for (value, choice) in self.choices[own.clone()].iter_mut().enumerate() {
                choice.is_left = match assumed {
                    Some(assumed) if own.contains(&assumed) => assumed == own.start + value,
                    _ => self.scope[item].contains(d, value as i64),
                };
                if choice.is_left {
                    let entered = &self.entered[choice.row as usize * width..][..width];
                    combine(states, entered, |a, b| a | b);
                }
            }
            combine(states, ahead, |a, b| a & b);
        }
        meet(states, &self.accepting)
    }

    /// Walks back from the end. `keep` hears of each choice, and whether it joins the states ahead
    /// to the end through the choices kept so far.
    #[inline(always)]
    fn scan_back(&mut self, width: usize, mut keep: impl FnMut(usize, &Choice, bool) -> bool) {
        let (ending, rest) = self.scratch.split_at_mut(width);
        let (kept, joining) = rest.split_at_mut(width);
        let joining = &mut joining[..width];
        ending.copy_from_slice(&self.accepting[..width]);
        for (item, ahead) in self.ahead.chunks_exact(width).enumerate().rev() {
            joining.copy_from_slice(ahead);
            combine(joining, ending, |a, b| a & b);
            kept.fill(0);
            for index in self.first[item]..self.first[item + 1] {
                let choice = &self.choices[index];
                let entered = &self.entered[choice.row as usize * width..][..width];
                if keep(index, choice, meet(joining, entered)) {
                    combine(kept, entered, |a, b| a | b);
                }
            }
            combine(kept, ending, |a, b| a & b);
            self.moves.backward(kept, ending);
        }
    }

    /// Fills `doomed` with the choices that are in no match, and says whether there is one.
    #[inline(always)]
    fn find_doomed(&mut self, d: &impl Snapshot, width: usize) -> bool {
        if !self.scan(d, None, width) {
            return false;
        }
        let mut doomed = std::mem::take(&mut self.doomed);
        doomed.clear();
        self.scan_back(width, |index, choice, joins| {
            if choice.is_left && !joins {
                doomed.push(index);
            }
            choice.is_left
        });
        self.doomed = doomed;
        true
    }

    fn item_and_value(&self, choice: usize) -> (&View, i64) {
        let item = self.choices[choice].item as usize;
        (&self.scope[item], (choice - self.first[item]) as i64)
    }

    fn explain_dead_end(&mut self, d: &impl Snapshot, assumed: Option<usize>, why: &mut Reason) {
        self.scan(d, assumed, self.width);
        let settled = assumed.map(|choice| self.choices[choice].item);
        let mut needed = Vec::new();
        self.scan_back(self.width, |index, choice, joins| {
            if Some(choice.item) == settled {
                return choice.is_left;
            }
            needed.extend(joins.then_some(index));
            !joins
        });
        for (view, value) in needed.into_iter().map(|choice| self.item_and_value(choice)) {
            why.unequal(view, value);
        }
    }
}

impl<D: Domains> Propagator<D> for Scanning {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        // With a constant width, the loops over words compile away.
        let can_match = match self.width {
            1 => self.find_doomed(d, 1),
            width => self.find_doomed(d, width),
        };
        if !can_match {
            return Err(d.fail(|d, reason| self.explain_dead_end(d, None, reason)));
        }
        let mut outcome = Ok(());
        for &choice in &self.doomed {
            let (view, value) = self.item_and_value(choice);
            view.each_fact(Relation::Unequal, value, |fact| {
                outcome = outcome.and_then(|()| d.post_lazily(fact, choice as u32));
            });
        }
        outcome
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        self.explain_dead_end(then, Some(token as usize), reason);
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let is_refuted = !self.scan(d, None, self.width);
        if is_refuted && D::EXPLAINS {
            self.explain_dead_end(d, None, reason);
        }
        is_refuted
    }
}
