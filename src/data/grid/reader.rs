//! The grids of a file, one at a time.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

use super::wrapping::Unwrapped;
use super::{Entry, GridSpec, Legend, free, sized, title};
use crate::base::{Diagnostic, Location};
use crate::data::text::check_text;
use crate::data::{DataError, Files, Lines};

/// Streams the grids of a file. A bad grid costs only itself, and a file with none gives one error.
pub struct GridReader {
    pub(super) input: Unwrapped,
    pub(super) spec: GridSpec,
    pub(super) legend: Legend,
    gatherer: Gatherer,
    ready: VecDeque<Entry>,
    /// The error for a line that is no text, until the entry that it spoils is complete.
    bad_line: Option<Diagnostic>,
    has_given_any: bool,
    is_finished: bool,
}

enum Gatherer {
    Sized(sized::Gatherer),
    Free(free::Gatherer),
}

impl GridReader {
    /// Reads a file, or standard input for `-`.
    pub fn open(files: &dyn Files, path: &Path, spec: &GridSpec) -> Result<Self, Diagnostic> {
        Lines::open(files, path).map(|lines| Self::from_lines(lines, spec))
    }

    pub fn new(name: &str, input: impl Read + Send + 'static, spec: &GridSpec) -> Self {
        Self::from_lines(Lines::new(name, input), spec)
    }

    fn from_lines(lines: Lines, spec: &GridSpec) -> Self {
        let gatherer = match spec.size {
            Some(size) => Gatherer::Sized(sized::Gatherer::new(size)),
            None => Gatherer::Free(free::Gatherer::default()),
        };
        let (spec, legend, ready) = (spec.clone(), Legend::new(spec), VecDeque::new());
        let input = Unwrapped::new(lines, &legend);
        Self {
            input,
            spec,
            legend,
            gatherer,
            ready,
            bad_line: None,
            has_given_any: false,
            is_finished: false,
        }
    }

    /// The name by which messages call its file.
    pub fn name(&self) -> &str {
        self.input.lines.name()
    }

    /// Whether two or more entries are still to come, bad ones included.
    pub fn is_batch(&mut self) -> bool {
        self.read_ahead(2);
        self.ready.len() > 1
    }

    /// Whether one of the entries that are read ahead has candidates.
    pub fn has_candidates(&self) -> bool {
        self.ready.iter().flatten().any(|it| it.has_candidates())
    }

    /// Whether the next entry starts at the next line.
    pub(super) fn is_between_grids(&self) -> bool {
        self.ready.is_empty()
            && self.input.is_outside()
            && matches!(&self.gatherer, Gatherer::Sized(it) if it.is_idle())
    }

    /// Takes note that one-line grids were read past it.
    pub(super) fn note_one_liners(&mut self) {
        self.has_given_any = true;
        if let Gatherer::Sized(gatherer) = &mut self.gatherer {
            gatherer.note_one_liner();
        }
    }

    fn read_ahead(&mut self, count: usize) {
        while self.ready.len() < count && !self.is_finished {
            let (legend, ready) = (&self.legend, &mut self.ready);
            let (line, before) = (self.input.next_line(), ready.len());
            if let Ok(Some(line)) = &line
                && let Err(error) = check_text(&line.source)
            {
                self.bad_line.get_or_insert(error);
            }
            match (&mut self.gatherer, &line) {
                (Gatherer::Sized(gatherer), Ok(Some(line))) => gatherer.push(line, legend, ready),
                (Gatherer::Free(gatherer), Ok(Some(line))) => gatherer.push(line, legend, ready),
                (Gatherer::Sized(gatherer), Ok(None)) => gatherer.finish(legend, ready),
                (Gatherer::Free(gatherer), Ok(None)) => gatherer.finish(legend, ready),
                (_, Err(error)) => ready.push_back(Err(error.clone().into())),
            }
            self.is_finished = !matches!(line, Ok(Some(_)));
            let is_idle =
                self.is_finished || matches!(&self.gatherer, Gatherer::Sized(it) if it.is_idle());
            if ready.len() > before || is_idle {
                self.bad_line.take().into_iter().for_each(|error| spoil(ready, before, error));
            }
            self.has_given_any |= !ready.is_empty();
            if self.is_finished && !self.has_given_any {
                let error = DataError::new(format!("`{}` holds no grid", self.input.lines.name()));
                ready.push_back(Err(
                    error.help("a grid has a row to a line; lines of words are skipped")
                ));
            }
        }
    }
}

/// Puts the error for a line that is no text in place of its entry, among those from `first` on.
fn spoil(entries: &mut VecDeque<Entry>, first: usize, error: Diagnostic) {
    let line = error.location.as_ref().map(Location::line);
    let starts_before = |entry: &Entry| {
        entry.as_ref().map_or_else(
            |it| it.diagnostic.location.as_ref().map(Location::line),
            |it| Some(it.location.line()),
        ) <= line
    };
    match (first..entries.len())
        .rfind(|&at| starts_before(&entries[at]))
        .or((first < entries.len()).then_some(first))
    {
        Some(at) => entries[at] = Err(error.into()),
        None => entries.push_back(Err(error.into())),
    }
}

impl Iterator for GridReader {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        self.read_ahead(1);
        let explained = |error: DataError| DataError {
            diagnostic: title::with_other_reading(error.diagnostic),
            ..error
        };
        Some(self.ready.pop_front()?.map_err(explained))
    }
}
