//! Shares a batch's jobs among the threads, and prints their output in order.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::writer::{Message, Piece, Totals, Writer};
use crate::cli::arguments::{Format, Options};
use crate::cli::exit::{Exit, Failure};
use crate::cli::{interrupt, terminal};
use crate::search::ordered::{Feed, in_order};

/// Has each thread `work` through the jobs, and prints what they write in the order of the jobs.
pub(super) fn run<J>(
    mut jobs: impl Iterator<Item = J> + Send,
    options: &Options,
    out: &mut dyn Write,
    work: impl Fn(&mut Writer<J>) + Sync,
) -> Result<Exit, Failure> {
    let started = Instant::now();
    let jobs = std::iter::from_fn(|| if interrupt::requested() { None } else { jobs.next() });
    let work = |feed: &mut dyn Feed<J, Piece>| work(&mut Writer::new(options, feed));
    let (mut written, mut totals, mut warned) = (Ok(()), Totals::default(), FxHashSet::default());
    in_order(options.threads(), jobs, work, |piece| {
        for message in &piece.messages {
            match message {
                Message::Error(error) => terminal::report(error),
                Message::Clash(clash) => terminal::status("clash", clash),
                Message::Warning(warning) => {
                    let place = warning.location.as_ref().map(ToString::to_string);
                    if warned.insert((warning.message.clone(), place)) {
                        terminal::report(warning);
                    }
                }
            }
        }
        totals.add(piece.totals);
        written = out.write_all(&piece.text);
        let is_read = written.is_ok() && !terminal::is_closed();
        if is_read { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    if options.stats && options.format != Format::Json {
        out.flush()?;
        totals.print(started.elapsed());
    }
    Ok(match totals {
        _ if interrupt::requested() => Exit::Stopped,
        Totals { has_error: true, .. } => Exit::Error,
        Totals { has_stopped: true, .. } => Exit::Stopped,
        _ => Exit::Reached,
    })
}
