//! Which data fills which param.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use super::{Batch, Entries, Loaded, Puzzle, Recipe};
use crate::base::limits::FILE_SIZE;
use crate::base::text::counted;
use crate::base::{Diagnostic, Instant, Location, Source, Stop, Value};
use crate::compile::{CompileError, CompileOptions, Program, Supply};
use crate::data::{
    DataError, FileFormat, GridEntry, GridReader, JsonField, JsonLines, JsonObject, ParamType,
    conform, loop_warning, read_graph, read_list, read_nonogram, read_source,
};
use crate::syntax::ast::ParamKind;

/// A param's data. Some can be read only once the param's type is worked out.
#[derive(Clone, Debug)]
pub(super) enum Datum {
    Value(Value),
    Json(JsonField),
    Grid(Arc<GridEntry>),
    Text(Arc<Source>),
}

/// A program, and the data for one puzzle.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub(super) program: Arc<Program>,
    /// By param. The flag is set where the param was named outright, which beats any data file.
    pub(super) data: Vec<Option<(Datum, bool)>>,
    warnings: Vec<Diagnostic>,
}

impl Inputs {
    pub(super) fn gather(program: Arc<Program>, recipe: &Recipe) -> Result<Loaded, CompileError> {
        let files = &*recipe.store;
        let mut inputs = Inputs {
            data: vec![None; program.params().len()],
            program: program.clone(),
            warnings: Vec::new(),
        };
        for (name, value) in &recipe.values {
            inputs.data[program.param_named(name)?] = Some((Datum::Value(value.clone()), true));
        }
        let (mut entries, mut named, mut unnamed) = (None, Vec::new(), Vec::new());
        for (param, path) in &recipe.files {
            match (param, recipe.format_of(path)) {
                (Some(name), _) => named.push((program.param_named(name)?, path, true)),
                (None, FileFormat::Json) => {
                    inputs.fill(JsonObject::parse(&read_source(files, path, FILE_SIZE)?)?)?
                }
                (None, FileFormat::JsonLines) if entries.is_some() => {
                    return Err(second_batch(&path.to_string_lossy()).into());
                }
                (None, FileFormat::JsonLines) => {
                    entries = Some(Entries::Objects(JsonLines::open(files, path)?))
                }
                (None, FileFormat::Nonogram) => {
                    for (name, value) in read_nonogram(&read_source(files, path, FILE_SIZE)?)? {
                        let param = program
                            .param_named(name)
                            .map_err(|error| error.note("a `.non` file is for `solve nonogram`"))?;
                        inputs.data[param] = Some((Datum::Value(value), false));
                    }
                }
                (None, _) => unnamed.push(path),
            }
        }

        let is_open = |&param: &usize| {
            let declared = &program.params()[param];
            matches!(declared.kind(), Some(ParamKind::Grid | ParamKind::Graph | ParamKind::List))
                && !declared.is_defined()
                && inputs.data[param].is_none()
                && named.iter().all(|&(other, ..)| other != param)
        };
        let open: Vec<usize> = (0..inputs.data.len()).filter(is_open).collect();
        if let Some(spare) = unnamed.get(open.len()) {
            return Err(no_param_left(spare, files.resolve(spare).is_some(), open.len()).into());
        }
        named.extend(open.into_iter().zip(unnamed).map(|(param, path)| (param, path, false)));
        named.sort();
        for (param, path, is_outright) in named {
            // A grid whose size comes from another one's data belongs to that one, so is no batch.
            let mut without_grids = inputs.clone();
            without_grids
                .data
                .iter_mut()
                .for_each(|datum| drop(datum.take_if(|(it, _)| matches!(it, Datum::Grid(_)))));
            let is_json = recipe.format_of(path) == FileFormat::Json;
            let datum = match program.param_type(param, &mut without_grids) {
                Ok(ParamType::Grid(spec)) if entries.is_none() && !is_json => {
                    let mut reader = GridReader::open(files, path, &spec)?;
                    if reader.is_batch() {
                        entries = Some(match reader.has_candidates() {
                            true => Entries::Candidates { param, reader: reader.into() },
                            false => Entries::Grids { param, spec, reader: reader.into() },
                        });
                        continue;
                    }
                    let grid = reader.next().expect("a file gives at least one entry");
                    Datum::Grid(Arc::new(
                        grid.map_err(|error| program.explain(error, &program.params()[param]))?,
                    ))
                }
                _ if is_json => {
                    Datum::Json(JsonField::of_file(&read_source(files, path, FILE_SIZE)?)?)
                }
                Ok(ParamType::Graph) => {
                    let (graph, warnings) = read_graph(&read_source(files, path, FILE_SIZE)?)?;
                    inputs.warnings.extend(warnings);
                    Datum::Value(graph)
                }
                _ => Datum::Text(read_source(files, path, FILE_SIZE)?),
            };
            inputs.data[param] = Some((datum, is_outright));
        }
        Ok(match entries {
            Some(entries) => Loaded::Batch(Box::new(Batch { shared: inputs, entries })),
            None => Loaded::One(inputs),
        })
    }

