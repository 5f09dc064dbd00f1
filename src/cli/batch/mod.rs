//! Solves each puzzle of a batch, several at a time, and prints them in order.

mod jobs;
mod shared;
mod stencil;
mod sudokus;
mod writer;

use std::io::Write;

use self::writer::{About, Message, Writer};
use super::arguments::{Format, Options};
use super::closing::halt_now;
use super::exit::{Exit, Failure};
use super::printer::Printer;
use crate::base::Diagnostic;
use crate::cli::interrupt;
use crate::compile::{CompileError, CompileOptions};
use crate::model::Goal;
use crate::puzzle::{Batch, Entry};
use crate::search::Outcome;

pub(super) fn solve(batch: Batch, options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    if options.format == Format::Svg || options.shard.is_some() {
        let option = if options.shard.is_some() { "--shard" } else { "--format svg" };
        let message = format!("`{option}` takes one puzzle, but the data holds several");
        return Err(Diagnostic::error(message).into());
    }
    match batch.template(interrupt::or_at(options.deadline())) {
        Some(template) => shared::solve(batch, &template, options, out),
        None => jobs::run(batch, options, out, |writer| {
            while let Some(entry) = writer.next_job() {
                solve_entry(&entry, writer);
            }
        }),
    }
}

/// Compiles and solves one entry.
fn solve_entry<J>(entry: &Entry, writer: &mut Writer<J>) {
    let (options, id) = (writer.options, entry.id.as_deref());
    let deadline = options.deadline();
    let compiled = match &entry.inputs {
        Ok(inputs) => {
            inputs.compile(CompileOptions { stop: interrupt::or_at(deadline), slot: None })
        }
        Err(error) => Err(error.clone().into()),
    };
    let solved = match compiled {
        Ok(puzzle) => {
            puzzle.warnings().iter().for_each(|it| writer.say(Message::Warning(it.clone())));
            let printer = Printer::for_batch(&puzzle, options.format);
            let place =
                || entry.location.as_ref().map(|at| format!("{}:{}", at.source.name, at.line()));
            let about = About { id, place: &place, compile_time: puzzle.compile_time() };
            writer.search(puzzle.model(), &printer, deadline, &about)
        }
        Err(CompileError::Invalid(error)) => Err(error),
        Err(CompileError::Stopped) => {
            let about = About { id, ..About::NOTHING };
            writer.close(&Outcome::stopped(halt_now()), options.goal(Goal::One), &about);
            Ok(())
        }
    };
    if let Err(error) = solved {
        let file = error.location.as_ref().map(|at| &at.source.name);
        let elsewhere = entry.location.clone().filter(|at| Some(&at.source.name) != file);
        let error =
            elsewhere.into_iter().fold(error, |error, at| error.related(at, "for this entry"));
        writer.fail(error, id);
    }
}
