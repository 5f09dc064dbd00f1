//! Params from JSON. A value is parsed only once its type is known, and keeps its place.

mod tokens;

use std::path::Path;
use std::sync::Arc;

use tokens::{check, children, members, string, take_end, take_token, take_value};

use super::error::{DataError, excerpt};
use super::fields::{error_at, is_space, place, trim};
use super::param::{Misfit, grid_from, grid_from_rows};
use super::{GridSpec, Lines, ParamType, conform};
use crate::base::{Array, Diagnostic, Location, Source, Value};
use crate::data::Files;

/// One object, from param names to values.
#[derive(Clone, Debug)]
pub struct JsonObject {
    /// The value of its key `id`, as JSON text.
    pub id: Option<String>,
    /// Its other keys, in order.
    pub fields: Vec<JsonField>,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct JsonField {
    pub name: String,
    pub name_location: Location,
    /// Where its value stands.
    pub location: Location,
}

impl JsonObject {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let (file, text) = (source.at(0..0), trim(&source.text));
        if text.is_empty() {
            return Err(format!("`{}` is empty; it must hold a JSON object", source.name).into());
        }
        check(&file, text)?;
        Self::at(place(&file, text))
    }

    /// The object in a stretch of well-formed JSON.
    fn at(location: Location) -> Result<Self, Diagnostic> {
        if !location.text().starts_with('{') {
            return Err(Diagnostic::error("expected a JSON object, from param names to values")
                .at(place(&location, location.text().split_at(location.text().ceil_char_boundary(1)).0))
                .help("write `{\"name\": value}`; for a batch, one such object to a line of a .jsonl file"));
        }
        let (mut id, mut fields) = (None, Vec::new());
        for (name, (key, value)) in
            members(&location, &mut &location.text()[1..], |rest| Ok(take_value(rest)))?
        {
            if name == "id" {
                id = Some(value.into());
            } else {
                let [name_location, location] = [key, value].map(|it| place(&location, it));
                fields.push(JsonField { name, name_location, location });
            }
        }
        Ok(Self { id, fields, location })
    }
}

impl JsonField {
    /// A whole file as the value of one param.
    pub fn of_file(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let (file, text) = (source.at(0..0), trim(&source.text));
        check(&file, text)?;
        let location = place(&file, text);
        Ok(Self { name: source.name.clone(), name_location: file, location })
    }

    pub fn value(&self, of_type: &ParamType) -> Result<Value, DataError> {
        if let ParamType::Grid(spec) = of_type {
            return self.grid(spec);
        }
        let value = self.whole()?;
        let part = |name| value.as_array().and_then(|array| array.get(&Value::text(name)));
        let is_graph =
            part("nodes").and(part("edges")).and(value.items()).is_some_and(|it| it.len() == 2);
        if is_graph && matches!(of_type, ParamType::Any) {
            return Ok(conform(value.clone(), &ParamType::Graph).unwrap_or(value));
        }
        conform(value, of_type).map_err(|why| DataError::new(why).at(self.location.clone()))
    }

    /// Its value as an object of further fields.
    pub fn object(&self) -> Result<JsonObject, Diagnostic> {
        JsonObject::at(self.location.clone())
    }

    /// The place of the item with this index or position, or else of the whole value.
    pub fn locate(&self, key: &Value) -> Location {
        let indices = key.items().map_or(vec![key.clone()], |items| items.iter().take(2).collect());
        let path = indices.iter().map_while(|index| usize::try_from(index.as_int()?).ok());
        self.follow(&path.collect::<Vec<_>>())
    }

    fn follow(&self, path: &[usize]) -> Location {
        let piece = path.iter().fold(self.location.text(), |piece, &index| {
            piece.starts_with('[').then(|| children(piece).nth(index)).flatten().unwrap_or(piece)
        });
        place(&self.location, piece)
    }

    fn whole(&self) -> Result<Value, Diagnostic> {
        let text = self.location.text();
        self.parse(&mut { text })?
            .ok_or_else(|| self.error(text, "`null` is a blank, and stands only in a list or grid"))
    }

    fn error(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        error_at(&self.location, piece, message)
    }

    fn grid(&self, spec: &GridSpec) -> Result<Value, DataError> {
        let text = self.location.text();
        let cells = |row| {
            children(row).map(|mut cell| self.parse(&mut cell)).collect::<Result<Vec<_>, _>>()
        };
        let grid = if text.starts_with('[') && children(text).all(|row| row.starts_with('[')) {
            grid_from_rows(children(text).map(cells).collect::<Result<_, _>>()?, spec)
        } else {
            grid_from(&self.whole()?, spec)
        };
        grid.map_err(|Misfit { error, path }| error.at(self.follow(&path)))
    }

    /// Takes one value off the front of well-formed JSON. `null` gives `None`.
    fn parse(&self, rest: &mut &str) -> Result<Option<Value>, Diagnostic> {
        let array = |entries: Vec<(Value, Option<Value>)>| {
            let filled = entries.into_iter().filter_map(|(key, item)| Some((key, item?)));
            Array::from_entries(filled).ok().map(Value::from)
        };
        let token = take_token(rest);
        Ok(match token.as_bytes()[0] {
            b'n' => None,
            b't' | b'f' => Some((token == "true").into()),
            b'"' => Some(Value::text(string(&self.location, token)?)),
            b'[' => {
                let mut items = Vec::new();
                while !take_end(rest) {
                    items.push(self.parse(rest)?);
                }
                if items.iter().all(Option::is_some) {
                    Some(Value::list(items.into_iter().flatten()))
                } else {
                    array((0_usize..).map(Value::from).zip(items).collect())
                }
            }
            b'{' => {
                let members = members(&self.location, rest, |rest| self.parse(rest))?;
                array(
                    members
                        .into_iter()
                        .map(|(name, (_, item))| (Value::text(name), item))
                        .collect(),
                )
            }
            _ => Some(integer(token).map(Value::from).ok_or_else(|| {
                self.error(token, format!("`{}` is not a 64-bit integer", excerpt(token)))
            })?),
        })
    }
}

/// A number without a fraction. Programs that know only floats write `3.0`.
fn integer(number: &str) -> Option<i64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// The objects of a `.jsonl` file, one at a time. A bad line costs only itself.
pub struct JsonLines {
    lines: Lines,
    has_given_any: bool,
}

impl JsonLines {
    pub fn open(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        Lines::open(files, path).map(Self::from)
    }
}

impl From<Lines> for JsonLines {
    fn from(lines: Lines) -> Self {
        Self { lines, has_given_any: false }
    }
}

impl Iterator for JsonLines {
    type Item = Result<JsonObject, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = !std::mem::replace(&mut self.has_given_any, true);
        loop {
            match self.lines.next_line().transpose() {
                None => {
                    return is_first
                        .then(|| Err(format!("`{}` is empty", self.lines.name()).into()));
                }
                Some(Ok(line)) if line.text().chars().all(is_space) => {}
                Some(line) => return Some(line.and_then(|line| JsonObject::parse(&line.source))),
            }
        }
    }
}
