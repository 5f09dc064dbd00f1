//! `solve doc`.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::arguments::{Format, extra_words};
use super::exit::{Exit, Failure};
use crate::render::json_line;
use crate::tools::reference::{self, Entry};

#[derive(Debug, Args)]
pub(super) struct Doc {
    /// A keyword, a function, a constraint or a rule set; without one, all are listed
    name: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Doc {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        self.format.among(&[Format::Text, Format::Json], "solve doc")?;
        let entries = match &self.name {
            Some(name) => reference::find(extra_words(), name)?,
            None => [reference::language(), reference::entries(extra_words())].concat(),
        };
        for (index, entry) in entries.iter().enumerate() {
            let Entry { topic, signature, doc, source } = entry;
            match (self.format, &self.name, source) {
                (Format::Json, ..) => {
                    let entry = json!({"name": entry.name(), "topic": topic, "signature": signature, "doc": doc, "source": source});
                    writeln!(out, "{}", json_line(&entry))?;
                }
                (_, Some(_), Some(source)) => write!(
                    out,
                    "# The rule set `{signature}`. Run `solve {signature} DATA`, or write `use {signature}`.\n{source}"
                )?,
                (_, Some(_), None) => writeln!(out, "{signature}\n    {doc}")?,
                (_, None, _) => {
                    if index == 0 || entries[index - 1].topic != *topic {
                        writeln!(out, "{}{topic}", if index > 0 { "\n" } else { "" })?;
                    }
                    writeln!(
                        out,
                        "  {signature:<28}  {}",
                        doc.split_inclusive(". ").next().unwrap_or(doc).trim_end()
                    )?;
                }
            }
        }
        Ok(Exit::Reached)
    }
}
