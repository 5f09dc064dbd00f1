//! `solve estimate`.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use serde_json::json;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{interrupt, matrix, terminal, tool};
use crate::base::Diagnostic;
use crate::base::text::with_commas;
use crate::model::Goal;
use crate::search::{self, Engine, Estimate, Request};

/// How long to sample, unless `--timeout` says.
const SAMPLING: Duration = Duration::from_millis(700);

/// The time is not written as a duration past this, about 30,000 years.
const LONGEST_SECONDS: f64 = 1e12;

pub(super) fn run(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    options.format.among(&[Format::Text, Format::Json], "solve estimate")?;
    if options.engine == Engine::Local || options.distinct {
        return Err(Diagnostic::error(
            "`solve estimate` takes neither `--engine local` nor `--distinct`",
        )
        .into());
    }
    let goal = if options.goal(Goal::Count) == Goal::All { Goal::All } else { Goal::Count };
    let request = Request { goal, limit: None, ..options.request(goal, None) };
    let deadline = tool::deadline(options);
    let time = || deadline.map_or(SAMPLING, |it| it.saturating_duration_since(Instant::now()));
    let estimate = match options.is_matrix() {
        true => search::estimate_matrix(&matrix::read(options)?, &request, time())?,
        false => search::estimate(options.compile(deadline)?.model(), &request, time())?,
    };
    let Some(Estimate { nodes, solutions, seconds, exact, method }) = estimate else {
        terminal::status("stopped", "no sample ended in time; `--timeout` gives it longer");
        return Ok(Exit::Stopped);
    };
    // The time limit only says how long to sample.
    let exit = if interrupt::requested() { Exit::Stopped } else { Exit::Reached };
    if options.format == Format::Json {
        let rest =
            json!({"seconds": seconds, "exact": exact.is_some(), "method": method}).to_string();
        let whole = |number: f64| {
            if number < 1e15 { format!("{number:.0}") } else { format!("{number:.3e}") }
        };
        let solutions = exact.map_or_else(|| whole(solutions), |count| count.to_string());
        writeln!(out, r#"{{"nodes":{},"solutions":{solutions},{}"#, whole(nodes), &rest[1..])?;
        return Ok(exit);
    }
    let about = |number: f64| match format!("{number:.1e}").parse::<f64>() {
        Ok(rounded) if rounded < 1e12 => format!("about {}", with_commas(rounded.round())),
        _ => format!("about {number:.1e}"),
    };
    writeln!(out, "nodes: {}", if exact.is_some() { with_commas(nodes) } else { about(nodes) })?;
    match exact {
        Some(count) => writeln!(out, "solutions: {}", with_commas(count))?,
        None if solutions == 0.0 => writeln!(out, "solutions: none in the sample")?,
        None => writeln!(out, "solutions: {}", about(solutions))?,
    }
    match seconds {
        Some(..1.0) => writeln!(out, "time: under a second")?,
        Some(seconds @ ..LONGEST_SECONDS) => writeln!(
            out,
            "time: about {} on one thread",
            HumanDuration(Duration::from_secs_f64(seconds))
        )?,
        _ => {}
    }
    out.flush()?;
    terminal::status("sampled", &method);
    Ok(exit)
}
