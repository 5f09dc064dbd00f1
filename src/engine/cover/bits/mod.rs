//! Backtracking on bit columns.
//!
//! Each primary item keeps its options as a set of bits. A state is two more sets, the live options
//! and the open items, and each option has a row of the same shape: what taking it removes. So a
//! move is one AND, nothing is undone, and one pass of vector population counts finds the dead
//! items, all the forced moves and the item to branch on.
//!
//! Whenever the live options fit in about a third of the words, the columns are packed again without the dead
//! options and covered items. Nearly all nodes then run on a word or two.

mod cursor;
mod pack;
mod rows;
mod search;

use fearless_simd::{Level, dispatch};

use super::explore::{Choice, Decision, Explorer, Look, Node, Run, Snapshot};
use super::memo::Memo;
use super::set::{contains, ones};
use crate::data::matrix::{Item, Matrix};
use crate::engine::Halt;
use cursor::Settled;
use pack::{Pack, Stack};
use rows::Rows;

/// An item's number must fit in the low bits of its score.
const ITEM_BITS: u32 = 12;
pub(super) const MOST_ITEMS: usize = 1 << ITEM_BITS;

pub(super) struct Bits {
    level: Level,
    /// Whether any item has a multiplicity.
    counted: bool,
    /// The whole matrix first, then ever smaller parts of it.
    packs: Vec<(Pack, Stack)>,
    rows: Rows,
    memo: Memo,
    root: Stack,
    /// The matrix's number for each of the first pack's items.
    items: Vec<u32>,
    chosen: Vec<u32>,
    is_dead: bool,
    spent: u64,
}

impl Bits {
    /// Branches on the item whose number of branches, times its weight, is least.
    /// Without `weights` they are all 1.
    pub(super) fn new(matrix: &Matrix, weights: &[f32], level: Level) -> Self {
        let items: Vec<u32> =
            (0..matrix.items().len() as u32).filter(|&i| matrix.item(i).is_primary()).collect();
        let (pack, root) = Pack::whole(matrix, &items, weights);
        let depth = (pack.words * pack.groups()).max(1).ilog2() as usize + 2;
        let rows = Rows::new(matrix, &items, &pack, depth);
        let mut packs = vec![(pack, root.clone())];
        packs.resize_with(depth, Default::default);
        let counted = items.iter().any(|&item| matrix.item(item) != Item::ONCE);
        Self {
            level,
            counted,
            packs,
            rows,
            memo: Memo::default(),
            root,
            items,
            chosen: Vec::new(),
            is_dead: false,
            spent: 0,
        }
    }

    fn choice(&self, lane: Option<usize>) -> Choice {
        let (pack, stack) = &self.packs[0];
        let held = |word| stack.states[word] & lane.map_or(!0, |lane| pack.column(lane, word));
        let options =
            ones(&Vec::from_iter((0..pack.words).map(held))).map(|option| option as u32).collect();
        let (need, floor) = lane.map_or((0, 0), |lane| (stack.need(lane), pack.floor(lane)));
        Choice {
            item: lane.map(|lane| self.items[lane]),
            options,
            need: need as u32,
            is_exclusive: (need, floor) == (1, 0),
        }
    }
}

impl Explorer for Bits {
    fn name(&self) -> &'static str {
        "bit columns"
    }

    fn restart(&mut self) {
        let stack = &mut self.packs[0].1;
        stack.states.clone_from(&self.root.states);
        stack.needs.clone_from(&self.root.needs);
        self.chosen.clear();
        self.is_dead = false;
    }

    fn step(&mut self, step: &Decision) {
        let live = &mut self.packs[0].1.states;
        match *step {
            Decision::Take(option) if contains(live, option as usize) => {
                dispatch!(self.level, simd => search::take_at_top(simd, self, option as usize));
            }
            Decision::Take(_) => self.is_dead = true,
            Decision::Skip(ref options) => {
                options.iter().for_each(|&o| live[o as usize / 64] &= !(1 << (o % 64)));
                self.spent += options.len() as u64;
            }
        }
    }

    fn look(&mut self) -> Look {
        if self.is_dead {
            return Look { node: Node::Dead, moves: 0, work: 0 };
        }
        let (pack, stack) = &self.packs[0];
        let (pass_work, move_work) = pack.packed_work(&stack.states);
        let before = self.chosen.len();
        let (settled, passes) = dispatch!(self.level, simd => search::settle_at_top(simd, self));
        let moves = (self.chosen.len() - before) as u64;
        let node = match settled {
            Settled::Dead => Node::Dead,
            Settled::Solved => Node::Solved,
            Settled::Optional => Node::Fork(self.choice(None)),
            Settled::Fork(lane) => Node::Fork(self.choice(Some(lane))),
        };
        let (pack, stack) = &self.packs[0];
        let packing =
            if matches!(node, Node::Fork(_)) { pack.packing_work(&stack.states) } else { 0 };
        let work = passes * pass_work + (moves + 1) * move_work;
        Look { node, moves, work: packing + if self.counted { work * 4 / 3 } else { work } }
    }

    fn snapshot(&self) -> Option<Snapshot> {
        let stack = &self.packs[0].1;
        let counters = stack
            .needs
            .as_flattened()
            .iter()
            .filter(|_| self.counted)
            .flat_map(|need| need.to_ne_bytes())
            .collect();
        Some(Snapshot { sets: stack.states.clone(), counters })
    }

    fn restore(&mut self, Snapshot { sets, counters }: &Snapshot) {
        let stack = &mut self.packs[0].1;
        stack.states.clone_from(sets);
        for (need, bytes) in stack.needs.as_flattened_mut().iter_mut().zip(counters.as_chunks().0) {
            *need = i32::from_ne_bytes(*bytes);
        }
        self.chosen.clear();
        self.is_dead = false;
        self.spent += 100;
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn search(&mut self, run: &mut Run) -> Result<(), Halt> {
        run.spend(1, 0)?;
        if self.is_dead {
            return Ok(());
        }
        dispatch!(self.level, simd => search::search(simd, self, run))
    }
}
