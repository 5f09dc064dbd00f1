//! Loads a file that is to be marked, and keeps it from loading its reference.

use std::path::Path;

use same_file::Handle;

use crate::base::{Diagnostic, Source};
use crate::cli::arguments::Options;
use crate::cli::exit::Failure;
use crate::cli::tool;
use crate::compile::CompileError;
use crate::puzzle::{Inputs, Loaded};

fn shared_inputs(loaded: &Loaded) -> &Inputs {
    match loaded {
        Loaded::One(inputs) => inputs,
        Loaded::Batch(batch) => &batch.shared,
    }
}

/// What all paths and links to a file have in common. Opening a pipe could wait for ever.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The puzzle and then the reference at `path`, each with the same data.
pub(super) fn load_both(options: &Options, path: &Path) -> Result<[Loaded; 2], Failure> {
    if let Some(stream) = tool::data_files(options).find(|it| tool::is_stream(it)) {
        let message =
            format!("both puzzles read the data, but `{}` can be read only once", stream.display());
        return Err(Diagnostic::error(message).help("save the data in a file").into());
    }
    if [options.puzzle(), path] == [Path::new("-"); 2] {
        return Err(Diagnostic::error("standard input (`-`) can be read only once").into());
    }
    let (recipe, reference) = (options.recipe()?, options.recipe_for(path).load()?);
    let root = shared_inputs(&reference).program().sources().iter().next();
    let handle = if path == Path::new("-") { Handle::stdin().ok() } else { identity(path) };
    // A bundled rule set has only its name.
    let is_reference = |source: &&Source| {
        root.is_some_and(|root| root.name == source.name)
            || handle.is_some() && identity(Path::new(&source.name)) == handle
    };
    let is_itself = std::path::absolute(path).ok() == std::path::absolute(options.puzzle()).ok();

    let own = recipe.load();
    // An error in loading would quote the reference's lines.
    let loaded: Vec<&Source> = match &own {
        Ok(own) => shared_inputs(own).program().sources().iter().map(|it| &**it).collect(),
        Err(CompileError::Invalid(error)) => {
            let places = error.location.iter().chain(error.related.iter().map(|(at, _)| at));
            places.map(|at| &*at.source).collect()
        }
        Err(CompileError::Stopped) => Vec::new(),
    };
    if let Some(found) = loaded.into_iter().find(is_reference).filter(|_| !is_itself) {
        let (own, reference) = (options.puzzle().display(), path.display());
        return Err(Diagnostic::error(format!("`{own}` loads `{reference}`, which it is to be checked against"))
            .note(format!("it is reached as `{}`", found.name))
            .help("a file that is marked must state its own rules; to compare your own two files, swap them")
            .into());
    }
    Ok([own?, reference])
}
