//! Backtracking on tallies, for sparse matrices of middling size.
//!
//! A state is the set of live options, and a byte for each primary item that counts its own. A move
//! lowers the tallies of the few options that it removes, and queues the items that fall to one.
//! Each branch copies the state, so nothing is undone.

mod lists;

use super::explore::{Choice, Explorer, Look, Node, Run, Snapshot, Step};
use super::memo::{Memo, Recall};
use super::set::{contains, ones_of};
use crate::data::matrix::Matrix;
use crate::engine::Halt;
use lists::{Part, Tables};

/// A covered item's tally starts again from the top, and must stay above every open one's.
pub const LONGEST_COLUMN: usize = 127;
const COVERED: u8 = u8::MAX;

/// A node of the search, part of the way through its branches.
struct Fork {
    item: usize,
    /// The last option tried.
    tried: Option<usize>,
    untried: u8,
    chosen: usize,
    is_noted: bool,
}

/// Everything that moves need but the state itself.
struct Mover {
    tables: Tables,
    chosen: Vec<u32>,
    /// The first `queued` are items that fell to one option or none. An item does so just twice.
    queue: Vec<u16>,
    queued: usize,
    is_dead: bool,
    removed: Vec<Part>,
    work: u64,
}

impl Mover {
    #[inline(always)]
    fn remove(&mut self, live: &mut [u64], tallies: &mut [u8], option: usize) {
        live[option / 64] &= !(1 << (option % 64));
        let mut queued = self.queued;
        for &item in self.tables.covered.get(option) {
            let tally = tallies[usize::from(item)] - 1;
            tallies[usize::from(item)] = tally;
            self.queue[queued] = item;
            queued += usize::from(tally <= 1);
            self.is_dead |= tally == 0;
        }
        self.queued = queued;
    }

    #[inline(always)]
    fn take(&mut self, live: &mut [u64], tallies: &mut [u8], option: usize) {
        self.chosen.push(option as u32);
        self.tables
            .covered
            .get(option)
            .iter()
            .for_each(|&item| tallies[usize::from(item)] = COVERED);
        live[option / 64] &= !(1 << (option % 64));
        let mut found = 0;
        for &set in self.tables.removes.get(option) {
            for &Part { word, bits } in self.tables.sets.get(set as usize) {
                let bits = live[word as usize] & bits;
                live[word as usize] ^= bits;
                self.removed[found] = Part { word, bits };
                found += usize::from(bits != 0);
            }
        }
        for index in 0..found {
            let Part { word, bits } = self.removed[index];
            for place in ones_of(bits) {
                self.remove(live, tallies, 64 * word as usize + place);
                self.work += 10;
            }
        }
        self.work += 30;
    }

    /// An item's live options, in increasing order.
    #[inline(always)]
    fn options<'a>(&'a self, live: &'a [u64], item: usize) -> impl Iterator<Item = usize> {
        self.tables.sets.get(item).iter().flat_map(|&Part { word, bits }| {
            ones_of(live[word as usize] & bits).map(move |place| 64 * word as usize + place)
        })
    }

    /// Makes every forced move. Unless that is a dead end, returns the item with the fewest
    /// options, or `None` at a solution.
    #[inline(always)]
    fn settle(&mut self, live: &mut [u64], tallies: &mut [u8]) -> Result<Option<usize>, ()> {
        let mut next = 0;
        while next < self.queued && !self.is_dead {
            let item = usize::from(self.queue[next]);
            next += 1;
            if tallies[item] == 1 {
                let only = self.options(live, item).next().ok_or(())?;
                self.take(live, tallies, only);
            }
        }
        self.queued = 0;
        self.work += 20 + tallies.len() as u64 / 32;
        if self.is_dead {
            return Err(());
        }
        Ok(memchr::memchr(2, tallies).or_else(|| {
            let fewest = tallies.iter().fold(COVERED, |fewest, &tally| fewest.min(tally));
            memchr::memchr(fewest, tallies).filter(|_| usize::from(fewest) <= LONGEST_COLUMN)
        }))
    }
}

pub struct Tallies {
    mover: Mover,
    memo: Memo,
    root: Snapshot,
    /// The state at each depth, the current node's first until a search begins.
    live: Vec<u64>,
    tallies: Vec<u8>,
}

