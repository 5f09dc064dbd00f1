//! Backtracking on bit columns.
//!
//! Each primary item keeps its options as a set of bits. A state is two more sets, the live options
//! and the open items, and each option has a row of the same shape: what taking it removes. So a
//! move is one AND, nothing is undone, and one pass of vector population counts finds the dead
//! items, all the forced moves and the item to branch on.
//!
//! Whenever the live options fit in half the words, the columns are packed again without the dead
//! options and covered items. Nearly all nodes then run on a word or two.

mod cursor;
mod pack;
mod rows;
mod search;

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashSet;

use super::explore::{Choice, Explorer, Look, Node, Run, Step};
use super::links::Residual;
use crate::data::matrix::{Item, Matrix};
use crate::engine::Halt;
use cursor::Settled;
use pack::{Pack, Stack, ones};
use rows::Rows;

/// An item's number must fit in the low bits of its score.
const ITEM_BITS: u32 = 12;
/// The most words that the columns of one matrix may take.
const MOST_WORDS: usize = 1 << 20;

/// The measures that decide between bit columns and links.
pub struct Size {
    pub options: usize,
    pub entries: usize,
    pub primary: usize,
    /// Items, each counted once for each of its colours.
    pub kinds: usize,
}

impl Size {
    pub fn of(matrix: &Matrix) -> Self {
        let coloured = matrix.entries().iter().filter(|entry| entry.colour > 0);
        Self {
            options: matrix.option_count(),
            entries: matrix.entries().len(),
            primary: matrix.items().iter().filter(|item| item.is_primary()).count(),
            kinds: matrix.items().len() + coloured.collect::<FxHashSet<_>>().len(),
        }
    }

    pub fn fits_bits(&self) -> bool {
        let width = (self.options + self.primary).div_ceil(64);
        self.primary <= 1 << ITEM_BITS && (self.primary + self.kinds) * width <= MOST_WORDS
    }

    /// A pass over the columns costs items times options. A move on links costs the length of an
    /// option, squared, times that of a column.
    pub fn suits_bits(&self) -> bool {
        let length = self.entries.div_ceil(self.options.max(1)).min(1 << ITEM_BITS);
        self.fits_bits() && self.primary.pow(2) <= 8000 * length.pow(3)
    }
}

pub struct Bits {
    level: Level,
    /// Whether any item has a multiplicity.
    counted: bool,
    /// The whole matrix first, then ever smaller parts of it.
    packs: Vec<(Pack, Stack)>,
    rows: Rows,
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
    pub fn new(matrix: &Matrix, weights: &[f32], level: Level) -> Self {
        let items: Vec<u32> =
            (0..matrix.items().len() as u32).filter(|&i| matrix.item(i).is_primary()).collect();
        let (pack, root) = Pack::whole(matrix, &items, weights);
        let depth = (pack.words * pack.groups()).max(1).ilog2() as usize + 3;
        let rows = Rows::new(matrix, &items, &pack, depth);
        let mut packs = vec![(pack, root.clone())];
        packs.resize_with(depth, Default::default);
        let counted = items.iter().any(|&item| matrix.item(item) != Item::ONCE);
        Self {
            level,
            counted,
            packs,
            rows,
            root,
            items,
            chosen: Vec::new(),
            is_dead: false,
            spent: 0,
        }
    }

    /// For one search, whose solutions are those of the matrix that `rest` came from.
    pub fn within(rest: &Residual, level: Level) -> Self {
        let mut bits = Self::new(&rest.matrix, &[], level);
        bits.packs[0].0.options.clone_from(&rest.options);
        bits.chosen.clone_from(&rest.taken);
        bits
    }

    fn choice(&self, lane: Option<usize>) -> Choice {
        let (pack, stack) = &self.packs[0];
        let held = |word| stack.states[word] & lane.map_or(!0, |lane| pack.column(lane, word));
        let options = ones((0..pack.words).map(held)).map(|option| option as u32).collect();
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
    fn restart(&mut self) {
        let stack = &mut self.packs[0].1;
        stack.states.clone_from(&self.root.states);
        stack.needs.clone_from(&self.root.needs);
        self.chosen.clear();
        self.is_dead = false;
    }

    fn step(&mut self, step: &Step) {
        let live = &mut self.packs[0].1.states;
        match *step {
            Step::Take(option) if live[option as usize / 64] >> (option % 64) & 1 == 1 => {
                dispatch!(self.level, simd => search::take_at_top(simd, self, option as usize));
            }
            Step::Take(_) => self.is_dead = true,
            Step::Skip(ref options) => {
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
        let packed_pass_work = pack.packed_pass_work(&stack.states);
        let before = self.chosen.len();
        let (settled, passes) = dispatch!(self.level, simd => search::settle_at_top(simd, self));
        let moves = (self.chosen.len() - before) as u64;
        let node = match settled {
            Settled::Dead => Node::Dead,
            Settled::Solved => Node::Solved,
            Settled::Optional => Node::Fork(self.choice(None)),
            Settled::Fork(lane) => Node::Fork(self.choice(Some(lane))),
        };
        Look { node, moves, work: passes * packed_pass_work + (moves + 1) * pack::MOVE_WORK }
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
