//! Hands a call's arguments to a constraint's [`Word`], and makes the call a condition.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::codes::Coded;
use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::signature::name_in;
use crate::base::Value;
use crate::constraints::{Call, Reading, Word, completed};
use crate::model::Expr;
use crate::syntax::ast::Expression;

struct Arguments<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    values: &'c [Value],
    scope: Vec<Expr>,
    /// For each term of the scope, when it counts and when it is defined.
    defined: Vec<(Expr, Expr)>,
    /// What was read as codes or as ranks. Those are given out together, once all are known.
    waiting: [Vec<(Range<usize>, Vec<Value>)>; 2],
    /// The last fault and its argument, kept whole because a word passes on only its message.
    fault: Cell<Option<(usize, Fault)>>,
    lists_defined: Vec<Expr>,
}

impl<'a> Compiler<'a> {
    pub(super) fn call_word(
        &mut self,
        word: &Word,
        values: &[Value],
        written: &[Expression],
    ) -> Outcome<Value> {
        // A list picked by an unknown, such as a row or a table of lengths, is tried case by case.
        let is_list = |value: &Value| {
            value.items().is_some() && !value.is_tuple() || value.as_text().is_some()
        };
        let mut picked = values
            .iter()
            .enumerate()
            .filter_map(|(index, value)| Some((index, self.as_choice(value)?)));
        if let Some((index, choice)) = picked.find(|(_, choice)| choice.values().all(is_list)) {
            let mut values = values.to_vec();
            return self.split(&choice, &mut |this, option, _| {
                values[index] = option.clone();
                this.call_word(word, &values, written)
            });
        }

        let mut arguments = Arguments {
            compiler: self,
            values,
            scope: Vec::new(),
            defined: Vec::new(),
            waiting: Default::default(),
            fault: Cell::new(None),
            lists_defined: Vec::new(),
        };
        let constraint = match ((word.build)(&mut arguments), arguments.fault.take()) {
            (Ok(constraint), _) => completed(constraint).named(name_in(word.signature)),
            (Err(message), Some((argument, fault))) if message == message_of(&fault) => {
                return Err(self.place(fault, written[argument].span));
            }
            (Err(message), _) => return Err(message.into()),
        };
        arguments.give_out_codes()?;
        let Arguments { scope, defined, mut lists_defined, .. } = arguments;
        self.spend(scope.len())?;
        let exprs = &mut self.model.exprs;
        let partial = defined.into_iter().filter(|&(_, defined)| defined != Expr::TRUE);
        lists_defined.extend(partial.map(|(counts, defined)| exprs.implies(counts, defined)));
        lists_defined.push(exprs.holds(constraint, scope));
        let holds = exprs.all(lists_defined);
        Ok(self.truth(holds, values.iter().any(Value::has_unknowns)))
    }
}

fn message_of(fault: &Fault) -> String {
    match fault {
        Fault::Invalid(error) | Fault::Undefined(error) => error.message.clone(),
        Fault::Stopped => String::new(),
    }
}

impl Arguments<'_, '_> {
    fn report<T>(&self, argument: usize, outcome: Outcome<T>) -> Result<T, String> {
        outcome.map_err(|fault| {
            let message = message_of(&fault);
            self.fault.set(Some((argument, fault)));
            message
        })
    }

    fn value(&self, argument: usize) -> Result<&Value, String> {
        self.values.get(argument).ok_or_else(|| format!("argument {} is missing", argument + 1))
    }

