//! The library interface: load a puzzle, give it data, and ask for its solutions.

mod batch;
mod inputs;
mod recipe;
mod solving;
mod template;

pub(crate) use batch::Entries;
pub use batch::{Batch, Entry};
pub use inputs::Inputs;
pub use recipe::{Loaded, Recipe};
pub use solving::{Solution, Solutions};
pub(crate) use template::{Block, Template};

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::Diagnostic;
use crate::compile::{CompileError, Compiled};
use crate::model::Model;

/// A compiled puzzle. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Puzzle {
    compiled: Arc<Compiled>,
    compile_time: Duration,
}

impl Puzzle {
    /// Compiles the text of a `.puz` file. To set params or add constraints, use a [`Recipe`].
    pub fn from_text(text: &str) -> Result<Puzzle, CompileError> {
        Recipe::text(text).compile()
    }

    /// Compiles a `.puz` file, or the bundled rule set of that name.
    pub fn open(path: impl AsRef<Path>) -> Result<Puzzle, CompileError> {
        Recipe::file(path).compile()
    }

    pub fn model(&self) -> &Model {
        &self.compiled.model
    }

    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.compiled.warnings
    }

    pub fn compile_time(&self) -> Duration {
        self.compile_time
    }
}

impl From<Model> for Puzzle {
    fn from(model: Model) -> Self {
        Self {
            compiled: Arc::new(Compiled { model, ..Compiled::default() }),
            compile_time: Duration::ZERO,
        }
    }
}
