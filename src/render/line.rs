//! A solution as one word, for a batch.

use super::json::{write_integer, write_json};
use crate::base::{Data, Value};
use crate::model::{Domain, Model};

/// Appends the answer's values in key order: run together if each is one character, else with
/// commas between them.
pub fn write_line(model: &Model, assignment: &[i64], out: &mut Vec<u8>) {
    let start = out.len();
    if !write_values(model, assignment, None, out) {
        out.truncate(start);
        write_values(model, assignment, Some(b','), out);
    }
}

/// Without a separator, gives up at the first value that needs one.
fn write_values(
    model: &Model,
    assignment: &[i64],
    separator: Option<u8>,
    out: &mut Vec<u8>,
) -> bool {
    for (count, var) in model.answers().flat_map(|it| it.variables.clone()).enumerate() {
        out.extend(separator.filter(|_| count > 0));
        let start = out.len();
        match &model.variables[var].domain {
            Domain::Listed(values) => write_word(&values[assignment[var] as usize], out),
            _ => write_integer(assignment[var], out),
        }
        let is_one_character =
            || str::from_utf8(&out[start..]).is_ok_and(|it| it.chars().count() == 1);
        if separator.is_none() && out.len() != start + 1 && !is_one_character() {
            return false;
        }
    }
    true
}

fn write_word(value: &Value, out: &mut Vec<u8>) {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && c != ',' && c != '"';
    match value.data() {
        Data::Bool(truth) => write_integer((*truth).into(), out),
        Data::Name(name) => out.extend_from_slice(name.spelling.as_bytes()),
        Data::Text(text) if !text.is_empty() && text.chars().all(is_plain) => {
            out.extend_from_slice(text.as_bytes());
        }
        _ => write_json(value, out),
    }
}
