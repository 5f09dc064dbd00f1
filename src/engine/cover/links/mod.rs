//! Dancing links, with colours and multiplicities.
//!
//! Each item heads a circular list of the options that still hold it. Hiding an option unlinks its
//! nodes, which keep their own links; so hidden options, taken in reverse, link themselves back in.
//! A step costs only as much as it changes, which suits large sparse matrices.

mod residual;
mod search;
mod watch;

pub(super) use residual::Residual;
pub(super) use search::Dance;
pub(crate) use watch::{Sight, watch};

use crate::data::matrix::{Item, Matrix};

/// Nodes are numbered as the matrix's entries, and the items' heads follow them.
#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    option: u32,
}

#[derive(Clone, Copy)]
struct Column {
    /// The ring of primary items that are still open. Its head is the last column.
    left: u32,
    right: u32,
    is_open: bool,
    length: u32,
    /// How many chosen options hold the item.
    covers: u32,
    least: u32,
    most: u32,
}

impl Column {
    fn need(&self) -> u32 {
        self.least.saturating_sub(self.covers)
    }

    /// In how many ways the item's next option can be picked. Once it needs none, "none" is a way.
    fn branches(&self) -> u32 {
        (self.length + 1).saturating_sub(self.need())
    }
}

enum Change {
    Hid(u32),
    Closed(u32),
    Chose(u32),
}

/// A state to come back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    trail: usize,
    urgent: usize,
    handled: usize,
}

pub(super) struct Links<'a> {
    matrix: &'a Matrix,
    nodes: Vec<Node>,
    columns: Vec<Column>,
    is_live: Vec<bool>,
    live_options: usize,
    open_items: usize,
    trail: Vec<Change>,
    chosen: Vec<u32>,
    /// A queue of items that fell to one branch or none, and how much of it has been dealt with.
    urgent: Vec<u32>,
    handled: usize,
    work: u64,
}

impl<'a> Links<'a> {
    pub(super) fn new(matrix: &'a Matrix) -> Self {
        let (entries, ring) = (matrix.entries().len(), matrix.items().len() as u32);
        let alone = |node| Node { up: node, down: node, option: 0 };
        let column = |item: &Item| {
            let (least, most) = item.bounds();
            Column { left: ring, right: ring, is_open: false, length: 0, covers: 0, least, most }
        };
        let mut links = Self {
            matrix,
            nodes: (0..entries as u32 + ring).map(alone).collect(),
            columns: matrix.items().iter().chain([&Item::Secondary]).map(column).collect(),
            is_live: vec![false; matrix.option_count()],
            live_options: 0,
            open_items: 0,
            trail: Vec::new(),
            chosen: Vec::new(),
            urgent: Vec::new(),
            handled: 0,
            work: 0,
        };
        for option in matrix.usable_options() {
            for (node, entry) in matrix.span(option).zip(matrix.option(option)) {
                let down = links.head(entry.item);
                let up = links.nodes[down as usize].up;
                links.nodes[node] = Node { up, down, option: option as u32 };
            }
            links.unhide(option as u32);
        }
        for item in (0..ring).filter(|&item| matrix.item(item).is_primary()) {
            links.columns[item as usize].left = links.columns[ring as usize].left;
            links.reopen(item);
            if links.columns[item as usize].branches() <= 1 {
                links.urgent.push(item);
            }
        }
        links
    }

    fn head(&self, item: u32) -> u32 {
        self.matrix.entries().len() as u32 + item
    }

    pub(super) fn is_live(&self, option: u32) -> bool {
        self.is_live[option as usize]
    }

    /// The primary items that can still be covered, in order.
    pub(super) fn open_items(&self) -> impl Iterator<Item = u32> {
        let ring = self.columns.len() as u32 - 1;
        let next = move |item: u32| Some(self.columns[item as usize].right).filter(|&i| i != ring);
        std::iter::successors(next(ring), move |&item| next(item))
    }

    /// The live options that hold an item, in order.
    pub(super) fn options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        let head = self.head(item);
        let next = move |node: u32| Some(self.nodes[node as usize].down).filter(|&n| n != head);
        std::iter::successors(next(head), move |&node| next(node))
            .map(|node| self.nodes[node as usize].option)
    }

    /// Rules out a live option.
    pub(super) fn hide(&mut self, option: u32) {
        let entries = self.matrix.option(option as usize);
        for (node, entry) in self.matrix.span(option as usize).zip(entries) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            let column = &mut self.columns[entry.item as usize];
            column.length -= 1;
            if column.length <= column.need() && column.is_open {
                self.urgent.push(entry.item);
            }
        }
        self.is_live[option as usize] = false;
        self.live_options -= 1;
        self.work += 8 + 4 * entries.len() as u64;
        self.trail.push(Change::Hid(option));
    }

    fn unhide(&mut self, option: u32) {
        let span = self.matrix.span(option as usize);
        for (node, entry) in span.zip(self.matrix.option(option as usize)) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.columns[entry.item as usize].length += 1;
        }
        self.is_live[option as usize] = true;
        self.live_options += 1;
    }

    /// Hides the item's options, but for those that give it `colour`.
    fn purify(&mut self, item: u32, colour: u32) {
        let head = self.head(item);
        let mut node = self.nodes[head as usize].down;
        while node != head {
            if colour == 0 || self.matrix.entries()[node as usize].colour != colour {
                self.hide(self.nodes[node as usize].option);
            }
            node = self.nodes[node as usize].down;
        }
    }

    fn close(&mut self, item: u32) {
        let Column { left, right, .. } = self.columns[item as usize];
        self.columns[left as usize].right = right;
        self.columns[right as usize].left = left;
        self.columns[item as usize].is_open = false;
        self.open_items -= 1;
        self.trail.push(Change::Closed(item));
        self.purify(item, 0);
    }

    fn reopen(&mut self, item: u32) {
        let Column { left, right, .. } = self.columns[item as usize];
        self.columns[left as usize].right = item;
        self.columns[right as usize].left = item;
        self.columns[item as usize].is_open = true;
        self.open_items += 1;
    }

    /// Takes a live option.
    pub(super) fn take(&mut self, option: u32) {
        self.hide(option);
        self.choose(option);
    }

    /// Takes an option that was live until it was hidden just now.
    fn choose(&mut self, option: u32) {
        self.trail.push(Change::Chose(option));
        self.chosen.push(option);
        for entry in self.matrix.option(option as usize) {
            let column = &mut self.columns[entry.item as usize];
            column.covers += 1;
            match (column.covers == column.most, column.is_open) {
                (true, true) => self.close(entry.item),
                (true, false) => self.purify(entry.item, entry.colour),
                (false, _) => {}
            }
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), urgent: self.urgent.len(), handled: self.handled }
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail {
            match self.trail.pop() {
                Some(Change::Hid(option)) => self.unhide(option),
                Some(Change::Closed(item)) => self.reopen(item),
                Some(Change::Chose(option)) => {
                    self.chosen.pop();
                    for entry in self.matrix.option(option as usize) {
                        self.columns[entry.item as usize].covers -= 1;
                    }
                }
                None => {}
            }
        }
        self.urgent.truncate(mark.urgent);
        self.handled = mark.handled;
    }
}
