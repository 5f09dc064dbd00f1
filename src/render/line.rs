//! A solution on one line, for a batch.

use rustc_hash::FxHashSet;

use super::composition::listed_values;
use super::json::{write_integer, write_json};
use crate::base::{Data, Value};
use crate::model::{Domain, Model};

/// Writes a model's answers. Different ones get different lines, and none is a bare `-`, which
/// stands for no answer.
pub(crate) struct LineTemplate<'a> {
    model: &'a Model,
    /// How the numbers and names that share a `var` with texts are written.
    taken: FxHashSet<Vec<u8>>,
}

impl<'a> LineTemplate<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let mut template = Self { model, taken: FxHashSet::default() };
        for declaration in model.answers() {
            let values = || listed_values(&model.variables[declaration.variables.clone()]);
            if values().any(|value| value.as_text().is_some()) {
                for value in values().filter(|value| value.as_text().is_none()) {
                    let mut word = Vec::new();
                    template.write_word(value, &mut word);
                    template.taken.insert(word);
                }
            }
        }
        template
    }

    /// Appends the values in key order: run together if each is one character, else with commas
    /// between them.
    pub(crate) fn write(&self, assignment: &[i64], out: &mut Vec<u8>) {
        let start = out.len();
        if !self.write_values(assignment, None, out) {
            out.truncate(start);
            self.write_values(assignment, Some(b','), out);
        }
        if out[start..] == *b"-" {
            out.splice(start.., *br#""-""#);
        }
    }

    /// Without a separator, gives up at the first value that needs one.
    fn write_values(&self, assignment: &[i64], separator: Option<u8>, out: &mut Vec<u8>) -> bool {
        for (count, var) in self.model.answers().flat_map(|it| it.variables.clone()).enumerate() {
            out.extend(separator.filter(|_| count > 0));
            let start = out.len();
            match &self.model.variables[var].domain {
                Domain::Listed(values) => self.write_word(&values[assignment[var] as usize], out),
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

    fn write_word(&self, value: &Value, out: &mut Vec<u8>) {
        match value.data() {
            Data::Bool(truth) => write_integer((*truth).into(), out),
            Data::Name(name) => out.extend_from_slice(name.spelling.as_bytes()),
            Data::Text(text) if self.is_bare(text) => out.extend_from_slice(text.as_bytes()),
            _ => write_json(value, out),
        }
    }

    /// Whether a text without quotes can be taken for no separator, list or other value.
    fn is_bare(&self, text: &str) -> bool {
        let separates =
            |c: char| c.is_whitespace() || c.is_control() || matches!(c, ',' | ';' | '"');
        !text.is_empty()
            && !text.starts_with(['[', '{'])
            && !text.contains(separates)
            && !self.taken.contains(text.as_bytes())
    }
}
