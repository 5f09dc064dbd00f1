//! The search loop: depth first, two branches to a node, and able to pause anywhere.

use std::ops::Range;

use super::branching::{Brancher, Decision};
use super::shape::Stage;
use super::space::Space;
use crate::engine::{Budget, Halt, Meter, Reached};
use crate::model::{Fact, Fail, Flat, Mark, Snapshot, Var};

/// With this many entries to spare on the trail, the way back is forgotten, and recomputed if need be.
const MOST_SPARE_ENTRIES: usize = 1 << 22;
const FAILURES_PER_SAMPLE: u64 = 16;

/// A node whose second branch is still to come.
struct Frame {
    mark: Mark,
    decision: Decision,
    first_open: usize,
    /// How many second branches lead to it.
    seconds: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeStatus {
    /// Nothing is left to propagate, and nothing has failed.
    Open,
    /// Propagation has outlasted a turn.
    Propagating,
    /// A solution has been reported.
    Solved,
    Failed,
}

pub(super) struct DepthFirst {
    pub space: Space,
    pub brancher: Brancher,
    /// Whether free answers are left open.
    pub skips_free: bool,
    /// Required at every node: the bound of branch and bound.
    pub bound: Fact,
    /// Whether each completion of the helpers is wanted, as it is when they bear on the objective.
    pub tries_completions: bool,
    pub failures: u64,
    /// While it weights variables: how many failures were sampled, and the open answers at them.
    pub samples: (u64, u64),
    /// The frames' decisions and these second branches together lead from `top` to the present node.
    frames: Vec<Frame>,
    seconds: Vec<Decision>,
    top: Mark,
    /// How many of the first frames have void marks.
    forgotten: usize,
    /// All of them will, once the trail is twice what compacting last left, and this much more.
    compacted: usize,
    pub spare_entries: usize,
    /// Every variable before this place in the shape's order is fixed.
    first_open: usize,
    state: NodeStatus,
    /// `None` if propagation fails at once.
    root: Option<Mark>,
}

impl DepthFirst {
    pub(super) fn new(
        mut space: Space,
        brancher: Brancher,
        assumptions: &[Fact],
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let is_open = space.start(assumptions, budget)?;
        Ok(Self {
            root: is_open.then(|| space.store.mark()),
            top: space.store.mark(),
            compacted: space.store.mark().entries(),
            spare_entries: MOST_SPARE_ENTRIES,
            space,
            brancher,
            skips_free: false,
            bound: Fact::TRUE,
            tries_completions: false,
            failures: 0,
            samples: (0, 0),
            frames: Vec::new(),
            seconds: Vec::new(),
            forgotten: 0,
            first_open: 0,
            state: if is_open { NodeStatus::Open } else { NodeStatus::Failed },
        })
    }

    /// Starts afresh on the subtree that these decisions lead to. Says whether it is open.
    pub(super) fn go_to(&mut self, path: &[Decision], budget: &Budget) -> Result<bool, Halt> {
        self.frames.clear();
        self.seconds.clear();
        if self.state == NodeStatus::Propagating {
            self.space.abandon();
        }
        (self.first_open, self.forgotten, self.state) = (0, 0, NodeStatus::Failed);
        let Some(root) = self.root else { return Ok(false) };
        self.space.undo(root);
        for decision in [Decision::Fact(self.bound)].iter().chain(path) {
            if !self.take(*decision, budget)? {
                return Ok(false);
            }
        }
        (self.state, self.top) = (NodeStatus::Open, self.space.store.mark());
        Ok(true)
    }

    /// Applies a decision and propagates. Says whether the node is open.
    #[inline(always)]
    pub(super) fn take(&mut self, decision: Decision, budget: &Budget) -> Result<bool, Halt> {
        let change = decision.apply(&mut self.space.store);
        self.space.propagate(change, budget)
    }

    /// Applies a decision, and propagates until the space's work passes this total.
    #[inline(always)]
    fn enter(&mut self, decision: Decision, work: u64, budget: &Budget) -> Result<(), Halt> {
        let change = decision.apply(&mut self.space.store);
        self.state = match self.space.propagate_until(change, work, budget)? {
            Some(true) => NodeStatus::Open,
            Some(false) => NodeStatus::Failed,
            None => NodeStatus::Propagating,
        };
        Ok(())
    }

    /// Whether the trail has outgrown its room.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.space.store.mark().entries() > 2 * self.compacted + self.spare_entries
    }

    /// Keeps the trail within its room, at an open node. Says whether it had to.
    #[inline(always)]
    fn make_room(&mut self) -> bool {
        let is_full = self.is_full();
        if is_full {
            self.space.compact(self.top);
            self.compacted = self.space.store.mark().entries();
        }
        is_full
    }

    /// Recomputes the node of a frame that was just popped, and says whether it is still open.
    #[cold]
    fn recompute(&mut self, budget: &Budget) -> Result<bool, Halt> {
        self.space.undo(self.top);
        (self.first_open, self.forgotten) = (0, self.frames.len());
        let firsts = self.frames.iter().map(|frame| frame.decision);
        for decision in firsts.chain(self.seconds.iter().copied()).collect::<Vec<_>>() {
            if !self.take(decision, budget)? {
                return Ok(false);
            }
            self.make_room();
        }
        Ok(true)
    }

