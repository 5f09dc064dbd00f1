//! Solves one puzzle.

use std::io::Write;
use std::time::{Duration, Instant};

use super::arguments::{Format, Options};
use super::closing::{Closing, halt_now, of_nothing, shard_stamp};
use super::exit::{Exit, Failure};
use super::printer::{Printer, Stream};
use super::{interrupt, progress, terminal, watchdog};
use crate::analyse::clash::Clash;
use crate::compile::{CompileError, CompileOptions};
use crate::model::Goal;
use crate::puzzle::Inputs;
use crate::search::{self, Outcome, Status};
use crate::tools::shards::Run;

pub(super) fn solve(
    inputs: &Inputs,
    deadline: Option<Instant>,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    let puzzle =
        match inputs.compile(CompileOptions { stop: interrupt::or_at(deadline), slot: None }) {
            Ok(puzzle) => puzzle,
            Err(CompileError::Invalid(error)) => return Err(error.into()),
            Err(CompileError::Stopped) => {
                let (outcome, goal) = (&Outcome::stopped(halt_now()), options.goal(Goal::One));
                Closing { outcome, goal, compile_time: Duration::ZERO, id: None, extra: "" }
                    .print(options, out)?;
                return Ok(Exit::Stopped);
            }
        };
    puzzle.warnings().iter().for_each(terminal::report);

    watchdog::set_last_words(of_nothing(options, puzzle.model().goal));
    let request = options.request(puzzle.model().goal, deadline);
    let printer = Printer::new(&puzzle, options.format, request.goal)?;
    let mut stream = Stream::new(out, options.format);
    // Whether to mark differences is known only at the end.
    stream.holds_back = request.goal == Goal::Unique && options.format != Format::Json;
    let format = |assignment: &[i64], text: &mut Vec<u8>| printer.solution(assignment, text);
    let clash = Clash::find(puzzle.model());
    let outcome = match clash {
        Some(_) => Outcome::clashing(&request),
        None => progress::watching(&request.progress, || {
            search::solve(puzzle.model(), &request, &format, &mut stream)
        })?,
    };
    watchdog::has_results();
    let extra = &shard_stamp(options, &request, || Run::of_model(puzzle.model()), &stream.printed);
    let held = stream.finish()?;
    out.write_all(printer.held_back(&held, request.goal == Goal::Unique).as_bytes())?;
    printer.finish()?;

    Closing {
        outcome: &outcome,
        goal: request.goal,
        compile_time: puzzle.compile_time(),
        id: None,
        extra,
    }
    .print(options, out)?;
    if let Some(clash) = clash {
        terminal::status("clash", &clash.to_string());
    } else if outcome.status == Status::None
        && options.format == Format::Text
        && options.shard.is_none()
    {
        terminal::status(
            "help",
            "`solve why`, with the same arguments, names the rules and clues that conflict",
        );
    }
    Ok(outcome.status.into())
}
