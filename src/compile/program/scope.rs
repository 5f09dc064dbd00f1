//! Which names are visible, and what is said when one is not.
//!
//! A name is sought in the blocks around it, then in its file, then among the built-ins, and last
//! in the used files. So a file's own name hides a built-in from that file alone.

use rustc_hash::FxHashMap;

use super::{Binding, Program, SlotKind};
use crate::base::{Diagnostic, Span};
use crate::compile::builtins::{BUILTINS, CONSTANTS};
use crate::compile::signature::name_in;
use crate::syntax::ast::Identifier;
use crate::syntax::{advice_for_function, advice_for_value};

#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub binding: Binding,
    pub span: Span,
    /// The offset in its file from which plain statements may read it.
    pub visible_from: u32,
    /// A bundled rule set's `let`s and `def`s give way to a user's names.
    pub may_be_hidden: bool,
}

pub(super) type Scope<'a> = FxHashMap<&'a str, Declared>;

#[derive(Default)]
pub(super) struct Scopes<'a> {
    pub used: Scope<'a>,
    pub file: Scope<'a>,
    pub blocks: Vec<Scope<'a>>,
    /// Inside a `def` or a setting, which run later and so see the whole file.
    pub sees_ahead: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Value,
    Call,
}

impl<'a> Scopes<'a> {
    pub(super) fn declare(
        &mut self,
        program: &Program,
        name: &'a Identifier,
        declared: Declared,
    ) -> Result<(), Diagnostic> {
        if &*name.text == "_" {
            return Ok(());
        }
        let earlier = match self.blocks.last_mut() {
            Some(block) => block.insert(&name.text, declared),
            None => self
                .file
                .insert(&name.text, declared)
                .or_else(|| self.used.get(&*name.text).filter(|used| !used.may_be_hidden).cloned()),
        };
        earlier.map_or(Ok(()), |earlier| Err(twice(program, &name.text, name.span, &earlier)))
    }

    pub(super) fn find(
        &self,
        program: &Program,
        name: &Identifier,
        wanted: Use,
    ) -> Result<Binding, Diagnostic> {
        let text = &*name.text;
        let in_file = self.file.get(text);
        let is_ahead =
            |declared: &&Declared| !self.sees_ahead && name.span.start < declared.visible_from;
        let own = self
            .blocks
            .iter()
            .rev()
            .filter_map(|block| block.get(text))
            .chain(in_file.filter(|d| !is_ahead(d)));
        let mut candidates = own
            .map(|declared| declared.binding.clone())
            .chain(std::iter::once_with(|| built_in(program, text)).flatten())
            .chain(self.used.get(text).map(|declared| declared.binding.clone()))
            .peekable();
        let nearest = candidates.peek().cloned();
        if let Some(binding) =
            candidates.find(|binding| is_function(binding) == (wanted == Use::Call))
        {
            return Ok(binding);
        }

        let error =
            |message: String| Diagnostic::error(message).at(program.sources.locate(name.span));
        Err(match (in_file.filter(is_ahead), nearest, wanted) {
            (Some(later), _, Use::Value) => {
                error(format!("`{text}` is used before it is declared"))
                    .related(program.sources.locate(later.span), "it is declared here")
            }
            (_, Some(Binding::Builtin(_)), Use::Value)
                if let Some(advice) = advice_for_value(text) =>
            {
                error(format!("`{text}` is a function, not a value")).help(advice)
            }
            (_, Some(_), Use::Value) => error(format!("`{text}` is a function, not a value"))
                .help(format!("call it with round brackets: `{text}(…)`")),
            (_, Some(_), Use::Call) => error(format!("`{text}` is not a function")).help(format!(
                "to look something up in it, write `{text}[…]`; to multiply, `{text} * (…)`"
            )),
            (_, None, Use::Value) => {
                let error = error(format!("unknown name `{text}`"));
                let own = self.own_names_where(|it| !is_function(it));
                let names = own.chain(CONSTANTS.iter().map(|it| it.name));
                let declare = format!(
                    "declare it first: an unknown is `var {text} in 1..9`, and a name for a value `let {text} = …`"
                );
                error.suggest(text, names).or_help(advice_for_value(text).unwrap_or(&declare))
            }
            (_, None, Use::Call) => {
                let error = error(format!("unknown function `{text}`"));
                let signatures = BUILTINS.iter().map(|it| it.signature);
                let signatures = signatures.chain(program.words.iter().map(|it| it.signature));
                let own = self.own_names_where(is_function);
                let define = format!(
                    "`solve doc` lists the built-ins; one of your own is `def {text}(x) = …`"
                );
                match advice_for_function(text) {
                    Some(advice) => error.help(advice),
                    None => error.suggest(text, own.chain(signatures.map(name_in))).or_help(define),
                }
            }
        })
    }

    fn own_names_where(&self, fits: fn(&Binding) -> bool) -> impl Iterator<Item = &str> {
        let all = self.blocks.iter().chain([&self.file, &self.used]).flatten();
        all.filter(move |(_, declared)| fits(&declared.binding)).map(|(name, _)| &**name)
    }
}

fn is_function(binding: &Binding) -> bool {
    matches!(binding, Binding::Def(_) | Binding::Builtin(_) | Binding::Word(_))
}

fn built_in(program: &Program, name: &str) -> Option<Binding> {
    let is_named =
        |signature: &str| signature.strip_prefix(name).is_some_and(|rest| rest.starts_with('('));
    let word = program.words.iter().rposition(|word| is_named(word.signature)).map(Binding::Word);
    word.or_else(|| {
        BUILTINS.iter().position(|builtin| is_named(builtin.signature)).map(Binding::Builtin)
    })
    .or_else(|| {
        CONSTANTS
            .iter()
            .find(|constant| constant.name == name)
            .map(|c| Binding::Constant((c.value)()))
    })
}

pub(super) fn twice(program: &Program, name: &str, span: Span, earlier: &Declared) -> Diagnostic {
    let error = Diagnostic::error(format!("`{name}` is declared twice"))
        .at(program.sources.locate(span))
        .related(program.sources.locate(earlier.span), "it is first declared here");
    match earlier.binding {
        Binding::Slot(slot)
            if earlier.span.file != span.file
                && matches!(program.slots[slot].kind, SlotKind::Param(_)) =>
        {
            error.help(format!("to set that param, write `{name} = …`"))
        }
        _ => error,
    }
}
