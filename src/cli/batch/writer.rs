//! What one thread writes for the entries of a batch.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::analyse::clash::Clash;
use crate::base::Diagnostic;
use crate::cli::arguments::{Format, Options};
use crate::cli::closing::{self, Closing};
use crate::cli::printer::Printer;
use crate::cli::terminal;
use crate::model::{Goal, Model};
use crate::search::ordered::Feed;
use crate::search::{self, Found, Outcome, Request, Status};

/// An entry with many solutions hands its output over once it has this many bytes.
const PIECE_BYTES: usize = 64 << 10;

/// About how much memory a message takes.
const MESSAGE_BYTES: usize = 1 << 10;

/// Some of the output, for both streams.
#[derive(Default)]
pub(super) struct Piece {
    pub text: Vec<u8>,
    pub messages: Vec<Message>,
    pub totals: Totals,
}

pub(super) enum Message {
    Warning(Diagnostic),
    Error(Diagnostic),
    Clash(String),
}

/// The sums over some entries.
#[derive(Default)]
pub(super) struct Totals {
    pub has_error: bool,
    pub has_stopped: bool,
    puzzles: u64,
    nodes: u64,
    failures: u64,
    /// Each engine that ran, and the reason that it first gave.
    engines: Vec<(&'static str, String)>,
}

impl Totals {
    pub(super) fn add(&mut self, other: Totals) {
        self.has_error |= other.has_error;
        self.has_stopped |= other.has_stopped;
        self.puzzles += other.puzzles;
        self.nodes += other.nodes;
        self.failures += other.failures;
        other.engines.iter().for_each(|(engine, reason)| self.note_engine(engine, reason));
    }

    /// Counts one more puzzle.
    #[inline]
    pub(super) fn count(&mut self, nodes: u64, failures: u64) {
        self.puzzles += 1;
        self.nodes += nodes;
        self.failures += failures;
    }

    fn note_engine(&mut self, engine: &'static str, reason: &str) {
        if !engine.is_empty() && self.engines.iter().all(|(known, _)| *known != engine) {
            self.engines.push((engine, reason.into()));
        }
    }

    pub(super) fn print(&self, time: Duration) {
        terminal::status("puzzles", &self.puzzles.to_string());
        for (engine, reason) in &self.engines {
            terminal::status("engine", &format!("{engine} ({reason})"));
        }
        terminal::status("nodes", &self.nodes.to_string());
        terminal::status("failures", &self.failures.to_string());
        terminal::status("time", &format!("{time:.2?}"));
    }
}

/// What is said of an entry besides its answer.
pub(super) struct About<'a> {
    pub id: Option<&'a str>,
    /// Its file and line.
    pub place: &'a dyn Fn() -> Option<String>,
    pub compile_time: Duration,
}

impl About<'_> {
    pub(super) const NOTHING: Self =
        Self { id: None, place: &|| None, compile_time: Duration::ZERO };
}

pub(super) struct Writer<'a, J> {
    pub options: &'a Options,
    pub piece: Piece,
    feed: &'a mut dyn Feed<J, Piece>,
}

impl<'a, J> Writer<'a, J> {
    pub(super) fn new(options: &'a Options, feed: &'a mut dyn Feed<J, Piece>) -> Self {
        Self { options, piece: Piece::default(), feed }
    }

    /// Hands over what was written for the last job, and takes the next.
    pub(super) fn next_job(&mut self) -> Option<J> {
        if !self.piece.text.is_empty() {
            self.send().continue_value()?;
        }
        self.feed.next()
    }

    fn send(&mut self) -> ControlFlow<()> {
        let bytes = self.piece.text.capacity() + MESSAGE_BYTES * self.piece.messages.len();
        // The next piece is likely to be as long, and growing it in steps would copy it.
        let next = Piece { text: Vec::with_capacity(self.piece.text.len()), ..Piece::default() };
        self.feed.send(std::mem::replace(&mut self.piece, next), bytes)
    }

    pub(super) fn say(&mut self, message: Message) {
        self.piece.messages.push(message);
    }

    pub(super) fn name_clash(&mut self, clash: Clash, about: &About) {
        let place = (about.place)().map(|place| place + ": ").unwrap_or_default();
        self.say(Message::Clash(format!("{place}{clash}")));
    }

    /// Writes the line of an entry that has no answer.
    pub(super) fn fail(&mut self, error: Diagnostic, id: Option<&str>) {
        let _ = match self.options.format {
            Format::Json => closing::write_error(&error, id, &mut self.piece.text),
            _ => self.piece.text.write_all(b"- error\n"),
        };
        self.piece.totals.count(0, 0);
        self.piece.totals.has_error = true;
        self.say(Message::Error(error));
    }

    /// Solves one entry, and writes all of its output.
    pub(super) fn search(
        &mut self,
        model: &Model,
        printer: &Printer,
        deadline: Option<Instant>,
        about: &About,
    ) -> Result<(), Diagnostic> {
        let request = Request { threads: 1, ..self.options.request(model.goal, deadline) };
        let outcome = if let Some(clash) = Clash::find(model) {
            self.name_clash(clash, about);
            Outcome::clashing(&request)
        } else {
            let format =
                |assignment: &[i64], text: &mut Vec<u8>| printer.solution(assignment, text);
            let mut earlier = 0;
            search::solve(model, &request, &format, &mut |found: Found| {
                if let Some(text) = self.room_for_solution(request.goal, earlier) {
                    text.extend_from_slice(found.text);
                }
                earlier += 1;
                if self.piece.text.len() < PIECE_BYTES {
                    ControlFlow::Continue(())
                } else {
                    self.send()
                }
            })?
        };
        self.close(&outcome, request.goal, about);
        Ok(())
    }

    /// Where to write a solution, given how many came before it, unless it is left out. A line of
    /// text has room for the first, or under `--all` for each in turn.
    #[inline]
    pub(super) fn room_for_solution(&mut self, goal: Goal, earlier: usize) -> Option<&mut Vec<u8>> {
        match goal {
            Goal::Count => return None,
            _ if earlier == 0 || self.options.format == Format::Json => {}
            Goal::All => self.piece.text.push(b';'),
            _ => return None,
        }
        Some(&mut self.piece.text)
    }

    /// Ends an entry's output.
    pub(super) fn close(&mut self, outcome: &Outcome, goal: Goal, about: &About) {
        let Piece { text, totals, .. } = &mut self.piece;
        write_closing(outcome, goal, about, self.options, text);
        totals.count(outcome.stats.nodes, outcome.stats.failures);
        totals.has_stopped |= outcome.status == Status::Stopped;
        totals.note_engine(outcome.stats.engine, &outcome.stats.reason);
    }
}

fn write_closing(
    outcome: &Outcome,
    goal: Goal,
    about: &About,
    options: &Options,
    text: &mut Vec<u8>,
) {
    let closing =
        Closing { outcome, goal, compile_time: about.compile_time, id: about.id, extra: "" };
    let status = outcome.status.name();
    let _ = match (options.format, goal) {
        (Format::Json, _) => closing.write_json(options.stats, text),
        (_, Goal::Count) => writeln!(text, "{} {status}", closing.count()),
        _ if outcome.solutions.bits() == 0 => writeln!(text, "- {status}"),
        _ => writeln!(text, " {status}"),
    };
}
