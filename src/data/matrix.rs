//! Exact-cover matrices, with colours and multiplicities.
//!
//! A solution is a set of options that covers each primary item an allowed number of times. The
//! options that hold a secondary item must all give it one colour, or be just one.

use std::fmt;
use std::ops::Range;

/// What a solution must do with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    /// Cover it between `least` and `most` times.
    Primary {
        least: u32,
        most: u32,
    },
    Secondary,
}

impl Item {
    /// The usual primary item.
    pub const ONCE: Item = Item::Primary { least: 1, most: 1 };

    pub fn is_primary(self) -> bool {
        self != Item::Secondary
    }

    /// The least and the most covers. Options that agree on a colour count as one.
    pub fn bounds(self) -> (u32, u32) {
        match self {
            Item::Primary { least, most } => (least, most),
            Item::Secondary => (0, 1),
        }
    }
}

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub item: u32,
    /// From 1, and only on a secondary item. With 0 the option shares the item with no other.
    pub colour: u32,
}

impl Entry {
    pub fn plain(item: u32) -> Self {
        Self { item, colour: 0 }
    }

    pub fn coloured(item: u32, colour: u32) -> Self {
        Self { item, colour }
    }

    /// Whether two options may hold one secondary item in these two ways.
    pub fn agrees_with(self, other: Entry) -> bool {
        self.colour != 0 && self.colour == other.colour
    }
}

/// Items and options, each numbered from 0 in the order in which they were added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    items: Vec<Item>,
    /// Option `o` is `entries[starts[o]..starts[o + 1]]`.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    item_names: Vec<String>,
    colour_names: Vec<String>,
}

impl Default for Matrix {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            starts: vec![0],
            entries: Vec::new(),
            item_names: Vec::new(),
            colour_names: Vec::new(),
        }
    }
}

impl Matrix {
    /// Primary and secondary items may come in any order, and between options.
    pub fn add_item(&mut self, item: Item) -> u32 {
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    /// The entries must name different items, and colour only secondary ones. An option with no
    /// primary item keeps its number, but is in no solution.
    pub fn add_option(&mut self, entries: impl IntoIterator<Item = Entry>) -> usize {
        self.entries.extend(entries);
        self.starts.push(self.entries.len() as u32);
        self.option_count() - 1
    }

    /// Names the items, in order. Only printing needs names.
    pub fn name_items(&mut self, names: Vec<String>) {
        self.item_names = names;
    }

    /// Names the colours, from colour 1.
    pub fn name_colours(&mut self, names: Vec<String>) {
        self.colour_names = names;
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    #[inline]
    pub fn item(&self, item: u32) -> Item {
        self.items[item as usize]
    }

    pub fn item_name(&self, item: u32) -> Option<&str> {
        self.item_names.get(item as usize).map(String::as_str)
    }

    pub fn colour_name(&self, colour: u32) -> Option<&str> {
        self.colour_names.get(colour.checked_sub(1)? as usize).map(String::as_str)
    }

    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries of all options, one option after another.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Where an option lies in [`entries`](Self::entries).
    #[inline]
    pub fn span(&self, option: usize) -> Range<usize> {
        self.starts[option] as usize..self.starts[option + 1] as usize
    }

    #[inline]
    pub fn option(&self, option: usize) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    pub fn options(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        (0..self.option_count()).map(|option| self.option(option))
    }

    pub fn has_primary_item(&self, option: usize) -> bool {
        self.option(option).iter().any(|entry| self.item(entry.item).is_primary())
    }

    /// The options that hold a primary item, and none whose bounds allow no cover.
    pub fn usable_options(&self) -> impl Iterator<Item = usize> {
        let is_barred = |entry: &Entry| match self.item(entry.item) {
            Item::Primary { least, most } => most < least.max(1),
            Item::Secondary => false,
        };
        (0..self.option_count()).filter(move |&option| {
            self.has_primary_item(option) && !self.option(option).iter().any(is_barred)
        })
    }

    /// An option as a line of a `.dlx` file. The names in it are the user's text, unescaped.
    pub fn option_text(&self, option: usize) -> impl fmt::Display + '_ {
        fmt::from_fn(move |f| {
            for (index, entry) in self.option(option).iter().enumerate() {
                f.write_str(if index > 0 { " " } else { "" })?;
                match self.item_name(entry.item) {
                    Some(name) => f.write_str(name)?,
                    None => write!(f, "i{}", entry.item)?,
                }
                match self.colour_name(entry.colour) {
                    Some(name) => write!(f, ":{name}")?,
                    None if entry.colour > 0 => write!(f, ":{}", entry.colour)?,
                    None => {}
                }
            }
            Ok(())
        })
    }

    /// Whether these options, given in increasing order, are a solution.
    pub fn is_solution(&self, options: &[i64]) -> bool {
        if !options.is_sorted_by(|a, b| a < b) {
            return false;
        }
        // A primary item's covers; a secondary item's colour, with one more so that 0 means unused.
        let mut used = smallvec::SmallVec::<[u64; 256]>::from_elem(0, self.items.len());
        for &option in options {
            let option = usize::try_from(option).unwrap_or(usize::MAX);
            if option >= self.option_count() || !self.has_primary_item(option) {
                return false;
            }
            for entry in self.option(option) {
                let (used, colour) = (&mut used[entry.item as usize], u64::from(entry.colour) + 1);
                match self.item(entry.item) {
                    Item::Primary { .. } => *used += 1,
                    Item::Secondary if *used == 0 || (*used == colour && entry.colour > 0) => {
                        *used = colour;
                    }
                    Item::Secondary => return false,
                }
            }
        }
        self.items.iter().zip(used).all(|(item, covers)| match *item {
            Item::Primary { least, most } => (least.into()..=most.into()).contains(&covers),
            Item::Secondary => true,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_keeps_multiplicities_and_colours() {
        let mut matrix = Matrix::default();
        let pair = matrix.add_item(Item::Primary { least: 2, most: 2 });
        let shared = matrix.add_item(Item::Secondary);
        for colour in [1, 1, 2, 0, 0] {
            matrix.add_option([Entry::plain(pair), Entry::coloured(shared, colour)]);
        }
        matrix.add_option([Entry::coloured(shared, 1)]);
        assert!(matrix.is_solution(&[0, 1]));
        for wrong in [&[0][..], &[0, 0], &[1, 2], &[3, 4], &[0, 3], &[0, 1, 5], &[0, 6], &[-1, 0]] {
            assert!(!matrix.is_solution(wrong), "{wrong:?}");
        }
    }
}
