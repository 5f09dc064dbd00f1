//! Functions of numbers and of conditions.

use super::Builtin;
use crate::base::{Data, Value};
use crate::compile::arithmetic::Sum;
use crate::compile::compiler::Compiler;
use crate::compile::fault::{Fault, Outcome};
use crate::compile::term::{Members, Number, Term};
use crate::model::{Comparison, Expr, Overflow};
use crate::syntax::ast::Operator;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new("abs(x)", "`x` without its sign.", abs),
    Builtin::new("min(xs, ...)", "The least of a list, or of several arguments.", |c, args| {
        extreme(c, args, false)
    }),
    Builtin::new("max(xs, ...)", "The greatest of a list, or of several arguments.", |c, args| {
        extreme(c, args, true)
    }),
    Builtin::new("sum(xs)", "The items added up; 0 for none.", sum),
    Builtin::new("product(xs)", "The items multiplied together; 1 for none.", product),
    Builtin::new("count(conditions)", "How many of the conditions are true.", count),
    Builtin::new("all(conditions)", "Whether every condition is true.", |c, args| {
        quantify(c, &args[0], true)
    }),
    Builtin::new("any(conditions)", "Whether some condition is true.", |c, args| {
        quantify(c, &args[0], false)
    }),
    Builtin::new(
        "given(xs, clues)",
        "Whether `xs[k] == v` for each clue `v at k`. A clue that is a list gives a number its candidates.",
        given,
    ),
];

fn abs(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    if let Some(number) = args[0].as_int() {
        return Ok(number.checked_abs().ok_or(Overflow)?.into());
    }
    let number = compiler.number(&args[0])?;
    let value = compiler.model.exprs.abs(number.value)?;
    Ok(compiler.unknown(Term::Number(Number { value, ..number })))
}

pub(super) fn extreme(compiler: &mut Compiler, args: &[Value], greatest: bool) -> Outcome<Value> {
    let list = if let [only] = args { only.clone() } else { Value::list(args.iter().cloned()) };
    if let Data::Range(range) = list.data()
        && !range.is_empty()
    {
        return Ok(((if greatest { range.end - 1 } else { range.start }) as i64).into());
    }
    let members = compiler.members(&list)?;
    let items = members.list.items();
    compiler.spend(items.len())?;
    let Some(first) = items.first() else {
        if members.is_open {
            return compiler.always(None);
        }
        return Err(Fault::undefined(format!(
            "there is no `{}` of nothing",
            if greatest { "max" } else { "min" }
        )));
    };
    if !list.has_unknowns() {
        items.iter().try_for_each(|item| compiler.check_ordered(first, item))?;
        return Ok(if greatest { items.iter().max() } else { items.iter().min() }
            .unwrap_or(first)
            .clone());
    }

    let ((ranks, each_defined), values) = compiler.ranks(items)?;
    let exprs = &mut compiler.model.exprs;
    // What is absent counts as a value that cannot win.
    let ends = ranks.iter().map(|&rank| exprs.bounds(rank));
    let losing =
        if greatest { ends.map(|(min, _)| min).min() } else { ends.map(|(_, max)| max).max() };
    let losing = exprs.constant(losing.unwrap_or(0));
    let present = || members.iter().map(|(present, _)| present);
    let ranks = present()
        .zip(ranks)
        .map(|(present, rank)| exprs.if_then_else(present, rank, losing))
        .collect();
    let value = if greatest { exprs.max(ranks) } else { exprs.min(ranks) };
    let mut defined: Vec<Expr> = present()
        .zip(each_defined)
        .map(|(present, defined)| exprs.implies(present, defined))
        .collect();
    defined.extend([members.defined, exprs.any(present())]);
    let (defined, (min, max)) = (exprs.all(defined), exprs.bounds(value));
    match values {
        None => Ok(compiler.unknown(Term::Number(Number { value, defined }))),
        Some(values) => compiler.merge(
            value,
            (min..=max).map(|rank| values.get_index(rank as usize).cloned()).collect(),
            defined,
        ),
    }
}

