//! Reads an answer: a solution in JSON, or a drawn grid. What either leaves out has no value.

use std::io::Cursor;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::Answer;
use crate::base::text::counted;
use crate::base::{Diagnostic, Keys, Location, Position, Rectangle, Source, Value};
use crate::data::{GridReader, GridSpec, JsonField, JsonObject, ParamType};
use crate::model::{Declaration, Domain, Model, Var};
use crate::tools::models::{code_by_spelling, spelling};

pub(crate) fn read(model: &Model, source: &Arc<Source>) -> Result<Answer, Diagnostic> {
    let mut reader = Reader { model, answer: vec![None; model.variables.len()] };
    if source.text.trim_start().starts_with('{') {
        reader.json(source)?;
    } else {
        reader.drawing(source)?;
    }
    Ok(reader.answer)
}

struct Reader<'a> {
    model: &'a Model,
    answer: Answer,
}

fn vars(declaration: &Declaration) -> impl Iterator<Item = Var> + Clone {
    declaration.variables.clone().map(|index| Var(index as u32))
}

/// The entries of a list, with its blanks left out, or of an object.
fn entries(value: &Value) -> Option<Vec<(Value, Value)>> {
    match value.as_array() {
        Some(array) => Some(array.entries().map(|(key, item)| (key, item.clone())).collect()),
        None => Some((0_usize..).map(Value::from).zip(value.sequence()?.iter()).collect()),
    }
}

