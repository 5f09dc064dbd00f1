//! Dancing links, with colours and multiplicities.
//!
//! Each item heads a circular list of the options that still hold it. Hiding an option unlinks its
//! nodes, which keep their own links; so hidden options, taken in reverse, link themselves back in.
//!
//! A node of the search picks the primary item with the fewest branches. Branch `k` takes the
//! item's `k`-th option and rules out the earlier ones. An item that has been covered often enough
//! has one last branch, which takes no more of its options.

use crate::data::matrix::{Item, Matrix};
use crate::engine::{Found, Halt, Meter};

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
    length: u32,
    /// How many chosen options hold the item.
    covers: u32,
    least: u32,
    most: u32,
}

enum Change {
    Hid(u32),
    Closed(u32),
    Chose(u32),
}

pub struct Links<'a> {
    matrix: &'a Matrix,
    nodes: Vec<Node>,
    columns: Vec<Column>,
    trail: Vec<Change>,
    chosen: Vec<u32>,
}

/// A node of the search, part of the way through its branches.
struct Fork {
    item: u32,
    untried: u32,
    /// The length of the trail before the latest branch took its option.
    mark: usize,
}

impl<'a> Links<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let (entries, ring) = (matrix.entries().len(), matrix.items().len() as u32);
        let alone = |node| Node { up: node, down: node, option: 0 };
        let column = |item: &Item| {
            let (least, most) = match *item {
                Item::Primary { least, most } => (least, most),
                Item::Secondary => (0, 1),
            };
            Column { left: ring, right: ring, length: 0, covers: 0, least, most }
        };
        let mut links = Self {
            matrix,
            nodes: (0..entries as u32 + ring).map(alone).collect(),
            columns: matrix.items().iter().chain([&Item::Secondary]).map(column).collect(),
            trail: Vec::new(),
            chosen: Vec::new(),
        };
        for item in (0..ring).filter(|&item| matrix.item(item).is_primary()) {
            links.columns[item as usize].left = links.columns[ring as usize].left;
            links.reopen(item);
        }
        for option in matrix.usable_options() {
            for (node, entry) in matrix.span(option).zip(matrix.option(option)) {
                let down = links.head(entry.item);
                let up = links.nodes[down as usize].up;
                links.nodes[node] = Node { up, down, option: option as u32 };
            }
            links.unhide(option as u32);
        }
        links
    }

    fn head(&self, item: u32) -> u32 {
        self.matrix.entries().len() as u32 + item
    }

    fn hide(&mut self, option: u32) {
        let span = self.matrix.span(option as usize);
        for (node, entry) in span.zip(self.matrix.option(option as usize)) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            self.columns[entry.item as usize].length -= 1;
        }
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
        self.purify(item, 0);
        let Column { left, right, .. } = self.columns[item as usize];
        self.columns[left as usize].right = right;
        self.columns[right as usize].left = left;
        self.trail.push(Change::Closed(item));
    }

    fn reopen(&mut self, item: u32) {
        let Column { left, right, .. } = self.columns[item as usize];
        self.columns[left as usize].right = item;
        self.columns[right as usize].left = item;
    }

    /// Takes an option that is already hidden.
    fn choose(&mut self, option: u32) {
        self.trail.push(Change::Chose(option));
        self.chosen.push(option);
        for entry in self.matrix.option(option as usize) {
            let column = &mut self.columns[entry.item as usize];
            column.covers += 1;
            if column.covers == column.most {
                match self.matrix.item(entry.item) {
                    Item::Primary { .. } => self.close(entry.item),
                    Item::Secondary => self.purify(entry.item, entry.colour),
                }
            }
        }
    }

    fn undo(&mut self, mark: usize) {
        while self.trail.len() > mark {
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
    }

    /// The open item with the fewest branches, or `None` at a solution.
    fn fork(&self) -> Option<Fork> {
        let ring = self.columns.len() as u32 - 1;
        let mut best: Option<Fork> = None;
        let mut item = self.columns[ring as usize].right;
        while item != ring {
            let column = &self.columns[item as usize];
            let need = column.least.saturating_sub(column.covers);
            let untried = (column.length + 1).saturating_sub(need);
            if best.as_ref().is_none_or(|best| untried < best.untried) {
                best = Some(Fork { item, untried, mark: self.trail.len() });
                if untried <= 1 {
                    break;
                }
            }
            item = column.right;
        }
        best
    }

    /// Rules out the fork's next option, and returns it. At the last branch there may be none.
    fn pass(&mut self, fork: &mut Fork) -> Option<u32> {
        self.undo(fork.mark);
        fork.untried -= 1;
        let head = self.head(fork.item);
        let first = self.nodes[head as usize].down;
        let option = (first != head).then(|| self.nodes[first as usize].option)?;
        self.hide(option);
        fork.mark = self.trail.len();
        Some(option)
    }

    fn enter(&mut self, fork: &mut Fork) {
        match self.pass(fork) {
            Some(option) => self.choose(option),
            None => self.close(fork.item),
        }
    }

    /// Reports every solution, and leaves the links as they were.
    pub fn search(&mut self, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let start = self.trail.len();
        let (mut forks, mut solution) = (Vec::new(), Vec::new());
        let mut walk = || loop {
            meter.tick(1)?;
            match self.fork() {
                Some(Fork { untried: 0, .. }) => meter.failures += 1,
                Some(fork) => forks.push(fork),
                None => {
                    solution.clear();
                    solution.extend(self.chosen.iter().map(|&option| i64::from(option)));
                    solution.sort_unstable();
                    found(&solution)?;
                }
            }
            while forks.pop_if(|fork| fork.untried == 0).is_some() {}
            match forks.last_mut() {
                Some(fork) => self.enter(fork),
                None => return Ok(()),
            }
        };
        let outcome = walk();
        self.undo(start);
        outcome
    }
}
