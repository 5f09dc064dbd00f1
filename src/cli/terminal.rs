//! The two output streams. Answers go to one; everything else goes to the other.

use std::fmt;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use super::progress;
use crate::base::Diagnostic;
use crate::base::text::printable;

/// What has been written but not yet sent. The watchdog sends it if it has to end the run.
static BUFFER: LazyLock<Mutex<BufWriter<Pipe>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(64 << 10, Pipe { is_used: false })));

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone. Writing still succeeds, so that a run reaches
/// its verdict; one that could go on for ever asks this.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

struct Pipe {
    is_used: bool,
}

impl Pipe {
    fn send(&mut self, send: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.is_used = true;
        match if is_closed() { Ok(()) } else { send() } {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                IS_CLOSED.store(true, Ordering::Relaxed);
                Ok(())
            }
            sent => sent,
        }
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send(|| io::stdout().flush())
    }
}

fn buffer() -> MutexGuard<'static, BufWriter<Pipe>> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Standard output. What one call writes is never split by the end of the run.
pub(super) struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        buffer().write_all(bytes).map(|()| bytes.len())
    }

    fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        buffer().write_fmt(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        buffer().flush()
    }
}

/// Whether the run has begun to print its answer.
pub(super) fn has_printed() -> bool {
    // The lock is held while a slow reader keeps a write waiting.
    BUFFER.try_lock().map_or(true, |out| out.get_ref().is_used || !out.buffer().is_empty())
}

/// Whether answers may be coloured: on a terminal, unless `NO_COLOR` is set.
pub(super) fn stdout_has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn stderr_has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// If standard error is closed there is nobody to tell, so errors in writing to it are dropped.
fn line(text: &str) {
    progress::out_of_the_way(|| drop(io::stderr().write_all(format!("{text}\n").as_bytes())));
}

pub(super) fn report(diagnostic: &Diagnostic) {
    line(&diagnostic.render(stderr_has_colour()));
}

/// Prints `word: detail`, or just the word. After a closed pipe the run ends quietly.
pub(super) fn status(word: &str, detail: &str) {
    if is_closed() {
        return;
    }
    let bold = if stderr_has_colour() { Style::new().bold() } else { Style::new() };
    line(&format!(
        "{bold}{word}{bold:#}{}{}",
        if detail.is_empty() { "" } else { ": " },
        printable(detail)
    ));
}
