//! The propagator of a machine: overload checking, edge finding and detectable precedences.

use super::tasks::{Task, Tasks};
use crate::model::{Domains, Narrowed, Propagator, Reason};

pub(super) struct EdgeFinding {
    pub tasks: Tasks,
}

/// The tasks from some place on, of those that pass a test, and the earliest that they can all end.
#[derive(Clone, Copy)]
struct Block {
    first: usize,
    end: i64,
}

const NO_BLOCK: Block = Block { first: 0, end: i64::MIN / 2 };

impl EdgeFinding {
    /// Of the tasks from `first` on that pass a test, the block that ends last, and their length.
    #[inline]
    fn latest_block(&self, first: usize, is_in: impl Fn(usize, &Task) -> bool) -> (Block, i64) {
        let (mut block, mut length) = (NO_BLOCK, 0);
        for (at, task) in self.tasks.all.iter().enumerate().skip(first).rev() {
            if is_in(at, task) {
                length += task.duration;
                if task.earliest + length > block.end {
                    block = Block { first: at, end: task.earliest + length };
                }
            }
        }
        (block, length)
    }

    /// A task that does not fit in a window with those that must lie in it comes after them all.
    fn find_edges<D: Domains>(&self, d: &mut D, deadline: i64) -> Narrowed {
        let (all, is_in) = (&self.tasks.all, |_: usize, task: &Task| task.deadline() <= deadline);
        let (whole, mut rest) = self.latest_block(0, is_in);
        // Says that the tasks from `first` on lie in a window that ends before `end`, and that those
        // of `block` start no earlier than it does.
        let say = |reason: &mut Reason, first: usize, end: i64, block: Block| {
            for (at, task) in all.iter().enumerate().skip(first).filter(|(at, it)| is_in(*at, it)) {
                let from = all[if at >= block.first { block.first } else { first }].earliest;
                self.tasks.say(reason, task, Some(from), Some(end - 1 - task.duration));
            }
        };
        if whole.end > deadline {
            return Err(d.fail(|_, reason| say(reason, whole.first, whole.end, whole)));
        }
        let mut window = NO_BLOCK;
        for (at, task) in all.iter().enumerate().take_while(|(_, task)| task.earliest < whole.end) {
            let own = Block { first: at, end: task.earliest + rest };
            let crowded = if own.end > window.end { own } else { window };
            if is_in(at, task) {
                (window, rest) = (crowded, rest - task.duration);
            } else if crowded.end + task.duration > deadline {
                let block = self.latest_block(crowded.first, is_in).0;
                if block.end > task.earliest {
                    self.tasks.delay(d, task, block.end, |reason| {
                        say(reason, crowded.first, crowded.end + task.duration, block);
                        self.tasks.say(reason, task, Some(all[crowded.first].earliest), None);
                    })?;
                }
            }
        }
        Ok(())
    }

    /// A task comes after each that must start before it can end.
    fn follow_predecessors<D: Domains>(&self, d: &mut D, own: usize) -> Narrowed {
        let (all, task) = (&self.tasks.all, &self.tasks.all[own]);
        let is_before = |at: usize, other: &Task| at != own && other.latest < task.earliest_end();
        let (block, _) = self.latest_block(0, is_before);
        if block.end <= task.earliest {
            return Ok(());
        }
        self.tasks.delay(d, task, block.end, |reason| {
            let members =
                || all.iter().enumerate().skip(block.first).filter(|(at, it)| is_before(*at, it));
            let last = members().map(|(_, other)| other.latest).max();
            members().for_each(|(_, other)| {
                self.tasks.say(reason, other, Some(all[block.first].earliest), last)
            });
            self.tasks.say(reason, task, last.map(|last| last + 1 - task.duration), None);
        })
    }
}

impl<D: Domains> Propagator<D> for EdgeFinding {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        self.tasks.rule_out_negatives(d)?;
        for is_backwards in [false, true] {
            self.tasks.read(d, is_backwards);
            let all_done = self.latest_block(0, |_, _| true).0.end;
            for (own, task) in self.tasks.all.iter().enumerate() {
                if task.deadline() < all_done {
                    self.find_edges(d, task.deadline())?;
                }
                self.follow_predecessors(d, own)?;
            }
        }
        Ok(())
    }
}
