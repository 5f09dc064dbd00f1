//! Runs a tree's tasks on the request's threads, and merges what they find in order.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use super::ordered::{Feed, in_order};
use super::{Format, Found, Observer, Request};
use crate::base::Instant;
use crate::engine::{Budget, Count, Halt, Meter, Tree, Walker};

/// Solutions are handed over in parcels of about this many bytes, or after this long.
const PARCEL_BYTES: usize = 64 << 10;
const PARCEL_TIME: Duration = Duration::from_millis(50);

/// What one thread does with each solution of an engine. It may leave one out, by returning `None`,
/// and otherwise says how many of its values to keep.
pub(super) type Sieve<'a> = dyn FnMut(&[i64]) -> Result<Option<usize>, Wrong> + 'a;

/// An engine gave something that is not a solution. That is a fault in the engine.
#[derive(Clone, Debug)]
pub(super) struct Wrong(pub String);

/// The sums of a run.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub solutions: Count,
    pub nodes: u64,
    pub failures: u64,
    pub halt: Option<Halt>,
    pub wrong: Option<Wrong>,
}

impl Tally {
    pub(super) fn add(&mut self, other: Tally) {
        self.solutions += other.solutions;
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.halt = self.halt.or(other.halt);
        self.wrong = self.wrong.take().or(other.wrong);
    }
}

#[derive(Default)]
struct Parcel {
    task: usize,
    values: Vec<i64>,
    text: Vec<u8>,
    /// Where each solution's values and text end.
    ends: Vec<(usize, usize)>,
}

impl Parcel {
    fn bytes(&self) -> usize {
        8 * self.values.len() + self.text.len() + 16 * self.ends.len()
    }

    fn solutions(&self) -> impl Iterator<Item = Found<'_>> {
        let starts = std::iter::once(&(0, 0)).chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| Found {
            values: &self.values[start.0..end.0],
            text: &self.text[start.1..end.1],
            task: self.task,
        })
    }
}

/// Walks the shard's tasks: `each` on the workers, and `consume` on this thread for what they send.
fn walk<T: Send>(
    tree: &dyn Tree,
    request: &Request,
    budget: &Budget,
    each: impl Fn(
        &mut dyn Walker,
        usize,
        &mut Meter,
        &mut Tally,
        &mut dyn Feed<usize, T>,
    ) -> Result<(), Halt>
    + Sync,
    consume: impl FnMut(T) -> ControlFlow<()>,
) -> Tally {
    let tasks = request.shard.tasks(tree.tasks());
    let threads = if request.max_nodes.is_some() { 1 } else { request.threads.min(tasks.len()) };
    request.progress.start(tasks.len());
    let total = Mutex::new(Tally::default());
    let work = |feed: &mut dyn Feed<usize, T>| {
        let (mut walker, mut meter, mut tally) = (None, Meter::new(budget), Tally::default());
        while let Some(task) = feed.next() {
            // A lone task may hold what was found before the time ran out, and looks at the limits itself.
            let allowed = if tree.tasks() == 1 { Ok(()) } else { budget.check() };
            let walker = walker.get_or_insert_with(|| tree.walker());
            tally.halt = allowed
                .and_then(|()| each(&mut **walker, task, &mut meter, &mut tally, feed))
                .err();
            if tally.halt.is_some() {
                break;
            }
            request.progress.advance();
        }
        (tally.nodes, tally.failures) = (meter.nodes, meter.failures);
        total.lock().expect("adding does not panic").add(tally);
    };
    in_order(threads, tasks, work, consume);
    total.into_inner().expect("adding does not panic")
}

pub(super) fn count(tree: &dyn Tree, request: &Request, budget: &Budget) -> Tally {
    let each =
        |walker: &mut dyn Walker,
         task: usize,
         meter: &mut Meter,
         tally: &mut Tally,
         _: &mut dyn Feed<usize, ()>| { walker.count(task, meter, &mut tally.solutions) };
    walk(tree, request, budget, each, ControlFlow::Continue)
}

/// Reports solutions until `wanted` are found. `sieve` makes each task its own [`Sieve`].
pub(super) fn list<'a>(
    tree: &dyn Tree,
    request: &Request,
    budget: &Budget,
    wanted: Option<u64>,
    (sieve, format): (&(dyn Fn() -> Box<Sieve<'a>> + Sync), &Format),
    observer: &mut dyn Observer,
) -> Tally {
    let each = |walker: &mut dyn Walker,
                task: usize,
                meter: &mut Meter,
                tally: &mut Tally,
                feed: &mut dyn Feed<usize, Parcel>| {
        let (mut parcel, mut sieve, mut found, mut sent_at) =
            (Parcel { task, ..Parcel::default() }, sieve(), 0, Instant::now());
        let mut send = |parcel: &mut Parcel| {
            let bytes = parcel.bytes();
            let sent =
                feed.send(std::mem::replace(parcel, Parcel { task, ..Parcel::default() }), bytes);
            if sent.is_continue() { Ok(()) } else { Err(Halt::Enough) }
        };
        let walked = walker.list(task, meter, &mut |values| {
            let kept = sieve(values).map_err(|wrong| {
                tally.wrong = Some(wrong);
                budget.cancel();
                Halt::Enough
            })?;
            let Some(kept) = kept else { return Ok(()) };
            parcel.values.extend_from_slice(&values[..kept]);
            format(&values[..kept], &mut parcel.text);
            parcel.ends.push((parcel.values.len(), parcel.text.len()));
            found += 1;
            if Some(found) == wanted {
                return Err(Halt::Enough);
            }
            // The clock is read only now and then, unless solutions are rare.
            let is_late =
                || (parcel.ends.len() < 16 || found % 64 == 0) && sent_at.elapsed() > PARCEL_TIME;
            if found <= 2 || parcel.bytes() >= PARCEL_BYTES || is_late() {
                sent_at = Instant::now();
                send(&mut parcel)?;
            }
            Ok(())
        });
        walked.and(if parcel.ends.is_empty() { Ok(()) } else { send(&mut parcel) })
    };

    let (mut reported, mut has_enough) = (0_u64, false);
    let mut tally = walk(tree, request, budget, each, |parcel| {
        has_enough = parcel.solutions().any(|found| {
            reported += 1;
            observer.solution(found).is_break() || Some(reported) == wanted
        });
        observer.idle();
        if has_enough {
            budget.cancel();
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    tally.solutions = reported.into();
    if has_enough {
        tally.halt = Some(Halt::Enough);
    }
    tally
}
