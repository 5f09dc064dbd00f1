//! What the three backtracking searches have in common, so that a tree can be sampled, cut into
//! tasks and searched without knowing which of them walks it.

use std::sync::Arc;

use crate::engine::{Halt, Meter};

/// The limits are looked at after this much work, however few nodes it took.
const WORK_BETWEEN_POLLS: u64 = 200_000;

/// One decision on the way down from the root.
#[derive(Clone, Debug)]
pub(super) enum Decision {
    Take(u32),
    Skip(Arc<[u32]>),
}

/// A subtree, each of whose solutions stands for `weight` when counting.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub path: Vec<Decision>,
    pub weight: u64,
}

impl Branch {
    pub(super) fn whole() -> Self {
        Self { path: Vec::new(), weight: 1 }
    }

    pub(super) fn then(&self, step: Decision) -> Self {
        Self { path: self.path.iter().cloned().chain([step]).collect(), weight: self.weight }
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = u32> {
        self.path.iter().filter_map(|step| match step {
            Decision::Take(option) => Some(*option),
            Decision::Skip(_) => None,
        })
    }
}

/// Options of which a solution takes at least `need`.
pub(super) struct Choice {
    /// The item that they share, if there is one.
    pub item: Option<u32>,
    pub options: Vec<u32>,
    pub need: u32,
    /// Whether a solution takes exactly one.
    pub is_exclusive: bool,
}

impl Choice {
    /// Branch `k` takes option `k` and none before it. With no need, the last takes none at all.
    pub(super) fn branches(&self) -> usize {
        self.options.len() + 1 - self.need as usize
    }
}

/// A copy of an explorer's state, whose meaning only the explorer knows.
pub(super) struct Snapshot {
    pub sets: Vec<u64>,
    pub counters: Vec<u8>,
}

pub(super) enum Node {
    Dead,
    Solved,
    Fork(Choice),
}

/// A node, and the forced moves that led to it.
pub(super) struct Look {
    pub node: Node,
    pub moves: u64,
    /// The work that a search would spend on them.
    pub work: u64,
}

pub(super) trait Explorer {
    fn name(&self) -> &'static str;

    /// Goes back to the root.
    fn restart(&mut self);

    /// Taking an option that is ruled out leads to a dead node.
    fn step(&mut self, step: &Decision);

    /// Makes every forced move.
    fn look(&mut self) -> Look;

    /// The work done so far by all but `search`.
    fn spent(&self) -> u64;

    /// Reports every solution below the current node. After it, only `restart` may follow.
    fn search(&mut self, run: &mut Run) -> Result<(), Halt>;

    /// The current state, if copying it is cheap. It omits which options were taken.
    fn snapshot(&self) -> Option<Snapshot> {
        None
    }

    fn restore(&mut self, _snapshot: &Snapshot) {}

    fn go_to(&mut self, path: &[Decision]) {
        self.restart();
        path.iter().for_each(|step| self.step(step));
    }
}

/// Receives a solution's options, in no order.
pub(super) type Visit<'a> = dyn FnMut(&[u32]) -> Result<(), Halt> + 'a;

/// The totals of one search. A unit of work is about a nanosecond, but is counted, not timed.
pub(super) struct Run<'a, 'b> {
    pub meter: &'a mut Meter<'b>,
    pub solutions: u128,
    pub work: u64,
    /// Past this much work the search halts as if at its limit on nodes.
    pub most_work: u64,
    next_poll: u64,
    visit: Option<&'a mut Visit<'a>>,
}

impl<'a, 'b> Run<'a, 'b> {
    pub(super) fn new(meter: &'a mut Meter<'b>, visit: Option<&'a mut Visit<'a>>) -> Self {
        Self { meter, solutions: 0, work: 0, most_work: u64::MAX, next_poll: 0, visit }
    }

    #[inline]
    pub(super) fn spend(&mut self, nodes: u64, work: u64) -> Result<(), Halt> {
        self.work += work;
        self.meter.tick(nodes)?;
        if self.work > self.next_poll { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.next_poll = self.most_work.min(self.work + WORK_BETWEEN_POLLS);
        if self.work > self.most_work { Err(Halt::NodeLimit) } else { self.meter.poll() }
    }

    /// Goes on with a search whose solutions are not in this one's terms. `translate` passes them on.
    pub(super) fn delegate(
        &mut self,
        explorer: &mut dyn Explorer,
        mut translate: impl FnMut(&[u32], &mut Visit) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut visit =
            self.visit.as_deref_mut().map(|visit| move |chosen: &[u32]| translate(chosen, visit));
        let mut inner = Run::new(self.meter, visit.as_mut().map(|visit| visit as &mut Visit));
        inner.most_work = self.most_work.saturating_sub(self.work);
        let outcome = explorer.search(&mut inner);
        self.solutions += inner.solutions;
        self.work += inner.work;
        outcome
    }

    pub(super) fn only_counts(&self) -> bool {
        self.visit.is_none()
    }

    #[inline]
    pub(super) fn report(&mut self, chosen: &[u32]) -> Result<(), Halt> {
        self.solutions += 1;
        self.visit.as_mut().map_or(Ok(()), |visit| visit(chosen))
    }
}
