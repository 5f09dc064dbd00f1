//! `solve forced`.

use std::io::{self, Write};
use std::path::Path;

use clap::{Arg, Args};

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{tool, watchdog};
use crate::base::text::{counted, printable, with_commas};
use crate::base::{Diagnostic, Value};
use crate::engine::textbook::Propagation;
use crate::model::{Model, Var};
use crate::render::{JsonTemplate, Known, Painter, write_json};
use crate::tools::forced::{self, by_propagation, by_search};
use crate::tools::models::{answer_vars, best_only};

/// A picture has room for this many candidates. Longer lists are written below it.
const MOST_DRAWN: usize = 16;
/// Among so few variables, a longer list may still be drawn as the row of a board.
const MOST_ON_A_BOARD: usize = 1024;
/// JSON is sent in pieces of about this many bytes, since it may have 1,024 values to a variable.
const PIECE_BYTES: usize = 64 << 10;
/// So many variables get such a line, each with so many runs of values.
const MOST_WRITTEN: usize = 200;
const MOST_RUNS: usize = 24;

#[derive(Debug, Args)]
#[command(mut_arg("propagate", as_flag))]
pub(super) struct Forced {
    #[command(flatten)]
    options: Options,
}

/// Here `--propagate` needs no value, and must not take the puzzle's name for one.
fn as_flag(option: Arg) -> Arg {
    let help = "Show the domains that propagation alone leaves, without any search";
    let option = option.num_args(0..=1).require_equals(true).hide_possible_values(true);
    option.default_missing_value("arc").help(help).help_heading(None)
}

impl Forced {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let mut options = self.options.clone();
        match options.propagate {
            // In `--propagate arc`, the word was read as the name of a data file.
            Some(Propagation::Arc) => {
                options.data.retain(|it| it != Path::new("arc") || it.exists())
            }
            Some(_) => {
                let error = Diagnostic::error("`solve forced` has one kind of propagation");
                return Err(error
                    .help("write `--propagate` alone; `solve trace` shows the other kinds")
                    .into());
            }
            None => {}
        }
        let options = &options;
        options.format.among(tool::FORMATS, "solve forced")?;
        let mut effort = tool::effort(options);
        let puzzle = options.compile(effort.stop.deadline)?;
        let model = puzzle.model();
        let found = match options.propagate.is_some() {
            true => by_propagation(model, &effort),
            false => best_only(model, &mut effort).and_then(|best| by_search(&best, &mut effort)),
        };
        let found = match found {
            Ok(found) => found,
            Err(trouble) => return tool::give_up(trouble),
        };
        let is_large = model.variables.len() > MOST_ON_A_BOARD;
        let known = |var: Var| match found.value(var) {
            Some(code) => Known::Code(code),
            None if is_large && !found.has_at_most(var, MOST_DRAWN) => Known::Nothing,
            None => found.codes(var).map_or(Known::Nothing, Known::Among),
        };
        if options.format == Format::Json {
            watchdog::has_results();
            write_json_line(model, &found, out)?;
        } else {
            let picture = || Painter::new(model).paint(&known, &[]);
            tool::print(options.format, picture, &long_lists(model, &found), String::new, out)?;
        }

        let fixed = answer_vars(model).filter(|&var| found.value(var).is_some()).count();
        let share =
            format!("{} of {}", with_commas(fixed), counted(answer_vars(model).count(), "unknown"));
        let (word, detail) =
            match (found.is_complete, options.propagate.is_some(), &model.objective) {
                (false, ..) => {
                    ("stopped", format!("{share} fixed so far; the candidates may not be minimal"))
                }
                (_, true, _) => ("forced", format!("propagation fixes {share}")),
                (_, _, None) => ("forced", format!("all solutions agree on {share}")),
                (_, _, Some(_)) => ("forced", format!("all the best solutions agree on {share}")),
            };
        tool::close(options, &effort, word, &detail);
        Ok(if found.is_complete { Exit::Reached } else { Exit::Stopped })
    }
}

fn write_json_line(
    model: &Model,
    found: &forced::Forced,
    output: &mut dyn Write,
) -> io::Result<()> {
    let write = |var: Var, code: i64, out: &mut Vec<u8>| {
        write_json(&model.variables[var.index()].domain.value(code), out);
    };
    let (template, mut text) = (JsonTemplate::new(model), br#"{"forced":"#.to_vec());
    template.write_each(&mut text, |var, out| match found.value(var) {
        Some(code) => write(var, code, out),
        None => out.extend(b"null"),
    });
    text.extend(br#","candidates":"#);
    let mut sent = Ok(());
    template.write_each(&mut text, |var, out| {
        if sent.is_ok() && out.len() >= PIECE_BYTES {
            sent = output.write_all(&std::mem::take(out));
        }
        if sent.is_err() {
            return;
        }
        let Some(codes) = found.codes(var) else {
            let (min, max) = found.bounds(var);
            out.extend(br#"{"from":"#);
            write(var, min, out);
            out.extend(br#","to":"#);
            write(var, max, out);
            return out.push(b'}');
        };
        for (count, code) in codes.into_iter().enumerate() {
            out.push(if count == 0 { b'[' } else { b',' });
            write(var, code, out);
        }
        out.push(b']');
    });
    sent?;
    output.write_all(&text)?;
    writeln!(output, r#","complete":{}}}"#, found.is_complete)?;
    output.flush()
}

/// A line for each variable whose candidates are too many to draw.
fn long_lists(model: &Model, found: &forced::Forced) -> String {
    let line = |var: Var| {
        let value = |code: i64| model.variables[var.index()].domain.value(code);
        let name = model.name_of(var);
        let Some(codes) = found.codes(var) else {
            let (min, max) = found.bounds(var);
            return format!("{name} is between {} and {}\n", value(min), value(max));
        };
        let values: Vec<_> = codes.into_iter().map(value).collect();
        let follows = |a: &Value, b: &Value| {
            a.as_int().and_then(|it| it.checked_add(1)).is_some_and(|next| Some(next) == b.as_int())
        };
        let runs = values.chunk_by(follows).map(|run| match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => run[0].to_string(),
        });
        match runs.collect::<Vec<_>>() {
            runs if runs.len() > MOST_RUNS => format!("{name} has {} values left\n", values.len()),
            runs => format!("{name} is one of {}\n", runs.join(", ")),
        }
    };
    let mut long = answer_vars(model).filter(|&var| !found.has_at_most(var, MOST_DRAWN));
    let mut text: String = long.by_ref().take(MOST_WRITTEN).map(line).collect();
    if let more @ 1.. = long.count() {
        text += &format!("and {} more, which `--format json` lists\n", with_commas(more));
    }
    printable(&text).into_owned()
}
