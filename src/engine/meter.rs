//! Counts a search's work, and stops it at its limits.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::Stop;

/// The clock and the flags are read once in this many nodes, by an engine whose nodes are cheap.
const NODES_BETWEEN_POLLS: u64 = 1024;
/// They are read once in this many steps of setting an engine up.
const STEPS_BETWEEN_POLLS: usize = 1 << 12;

/// Why a search ended before its tree did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller has all that it wants.
    Enough,
    Timeout,
    NodeLimit,
    Interrupted,
    /// A search that proves nothing has stopped finding anything, or a question outlasted its work.
    GaveUp,
    /// The domains have grown past what an engine may hold.
    OutOfMemory,
}

/// The limits of one search, shared by its threads.
#[derive(Debug, Default)]
pub struct Budget {
    stop: Stop,
    pub max_nodes: Option<u64>,
    cancelled: AtomicBool,
}

impl Budget {
    pub fn new(stop: Stop, max_nodes: Option<u64>) -> Self {
        Self { stop, max_nodes, cancelled: AtomicBool::new(false) }
    }

    /// The same clock, for work that has a limit on nodes of its own. Cancelling it stops nothing else.
    pub fn with_max_nodes(&self, max_nodes: Option<u64>) -> Self {
        Self::new(self.stop.clone(), max_nodes)
    }

    /// For a long loop that makes no nodes: call it with the steps taken, and now and then it checks.
    pub(crate) fn pacer(&self) -> impl FnMut(usize) -> Result<(), Halt> {
        let mut unchecked = 0;
        move |steps| {
            unchecked += steps;
            if unchecked < STEPS_BETWEEN_POLLS {
                return Ok(());
            }
            unchecked = 0;
            self.check()
        }
    }

    /// Makes every meter on this budget halt with [`Halt::Enough`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether time is up or the search was called off. Cheap enough for every few microseconds.
    pub fn check(&self) -> Result<(), Halt> {
        if self.stop.cancel.is_cancelled() {
            Err(Halt::Interrupted)
        } else if self.cancelled.load(Ordering::Relaxed) {
            Err(Halt::Enough)
        } else if self.stop.is_late() {
            Err(Halt::Timeout)
        } else {
            Ok(())
        }
    }
}

/// One thread's counters.
#[derive(Debug)]
pub struct Meter<'a> {
    pub nodes: u64,
    pub failures: u64,
    next_poll: u64,
    budget: &'a Budget,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { nodes: 0, failures: 0, next_poll: 0, budget }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Counts `nodes` more nodes, and now and then looks at the limits.
    #[inline]
    pub fn tick(&mut self, nodes: u64) -> Result<(), Halt> {
        self.nodes += nodes;
        if self.nodes > self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Looks at the limits now. An engine whose nodes are slow calls this between ticks.
    #[cold]
    pub fn poll(&mut self) -> Result<(), Halt> {
        let max_nodes = self.budget.max_nodes.unwrap_or(u64::MAX);
        if self.nodes > max_nodes {
            return Err(Halt::NodeLimit);
        }
        self.next_poll = max_nodes.min(self.nodes + NODES_BETWEEN_POLLS);
        self.budget.check()
    }
}
