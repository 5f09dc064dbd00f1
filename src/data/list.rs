//! A list with an item to a line.

use std::sync::Arc;

use super::fields::{
    dressed_integer, error_at, garbled_integer, is_integer, is_quoted, is_wrapping, text_of, trim,
    unquoted, value_of, without_zero_fraction, words,
};
use crate::base::limits::LIST_SIZE;
use crate::base::{Diagnostic, Source, Value};

/// An item that reads as an integer is one, and any other is a text.
pub(crate) fn read_list(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    let file = source.at(0..0);
    let is_content =
        |line: &&str| !unquoted(line).is_empty() && !line.starts_with("# ") && !is_wrapping(line);
    let lines = source.text.lines().map(trim).filter(is_content);
    if let Some(spare) = lines.clone().nth(LIST_SIZE.most) {
        return Err(error_at(&file, spare, LIST_SIZE.message()));
    }
    // A spreadsheet may have saved an empty column after the items.
    let ending =
        [',', ';'].into_iter().find(|&mark| lines.clone().all(|line| line.ends_with(mark)));
    let fields = lines.map(|line| trim(line.trim_end_matches(ending.as_slice())));
    let fields = fields.filter(|field| !unquoted(field).is_empty());

    let is_number = |field: &str| is_integer(without_zero_fraction(unquoted(field)));
    let are_numbers = fields.clone().all(is_number);
    let mut rest = fields.clone();
    if let Some(first) = rest.next().filter(|first| !are_numbers && !is_quoted(first)) {
        let is_alone = rest.clone().next().is_none();
        if is_alone && words(first.trim_matches(['[', ']', '{', '}'])).all(is_integer) {
            return Err(error_at(&file, first, "this may be one text, or a list of numbers")
                .help("put each item on a line of its own, or a text in double quotes"));
        }
        if !is_alone && first.contains(char::is_alphabetic) && rest.all(is_number) {
            let message = "this may be a title or an item, since all the other items are numbers";
            return Err(error_at(&file, first, message)
                .help("start a title with `# `; put an item in double quotes"));
        }
    }
    let texts = fields.clone().map(unquoted);
    if !are_numbers
        && let Some((odd, why)) = garbled_integer(texts.clone()).or_else(|| dressed_integer(texts))
    {
        return Err(error_at(&file, odd, why));
    }
    let value = |field| {
        let text = text_of(field);
        value_of(if are_numbers { without_zero_fraction(&text) } else { &text })
            .map_err(|why| error_at(&file, field, why))
    };
    fields.map(value).collect::<Result<Vec<_>, _>>().map(Value::list)
}
