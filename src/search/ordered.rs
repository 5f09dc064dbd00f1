//! Runs jobs on several threads, and hands their results over in the order of the jobs.
//!
//! Results wait in one queue to a job. Once they take too much memory, every thread waits but the
//! one whose job is first in line, and that one keeps pace with the consumer.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The bytes of results that may wait.
const MOST_WAITING: usize = 16 << 20;

/// What a job counts for even with no results.
const JOB_BYTES: usize = 128;

/// Engines and the compiler may recurse deeply. Only what is touched takes memory.
pub(crate) const THREAD_STACK: usize = 16 << 20;

/// A worker's view of the run.
pub(crate) trait Feed<J, T> {
    /// Ends the worker's job, and gives it the next.
    fn next(&mut self) -> Option<J>;

    /// Adds a result of about `bytes` bytes to the worker's job. Breaks once no more are wanted.
    fn send(&mut self, result: T, bytes: usize) -> ControlFlow<()>;
}

/// Runs `work` on each of `threads` threads, and `consume` on this one. One thread is this one.
pub(crate) fn in_order<J, T: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut dyn Feed<J, T>) + Sync,
    mut consume: impl FnMut(T) -> ControlFlow<()>,
) {
    if threads <= 1 {
        return work(&mut Inline { jobs, consume, is_open: true });
    }
    let state = Backlog { queues: VecDeque::new(), first: 0, bytes: 0, workers: 0, is_open: true };
    let (line, jobs) = (
        Line { state: Mutex::new(state), ready: Condvar::new(), room: Condvar::new() },
        Mutex::new(jobs),
    );
    std::thread::scope(|scope| {
        let spawn = || {
            lock(&line.state).workers += 1;
            let (mut worker, work) = (Worker { line: &line, jobs: &jobs, job: None }, &work);
            std::thread::Builder::new()
                .stack_size(THREAD_STACK)
                .spawn_scoped(scope, move || work(&mut worker))
                .is_ok()
        };
        // The system may grant fewer threads than were asked for.
        if (0..threads).take_while(|_| spawn()).count() == 0 {
            return work(&mut Inline { jobs: &mut *lock(&jobs), consume, is_open: true });
        }
        let _closes_even_on_panic = Closer(&line);
        while line.take().is_some_and(|result| consume(result).is_continue()) {}
    });
}

struct Inline<I, C> {
    jobs: I,
    consume: C,
    is_open: bool,
}

impl<I: Iterator, T, C: FnMut(T) -> ControlFlow<()>> Feed<I::Item, T> for Inline<I, C> {
    fn next(&mut self) -> Option<I::Item> {
        self.is_open.then(|| self.jobs.next())?
    }

    fn send(&mut self, result: T, _: usize) -> ControlFlow<()> {
        self.is_open = self.is_open && (self.consume)(result).is_continue();
        if self.is_open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

struct Queue<T> {
    results: VecDeque<(T, usize)>,
    is_done: bool,
}

struct Backlog<T> {
    queues: VecDeque<Queue<T>>,
    /// The job that `queues` starts with.
    first: usize,
    bytes: usize,
    workers: usize,
    is_open: bool,
}

struct Line<T> {
    state: Mutex<Backlog<T>>,
    ready: Condvar,
    room: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Line<T> {
    /// The next result in order, or `None` when all workers have left.
    fn take(&self) -> Option<T> {
        let mut state = lock(&self.state);
        loop {
            let was_full = state.bytes > MOST_WAITING;
            let (result, bytes) = match state
                .queues
                .front_mut()
                .map(|queue| (queue.results.pop_front(), queue.is_done))
            {
                Some((Some((result, bytes)), _)) => (Some(result), bytes),
                Some((None, true)) => {
                    state.queues.pop_front();
                    state.first += 1;
                    (None, JOB_BYTES)
                }
                None if state.workers == 0 => return None,
                _ => {
                    state = self.ready.wait(state).unwrap_or_else(PoisonError::into_inner);
                    continue;
                }
            };
            state.bytes -= bytes;
            if was_full {
                self.room.notify_all();
            }
            if result.is_some() {
                return result;
            }
        }
    }

    /// Waits until there is room, or until the consumer is waiting for this very job.
    fn wait_for_room(&self, job: Option<usize>) -> MutexGuard<'_, Backlog<T>> {
        let must_wait = |state: &mut Backlog<T>| {
            let is_awaited = job == Some(state.first) && state.queues[0].results.is_empty();
            state.is_open && state.bytes > MOST_WAITING && !is_awaited
        };
        self.room.wait_while(lock(&self.state), must_wait).unwrap_or_else(PoisonError::into_inner)
    }
}

struct Closer<'a, T>(&'a Line<T>);

impl<T> Drop for Closer<'_, T> {
    fn drop(&mut self) {
        lock(&self.0.state).is_open = false;
        self.0.room.notify_all();
    }
}

struct Worker<'a, I, T> {
    line: &'a Line<T>,
    jobs: &'a Mutex<I>,
    job: Option<usize>,
}

impl<I, T> Worker<'_, I, T> {
    fn finish_job(&mut self) {
        let Some(job) = self.job.take() else { return };
        let mut state = lock(&self.line.state);
        let place = job - state.first;
        state.queues[place].is_done = true;
        if place == 0 {
            self.line.ready.notify_one();
        }
    }
}

impl<I: Iterator, T> Feed<I::Item, T> for Worker<'_, I, T> {
    fn next(&mut self) -> Option<I::Item> {
        self.finish_job();
        if !self.line.wait_for_room(None).is_open {
            return None;
        }
        // The jobs stay locked until this one has its place in line.
        let mut jobs = lock(self.jobs);
        let job = jobs.next()?;
        let mut state = lock(&self.line.state);
        self.job = Some(state.first + state.queues.len());
        state.queues.push_back(Queue { results: VecDeque::new(), is_done: false });
        state.bytes += JOB_BYTES;
        Some(job)
    }

    fn send(&mut self, result: T, bytes: usize) -> ControlFlow<()> {
        let mut state = self.line.wait_for_room(self.job);
        let Some(job) = self.job.filter(|_| state.is_open) else { return ControlFlow::Break(()) };
        let place = job - state.first;
        state.queues[place].results.push_back((result, bytes));
        state.bytes += bytes;
        if place == 0 {
            self.line.ready.notify_one();
        }
        ControlFlow::Continue(())
    }
}

impl<I, T> Drop for Worker<'_, I, T> {
    fn drop(&mut self) {
        self.finish_job();
        lock(&self.line.state).workers -= 1;
        self.line.ready.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(threads: usize, stop_after: usize) -> Vec<(usize, usize)> {
        let mut seen = Vec::new();
        let work = |feed: &mut dyn Feed<usize, (usize, usize)>| {
            while let Some(job) = feed.next() {
                // Large enough results that workers have to wait for room.
                let _ = (0..job % 7).try_for_each(|part| feed.send((job, part), MOST_WAITING / 3));
            }
        };
        in_order(threads, 0..300, work, |result| {
            seen.push(result);
            if seen.len() < stop_after { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        seen
    }

    #[test]
    fn results_come_in_the_order_of_the_jobs() {
        let expected: Vec<_> =
            (0..300).flat_map(|job| (0..job % 7).map(move |part| (job, part))).collect();
        for threads in [1, 2, 5] {
            assert_eq!(run(threads, usize::MAX), expected);
            assert_eq!(run(threads, 40), expected[..40]);
        }
    }
}
