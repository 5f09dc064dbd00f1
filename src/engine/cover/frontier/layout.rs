//! Gives each item a field in the state, from the first layer that touches it to the last.
//!
//! A field counts covers, from a value at which its top bit comes on when the item is full; for
//! most items that is a single bit. Or it holds a colour, as one of a family of sets of equal size:
//! two colours differ exactly when one has a bit that the other lacks.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layer::{Block, Exit, Layer, Move};
use super::order::ItemOrder;
use super::partials::{Frontier, Packed, Partial, Pool};
use crate::data::matrix::{Entry, Item, Matrix};
use crate::engine::cover::explore::Branch;

pub(super) const MOST_WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    /// No bits if the item is never contested between layers.
    bits: u32,
    least: u32,
    most: u32,
    colours: u32,
    /// The stages that touch it: the roots are stage 0, and the layers follow.
    first: usize,
    last: usize,
    stages: u32,
}

impl Field {
    fn mask(&self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    fn top(&self) -> u64 {
        1 << self.bits >> 1 << self.shift
    }

    fn start(&self) -> u64 {
        if self.colours > 0 { 0 } else { self.top() - (u64::from(self.most) << self.shift) }
    }
}

struct Stage {
    item: u32,
    options: Range<usize>,
}

pub(super) struct Layout<'a> {
    matrix: &'a Matrix,
    roots: &'a [Branch],
    pub words: usize,
    /// The options, layer by layer.
    options: Vec<u32>,
    layers: Vec<Stage>,
    fields: Vec<Field>,
    colour_numbers: FxHashMap<Entry, u32>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(matrix: &'a Matrix, order: &ItemOrder, roots: &'a [Branch]) -> Option<Self> {
        let pivots: Vec<(u32, u32)> =
            (0..matrix.option_count()).map(|o| order.pivot(matrix, o)).collect();
        let mut options: Vec<u32> = (0..matrix.option_count() as u32).collect();
        options.sort_by_key(|&option| pivots[option as usize].0);
        // An item that may be covered several times has a layer for each of its options.
        let (mut layers, mut from) = (Vec::new(), 0);
        let pivot = |option: &u32| pivots[*option as usize].1;
        for group in
            options.chunk_by(|a, b| pivot(a) == pivot(b) && matrix.item(pivot(a)).bounds().1 == 1)
        {
            layers.push(Stage { item: pivot(&group[0]), options: from..from + group.len() });
            from += group.len();
        }
        let (fields, colour_numbers) =
            (vec![Field::default(); matrix.items().len()], FxHashMap::default());
        let mut layout = Self { matrix, roots, words: 1, options, layers, fields, colour_numbers };
        layout.measure()?;
        layout.place()?;
        Some(layout)
    }

