//! Source texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// One of the texts in a [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// From the start of this span to the end of `later`.
    pub fn to(self, later: Span) -> Span {
        Span { end: later.end, ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A named text: a whole file, or the part of a streamed one that starts at `first_line`.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::part(name, text, 1)
    }

    pub fn part(name: impl Into<String>, text: impl Into<String>, first_line: usize) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line })
    }

    pub fn at(self: &Arc<Self>, bytes: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end.max(start));
        Location { source: self.clone(), bytes: start..end }
    }
}

/// A span together with its text, so that it can be shown with nothing else at hand.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl Location {
    /// The line, from 1. Takes time in proportion to the text before it.
    pub fn line(&self) -> usize {
        let before = &self.source.text.as_bytes()[..self.bytes.start];
        self.source.first_line + memchr::memchr_iter(b'\n', before).count()
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.whole_lines().start..self.bytes.start].chars().count() + 1
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The bytes of every line that the location touches, without the last line break.
    pub fn whole_lines(&self) -> Range<usize> {
        let text = &self.source.text;
        let start = text[..self.bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[self.bytes.end..].find('\n').map_or(text.len(), |at| self.bytes.end + at);
        start..end
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}

/// The texts that spans refer to.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: Arc<Source>) -> FileId {
        self.0.push(source);
        FileId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> &Arc<Source> {
        &self.0[file.0 as usize]
    }

    pub fn locate(&self, span: Span) -> Location {
        self.get(span.file).at(span.bytes())
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.file).text[span.bytes()]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.iter()
    }
}
