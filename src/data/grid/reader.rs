//! The grids of a file, one at a time.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

use super::{Entry, GridSpec, Legend, free, sized};
use crate::base::Diagnostic;
use crate::data::{DataError, Lines};

/// Streams the grids of a file. A bad grid costs only itself, and a file with none gives one error.
pub struct GridReader {
    pub(super) lines: Lines,
    pub(super) spec: GridSpec,
    legend: Legend,
    gatherer: Gatherer,
    ready: VecDeque<Entry>,
    has_given_any: bool,
    is_finished: bool,
}

enum Gatherer {
    Sized(sized::Gatherer),
    Free(free::Gatherer),
}

impl GridReader {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path, spec: &GridSpec) -> Result<Self, Diagnostic> {
        Lines::open(path).map(|lines| Self::from_lines(lines, spec))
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
        Self { lines, spec, legend, gatherer, ready, has_given_any: false, is_finished: false }
    }

    /// The name by which messages call its file.
    pub fn name(&self) -> &str {
        self.lines.name()
    }

    /// Whether two or more entries are still to come, bad ones included.
    pub fn is_batch(&mut self) -> bool {
        self.read_ahead(2);
        self.ready.len() > 1
    }

    /// Whether the next entry starts at the next line.
    pub(super) fn is_between_grids(&self) -> bool {
        self.ready.is_empty() && matches!(&self.gatherer, Gatherer::Sized(it) if it.is_idle())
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
            let line = self.lines.next_line();
            match (&mut self.gatherer, &line) {
                (Gatherer::Sized(gatherer), Ok(Some(line))) => gatherer.push(line, legend, ready),
                (Gatherer::Free(gatherer), Ok(Some(line))) => gatherer.push(line, legend, ready),
                (Gatherer::Sized(gatherer), Ok(None)) => gatherer.finish(legend, ready),
                (Gatherer::Free(gatherer), Ok(None)) => gatherer.finish(legend, ready),
                (_, Err(error)) => ready.push_back(Err(error.clone().into())),
            }
            self.is_finished = !matches!(line, Ok(Some(_)));
            self.has_given_any |= !ready.is_empty();
            if self.is_finished && !self.has_given_any {
                let error = DataError::new(format!("`{}` holds no grid", self.lines.name()));
                ready.push_back(Err(
                    error.help("a grid has a row to a line; lines of words are skipped")
                ));
            }
        }
    }
}

impl Iterator for GridReader {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        self.read_ahead(1);
        self.ready.pop_front()
    }
}
