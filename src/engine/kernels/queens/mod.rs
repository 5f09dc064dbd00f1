//! The queens kernel, for boards up to 64 by 64 with any squares blocked.
//!
//! It lists by [`backtrack`]ing. It counts by a [`join`] of the board's halves, unless the board
//! is so sparse that backtracking takes fewer steps than the join has splits to look at.

mod backtrack;
mod join;
#[cfg(test)]
mod tests;

use self::backtrack::Position;
use self::join::Join;
use crate::analyse::queens::QueensBoard;
use crate::engine::{Count, Found, Halt, Meter, Tree, Walker};

/// The search of a [`QueensBoard`]. Its solutions are assignments of the model that it came from.
pub(crate) struct Queens {
    board: QueensBoard,
    /// The tasks of a listing. A tree made for the join lists everything in its first task.
    positions: Vec<Position>,
    join: Option<Join>,
}

impl Queens {
    /// `will_count` spends a moment on making counting fast. Either way it can list and count.
    pub(crate) fn new(board: QueensBoard, will_count: bool) -> Self {
        let open = board.open();
        let root = Position::root(open);
        let nodes = root.estimate_nodes();
        if will_count && open.len() <= join::LARGEST && nodes > join::overhead(open) {
            Self { join: Some(Join::new(open)), positions: vec![root], board }
        } else {
            Self { join: None, positions: root.into_tasks(nodes), board }
        }
    }

    /// How it will search, for `--stats`.
    pub(crate) fn method(&self) -> String {
        match self.join.as_ref().map(Join::symmetries) {
            None => "backtracking on bit sets".into(),
            Some(1) => "a join of half boards".into(),
            Some(symmetries) => format!("a join of half boards, with {symmetries} symmetries"),
        }
    }
}

impl Tree for Queens {
    fn tasks(&self) -> usize {
        self.positions.len().max(self.join.as_ref().map_or(1, Join::tasks))
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Queens {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let Some(position) = self.positions.get(task) else { return Ok(()) };
        let mut assignment = Vec::new();
        position.search(meter, &mut |columns| {
            self.board.assign(columns, &mut assignment);
            found(&assignment)
        })
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        match (&self.join, self.positions.get(task)) {
            (Some(join), _) if task < join.tasks() => join.count(task, meter, total),
            (None, Some(position)) => {
                let mut solutions: u64 = 0;
                let outcome = position.search(meter, &mut |_| {
                    solutions += 1;
                    Ok(())
                });
                *total += solutions;
                outcome
            }
            _ => Ok(()),
        }
    }
}
