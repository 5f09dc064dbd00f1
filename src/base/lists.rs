//! Many short lists in one allocation: compressed sparse rows.

use std::ops::{Index, IndexMut};

/// Lists that lie end to end. List `i` is `items[starts[i]..starts[i + 1]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// `count` lists, from pairs of a list's number and an item. Each list keeps its items' order.
    pub(crate) fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self
    where
        T: Clone,
    {
        // While the items are placed, `starts[list + 1]` is where the next one of `list` goes.
        let mut starts = vec![0_u32; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        for at in 2..starts.len() {
            starts[at] += starts[at - 1];
        }
        let total = starts.pop().unwrap_or(0) as usize;
        let mut items = pairs.clone().next().map_or_else(Vec::new, |(_, any)| vec![any; total]);
        pairs.for_each(|(list, item)| {
            items[starts[list + 1] as usize] = item;
            starts[list + 1] += 1;
        });
        Self { starts, items }
    }

    /// Adds a list after the others.
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// How many lists there are.
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    /// The items of all the lists, in order.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl<T> IndexMut<usize> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(all: I) -> Self {
        let mut lists = Self::default();
        all.into_iter().for_each(|list| lists.push(list));
        lists
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grouping_keeps_the_order_and_the_empty_lists() {
        let grouped = Lists::grouped(4, [(2, 'a'), (0, 'b'), (2, 'c')].into_iter());
        assert_eq!(grouped, Lists::from_iter([vec!['b'], vec![], vec!['a', 'c'], vec![]]));
        assert_eq!(grouped[2], ['a', 'c']);
    }
}
