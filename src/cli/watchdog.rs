//! Passes signals on to the run, and ends a run that does not stop when it is told to.
//!
//! The compiler, the engines and the tools look at their limits, and then print what they have.
//! But reading a file or rewriting a huge model does not, and nor does waiting for input.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit::{Exit, Failure};
use super::{interrupt, terminal};

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// How long a run has to stop by itself; and after a signal, how long to print results that it has.
const GRACE: Duration = Duration::from_millis(700);
const GRACE_WITH_RESULTS: Duration = Duration::from_secs(5);
/// How long the reader has to take the last of the output.
const LAST_WRITE: Duration = Duration::from_millis(150);

/// The number of the signal that came, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static WATCH: Mutex<Watch> =
    Mutex::new(Watch { deadline: None, has_results: false, last_words: Vec::new() });

struct Watch {
    deadline: Option<Instant>,
    has_results: bool,
    last_words: Vec<u8>,
}

fn watch() -> MutexGuard<'static, Watch> {
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() {
    // Without the thread, a signal still ends the process.
    if thread::Builder::new().spawn(keep_watch).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
        }
    }
}

/// Sets the time by which the run is to have something to show.
pub(super) fn set_deadline(deadline: Option<Instant>) {
    watch().deadline = deadline;
}

/// Sets what goes to standard output if the run is ended with nothing to show.
pub(super) fn set_last_words(text: Vec<u8>) {
    watch().last_words = text;
}

/// Says that the run has results, which ending it would lose.
pub(super) fn has_results() {
    watch().has_results = true;
}

/// The exit code of a run that was stopped.
pub(super) fn stopped() -> Exit {
    match SIGNAL.load(Ordering::Relaxed) as i32 {
        SIGINT => Exit::Interrupted,
        SIGTERM => Exit::Terminated,
        _ => Exit::Stopped,
    }
}

fn keep_watch() {
    let mut signalled = None;
    loop {
        thread::sleep(BETWEEN_LOOKS);
        if stopped() != Exit::Stopped {
            interrupt::CANCEL.cancel();
            signalled.get_or_insert_with(Instant::now);
        }
        let watch = watch();
        let is_silent = !watch.has_results && !terminal::has_printed();
        let grace = if watch.has_results { GRACE_WITH_RESULTS } else { GRACE };
        let since = [signalled, watch.deadline.filter(|_| is_silent)];
        if since.into_iter().flatten().any(|since| since.elapsed() > grace) {
            // The lock is kept, so a run that finds results now waits here for its end.
            end(is_silent.then_some(&watch.last_words));
        }
    }
}

fn end(last_words: Option<&Vec<u8>>) -> ! {
    let exit = || std::process::exit(stopped() as i32);
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(LAST_WRITE);
        exit()
    });
    let mut out = terminal::Stdout;
    let _ = last_words.map_or(Ok(()), |text| out.write_all(text)).and_then(|()| out.flush());
    match last_words {
        Some(_) => drop(Failure::Stopped.report()),
        None => terminal::status("stopped", "interrupted"),
    }
    exit()
}

#[test]
fn the_docs_give_its_limits() {
    let figure = format!("after a signal, at most {} s.", GRACE_WITH_RESULTS.as_secs());
    assert!(include_str!("../../docs/command.md").contains(&figure));
    assert!(2 * BETWEEN_LOOKS + GRACE + LAST_WRITE < Duration::from_secs(1));
}
