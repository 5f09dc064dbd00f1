//! `solve check --answer`.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::base::limits::FILE_SIZE;
use crate::base::text::{counted, with_commas};
use crate::cli::arguments::Options;
use crate::cli::exit::{Exit, Failure};
use crate::cli::tool;
use crate::data::{Disk, read_source};
use crate::model::{Evaluation, Model, Var};
use crate::render::{Known, Painter, Picture, json_line};
use crate::tools::answer::{Answer, Judgement, filled, is_full, judge, read};
use crate::tools::cite::{Citation, listing, statement};
use crate::tools::models::answer_vars;

/// So many of the values at fault are spelt out for one rule.
const MOST_VALUES: usize = 9;

pub(super) fn check(options: &Options, path: &Path, out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut effort = tool::effort(options);
    let puzzle = options.compile(effort.stop.deadline)?;
    let model = puzzle.model();
    let answer = read(model, &read_source(&Disk, path, FILE_SIZE)?)?;
    let judgement = judge(model, &answer, &mut effort);
    let blanks = answer_vars(model).filter(|var| answer[var.index()].is_none()).count();
    let objective = objective(model, &answer);

    let words = match judgement.breaches.len() {
        0 => String::new(),
        _ if judgement.is_joint => format!(
            "The answer leaves no way for all these to hold:\n{}",
            breaches(model, &answer, &judgement)
        ),
        count => format!(
            "The answer breaks {}:\n{}",
            counted(count, "rule"),
            breaches(model, &answer, &judgement)
        ),
    };
    let json = || {
        let mut object = json!({"broken": breaches_json(model, &judgement), "blanks": blanks, "completes": judgement.completes});
        objective.iter().for_each(|&value| object["objective"] = value.into());
        json_line(&object)
    };
    tool::print(options.format, || picture(model, &answer, &judgement), &words, json, out)?;

    let partial = format!("no rule is broken, with {} left blank", counted(blanks, "unknown"));
    let (exit, word, detail) = match (judgement.breaches.len(), judgement.completes) {
        (1.., Some(_)) => (Exit::No, "wrong", "the answer is no solution".to_owned()),
        (1.., None) => (
            Exit::No,
            "wrong",
            "a limit was reached, so the list may not be complete or minimal".into(),
        ),
        (0, None) => (Exit::Stopped, "stopped", "no broken rule was found so far".into()),
        (0, Some(false)) => {
            (Exit::Reached, "ok", format!("{partial}; but no solution has these values"))
        }
        (0, Some(true)) if blanks > 0 => {
            (Exit::Reached, "ok", format!("{partial}; it can be completed"))
        }
        (0, Some(true)) => {
            let value =
                objective.map(|value| format!(", with objective {value}")).unwrap_or_default();
            (Exit::Reached, "ok", format!("the answer is a solution{value}"))
        }
    };
    tool::close(options, &effort, word, &detail);
    Ok(exit)
}

/// The objective's value, if the answer settles it.
fn objective(model: &Model, answer: &Answer) -> Option<i64> {
    let value = model.objective.as_ref()?.value;
    let order = model.exprs.under([value]);
    model.exprs.variables(value).iter().try_for_each(|var| answer[var.index()].map(drop))?;
    let mut evaluation = Evaluation::default();
    evaluation.run_only(&model.exprs, &order, &filled(model, answer));
    Some(evaluation.value(value))
}

/// The answer with the values at fault marked.
pub(super) fn picture(model: &Model, answer: &Answer, judgement: &Judgement) -> Picture {
    let marked: Vec<Var> = judgement.breaches.iter().flat_map(|it| it.culprits.clone()).collect();
    let painter = Painter::new(model);
    if is_full(model, answer) {
        return painter.solution_marking(&filled(model, answer), &marked);
    }
    painter.paint(&|var| answer[var.index()].map_or(Known::Nothing, Known::Code), &marked)
}

pub(super) fn breaches(model: &Model, answer: &Answer, judgement: &Judgement) -> String {
    let stated = |var: &Var| {
        let value = model.variables[var.index()].domain.value(answer[var.index()]?);
        Some((*var, value.to_string()))
    };
    let remark = |culprits: &[Var]| match culprits.len() {
        ..=MOST_VALUES => statement(model, culprits.iter().filter_map(stated)),
        many => format!("{} values are at fault together", with_commas(many)),
    };
    let cited: Vec<Citation> =
        judgement.breaches.iter().map(|it| Citation::new(model, it.rule)).collect();
    listing(cited.iter().zip(judgement.breaches.iter().map(|it| remark(&it.culprits))))
}

pub(super) fn breaches_json(model: &Model, judgement: &Judgement) -> serde_json::Value {
    let each = judgement.breaches.iter().map(|breach| {
        let mut object = Citation::new(model, breach.rule).json();
        object.insert("at".into(), breach.culprits.iter().map(|&var| model.name_of(var)).collect());
        object
    });
    each.collect()
}
