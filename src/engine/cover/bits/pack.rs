//! The bit columns of a matrix, or of the part of one that is still live.

use fearless_simd::Simd;

use crate::data::matrix::Matrix;
use crate::engine::cover::set::{count, fill, ones, ones_of};

/// Items are handled this many at a time, at every vector width.
pub(super) const LANES: usize = 16;

/// The same word of the columns of one group of items.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub [u64; LANES]);

#[derive(Default)]
pub(super) struct Pack {
    /// The words of a set of options, and of a set of items.
    pub words: usize,
    pub item_words: usize,
    /// Each group's `words` blocks, one group after another.
    pub columns: Vec<Block>,
    pub weights: Vec<[f32; LANES]>,
    /// Each item's need once it can take no more options.
    pub floors: Vec<[i32; LANES]>,
    /// Each option's number in the matrix.
    pub options: Vec<u32>,
    lanes_above: Vec<usize>,
}

/// A node of the search, part of the way through its branches.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    /// The item whose options are tried, or `None` to try every live option.
    pub lane: Option<usize>,
    pub untried: u32,
    /// No option to try lies before this word.
    pub word: usize,
    /// How many options had been chosen.
    pub chosen: usize,
    /// Whether the memo waits for its count.
    pub is_noted: bool,
}

/// The states from the top of a pack down to the current node.
#[derive(Clone, Default)]
pub(super) struct Stack {
    /// For each depth, the live options and then the items that are not yet full.
    pub states: Vec<u64>,
    /// For each depth, how many more covers each item must have. Only multiplicities need it.
    pub needs: Vec<[i32; LANES]>,
    pub forks: Vec<Fork>,
    /// For each group, the items with just one branch.
    pub forced: Vec<u16>,
}

impl Stack {
    pub(super) fn need(&self, lane: usize) -> i32 {
        self.needs.as_flattened()[lane]
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(avx2: Avx2, bits: u64, mask: u64) -> u64 {
        core::arch::x86_64::_pext_u64(bits, mask)
    }
);

/// The bits under the mask, moved together.
#[inline(always)]
pub(super) fn extract<S: Simd>(simd: S, bits: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return pext(avx2, bits, mask);
    }
    let _ = simd;
    ones_of(bits & mask).fold(0, |all, place| all | 1 << (mask & ((1 << place) - 1)).count_ones())
}

/// In a large pack most rows are used just once, and so have to be worked out.
pub(super) fn move_work(words: usize) -> u64 {
    (12 + 6 * words) as u64
}

fn pass_work(words: usize, groups: usize) -> u64 {
    (10 + groups * (3 + 3 * words)) as u64
}

impl Pack {
    /// The columns of these primary items, and the state at the root.
    pub(super) fn whole(matrix: &Matrix, items: &[u32], weights: &[f32]) -> (Self, Stack) {
        let (mut pack, mut stack) = (Self::default(), Stack::default());
        pack.reshape(matrix.option_count(), items.len(), &mut stack);
        pack.options.extend(0..matrix.option_count() as u32);
        let mut lanes = vec![None; matrix.items().len()];
        // No bound matters beyond the number of options.
        let cut = |bound: u32| bound.min(matrix.option_count() as u32 + 1) as i32;
        for (lane, &item) in items.iter().enumerate() {
            let (least, most) = matrix.item(item).bounds();
            lanes[item as usize] = Some(lane);
            pack.weights.as_flattened_mut()[lane] = weights.get(item as usize).map_or(1.0, |w| *w);
            pack.floors.as_flattened_mut()[lane] = cut(least) - cut(most);
            stack.needs.as_flattened_mut()[lane] = cut(least);
        }
        stack.states[..pack.words].fill(0);
        for option in matrix.usable_options() {
            let (word, bit) = (option / 64, 1 << (option % 64));
            stack.states[word] |= bit;
            for lane in matrix.option(option).iter().filter_map(|entry| lanes[entry.item as usize])
            {
                pack.columns[lane / LANES * pack.words + word].0[lane % LANES] |= bit;
            }
        }
        (pack, stack)
    }

