//! `solve export`.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{matrix, terminal, tool};
use crate::base::Diagnostic;
use crate::data::dlx;
use crate::render::json_line;
use crate::tools::export;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Target {
    /// The exact-cover matrix, in Knuth's text format
    Dlx,
    /// The variables and rules, with every loop and call worked out
    #[default]
    Model,
}

#[derive(Debug, Args)]
pub(super) struct Export {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    to: Target,
    #[command(flatten)]
    options: Options,
}

impl Export {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let (options, deadline) = (&self.options, tool::deadline(&self.options));
        match self.to {
            Target::Dlx if options.is_matrix() => dlx::write(&matrix::read(options)?, out)?,
            Target::Dlx => {
                let puzzle = options.compile(deadline)?;
                let (matrix, caveats) = export::matrix(puzzle.model(), options.plain)?;
                caveats
                    .into_iter()
                    .map(Diagnostic::warning)
                    .for_each(|warning| terminal::report(&warning));
                dlx::write(&matrix, out)?;
            }
            Target::Model => {
                let puzzle = options.compile(deadline)?;
                match options.format {
                    Format::Json => {
                        writeln!(out, "{}", json_line(&export::model_json(puzzle.model())))?
                    }
                    _ => export::write_model(puzzle.model(), out)?,
                }
            }
        }
        Ok(Exit::Reached)
    }
}
