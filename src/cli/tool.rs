//! What the commands of the tools share.

use std::io::Write;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::terminal;
use crate::base::Value;
use crate::base::text::with_commas;
use crate::render::Picture;
use crate::tools::{Effort, Trouble};

/// The formats that each of these tools prints.
pub const FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Svg];

/// The limits of a tool that starts now.
pub fn effort(options: &Options) -> Effort {
    Effort { deadline: options.deadline(), max_nodes: options.max_nodes, nodes: 0 }
}

/// Ends a run that has nothing to print.
pub fn give_up(trouble: Trouble) -> Result<Exit, Failure> {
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
pub fn print(
    format: Format,
    picture: impl FnOnce() -> Picture,
    words: &str,
    json: impl FnOnce() -> String,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    match format {
        Format::Json => writeln!(out, "{}", json())?,
        Format::Text => {
            let drawn = picture().text(terminal::stdout_has_colour());
            let gap = if drawn.is_empty() || words.is_empty() { "" } else { "\n" };
            write!(out, "{drawn}{gap}{words}")?;
        }
        Format::Svg | Format::Html => {
            let mut picture = picture();
            if !words.is_empty() {
                picture.append(Picture::of_value(&Value::text(words.trim_end())));
            }
            write!(out, "{}", picture.svg())?;
        }
    }
    Ok(out.flush()?)
}

/// Prints the status line, and under `--stats` the work done.
pub fn close(options: &Options, effort: &Effort, word: &str, detail: &str) {
    terminal::status(word, detail);
    if options.stats {
        terminal::status("nodes", &with_commas(effort.nodes));
    }
}
