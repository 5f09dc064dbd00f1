//! Functions of texts.

use super::Builtin;
use crate::base::Value;
use crate::compile::compiler::Compiler;
use crate::compile::fault::{Fault, Outcome};

pub(super) const ALL: &[Builtin] = &[
    Builtin::new("split(text, separator)", "The parts of a text between its separators.", split)
        .on_constants(&[0, 1]),
    Builtin::new("text(value)", "A value as it would be shown.", |c, args| {
        c.reserve(args[0].extent().0).map(|()| Value::text(args[0].to_string()))
    })
    .on_constants(&[0]),
    Builtin::new("int(text)", "The integer that a text spells. A number stays itself.", int),
    Builtin::new(
        "is_number(value)",
        "Whether a value is a number, and not a text, a name or a list.",
        |c, args| Ok(c.is_number(&args[0]).into()),
    ),
];

fn split(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let [text, separator] = [&args[0], &args[1]]
        .map(|value| value.as_text().ok_or_else(|| compiler.mismatch("a text", value)));
    let (text, separator) = (text?, separator?);
    compiler.reserve(text.len())?;
    Ok(match separator {
        "" => Value::list(text.chars().map(|letter| compiler.memos.letter(letter))),
        _ => Value::list(text.split(separator).map(Value::text)),
    })
}

fn int(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    match args[0].as_text() {
        Some(text) => text.trim().parse::<i64>().map(Value::from).map_err(|_| {
            Fault::undefined(format!("{} does not spell an integer", compiler.describe(&args[0])))
        }),
        None if compiler.is_number(&args[0]) => {
            compiler.operate(crate::syntax::ast::Operator::Plus, &args[0], &0_i64.into())
        }
        None => Err(compiler.mismatch("a text", &args[0])),
    }
}