impl Tallies {
    pub fn new(matrix: &Matrix) -> Self {
        let tables = Tables::new(matrix);
        let (mut live, mut tallies) =
            (vec![0; matrix.option_count().div_ceil(64)], vec![0; tables.items.len()]);
        for option in matrix.usable_options() {
            live[option / 64] |= 1 << (option % 64);
            tables.covered.get(option).iter().for_each(|&item| tallies[usize::from(item)] += 1);
        }
        let (queue, removed) =
            (vec![0; 2 * tallies.len() + 1], vec![Part::default(); tables.most_parts]);
        let mover = Mover {
            tables,
            chosen: Vec::new(),
            queue,
            queued: 0,
            is_dead: false,
            removed,
            work: 0,
        };
        let root = Snapshot { sets: live, counters: tallies };
        let mut new =
            Self { mover, memo: Memo::default(), root, live: Vec::new(), tallies: Vec::new() };
        new.restart();
        new
    }
}

impl Explorer for Tallies {
    fn name(&self) -> &'static str {
        "tallies"
    }

    fn restart(&mut self) {
        self.live.clone_from(&self.root.sets);
        self.tallies.clone_from(&self.root.counters);
        let mover = &mut self.mover;
        mover.chosen.clear();
        (mover.queued, mover.is_dead) = (0, self.tallies.contains(&0));
        for item in memchr::memchr_iter(1, &self.tallies) {
            mover.queue[mover.queued] = item as u16;
            mover.queued += 1;
        }
        mover.work += 50 + self.tallies.len() as u64 / 16;
    }

    fn step(&mut self, step: &Step) {
        let Self { mover, live, tallies, .. } = self;
        match *step {
            Step::Take(option) if contains(live, option as usize) => {
                mover.take(live, tallies, option as usize)
            }
            Step::Take(_) => mover.is_dead = true,
            Step::Skip(ref options) => {
                for &option in options.iter() {
                    if contains(live, option as usize) {
                        mover.remove(live, tallies, option as usize);
                    }
                }
            }
        }
    }

    fn look(&mut self) -> Look {
        let Self { mover, live, tallies, .. } = self;
        let (chosen, work) = (mover.chosen.len(), mover.work);
        let node = match mover.settle(live, tallies) {
            Err(()) => Node::Dead,
            Ok(None) => Node::Solved,
            Ok(Some(item)) => Node::Fork(Choice {
                item: Some(mover.tables.items[item]),
                options: mover.options(live, item).map(|option| option as u32).collect(),
                need: 1,
                is_exclusive: true,
            }),
        };
        Look { node, moves: (mover.chosen.len() - chosen) as u64, work: 80 + mover.work - work }
    }

    fn spent(&self) -> u64 {
        self.mover.work
    }

    fn snapshot(&self) -> Option<Snapshot> {
        Some(Snapshot { sets: self.live.clone(), counters: self.tallies.clone() })
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.live.clone_from(&snapshot.sets);
        self.tallies.clone_from(&snapshot.counters);
        self.mover.chosen.clear();
        (self.mover.queued, self.mover.is_dead) = (0, false);
        self.mover.work += 100;
    }

    fn search(&mut self, run: &mut Run) -> Result<(), Halt> {
        let Self { mover, memo, root, live, tallies } = self;
        let (words, items) = (root.sets.len(), root.counters.len());
        let (mut forks, mut counted, mut work) =
            (Vec::<Fork>::new(), mover.chosen.len(), mover.work);
        memo.begin(run.only_counts());
        run.spend(1, 0)?;
        loop {
            let here = &mut live[forks.len() * words..][..words];
            let counts = &mut tallies[forks.len() * items..][..items];
            let (settled, chosen) = (mover.settle(here, counts), mover.chosen.len());
            run.spend(
                (chosen - counted) as u64,
                mover.work - std::mem::replace(&mut work, mover.work),
            )?;
            match settled {
                Err(()) => run.meter.failures += 1,
                Ok(None) => run.report(&mover.chosen)?,
                Ok(Some(item)) => match memo.recall(here, None, run) {
                    Recall::Known => {}
                    recall => {
                        let is_noted = recall == Recall::Noted;
                        forks.push(Fork {
                            item,
                            tried: None,
                            untried: counts[item],
                            chosen,
                            is_noted,
                        });
                    }
                },
            }

            while let Some(done) = forks.pop_if(|fork| fork.untried == 0) {
                if done.is_noted {
                    memo.close(run);
                }
            }
            let depth = forks.len();
            let Some(fork) = forks.last_mut() else { return Ok(()) };
            live.truncate(depth * words);
            live.extend_from_within((depth - 1) * words..);
            tallies.truncate(depth * items);
            tallies.extend_from_within((depth - 1) * items..);
            let here = &mut live[depth * words..];
            fork.tried = mover.options(here, fork.item).find(|&option| Some(option) > fork.tried);
            (fork.untried, counted, mover.is_dead) = (fork.untried - 1, fork.chosen, false);
            mover.chosen.truncate(counted);
            if let Some(option) = fork.tried {
                mover.take(here, &mut tallies[depth * items..], option);
            }
        }
    }
}
