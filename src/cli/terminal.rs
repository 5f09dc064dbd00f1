//! The two output streams. Answers go to one; everything else goes to the other.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use super::progress;
use crate::base::Diagnostic;
use crate::base::text::printable;

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(64 << 10, io::stdout().lock())
}

/// Whether answers may be coloured: on a terminal, unless `NO_COLOR` is set.
pub fn stdout_has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn stderr_has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// If standard error is closed there is nobody to tell, so errors in writing to it are dropped.
fn line(text: &str) {
    progress::out_of_the_way(|| drop(io::stderr().write_all(format!("{text}\n").as_bytes())));
}

pub fn report(diagnostic: &Diagnostic) {
    line(&diagnostic.render(stderr_has_colour()));
}

/// Prints `word: detail`, or just the word.
pub fn status(word: &str, detail: &str) {
    let bold = if stderr_has_colour() { Style::new().bold() } else { Style::new() };
    line(&format!(
        "{bold}{word}{bold:#}{}{}",
        if detail.is_empty() { "" } else { ": " },
        printable(detail)
    ));
}
