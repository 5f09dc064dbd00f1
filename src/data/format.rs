//! The formats that a file's ending names.

use std::path::Path;

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// A puzzle's rules.
    Puz,
    /// An exact-cover matrix.
    Dlx,
    Json,
    JsonLines,
    Nonogram,
    /// A grid, a graph or a list, as the param's type asks.
    Text,
}

impl FileFormat {
    /// Each format's name, which is also its files' ending.
    pub const NAMES: [(&'static str, Self); 7] = [
        ("puz", Self::Puz),
        ("dlx", Self::Dlx),
        ("json", Self::Json),
        ("jsonl", Self::JsonLines),
        ("ndjson", Self::JsonLines),
        ("non", Self::Nonogram),
        ("text", Self::Text),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, it)| *it)
    }

    /// The format that a file's ending names, if it names one.
    pub fn of_ending(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// Whether it is a format of a puzzle's data, and not of the puzzle itself.
    pub fn is_data(self) -> bool {
        !matches!(self, Self::Puz | Self::Dlx)
    }
}
