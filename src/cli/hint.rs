//! `solve hint`.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::tool;
use crate::base::Value;
use crate::base::text::{counted, printable};
use crate::model::{Fact, Model, Relation, Snapshot, Var};
use crate::render::{Known, Painter, json_line};
use crate::tools::cite::{Citation, json_value, listing, statement, summary};
use crate::tools::hint::{Deduction, Ending, Grade, Technique, Walkthrough, path};
use crate::tools::models::best_only;

#[derive(Debug, Args)]
pub(super) struct Hint {
    /// Go on to the end, and grade the puzzle by its hardest steps
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    options: Options,
}

impl Hint {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        options.format.among(tool::FORMATS, "solve hint")?;
        let mut effort = tool::effort(options);
        let puzzle = options.compile(effort.stop.deadline)?;
        let walked = best_only(puzzle.model(), &mut effort)
            .and_then(|model| Ok((path(&model, &mut effort, |_| self.steps)?, model)));
        let (Walkthrough { steps, known, ending }, model) = match walked {
            Ok(walked) => walked,
            Err(trouble) => return tool::give_up(trouble),
        };
        let model = &*model;
        let grade = (self.steps && ending == Ending::Solved).then(|| Grade::of(&steps));

        let mut words = String::new();
        for (number, step) in (1..).zip(&steps) {
            let (claim, cited) =
                (printable(&claim(model, step)).into_owned(), citations(model, step));
            if self.steps {
                words += &format!("{number:>3}. {claim}\n");
                summary(&cited).iter().for_each(|line| words += &format!("       {line}\n"));
            } else {
                words +=
                    &format!("{claim}\n{}", listing(cited.iter().map(|it| (it, String::new()))));
            }
        }
        if self.steps && options.format == Format::Text && !steps.is_empty() {
            // The board is where the steps lead, so it comes after them.
            writeln!(out, "{}", std::mem::take(&mut words))?;
        }
        grade.iter().for_each(|grade| words += &format!("Grade: {grade}\n"));
        let picture = || {
            let facts = steps.iter().filter(|_| !self.steps).flat_map(|step| &step.facts);
            let marked: Vec<Var> = facts.map(|fact| fact.var).collect();
            Painter::new(model)
                .paint(&|var| known.value(var).map_or(Known::Nothing, Known::Code), &marked)
        };
        let json = || {
            let mut object =
                json!({"steps": steps.iter().map(|it| step_json(model, it)).collect::<Vec<_>>()});
            if let Some(grade) = grade {
                (object["grade"], object["level"]) =
                    (grade.score().into(), grade.level().name().into());
            }
            json_line(&object)
        };
        tool::print(options.format, picture, &words, json, out)?;

        let taken = counted(steps.len(), "step");
        let (exit, word, detail) = match ending {
            Ending::Enough => return Ok(Exit::Reached),
            Ending::Solved if steps.is_empty() => {
                (Exit::Reached, "solved", "nothing is left to find".into())
            }
            Ending::Solved => (Exit::Reached, "solved", format!("in {taken}")),
            Ending::Multiple => (
                Exit::Multiple,
                "multiple",
                "nothing more follows, since there are several solutions".into(),
            ),
            Ending::Stopped => (
                Exit::Stopped,
                "stopped",
                format!(
                    "after {taken}; the path is unfinished, and its reasons may not be minimal"
                ),
            ),
        };
        tool::close(options, &effort, word, &detail);
        Ok(exit)
    }
}

fn citations<'a>(model: &'a Model, step: &Deduction) -> Vec<Citation<'a>> {
    step.rules.iter().map(|&rule| Citation::new(model, rule)).collect()
}

fn value(model: &Model, fact: &Fact) -> Value {
    model.variables[fact.var.index()].domain.value(fact.value)
}

/// A step as the start of a sentence that its rules finish.
fn claim(model: &Model, step: &Deduction) -> String {
    let said = |fact: &Fact| {
        let not = if fact.relation == Relation::Equal { "" } else { "not " };
        (fact.var, format!("{not}{}", value(model, fact)))
    };
    let facts = statement(model, step.facts.iter().map(said));
    match step.method {
        _ if step.rules.is_empty() => format!("{facts}, as no other value is left"),
        Technique::Direct | Technique::Stated => format!("{facts}, because:"),
        Technique::Contradiction | Technique::Search(1) => {
            format!("{facts}, or else these could not all hold:")
        }
        Technique::Counting => {
            format!("{facts}, or else counting shows that these could not all hold:")
        }
        Technique::Search(cases) => {
            format!("{facts}, or else these fail in each of {}:", counted(cases as usize, "case"))
        }
    }
}

fn step_json(model: &Model, step: &Deduction) -> serde_json::Value {
    let fact = |fact: &Fact| {
        let declaration = model.declaration_of(fact.var);
        let mut object = json!({"var": declaration.name});
        declaration.key(fact.var).iter().for_each(|key| object["key"] = json_value(key));
        let field = if fact.relation == Relation::Equal { "value" } else { "not" };
        object[field] = json_value(&value(model, fact));
        object
    };
    json!({
        "facts": step.facts.iter().map(fact).collect::<Vec<_>>(),
        "method": match step.method {
            Technique::Direct | Technique::Stated => "direct",
            Technique::Contradiction => "contradiction",
            Technique::Counting => "counting",
            Technique::Search(_) => "search",
        },
        "cost": step.cost(),
        "reason": citations(model, step).iter().map(Citation::json).collect::<Vec<_>>(),
    })
}
