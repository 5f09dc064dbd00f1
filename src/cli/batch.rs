//! Solves each puzzle of a batch, several at a time, and prints them in order.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::arguments::{Format, Options};
use super::closing::{self, Closing, halt_now};
use super::exit::{Exit, Failure};
use super::printer::Printer;
use super::terminal;
use crate::base::{Diagnostic, interrupt};
use crate::compile::{CompileError, CompileOptions};
use crate::model::Goal;
use crate::puzzle::{Batch, Entry};
use crate::search::ordered::{Feed, in_order};
use crate::search::{self, Found, Outcome, Request, Status};

/// An entry's output is handed over once it has this many bytes.
const PIECE_BYTES: usize = 64 << 10;

/// Some of one entry's output.
#[derive(Default)]
struct Piece {
    text: Vec<u8>,
    warnings: Vec<Diagnostic>,
    error: Option<Diagnostic>,
    is_stopped: bool,
}

pub fn solve(batch: Batch, options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    if options.format == Format::Svg || options.shard.is_some() {
        let option = if options.shard.is_some() { "--shard" } else { "--format svg" };
        return Err(Diagnostic::error(format!(
            "`{option}` takes one puzzle, but the data holds several"
        ))
        .into());
    }
    let work = |feed: &mut dyn Feed<Entry, Piece>| {
        while let Some(entry) = feed.next() {
            let mut piece = Piece::default();
            if let Err(error) = solve_entry(&entry, options, &mut piece, feed) {
                let _ = match options.format {
                    Format::Json => {
                        closing::write_error(&error, entry.id.as_deref(), &mut piece.text)
                    }
                    _ => piece.text.write_all(b"- error\n"),
                };
                let is_in_entry = error
                    .location
                    .as_ref()
                    .zip(entry.location.as_ref())
                    .is_some_and(|(a, b)| a.source.name == b.source.name);
                piece.error = Some(
                    entry
                        .location
                        .iter()
                        .filter(|_| !is_in_entry)
                        .fold(error, |error, at| error.related(at.clone(), "for this entry")),
                );
            }
            let bytes = piece.text.len();
            let _ = feed.send(piece, bytes);
        }
    };
    let (mut written, mut exit, mut warned) = (Ok(()), Exit::Reached, FxHashSet::default());
    in_order(options.threads(), batch.take_while(|_| !interrupt::requested()), work, |piece| {
        let is_new = |warning: &&Diagnostic| {
            warned.insert((
                warning.message.clone(),
                warning.location.as_ref().map(ToString::to_string),
            ))
        };
        piece.warnings.iter().filter(is_new).chain(&piece.error).for_each(terminal::report);
        exit = match exit {
            _ if piece.error.is_some() => Exit::Error,
            Exit::Reached if piece.is_stopped => Exit::Stopped,
            _ => exit,
        };
        written = out.write_all(&piece.text);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    Ok(if interrupt::requested() { Exit::Interrupted } else { exit })
}

fn solve_entry(
    entry: &Entry,
    options: &Options,
    piece: &mut Piece,
    feed: &mut dyn Feed<Entry, Piece>,
) -> Result<(), Diagnostic> {
    let (deadline, is_json) = (options.deadline(), options.format == Format::Json);
    let (mut goal, mut compile_time, mut answers) = (options.goal(Goal::One), Duration::ZERO, 0);
    let outcome = match entry
        .inputs
        .as_ref()
        .map_err(Clone::clone)?
        .compile(CompileOptions { deadline, slot: None })
    {
        Err(CompileError::Invalid(error)) => return Err(error),
        Err(CompileError::Stopped) => Outcome::stopped(halt_now()),
        Ok(puzzle) => {
            let request = Request { threads: 1, ..options.request(puzzle.model().goal, deadline) };
            (goal, compile_time, piece.warnings) =
                (request.goal, puzzle.compile_time(), puzzle.warnings().to_vec());
            let printer = Printer::for_batch(&puzzle, options.format);
            let format =
                |assignment: &[i64], text: &mut Vec<u8>| printer.solution(assignment, text);
            search::solve(puzzle.model(), &request, &format, &mut |found: Found| {
                // A line of text has room for the first answer, or under `--all` for each in turn.
                if is_json || answers == 0 || goal == Goal::All {
                    piece.text.extend((!is_json && answers > 0).then_some(b';'));
                    piece.text.extend_from_slice(found.text);
                }
                answers += 1;
                let bytes = piece.text.len();
                if bytes < PIECE_BYTES {
                    ControlFlow::Continue(())
                } else {
                    feed.send(std::mem::take(piece), bytes)
                }
            })?
        }
    };
    piece.is_stopped = outcome.status == Status::Stopped;
    let closing =
        Closing { outcome: &outcome, goal, compile_time, id: entry.id.as_deref(), extra: "" };
    let _ = match (is_json, goal, answers) {
        (true, ..) => closing.write_json(options.stats, &mut piece.text),
        (_, Goal::Count, _) => {
            writeln!(piece.text, "{} {}", closing.count(), outcome.status.name())
        }
        (.., answers) => writeln!(
            piece.text,
            "{} {}",
            if answers == 0 { "-" } else { "" },
            outcome.status.name()
        ),
    };
    Ok(())
}
