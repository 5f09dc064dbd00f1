//! A list with an item to a line.

use std::sync::Arc;

use super::fields::{place, unquoted, value_of};
use crate::base::limits::LIST_SIZE;
use crate::base::{Diagnostic, Source, Value};

/// An item that reads as an integer is one, and any other is a text. Empty lines are skipped.
pub fn read_list(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    let whole = source.at(0..0);
    let mut items = Vec::new();
    for item in source.text.lines().map(unquoted).filter(|item| !item.is_empty()) {
        let value = LIST_SIZE.check(items.len() + 1).and_then(|()| value_of(item));
        items.push(value.map_err(|why| Diagnostic::error(why).at(place(&whole, item)))?);
    }
    Ok(Value::list(items))
}