    /// The decision at an open node and its stage, or `None` at a solution.
    #[inline(always)]
    pub(super) fn choose(&mut self) -> Option<(Decision, Stage)> {
        let (store, shape) = (&self.space.store, &self.brancher.shape);
        loop {
            self.first_open +=
                shape.vars[self.first_open..].iter().position(|&var| store.value(var).is_none())?;
            let (stage, end) = shape.stage(self.first_open);
            if stage != Stage::Free || !self.skips_free {
                self.space.work += self.brancher.cost(end - self.first_open);
                return Some((self.brancher.decide(store, self.first_open..end), stage));
            }
            self.first_open = end;
        }
    }

    /// Goes on to the next solution, or until the space's work or the failures reach these totals.
    ///
    /// The solutions not yet reported lie under the present node or a frame's second branch.
    pub(super) fn run(
        &mut self,
        flat: &Flat,
        meter: &mut Meter,
        work: u64,
        failures: u64,
    ) -> Result<Reached, Halt> {
        if self.state == NodeStatus::Solved {
            let completion = self.brancher.shape.ends[1];
            while !self.tries_completions
                && self.frames.pop_if(|frame| frame.first_open >= completion).is_some()
            {
            }
            self.state = NodeStatus::Failed;
            self.forgotten = self.forgotten.min(self.frames.len());
        } else if self.state != NodeStatus::Failed {
            self.enter(Decision::Fact(self.bound), work, meter.budget())?;
        }
        // Propagation pauses only once the work is used up, so here a node is open or has failed.
        while self.space.work < work && self.failures < failures {
            let decision = if self.state == NodeStatus::Open {
                let Some((decision, _)) = self.choose() else {
                    self.state = NodeStatus::Solved;
                    return Ok(Reached::Solution);
                };
                if self.make_room() {
                    self.forgotten = self.frames.len();
                }
                self.frames.push(Frame {
                    mark: self.space.store.mark(),
                    decision,
                    first_open: self.first_open,
                    seconds: self.seconds.len(),
                });
                decision
            } else {
                let Some(frame) = self.frames.pop() else { return Ok(Reached::End) };
                self.seconds.truncate(frame.seconds);
                if self.frames.len() >= self.forgotten {
                    self.space.undo(frame.mark);
                    self.first_open = frame.first_open;
                } else if !self.recompute(meter.budget())? {
                    continue;
                }
                if self.space.store.assume(self.bound).is_err() {
                    self.space.propagate(Err(Fail), meter.budget())?;
                    continue;
                }
                *self.seconds.push_mut(frame.decision.negated())
            };
            meter.tick(1)?;
            self.space.work += 4;
            self.enter(decision, work, meter.budget())?;
            if self.state == NodeStatus::Failed {
                meter.failures += 1;
                self.failures += 1;
                if self.brancher.increment > 0.0 {
                    self.brancher.blame(flat, self.space.culprit, decision.var());
                    if self.failures.is_multiple_of(FAILURES_PER_SAMPLE) {
                        self.sample_failure();
                    }
                }
            }
        }
        Ok(if self.state == NodeStatus::Failed && self.frames.is_empty() {
            Reached::End
        } else {
            Reached::WorkLimit
        })
    }

    /// Goes on in `fresh`, a depth-first search of the same variables, with all that it has found out.
    pub(super) fn move_to(&mut self, fresh: DepthFirst) {
        let old = std::mem::replace(self, fresh);
        self.brancher = Brancher {
            shape: self.brancher.shape.clone(),
            order: self.brancher.order,
            ..old.brancher
        };
        (self.bound, self.tries_completions, self.failures) =
            (old.bound, old.tries_completions, old.failures);
        self.samples = old.samples;
    }

    /// What the second branches near the top say, since their first branches are done: facts, each
    /// written twice, and then pairs with the negation of the first open decision.
    pub(super) fn short_nogoods(&self) -> impl Iterator<Item = [Fact; 2]> {
        let end =
            |depth: usize| self.frames.get(depth).map_or(self.seconds.len(), |frame| frame.seconds);
        let facts =
            |range: Range<usize>| self.seconds[range].iter().filter_map(|second| second.fact());
        let first = self.frames.first().and_then(|frame| frame.decision.fact());
        let pairs = facts(end(0)..end(1)).filter_map(move |fact| Some([!first?, fact]));
        facts(0..end(0)).map(|fact| [fact; 2]).chain(pairs)
    }

    #[cold]
    fn sample_failure(&mut self) {
        let shape = &self.brancher.shape;
        let answers = shape.vars[..shape.ends[0]].iter().skip(self.first_open);
        let open = answers.filter(|&&var| self.space.store.value(var).is_none()).count();
        self.samples = (self.samples.0 + 1, self.samples.1 + open as u64);
    }

    /// The codes of the first `count` variables at a solution.
    pub(super) fn read(&self, count: usize, codes: &mut Vec<i64>) {
        codes.clear();
        codes.extend((0..count as u32).map(|var| self.space.store.min(Var(var))));
    }
}
