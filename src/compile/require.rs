//! Turns a line that must hold into rules, as finely as the line allows.

use super::builtins::BUILTINS;
use super::compiler::{Compiler, Reach, deeper};
use super::fault::{Fault, Outcome};
use super::program::{Binding, SlotKind};
use super::signature::name_in;
use super::term::Term;
use crate::base::{Keys, Span, Value};
use crate::model::{Clue, ClueSlot, Expr, Node, Origin, Rule, Step, Var};
use crate::syntax::ast::{Body, Comparator, Expression, ExpressionKind, Generator, Identifier};

impl<'a> Compiler<'a> {
    /// Asks that `expression` holds wherever `guard` does.
    pub(super) fn require(&mut self, expression: &'a Expression, guard: Expr) -> Outcome<()> {
        deeper(|| self.require_parts(expression, guard))
            .map_err(|fault| self.place(fault, expression.span))
    }

    fn require_parts(&mut self, expression: &'a Expression, guard: Expr) -> Outcome<()> {
        match &expression.kind {
            ExpressionKind::And(all) => {
                for part in all {
                    let before =
                        (self.model.rules.len(), self.collected.as_ref().map_or(0, Vec::len));
                    self.require(part, guard)?;
                    // A constant that fails guards what follows it.
                    if self.last_failed_since(before, guard) {
                        break;
                    }
                }
                Ok(())
            }
            ExpressionKind::Implies(both) => {
                let premise = self.test(&both[0])?;
                self.under(guard, premise, |this, guard| this.require(&both[1], guard))
            }
            ExpressionKind::Or(all) => {
                let mut guard = guard;
                for part in &all[..all.len() - 1] {
                    let fails = self.test(part).map(|holds| self.model.exprs.not(holds))?;
                    guard = self.model.exprs.all([guard, fails]);
                    if guard == Expr::FALSE {
                        return self.post(Expr::TRUE, Expr::TRUE, expression.span, None);
                    }
                }
                match guard {
                    Expr::TRUE => self.require(&all[all.len() - 1], guard),
                    _ => self
                        .test(&all[all.len() - 1])
                        .and_then(|last| self.post(last, guard, expression.span, None)),
                }
            }
            ExpressionKind::If(parts) => {
                let condition = self.test(&parts[0])?;
                self.under(guard, condition, |this, guard| this.require(&parts[1], guard))?;
                let opposite = self.model.exprs.not(condition);
                self.under(guard, opposite, |this, guard| this.require(&parts[2], guard))
            }
            ExpressionKind::Call(name, arguments) => {
                self.require_call(name, arguments, expression, guard)
            }
            _ => self.require_whole(expression, guard),
        }
    }

    /// Whether the last line posted since `before` is one that fails wherever `guard` holds.
    fn last_failed_since(&mut self, before: (usize, usize), guard: Expr) -> bool {
        let failure = self.model.exprs.not(guard);
        match &self.collected {
            Some(lines) => lines[before.1..].last() == Some(&failure),
            None => {
                self.model.rules[before.0..].last().is_some_and(|rule| rule.condition == failure)
            }
        }
    }

    /// Runs `work` under a guard and one more condition, unless they cannot both hold.
    pub(super) fn under(
        &mut self,
        guard: Expr,
        condition: Expr,
        work: impl FnOnce(&mut Self, Expr) -> Outcome<()>,
    ) -> Outcome<()> {
        match self.model.exprs.all([guard, condition]) {
            Expr::FALSE => Ok(()),
            guard => work(self, guard),
        }
    }

    fn require_whole(&mut self, expression: &'a Expression, guard: Expr) -> Outcome<()> {
        let value = self.evaluate(expression)?;
        self.met_unknown |= value.has_unknowns();
        let condition = self.condition(&value).map_err(|fault| match self.is_number(&value) {
            true => Fault::with_help(
                format!("a line must be true or false, but this is {}", self.describe(&value)),
                if self.collected.is_some() {
                    "compare it with something; a `def` that gives a number is written `def f(x) = …`"
                } else {
                    "compare it with something, as in `… == 10`; to print it, write `show …`"
                },
            ),
            false => fault,
        })?;
        self.post(condition, guard, expression.span, None)
    }

    fn require_call(
        &mut self,
        name: &Identifier,
        arguments: &'a [Expression],
        call: &'a Expression,
        guard: Expr,
    ) -> Outcome<()> {
        match *self.program.binding(name) {
            Binding::Def(function) => {
                let function = &self.program.defs[function];
                if function.is_recursive && matches!(function.def.body, Body::Expression(_)) {
                    return self.require_whole(call, guard);
                }
                let values = self.evaluate_all(arguments)?;
                self.enter(function, values, call.span, guard == Expr::TRUE, |this| match &function
                    .def
                    .body
                {
                    Body::Expression(value) => this.require(value, guard),
                    Body::Block(statements) => this.run_block(statements, guard),
                })
            }
            Binding::Builtin(builtin) => {
                match (name_in(BUILTINS[builtin].signature), &arguments[0].kind) {
                    ("given", _) => self.require_given(arguments, call.span, guard),
                    ("all", ExpressionKind::Comprehension(each)) if each.key.is_none() => self
                        .require_each(&each.generators, guard, &mut |this, guard| {
                            this.require(&each.item, guard)
                        }),
                    _ => self.require_whole(call, guard),
                }
            }
            _ => self.require_whole(call, guard),
        }
    }

