//! What is left to solve, as a matrix of its own.

use rustc_hash::FxHashMap;

use super::Links;
use crate::data::matrix::{Entry, Item, Matrix};

/// Its solutions, each with the `taken` options, are those of the state that it was made from.
pub(crate) struct Residual {
    pub matrix: Matrix,
    /// The number that each option had before.
    pub options: Vec<u32>,
    pub taken: Vec<u32>,
}

impl Links<'_> {
    /// The live options and the open items, without the secondary items that no longer matter.
    /// Takes time in proportion to what is left.
    pub(crate) fn residual(&self) -> Residual {
        let mut matrix = Matrix::default();
        let (mut numbers, mut options) = (FxHashMap::default(), Vec::new());
        for item in self.open_items() {
            let column = &self.columns[item as usize];
            let (least, most) = (column.need(), column.most - column.covers);
            numbers.insert(item, Some(matrix.add_item(Item::Primary { least, most })));
            options.extend(self.options_of(item).filter(|&option| {
                let mut entries = self.matrix.option(option as usize).iter();
                entries
                    .find(|e| self.columns[e.item as usize].is_open)
                    .is_some_and(|e| e.item == item)
            }));
        }
        options.sort_unstable();
        let mut entries = Vec::new();
        for &option in &options {
            for &Entry { item, colour } in self.matrix.option(option as usize) {
                let fresh = || self.is_contested(item).then(|| matrix.add_item(Item::Secondary));
                let number = *numbers.entry(item).or_insert_with(fresh);
                entries.extend(number.map(|item| Entry { item, colour }));
            }
            matrix.add_option(entries.drain(..));
        }
        Residual { matrix, options, taken: self.chosen.clone() }
    }

    /// Whether two live options disagree about a secondary item.
    fn is_contested(&self, item: u32) -> bool {
        let (head, entries) = (self.head(item), self.matrix.entries());
        let first = self.nodes[head as usize].down;
        let mut node = self.nodes[first as usize].down;
        while node != head && entries[node as usize].agrees_with(entries[first as usize]) {
            node = self.nodes[node as usize].down;
        }
        node != head
    }
}

impl Residual {
    /// A solution of this one's matrix, as one of the matrix that it came from.
    pub(crate) fn whole_solution(&self, chosen: &[u32]) -> impl Iterator<Item = u32> {
        chosen.iter().map(|&option| self.options[option as usize]).chain(self.taken.iter().copied())
    }

    /// The residual of this one's matrix, in terms of the matrix that this one came from.
    pub(crate) fn narrowed(&self, inner: Residual) -> Residual {
        let outer = |option: &u32| self.options[*option as usize];
        Residual {
            options: inner.options.iter().map(outer).collect(),
            taken: self.whole_solution(&inner.taken).collect(),
            matrix: inner.matrix,
        }
    }
}
