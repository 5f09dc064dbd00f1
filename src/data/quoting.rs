//! Where the fields of a CSV line end, by the `csv` crate.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use csv::{ByteRecord, Position, Reader, ReaderBuilder};

thread_local! {
    /// A reader takes far longer to build than a line takes to read.
    static READER: RefCell<Reader<Cursor<Vec<u8>>>> = RefCell::new(
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(0).from_reader(Cursor::default()),
    );
}

/// Cuts a line at each `mark` outside quotes. The pieces keep their quotes, and so their places.
///
/// A quote without a partner is a character like any other.
pub(super) fn split_unquoted(line: &str, mark: char) -> Vec<&str> {
    let is_mark = |c: char| c == mark || (mark == ' ' && c == '\t');
    let quotes = memchr::memchr_iter(b'"', line.as_bytes()).count();
    if quotes == 0 || quotes % 2 == 1 {
        return line.split(is_mark).collect();
    }
    // The reader sees only quotes, marks (as 0) and a stand-in for text. Spaces are left out, so that
    // a field may open its quotes after one. Each of its fields then says how many marks it spans.
    let outline = line.chars().filter_map(|c| match c {
        _ if is_mark(c) => Some(0),
        '"' => Some(b'"'),
        _ if c.is_whitespace() => None,
        _ => Some(b'a'),
    });
    let mut record = ByteRecord::new();
    READER
        .with_borrow_mut(|reader| {
            *reader.get_mut() = Cursor::new(outline.collect());
            reader.seek_raw(SeekFrom::Start(0), Position::new())?;
            reader.read_byte_record(&mut record)
        })
        .expect("any bytes in memory are a record");
    let (mut marks, mut start) = (line.match_indices(is_mark), 0);
    let piece = |field: &[u8]| {
        let spanned = memchr::memchr_iter(0, field).count();
        let end = marks.nth(spanned).map_or(line.len(), |(at, _)| at);
        &line[std::mem::replace(&mut start, end + 1)..end]
    };
    record.iter().map(piece).collect()
}
