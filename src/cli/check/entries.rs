//! Prints what `check` finds in each entry of a batch, and sums it up.

use std::io::Write;

use crate::base::Diagnostic;
use crate::base::text::{counted, printable};
use crate::cli::arguments::Format;
use crate::cli::exit::{Exit, Failure};
use crate::cli::{interrupt, terminal, tool};
use crate::puzzle::Entry;
use crate::render::{Picture, json_line};

/// What is said of one puzzle. Only the parts that the format prints need be there.
pub(super) struct Report {
    pub exit: Exit,
    /// The verdict, where the entry's heading has one.
    pub word: Option<&'static str>,
    pub picture: Picture,
    pub words: String,
    /// An object with at least one member.
    pub json: String,
}

impl Report {
    pub(super) fn plain(exit: Exit, word: &'static str, json: serde_json::Value) -> Self {
        let (picture, words) = Default::default();
        Self { exit, word: Some(word), picture, words, json: json_line(&json) }
    }
}

pub(super) fn diagnostic_json(diagnostic: &Diagnostic) -> serde_json::Value {
    match &diagnostic.location {
        Some(at) => {
            serde_json::json!({"file": at.source.name, "line": at.line(), "column": at.column(), "message": diagnostic.message})
        }
        None => serde_json::json!({"message": diagnostic.message}),
    }
}

pub(super) struct Sheet<'a> {
    format: Format,
    out: &'a mut dyn Write,
    svg: Picture,
    count: usize,
    errors: usize,
    wrong: usize,
    stopped: usize,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(format: Format, out: &'a mut dyn Write) -> Self {
        Self { format, out, svg: Picture::default(), count: 0, errors: 0, wrong: 0, stopped: 0 }
    }

    /// How messages name the entry that is next to be added.
    pub(super) fn heading(&self, entry: &Entry) -> String {
        let name = entry.id.clone().unwrap_or_else(|| (self.count + 1).to_string());
        let place =
            entry.location.as_ref().map(|at| format!(" at {}:{}", at.source.name, at.line()));
        printable(&format!("puzzle {name}{}", place.unwrap_or_default())).into_owned()
    }

    /// Reports a warning or an error after the output so far.
    pub(super) fn say(&mut self, diagnostic: &Diagnostic) -> Result<(), Failure> {
        self.out.flush()?;
        terminal::report(diagnostic);
        Ok(())
    }

    /// Prints an entry. A bad one gets its message, and the batch goes on.
    pub(super) fn add(
        &mut self,
        entry: &Entry,
        report: Result<Report, Failure>,
    ) -> Result<(), Failure> {
        let heading = self.heading(entry);
        let Report { exit, word, picture, words, json } = match report {
            Ok(report) => report,
            Err(Failure::Invalid(error)) => {
                let json = serde_json::json!({"error": diagnostic_json(&error)});
                self.say(&error.note(format!("in {heading}")))?;
                Report::plain(Exit::Error, "error", json)
            }
            Err(Failure::Stopped) => {
                Report::plain(Exit::Stopped, "stopped", serde_json::json!({"stopped": true}))
            }
            Err(failure) => return Err(failure),
        };
        let heading = word.map_or(heading.clone(), |word| format!("{heading}: {word}"));
        match self.format {
            Format::Text => {
                let gap = if self.count > 0 { "\n" } else { "" };
                write!(self.out, "{gap}{heading}\n{}", tool::text(&picture, &words))?;
            }
            Format::Json => {
                let id = entry.id.as_deref().and_then(|id| serde_json::from_str(id).ok());
                let id = id.map(|id| format!(r#","id":{}"#, json_line(&id))).unwrap_or_default();
                writeln!(self.out, "{}{id}}}", &json[..json.len() - 1])?;
            }
            Format::Svg | Format::Html => {
                let caption = word.map_or(String::new(), |_| format!("{heading}\n{words}"));
                self.svg.append(tool::captioned(picture, &caption));
            }
        }
        self.count += 1;
        self.errors += usize::from(exit == Exit::Error);
        self.wrong += usize::from(exit == Exit::No);
        self.stopped += usize::from(exit == Exit::Stopped);
        Ok(())
    }

    /// Ends the output. `word` is the status if all is well.
    pub(super) fn finish(self, word: &str, warnings: usize) -> Result<Exit, Failure> {
        if self.format == Format::Svg {
            write!(self.out, "{}", self.svg.svg())?;
        }
        self.out.flush()?;
        let (exit, word) = match self {
            Self { errors: 1.., .. } => (Exit::Error, "error"),
            Self { wrong: 1.., .. } => (Exit::No, "different"),
            _ if self.stopped > 0 || interrupt::requested() => (Exit::Stopped, "stopped"),
            _ => (Exit::Reached, word),
        };
        let counts = [
            (self.count, "puzzle"),
            (self.errors, "error"),
            (self.wrong, "difference"),
            (warnings, "warning"),
        ];
        let counts: Vec<String> =
            counts.iter().filter(|it| it.0 > 0).map(|&(n, noun)| counted(n, noun)).collect();
        terminal::status(word, &counts.join(", "));
        Ok(exit)
    }
}
