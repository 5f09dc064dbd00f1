//! Backtracking on dancing links.
//!
//! A node picks the primary item with the fewest branches. Branch `k` takes the item's `k`-th option
//! and rules out the earlier ones. An item that has been covered often enough has one last branch,
//! which takes no more of its options.
//!
//! Once a subtree that would suit a quicker search has cost as much as building that, the rest of it is
//! handed over.

use fearless_simd::Level;

use super::{Links, Mark};
use crate::data::matrix::{Item, Matrix};
use crate::engine::Halt;
use crate::engine::cover::explore::{Choice, Decision, Explorer, Look, Node, Run};
use crate::engine::cover::shape::{Search, Shape, explorer};

/// No more items than this are compared, so that a node's cost does not grow with the matrix.
const MOST_COMPARED: usize = 2048;
/// The work of handing over, for each entry.
const HAND_OVER_WORK: u64 = 40;

/// A node of the search, part of the way through its branches.
struct Fork {
    item: u32,
    untried: u32,
    /// The state before the latest branch took its option.
    mark: Mark,
    /// The run's work when the node was reached.
    work: u64,
}

pub(crate) struct Dance<'a> {
    pub links: Links<'a>,
    root: Mark,
    is_dead: bool,
    has_multiplicities: bool,
    /// The vector level for the searches to hand over to, if any.
    hand_over: Option<Level>,
}

impl Links<'_> {
    /// The open item with the fewest branches, and their number; `None` at a solution.
    pub(super) fn best_item(&mut self) -> Option<(u32, u32)> {
        let branches = |item: u32| self.columns[item as usize].branches();
        while let Some(&item) = self.urgent.get(self.handled) {
            if self.columns[item as usize].is_open && branches(item) <= 1 {
                return Some((item, branches(item)));
            }
            self.handled += 1;
        }
        let (mut best, mut compared) = (None, 0);
        for item in self.open_items().take(MOST_COMPARED) {
            compared += 1;
            if best.is_none_or(|(_, fewest)| branches(item) < fewest) {
                best = Some((item, branches(item)));
                if branches(item) <= 2 {
                    break;
                }
            }
        }
        self.work += 2 * compared;
        best
    }

    /// Takes the item's first option, or closes it if it has none. Returns the state in between,
    /// with that option ruled out.
    pub(super) fn enter(&mut self, item: u32) -> Mark {
        let first = self.options_of(item).next();
        first.inspect(|&option| self.hide(option));
        let mark = self.mark();
        match first {
            Some(option) => self.choose(option),
            None => self.close(item),
        }
        mark
    }
}

impl<'a> Dance<'a> {
    pub(crate) fn new(matrix: &'a Matrix, hand_over: Option<Level>) -> Self {
        let links = Links::new(matrix);
        let has_multiplicities =
            matrix.items().iter().any(|&item| item.is_primary() && item != Item::ONCE);
        Self { root: links.mark(), links, is_dead: false, has_multiplicities, hand_over }
    }

    /// Whether taking a live option leads, by forced moves, to a dead end.
    pub(crate) fn is_dead_end(&mut self, option: u32) -> bool {
        let mark = self.links.mark();
        self.links.take(option);
        let is_dead = matches!(self.look().node, Node::Dead);
        self.links.undo(mark);
        is_dead
    }

    /// Finishes the current node on a quicker search, if one suits it and costs less than `work` to build.
    /// Returns that cost.
    fn handed_over(&mut self, work: u64, run: &mut Run) -> Result<Option<u64>, Halt> {
        let Links { matrix, live_options: options, open_items: primary, .. } = self.links;
        let entries = options * matrix.entries().len() / matrix.option_count().max(1);
        let cost = HAND_OVER_WORK * (entries as u64 + 100);
        let Some(level) = self.hand_over.filter(|_| cost < work) else { return Ok(None) };
        // A guess, which is checked once the matrix is built.
        let (kinds, longest) = (matrix.items().len().min(entries), 2 * entries / primary.max(1));
        let guess = Shape {
            options,
            entries,
            primary,
            kinds,
            longest,
            clashes: 0,
            has_multiplicities: self.has_multiplicities,
        };
        if guess.search() == Search::Links {
            return Ok(None);
        }
        let rest = self.links.residual();
        if Shape::of(&rest.matrix).search() == Search::Links {
            self.hand_over = None;
            return Ok(None);
        }
        let mut solution = Vec::new();
        run.delegate(&mut *explorer(&rest.matrix, &[], Some(level)), |chosen, visit| {
            solution.clear();
            solution.extend(rest.whole_solution(chosen));
            visit(&solution)
        })?;
        Ok(Some(cost))
    }
}

impl Explorer for Dance<'_> {
    fn name(&self) -> &'static str {
        if self.hand_over.is_some() { "dancing links, handing over" } else { "dancing links" }
    }

    fn restart(&mut self) {
        self.links.undo(self.root);
        self.is_dead = false;
    }

    fn step(&mut self, step: &Decision) {
        match step {
            Decision::Take(option) if self.links.is_live(*option) => self.links.take(*option),
            Decision::Take(_) => self.is_dead = true,
            Decision::Skip(options) => {
                for &option in options.iter() {
                    if self.links.is_live(option) {
                        self.links.hide(option);
                    }
                }
            }
        }
    }

    fn look(&mut self) -> Look {
        let (before, mut moves) = (self.links.work, 0);
        let node = loop {
            match self.links.best_item() {
                _ if self.is_dead => break Node::Dead,
                None => break Node::Solved,
                Some((_, 0)) => break Node::Dead,
                Some((item, 1)) => drop(self.links.enter(item)),
                Some((item, _)) => {
                    let column = self.links.columns[item as usize];
                    break Node::Fork(Choice {
                        item: Some(item),
                        options: self.links.options_of(item).collect(),
                        need: column.need(),
                        is_exclusive: column.need() == 1 && column.most == column.covers + 1,
                    });
                }
            }
            moves += 1;
        };
        // The move that led here cost about as much as a forced one.
        let work = self.links.work - before;
        Look { node, moves, work: work + work.checked_div(moves).unwrap_or(0).max(200) }
    }

    fn spent(&self) -> u64 {
        self.links.work
    }

    fn search(&mut self, run: &mut Run) -> Result<(), Halt> {
        if self.is_dead {
            return Ok(());
        }
        let (level, mut forks) = (self.hand_over, Vec::new());
        let (start, mut counted, mut paid) = (run.work, self.links.work, 0);
        let mut walk = || loop {
            run.spend(1, self.links.work - counted)?;
            counted = self.links.work;
            match self.links.best_item() {
                Some((_, 0)) => run.meter.failures += 1,
                Some((item, untried)) => {
                    forks.push(Fork { item, untried, mark: self.links.mark(), work: run.work });
                }
                None => run.report(&self.links.chosen)?,
            }
            loop {
                while forks.pop_if(|fork| fork.untried == 0).is_some() {}
                let Some(fork) = forks.last_mut() else { return Ok(()) };
                self.links.undo(fork.mark);
                // Hand-overs together may cost no more than the search has.
                let affordable = (run.work - fork.work).min(run.work - start - paid);
                if let Some(cost) = self.handed_over(affordable, run)? {
                    (fork.untried, paid) = (0, paid + cost);
                } else {
                    (fork.untried, fork.mark) = (fork.untried - 1, self.links.enter(fork.item));
                    break;
                }
            }
        };
        let outcome = walk();
        self.hand_over = level;
        outcome
    }
}
