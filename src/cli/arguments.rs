//! The command line.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, ValueHint};

use super::exit::Failure;
use super::{interrupt, terminal};
use crate::base::Diagnostic;
use crate::compile::CompileOptions;
use crate::constraints::Word;
use crate::data::FileFormat;
use crate::engine::textbook::{Method, Propagation, ValueOrder, VarOrder};
use crate::model::Goal;
use crate::puzzle::{Puzzle, Recipe};
use crate::search::{Engine, Request, Shard, cores};

/// More threads than this would only cost memory.
const MOST_THREADS: i64 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Svg,
    /// For `solve trace`
    Html,
}

impl Format {
    /// An error unless it is one of those that `command` prints.
    pub(super) fn among(self, formats: &[Format], command: &str) -> Result<(), Diagnostic> {
        let name = |format: &Format| format!("{format:?}").to_lowercase();
        if formats.contains(&self) {
            return Ok(());
        }
        let names: Vec<String> = formats.iter().map(name).collect();
        Err(Diagnostic::error(format!("`{command}` does not print {}", name(&self)))
            .help(format!("its formats are {}", names.join(", "))))
    }
}

// A puzzle, and how to search it. Every tool takes these. As a doc comment this would be their help.
#[derive(Clone, Debug, Args)]
pub(super) struct Options {
    /// A .puz file, a bundled rule set, a .dlx matrix, or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    puzzle: Option<PathBuf>,
    /// Files that fill the puzzle's params: grids, graphs, lists, .json, .jsonl, .non, or -
    #[arg(value_hint = ValueHint::FilePath)]
    pub data: Vec<PathBuf>,
    /// Set a param from an expression, or with NAME=@FILE from a file
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = define)]
    pub defines: Vec<(String, String)>,
    /// The format of standard input and of files with no ending: dlx, json, jsonl, non or text
    #[arg(long = "as", value_name = "FORMAT", value_parser = file_format)]
    input_format: Option<FileFormat>,

    /// Find one solution
    #[arg(long, group = "goal", help_heading = "Goal")]
    one: bool,
    /// Look for a second solution too, and show where the two differ
    #[arg(long, group = "goal", help_heading = "Goal")]
    unique: bool,
    /// List every solution; with an objective, every best one
    #[arg(long, group = "goal", help_heading = "Goal")]
    all: bool,
    /// Print only the number of solutions
    #[arg(long, group = "goal", help_heading = "Goal")]
    count: bool,
    /// Stop after K solutions
    #[arg(short = 'n', value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["one", "unique"], help_heading = "Goal")]
    pub limit: Option<u64>,
    /// One solution for each class under the puzzle's symmetries
    #[arg(long, help_heading = "Goal")]
    pub distinct: bool,
    /// Solutions in increasing order: variables as declared, values as in their domains
    #[arg(long, help_heading = "Goal")]
    pub sorted: bool,

    /// The search algorithm
    #[arg(long, value_enum, default_value_t, help_heading = "Search")]
    pub engine: Engine,
    /// The engine's plain algorithm: no kernels, symmetry, memo or presolve
    #[arg(long, help_heading = "Search")]
    pub plain: bool,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS), help_heading = "Search")]
    pub threads: Option<u16>,
    /// Stop each puzzle after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Search")]
    pub timeout: Option<Duration>,
    /// Stop each puzzle after this many nodes
    #[arg(long, value_name = "N", help_heading = "Search")]
    pub max_nodes: Option<u64>,
    /// Do the I-th of N parts of the search; `solve merge` joins them
    #[arg(long, value_name = "I/N", help_heading = "Search")]
    pub shard: Option<Shard>,
    /// The seed for everything random
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = "Search")]
    pub seed: u64,

    /// What is done after each assignment [default: none]
    #[arg(long, value_enum, help_heading = "Textbook search")]
    pub propagate: Option<Propagation>,
    /// Which variable comes next [default: input]
    #[arg(long, value_enum, help_heading = "Textbook search")]
    var_order: Option<VarOrder>,
    /// Which value is tried first [default: ascending]
    #[arg(long, value_enum, help_heading = "Textbook search")]
    value_order: Option<ValueOrder>,

    /// How to print answers
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
    /// Report the engine and why it was chosen, nodes, failures and times
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
}

