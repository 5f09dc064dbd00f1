//! `solve compare`.

use std::io::Write;
use std::time::Duration;

use serde_json::json;

use super::arguments::{Format, Options};
use super::closing::is_cut;
use super::exit::{Exit, Failure};
use super::{interrupt, terminal, tool};
use crate::base::Diagnostic;
use crate::base::text::{printable, with_commas};
use crate::model::Goal;
use crate::render::json_line;
use crate::search::{Outcome, Request};
use crate::tools::compare;

/// How long each run may take, unless `--timeout` says.
const LIMIT: Duration = Duration::from_secs(2);

pub(super) fn run(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    options.format.among(&[Format::Text, Format::Json], "solve compare")?;
    let puzzle = options.compile(tool::deadline(options))?;
    let model = puzzle.model();
    let base = Request {
        threads: options.threads.map_or(1, usize::from),
        ..options.request(model.goal, None)
    };
    let (goal, has_objective) = (base.goal, model.objective.is_some());
    if options.format == Format::Text {
        let answer = if has_objective { "objective" } else { "solutions" };
        let headings = ["status", answer, "nodes", "failures", "time"];
        writeln!(out, "{}", row("search", headings.map(String::from)))?;
    }
    for (name, request) in compare::contenders(&base) {
        out.flush()?;
        if terminal::is_closed() {
            break;
        }
        let result = compare::run(model, request, options.timeout.unwrap_or(LIMIT));
        match options.format {
            Format::Json => writeln!(out, "{}", json_row(&name, &result, goal))?,
            _ => writeln!(out, "{}", text_row(&name, &result, goal, has_objective))?,
        }
        if interrupt::requested() {
            return Ok(Exit::Stopped);
        }
    }
    Ok(Exit::Reached)
}

fn row(name: &str, [status, answer, nodes, failures, time]: [String; 5]) -> String {
    format!("{name:<41} {status:<8} {answer:>11} {nodes:>13} {failures:>13} {time:>10}")
}

fn text_row(
    name: &str,
    result: &Result<Outcome, Diagnostic>,
    goal: Goal,
    has_objective: bool,
) -> String {
    match result {
        Ok(outcome @ Outcome { status, solutions, objective, stats, .. }) => {
            let answer = match objective {
                Some(value) => value.to_string(),
                None if has_objective => "-".into(),
                None if is_cut(outcome, goal) => format!(">={}", with_commas(solutions)),
                None => with_commas(solutions),
            };
            let time = format!("{:.1} ms", 1000.0 * stats.time.as_secs_f64());
            row(
                name,
                [
                    status.name().into(),
                    answer,
                    with_commas(stats.nodes),
                    with_commas(stats.failures),
                    time,
                ],
            )
        }
        Err(error) => format!("{name:<41} {}", printable(&error.message)),
    }
}

fn json_row(name: &str, result: &Result<Outcome, Diagnostic>, goal: Goal) -> String {
    match result {
        Ok(outcome @ Outcome { status, solutions, objective, stats, .. }) => {
            let mut rest = json!({"objective": objective, "nodes": stats.nodes, "failures": stats.failures, "seconds": stats.time.as_secs_f64()});
            if is_cut(outcome, goal) {
                rest["complete"] = false.into();
            }
            // A count may be too large for the JSON library's numbers.
            format!(
                r#"{{"search":"{name}","status":"{}","solutions":{solutions},{}"#,
                status.name(),
                &rest.to_string()[1..]
            )
        }
        Err(error) => {
            json_line(&json!({"search": name, "status": "error", "error": error.message}))
        }
    }
}

#[test]
fn the_docs_give_its_limit() {
    let figure = format!("for at most {} s,", LIMIT.as_secs());
    assert!(include_str!("../../docs/command.md").contains(&figure));
}
