//! Reading a puzzle's file and those that it uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{File, Program, resolve};
use crate::base::limits::{NESTING, SOURCE_SIZE};
use crate::base::{Diagnostic, Source, Span, Value};
use crate::constraints::Word;
use crate::data::{Files, read_source};
use crate::syntax::Reader;
use crate::syntax::ast::{Expression, ExpressionKind, ParamKind, Statement, StatementKind};

/// The name and the text of each bundled rule set.
pub(crate) const RULE_SETS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rule_sets.rs"));

/// The bundled rule set of this name.
pub(crate) fn rule_set(name: &str) -> Option<Arc<Source>> {
    let (name, text) = RULE_SETS.iter().find(|(bundled, _)| *bundled == name)?;
    Some(Source::new(format!("<{name}>"), *text))
}

/// What makes two `use`s the same file.
#[derive(Clone, PartialEq)]
enum Identity {
    Bundled(String),
    Path(PathBuf),
}

impl Identity {
    fn of(files: &dyn Files, source: &Source) -> Self {
        let bundled = source.name.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        match bundled.filter(|name| RULE_SETS.iter().any(|(bundled, _)| bundled == name)) {
            Some(name) => Identity::Bundled(name.to_owned()),
            None => Identity::Path(files.resolve(Path::new(&source.name)).unwrap_or_default()),
        }
    }
}

struct Loader<'a> {
    files: &'a dyn Files,
    program: Program,
    reader: Reader,
    /// One for each finished file.
    loaded: Vec<Identity>,
    /// The files being read, outermost first.
    open: Vec<Identity>,
}

impl Program {
    /// Parses a puzzle, whose name is its path, and the files that it uses.
    ///
    /// `defines` are params and the expressions that set them; `words` are the constraints that it may call.
    pub fn load(
        files: &dyn Files,
        source: Arc<Source>,
        defines: &[(String, String)],
        words: Vec<Word>,
    ) -> Result<Program, Diagnostic> {
        if is_named_puz(Path::new(&source.name)) {
            check_target(files, Path::new(&source.name))?;
        }
        let (reader, loaded, open) = Default::default();
        let program = Program { words, ..Program::default() };
        let mut loader = Loader { files, program, reader, loaded, open };
        loader.file(source)?;
        let Loader { mut program, mut reader, .. } = loader;
        for user in (0..program.files.len()).rev() {
            for used in program.files[user].uses.clone() {
                program.files[used].depth =
                    program.files[used].depth.max(program.files[user].depth + 1);
            }
        }
        program.bindings.resize(reader.identifiers(), Default::default());
        let bodies: Vec<Arc<[Statement]>> =
            program.files.iter().map(|file| file.statements.clone()).collect();
        let exports = resolve::files(&mut program, &bodies)?;

        for (name, written) in defines {
            let param = program.param_named(name)?;
            let source = Source::new(format!("-D {name}"), written);
            let file = program.sources.add(source.clone());
            let parsed = reader.expression(&source, file).and_then(|expression| {
                program.bindings.resize(reader.identifiers(), Default::default());
                resolve::define(&mut program, &exports, &expression).map(|()| expression)
            });
            let is_text = program.params[param].kind() == Some(ParamKind::Text);
            program.params[param].define = Some(match parsed {
                // A shell eats the quotes of `-D word="abc"`.
                _ if is_text && !written.starts_with('"') => Expression {
                    kind: ExpressionKind::Literal(Value::text(written)),
                    span: Span::new(file, 0..written.len()),
                },
                Ok(expression) => expression,
                Err(error) if files.resolve(Path::new(written)).is_some() => {
                    return Err(
                        error.help(format!("to read that file, write `-D {name}=@{written}`"))
                    );
                }
                Err(error) => return Err(error),
            });
        }
        Ok(program)
    }
}

impl Loader<'_> {
    fn file(&mut self, source: Arc<Source>) -> Result<usize, Diagnostic> {
        SOURCE_SIZE.check(source.text.len())?;
        let identity = Identity::of(self.files, &source);
        let id = self.program.sources.add(source.clone());
        let statements = self.reader.file(&source, id)?;
        self.open.push(identity.clone());
        let mut uses = Vec::new();
        for statement in &statements {
            if let Some(used) = used_source(self.files, &source, statement)? {
                let used = self.used(used, &source, statement.span)?;
                self.program.uses.insert(statement.span, used);
                uses.push(used);
            }
        }
        self.open.pop();
        let is_bundled = matches!(identity, Identity::Bundled(_));
        self.loaded.push(identity);
        self.program.files.push(File { statements: statements.into(), is_bundled, uses, depth: 0 });
        Ok(self.program.files.len() - 1)
    }

    fn used(
        &mut self,
        used: Arc<Source>,
        user: &Arc<Source>,
        span: Span,
    ) -> Result<usize, Diagnostic> {
        let identity = Identity::of(self.files, &used);
        let here = |message: String| Diagnostic::error(message).at(user.at(span.bytes()));
        if self.open.contains(&identity) {
            return Err(here(format!("`{}` ends up using itself", used.name))
                .label("this closes the cycle"));
        }
        NESTING.check(self.open.len()).map_err(here)?;
        match self.loaded.iter().position(|loaded| *loaded == identity) {
            Some(file) => Ok(file),
            None => self.file(used),
        }
    }
}

fn is_named_puz(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("puz"))
}

/// Messages quote a puzzle's text, so a link named `.puz` must not bring in a file of another kind.
fn check_target(files: &dyn Files, path: &Path) -> Result<(), Diagnostic> {
    if files.resolve(path).is_some_and(|target| !is_named_puz(&target)) {
        return Err(format!("`{}` is a link, but not to a `.puz` file", path.display()).into());
    }
    Ok(())
}

/// The text that a statement asks for, if it is a `use`.
fn used_source(
    files: &dyn Files,
    user: &Arc<Source>,
    statement: &Statement,
) -> Result<Option<Arc<Source>>, Diagnostic> {
    let folder = Path::new(&user.name).parent().unwrap_or(Path::new(""));
    match &statement.kind {
        StatementKind::UseBundled(name) => rule_set(&name.text).map(Some).ok_or_else(|| {
            let file = format!("{}.puz", name.text);
            let error = Diagnostic::error(format!("there is no bundled rule set `{}`", name.text))
                .at(user.at(name.span.bytes()))
                .suggest(&name.text, RULE_SETS.iter().map(|(name, _)| *name));
            match files.resolve(&folder.join(&file)).is_some() {
                true => error.help(format!("for your own file, write `use \"{file}\"`")),
                false => error.note("`solve doc` lists the rule sets"),
            }
        }),
        StatementKind::UseFile(written, span) => {
            let path = folder.join(written.replace('\\', "/"));
            let checked = match is_named_puz(&path) {
                true => check_target(files, &path),
                false => Err(Diagnostic::error(
                    "`use` takes only a file whose name ends in `.puz`",
                )
                .note("data comes in through a `param`, from a file named on the command line")),
            };
            checked.and_then(|()| read_source(files, &path, SOURCE_SIZE)).map(Some).map_err(
                |error| {
                    let error = error.at(user.at(span.bytes()));
                    match written.trim_end_matches(".puz") {
                        name if rule_set(name).is_some() => {
                            error.help(format!("for the bundled rule set, write `use {name}`"))
                        }
                        _ => error,
                    }
                },
            )
        }
        _ => Ok(None),
    }
}