    /// Makes empty columns, and a state in which everything is live.
    #[inline(always)]
    fn reshape(&mut self, options: usize, items: usize, stack: &mut Stack) {
        let groups = items.div_ceil(LANES);
        (self.words, self.item_words) = (options.div_ceil(64).max(1), items.div_ceil(64).max(1));
        self.columns.clear();
        self.columns.resize(groups * self.words, Block::default());
        self.weights.resize(groups, [1.0; LANES]);
        self.floors.resize(groups, [0; LANES]);
        self.options.clear();
        stack.forced.resize(groups, 0);
        stack.needs.clear();
        stack.needs.resize(groups, [0; LANES]);
        if stack.states.len() < self.width() {
            stack.states.resize(self.width(), 0);
        }
        let (live, open) = stack.states[..self.width()].split_at_mut(self.words);
        fill(live, options);
        fill(open, items);
    }

    /// Becomes the part of `above` that is live in `state`.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(
        &mut self,
        simd: S,
        above: &Pack,
        state: &[u64],
        needs: &[[i32; LANES]],
        stack: &mut Stack,
    ) {
        let (live, open) = state.split_at(above.words);
        self.reshape(count(live), count(open), stack);
        self.lanes_above.clear();
        for (lane, old) in ones(open).enumerate() {
            self.lanes_above.push(old / LANES * above.words * LANES + old % LANES);
            self.weights.as_flattened_mut()[lane] = above.weights.as_flattened()[old];
            if !needs.is_empty() {
                self.floors.as_flattened_mut()[lane] = above.floor(old);
                stack.needs.as_flattened_mut()[lane] = needs.as_flattened()[old];
            }
        }
        for (word, &mask) in live.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            let (at, shift) = (self.options.len() / 64, self.options.len() % 64);
            let spills = shift + mask.count_ones() as usize > 64;
            for (group, olds) in self.lanes_above.chunks(LANES).enumerate() {
                let blocks = &mut self.columns[group * self.words + at..];
                for (lane, old) in (0..LANES).zip(olds) {
                    let bits =
                        extract(simd, above.columns[old / LANES + word].0[old % LANES], mask);
                    blocks[0].0[lane] |= bits << shift;
                    if spills {
                        blocks[1].0[lane] = bits >> (64 - shift);
                    }
                }
            }
            for place in ones_of(mask) {
                self.options.push(above.options[64 * word + place]);
            }
        }
    }

    pub(super) fn groups(&self) -> usize {
        self.weights.len()
    }

    /// The words of a state, and of a row.
    pub(super) fn width(&self) -> usize {
        self.words + self.item_words
    }

    #[inline(always)]
    pub(super) fn column(&self, lane: usize, word: usize) -> u64 {
        self.columns[lane / LANES * self.words + word].0[lane % LANES]
    }

    pub(super) fn floor(&self, lane: usize) -> i32 {
        self.floors.as_flattened()[lane]
    }

    pub(super) fn pass_work(&self) -> u64 {
        pass_work(self.words, self.groups())
    }

    /// What a fork at this state may expect to spend on packing it.
    pub(super) fn packing_work(&self, state: &[u64]) -> u64 {
        let (live, open) = state[..self.width()].split_at(self.words);
        let words = self.words.min(count(live) / 32 + 1);
        if count(live) > 64 { (60 + words * count(open) * 3 / 2) as u64 } else { 0 }
    }

    /// What a pass and a move would cost from this state in a search, which packs it now and then.
    pub(super) fn packed_work(&self, state: &[u64]) -> (u64, u64) {
        let (live, open) = state[..self.width()].split_at(self.words);
        let words = self.words.min(count(live) / 32 + 1);
        (pass_work(words, self.groups().min(count(open) / 10 + 1)), move_work(words))
    }
}
