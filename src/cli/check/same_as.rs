//! `solve check --same-as`.

use std::io::Write;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::json;

use super::entries::{Report, Sheet};
use super::{answer, reference};
use crate::base::Diagnostic;
use crate::base::text::printable;
use crate::cli::arguments::Options;
use crate::cli::exit::{Exit, Failure};
use crate::cli::{interrupt, terminal, tool, watchdog};
use crate::compile::CompileOptions;
use crate::model::{Model, Sense};
use crate::puzzle::{Batch, Inputs, Loaded};
use crate::render::{JsonTemplate, Painter, Picture, json_line, json_text};
use crate::tools::answer::judge;
use crate::tools::same_as::{Counterexample, Difference, difference};
use crate::tools::{Effort, Trouble};

pub(super) fn check(options: &Options, path: &Path, out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut effort = tool::effort(options);
    let names = [options.puzzle(), path].map(|it| it.to_string_lossy().into_owned());
    let mut marker = Marker { names, warned: FxHashSet::default() };
    match reference::load_both(options, path)? {
        [Loaded::One(own), Loaded::One(other)] => {
            let (report, detail) = marker.compare([&own, &other], &mut effort)?;
            let Report { exit, word, picture, words, json } = report;
            tool::print(options.format, || picture, &words, || json, out)?;
            tool::close(options, &effort, word.unwrap_or_default(), detail);
            Ok(exit)
        }
        [Loaded::Batch(own), Loaded::Batch(other)] => {
            watchdog::set_deadline(None);
            marker.compare_each([*own, *other], options, out)
        }
        _ => Err(out_of_step().into()),
    }
}

fn out_of_step() -> Diagnostic {
    Diagnostic::error("the two puzzles do not find the same entries in the data")
        .help("give their params the same types and sizes")
}

struct Marker {
    /// The file that is marked, and the reference.
    names: [String; 2],
    warned: FxHashSet<String>,
}

impl Marker {
    fn compare_each(
        &mut self,
        [mut own, mut other]: [Batch; 2],
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<Exit, Failure> {
        let (mut sheet, mut is_empty) = (Sheet::new(options.format, out), true);
        while !interrupt::requested() {
            let (own, other) = match (own.next(), other.next()) {
                (Some(own), Some(other)) => (own, other),
                (None, None) if is_empty => {
                    return Err(Diagnostic::error("the data holds no puzzle").into());
                }
                (None, None) => break,
                _ => return Err(out_of_step().into()),
            };
            let mut effort = tool::effort_until(options, options.deadline());
            let report = match (&own.inputs, &other.inputs) {
                (Ok(own), Ok(other)) => self.compare([own, other], &mut effort).map(|it| it.0),
                (Err(error), _) | (_, Err(error)) => Err(error.clone().into()),
            };
            sheet.add(&own, report)?;
            is_empty = false;
        }
        sheet.finish("same", self.warned.len())
    }

    /// The verdict on one instance, and the words for its status line.
    fn compare(
        &mut self,
        inputs: [&Inputs; 2],
        effort: &mut Effort,
    ) -> Result<(Report, &'static str), Failure> {
        let compared = (|| {
            let compile = || CompileOptions { stop: effort.stop.clone(), slot: None };
            let puzzles = [inputs[0].compile(compile())?, inputs[1].compile(compile())?];
            let warnings = puzzles.iter().flat_map(|puzzle| puzzle.warnings());
            warnings.filter(|it| self.warned.insert(it.to_string())).for_each(terminal::report);
            Ok((difference(puzzles.each_ref().map(|it| it.model()), effort)?, puzzles))
        })();
        let (found, puzzles) = match compared {
            Ok(compared) => compared,
            Err(Trouble::Invalid(error)) => return Err(error.into()),
            Err(_) => {
                let report = Report::plain(Exit::Stopped, "stopped", json!({"same": null}));
                return Ok((report, "no difference was found so far"));
            }
        };
        let models = puzzles.each_ref().map(|it| it.model());
        Ok(match found {
            None => (
                Report::plain(Exit::Reached, "same", json!({"same": true})),
                match models[0].objective {
                    Some(_) => "both have the same solutions, with the same objective values",
                    None => "both have the same solutions",
                },
            ),
            Some(Difference::Solution(found)) => {
                (self.only_in_one(models, found, effort), "the two do not have the same solutions")
            }
            Some(Difference::Sense(senses)) => {
                (self.senses(senses), "the two do not have the same objective")
            }
            Some(Difference::Value { solution, values }) => (
                self.values(models[0], &solution, values),
                "the two do not have the same objective",
            ),
        })
    }

    fn only_in_one(
        &self,
        models: [&Model; 2],
        found: Counterexample,
        effort: &mut Effort,
    ) -> Report {
        let Counterexample { owner, solution, translated } = found;
        let (has, lacks) = (models[owner], models[1 - owner]);
        let (reason, broken, picture) = match translated {
            Ok(answer) => {
                let judgement = judge(lacks, &answer, effort);
                (
                    format!("where it breaks:\n{}", answer::breaches(lacks, &answer, &judgement)),
                    answer::breaches_json(lacks, &judgement),
                    answer::picture(lacks, &answer, &judgement),
                )
            }
            Err(var) => {
                let value = has.variables[var.index()].domain.value(solution[var.index()]);
                let reason =
                    format!("where `{}` cannot be {}.\n", has.name_of(var), value.quoted());
                (reason, json!([]), Painter::new(has).solution_marking(&solution, &[var]))
            }
        };
        let (owner, other) = (&self.names[owner], &self.names[1 - owner]);
        let words = format!("This is a solution of {owner} but not of {other}, {reason}");
        let (solution, owner) = (solution_json(has, &solution), json_text(owner));
        different(
            picture,
            &words,
            format!(r#""solution":{solution},"only_in":{owner},"broken":{}"#, json_line(&broken)),
        )
    }

    fn senses(&self, senses: [Option<Sense>; 2]) -> Report {
        let keywords = senses.map(|sense| {
            sense.map(|it| if it == Sense::Minimize { "minimize" } else { "maximize" })
        });
        let [own, other] = [0, 1].map(|at| match keywords[at] {
            Some(keyword) => format!("{} {keyword}s", self.names[at]),
            None => format!("{} has no objective", self.names[at]),
        });
        let words = format!("Both have the same solutions, but {own} and {other}.\n");
        different(Picture::default(), &words, format!(r#""senses":{}"#, json!(keywords)))
    }

    fn values(&self, model: &Model, solution: &[i64], values: [i64; 2]) -> Report {
        let [own, other] = [0, 1].map(|at| format!("{} in {}", values[at], self.names[at]));
        let words =
            format!("This is a solution of both, but its objective is {own} and {other}.\n");
        let members = format!(
            r#""solution":{},"objectives":{}"#,
            solution_json(model, solution),
            json!(values)
        );
        different(Painter::new(model).solution(solution), &words, members)
    }
}

fn different(picture: Picture, words: &str, members: String) -> Report {
    let (words, json) = (printable(words).into_owned(), format!(r#"{{"same":false,{members}}}"#));
    Report { exit: Exit::No, word: Some("different"), picture, words, json }
}

fn solution_json(model: &Model, solution: &[i64]) -> String {
    let mut text = Vec::new();
    JsonTemplate::new(model).write(solution, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}
