//! The matrix as counters read it.

use rustc_hash::FxHashMap;

use crate::base::Lists;
use crate::data::matrix::{Entry, Matrix};

/// The rows start afresh once they have this many parts.
const MOST_PARTS: usize = 1 << 18;

/// One word of a set of options.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub word: u32,
    pub bits: u64,
}

/// The words of a set that are not empty, from its members in increasing order.
fn parts(options: impl Iterator<Item = u32>, parts: &mut Vec<Part>) -> impl Iterator<Item = Part> {
    for option in options {
        let (word, bit) = (option / 64, 1 << (option % 64));
        match parts.last_mut() {
            Some(last) if last.word == word => last.bits |= bit,
            _ => parts.push(Part { word, bits: bit }),
        }
    }
    parts.drain(..)
}

pub(super) struct Tables {
    /// The matrix's number for each primary item. The lists use their places here.
    pub items: Vec<u32>,
    /// Each option's primary items.
    pub covered: Lists<u16>,
    /// Sets of options: those of each primary item, and then those that clash with each way of
    /// holding a secondary one.
    pub sets: Lists<Part>,
    /// The sets that each option removes.
    removes: Lists<u32>,
}

/// The options that each option removes, worked out when they are first wanted.
pub(super) struct Rows {
    spans: Vec<Option<(u32, u32)>>,
    parts: Vec<Part>,
}

impl Rows {
    pub(super) fn new(options: usize) -> Self {
        Self { spans: vec![None; options], parts: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, tables: &Tables, option: usize) -> &[Part] {
        let (start, end) = self.spans[option].unwrap_or_else(|| self.work_out(tables, option));
        &self.parts[start as usize..end as usize]
    }

    #[cold]
    fn work_out(&mut self, tables: &Tables, option: usize) -> (u32, u32) {
        if self.parts.len() > MOST_PARTS {
            *self = Self::new(self.spans.len());
        }
        let sets = tables.removes[option].iter().map(|&set| &tables.sets[set as usize]);
        let (start, mut parts): (_, Vec<Part>) =
            (self.parts.len(), sets.flatten().copied().collect());
        parts.sort_unstable_by_key(|part| part.word);
        self.parts.extend(parts.chunk_by(|a, b| a.word == b.word).map(|alike| Part {
            word: alike[0].word,
            bits: alike.iter().fold(0, |bits, part| bits | part.bits),
        }));
        *self.spans[option].insert((start as u32, self.parts.len() as u32))
    }
}

impl Tables {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let count = matrix.items().len();
        let usable: Vec<usize> = matrix.usable_options().collect();
        let entries = usable.iter().flat_map(|&option| {
            matrix
                .option(option)
                .iter()
                .map(move |&entry| (entry.item as usize, (option as u32, entry)))
        });
        let holders = Lists::grouped(count, entries);

        let (mut sets, mut buffer) = (Lists::default(), Vec::new());
        let mut clashing = |entry: Entry| {
            let others =
                holders[entry.item as usize].iter().filter(|(_, other)| !entry.agrees_with(*other));
            sets.push(parts(others.map(|&(option, _)| option), &mut buffer));
            sets.len() as u32 - 1
        };
        let items: Vec<u32> = (0..count as u32).filter(|&i| matrix.item(i).is_primary()).collect();
        let mut numbers = vec![0; count];
        items.iter().for_each(|&item| numbers[item as usize] = clashing(Entry::plain(item)));
        let (mut covered, mut removes, mut secondary) =
            (Lists::default(), Lists::default(), FxHashMap::default());
        for option in matrix.options() {
            let is_primary = |entry: &&Entry| matrix.item(entry.item).is_primary();
            covered.push(option.iter().filter(is_primary).map(|e| numbers[e.item as usize] as u16));
            removes.push(option.iter().map(|entry| match is_primary(&entry) {
                true => numbers[entry.item as usize],
                false => *secondary.entry(entry).or_insert_with(|| clashing(*entry)),
            }));
        }
        Self { items, covered, sets, removes }
    }
}