    fn add(&mut self, items: &[Value], reading: Reading) -> Outcome<()> {
        let compiler = &mut *self.compiler;
        let places = self.scope.len()..self.scope.len() + items.len();
        let (codes, defined): Coded = match reading {
            Reading::Numbers => compiler.numbers(items)?,
            Reading::Conditions => items
                .iter()
                .map(|item| Ok((compiler.condition(item)?, Expr::TRUE)))
                .collect::<Outcome<_>>()?,
            Reading::IndexIn(list) => {
                let indices: FxHashMap<&Value, i64> = list
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(index, value)| (value, index as i64))
                    .collect();
                compiler.coded_by(items, &mut |value| indices.get(value).copied().unwrap_or(-1))?
            }
            Reading::Codes | Reading::Ranks => {
                self.waiting[usize::from(matches!(reading, Reading::Ranks))]
                    .push((places, items.to_vec()));
                (vec![Expr::FALSE; items.len()], vec![Expr::TRUE; items.len()])
            }
        };
        self.scope.extend(codes);
        self.defined.extend(defined.into_iter().map(|defined| (Expr::TRUE, defined)));
        Ok(())
    }

    fn give_out_codes(&mut self) -> Outcome<()> {
        for (waiting, is_ranked) in std::mem::take(&mut self.waiting).into_iter().zip([false, true])
        {
            let (places, items): (Vec<Range<usize>>, Vec<Vec<Value>>) = waiting.into_iter().unzip();
            let items: Vec<Value> = items.into_iter().flatten().collect();
            let (codes, defined) = if is_ranked {
                self.compiler.ranks(&items)?.0
            } else {
                self.compiler.codes(&items)?
            };
            for (place, (code, defined)) in
                places.into_iter().flatten().zip(codes.into_iter().zip(defined))
            {
                (self.scope[place], self.defined[place].1) = (code, defined);
            }
        }
        Ok(())
    }
}

impl Call for Arguments<'_, '_> {
    fn arguments(&self) -> usize {
        self.values.len()
    }

    fn constant(&self, argument: usize) -> Result<Value, String> {
        let value = self.value(argument)?;
        self.report(
            argument,
            if value.has_unknowns() {
                Err(self.compiler.must_be_known(value))
            } else {
                Ok(value.clone())
            },
        )
    }

    fn keys(&self, argument: usize) -> Result<Vec<Value>, String> {
        let value = self.value(argument)?;
        let keys = match (value.as_array(), value.items()) {
            (Some(array), _) => Ok(array.entries().map(|(key, _)| key).collect()),
            (_, Some(items)) => crate::base::limits::LIST_SIZE
                .check(items.len())
                .map(|()| (0..items.len()).map(Value::from).collect())
                .map_err(Fault::from),
            _ => Err(self.compiler.not_a_list(value)),
        };
        self.report(argument, keys)
    }

    fn one(&mut self, argument: usize, reading: Reading) -> Result<(), String> {
        let added = self.add(&[self.value(argument)?.clone()], reading);
        self.report(argument, added)
    }

    fn list(&mut self, argument: usize, reading: Reading) -> Result<usize, String> {
        let value = self.value(argument)?.clone();
        let added = self
            .compiler
            .array(&value)
            .and_then(|array| self.add(array.items(), reading).map(|()| array.len()));
        self.report(argument, added)
    }

    fn open_list(&mut self, argument: usize, reading: Reading) -> Result<bool, String> {
        let (value, start) = (self.value(argument)?.clone(), self.scope.len());
        let added = self
            .compiler
            .members(&value)
            .and_then(|members| self.add(members.list.items(), reading).map(|()| members));
        let members = self.report(argument, added)?;
        self.lists_defined.push(members.defined);
        for (offset, &present) in
            members.present.iter().flat_map(|present| present.iter()).enumerate()
        {
            self.defined[start + offset].0 = present;
            self.scope.push(present);
            self.defined.push((Expr::TRUE, Expr::TRUE));
        }
        Ok(members.present.is_some())
    }

    fn choices(&mut self, argument: usize) -> Result<Vec<Vec<Option<Value>>>, String> {
        let value = self.value(argument)?.clone();
        let each = self.compiler.array(&value).and_then(|array| {
            array
                .items()
                .iter()
                .map(|item| {
                    let compiler = &mut *self.compiler;
                    let choice = match compiler.term(item) {
                        Some(&super::term::Term::Truth(condition))
                            if compiler.width(condition) == 2 =>
                        {
                            compiler.new_choice(
                                condition,
                                [Some(false.into()), Some(true.into())].into(),
                                Expr::TRUE,
                            )
                        }
                        _ => {
                            let whole = compiler
                                .by_constants(item, &mut |_, constant| Ok(constant.clone()))?;
                            compiler.choice(&whole)?
                        }
                    };
                    self.scope
                        .push(compiler.model.exprs.linear([(1, choice.index)], -choice.first)?);
                    self.defined.push((Expr::TRUE, choice.defined));
                    Ok(choice.options.to_vec())
                })
                .collect()
        });
        self.report(argument, each)
    }
}
