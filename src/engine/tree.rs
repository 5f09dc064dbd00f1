//! The one interface through which every exhaustive engine is run.

use super::{Halt, Meter};

/// A number of solutions, of any size.
pub type Count = num_bigint::BigUint;

/// Where a resumable search has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reached {
    Solution,
    /// There is no solution, or no other.
    End,
    /// It can go on from here.
    WorkLimit,
}

/// Receives each solution, and may end the search by returning a [`Halt`].
pub(crate) type Found<'a> = dyn FnMut(&[i64]) -> Result<(), Halt> + 'a;

/// A search tree, cut into a fixed list of tasks.
///
/// The list depends only on the problem and the goal, never on threads or vector width, so
/// running the tasks in any arrangement and merging them in order gives the same output.
pub(crate) trait Tree: Sync {
    /// How many tasks there are. Each solution belongs to exactly one.
    fn tasks(&self) -> usize;

    /// The working memory of one thread.
    fn walker(&self) -> Box<dyn Walker + '_>;
}

/// Runs tasks of a [`Tree`], one after another, in any order.
pub(crate) trait Walker {
    /// Reports each solution of `task`, in an order that depends only on the task.
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt>;

    /// Adds the task's share of the solutions to `total`; on a halt, the share found so far.
    ///
    /// Under symmetry a share need not be the number that `list` reports. The shares of all tasks
    /// add up to the number of solutions, and no partial sum exceeds it.
    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        let mut solutions: u64 = 0;
        let outcome = self.list(task, meter, &mut |_| {
            solutions += 1;
            Ok(())
        });
        *total += solutions;
        outcome
    }
}
