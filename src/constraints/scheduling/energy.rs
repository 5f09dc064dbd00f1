//! Edge finding on a resource: a span of time holds only so much energy, which is need times duration.

use std::ops::Range;

use super::tasks::{Task, Tasks};
use crate::model::{Domains, Narrowed, Reason, View};

/// Looks at each span from an earliest start to a deadline, within `window`.
pub(super) fn propagate<D: Domains>(
    d: &mut D,
    tasks: &Tasks,
    capacity: &View,
    window: &Range<i64>,
) -> Narrowed {
    let most = capacity.max(d);
    for end in tasks.all.iter().map(Task::deadline).filter(|&end| end <= window.end) {
        // The energy of the tasks inside the span, and the other task that would bring the most if it
        // started as early as it can.
        let (mut used, mut intruder): (i128, Option<(i128, &Task)>) = (0, None);
        let starters = tasks.all.iter().enumerate().rev().skip_while(|(_, it)| it.earliest >= end);
        for (first, task) in starters.take_while(|(_, task)| task.earliest >= window.start) {
            let energy = i128::from(task.need) * i128::from(task.duration.min(end - task.earliest));
            if task.deadline() <= end {
                used += energy;
            } else if intruder.is_none_or(|(greatest, _)| energy > greatest) {
                intruder = Some((energy, task));
            }
            let say = |reason: &mut Reason| {
                for inside in tasks.all[first..].iter().filter(|it| it.deadline() <= end) {
                    tasks.say(reason, inside, Some(task.earliest), Some(end - inside.duration));
                }
                reason.at_most(capacity, most);
            };
            let left = i128::from(most) * i128::from(end - task.earliest) - used;
            if left < 0 {
                return Err(d.fail(|_, reason| say(reason)));
            }
            if let Some((_, other)) = intruder.filter(|&(energy, _)| energy > left) {
                tasks.delay(d, other, end - (left / i128::from(other.need)) as i64, |reason| {
                    say(reason);
                    tasks.say(reason, other, Some(task.earliest), None);
                })?;
            }
        }
    }
    Ok(())
}
