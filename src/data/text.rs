//! Files and standard input as text, whole or a line at a time.

use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Files;
use crate::base::limits::{ENTRY_SIZE, Limit};
use crate::base::{Diagnostic, Location, Source};

const BUFFER_SIZE: usize = 64 << 10;

type Input = Box<dyn Read + Send>;

/// The name by which messages call a file, and its bytes. `-` is standard input.
fn open(files: &dyn Files, path: &Path) -> Result<(String, Input), Diagnostic> {
    let name = if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
    let input = files.open(path).map_err(|error| unreadable(&name, &error))?;
    Ok((name, input))
}

fn decoded(input: impl Read + Send + 'static) -> Input {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(match error.kind() {
        ErrorKind::NotFound => format!("cannot read `{name}`: there is no such file"),
        ErrorKind::IsADirectory => format!("`{name}` is a folder, not a file"),
        _ => format!("cannot read `{name}`: {error}"),
    })
}

fn binary(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is a binary file, not text"))
        .help("save it as plain text or CSV, in UTF-8")
}

/// An error at the first bytes that were no text, which decoding has left as U+FFFD.
pub(super) fn check_text(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let Some(at) = source.text.find(char::REPLACEMENT_CHARACTER) else { return Ok(()) };
    let location = source.at(at..at + 1);
    Err(Diagnostic::error(format!(
        "line {} of `{}` is not UTF-8 text",
        location.line(),
        source.name
    ))
    .at(location)
    .help("save the file as UTF-8"))
}

/// Reads a whole file, or standard input for `-`. Every kind of line break becomes `\n`.
pub(crate) fn read_source(
    files: &dyn Files,
    path: &Path,
    limit: Limit,
) -> Result<Arc<Source>, Diagnostic> {
    let (name, input) = open(files, path)?;
    let mut bytes = Vec::new();
    let mut input = decoded(input).take(limit.most as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
    if bytes.contains(&0) {
        return Err(binary(&name));
    }
    limit.check(bytes.len()).map_err(|why| format!("`{name}` is too large: {why}"))?;
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        // Only enough is kept to show the fault, since each bad byte grows to three.
        let end = error.as_bytes().len().min(error.utf8_error().valid_up_to() + 80);
        String::from_utf8_lossy(&error.as_bytes()[..end]).into_owned()
    });
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
        text = text.replace('\r', "\n");
    }
    text.shrink_to_fit();
    let source = Source::new(name, text);
    check_text(&source).map(|()| source)
}

/// The lines of a stream, in memory that does not grow with their number.
pub struct Lines {
    name: String,
    input: Input,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that are read but not yet taken.
    unread: std::ops::Range<usize>,
    taken: usize,
    is_drained: bool,
    /// An error that is still to be reported.
    failure: Option<io::Error>,
}

impl Lines {
    pub fn open(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        open(files, path).map(|(name, input)| Self::new(name, input))
    }

    pub fn new(name: impl Into<String>, input: impl Read + Send + 'static) -> Self {
        let (name, input, buffer) = (name.into(), decoded(input), vec![0; BUFFER_SIZE]);
        Self { name, input, buffer, unread: 0..0, taken: 0, is_drained: false, failure: None }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The next line, without its line break. An error ends the stream, so a line that is no text is
    /// none: its reader refuses it, and goes on.
    pub fn next_line(&mut self) -> Result<Option<Location>, Diagnostic> {
        let line = self.read_line();
        if line.is_err() {
            (self.unread, self.is_drained) = (0..0, true);
        }
        line
    }

    fn read_line(&mut self) -> Result<Option<Location>, Diagnostic> {
        let mut searched = 0;
        let (length, with_break) = loop {
            let ahead = self.ahead();
            let end = memchr::memchr3(b'\n', b'\r', 0, &ahead[searched..]).map(|at| searched + at);
            match end.map(|end| (end, &ahead[end..])) {
                Some((_, [0, ..])) => return Err(binary(&self.name)),
                Some((end, [b'\r', b'\n', ..])) => break (end, end + 2),
                Some((end, [b'\r'])) if !self.is_drained => searched = end,
                Some((end, _)) => break (end, end + 1),
                None if !self.is_drained => searched = ahead.len(),
                None if ahead.is_empty() => return Ok(None),
                None => break (ahead.len(), ahead.len()),
            }
            ENTRY_SIZE.check(searched).map_err(|why| {
                format!("line {} of `{}` is too long: {why}", self.taken + 1, self.name)
            })?;
            self.refill().map_err(|error| unreadable(&self.name, &error))?;
        };
        let text = String::from_utf8_lossy(&self.ahead()[..length]).into_owned();
        let bytes = 0..text.len();
        let number = self.take(with_break);
        Ok(Some(Location { source: Source::part(self.name.clone(), text, number), bytes }))
    }

    /// The bytes at hand, from the start of the next line. They may stop in the middle of one.
    #[inline]
    pub(super) fn ahead(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    /// Reads on if the bytes at hand are fewer than a few lines of this length, and end no line.
    #[inline]
    pub(super) fn complete_line(&mut self, length: usize) {
        if self.unread.len() < 4 * length && !self.is_drained && !self.ahead().contains(&b'\n') {
            self.failure = self.refill().err();
        }
    }

    /// Passes over one line of this many bytes, its break included, and gives its number.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize) -> usize {
        self.unread.start += bytes;
        self.taken += 1;
        self.taken
    }

    fn refill(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        if self.unread.end == self.buffer.len() {
            self.buffer.resize(self.buffer.len() + self.buffer.len() / 2, 0);
        }
        let count = loop {
            match self.input.read(&mut self.buffer[self.unread.end..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.unread.end += count;
        self.is_drained = count == 0;
        Ok(())
    }
}
