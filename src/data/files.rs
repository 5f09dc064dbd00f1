//! Where files come from. Nothing else in the library opens one.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

/// A store of files.
pub trait Files: Debug + Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// The one name of the ordinary file at this path, if there is one, with any links followed.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
}

/// The operating system's files. `-` is standard input.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        match path {
            _ if path == Path::new("-") => Ok(Box::new(io::stdin())),
            _ if path.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Ok(Box::new(std::fs::File::open(path)?)),
        }
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        path.is_file().then(|| path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

/// Files held in memory, by relative paths.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(normalised(path.as_ref()), contents.into());
        self
    }
}

impl Files for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        let contents = self.0.get(&normalised(path)).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(contents.clone())))
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Some(normalised(path)).filter(|path| self.0.contains_key(path))
    }
}

fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
