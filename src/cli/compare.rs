//! `solve compare`.

use std::io::Write;
use std::time::Duration;

use serde_json::json;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use crate::base::text::{printable, with_commas};
use crate::base::{Diagnostic, interrupt};
use crate::render::json_line;
use crate::search::{Outcome, Request};
use crate::tools::compare;

/// How long each run may take, unless `--timeout` says.
const LIMIT: Duration = Duration::from_secs(2);

pub fn run(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    options.format.among(&[Format::Text, Format::Json], "solve compare")?;
    let puzzle = options.compile(None)?;
    let model = puzzle.model();
    let base = Request {
        threads: options.threads.map_or(1, usize::from),
        ..options.request(model.goal, None)
    };
    let answer = if model.objective.is_some() { "objective" } else { "solutions" };
    if options.format == Format::Text {
        writeln!(
            out,
            "{}",
            row("search", ["status", answer, "nodes", "failures", "time"].map(String::from))
        )?;
    }
    for (name, request) in compare::contenders(&base) {
        let result = compare::run(model, request, options.timeout.unwrap_or(LIMIT));
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        match options.format {
            Format::Json => writeln!(out, "{}", json_row(&name, &result))?,
            _ => writeln!(out, "{}", text_row(&name, &result))?,
        }
        out.flush()?;
    }
    Ok(Exit::Reached)
}

fn row(name: &str, [status, answer, nodes, failures, time]: [String; 5]) -> String {
    format!("{name:<41} {status:<8} {answer:>11} {nodes:>13} {failures:>13} {time:>10}")
}

fn text_row(name: &str, result: &Result<Outcome, Diagnostic>) -> String {
    match result {
        Ok(Outcome { status, solutions, objective, stats, .. }) => {
            let answer =
                objective.map_or_else(|| with_commas(solutions), |value| value.to_string());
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

fn json_row(name: &str, result: &Result<Outcome, Diagnostic>) -> String {
    match result {
        Ok(Outcome { status, solutions, objective, stats, .. }) => {
            let rest = json!({"objective": objective, "nodes": stats.nodes, "failures": stats.failures, "seconds": stats.time.as_secs_f64()});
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
