//! Runs statements.

use super::compiler::{Compiler, deeper};
use super::fault::{Fault, Outcome};
use super::program::Binding;
use crate::base::{Diagnostic, Span};
use crate::model::{Expr, Goal, Objective, Origin, Role, Sense, Step};
use crate::syntax::ast::{Expression, Identifier, Statement, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn run_file(&mut self, file: usize) -> Outcome<()> {
        if std::mem::replace(&mut self.files_run[file], true) {
            return Ok(());
        }
        for statement in self.program.files[file].statements.iter() {
            // These two may have been needed further up, and have their values already.
            let declared = match &statement.kind {
                StatementKind::Param(param) => vec![&param.name],
                StatementKind::Let(binding) => binding.0.names(),
                _ => Vec::new(),
            };
            let ran = match declared.first().map(|name| self.program.binding(name)) {
                Some(&Binding::Slot(slot)) => self.force(slot).map(drop),
                _ => self.run(statement, Expr::TRUE),
            };
            ran.and_then(|()| self.check_limits())
                .map_err(|fault| self.place(fault, statement.span))?;
        }
        Ok(())
    }

    /// Runs statements whose rules must hold wherever `guard` does.
    pub(super) fn run_block(&mut self, statements: &'a [Statement], guard: Expr) -> Outcome<()> {
        deeper(|| {
            statements.iter().try_for_each(|statement| {
                self.run(statement, guard).map_err(|fault| self.place(fault, statement.span))
            })
        })
    }

    fn run(&mut self, statement: &'a Statement, guard: Expr) -> Outcome<()> {
        match &statement.kind {
            StatementKind::Constraint(condition) => self.require(condition, guard),
            StatementKind::Let(binding) => {
                self.evaluate(&binding.1).and_then(|value| self.bind(&binding.0, value))
            }
            StatementKind::Var { is_helper, unknowns, domain } => {
                let role = if *is_helper { Role::Helper } else { Role::Answer };
                self.declare(role, unknowns, domain, guard)
            }
            StatementKind::For(generators, body) => {
                self.require_each(generators, guard, &mut |this, guard| this.run_block(body, guard))
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.test(condition)?;
                self.under(guard, condition, |this, guard| this.run_block(then, guard))?;
                if otherwise.is_empty() {
                    return Ok(());
                }
                let opposite = self.model.exprs.not(condition);
                self.under(guard, opposite, |this, guard| this.run_block(otherwise, guard))
            }
            StatementKind::Rule(label, body) => {
                let label = self.evaluate(label)?;
                self.within(Step::Label(label), |this| this.run_block(body, guard))
            }
            StatementKind::UseBundled(_) | StatementKind::UseFile(..) => {
                self.run_file(self.program.uses[&statement.span])
            }
            StatementKind::Find(goal) => {
                self.unconditional("find", guard).and_then(|()| self.find(goal))
            }
            StatementKind::Objective { maximize, value } => {
                self.unconditional("an objective", guard)?;
                self.objective(
                    if *maximize { Sense::Maximize } else { Sense::Minimize },
                    value,
                    statement.span,
                )
            }
            StatementKind::Show(value) => {
                self.unconditional("`show`", Expr::TRUE).and_then(|()| self.keep_show(value, guard))
            }
            StatementKind::Param(_)
            | StatementKind::Setting(..)
            | StatementKind::Enum(..)
            | StatementKind::Def(_) => Ok(()),
        }
    }

    pub(super) fn unconditional(&self, what: &str, guard: Expr) -> Outcome<()> {
        if guard == Expr::TRUE && self.collected.is_none() {
            return Ok(());
        }
        Err(format!("{what} cannot stand where it would depend on unknowns").into())
    }

    fn find(&mut self, word: &Identifier) -> Outcome<()> {
        let Some(goal) = Goal::named(&word.text) else {
            let error = Diagnostic::error(format!("`{}` is not a goal", word.text))
                .suggest(&word.text, Goal::ALL.map(Goal::name))
                .note("the goals are `find one`, `find unique`, `find all` and `find count`");
            return Err(self.in_context(error, word.span).into());
        };
        let is_here = |file: &&super::program::File| {
            file.statements.first().is_some_and(|first| first.span.file == word.span.file)
        };
        let depth = self.program.files.iter().find(is_here).map_or(0, |file| file.depth);
        match self.goal_source {
            Some((_, first)) if first.file == word.span.file && first != word.span => {
                Err(Diagnostic::error("a file has one `find`")
                    .related(self.program.sources.locate(first), "here is the other")
                    .into())
            }
            Some((outer, _)) if outer < depth => Ok(()),
            _ => {
                (self.model.goal, self.goal_source) = (goal, Some((depth, word.span)));
                Ok(())
            }
        }
    }

    fn objective(&mut self, sense: Sense, value: &'a Expression, span: Span) -> Outcome<()> {
        if let Some(first) = &self.model.objective {
            let first = self.program.sources.locate(first.origin.span);
            return Err(Fault::from(
                Diagnostic::error("a puzzle has at most one objective")
                    .related(first, "here is the other")
                    .help("weigh the two in one sum, such as `1000 * a + b`"),
            ));
        }
        let number = self
            .evaluate(value)
            .and_then(|number| self.number(&number))
            .map_err(|fault| self.place(fault, value.span))?;
        if number.defined != Expr::TRUE {
            self.post(number.defined, Expr::TRUE, span, None)?;
        }
        let origin = Origin { span, context: self.context(), clue: None };
        self.model.objective = Some(Objective { sense, value: number.value, origin });
        Ok(())
    }
}