    pub(super) fn fill(&mut self, object: JsonObject) -> Result<(), Diagnostic> {
        for field in object.fields {
            let param = self
                .program
                .param_named(&field.name)
                .map_err(|error| error.at(field.name_location.clone()))?;
            if !matches!(self.data[param], Some((_, true))) {
                self.data[param] = Some((Datum::Json(field), false));
            }
        }
        Ok(())
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Gives a param this value, in place of any data that it has.
    pub fn set(&mut self, param: usize, value: Value) {
        self.data[param] = Some((Datum::Value(value), true));
    }

    /// Whether any data gives this param a value.
    pub fn is_supplied(&self, param: usize) -> bool {
        self.data[param].is_some()
    }

    /// The type of one of the program's params.
    pub fn param_type(&self, param: usize) -> Result<ParamType, CompileError> {
        self.program.param_type(param, &mut self.clone())
    }

    pub fn compile(&self, options: CompileOptions) -> Result<Puzzle, CompileError> {
        let started = Instant::now();
        self.check_candidates(&options.stop)?;
        let mut supply = self.clone();
        let mut compiled = self.program.compile(&mut supply, options)?;
        compiled.warnings.splice(0..0, supply.warnings);
        Ok(Puzzle { compiled: Arc::new(compiled), compile_time: started.elapsed() })
    }

    /// Only `given` knows what a cell's list of candidates means, so nothing else may read one.
    fn check_candidates(&self, stop: &Stop) -> Result<(), CompileError> {
        for (param, datum) in self.data.iter().enumerate() {
            let Some((Datum::Grid(grid), _)) = datum else { continue };
            let slot = Some(self.program.params()[param].name());
            if grid.has_candidates()
                && self
                    .program
                    .compile(&mut self.clone(), CompileOptions { slot, stop: stop.clone() })?
                    .model
                    .slot
                    .is_none()
            {
                return Err(Diagnostic::error(
                    "this grid lists candidates, but these rules take one value to a cell",
                )
                .at(grid.location.clone())
                .note("candidates are for a param that one `given` reads, and nothing else")
                .into());
            }
        }
        Ok(())
    }
}

impl Supply for Inputs {
    fn value(&mut self, param: &str, wanted: &ParamType) -> Result<Option<Value>, DataError> {
        let Some((datum, _)) = &self.data[self.program.param_named(param)?] else {
            return Ok(None);
        };
        let fitted = |value: Value| {
            conform(value, wanted).map_err(|why| {
                Diagnostic::error(format!("the data does not fit the param `{param}`: {why}"))
            })
        };
        Ok(Some(match (datum, wanted) {
            (Datum::Value(value), _) => fitted(value.clone())?,
            (Datum::Json(field), _) => {
                let value = field.value(wanted)?;
                let warning = loop_warning(&value).map(|it| it.at(field.location.clone()));
                let is_new =
                    |new: &Diagnostic| self.warnings.iter().all(|it| it.message != new.message);
                self.warnings.extend(warning.filter(is_new));
                value
            }
            (Datum::Grid(grid), _) => grid.value.clone(),
            (Datum::Text(source), ParamType::Grid(spec)) => {
                let mut reader =
                    GridReader::new(&source.name, Cursor::new(source.text.clone()), spec);
                let first = reader.next().expect("a file gives at least one entry")?;
                if reader.next().is_some() {
                    let size = first.value.as_array().and_then(|grid| grid.rectangle());
                    let wanted = size.map(|size| {
                        format!("`{param}` takes one grid of {}x{}", size.height, size.width)
                    });
                    return Err(wanted
                        .into_iter()
                        .fold(second_batch(&source.name), Diagnostic::note)
                        .into());
                }
                if first.has_candidates() {
                    let message = format!("`{param}` takes one value to a cell, not candidates");
                    return Err(Diagnostic::error(message).at(first.location).into());
                }
                first.value
            }
            (Datum::Text(source), ParamType::Text) => {
                Value::text(source.text.trim_end_matches('\n'))
            }
            (Datum::Text(source), ParamType::Int | ParamType::Bool) => {
                let list = read_list(source)?;
                fitted(
                    list.items()
                        .filter(|items| items.len() == 1)
                        .map_or(list.clone(), |items| items.get(0)),
                )?
            }
            (Datum::Text(source), _) => fitted(read_list(source)?)?,
        }))
    }

    fn locate(&self, param: &str, wanted: &ParamType, key: Option<&Value>) -> Option<Location> {
        let in_grid = |grid: &GridEntry| {
            key.and_then(Value::as_position).map_or(grid.location.clone(), |cell| grid.locate(cell))
        };
        match (&self.data[self.program.param_named(param).ok()?].as_ref()?.0, wanted) {
            (Datum::Json(field), _) => {
                Some(key.map_or(field.location.clone(), |key| field.locate(key)))
            }
            (Datum::Grid(grid), _) => Some(in_grid(grid)),
            (Datum::Text(source), ParamType::Grid(spec)) => {
                let text = Cursor::new(source.text.clone());
                Some(in_grid(&GridReader::new(&source.name, text, spec).next()?.ok()?))
            }
            (Datum::Text(source), _) => Some(source.at(0..0)),
            (Datum::Value(_), _) => None,
        }
    }
}

fn second_batch(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` reads as several puzzles, but only one data file may vary"))
        .help("put each puzzle's params on one line of a `.jsonl` file")
}

fn no_param_left(path: &Path, is_file: bool, open: usize) -> Diagnostic {
    let error = Diagnostic::error(format!(
        "no param is left for the data file `{}`",
        path.display()
    ))
    .note(format!(
        "files fill `grid`, `graph` and `list` params in order, and this puzzle has {} to fill",
        counted(open, "param")
    ));
    match path.to_string_lossy() {
        written if written.contains('=') && !is_file => {
            error.help(format!("to set a param, write `-D {written}`"))
        }
        written if written.parse::<i64>().is_ok() && !is_file => {
            error.help(format!("to set a param, write `-D NAME={written}`"))
        }
        _ if open == 1 => error.help("to solve several puzzles, put them in one file"),
        _ => error,
    }
}
