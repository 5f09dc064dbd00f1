//! `solve merge`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::arguments::Format;
use super::closing::Closing;
use super::exit::{Exit, Failure};
use super::{interrupt, terminal};
use crate::base::text::printable;
use crate::tools::shards::Shards;

#[derive(Debug, Args)]
pub(super) struct Merge {
    /// The JSON output of every shard, in any order; a file may hold several
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// How to print the count and the status; solutions stay JSON
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Merge {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        self.format.among(&[Format::Text, Format::Json], "solve merge")?;
        let shards = Shards::read(&self.files)?;
        let merged = shards.merge(|line| match interrupt::requested() {
            true => Err(Failure::Stopped),
            false => Ok(writeln!(out, "{}", printable(line.trim()))?),
        });
        if let Err(Failure::Stopped) = merged {
            out.flush()?;
            terminal::status("stopped", "interrupted");
            return Ok(Exit::Stopped);
        }
        let mut outcome = merged?;
        let engines = ["csp", "dlx", "learn", "local", "kernel"];
        outcome.stats.engine =
            engines.into_iter().find(|engine| *engine == shards.engine()).unwrap_or_default();
        Closing {
            outcome: &outcome,
            goal: shards.goal(),
            compile_time: Duration::ZERO,
            id: None,
            extra: "",
        }
        .print_as(self.format, false, out)?;
        Ok(outcome.status.into())
    }
}
