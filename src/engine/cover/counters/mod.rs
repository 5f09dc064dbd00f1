//! Backtracking on counters, for sparse matrices of middling size.
//!
//! A state is the set of live options, and a byte for each primary item that counts its own. A move
//! lowers the counters of the few options that it removes, and queues the items that fall to one.
//! Each branch copies the state, so nothing is undone.

mod lists;
mod mover;

use super::explore::{Choice, Decision, Explorer, Look, Node, Run, Snapshot};
use super::memo::{Memo, Recall};
use super::set::contains;
use crate::data::matrix::Matrix;
use crate::engine::Halt;
use lists::Tables;
use mover::{Mover, best_item};

/// A covered item's tally starts again from the top, and must stay above every open one's.
pub(super) const LONGEST_COLUMN: usize = 127;

/// A node of the search, part of the way through its branches.
struct Fork {
    item: usize,
    /// No option to try lies before this one.
    from: usize,
    untried: u8,
    chosen: usize,
    is_noted: bool,
}

pub(super) struct Counters {
    mover: Mover,
    memo: Memo,
    root: Snapshot,
    /// The state at each depth, the current node's first until a search begins.
    live: Vec<u64>,
    counters: Vec<u8>,
}

impl Counters {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let tables = Tables::new(matrix);
        let (mut live, mut counters) =
            (vec![0; matrix.option_count().div_ceil(64)], vec![0; tables.items.len()]);
        for option in matrix.usable_options() {
            live[option / 64] |= 1 << (option % 64);
            tables.covered[option].iter().for_each(|&item| counters[usize::from(item)] += 1);
        }
        let mover = Mover::new(tables, matrix.option_count());
        let root = Snapshot { sets: live, counters };
        let mut new =
            Self { mover, memo: Memo::default(), root, live: Vec::new(), counters: Vec::new() };
        new.restart();
        new
    }
}

impl Explorer for Counters {
    fn name(&self) -> &'static str {
        "counters"
    }

    fn restart(&mut self) {
        self.live.clone_from(&self.root.sets);
        self.counters.clone_from(&self.root.counters);
        self.mover.reset(&self.counters);
    }

    fn step(&mut self, step: &Decision) {
        let Self { mover, live, counters, .. } = self;
        match *step {
            Decision::Take(option) if contains(live, option as usize) => {
                mover.take(live, counters, option as usize)
            }
            Decision::Take(_) => mover.is_dead = true,
            Decision::Skip(ref options) => {
                for &option in options.iter() {
                    if contains(live, option as usize) {
                        mover.skip(live, counters, option as usize);
                    }
                }
            }
        }
    }

    fn look(&mut self) -> Look {
        let Self { mover, live, counters, .. } = self;
        let (chosen, work) = (mover.chosen.len(), mover.work);
        let node = match mover.settle(live, counters).then(|| best_item(counters)) {
            None => Node::Dead,
            Some(None) => Node::Solved,
            Some(Some(item)) => {
                let next = |from| mover.next_option(live, item, from);
                let options = std::iter::successors(next(0), |option| next(option + 1));
                let options = options.map(|option| option as u32).collect();
                Node::Fork(Choice {
                    item: Some(mover.tables.items[item]),
                    options,
                    need: 1,
                    is_exclusive: true,
                })
            }
        };
        Look { node, moves: (mover.chosen.len() - chosen) as u64, work: 80 + mover.work - work }
    }

    fn spent(&self) -> u64 {
        self.mover.work
    }

    fn snapshot(&self) -> Option<Snapshot> {
        Some(Snapshot { sets: self.live.clone(), counters: self.counters.clone() })
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.live.clone_from(&snapshot.sets);
        self.counters.clone_from(&snapshot.counters);
        self.mover.reset(&self.counters);
    }

    fn search(&mut self, run: &mut Run) -> Result<(), Halt> {
        let Self { mover, memo, root, live, counters } = self;
        let (words, items) = (root.sets.len(), root.counters.len());
        let (mut forks, mut counted, mut work) =
            (Vec::<Fork>::new(), mover.chosen.len(), mover.work);
        memo.begin(run.only_counts());
        run.spend(1, 0)?;
        loop {
            let here = &mut live[forks.len() * words..][..words];
            let counts = &mut counters[forks.len() * items..][..items];
            let (settled, chosen) =
                (mover.settle(here, counts).then(|| best_item(counts)), mover.chosen.len());
            run.spend(
                (chosen - counted) as u64,
                mover.work - std::mem::replace(&mut work, mover.work),
            )?;
            match settled {
                None => run.meter.failures += 1,
                Some(None) => run.report(&mover.chosen)?,
                Some(Some(item)) => match memo.recall(here, None, run) {
                    Recall::Known => {}
                    recall => {
                        let is_noted = recall == Recall::Noted;
                        forks.push(Fork { item, from: 0, untried: counts[item], chosen, is_noted });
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
            counters.truncate(depth * items);
            counters.extend_from_within((depth - 1) * items..);
            let here = &mut live[depth * words..];
            (fork.untried, counted, mover.is_dead) = (fork.untried - 1, fork.chosen, false);
            mover.chosen.truncate(counted);
            if let Some(option) = mover.next_option(here, fork.item, fork.from) {
                fork.from = option + 1;
                mover.take(here, &mut counters[depth * items..], option);
            }
        }
    }
}
