//! Binds every name before anything runs, so that a slip is found even in a branch not taken.

use std::sync::Arc;

use super::scope::{Declared, Scope, Scopes, Use, twice};
use super::{Binding, Function, Param, Program, Slot, SlotKind};
use crate::base::text::counted;
use crate::base::{Data, Diagnostic, Enumeration, Name, Span, Value};
use crate::compile::builtins::{self, BUILTINS};
use crate::syntax::ast::{
    Binder, Body, Def, Expression, ExpressionKind, Generator, Identifier, Pattern, Statement,
    StatementKind,
};

type Resolved = Result<(), Diagnostic>;

struct Resolver<'a, 'p> {
    program: &'p mut Program,
    scopes: Scopes<'a>,
    file: usize,
    /// The defs whose bodies are being read, outermost first.
    within: Vec<usize>,
    /// Inside a loop or a `def`.
    repeats: bool,
    /// The local slots read since this was last reset, and `None` for each call of a local `def`.
    locals_read: Vec<Option<usize>>,
}

/// Resolves each file, and returns the names that the puzzle's own file sees.
pub(super) fn files<'a>(
    program: &mut Program,
    files: &'a [Arc<[Statement]>],
) -> Result<Scope<'a>, Diagnostic> {
    let mut exports: Vec<Scope> = Vec::new();
    for (file, statements) in files.iter().enumerate() {
        let mut resolver = Resolver::new(program, file);
        for statement in statements.iter() {
            if let Some(&used) = resolver.program.uses.get(&statement.span) {
                resolver.import(&exports[used])?;
            }
        }
        statements.iter().try_for_each(|statement| resolver.declare_in_file(statement))?;
        statements.iter().try_for_each(|statement| resolver.statement(statement))?;
        let Scopes { mut used, file, .. } = resolver.scopes;
        used.extend(file);
        exports.push(used);
    }
    choose_settings(program, files)?;
    Ok(exports.pop().unwrap_or_default())
}

/// Resolves the expression of a `-D`.
pub(super) fn define(program: &mut Program, visible: &Scope, expression: &Expression) -> Resolved {
    let mut resolver = Resolver::new(program, 0);
    resolver.scopes = Scopes { file: visible.clone(), sees_ahead: true, ..Scopes::default() };
    resolver.expression(expression)
}

