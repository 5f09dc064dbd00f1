//! Calls of defs, built-in functions and constraints.

use super::builtins::{BUILTINS, Builtin};
use super::compiler::{Compiler, OVERHEAD, Values};
use super::fault::Outcome;
use super::program::{Binding, Function};
use super::signature::name_in;
use super::term::leaves;
use crate::base::limits::RECURSION;
use crate::base::{Span, Value};
use crate::model::{Expr, Step};
use crate::syntax::ast::{Body, Expression, Identifier};

/// A recursive function of unknowns with at most this many cases is worked out for each.
const MOST_RECURSIVE_CASES: u64 = 1 << 14;

impl<'a> Compiler<'a> {
    pub(super) fn call(
        &mut self,
        name: &Identifier,
        arguments: &'a [Expression],
        span: Span,
    ) -> Outcome<Value> {
        let values = self.evaluate_all(arguments)?;
        match *self.program.binding(name) {
            Binding::Def(function) => self.call_def(&self.program.defs[function], values, span),
            Binding::Builtin(builtin) => self.call_builtin(&BUILTINS[builtin], &values),
            Binding::Word(word) => self.call_word(&self.program.words[word], &values, arguments),
            _ => unreachable!("a name that is called is bound to a function"),
        }
    }

    /// Evaluates a def. One with a block is the condition that all its lines hold.
    fn call_def(&mut self, function: &'a Function, values: Values, span: Span) -> Outcome<Value> {
        // An unknown could keep a recursion from ever reaching its base case; a constant cannot.
        if function.is_recursive && values.iter().any(Value::has_unknowns) {
            let scalars: Vec<Value> =
                values.iter().filter(|value| self.term(value).is_some()).cloned().collect();
            let all = Value::list(values.iter().cloned());
            if scalars.len() == 1
                && leaves(&all).len() == 1
                && self.combinations(&scalars) <= MOST_RECURSIVE_CASES
            {
                return self.by_constants(&all, &mut |this, all| {
                    let values = this.array(all)?.items().into();
                    this.call_def(function, values, span)
                });
            }
        }
        self.enter(function, values, span, false, |this| match &function.def.body {
            Body::Expression(value) => this.evaluate(value),
            Body::Block(statements) => {
                let outer = this.collected.replace(Vec::new());
                let ran = this.noting(|this| this.run_block(statements, Expr::TRUE));
                let lines = std::mem::replace(&mut this.collected, outer);
                let ((), is_unknown) = ran?;
                let all = this.model.exprs.all(lines.into_iter().flatten());
                Ok(this.truth(all, is_unknown))
            }
        })
    }

    /// Runs `work` inside a def, with its parameters bound.
    pub(super) fn enter<T>(
        &mut self,
        function: &Function,
        values: Values,
        span: Span,
        must_simply_hold: bool,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        RECURSION.check(self.calls).map_err(|message| {
            super::fault::Fault::with_help(message, "does the recursion have a base case?")
        })?;
        self.spend(OVERHEAD)?;
        let saved: smallvec::SmallVec<[Option<Value>; 6]> =
            self.slots[function.slots.clone()].iter_mut().map(Option::take).collect();
        let outer = self.conditional_call;
        self.conditional_call = outer.or((!must_simply_hold).then_some(span));
        self.calls += 1;
        let result = self.within(Step::Call(span), |this| {
            function
                .def
                .parameters
                .iter()
                .zip(values)
                .try_for_each(|(pattern, value)| this.bind(pattern, value))?;
            work(this)
        });
        self.calls -= 1;
        self.conditional_call = outer;
        self.slots[function.slots.clone()]
            .iter_mut()
            .zip(saved)
            .for_each(|(slot, saved)| *slot = saved);
        result
    }

    /// Calls a built-in, case by case for each unknown that it cannot take.
    fn call_builtin(&mut self, builtin: &Builtin, values: &[Value]) -> Outcome<Value> {
        let with = |index: usize, value: &Value| -> Values {
            values
                .iter()
                .enumerate()
                .map(|(at, own)| if at == index { value } else { own }.clone())
                .collect()
        };
        for (index, value) in values.iter().enumerate().filter(|(_, value)| value.has_unknowns()) {
            if builtin.constants.contains(&index) {
                return self.by_constants(value, &mut |this, value| {
                    this.call_builtin(builtin, &with(index, value))
                });
            }
            if let Some(choice) = self.as_choice(value) {
                if name_in(builtin.signature) == "is_number" {
                    self.tested.insert(choice.index);
                }
                return self.split(&choice, &mut |this, value, _| {
                    this.call_builtin(builtin, &with(index, value))
                });
            }
        }
        let result = match values
            .first()
            .and_then(Value::as_array)
            .filter(|_| builtin.is_remembered && values.len() == 1)
        {
            Some(array) => Value::clone(
                &*self.remember(array, builtin.signature, |this| (builtin.run)(this, values))?,
            ),
            None => (builtin.run)(self, values)?,
        };
        self.measured(result)
    }
}