impl Reader<'_> {
    fn set(
        &mut self,
        var: Var,
        value: &Value,
        place: impl FnOnce() -> Location,
    ) -> Result<(), Diagnostic> {
        let name = || self.model.name_of(var);
        let message = match code_by_spelling(&self.model.variables[var.index()].domain, value) {
            None => format!("`{}` is not one of the values of `{}`", value.quoted(), name()),
            Some(_) if self.answer[var.index()].is_some() => format!("`{}` stands twice", name()),
            code => {
                self.answer[var.index()] = code;
                return Ok(());
            }
        };
        Err(Diagnostic::error(message).at(place()))
    }

    /// Takes `{"solution": {…}}` or the inner object. A closing line may follow, as `solve` prints.
    fn json(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let mut stream = serde_json::Deserializer::from_str(&source.text).into_iter::<&RawValue>();
        let is_whole = stream.next().is_some_and(|first| first.is_ok());
        let end = if is_whole { stream.byte_offset() } else { source.text.len() };
        let mut object = JsonObject::parse(&Source::new(&source.name, &source.text[..end]))?;
        let is_closing = |it: &RawValue| it.get().starts_with(r#"{"status""#);
        if is_whole && !stream.all(|later| later.is_ok_and(is_closing)) {
            let rest = source.text.len() - source.text[end..].trim_start().len();
            let error = Diagnostic::error("an answer is one solution, but more follows it");
            return Err(error.at(source.at(rest..rest + 1)));
        }
        let names = || self.model.answers().map(|it| it.name.as_str());
        if let Some(wrapper) = object.fields.iter().find(|field| field.name == "solution")
            && (names().all(|name| name != "solution")
                || wrapper
                    .object()
                    .is_ok_and(|inner| inner.fields.iter().any(|field| field.name == "solution")))
        {
            object = wrapper.object()?;
        }
        for field in &object.fields {
            let model = self.model;
            let names = || model.answers().map(|it| it.name.as_str());
            let Some(declaration) = model.answers().find(|it| it.name == field.name) else {
                return Err(Diagnostic::error(format!("the puzzle has no var `{}`", field.name))
                    .at(field.name_location.clone())
                    .suggest(&field.name, names())
                    .note(format!("its vars are `{}`", names().collect::<Vec<_>>().join("`, `"))));
            };
            if field.location.text() != "null" {
                self.field(declaration, field)?;
            }
        }
        Ok(())
    }

    fn field(&mut self, declaration: &Declaration, field: &JsonField) -> Result<(), Diagnostic> {
        let value = field.value(&ParamType::Any)?;
        let Some(keys) = &declaration.keys else {
            let only = Var(declaration.variables.start as u32);
            return self.set(only, &value, || field.location.clone());
        };
        let mut var_at = FxHashMap::default();
        for (var, key) in vars(declaration).filter_map(|var| Some((var, declaration.key(var)?))) {
            if let Some([a, b]) = key.as_edge() {
                var_at.insert(spelling(&Value::list([b.clone(), a.clone()])), var);
            }
            var_at.insert(spelling(&key), var);
        }
        let name = &declaration.name;
        let misfit = |path: &Value| {
            Diagnostic::error(format!("this does not have the shape of `{name}`"))
                .at(field.locate(path))
                .help("`--format json` prints a solution in the form that is read here")
        };
        let outer = entries(&value).ok_or_else(|| misfit(&Value::list([])))?;
        let has_cells = vars(declaration).all(|it| cell_of(declaration, it).is_some());
        for (index, item) in outer {
            let inner = entries(&item).filter(|_| item.as_text().is_none());
            let is_list = |it: &Value| it.as_text().is_none() && entries(it).is_some();
            let found: Vec<(Value, Value, Value)> = match inner.as_deref() {
                _ if matches!(keys, Keys::Indices) || index.as_text().is_some() => {
                    vec![(index.clone(), item, index)]
                }
                Some(row) if has_cells && !row.iter().any(|(_, it)| is_list(it)) => (row.iter())
                    .map(|(column, it)| (Value::tuple(&[index.clone(), column.clone()]), it))
                    .map(|(at, it)| (at.clone(), it.clone(), at))
                    .collect(),
                Some([(_, key), (_, item)]) => vec![(key.clone(), item.clone(), index)],
                Some([_]) => Vec::new(),
                _ => return Err(misfit(&index)),
            };
            for (key, item, path) in found {
                let var = var_at.get(&spelling(&key)).ok_or_else(|| {
                    Diagnostic::error(format!("`{name}` has no key `{}`", key.quoted()))
                        .at(field.locate(&path))
                })?;
                self.set(*var, &item, || field.locate(&path))?;
            }
        }
        Ok(())
    }

    /// A drawing gives the first var that is a grid, or else the first var as a single row.
    fn drawing(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let model = self.model;
        let grid = model.answers().find_map(|it| Some((it, layout(it)?)));
        let row = || model.answers().next().map(|it| (it, single_row(it)));
        let (declaration, (size, cells)) =
            grid.or_else(row).ok_or_else(|| Diagnostic::error("the puzzle has no var"))?;
        let domains = || model.variables[declaration.variables.clone()].iter().map(|it| &it.domain);
        let values = match domains().next() {
            Some(first @ &Domain::Interval { min, max })
                if cells.len() == size.area() && domains().all(|it| it == first) =>
            {
                Some(Value::range(min, max))
            }
            _ => None,
        };
        let spec = GridSpec { size: Some(size), values };
        let mut reader = GridReader::new(&source.name, Cursor::new(source.text.clone()), &spec);
        let wanted = format!(
            "a drawn answer gives `{}`, in {} of {}; other answers are written in JSON",
            declaration.name,
            counted(size.height, "row"),
            counted(size.width, "cell")
        );
        let entry = reader.next().expect("a file gives at least one entry");
        let entry = entry.map_err(|error| Diagnostic::from(error).note(wanted))?;
        if reader.next().is_some() {
            return Err(format!("`{}` holds several grids, not one answer", source.name).into());
        }
        let drawn = entry.value.as_array().expect("a grid is an array");
        let is_clue = |at: Position, mark: &Value| {
            let grids = model.params.values().filter_map(Value::as_array);
            { grids }.any(|it| it.rectangle() == Some(size) && it.get(&at.into()) == Some(mark))
        };
        let is_binary = drawn.items().iter().all(|mark| matches!(mark.as_int(), Some(0 | 1)));
        let spells_false =
            |mark: &Value| mark.as_int() == Some(0) || mark.as_text() == Some("false");
        let has_false = size.positions().any(|at| {
            let mark = drawn.get(&at.into());
            mark.is_some_and(|mark| spells_false(mark) && (is_binary || !is_clue(at, mark)))
        });
        for (var, at) in vars(declaration).zip(cells) {
            let domain = &model.variables[var.index()].domain;
            let value = match (domain, drawn.get(&at.into())) {
                (Domain::Bool, None) if !has_false => false.into(),
                (Domain::Bool, Some(mark)) => {
                    let is_copied = is_clue(at, mark) && !(is_binary && has_false);
                    (!spells_false(mark) && !is_copied).into()
                }
                (_, None) => continue,
                (_, Some(mark)) if mark.as_int() == Some(0) && domain.code(mark).is_none() => {
                    continue;
                }
                (_, Some(mark)) => mark.clone(),
            };
            self.set(var, &value, || entry.locate(at))?;
        }
        Ok(())
    }
}

fn cell_of(declaration: &Declaration, var: Var) -> Option<Position> {
    declaration.key(var)?.as_position()
}

/// The size of a var's drawing, and each variable's cell in it.
fn layout(declaration: &Declaration) -> Option<(Rectangle, Vec<Position>)> {
    let cells: Vec<Position> =
        vars(declaration).map(|var| cell_of(declaration, var)).collect::<Option<_>>()?;
    if let Some(frame) = declaration.frame {
        return Some((frame, cells));
    }
    let (rows, columns) = (cells.iter().map(|it| it.row), cells.iter().map(|it| it.column));
    let (top, left) = (rows.clone().min()?, columns.clone().min()?);
    let side = |last: i32, first: i32| Some(usize::try_from(last.checked_sub(first)?).ok()? + 1);
    let size = Rectangle { height: side(rows.max()?, top)?, width: side(columns.max()?, left)? };
    Some((size, cells.iter().map(|it| Position::new(it.row - top, it.column - left)).collect()))
}

fn single_row(declaration: &Declaration) -> (Rectangle, Vec<Position>) {
    let size = Rectangle { height: 1, width: declaration.variables.len().max(1) };
    (size, size.positions().collect())
}