/// Gives each param its outermost `n = …` line.
fn choose_settings(program: &mut Program, files: &[Arc<[Statement]>]) -> Resolved {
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

impl<'a, 'p> Resolver<'a, 'p> {
    fn new(program: &'p mut Program, file: usize) -> Self {
        Self {
            program,
            scopes: Scopes::default(),
            file,
            within: Vec::new(),
            repeats: false,
            locals_read: Vec::new(),
        }
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.program.sources.locate(span))
    }

    fn import(&mut self, names: &Scope<'a>) -> Resolved {
        let mut names: Vec<(&&str, &Declared)> = names.iter().collect();
        names.sort_by_key(|(_, declared)| declared.span);
        for (name, declared) in names {
            match self.scopes.used.get(name) {
                Some(earlier) if earlier.span == declared.span || declared.may_be_hidden => {}
                Some(earlier) if !earlier.may_be_hidden => {
                    return Err(twice(self.program, name, declared.span, earlier));
                }
                _ => drop(self.scopes.used.insert(name, declared.clone())),
            }
        }
        Ok(())
    }

    fn declare(&mut self, name: &'a Identifier, binding: Binding, visible_from: u32) -> Resolved {
        let is_interface = matches!(binding, Binding::Slot(slot) if !matches!(self.program.slots[slot].kind, SlotKind::Let(_)));
        let may_be_hidden = !is_interface && self.program.files[self.file].is_bundled;
        self.program.bindings[name.number as usize] = binding.clone();
        self.scopes.declare(
            self.program,
            name,
            Declared { binding, span: name.span, visible_from, may_be_hidden },
        )
    }

    fn declare_slot(
        &mut self,
        name: &'a Identifier,
        kind: SlotKind,
        visible_from: u32,
    ) -> Resolved {
        self.program.slots.push(Slot { span: name.span, kind, readers: 0 });
        self.declare(name, Binding::Slot(self.program.slots.len() - 1), visible_from)
    }

    fn declare_locals(&mut self, pattern: &'a Pattern) -> Resolved {
        pattern.names().into_iter().try_for_each(|name| self.declare_slot(name, SlotKind::Local, 0))
    }

    fn declare_def(&mut self, def: &'a Arc<Def>) -> Resolved {
        self.program.defs.push(Function { def: def.clone(), slots: 0..0, is_recursive: false });
        self.declare(&def.name, Binding::Def(self.program.defs.len() - 1), 0)
    }

    /// Declares what a statement outside every block names. Defs and enums serve the whole file.
    fn declare_in_file(&mut self, statement: &'a Statement) -> Resolved {
        let after = statement.span.end;
        match &statement.kind {
            StatementKind::Param(declared) => {
                let (param, slot) = (self.program.params.len(), self.program.slots.len());
                self.program.params.push(Param {
                    declared: declared.clone(),
                    slot,
                    define: None,
                    setting: None,
                });
                self.declare_slot(&declared.name, SlotKind::Param(param), after)
            }
            StatementKind::Let(binding) => binding.0.names().into_iter().try_for_each(|name| {
                self.declare_slot(name, SlotKind::Let(binding.clone()), after)
            }),
            StatementKind::Var { unknowns, .. } => unknowns
                .iter()
                .try_for_each(|unknown| self.declare_slot(&unknown.name, SlotKind::Var, after)),
            StatementKind::Def(def) => self.declare_def(def),
            StatementKind::Enum(name, members) => {
                let enumeration =
                    Arc::new(Enumeration { id: name.number, name: name.text.to_string() });
                let mut values = Vec::new();
                for (member, index) in members.iter().zip(0..) {
                    let name = Name {
                        enumeration: enumeration.clone(),
                        index,
                        spelling: member.text.to_string(),
                    };
                    let value = Value::from(Data::Name(Arc::new(name)));
                    self.program.names.insert(member.text.clone(), value.clone());
                    self.declare(member, Binding::Constant(value.clone()), 0)?;
                    values.push(value);
                }
                self.declare(name, Binding::Constant(Value::list(values)), 0)
            }
            _ => Ok(()),
        }
    }

    /// Resolves something in a scope of its own, and in any that it opens.
    fn scoped(&mut self, resolve: impl FnOnce(&mut Self) -> Resolved) -> Resolved {
        let (blocks, repeats, sees_ahead) =
            (self.scopes.blocks.len(), self.repeats, self.scopes.sees_ahead);
        self.scopes.blocks.push(Scope::default());
        let resolved = stacker::maybe_grow(64 << 10, 2 << 20, || resolve(self));
        self.scopes.blocks.truncate(blocks);
        (self.repeats, self.scopes.sees_ahead) = (repeats, sees_ahead);
        resolved
    }

    fn block(&mut self, statements: &'a [Statement]) -> Resolved {
        self.scoped(|this| statements.iter().try_for_each(|statement| this.statement(statement)))
    }

    fn statement(&mut self, statement: &'a Statement) -> Resolved {
        let in_block = !self.scopes.blocks.is_empty();
        let misplaced = |word: &str| format!("`{word}` stands outside every block");
        match &statement.kind {
            StatementKind::Param(param) if in_block => Err(self.error(param.name.span, misplaced("param"))),
            StatementKind::Enum(name, _) if in_block => Err(self.error(name.span, misplaced("enum"))),
            StatementKind::UseBundled(_) | StatementKind::UseFile(..) if in_block => {
                Err(self.error(statement.span, misplaced("use")))
            }
            StatementKind::Var { is_helper: false, unknowns, .. } if self.repeats => Err(self
                .error(unknowns[0].name.span, "a `var` cannot be declared in a loop or a `def`")
                .help("declare an array outside it, or write `helper` for an unknown that is no part of the answer")),
            StatementKind::Param(param) => {
                let size = param.size.iter().flatten();
                size.chain(&param.values).chain(&param.default).try_for_each(|part| self.expression(part))
            }
            StatementKind::Setting(name, value) => {
                self.check_setting(name, statement.span, in_block)?;
                self.scoped(|this| {
                    this.scopes.sees_ahead = true;
                    this.expression(value)
                })
            }
            StatementKind::Let(binding) => {
                self.expression(&binding.1)?;
                if in_block { self.declare_locals(&binding.0) } else { Ok(()) }
            }
            StatementKind::Var { unknowns, domain, .. } => {
                if unknowns.len() > 1 && let Some(binder) = unknowns.iter().flat_map(|u| &u.dimensions).find_map(|d| d.binder.as_ref()) {
                    return Err(self
                        .error(binder.value.span(), "an array whose keys are named needs a statement of its own")
                        .help("declare the other unknowns on another line"));
                }
                self.scoped(|this| {
                    for dimension in unknowns.iter().flat_map(|unknown| &unknown.dimensions) {
                        this.expression(&dimension.keys)?;
                        dimension.binder.iter().try_for_each(|binder| this.binder(binder))?;
                        dimension.filter.iter().try_for_each(|filter| this.expression(filter))?;
                    }
                    this.expression(domain)
                })?;
                let mut locals = unknowns.iter().filter(|_| in_block);
                locals.try_for_each(|unknown| self.declare_slot(&unknown.name, SlotKind::Local, 0))
            }
            StatementKind::For(generators, body) => self.scoped(|this| {
                this.expression(&generators[0].source)?;
                this.generators(generators)?;
                this.repeats = true;
                this.block(body)
            }),
            StatementKind::If { condition, then, otherwise } => {
                self.expression(condition)?;
                self.block(then)?;
                self.block(otherwise)
            }
            StatementKind::Rule(label, body) => self.expression(label).and_then(|()| self.block(body)),
            StatementKind::Def(def) => {
                if in_block {
                    self.declare_def(def)?;
                }
                self.def_body(def)
            }
            StatementKind::Constraint(value) | StatementKind::Objective { value, .. } => self.expression(value),
            StatementKind::Show(value) => self.expression(value),
            StatementKind::Enum(..) | StatementKind::UseBundled(_) | StatementKind::UseFile(..) | StatementKind::Find(_) => Ok(()),
        }
    }

    fn check_setting(&self, name: &Identifier, span: Span, in_block: bool) -> Resolved {
        let text = &*name.text;
        let own = self
            .scopes
            .blocks
            .iter()
            .rev()
            .chain([&self.scopes.file])
            .find_map(|scope| scope.get(text));
        let Some(declared) = own.or(self.scopes.used.get(text)) else {
            return Err(self
                .error(name.span, format!("no used file has a param `{text}`"))
                .suggest(text, self.program.params.iter().map(Param::name))
                .help(format!("to name a value, write `let {text} = …`")));
        };
        let kind = if let Binding::Slot(slot) = declared.binding {
            Some(&self.program.slots[slot].kind)
        } else {
            None
        };
        let error = |message: String| self.error(span, message);
        Err(match kind {
            Some(SlotKind::Param(_)) if own.is_none() && !in_block => return Ok(()),
            Some(SlotKind::Param(_)) if own.is_none() => {
                error("a param is set outside every block".into())
            }
            Some(SlotKind::Param(_)) => {
                error(format!("`{text} = …` sets a param of a used file, not of this one"))
                    .help(format!("change its default, or run with `-D {text}=…`"))
            }
            Some(SlotKind::Var) => {
                error(format!("`=` does not compare, and `{text}` is an unknown"))
                    .help(format!("to say that it is equal to something, write `{text} == …`"))
            }
            _ => error(format!("`{text}` has its value already: nothing is ever reassigned"))
                .help("to compare, write `==`; to name a new value, write `let` and a new name"),
        })
    }

    fn def_body(&mut self, def: &'a Def) -> Resolved {
        let Binding::Def(function) = *self.program.binding(&def.name) else { return Ok(()) };
        let first_slot = self.program.slots.len();
        self.within.push(function);
        self.scoped(|this| {
            (this.repeats, this.scopes.sees_ahead) = (true, true);
            def.parameters.iter().try_for_each(|parameter| this.declare_locals(parameter))?;
            match &def.body {
                Body::Expression(value) => this.expression(value),
                Body::Block(statements) => this.block(statements),
            }
        })?;
        self.within.pop();
        self.program.defs[function].slots = first_slot..self.program.slots.len();
        Ok(())
    }

    fn binder(&mut self, binder: &'a Binder) -> Resolved {
        std::iter::once(&binder.value)
            .chain(&binder.key)
            .try_for_each(|pattern| self.declare_locals(pattern))
    }

    /// Resolves all of the loops but the first one's source.
    fn generators(&mut self, generators: &'a [Generator]) -> Resolved {
        for (index, generator) in generators.iter().enumerate() {
            if index > 0 {
                self.expression(&generator.source)?;
            }
            self.binder(&generator.binder)?;
            generator
                .stops
                .iter()
                .chain(&generator.filters)
                .try_for_each(|test| self.expression(test))?;
        }
        Ok(())
    }

    fn each(&mut self, all: impl IntoIterator<Item = &'a Expression>) -> Resolved {
        stacker::maybe_grow(64 << 10, 2 << 20, || {
            all.into_iter().try_for_each(|part| self.expression(part))
        })
    }

    fn expression(&mut self, expression: &'a Expression) -> Resolved {
        use ExpressionKind::*;
        match &expression.kind {
            Literal(_) | Drawing(_) => Ok(()),
            Name(name) => {
                let binding = self.scopes.find(self.program, name, Use::Value)?;
                if let Binding::Slot(slot) = binding {
                    self.program.slots[slot].readers += 1;
                    if matches!(self.program.slots[slot].kind, SlotKind::Local) {
                        self.locals_read.push(Some(slot));
                    }
                }
                self.program.bindings[name.number as usize] = binding;
                Ok(())
            }
            Call(name, arguments) => self
                .call(name, arguments.len(), expression.span)
                .and_then(|()| self.each(arguments)),
            Interpolation(all) | Tuple(all) | List(all) | And(all) | Or(all) => self.each(all),
            Array(entries) => self.each(entries.iter().flat_map(|(key, item)| [key, item])),
            Index(first, rest) => self.each(std::iter::once(&**first).chain(rest)),
            Negation(operand) | Not(operand) => self.each([&**operand]),
            Operations(first, rest) => {
                self.each(std::iter::once(&**first).chain(rest.iter().map(|(_, e)| e)))
            }
            Comparisons(first, rest) => {
                self.each(std::iter::once(&**first).chain(rest.iter().map(|(_, e)| e)))
            }
            Implies(both) | Equivalent(both) => self.each(&**both),
            If(parts) => self.each(&**parts),
            Comprehension(comprehension) => self.scoped(|this| {
                this.expression(&comprehension.generators[0].source)?;
                let (first_slot, before) = (this.program.slots.len(), this.locals_read.len());
                this.generators(&comprehension.generators)?;
                this.each(comprehension.key.iter().chain([&comprehension.item]))?;
                let outer = this.locals_read[before..].iter().filter(|&&s| s < Some(first_slot));
                if let Some(slots) = outer.copied().collect() {
                    this.program.outer_reads.insert(comprehension.item.span, slots);
                }
                Ok(())
            }),
        }
    }

    fn call(&mut self, name: &Identifier, given: usize, span: Span) -> Resolved {
        let binding = self.scopes.find(self.program, name, Use::Call)?;
        let (takes, signature) = match binding {
            Binding::Def(function) => {
                if self.scopes.blocks.iter().any(|block| block.contains_key(&*name.text)) {
                    self.locals_read.push(None);
                }
                let callee = &mut self.program.defs[function];
                callee.is_recursive |= self.within.contains(&function);
                (callee.def.parameters.len()..=callee.def.parameters.len(), None)
            }
            Binding::Builtin(builtin) => {
                (builtins::arity(BUILTINS[builtin].signature), Some(BUILTINS[builtin].signature))
            }
            Binding::Word(word) => (
                builtins::arity(self.program.words[word].signature),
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
