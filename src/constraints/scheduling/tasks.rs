//! What is known of each task, with time running either way.

use crate::model::{Domains, Event, Flat, Narrowed, Reason, Setup, Snapshot, View};

/// Times, durations and needs are smaller than this in size, so that no sum of them overflows.
pub(super) const LARGEST: i64 = 1 << 40;

/// The part of a task that is sure to be there: its least duration, at its least need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    index: usize,
    pub earliest: i64,
    pub latest: i64,
    pub duration: i64,
    pub need: i64,
}

impl Task {
    #[inline]
    pub(super) fn earliest_end(&self) -> i64 {
        self.earliest + self.duration
    }

    #[inline]
    pub(super) fn deadline(&self) -> i64 {
        self.latest + self.duration
    }
}

/// Backwards, a task starts at the negation of its end. Reasoning about earliest starts is then
/// reasoning about latest ends, so each rule is written once.
pub(super) struct Tasks {
    starts: Vec<View>,
    durations: Vec<View>,
    /// Empty if each needs 1.
    needs: Vec<View>,
    is_backwards: bool,
    /// For each direction, the tasks by their earliest starts when last read.
    orders: [Vec<Task>; 2],
    /// Those that take some time and need something, by their earliest starts.
    pub all: Vec<Task>,
}

impl Tasks {
    /// `None` if the numbers are too large.
    pub(super) fn new([starts, durations, needs]: [&[View]; 3], setup: &mut Setup) -> Option<Self> {
        starts
            .iter()
            .chain(durations)
            .chain(needs)
            .all(|it| is_small(it, setup.flat))
            .then_some(())?;
        setup.watch_all(starts, Event::Bounds);
        durations.iter().chain(needs).for_each(|view| setup.watch(view, Event::Min));
        let task = |index| Task { index, earliest: 0, latest: 0, duration: 0, need: 0 };
        let order: Vec<Task> = (0..starts.len()).map(task).collect();
        let [starts, durations, needs] = [starts, durations, needs].map(<[View]>::to_vec);
        let orders = [order.clone(), order];
        Some(Self { starts, durations, needs, is_backwards: false, orders, all: Vec::new() })
    }

    pub(super) fn rule_out_negatives(&self, d: &mut impl Domains) -> Narrowed {
        self.durations.iter().chain(&self.needs).try_for_each(|view| view.set_min(d, 0, |_, _| {}))
    }

    pub(super) fn read(&mut self, d: &impl Snapshot, is_backwards: bool) {
        let order = &mut self.orders[usize::from(is_backwards)];
        for task in order.iter_mut() {
            let (min, max) = self.starts[task.index].bounds(d);
            task.duration = self.durations[task.index].min(d);
            task.need = self.needs.get(task.index).map_or(1, |need| need.min(d));
            (task.earliest, task.latest) = if is_backwards {
                (-max - task.duration, -min - task.duration)
            } else {
                (min, max)
            };
        }
        order.sort_by_key(|task| task.earliest);
        self.all.clear();
        self.all.extend(order.iter().filter(|task| task.duration > 0 && task.need > 0));
        self.is_backwards = is_backwards;
    }

    /// Adds a task's size to a reason, and that it starts within these limits.
    pub(super) fn say(&self, reason: &mut Reason, task: &Task, from: Option<i64>, by: Option<i64>) {
        let start = &self.starts[task.index];
        let turn = |time: i64| -time - task.duration;
        let (min, max) =
            if self.is_backwards { (by.map(turn), from.map(turn)) } else { (from, by) };
        min.into_iter().for_each(|min| reason.at_least(start, min));
        max.into_iter().for_each(|max| reason.at_most(start, max));
        let sizes = [
            (self.durations.get(task.index), task.duration),
            (self.needs.get(task.index), task.need),
        ];
        for (view, least) in sizes {
            view.filter(|view| view.var().is_some()).inspect(|view| reason.at_least(view, least));
        }
    }

    /// Makes a task start no earlier than `time`.
    pub(super) fn delay<D: Domains>(
        &self,
        d: &mut D,
        task: &Task,
        time: i64,
        why: impl Fn(&mut Reason),
    ) -> Narrowed {
        match self.is_backwards {
            true => {
                self.starts[task.index].set_max(d, -time - task.duration, |_, reason| why(reason))
            }
            false => self.starts[task.index].set_min(d, time, |_, reason| why(reason)),
        }
    }
}

pub(super) fn is_small(view: &View, flat: &Flat) -> bool {
    let (min, max) = view.bounds(flat);
    -LARGEST < min && max < LARGEST
}
