//! Tasks in time: on one machine, or on a resource with a capacity.

pub(crate) mod cumulative;
mod edge_finding;
mod energy;
pub(crate) mod no_overlap;
mod overload;
mod tasks;
#[cfg(test)]
mod tests;
mod timetable;

use super::{Call, Reading};
use crate::model::{Comparison, Draft, Expr};

/// Up to this many tasks, each pair that cannot run together gets a rule of its own, which gives a
/// search their order to decide and to learn about.
const MOST_PAIRED: usize = 150;

/// Adds the starts to the scope, and then each named list after them, which must be as long.
fn read_tasks(call: &mut dyn Call, names: &[&str]) -> Result<(), String> {
    let tasks = call.list(0, Reading::Numbers)?;
    (1..).zip(names).try_for_each(|(argument, name)| {
        match call.list(argument, Reading::Numbers)? {
            count if count == tasks => Ok(()),
            count => Err(format!(
                "`starts` has {tasks} items and `{name}` has {count}; each task needs one of each"
            )),
        }
    })
}

/// That one of two tasks, each a start and a duration, takes no time or ends before the other starts.
fn are_apart(tasks: [(Expr, Expr); 2], exprs: &mut Draft) -> Option<Expr> {
    let mut ways = Vec::new();
    for [(start, duration), (other, _)] in [tasks, [tasks[1], tasks[0]]] {
        let end = exprs.linear([(1, start), (1, duration)], 0).ok()?;
        ways.push(exprs.compare(Comparison::AtMost, end, other));
        ways.push(exprs.compare(Comparison::AtMost, duration, Expr::FALSE));
    }
    Some(exprs.any(ways))
}
