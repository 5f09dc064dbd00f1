//! Values and solutions as JSON.

use crate::base::{Data, Keys, Kind, Rectangle, Value};
use crate::model::{Domain, Model, Var};

use super::scene::Area;

/// A model's solutions as JSON objects. The text between the values is worked out once.
pub(crate) struct JsonTemplate<'a> {
    text: Vec<u8>,
    /// Where in `text` each value goes.
    gaps: Vec<(usize, Var, &'a Domain)>,
}

impl<'a> JsonTemplate<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let (mut text, mut gaps) = (vec![b'{'], Vec::new());
        separated(model.answers(), &mut text, |declaration, out| {
            write_text(&declaration.name, out);
            out.push(b':');
            let variables = &model.variables[declaration.variables.clone()];
            let mut gap = |index: usize, out: &mut Vec<u8>| {
                let var = Var((declaration.variables.start + index) as u32);
                gaps.push((out.len(), var, &variables[index].domain));
            };
            let Some(keys) = &declaration.keys else { return gap(0, out) };
            let are_single = || super::composition::listed_values(variables).all(is_single);
            write_array(keys, variables.len(), declaration.frame, are_single, out, &mut gap);
        });
        text.push(b'}');
        Self { text, gaps }
    }

    /// Appends the object that maps each `var` to its value.
    pub(crate) fn write(&self, assignment: &[i64], out: &mut Vec<u8>) {
        let mut written = 0;
        for &(gap, var, domain) in &self.gaps {
            match self.text[written..gap] {
                [comma] => out.push(comma),
                ref between => out.extend_from_slice(between),
            }
            written = gap;
            match (domain, assignment[var.index()]) {
                (Domain::Interval { .. }, number) => write_integer(number, out),
                (Domain::Bool, code) => write_truth(code != 0, out),
                (Domain::Listed(values), code) => write_json(&values[code as usize], out),
            }
        }
        out.extend_from_slice(&self.text[written..]);
    }

    /// Appends an object of the same shape, with whatever `value` writes for each variable.
    pub(crate) fn write_each(&self, out: &mut Vec<u8>, mut value: impl FnMut(Var, &mut Vec<u8>)) {
        let mut written = 0;
        for &(gap, var, _) in &self.gaps {
            out.extend_from_slice(&self.text[std::mem::replace(&mut written, gap)..gap]);
            value(var, out);
        }
        out.extend_from_slice(&self.text[written..]);
    }
}

pub(super) fn is_single(value: &Value) -> bool {
    matches!(value.kind(), Kind::Number | Kind::Text | Kind::Name(_))
}

/// Appends a value.
pub(crate) fn write_json(value: &Value, out: &mut Vec<u8>) {
    match value.data() {
        Data::Int(number) => write_integer(*number, out),
        Data::Bool(truth) => write_truth(*truth, out),
        Data::Text(text) => write_text(text, out),
        Data::Name(name) => write_text(&name.spelling, out),
        Data::Unknown(_) => out.extend_from_slice(b"null"),
        Data::Graph(graph) => {
            out.extend_from_slice(b"{\"nodes\":");
            write_json(graph.nodes(), out);
            out.extend_from_slice(b",\"edges\":");
            write_json(graph.edges(), out);
            out.push(b'}');
        }
        Data::Array(array) => {
            let are_single = || array.items().iter().all(is_single);
            let mut item = |index: usize, out: &mut Vec<u8>| write_json(&array.items()[index], out);
            write_array(array.keys(), array.len(), array.rectangle(), are_single, out, &mut item);
        }
        Data::Position(_) | Data::Range(_) | Data::Edge(_) => {
            let items = value.items().into_iter().flat_map(|items| items.iter());
            list(items, out, |item, out| write_json(&item, out));
        }
    }
}

/// A text as a JSON string, with no control character left raw.
pub(crate) fn json_text(text: &str) -> String {
    json_line(&text.into())
}

/// Any JSON on one line, with no control character left raw.
pub(crate) fn json_line(json: &serde_json::Value) -> String {
    let quoted = json.to_string();
    if !quoted.contains(char::is_control) {
        return quoted;
    }
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
    quoted.chars().map(escape).collect()
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        out.push(b'"');
        out.extend_from_slice(text.as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(json_text(text).as_bytes());
    }
}

#[inline]
pub(super) fn write_integer(number: i64, out: &mut Vec<u8>) {
    match number {
        0..10 => out.push(b'0' + number as u8),
        10..100 => out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

#[inline]
fn write_truth(truth: bool, out: &mut Vec<u8>) {
    if truth { out.extend_from_slice(b"true") } else { out.extend_from_slice(b"false") }
}

fn separated<T>(
    items: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>),
) {
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out);
    }
}

fn list<T>(items: impl Iterator<Item = T>, out: &mut Vec<u8>, write: impl FnMut(T, &mut Vec<u8>)) {
    out.push(b'[');
    separated(items, out, write);
    out.push(b']');
}

/// Writes an array in the form that its keys call for. `item` writes the value at an index.
fn write_array(
    keys: &Keys,
    len: usize,
    frame: Option<Rectangle>,
    are_single: impl FnOnce() -> bool,
    out: &mut Vec<u8>,
    item: &mut dyn FnMut(usize, &mut Vec<u8>),
) {
    let is_word = |index| matches!(keys.key(index).kind(), Kind::Text | Kind::Name(_));
    if matches!(keys, Keys::Indices) && (len > 0 || frame.is_none()) {
        list(0..len, out, item);
    } else if let Some((size, indices)) = grid_of(keys, len, frame).filter(|_| are_single()) {
        list(0..size.height, out, |row, out| {
            list(indices[row * size.width..][..size.width].iter(), out, |index, out| match index {
                Some(index) => item(*index, out),
                None => out.extend_from_slice(b"null"),
            });
        });
    } else if len > 0 && (0..len).all(is_word) {
        out.push(b'{');
        separated(0..len, out, |index, out| {
            write_json(&keys.key(index), out);
            out.push(b':');
            item(index, out);
        });
        out.push(b'}');
    } else {
        list(0..len, out, |index, out| {
            out.push(b'[');
            write_json(&keys.key(index), out);
            out.push(b',');
            item(index, out);
            out.push(b']');
        });
    }
}

/// The size of the grid that the keys are cells of, and for each cell the index of its key.
fn grid_of(
    keys: &Keys,
    len: usize,
    frame: Option<Rectangle>,
) -> Option<(Rectangle, Vec<Option<usize>>)> {
    let cells: Vec<_> =
        (0..len).map(|index| keys.key(index).as_position()).collect::<Option<_>>()?;
    let size = Area::around(cells.iter().copied(), frame)?.size;
    let mut indices = vec![None; size.area()];
    for (index, cell) in cells.into_iter().enumerate() {
        indices[size.index_of(cell)?] = Some(index);
    }
    Some((size, indices))
}
