//! `solve check`.

use std::io::Write;

use clap::Args;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{matrix, terminal};
use crate::base::text::counted;
use crate::render::Painter;

#[derive(Debug, Args)]
pub struct Check {
    #[command(flatten)]
    options: Options,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        let counts = if options.is_matrix() {
            let matrix = matrix::read(options)?;
            [("item", matrix.items().len()), ("option", matrix.option_count())]
        } else {
            let puzzle = options.compile(options.deadline())?;
            let model = puzzle.model();
            match options.format {
                Format::Text => write!(
                    out,
                    "{}",
                    Painter::new(model).puzzle().text(terminal::stdout_has_colour())
                )?,
                Format::Svg => write!(out, "{}", Painter::new(model).puzzle().svg())?,
                Format::Json | Format::Html => {}
            }
            [("unknown", model.variables.len()), ("rule", model.rules.len())]
        };
        if options.format == Format::Json {
            let counts: serde_json::Map<_, _> =
                counts.iter().map(|(noun, count)| (format!("{noun}s"), (*count).into())).collect();
            writeln!(out, "{}", serde_json::Value::from(counts))?;
        }
        out.flush()?;
        terminal::status("ok", &counts.map(|(noun, count)| counted(count, noun)).join(", "));
        Ok(Exit::Reached)
    }
}