fn define(written: &str) -> Result<(String, String), String> {
    let (name, value) = written.split_once('=').ok_or("write NAME=VALUE, as in `-D n=12`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn file_format(name: &str) -> Result<FileFormat, String> {
    FileFormat::named(name).ok_or_else(|| {
        let names = FileFormat::NAMES.map(|(name, _)| name).join(", ");
        format!("the formats are {names}; a grid, a graph or a list is `text`")
    })
}

/// A bare number is seconds.
fn duration(written: &str) -> Result<Duration, String> {
    match written.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(written).map_err(|error| error.to_string()),
    }
}

impl Options {
    pub(super) fn puzzle(&self) -> &Path {
        self.puzzle.as_deref().unwrap_or(Path::new("-"))
    }

    pub(super) fn is_matrix(&self) -> bool {
        self.input_format == Some(FileFormat::Dlx)
            && FileFormat::of_ending(self.puzzle()) != Some(FileFormat::Puz)
            || FileFormat::of_ending(self.puzzle()) == Some(FileFormat::Dlx)
    }

    pub(super) fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// When time is up for a puzzle that starts now.
    pub(super) fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout?)
    }

    /// The goal, given the one that the puzzle's `find` asks for.
    pub(super) fn goal(&self, written: Goal) -> Goal {
        let asked = [
            (self.one, Goal::One),
            (self.unique, Goal::Unique),
            (self.count, Goal::Count),
            (self.all || self.limit.is_some(), Goal::All),
        ];
        asked.into_iter().find(|(is_asked, _)| *is_asked).map_or(written, |(_, goal)| goal)
    }

    /// The textbook algorithm, if any of its options is given.
    pub(super) fn textbook(&self) -> Option<Method> {
        (self.propagate.is_some() || self.var_order.is_some() || self.value_order.is_some()).then(
            || Method {
                propagation: self.propagate.unwrap_or_default(),
                var_order: self.var_order.unwrap_or_default(),
                value_order: self.value_order.unwrap_or_default(),
            },
        )
    }

    /// Refuses options that cannot go together in a search.
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        self.format.among(&[Format::Text, Format::Json, Format::Svg], "solve")?;
        let is_csp = matches!(self.engine, Engine::Auto | Engine::Csp) && !self.is_matrix();
        match is_csp {
            false if self.textbook().is_some() => {
                Err(Diagnostic::error("the textbook options are for the `csp` engine"))
            }
            false if self.sorted && self.shard.is_some() => Err(Diagnostic::error(
                "only the `csp` engine can split a sorted listing into shards",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn request(&self, written: Goal, deadline: Option<Instant>) -> Request {
        let Options { limit, engine, plain, distinct, sorted, max_nodes, seed, .. } = *self;
        // Sorted shards merge in order only if the tasks themselves are in order.
        let engine = if sorted && self.shard.is_some() { Engine::Csp } else { engine };
        let (threads, shard) = (self.threads(), self.shard.unwrap_or(Shard::WHOLE));
        Request {
            limit,
            engine,
            plain,
            distinct,
            sorted,
            threads,
            deadline,
            cancel: interrupt::CANCEL.clone(),
            max_nodes,
            shard,
            seed,
            textbook: self.textbook(),
            ..Request::new(self.goal(written))
        }
    }

    /// These options' params and data, for the rules at `path`.
    pub(super) fn recipe_for(&self, path: &Path) -> Recipe {
        let recipe = self.data.iter().fold(Recipe::file(path).words(extra_words()), Recipe::data);
        let recipe =
            self.input_format.filter(|it| it.is_data()).into_iter().fold(recipe, Recipe::data_as);
        self.defines.iter().fold(recipe, |recipe, (name, value)| recipe.define(name, value))
    }

    pub(super) fn recipe(&self) -> Result<Recipe, Diagnostic> {
        if self.is_matrix() {
            return Err(Diagnostic::error(
                "this tool takes a `.puz` file or a rule set, not a `.dlx` matrix",
            ));
        }
        Ok(self.recipe_for(self.puzzle()))
    }

    /// Compiles the one puzzle that a tool works on, and reports its warnings.
    pub(super) fn compile(&self, deadline: Option<Instant>) -> Result<Puzzle, Failure> {
        let puzzle = self
            .recipe()?
            .load()?
            .one()?
            .compile(CompileOptions { stop: interrupt::or_at(deadline), slot: None })?;
        puzzle.warnings().iter().for_each(terminal::report);
        Ok(puzzle)
    }
}

/// The constraints that the program around this library has added.
pub(super) static EXTRA_WORDS: std::sync::OnceLock<Vec<Word>> = std::sync::OnceLock::new();

pub(super) fn extra_words() -> &'static [Word] {
    EXTRA_WORDS.get().map_or(&[], Vec::as_slice)
}
