//! What is said once a puzzle's search is over.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::arguments::{Format, Options};
use super::{interrupt, terminal, watchdog};
use crate::base::Diagnostic;
use crate::base::text::with_commas;
use crate::engine::{Count, Halt};
use crate::model::Goal;
use crate::search::{Outcome, Request, Status, SymmetryGroup};
use crate::tools::shards::Run;

pub(super) struct Closing<'a> {
    pub outcome: &'a Outcome,
    pub goal: Goal,
    pub compile_time: Duration,
    /// In a batch, the entry's `id` as JSON text.
    pub id: Option<&'a str>,
    /// More members for the JSON line, each with its leading comma.
    pub extra: &'a str,
}

impl Closing<'_> {
    /// Ends the output of a lone puzzle, on both streams.
    pub(super) fn print(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        self.print_as(options.format, options.stats, out)
    }

    pub(super) fn print_as(
        &self,
        format: Format,
        with_stats: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        watchdog::has_results();
        self.write(format, with_stats, out)?;
        out.flush()?;
        if format != Format::Json {
            terminal::status(self.outcome.status.name(), &self.detail());
            if with_stats {
                self.print_stats();
            }
        }
        Ok(())
    }

    /// The part that goes to standard output.
    fn write(&self, format: Format, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => self.write_json(with_stats, out),
            _ if self.goal == Goal::Count => writeln!(out, "{}", self.count()),
            _ => Ok(()),
        }
    }

    /// The number of solutions, marked if there may be more.
    pub(super) fn count(&self) -> String {
        format!("{}{}", if self.outcome.halt.is_some() { ">=" } else { "" }, self.outcome.solutions)
    }

    pub(super) fn write_json(&self, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        let Outcome { status, solutions, objective, bound, symmetries, stats, .. } = self.outcome;
        write!(
            out,
            r#"{{"status":"{}","solutions":{solutions},"engine":"{}""#,
            status.name(),
            stats.engine
        )?;
        if is_cut(self.outcome, self.goal) {
            write!(out, r#","complete":false"#)?;
        }
        objective.iter().try_for_each(|objective| write!(out, r#","objective":{objective}"#))?;
        bound.iter().try_for_each(|bound| write!(out, r#","bound":{bound}"#))?;
        if let Some(SymmetryGroup { order, words }) = symmetries {
            write!(out, r#","symmetries":{order},"symmetry_words":{}"#, json!(words))?;
        }
        self.id.iter().try_for_each(|id| write!(out, r#","id":{id}"#))?;
        if with_stats {
            let depths = &stats.depths;
            let mut stats = json!({
                "nodes": stats.nodes,
                "failures": stats.failures,
                "tasks": stats.tasks,
                "reason": stats.reason,
                "compile_seconds": self.compile_time.as_secs_f64(),
                "search_seconds": stats.time.as_secs_f64(),
            });
            if !depths.is_empty() {
                stats["depths"] = json!(depths);
            }
            write!(out, r#","stats":{stats}"#)?;
        }
        writeln!(out, "{}}}", self.extra)
    }

    fn detail(&self) -> String {
        let Outcome { status, solutions, halt, objective, bound, symmetries, .. } = self.outcome;
        let plural = |count: &Count, one: &str, many: &str| {
            format!(
                "{} {}",
                with_commas(count),
                if *count == Count::from(1_u32) { one } else { many }
            )
        };
        let mut parts: Vec<String> = Vec::new();
        parts.extend(match (status, halt) {
            (Status::None, _) => Some("there is no solution".into()),
            (Status::Multiple, _) => Some("there is a second solution".into()),
            (Status::Stopped, Some(Halt::Timeout)) => Some("time ran out".into()),
            (Status::Stopped, Some(Halt::NodeLimit)) => {
                Some("the limit on nodes was reached".into())
            }
            (Status::Stopped, Some(Halt::Interrupted)) => Some("interrupted".into()),
            (Status::Stopped, Some(Halt::GaveUp)) => {
                Some("local search gave up, which proves nothing".into())
            }
            (Status::Stopped, Some(Halt::OutOfMemory)) => {
                Some("the search needs more memory than an engine may take".into())
            }
            _ => None,
        });
        parts.extend(objective.map(|value| match status {
            Status::Stopped => format!("the best objective found is {value}"),
            _ => format!("the objective is {value}"),
        }));
        parts.extend(bound.map(|bound| bound_and_gap(*objective, bound)));
        if *status == Status::Stopped || self.goal == Goal::All && *status != Status::None {
            parts.push(
                plural(solutions, "solution", "solutions")
                    + if halt.is_some() { " so far" } else { "" },
            );
        }
        if let Some(SymmetryGroup { order, words }) = symmetries {
            let words =
                if words.is_empty() { String::new() } else { format!(" ({})", words.join("; ")) };
            parts
                .push(format!("distinct under {}{words}", plural(order, "symmetry", "symmetries")));
        }
        parts.join("; ")
    }

    pub(super) fn print_stats(&self) {
        let stats = &self.outcome.stats;
        terminal::status("engine", &format!("{} ({})", stats.engine, stats.reason));
        terminal::status("nodes", &stats.nodes.to_string());
        if !stats.depths.is_empty() {
            terminal::status(
                "nodes at each depth",
                format!("{:?}", stats.depths).trim_matches(['[', ']']),
            );
        }
        terminal::status("failures", &stats.failures.to_string());
        terminal::status(
            "time",
            &format!("{:.2?} to compile, {:.2?} to search", self.compile_time, stats.time),
        );
    }
}

/// How far an optimisation is from its end.
pub(super) fn bound_and_gap(best: Option<i64>, bound: i64) -> String {
    let gap = best.map(|best| {
        let (gap, size) =
            (best.abs_diff(bound), best.unsigned_abs().max(bound.unsigned_abs()).max(1));
        format!(", a gap of {gap} ({:.1}%)", 100.0 * gap as f64 / size as f64)
    });
    format!("none can be better than {bound}{}", gap.unwrap_or_default())
}

/// Whether all solutions were asked for, and there may be more than were found.
pub(super) fn is_cut(outcome: &Outcome, goal: Goal) -> bool {
    matches!(goal, Goal::All | Goal::Count) && outcome.halt.is_some()
}

/// The output of a run that is stopped before it finds anything.
pub(super) fn of_nothing(options: &Options, written: Goal) -> Vec<u8> {
    let (outcome, goal) = (&Outcome::stopped(Halt::Timeout), options.goal(written));
    let mut text = Vec::new();
    let closing = Closing { outcome, goal, compile_time: Duration::ZERO, id: None, extra: "" };
    let _ = closing.write(options.format, options.stats, &mut text);
    text
}

/// The closing line of a puzzle that could not be read.
pub(super) fn write_error(
    error: &Diagnostic,
    id: Option<&str>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let message = error
        .location
        .as_ref()
        .map_or_else(|| error.message.clone(), |at| format!("{at}: {}", error.message));
    write!(out, r#"{{"status":"error","solutions":0,"error":{}"#, json!(message))?;
    id.iter().try_for_each(|id| write!(out, r#","id":{id}"#))?;
    writeln!(out, "}}")
}

/// Why a compilation or a tool was stopped.
pub(super) fn halt_now() -> Halt {
    if interrupt::requested() { Halt::Interrupted } else { Halt::Timeout }
}

/// What a shard adds to its closing line, so that `solve merge` can check and order it.
pub(super) fn shard_stamp(
    options: &Options,
    request: &Request,
    run: impl FnOnce() -> Run,
    printed: &[(usize, u64)],
) -> String {
    options
        .shard
        .map(|_| format!(r#","shard":{}"#, run().stamp(request, printed)))
        .unwrap_or_default()
}
