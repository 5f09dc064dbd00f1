//! Solves a `.dlx` matrix.

use std::io::Write;
use std::time::Instant;

use super::arguments::{Format, Options};
use super::closing::{Closing, shard_stamp};
use super::exit::{Exit, Failure};
use super::printer::Stream;
use super::{progress, terminal};
use crate::base::Diagnostic;
use crate::base::limits::FILE_SIZE;
use crate::base::text::printable;
use crate::data::matrix::Matrix;
use crate::data::{Disk, dlx, read_source};
use crate::model::Goal;
use crate::search;
use crate::tools::shards::Run;

/// Reads the matrix, and reports its warnings.
pub(super) fn read(options: &Options) -> Result<Matrix, Diagnostic> {
    if !options.data.is_empty() || !options.defines.is_empty() {
        return Err(Diagnostic::error(
            "a `.dlx` matrix has no params, so it takes no data and no `-D`",
        ));
    }
    if options.format == Format::Svg {
        return Err(Diagnostic::error("a `.dlx` matrix has no picture")
            .help("use `--format text` or `--format json`"));
    }
    let (matrix, warnings) = dlx::read(&read_source(&Disk, options.puzzle(), FILE_SIZE)?)?;
    warnings.iter().for_each(terminal::report);
    Ok(matrix)
}

pub(super) fn solve(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    let (started, request) = (Instant::now(), options.request(Goal::One, options.deadline()));
    let matrix = read(options)?;
    let compile_time = started.elapsed();

    let is_json = options.format == Format::Json;
    // Each option's text is made once, unless only a few solutions will be printed.
    let option_text = |option: usize| match is_json {
        true => format!("{},", option + 1),
        false => format!("{}\n", printable(&matrix.option_text(option).to_string())),
    };
    let texts: Vec<String> =
        (0..matrix.option_count()).filter(|_| request.goal == Goal::All).map(option_text).collect();
    let format = |chosen: &[i64], text: &mut Vec<u8>| {
        text.extend_from_slice(if is_json { br#"{"solution":{"options":["# } else { b"" });
        for &option in chosen {
            match texts.get(option as usize) {
                Some(ready) => text.extend_from_slice(ready.as_bytes()),
                None => text.extend(option_text(option as usize).into_bytes()),
            }
        }
        if is_json {
            text.pop_if(|last| *last == b',');
            text.extend_from_slice(b"]}}\n");
        }
    };
    let mut stream = Stream::new(out, options.format);
    stream.always_separates = !is_json;
    let outcome = progress::watching(&request.progress, || {
        search::solve_matrix(&matrix, &request, &format, &mut stream)
    })?;
    let extra = &shard_stamp(options, &request, || Run::of_matrix(&matrix), &stream.printed);
    stream.finish()?;
    Closing { outcome: &outcome, goal: request.goal, compile_time, id: None, extra }
        .print(options, out)?;
    Ok(outcome.status.into())
}
