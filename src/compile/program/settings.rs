//! Lines such as `n = 12`, which set a param of a used file.

use std::sync::Arc;

use super::scope::Scopes;
use super::{Binding, Param, Program, SlotKind};
use crate::base::{Diagnostic, Span};
use crate::syntax::ast::{Identifier, Statement, StatementKind};

/// Gives each param its outermost `n = …` line.
pub(super) fn choose(program: &mut Program, files: &[Arc<[Statement]>]) -> Result<(), Diagnostic> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(|&file| program.files[file].depth);
    let mut chosen: Vec<Option<(usize, Span)>> = vec![None; program.params.len()];
    for file in order {
        for statement in files[file].iter() {
            let StatementKind::Setting(name, value) = &statement.kind else { continue };
            let (param, depth) = (program.param_named(&name.text)?, program.files[file].depth);
            match chosen[param] {
                None => {
                    (chosen[param], program.params[param].setting) =
                        (Some((depth, name.span)), Some(value.clone()))
                }
                Some((outer, _)) if outer < depth => {}
                Some((_, first)) => {
                    return Err(Diagnostic::error(format!("`{}` is set twice", name.text))
                        .at(program.sources.locate(name.span))
                        .related(program.sources.locate(first), "it is first set here"));
                }
            }
        }
    }
    Ok(())
}

/// Checks that a setting names a param that it may set.
pub(super) fn check(
    program: &Program,
    scopes: &Scopes,
    name: &Identifier,
    span: Span,
) -> Result<(), Diagnostic> {
    let in_block = !scopes.blocks.is_empty();
    let text = &*name.text;
    let own = scopes.blocks.iter().rev().chain([&scopes.file]).find_map(|scope| scope.get(text));
    let Some(declared) = own.or(scopes.used.get(text)) else {
        return Err(Diagnostic::error(format!("no used file has a param `{text}`"))
            .at(program.sources.locate(name.span))
            .suggest(text, program.params.iter().map(Param::name))
            .help(format!("to name a value, write `let {text} = …`")));
    };
    let kind = if let Binding::Slot(slot) = declared.binding {
        Some(&program.slots[slot].kind)
    } else {
        None
    };
    let error = |message: String| Diagnostic::error(message).at(program.sources.locate(span));
    Err(match kind {
        Some(SlotKind::Param(_)) if own.is_none() && !in_block => return Ok(()),
        Some(SlotKind::Param(_)) if own.is_none() => {
            error("a param is set outside every block".into())
        }
        Some(SlotKind::Param(_)) => {
            error(format!("`{text} = …` sets a param of a used file, not of this one"))
                .help(format!("change its default, or run with `-D {text}=…`"))
        }
        Some(SlotKind::Var) => error(format!("`=` does not compare, and `{text}` is an unknown"))
            .help(format!("to say that it is equal to something, write `{text} == …`")),
        _ => error(format!("`{text}` has its value already: nothing is ever reassigned"))
            .help("to compare, write `==`; to name a new value, write `let` and a new name"),
    })
}
