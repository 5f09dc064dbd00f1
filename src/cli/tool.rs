//! What the commands of the tools share.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{interrupt, terminal, watchdog};
use crate::base::Value;
use crate::base::text::with_commas;
use crate::puzzle::Loaded;
use crate::render::Picture;
use crate::tools::{Effort, Trouble};

/// The formats that each of these tools prints.
pub(super) const FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Svg];

/// Starts the clock of a run on one puzzle, and says when its time is up.
pub(super) fn deadline(options: &Options) -> Option<Instant> {
    let deadline = options.deadline();
    watchdog::set_deadline(deadline);
    deadline
}

/// Starts the clock, and gives the limits of a tool.
pub(super) fn effort(options: &Options) -> Effort {
    effort_until(options, deadline(options))
}

pub(super) fn effort_until(options: &Options, deadline: Option<Instant>) -> Effort {
    Effort { stop: interrupt::or_at(deadline), max_nodes: options.max_nodes, nodes: 0 }
}

/// The data files, those of `-D NAME=@FILE` too.
pub(super) fn data_files(options: &Options) -> impl Iterator<Item = &Path> {
    let named = options.defines.iter().filter_map(|(_, value)| value.strip_prefix('@'));
    options.data.iter().map(AsRef::as_ref).chain(named.map(Path::new))
}

/// Whether a path is standard input or a pipe.
pub(super) fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Opens one puzzle and starts its clock, or opens a batch, whose entries have a clock each.
/// Reading a file counts, but waiting for another program's output does not.
pub(super) fn load(options: &Options) -> Result<(Loaded, Option<Instant>), Failure> {
    let waits = data_files(options).chain([options.puzzle()]).any(is_stream);
    let started = if waits { None } else { deadline(options) };
    let loaded = options.recipe()?.load()?;
    let deadline = match loaded {
        Loaded::One(_) => started.or_else(|| options.deadline()),
        Loaded::Batch(_) => None,
    };
    watchdog::set_deadline(deadline);
    Ok((loaded, deadline))
}

/// Ends a run that has nothing to print.
pub(super) fn give_up(trouble: Trouble) -> Result<Exit, Failure> {
    watchdog::has_results();
    match trouble {
        Trouble::Invalid(error) => Err(error.into()),
        Trouble::Stopped => Err(Failure::Stopped),
        Trouble::NoSolution => {
            terminal::status("none", "the puzzle has no solution");
            terminal::status("help", "`solve why` names the rules and clues that conflict");
            Ok(Exit::No)
        }
        Trouble::Multiple => {
            terminal::status("multiple", "the puzzle has more than one solution");
            terminal::status("help", "`solve forced` shows where they differ");
            Ok(Exit::Multiple)
        }
    }
}

/// Prints a picture with words below it, or in JSON one line.
pub(super) fn print(
    format: Format,
    picture: impl FnOnce() -> Picture,
    words: &str,
    json: impl FnOnce() -> String,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    watchdog::has_results();
    match format {
        Format::Json => writeln!(out, "{}", json())?,
        Format::Text => write!(out, "{}", text(&picture(), words))?,
        Format::Svg | Format::Html => write!(out, "{}", captioned(picture(), words).svg())?,
    }
    Ok(out.flush()?)
}

/// A picture with words below it, for the terminal.
pub(super) fn text(picture: &Picture, words: &str) -> String {
    let drawn = picture.text(terminal::stdout_has_colour());
    let gap = if drawn.is_empty() || words.is_empty() { "" } else { "\n" };
    format!("{drawn}{gap}{words}")
}

/// The same as one picture.
pub(super) fn captioned(mut picture: Picture, words: &str) -> Picture {
    if !words.is_empty() {
        picture.append(Picture::of_value(&Value::text(words.trim_end())));
    }
    picture
}

/// Prints the status line, and under `--stats` the work done.
pub(super) fn close(options: &Options, effort: &Effort, word: &str, detail: &str) {
    terminal::status(word, detail);
    if options.stats {
        terminal::status("nodes", &with_commas(effort.nodes));
    }
}
