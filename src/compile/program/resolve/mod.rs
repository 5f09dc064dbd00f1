//! Binds every name before anything runs, so that a slip is found even in a branch not taken.

mod expression;

use std::sync::Arc;

use super::scope::{Declared, Scope, Scopes, twice};
use super::{Binding, Function, Param, Program, Reliance, Slot, SlotKind, settings};
use crate::base::{Data, Diagnostic, Enumeration, Name, Span, Value};
use crate::syntax::ast::{
    self, Body, Def, Expression, ExpressionKind, Identifier, ParamKind, Pattern, Statement,
    StatementKind, Unknown,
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
    /// The most that anything read within the innermost `relying` relies on.
    reliance: Reliance,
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
    settings::choose(program, files)?;
    Ok(exports.pop().unwrap_or_default())
}

/// Resolves the expression of a `-D`.
pub(super) fn define(program: &mut Program, visible: &Scope, expression: &Expression) -> Resolved {
    let mut resolver = Resolver::new(program, 0);
    resolver.scopes = Scopes { file: visible.clone(), sees_ahead: true, ..Scopes::default() };
    resolver.expression(expression)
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
            reliance: Reliance::Text,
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
        self.program.slots.push(Slot {
            span: name.span,
            kind,
            readers: 0,
            reliance: Reliance::Data,
        });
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
                self.set_reliance([&param.name], param_reliance(param));
                let size = param.size.iter().flatten();
                size.chain(&param.values).chain(&param.default).try_for_each(|part| self.expression(part))
            }
            StatementKind::Setting(name, value) => {
                settings::check(self.program, &self.scopes, name, statement.span)?;
                self.scoped(|this| {
                    this.scopes.sees_ahead = true;
                    this.expression(value)
                })
            }
            StatementKind::Let(binding) => {
                let reliance = self.relying(|this| this.expression(&binding.1))?;
                if in_block {
                    self.declare_locals(&binding.0)?;
                }
                self.set_reliance(binding.0.names(), reliance);
                Ok(())
            }
            StatementKind::Var { unknowns, domain, .. } => {
                self.unknowns(unknowns, domain)
            }
            StatementKind::For(generators, body) => self.scoped(|this| {
                let first = this.relying(|this| this.expression(&generators[0].source))?;
                this.generators(generators, first)?;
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

    fn unknowns(&mut self, unknowns: &'a [Unknown], domain: &'a Expression) -> Resolved {
        let dimensions = || unknowns.iter().flat_map(|unknown| &unknown.dimensions);
        if let Some(binder) =
            dimensions().find_map(|it| it.binder.as_ref()).filter(|_| unknowns.len() > 1)
        {
            let message = "an array whose keys are named needs a statement of its own";
            let error = self.error(binder.value.span(), message);
            return Err(error.help("declare the other unknowns on another line"));
        }
        let reliance = self.relying(|this| {
            this.scoped(|this| {
                for dimension in dimensions() {
                    let keys = this.relying(|this| this.expression(&dimension.keys))?;
                    dimension.binder.iter().try_for_each(|binder| this.binder(binder, keys))?;
                    dimension.filter.iter().try_for_each(|filter| this.expression(filter))?;
                }
                this.expression(domain)
            })
        })?;
        let names = || unknowns.iter().map(|unknown| &unknown.name);
        if !self.scopes.blocks.is_empty() {
            names().try_for_each(|name| self.declare_slot(name, SlotKind::Local, 0))?;
        }
        self.set_reliance(names(), reliance);
        Ok(())
    }

    /// Resolves something, and gives what it relies on.
    fn relying(
        &mut self,
        resolve: impl FnOnce(&mut Self) -> Resolved,
    ) -> Result<Reliance, Diagnostic> {
        let outer = std::mem::replace(&mut self.reliance, Reliance::Text);
        resolve(self)?;
        let own = self.reliance;
        self.reliance = own.max(outer);
        Ok(own)
    }

    fn set_reliance(
        &mut self,
        names: impl IntoIterator<Item = &'a Identifier>,
        reliance: Reliance,
    ) {
        for name in names {
            if let Binding::Slot(slot) = *self.program.binding(name) {
                self.program.slots[slot].reliance = reliance;
            }
        }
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
}

fn param_reliance(param: &ast::Param) -> Reliance {
    match (param.kind, param.default.as_ref().map(|default| &default.kind)) {
        (Some(ParamKind::Int), _) => Reliance::Size,
        (None, Some(ExpressionKind::Literal(value))) if matches!(value.data(), Data::Int(_)) => {
            Reliance::Size
        }
        _ => Reliance::Data,
    }
}