    fn entries(&self, layer: usize) -> impl Iterator<Item = &'a Entry> + use<'a, '_> {
        let (matrix, options) = (self.matrix, &self.options[self.layers[layer].options.clone()]);
        options.iter().flat_map(move |&option| matrix.option(option as usize))
    }

    /// Finds each field's life and size. Fails if some item cannot be covered often enough.
    fn measure(&mut self) -> Option<()> {
        let (mut fields, mut colours) = (std::mem::take(&mut self.fields), FxHashMap::default());
        for layer in 0..self.layers.len() {
            for entry in self.entries(layer) {
                let field = &mut fields[entry.item as usize];
                field.first = if field.stages == 0 { layer + 1 } else { field.first };
                field.stages += u32::from(field.last <= layer);
                field.last = layer + 1;
                if entry.colour > 0 {
                    let number = *colours.entry(*entry).or_insert(field.colours);
                    field.colours = field.colours.max(number + 1);
                }
            }
        }
        for option in self.roots.iter().flat_map(Branch::taken) {
            self.matrix
                .option(option as usize)
                .iter()
                .for_each(|e| fields[e.item as usize].first = 0);
        }
        for (field, item) in fields.iter_mut().zip(self.matrix.items()) {
            let (least, most) = item.bounds();
            (field.least, field.most) = (least, most.min(field.stages));
            if field.most < least {
                return None;
            }
            field.bits = match field.colours {
                _ if field.first == field.last && least == 0 => 0,
                0 => field.most.next_power_of_two().ilog2() + 1,
                colours => {
                    (2..32).find(|&bits| colour_sets(bits).nth(colours as usize - 1).is_some())?
                }
            };
        }
        (self.fields, self.colour_numbers) = (fields, colours);
        Some(())
    }

    /// Gives each field the lowest bits that are free throughout its life.
    fn place(&mut self) -> Option<()> {
        let mut events: Vec<(usize, bool, usize)> = Vec::new();
        for (item, field) in self.fields.iter().enumerate().filter(|(_, field)| field.bits > 0) {
            events.extend([(field.first, false, item), (field.last, true, item)]);
        }
        events.sort_unstable();
        let mut used = [0_u64; MOST_WORDS];
        for (_, is_end, item) in events {
            let field = &mut self.fields[item];
            if !is_end {
                let starts = |used: u64| (0..field.bits).fold(!0, |all, bit| all & !used >> bit);
                field.word = used.iter().position(|&used| starts(used) != 0)?;
                field.shift = starts(used[field.word]).trailing_zeros();
                self.words = self.words.max(field.word + 1);
            }
            used[field.word] ^= field.mask();
        }
        Some(())
    }

    fn move_of<const K: usize>(&self, option: u32, sets: &mut FxHashMap<u32, Vec<u64>>) -> Move<K> {
        let mut made = Move::NONE;
        for entry in self.matrix.option(option as usize) {
            let field = &self.fields[entry.item as usize];
            if field.bits == 0 {
                continue;
            }
            if field.colours == 0 {
                made.conflicts[field.word] |= field.top();
                made.add[field.word] |= 1 << field.shift;
            } else if let Some(&number) = self.colour_numbers.get(entry) {
                let sets =
                    sets.entry(field.bits).or_insert_with(|| colour_sets(field.bits).collect());
                let set = sets[number as usize] << field.shift;
                made.conflicts[field.word] |= field.mask() & !set;
                made.set[field.word] |= set;
            } else {
                made.conflicts[field.word] |= field.mask();
                made.set[field.word] |= field.mask();
            }
        }
        made
    }

    pub(super) fn build<const K: usize>(&self) -> (Frontier<K>, Vec<Layer<K>>) {
        // The exit of each stage.
        let blank = Exit { slack: [0; K], required: [0; K], kept: [!0; K], fresh: [0; K] };
        let (mut exits, mut start) = (vec![blank; self.layers.len() + 1], [0; K]);
        for field in self.fields.iter().filter(|field| field.bits > 0) {
            exits[field.last].kept[field.word] &= !field.mask();
            let fresh =
                field.first.checked_sub(1).map_or(&mut start, |stage| &mut exits[stage].fresh);
            fresh[field.word] |= field.start();
        }
        let mut sets = FxHashMap::default();
        let root = |root: &Branch| {
            let make = |state: Packed<K>, option| self.move_of(option, &mut sets).made(state);
            Partial { state: exits[0].passed(root.taken().fold(start, make)), count: root.weight }
        };
        let roots = Frontier::new(self.roots.iter().map(root).collect(), &Pool::default());

        // For each item, the last layer that touched it and how many more will.
        let mut ahead: Vec<_> =
            self.fields.iter().map(|field| (usize::MAX, field.stages)).collect();
        let layer = |(at, stage): (usize, &Stage)| {
            let mut exit = exits[at + 1];
            for entry in self.entries(at) {
                let (field, (seen, more)) =
                    (&self.fields[entry.item as usize], &mut ahead[entry.item as usize]);
                *more -= u32::from(std::mem::replace(seen, at) != at);
                if field.least > *more {
                    exit.slack[field.word] |=
                        u64::from(field.most - (field.least - *more)) << field.shift;
                    exit.required[field.word] |= field.top();
                }
            }
            let options = &self.options[stage.options.clone()];
            let mut moves: Vec<_> = options.iter().map(|&o| self.move_of(o, &mut sets)).collect();
            let mut covered = [0; K];
            match (self.matrix.item(stage.item), &self.fields[stage.item as usize]) {
                (Item::ONCE, field) => covered[field.word] = field.top(),
                _ => moves.push(Move::NONE),
            }
            Layer {
                covered,
                blocks: moves.chunks(64).map(|moves| Block::new(moves.into())).collect(),
                exit,
            }
        };
        (roots, self.layers.iter().enumerate().map(layer).collect())
    }
}

/// The sets of half of so many bits.
fn colour_sets(bits: u32) -> impl Iterator<Item = u64> {
    (0..1_u64 << bits).filter(move |set| set.count_ones() == bits / 2)
}
