//! Options that are the same, and rule each other out.
//!
//! Any of them does for any other, so one is kept. That takes the symmetries that only shuffle them
//! out of the group, where they would stay at every node of the search.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::data::matrix::{Entry, Matrix};
use crate::engine::cover::links::Residual;

/// The matrix with one of each set of twins, and how many each of its options stands for.
pub(super) fn without_twins(rest: Residual) -> (Residual, Vec<u32>) {
    let mut sets: IndexMap<_, (usize, u32), FxBuildHasher> = IndexMap::default();
    let excludes =
        |entry: &Entry| entry.colour == 0 && rest.matrix.item(entry.item).bounds().1 == 1;
    for (option, entries) in rest.matrix.options().enumerate() {
        let mut sorted = entries.to_vec();
        sorted.sort_unstable();
        let apart = (!entries.iter().any(excludes)).then_some(option);
        sets.entry((sorted, apart)).or_insert((option, 0)).1 += 1;
    }
    let mut matrix = Matrix::default();
    for &item in rest.matrix.items() {
        matrix.add_item(item);
    }
    for &(option, _) in sets.values() {
        matrix.add_option(rest.matrix.option(option).iter().copied());
    }
    let (options, copies) =
        sets.values().map(|&(option, copies)| (rest.options[option], copies)).unzip();
    (Residual { matrix, options, taken: rest.taken }, copies)
}
