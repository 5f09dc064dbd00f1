//! A list with an item to a line.

use std::sync::Arc;

use super::fields::{
    garbled_integer, has_word, is_integer, is_wrapping, place, trim, unquoted, value_of,
    without_zero_fraction,
};
use crate::base::limits::LIST_SIZE;
use crate::base::{Diagnostic, Source, Value};

/// An item that reads as an integer is one, and any other is a text.
pub fn read_list(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    let error =
        |piece: &str, why: String| Diagnostic::error(why).at(place(&source.at(0..0), piece));
    let is_content =
        |line: &&str| !unquoted(line).is_empty() && !line.starts_with("# ") && !is_wrapping(line);
    let lines = source.text.lines().map(trim).filter(is_content);
    LIST_SIZE.check(lines.clone().count())?;
    let ending =
        [',', ';'].into_iter().find(|&mark| lines.clone().all(|line| line.ends_with(mark)));
    let fields = lines.clone().map(|line| unquoted(line.trim_end_matches(ending.as_slice())));
    let mut items: Vec<&str> = fields.filter(|item| !item.is_empty()).collect();

    let is_number = |item: &&str| is_integer(without_zero_fraction(item));
    if items.iter().all(is_number) {
        items.iter_mut().for_each(|item| *item = without_zero_fraction(item));
    } else if let [first, rest @ ..] = &items[..]
        && rest.len() > 2
        && rest.iter().all(is_number)
        && has_word(first)
        && !lines.clone().next().is_some_and(|line| line.starts_with('"'))
    {
        return Err(error(
            first,
            "this may be a title or an item, since all the other items are numbers".into(),
        )
        .help("start a title with `# `; put an item in double quotes"));
    }
    if let Some((odd, why)) = garbled_integer(items.iter().copied()) {
        return Err(error(odd, why));
    }
    let values = items.into_iter().map(|item| value_of(item).map_err(|why| error(item, why)));
    values.collect::<Result<Vec<_>, _>>().map(Value::list)
}
