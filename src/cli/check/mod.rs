//! `solve check`.

mod answer;
mod entries;
mod reference;
mod same_as;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use rustc_hash::FxHashSet;
use serde_json::json;

use self::entries::{Report, Sheet, diagnostic_json};
use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{matrix, terminal, tool};
use crate::base::Diagnostic;
use crate::base::text::counted;
use crate::cli::interrupt;
use crate::compile::CompileOptions;
use crate::puzzle::{Batch, Entry, Inputs, Loaded, Puzzle};
use crate::render::{Painter, Picture, json_line};
use crate::tools::{Effort, slips};

#[derive(Debug, Args)]
pub(super) struct Check {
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
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        options.format.among(tool::FORMATS, "solve check")?;
        match (&self.answer, &self.same_as) {
            (Some(path), _) => answer::check(options, path, out),
            (_, Some(path)) => same_as::check(options, path, out),
            _ if options.is_matrix() => check_matrix(options, out),
            _ => match tool::load(options)? {
                (Loaded::Batch(batch), _) => check_batch(options, *batch, out),
                (Loaded::One(inputs), deadline) => {
                    check_one(options, &inputs, tool::effort_until(options, deadline), out)
                }
            },
        }
    }
}

fn check_one(
    options: &Options,
    inputs: &Inputs,
    mut effort: Effort,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    let puzzle = inputs.compile(CompileOptions { stop: effort.stop.clone(), slot: None })?;
    let warnings = warnings(&puzzle, Some(&mut effort));
    let is_cut = effort.is_spent();
    warnings.iter().for_each(terminal::report);
    let picture = || Painter::new(puzzle.model()).puzzle();
    tool::print(options.format, picture, "", || puzzle_json(&puzzle, &warnings), out)?;
    let model = puzzle.model();
    let mut counts =
        vec![counted(model.variables.len(), "unknown"), counted(model.rules.len(), "rule")];
    counts.extend((!warnings.is_empty()).then(|| counted(warnings.len(), "warning")));
    if is_cut {
        terminal::status("stopped", &format!("{}; there may be more slips", counts.join(", ")));
        return Ok(Exit::Stopped);
    }
    terminal::status("ok", &counts.join(", "));
    Ok(Exit::Reached)
}

/// The compiler's warnings and the likely slips, in the order of their places.
fn warnings(puzzle: &Puzzle, effort: Option<&mut Effort>) -> Vec<Diagnostic> {
    let mut warnings = puzzle.warnings().to_vec();
    warnings.extend(slips::find(puzzle.compiled(), effort));
    warnings
        .sort_by_key(|it| it.location.as_ref().map(|at| (at.source.name.clone(), at.bytes.start)));
    warnings
}

fn check_matrix(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    tool::deadline(options);
    let matrix = matrix::read(options)?;
    let (items, rows) = (matrix.items().len(), matrix.option_count());
    let json = || json!({"items": items, "options": rows}).to_string();
    tool::print(options.format, Picture::default, "", json, out)?;
    terminal::status("ok", &format!("{}, {}", counted(items, "item"), counted(rows, "option")));
    Ok(Exit::Reached)
}

fn puzzle_json(puzzle: &Puzzle, warnings: &[Diagnostic]) -> String {
    let model = puzzle.model();
    let params =
        model.params.iter().map(|(name, it)| (name.clone(), crate::tools::cite::json_value(it)));
    json_line(&json!({
        "unknowns": model.variables.len(),
        "rules": model.rules.len(),
        "params": params.collect::<serde_json::Map<_, _>>(),
        "warnings": warnings.iter().map(diagnostic_json).collect::<Vec<_>>(),
    }))
}

fn check_batch(options: &Options, batch: Batch, out: &mut dyn Write) -> Result<Exit, Failure> {
    let (mut sheet, mut reported) = (Sheet::new(options.format, out), FxHashSet::default());
    let mut check = |is_first: bool, entry: &Entry, sheet: &mut Sheet| {
        let mut effort = tool::effort_until(options, options.deadline());
        let compile = CompileOptions { stop: effort.stop.clone(), slot: None };
        let puzzle = entry.inputs.as_ref().map_err(Diagnostic::clone)?.compile(compile)?;
        // The entries share their rules, so searching those of the first is enough.
        let warnings = warnings(&puzzle, is_first.then_some(&mut effort));
        for warning in warnings.iter().filter(|it| reported.insert(it.to_string())) {
            sheet.say(&warning.clone().note(format!("first seen in {}", sheet.heading(entry))))?;
        }
        let (picture, json) = match options.format {
            Format::Json => (Picture::default(), puzzle_json(&puzzle, &warnings)),
            _ => (Painter::new(puzzle.model()).puzzle(), String::new()),
        };
        Ok(Report { exit: Exit::Reached, word: None, picture, words: String::new(), json })
    };
    for (index, entry) in batch.take_while(|_| !interrupt::requested()).enumerate() {
        let report = check(index == 0, &entry, &mut sheet);
        sheet.add(&entry, report)?;
    }
    sheet.finish("ok", reported.len())
}
