//! The progress bar that a long search shows on a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::closing::bound_and_gap;
use crate::search::Progress;

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(200);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints something with the bar lifted off the screen.
pub(super) fn out_of_the_way<T>(print: impl FnOnce() -> T) -> T {
    match shown().clone() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Runs a search, with a bar if it takes over a second and standard error is a terminal.
pub(super) fn watching<T>(progress: &Progress, search: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return search();
    }
    let (running, has_ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (started, mut wait) = (Instant::now(), DELAY);
            while has_ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                draw(
                    shown().get_or_insert_with(ProgressBar::no_length),
                    progress,
                    started.elapsed(),
                );
                wait = REDRAW;
            }
            shown().take().inspect(|bar| bar.finish_and_clear());
        });
        let _ends_the_bar = running;
        search()
    })
}

fn draw(bar: &ProgressBar, progress: &Progress, elapsed: Duration) {
    let (done, tasks) = progress.get();
    let (template, message) = match done {
        1.. if tasks > 1 => {
            let left = elapsed.mul_f64(tasks.saturating_sub(done) as f64 / done as f64);
            (
                "{bar:30} {percent}% {msg}",
                format!("of the tree, about {} left", HumanDuration(left)),
            )
        }
        _ => ("{spinner} {msg}", searching(progress, elapsed)),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are well formed"));
    bar.update(|state| {
        state.set_len(tasks);
        state.set_pos(done);
    });
    bar.set_message(message);
    bar.tick();
}

fn searching(progress: &Progress, elapsed: Duration) -> String {
    let (best, bound) = progress.best_and_bound();
    let mut parts = vec![format!("searching for {}", HumanDuration(elapsed))];
    parts.extend(best.map(|best| format!("the best so far is {best}")));
    parts.extend(bound.map(|bound| bound_and_gap(best, bound)));
    parts.join("; ")
}
