//! Checks on the data that a puzzle is given.

use std::sync::Arc;

use super::Builtin;
use crate::base::{Diagnostic, Location, Value};
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;

pub(super) const ALL: &[Builtin] = &[Builtin::new(
    "expect(condition, message, data?, key?)",
    "An error with this message, unless the constant `condition` holds. \
     Given a param as `data`, the error points at it, or at its cell or item `key`.",
    expect,
)];

fn expect(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let holds = args[0].as_bool();
    let holds = holds.ok_or_else(|| compiler.mismatch("a constant condition", &args[0]))?;
    let message = args[1].as_text().ok_or_else(|| compiler.mismatch("a text", &args[1]))?;
    if holds {
        return Ok(true.into());
    }
    let error = Diagnostic::error(message);
    let place = args.get(2).and_then(|data| place_in_param(compiler, data, args.get(3)));
    Err(match (place, args.get(3)) {
        (Some(place), _) => error.at(place),
        (None, Some(key)) => error.note(format!("this is about the clue at {}", key.quoted())),
        (None, None) => error,
    }
    .into())
}

fn place_in_param(compiler: &mut Compiler, data: &Value, key: Option<&Value>) -> Option<Location> {
    let (data, program) = (data.as_array()?, compiler.program);
    let param = program.params.iter().find(|param| {
        let value = compiler.slots[param.slot].as_ref();
        value.and_then(Value::as_array).is_some_and(|array| Arc::ptr_eq(array, data))
    })?;
    compiler.locate_in_param(param, key)
}
