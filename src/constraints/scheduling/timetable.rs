//! Timetabling: the parts of tasks that are there wherever they start leave the others less room.

use std::ops::Range;

use super::tasks::{Task, Tasks};
use crate::model::{Domains, Narrowed, Reason, View};

/// The load of the compulsory parts, from each of some times until the next.
#[derive(Default)]
pub(super) struct Timetable {
    steps: Vec<(i64, i64)>,
    events: Vec<(i64, i64)>,
}

fn covers(task: &Task, time: i64) -> bool {
    task.latest <= time && time < task.earliest_end()
}

/// Adds tasks that run all through `times` and need more than `room` together.
fn say_load(tasks: &Tasks, times: Range<i64>, room: i64, reason: &mut Reason) {
    let running = || tasks.all.iter().filter(|task| covers(task, times.start));
    let mut spare = running().map(|task| task.need).sum::<i64>() - room;
    for task in running() {
        match task.need < spare {
            true => spare -= task.need,
            false => tasks.say(reason, task, Some(times.end - task.duration), Some(times.start)),
        }
    }
}

impl Timetable {
    /// The capacity holds only within `window`.
    pub(super) fn propagate<D: Domains>(
        &mut self,
        d: &mut D,
        tasks: &Tasks,
        capacity: &View,
        window: &Range<i64>,
    ) -> Narrowed {
        self.build(tasks, window);
        let spans =
            |first: usize| self.steps[first..].windows(2).map(|it| (it[0].0..it[1].0, it[0].1));
        let Some((times, peak)) = spans(0).max_by_key(|span| span.1) else { return Ok(()) };
        let (most, middle) = (capacity.max(d), times.start.midpoint(times.end - 1));
        let least = peak.min(most + 1);
        capacity.set_min(d, least, |_, reason| {
            say_load(tasks, middle..middle + 1, least - 1, reason)
        })?;
        for task in tasks.all.iter().filter(|it| it.earliest < it.latest && peak + it.need > most) {
            let mut start = task.earliest;
            for (times, load) in
                spans(self.steps.partition_point(|step| step.0 <= start).max(1) - 1)
            {
                if times.start >= start + task.duration {
                    break;
                }
                if times.end > start && load + task.need > most && !covers(task, times.start) {
                    let first = times.end.min(start + task.duration) - 1;
                    tasks.delay(d, task, times.end, |reason| {
                        say_load(tasks, first..times.end, most - task.need, reason);
                        tasks.say(reason, task, Some(first + 1 - task.duration), None);
                        reason.at_most(capacity, most);
                    })?;
                    start = times.end;
                }
            }
        }
        Ok(())
    }

    fn build(&mut self, tasks: &Tasks, window: &Range<i64>) {
        self.events.clear();
        for task in tasks.all.iter().filter(|task| task.latest < task.earliest_end()) {
            let within = |time: i64| time.clamp(window.start, window.end);
            self.events.extend([
                (within(task.latest), task.need),
                (within(task.earliest_end()), -task.need),
            ]);
        }
        self.events.extend([(window.start, 0), (window.end, 0)]);
        self.events.sort_unstable_by_key(|event| event.0);
        self.steps.clear();
        let mut load = 0;
        for events in self.events.chunk_by(|a, b| a.0 == b.0) {
            load += events.iter().map(|event| event.1).sum::<i64>();
            self.steps.push((events[0].0, load));
        }
    }
}
