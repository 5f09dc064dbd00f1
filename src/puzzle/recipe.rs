//! Everything that goes into a puzzle, gathered before any of it is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::inputs::Inputs;
use super::{Batch, Puzzle};
use crate::base::limits::SOURCE_SIZE;
use crate::base::{Diagnostic, Source, Value};
use crate::compile::{CompileError, CompileOptions, Program, RULE_SETS, rule_set};
use crate::constraints::{BUNDLED, Word};
use crate::data::{Disk, FileFormat, Files, read_source};

#[derive(Clone, Debug)]
enum Rules {
    File(PathBuf),
    Text(Arc<Source>),
}

/// A puzzle's rules, with the params and data to give them.
#[derive(Clone, Debug)]
pub struct Recipe {
    rules: Rules,
    words: Vec<Word>,
    defines: Vec<(String, String)>,
    pub(super) values: Vec<(String, Value)>,
    /// Each file, and the param that it is for if that was said.
    pub(super) files: Vec<(Option<String>, PathBuf)>,
    data_format: Option<FileFormat>,
    pub(super) store: Arc<dyn Files>,
}

/// A recipe whose files have been opened.
pub enum Loaded {
    One(Inputs),
    Batch(Box<Batch>),
}

impl Recipe {
    /// The rules in a `.puz` file, in the bundled rule set of that name, or for `-` on standard input.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::of(Rules::File(path.as_ref().to_owned()))
    }

    pub fn text(text: &str) -> Self {
        Self::named_text("<text>", text)
    }

    /// Rules whose errors name this path, and whose `use`s start from it.
    pub fn named_text(path: &str, text: &str) -> Self {
        Self::of(Rules::Text(Source::new(path, text)))
    }

    fn of(rules: Rules) -> Self {
        Self {
            rules,
            words: BUNDLED.to_vec(),
            defines: Vec::new(),
            values: Vec::new(),
            files: Vec::new(),
            data_format: None,
            store: Arc::new(Disk),
        }
    }

    /// Sets a param to a value.
    pub fn set(mut self, param: &str, value: impl Into<Value>) -> Self {
        self.values.push((param.to_owned(), value.into()));
        self
    }

    /// Sets a param from an expression, or from the file named after `@`, as `-D` does.
    pub fn define(mut self, param: &str, expression: &str) -> Self {
        self.defines.retain(|(other, _)| other != param);
        self.files.retain(|(other, _)| other.as_deref() != Some(param));
        match expression.strip_prefix('@') {
            Some(path) => self.files.push((Some(param.to_owned()), path.into())),
            None => self.defines.push((param.to_owned(), expression.to_owned())),
        }
        self
    }

    /// Adds a data file.
    pub fn data(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push((None, path.as_ref().to_owned()));
        self
    }

    /// Says how to read the data on standard input and in files with no ending, as `--as` does.
    /// If there is none such, it goes for the files whose endings name no format.
    pub fn data_as(mut self, format: FileFormat) -> Self {
        self.data_format = Some(format);
        self
    }

    pub(super) fn format_of(&self, path: &Path) -> FileFormat {
        let is_bare = |path: &Path| path.extension().is_none();
        let is_meant = is_bare(path) || !self.files.iter().any(|(_, path)| is_bare(path));
        FileFormat::of_ending(path)
            .or(self.data_format.filter(|_| is_meant))
            .unwrap_or(FileFormat::Text)
    }

    /// Takes the rules, the files that they use and the data from here, and not from the disk.
    pub fn files(mut self, files: impl Files + 'static) -> Self {
        self.store = Arc::new(files);
        self
    }

    /// Lets the rules call these constraints too.
    pub fn words(mut self, words: &[Word]) -> Self {
        self.words.extend_from_slice(words);
        self
    }

    /// Parses the rules and opens the data.
    pub fn load(&self) -> Result<Loaded, CompileError> {
        let paths = self
            .files
            .iter()
            .map(|(_, path)| path)
            .chain(if let Rules::File(path) = &self.rules { Some(path) } else { None });
        if paths.filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Diagnostic::error("standard input (`-`) can be read only once").into());
        }
        if self.data_format.is_some_and(|it| {
            !it.is_data() || self.files.iter().all(|(_, path)| self.format_of(path) != it)
        }) {
            return Err(Diagnostic::error("no data file takes the format that `--as` gives")
                .note("it is for standard input (`-`), and for files whose endings name no format")
                .into());
        }
        let source = match &self.rules {
            Rules::Text(source) => source.clone(),
            Rules::File(path) => read_rules(&*self.store, path)?,
        };
        Inputs::gather(
            Arc::new(Program::load(&*self.store, source, &self.defines, self.words.clone())?),
            self,
        )
    }

    /// Compiles one puzzle. For data that holds several, use [`Self::load`].
    pub fn compile(&self) -> Result<Puzzle, CompileError> {
        self.load()?.one()?.compile(CompileOptions::default())
    }
}

impl Loaded {
    /// The inputs, unless they are a batch.
    pub fn one(self) -> Result<Inputs, Diagnostic> {
        match self {
            Loaded::One(inputs) => Ok(inputs),
            Loaded::Batch(batch) => batch.only_entry(),
        }
    }
}

/// A file comes before a rule set of the same name, but a folder does not.
fn read_rules(files: &dyn Files, path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let (name, is_file) = (path.to_string_lossy(), |path: &Path| files.resolve(path).is_some());
    if let Some(bundled) = rule_set(&name).filter(|_| !is_file(path)) {
        return Ok(bundled);
    }
    read_source(files, path, SOURCE_SIZE).map_err(|error| match path.with_extension("puz") {
        _ if is_file(path) => error,
        file if is_file(&file) => error.help(format!("did you mean `{}`?", file.display())),
        _ if path.extension().is_some() => error,
        _ => error
            .suggest(&name, RULE_SETS.iter().map(|(name, _)| *name))
            .note("`solve doc` lists the bundled rule sets"),
    })
}
