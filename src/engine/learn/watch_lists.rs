//! A growable list for each literal, all in one allocation, so that setting up costs little.

use std::ops::Range;

use crate::model::Lit;

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    start: u32,
    len: u32,
    capacity: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WatchLists<T> {
    extents: Vec<Extent>,
    /// A list that outgrows its place moves to the end.
    pub items: Vec<T>,
}

impl<T: Copy + Default> WatchLists<T> {
    pub(super) fn grow(&mut self, booleans: usize) {
        self.extents.resize(2 * booleans, Extent::default());
    }

    /// Where the list of `lit` is in `items`. Pushing to other lists does not move it.
    #[inline]
    pub(super) fn range(&self, lit: Lit) -> Range<usize> {
        let extent = self.extents[lit.index()];
        extent.start as usize..extent.start as usize + extent.len as usize
    }

    #[inline]
    pub(super) fn of(&self, lit: Lit) -> &[T] {
        &self.items[self.range(lit)]
    }

    #[inline]
    pub(super) fn truncate(&mut self, lit: Lit, len: usize) {
        self.extents[lit.index()].len = len as u32;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, lit: Lit, item: T) {
        let extent = &mut self.extents[lit.index()];
        if extent.len == extent.capacity {
            Self::relocate(extent, &mut self.items);
        }
        self.items[(extent.start + extent.len) as usize] = item;
        extent.len += 1;
    }

    #[cold]
    fn relocate(extent: &mut Extent, items: &mut Vec<T>) {
        let start = items.len();
        items.extend_from_within(extent.start as usize..(extent.start + extent.len) as usize);
        extent.start = start as u32;
        extent.capacity = (2 * extent.capacity).max(4);
        items.resize(start + extent.capacity as usize, T::default());
    }

    /// Empties every list and packs them, leaving each room for as much as it had and half again.
    pub(super) fn clear(&mut self) {
        let mut start = 0;
        for extent in &mut self.extents {
            *extent = Extent { start, len: 0, capacity: extent.len + extent.len / 2 };
            start += extent.capacity;
        }
        self.items.resize(start as usize, T::default());
    }
}
