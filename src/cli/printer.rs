//! Turns solutions into output.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::arguments::Format;
use super::exit::Failure;
use super::{progress, terminal, watchdog};
use crate::base::Diagnostic;
use crate::compile::{CompileError, Shown};
use crate::model::Goal;
use crate::puzzle::Puzzle;
use crate::render::{JsonTemplate, LineTemplate, Painter, Picture};
use crate::search::{Found, Observer};

/// One SVG document holds at most this many solutions.
const MOST_IN_SVG: usize = 1000;

/// Writes one puzzle's solutions in the format that was asked for, on any thread.
pub(super) struct Printer<'a> {
    puzzle: &'a Puzzle,
    format: Format,
    is_batch: bool,
    coloured: bool,
    painter: OnceLock<Painter<'a>>,
    /// For each declaration, should a `show` name it.
    shown: OnceLock<Vec<OnceLock<Painter<'a>>>>,
    template: OnceLock<JsonTemplate<'a>>,
    line: OnceLock<LineTemplate<'a>>,
    /// The first error in a `show`.
    fault: OnceLock<CompileError>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, format: Format, goal: Goal) -> Result<Self, Diagnostic> {
        if format == Format::Svg && goal == Goal::Count {
            return Err(Diagnostic::error("a count has no picture")
                .help("use `--format text` or `--format json`"));
        }
        Ok(Self {
            is_batch: false,
            coloured: terminal::stdout_has_colour(),
            ..Self::for_batch(puzzle, format)
        })
    }

    /// In text, it writes just the values, for one line.
    pub(super) fn for_batch(puzzle: &'a Puzzle, format: Format) -> Self {
        let (painter, shown, template, line, fault) = Default::default();
        Self {
            puzzle,
            format,
            is_batch: true,
            coloured: false,
            painter,
            shown,
            template,
            line,
            fault,
        }
    }

    /// Appends a solution. In SVG it appends nothing: a document is written whole, at the end.
    pub(super) fn solution(&self, assignment: &[i64], text: &mut Vec<u8>) {
        match self.format {
            Format::Json => {
                text.extend_from_slice(br#"{"solution":"#);
                self.template
                    .get_or_init(|| JsonTemplate::new(self.puzzle.model()))
                    .write(assignment, text);
                text.extend_from_slice(b"}\n");
            }
            Format::Text if self.is_batch => self
                .line
                .get_or_init(|| LineTemplate::new(self.puzzle.model()))
                .write(assignment, text),
            Format::Text => {
                text.extend_from_slice(self.picture(assignment).text(self.coloured).as_bytes())
            }
            Format::Svg | Format::Html => {}
        }
    }

    fn painter(&self) -> &Painter<'a> {
        self.painter.get_or_init(|| Painter::new(self.puzzle.model()))
    }

    fn painter_of(&self, declaration: usize) -> &Painter<'a> {
        let model = self.puzzle.model();
        let painters =
            self.shown.get_or_init(|| model.declarations.iter().map(|_| OnceLock::new()).collect());
        painters[declaration].get_or_init(|| Painter::of(model, &model.declarations[declaration]))
    }

    /// What the `show` statements print, or without any, each `var` by its shape.
    fn picture(&self, assignment: &[i64]) -> Picture {
        let (model, shows) = (self.puzzle.model(), &self.puzzle.compiled().shows);
        if shows.is_empty() {
            return self.painter().solution(assignment);
        }
        let shown = shows
            .evaluate(model, assignment)
            .map_err(|fault| self.fault.set(fault))
            .unwrap_or_default();
        let mut picture = Picture::default();
        for shown in shown {
            picture.append(match shown {
                Shown::Declaration(index) if self.painter_of(index).has_board() => {
                    self.painter_of(index).solution(assignment)
                }
                Shown::Declaration(index) => {
                    Picture::of_value(&model.value_of(&model.declarations[index], assignment))
                }
                Shown::Value(value) => Picture::of_value(&value),
            });
        }
        picture
    }

    /// The output for solutions that a [`Stream`] held back. With `compare`, two are marked where they differ.
    pub(super) fn held_back(&self, solutions: &[Vec<i64>], compare: bool) -> String {
        let mut picture = Picture::default();
        match solutions {
            [] => return String::new(),
            [first, second] if compare => {
                if !self.puzzle.compiled().shows.is_empty() {
                    solutions.iter().for_each(|solution| picture.append(self.picture(solution)));
                }
                picture.append(self.painter().differences(first, second));
            }
            _ => solutions.iter().for_each(|solution| picture.append(self.picture(solution))),
        }
        if self.format == Format::Svg { picture.svg() } else { picture.text(self.coloured) }
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        self.fault.into_inner().map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// Prints solutions as they come.
pub(super) struct Stream<'a> {
    out: &'a mut dyn Write,
    format: Format,
    /// Keep solutions for the end, and print none now.
    pub holds_back: bool,
    /// Put an empty line between solutions even if each is one line.
    pub always_separates: bool,
    held: Vec<Vec<i64>>,
    /// Each task whose solutions were printed, and how many it had.
    pub printed: Vec<(usize, u64)>,
    written: io::Result<()>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(out: &'a mut dyn Write, format: Format) -> Self {
        Self {
            out,
            format,
            holds_back: false,
            always_separates: false,
            held: Vec::new(),
            printed: Vec::new(),
            written: Ok(()),
        }
    }

    /// The solutions that were held back.
    pub(super) fn finish(self) -> io::Result<Vec<Vec<i64>>> {
        self.written.map(|()| self.held)
    }
}

impl Observer for Stream<'_> {
    fn solution(&mut self, found: Found) -> ControlFlow<()> {
        let is_first = self.printed.is_empty();
        if is_first {
            watchdog::has_results();
        }
        if self.holds_back || self.format == Format::Svg {
            self.held.push(found.values.to_vec());
            if self.held.len() < MOST_IN_SVG {
                return ControlFlow::Continue(());
            }
            terminal::report(&Diagnostic::warning(format!(
                "one picture holds at most {MOST_IN_SVG} solutions"
            )));
            return ControlFlow::Break(());
        }
        let is_tall = self.format == Format::Text
            && (self.always_separates || memchr::memchr_iter(b'\n', found.text).nth(1).is_some());
        match self.printed.last_mut() {
            Some((task, count)) if *task == found.task => *count += 1,
            _ => self.printed.push((found.task, 1)),
        }
        if self.written.is_ok() && !is_first && is_tall {
            self.written = self.out.write_all(b"\n");
        }
        if self.written.is_ok() {
            self.written = self.out.write_all(found.text);
        }
        // Two solutions settle every verdict, even for a reader that has gone.
        let goes_on = self.written.is_ok() && (is_first || !terminal::is_closed());
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn improved(&mut self, objective: i64) {
        watchdog::has_results();
        terminal::status("found", &format!("a solution with objective {objective}"));
    }

    fn idle(&mut self) {
        if self.written.is_ok() {
            self.written = progress::out_of_the_way(|| self.out.flush());
        }
    }
}
