//! Binds the names in expressions and in the headers of loops.

use super::{Resolved, Resolver};
use crate::base::Span;
use crate::base::text::counted;
use crate::compile::builtins::BUILTINS;
use crate::compile::program::scope::Use;
use crate::compile::program::{Binding, Reliance, SlotKind};
use crate::compile::signature::arity;
use crate::syntax::ast::{
    Binder, Comparator, Expression, ExpressionKind, Generator, Identifier, Operator,
};

impl<'a> Resolver<'a, '_> {
    pub(super) fn binder(&mut self, binder: &'a Binder, source: Reliance) -> Resolved {
        for pattern in std::iter::once(&binder.value).chain(&binder.key) {
            self.declare_locals(pattern)?;
            self.set_reliance(pattern.names(), source);
        }
        Ok(())
    }

    /// Resolves all of the loops but the first one's source, which relies on `first`.
    pub(super) fn generators(&mut self, generators: &'a [Generator], first: Reliance) -> Resolved {
        let mut end = generators[0].source.span;
        let rest = self.relying(|this| {
            for (index, generator) in generators.iter().enumerate() {
                let source = match index {
                    0 => first,
                    _ => this.relying(|this| this.expression(&generator.source))?,
                };
                this.binder(&generator.binder, source)?;
                let tests = generator.stops.iter().chain(&generator.filters);
                end = tests.clone().map(|test| test.span).fold(generator.source.span, Span::max);
                this.each(tests)?;
            }
            Ok(())
        })?;
        if !self.program.files[self.file].is_bundled {
            let header = generators[0].binder.value.span().to(end);
            self.program.loops.insert(generators[0].source.span, (header, first.max(rest)));
        }
        Ok(())
    }

    fn range(&mut self, span: Span, start: &'a Expression, end: &'a Expression) -> Resolved {
        let start = self.relying(|this| this.each([start]))?;
        let end = self.relying(|this| this.each([end]))?;
        if (start > end || end == Reliance::Text) && !self.program.files[self.file].is_bundled {
            self.program.watched_ranges.insert(span);
        }
        Ok(())
    }

    fn each(&mut self, all: impl IntoIterator<Item = &'a Expression>) -> Resolved {
        stacker::maybe_grow(64 << 10, 2 << 20, || {
            all.into_iter().try_for_each(|part| self.expression(part))
        })
    }

    pub(super) fn expression(&mut self, expression: &'a Expression) -> Resolved {
        use ExpressionKind::*;
        match &expression.kind {
            Drawing(_) | List(_) | Array(_) if expression.parts().is_empty() => {
                self.reliance = Reliance::Data;
                Ok(())
            }
            Name(name) => {
                let binding = self.scopes.find(self.program, name, Use::Value)?;
                if let Binding::Slot(slot) = binding {
                    self.program.slots[slot].readers += 1;
                    self.reliance = self.reliance.max(self.program.slots[slot].reliance);
                    if matches!(self.program.slots[slot].kind, SlotKind::Local) {
                        self.locals_read.push(Some(slot));
                    }
                }
                self.program.bindings[name.number as usize] = binding;
                Ok(())
            }
            Call(name, arguments) => {
                self.call(name, arguments, expression.span).and_then(|()| self.each(arguments))
            }
            Operations(start, end) if matches!(end[0].0, Operator::Through | Operator::UpTo) => {
                self.range(expression.span, start, &end[0].1)
            }
            Comprehension(comprehension) => self.scoped(|this| {
                let first =
                    this.relying(|this| this.expression(&comprehension.generators[0].source))?;
                let (first_slot, before) = (this.program.slots.len(), this.locals_read.len());
                this.generators(&comprehension.generators, first)?;
                this.each(comprehension.key.iter().chain([&comprehension.item]))?;
                let outer = this.locals_read[before..].iter().filter(|&&s| s < Some(first_slot));
                if let Some(slots) = outer.copied().collect() {
                    this.program.outer_reads.insert(comprehension.item.span, slots);
                }
                Ok(())
            }),
            _ => self.each(expression.parts()),
        }
    }

    fn call(&mut self, name: &Identifier, arguments: &[Expression], span: Span) -> Resolved {
        let given = arguments.len();
        let binding = self.scopes.find(self.program, name, Use::Call)?;
        let (takes, signature) = match binding {
            Binding::Def(function) => {
                if self.scopes.blocks.iter().any(|block| block.contains_key(&*name.text)) {
                    self.locals_read.push(None);
                }
                self.reliance = Reliance::Data;
                let callee = &mut self.program.defs[function];
                callee.is_recursive |= self.within.contains(&function);
                (callee.def.parameters.len()..=callee.def.parameters.len(), None)
            }
            Binding::Builtin(builtin) => {
                (arity(BUILTINS[builtin].signature), Some(BUILTINS[builtin].signature))
            }
            Binding::Word(word) => (
                arity(self.program.words[word].signature),
                Some(self.program.words[word].signature),
            ),
            _ => return Ok(()),
        };
        if !takes.contains(&given) {
            let wanted = match (*takes.start(), *takes.end()) {
                (least, most) if least == most => counted(least, "argument"),
                (least, usize::MAX) => format!("at least {}", counted(least, "argument")),
                (least, most) => format!("{least} to {most} arguments"),
            };
            let error =
                self.error(span, format!("`{}` takes {wanted}, but is given {given}", name.text));
            return Err(match (signature, binding) {
                (Some(_), _) if arguments.iter().any(looks_like_loop) => error.help(format!(
                    "a loop follows its item, after `for`: `{}(x[i] for i in 0..<n)`",
                    name.text
                )),
                (Some(signature), _) if signature.ends_with("(xs)") && given > 1 => {
                    error.help(format!("put the items in a list: `{}([a, b, …])`", name.text))
                }
                (Some(signature), _) => error.help(format!("it is called as `{signature}`")),
                (None, Binding::Def(function)) => error.related(
                    self.program.sources.locate(self.program.defs[function].def.name.span),
                    "it is defined here",
                ),
                _ => error,
            });
        }
        self.program.bindings[name.number as usize] = binding;
        Ok(())
    }
}

/// Whether it has the form `i in xs`.
fn looks_like_loop(argument: &Expression) -> bool {
    matches!(&argument.kind, ExpressionKind::Comparisons(first, rest)
        if matches!(first.kind, ExpressionKind::Name(_)) && rest[0].0 == Comparator::In)
}