/// The sum of a region's items, where that is one weighted sum.
fn over_region(compiler: &mut Compiler, list: &Value) -> Outcome<Option<Expr>> {
    match compiler.term(list).cloned() {
        Some(Term::Region(region)) => compiler.region_total(&region, true),
        _ => Ok(None),
    }
}

fn sum(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    if let Some(total) = over_region(compiler, &args[0])? {
        return Ok(compiler.unknown(Term::Number(Number::total(total))));
    }
    let members = compiler.members(&args[0])?;
    compiler.spend(members.list.len())?;
    let mut sum = Sum::over(&members);
    for (present, item) in members.iter() {
        compiler.add(&mut sum, 1, item, present).map_err(|fault| match item.items() {
            Some(_) => fault.map(|error| error.help("for a list of lists, write `flatten(…)`")),
            None => fault,
        })?;
    }
    compiler.total(sum)
}

fn product(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let members = compiler.members(&args[0])?;
    compiler.spend(members.list.len())?;
    let one = Value::from(1_i64);
    let mut product = match members.defined {
        _ if !members.is_open => one.clone(),
        defined => compiler.unknown(Term::Number(Number { value: Expr::TRUE, defined })),
    };
    for (present, item) in members.iter() {
        compiler.number(item)?;
        let factor = match present {
            Expr::TRUE => item.clone(),
            Expr::FALSE => continue,
            _ => {
                compiler.merge(present, vec![Some(one.clone()), Some(item.clone())], Expr::TRUE)?
            }
        };
        product = compiler.operate(Operator::Times, &product, &factor)?;
    }
    Ok(product)
}

/// Checks that a list holds only conditions.
fn check_conditions(compiler: &mut Compiler, list: &Value) -> Outcome<()> {
    let array = match compiler.term(list) {
        Some(Term::Region(region)) => region.items.list.clone(),
        _ => compiler.members(list)?.list,
    };
    let check = |compiler: &mut Compiler| match array
        .items()
        .iter()
        .find(|item| compiler.condition(item).is_err())
    {
        Some(item) => Err(Fault::with_help(
            format!("expected a list of conditions, but it holds {}", compiler.describe(item)),
            "test each item, as in `x == 3 for x in xs`; the number of items is `len(xs)`",
        )),
        None => Ok(()),
    };
    if array.len() < 64 {
        check(compiler)
    } else {
        compiler.remember(&array, "conditions", check).map(drop)
    }
}

fn count(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    check_conditions(compiler, &args[0])?;
    sum(compiler, args)
}

fn quantify(compiler: &mut Compiler, list: &Value, every: bool) -> Outcome<Value> {
    check_conditions(compiler, list)?;
    if let Some(Term::Region(region)) = compiler.term(list).cloned()
        && !region.items.list.has_unknowns()
    {
        let items = region.items.list.items();
        let telling: Vec<usize> =
            (0..items.len()).filter(|&at| items[at].as_bool() != Some(every)).collect();
        let found = compiler.region_count(&region, &telling)?;
        let holds = compiler.model.exprs.compare(
            if every { Comparison::Equal } else { Comparison::Unequal },
            found,
            Expr::FALSE,
        );
        return Ok(compiler.truth(holds, true));
    }
    let members: Members = compiler.members(list)?;
    compiler.spend(members.list.len())?;
    let mut each = Vec::with_capacity(members.list.len());
    for (present, item) in members.iter() {
        let condition = compiler.condition(item)?;
        let exprs = &mut compiler.model.exprs;
        each.push(if every {
            exprs.implies(present, condition)
        } else {
            exprs.all([present, condition])
        });
    }
    let exprs = &mut compiler.model.exprs;
    let holds = if every { exprs.all(each) } else { exprs.any(each) };
    let holds = exprs.all([members.defined, holds]);
    Ok(compiler.truth(holds, list.has_unknowns()))
}

fn given(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let each = compiler.clue_conditions(&args[0], &args[1])?;
    let holds = compiler.model.exprs.all(each.into_iter().map(|(condition, _)| condition));
    Ok(compiler.truth(holds, args.iter().any(Value::has_unknowns)))
}
