//! Errors and warnings, shown with the source that caused them.

mod spelling;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::Location;
use super::text::printable;

/// A line is cut this many bytes past its mark, and a mark this many bytes past its start.
const MOST_CONTEXT: usize = 400;

/// Marks this close together, in bytes, share an excerpt.
const NEAR: usize = 8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning. It is one pointer wide, which keeps a `Result` cheap.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// Words to stand beside the mark under the location.
    pub label: Option<String>,
    /// Other places that bear on it, such as the calls that led there.
    pub related: Vec<(Location, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            message: message.into(),
            location: None,
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }))
    }

    pub fn warning(message: impl Into<String>) -> Self {
        let mut warning = Self::error(message);
        warning.0.severity = Severity::Warning;
        warning
    }

    pub fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    pub fn related(mut self, location: Location, label: impl Into<String>) -> Self {
        self.0.related.push((location, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.helps.push(help.into());
        self
    }

    /// Adds this help unless it has some already.
    pub(crate) fn or_help(self, help: impl Into<String>) -> Self {
        if self.helps.is_empty() { self.help(help) } else { self }
    }

    /// Adds "did you mean" if `word` looks like a slip of the fingers for one of the candidates.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match spelling::likely_meant(word, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// The whole message, with ANSI colours if `coloured`.
    pub fn render(&self, coloured: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let group = Group::with_title(level.primary_title(printable(&self.message)));
        let primary =
            self.location.iter().map(|at| (at, AnnotationKind::Primary, self.label.as_deref()));
        let related =
            self.related.iter().map(|(at, label)| (at, AnnotationKind::Context, Some(&**label)));
        let mut excerpts: Vec<Vec<Mark>> = Vec::new();
        for mark in primary.chain(related) {
            let is_near = |first: &Location| {
                Arc::ptr_eq(&first.source, &mark.0.source)
                    && first.bytes.start.abs_diff(mark.0.bytes.start) < NEAR
            };
            match excerpts.iter_mut().find(|marks| is_near(marks[0].0)) {
                Some(marks) if marks.iter().any(|other| other.0.bytes == mark.0.bytes) => {}
                Some(marks) => marks.push(mark),
                None => excerpts.push(vec![mark]),
            }
        }
        let group = group.elements(excerpts.iter().flat_map(|marks| excerpt(marks)));
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable(note)));
        let helps = self.helps.iter().map(|help| Level::HELP.message(printable(help)));
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes.chain(helps))])
    }
}

type Mark<'a> = (&'a Location, AnnotationKind, Option<&'a str>);

/// The lines that hold some marks in one text.
fn excerpt<'a>(marks: &[Mark<'a>]) -> Vec<Element<'a>> {
    let source = &marks[0].0.source;
    let starts = || marks.iter().map(|(at, ..)| at.bytes.start);
    let (first, last) = (starts().min().unwrap_or(0), starts().max().unwrap_or(0));
    let mut lines = source
        .at(first..marks.iter().map(|(at, ..)| at.bytes.end).max().unwrap_or(0))
        .whole_lines();
    let is_far_along = first - lines.start > NEAR;
    if is_far_along {
        lines.start = source.text.floor_char_boundary(first - MOST_CONTEXT);
    }
    let cut = |start: usize, most: usize, end: usize| {
        source.text.floor_char_boundary(end.min(start + most))
    };
    let shown =
        source.text[lines.start..cut(last, 2 * MOST_CONTEXT, lines.end)].trim_end_matches('\r');
    let annotations = marks.iter().map(|&(at, kind, label)| {
        let Range { start, end } = at.bytes;
        let [from, to] =
            [start, cut(start, MOST_CONTEXT, end)].map(|at| (at - lines.start).min(shown.len()));
        kind.span(from..to).label(label.map(printable))
    });
    // The renderer makes the ASCII controls visible, but not the 8-bit ones, which are as long as `¿`.
    let snippet = Snippet::source(shown.replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¿"))
        .line_start(source.at(first..first).line())
        .annotations(annotations);
    let path = printable(&source.name);
    if !is_far_along {
        return vec![snippet.path(path).into()];
    }
    // The renderer would count the column from the cut.
    let at = marks[0].0;
    vec![Origin::path(path).line(at.line()).char_column(at.column()).into(), snippet.into()]
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::error(message)
    }
}
