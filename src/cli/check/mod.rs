//! `solve check`.

mod answer;
mod same_as;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{matrix, terminal, tool};
use crate::base::text::{counted, printable};
use crate::base::{Diagnostic, interrupt};
use crate::compile::{CompileError, CompileOptions};
use crate::puzzle::{Batch, Loaded, Puzzle};
use crate::render::{Painter, Picture, json_line};
use crate::tools::slips;

#[derive(Debug, Args)]
pub struct Check {
    /// Name each rule that this answer breaks: a drawn grid or a solution in JSON, full or partial
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    answer: Option<PathBuf>,
    /// Give a counterexample unless these rules have the same solutions
    #[arg(long, value_name = "OTHER.puz", value_hint = ValueHint::FilePath, conflicts_with = "answer")]
    same_as: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        options.format.among(tool::FORMATS, "solve check")?;
        match (&self.answer, &self.same_as) {
            (Some(path), _) => answer::check(options, path, out),
            (_, Some(path)) => same_as::check(options, path, out),
            _ if options.is_matrix() => check_matrix(options, out),
            _ => match options.recipe()?.load()? {
                Loaded::Batch(batch) => check_batch(options, *batch, out),
                Loaded::One(inputs) => {
                    let mut effort = tool::effort(options);
                    let puzzle =
                        inputs.compile(CompileOptions { deadline: effort.deadline, slot: None })?;
                    let mut warnings = puzzle.warnings().to_vec();
                    warnings.extend(slips::find(puzzle.compiled(), Some(&mut effort)));
                    warnings.iter().for_each(terminal::report);
                    let picture = || Painter::new(puzzle.model()).puzzle();
                    let json = || json_line(&puzzle_json(&puzzle, &warnings));
                    tool::print(options.format, picture, "", json, out)?;
                    let model = puzzle.model();
                    let mut counts = vec![
                        counted(model.variables.len(), "unknown"),
                        counted(model.rules.len(), "rule"),
                    ];
                    counts
                        .extend((!warnings.is_empty()).then(|| counted(warnings.len(), "warning")));
                    terminal::status("ok", &counts.join(", "));
                    Ok(Exit::Reached)
                }
            },
        }
    }
}

fn check_matrix(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    let matrix = matrix::read(options)?;
    let (items, rows) = (matrix.items().len(), matrix.option_count());
    let json = || json!({"items": items, "options": rows}).to_string();
    tool::print(options.format, Picture::default, "", json, out)?;
    terminal::status("ok", &format!("{}, {}", counted(items, "item"), counted(rows, "option")));
    Ok(Exit::Reached)
}

fn diagnostic_json(diagnostic: &Diagnostic) -> serde_json::Value {
    match &diagnostic.location {
        Some(at) => {
            json!({"file": at.source.name, "line": at.line(), "column": at.column(), "message": diagnostic.message})
        }
        None => json!({"message": diagnostic.message}),
    }
}

fn puzzle_json(puzzle: &Puzzle, warnings: &[Diagnostic]) -> serde_json::Value {
    let model = puzzle.model();
    let params =
        model.params.iter().map(|(name, it)| (name.clone(), crate::tools::cite::json_value(it)));
    json!({
        "unknowns": model.variables.len(),
        "rules": model.rules.len(),
        "params": params.collect::<serde_json::Map<_, _>>(),
        "warnings": warnings.iter().map(diagnostic_json).collect::<Vec<_>>(),
    })
}

/// Shows each entry. A bad one gets its message, and the batch goes on.
fn check_batch(options: &Options, batch: Batch, out: &mut dyn Write) -> Result<Exit, Failure> {
    let (mut count, mut errors, mut stopped) = (0, 0, 0);
    let (mut reported, mut sheet) = (FxHashSet::default(), Picture::default());
    for entry in batch.take_while(|_| !interrupt::requested()) {
        count += 1;
        let mut effort = tool::effort(options);
        let compile = CompileOptions { deadline: effort.deadline, slot: None };
        let compiled =
            entry.inputs.map_err(CompileError::Invalid).and_then(|it| it.compile(compile));
        let place =
            entry.location.as_ref().map(|at| format!(" at {}:{}", at.source.name, at.line()));
        let name = entry.id.clone().unwrap_or_else(|| count.to_string());
        let heading =
            printable(&format!("puzzle {name}{}", place.unwrap_or_default())).into_owned();
        let (mut picture, mut json) = (Picture::default(), json!({}));
        let heading = match compiled {
            Ok(puzzle) => {
                // The entries share their rules, so searching those of the first is enough.
                let mut warnings = puzzle.warnings().to_vec();
                warnings
                    .extend(slips::find(puzzle.compiled(), (count == 1).then_some(&mut effort)));
                for warning in warnings.iter().filter(|it| reported.insert(it.to_string())) {
                    out.flush()?;
                    terminal::report(&warning.clone().note(format!("first seen in {heading}")));
                }
                match options.format {
                    Format::Json => json = puzzle_json(&puzzle, &warnings),
                    _ => picture = Painter::new(puzzle.model()).puzzle(),
                }
                heading
            }
            Err(CompileError::Invalid(error)) => {
                errors += 1;
                out.flush()?;
                json["error"] = diagnostic_json(&error);
                terminal::report(&error.note(format!("in {heading}")));
                format!("{heading}: error")
            }
            Err(CompileError::Stopped) => {
                stopped += 1;
                json["stopped"] = true.into();
                format!("{heading}: stopped")
            }
        };
        match options.format {
            Format::Text => {
                let gap = if count > 1 { "\n" } else { "" };
                write!(out, "{gap}{heading}\n{}", picture.text(terminal::stdout_has_colour()))?;
            }
            Format::Json => {
                let id = entry.id.and_then(|id| serde_json::from_str(&id).ok());
                id.into_iter().for_each(|id| json["id"] = id);
                writeln!(out, "{}", json_line(&json))?;
            }
            Format::Svg | Format::Html => sheet.append(picture),
        }
    }
    if options.format == Format::Svg {
        write!(out, "{}", sheet.svg())?;
    }
    out.flush()?;
    let (exit, word) = match (errors, stopped > 0 || interrupt::requested()) {
        (1.., _) => (Exit::Error, "error"),
        (_, true) => (Exit::Stopped, "stopped"),
        _ => (Exit::Reached, "ok"),
    };
    let counts = [(count, "puzzle"), (errors, "error"), (reported.len(), "warning")];
    let counts: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|&(n, noun)| counted(n, noun)).collect();
    terminal::status(word, &counts.join(", "));
    Ok(exit)
}
