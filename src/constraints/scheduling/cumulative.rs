//! Tasks that share a resource.

use std::ops::Range;

use super::overload::{Regrading, overload};
use super::tasks::{LARGEST, Tasks, is_small};
use super::timetable::Timetable;
use super::{MOST_PAIRED, are_apart, energy, read_tasks};
use crate::constraints::{Reading, Word};
use crate::model::{
    Boxed, Constraint, Domains, Draft, Event, Expr, Narrowed, Priority, Propagator, Scorer, Setup,
    View,
};

pub(crate) const WORD: Word = Word {
    signature: "cumulative(starts, durations, needs, capacity)",
    doc: "The tasks that run at any one time need no more than `capacity` together. No duration or \
          need is negative.",
    build: |call| {
        read_tasks(call, &["durations", "needs"])?;
        call.one(3, Reading::Numbers)?;
        Ok(Cumulative.into())
    },
};

/// Every time at which a task can run.
pub(crate) const ALWAYS: Range<i128> = -1 << 65..1 << 65;
/// Energy is looked at on every run after it has found something, and then ever more rarely.
const LONGEST_REST: u32 = 64;

/// The scope is the starts, the durations, the needs, and the capacity.
#[derive(Debug)]
pub(crate) struct Cumulative;

fn parts<T>(scope: &[T]) -> ([&[T]; 3], &T) {
    let count = scope.len() / 3;
    ([0, 1, 2].map(|at| &scope[at * count..][..count]), &scope[3 * count])
}

impl Constraint for Cumulative {
    fn holds(&self, values: &[i64]) -> bool {
        Resource { window: ALWAYS }.holds(values)
    }

    fn lower(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let ([starts, durations, needs], &capacity) = parts(scope);
        let mut all = vec![exprs.holds(Resource { window: ALWAYS }.into(), scope.to_vec())];
        for b in (0..starts.len()).filter(|_| starts.len() <= MOST_PAIRED) {
            for a in 0..b {
                let need: i128 =
                    [a, b].iter().map(|&at| i128::from(exprs.bounds(needs[at]).0)).sum();
                if need > exprs.bounds(capacity).1.into() {
                    all.extend(are_apart([a, b].map(|at| (starts[at], durations[at])), exprs));
                }
            }
        }
        Some(exprs.all(all))
    }
}

/// The same relation, but the capacity holds only within a window of time, which is not empty.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub window: Range<i128>,
}

impl Resource {
    fn grade(&self, values: &[i64]) -> u128 {
        let (tasks, &capacity) = parts(values);
        overload(tasks, capacity, &self.window)
    }
}

impl Constraint for Resource {
    fn holds(&self, values: &[i64]) -> bool {
        self.grade(values) == 0
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let (tasks, capacity) = parts(scope);
        is_small(capacity, setup.flat).then_some(())?;
        let tasks = Tasks::new(tasks, setup)?;
        setup.watch(capacity, Event::Max);
        (setup.priority, setup.cost) = (Priority::Medium, 5 * setup.cost);
        let far = 4 * i128::from(LARGEST);
        let [start, end] =
            [self.window.start, self.window.end].map(|it| it.clamp(-far, far) as i64);
        let (capacity, timetable) = (capacity.clone(), Timetable::default());
        Some(Box::new(Sharing { tasks, capacity, window: start..end, timetable, rest: (0, 0) }))
    }

    fn scorer(&self, bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        let own = self.clone();
        Some(Box::new(Regrading {
            values: vec![0; bounds.len()],
            grade: move |it: &[i64]| own.grade(it),
        }))
    }
}

struct Sharing {
    tasks: Tasks,
    capacity: View,
    window: Range<i64>,
    timetable: Timetable,
    /// For how many runs energy has been left alone, and for how many it is to be.
    rest: (u32, u32),
}

impl<D: Domains> Propagator<D> for Sharing {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        self.tasks.rule_out_negatives(d)?;
        let (rested, due) = self.rest;
        self.rest = if rested < due { (rested + 1, due) } else { (0, LONGEST_REST.min(due + 1)) };
        for is_backwards in [false, true] {
            let Range { start, end } = self.window;
            let window = if is_backwards { -end..-start } else { start..end };
            self.tasks.read(d, is_backwards);
            self.timetable.propagate(d, &self.tasks, &self.capacity, &window)?;
            if rested >= due {
                energy::propagate(d, &self.tasks, &self.capacity, &window)
                    .inspect_err(|_| self.rest = (0, due / 4))?;
            }
        }
        Ok(())
    }
}