    /// Runs a loop whose rounds post rules, and asks that its sources are defined.
    pub(super) fn require_each(
        &mut self,
        generators: &'a [Generator],
        guard: Expr,
        round: &mut super::loops::Round<'_, 'a>,
    ) -> Outcome<()> {
        let mut defined = Vec::new();
        let (rejections, mut has_run) = (self.rejections, false);
        self.each(generators, guard, &mut defined, &mut |this, guard| {
            has_run = true;
            round(this, guard)
        })?;
        let furthest = self.loops.entry(generators[0].source.span).or_default();
        *furthest = (*furthest).max(match has_run {
            true => Reach::Body,
            false if self.rejections > rejections => Reach::Filter,
            false => Reach::Nowhere,
        });
        match self.model.exprs.all(defined) {
            Expr::TRUE => Ok(()),
            defined => self.post(defined, Expr::TRUE, generators[0].source.span, None),
        }
    }

    /// Posts a rule for each clue, so that tools can tell them apart.
    fn require_given(
        &mut self,
        arguments: &'a [Expression],
        span: Span,
        guard: Expr,
    ) -> Outcome<()> {
        let (unknowns, clues) = (self.evaluate(&arguments[0])?, self.evaluate(&arguments[1])?);
        self.met_unknown |= unknowns.has_unknowns();
        if guard == Expr::TRUE && self.leave_slot(&unknowns, &arguments[1], &clues, span) {
            return Ok(());
        }
        for (condition, clue) in self.clue_conditions(&unknowns, &clues)? {
            self.post(condition, guard, span, Some(Box::new(clue)))?;
        }
        Ok(())
    }

    pub(super) fn clue_conditions(
        &mut self,
        unknowns: &Value,
        clues: &Value,
    ) -> Outcome<Vec<(Expr, Clue)>> {
        let clues = self.array(clues)?;
        self.spend(clues.len())?;
        let each = clues.entries().map(|(key, value)| {
            let unknown = self
                .index(unknowns, &key, None)
                .map_err(|fault| fault.map(|e| e.note("a clue stands there")))?;
            let are_candidates = value.sequence().is_some() && self.is_number(&unknown);
            let comparator = if are_candidates { Comparator::In } else { Comparator::Equal };
            Ok((self.compare(comparator, &unknown, value)?, Clue { key, value: value.clone() }))
        });
        each.collect()
    }

    /// Leaves the clues out of the model, if they are the param that a batch varies and nothing else reads them.
    fn leave_slot(
        &mut self,
        unknowns: &Value,
        written: &Expression,
        clues: &Value,
        span: Span,
    ) -> bool {
        let ExpressionKind::Name(name) = &written.kind else { return false };
        let Binding::Slot(slot) = *self.program.binding(name) else { return false };
        let slot = &self.program.slots[slot];
        let SlotKind::Param(param) = slot.kind else { return false };
        let runs_once = self.trail.iter().all(|entry| matches!(entry.step, Step::Label(_)));
        let is_wanted = self.options.slot == Some(&name.text) && slot.readers == 1 && runs_once;
        let Some(array) = unknowns
            .as_array()
            .filter(|_| is_wanted && self.program.params[param].declared.size.is_some())
        else {
            return false;
        };
        let &Keys::Grid(rectangle) = array.keys() else { return false };
        let cells: Option<Vec<Var>> =
            array.items().iter().map(|cell| self.as_variable(cell)).collect();
        let Some(cells) = cells
            .filter(|_| clues.as_array().and_then(|clues| clues.rectangle()) == Some(rectangle))
        else {
            return false;
        };
        let origin = Origin { span, context: self.context(), clue: None };
        self.model.slot = Some(ClueSlot { param: name.text.to_string(), rectangle, cells, origin });
        true
    }

    /// The variable that a value is, if it is one with an interval for its domain.
    fn as_variable(&self, value: &Value) -> Option<Var> {
        let Term::Number(number) = self.term(value)? else { return None };
        let &Node::Var(var) = self.model.exprs.node(number.value) else { return None };
        let is_interval = matches!(
            self.model.variables[var.index()].domain,
            crate::model::Domain::Interval { .. }
        );
        (is_interval && number.defined == Expr::TRUE).then_some(var)
    }

    pub(super) fn post(
        &mut self,
        condition: Expr,
        guard: Expr,
        span: Span,
        clue: Option<Box<Clue>>,
    ) -> Outcome<()> {
        let condition = if guard == Expr::TRUE {
            condition
        } else {
            self.model.exprs.implies(guard, condition)
        };
        match &mut self.collected {
            Some(lines) => lines.push(condition),
            None => {
                let origin = Origin { span, context: self.context(), clue };
                self.model.rules.push(Rule { condition, origin });
            }
        }
        self.spend(1)
    }
}
