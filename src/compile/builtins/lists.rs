//! Functions of lists and arrays.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::Builtin;
use super::sizes::{reserve_groups, size};
use crate::base::Value;
use crate::compile::arithmetic::Sum;
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;
use crate::compile::term::{Members, Number, Term};
use crate::model::{Expr, Overflow};

/// Unknowns with at most this many values each are made distinct value by value.
const FEW_VALUES: u64 = 1024;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new("len(xs)", "How many items there are.", len),
    Builtin::new("keys(xs)", "The list of keys.", |c, args| {
        Ok(Value::list(c.array(&args[0])?.entries().map(|(key, _)| key)))
    })
    .remembered(),
    Builtin::new("values(xs)", "The list of values.", |c, args| Ok(Value::list(items(c, &args[0])?))).remembered(),
    Builtin::new("get(xs, key, default)", "`xs[key]`, or `default` where there is no such key.", |c, args| {
        c.index(&args[0], &args[1], Some(&args[2]))
    }),
    Builtin::new("reverse(xs)", "The items, last first. A text gives a text.", |c, args| match args[0].as_text() {
        Some(text) => Ok(Value::text(text.chars().rev().collect::<String>())),
        None => Ok(Value::list(items(c, &args[0])?.into_iter().rev())),
    }),
    Builtin::new("flatten(lists)", "The items of each list, one list after another.", flatten),
    Builtin::new("sort(xs)", "The items in increasing order.", sort),
    Builtin::new("distinct(xs)", "The items without repeats.", distinct),
    Builtin::new("zip(xs, ys, ...)", "Tuples of the items in the same place, as far as the shortest list goes.", zip),
    Builtin::new("pairs(xs)", "Each earlier item with each later one.", pairs),
    Builtin::new(
        "windows(xs, k, width?)",
        "Each stretch of `k` items. On a grid, with a `width`, each block of `k` rows that has no hole.",
        windows,
    )
    .on_constants(&[1, 2]),
];

fn items(compiler: &mut Compiler, list: &Value) -> Outcome<Vec<Value>> {
    let array = compiler.array(list)?;
    compiler.spend(array.len())?;
    Ok(array.items().to_vec())
}

fn len(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    if let Some(items) = args[0].items() {
        return Ok(i64::try_from(items.len()).map_err(|_| Overflow)?.into());
    }
    if let Some(text) = args[0].as_text() {
        return compiler.spend(text.len() / 64).map(|()| text.chars().count().into());
    }
    if let Some(Term::Region(region)) = compiler.term(&args[0]).cloned()
        && let Some(size) = compiler.region_total(&region, false)?
    {
        return Ok(compiler.unknown(Term::Number(Number::total(size))));
    }
    let members = compiler.members(&args[0])?;
    let mut sum = Sum::over(&members);
    members
        .iter()
        .try_for_each(|(present, _)| compiler.add(&mut sum, 1, &1_i64.into(), present))?;
    compiler.total(sum)
}

fn flatten(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let outer = compiler.members(&args[0])?;
    let mut lists =
        vec![(Expr::TRUE, Members::new(Vec::new(), Vec::new(), outer.defined, outer.is_open))];
    for (present, list) in outer.iter() {
        lists.push((present, compiler.members(list)?));
    }
    compiler.concatenate(lists.iter().map(|(present, list)| (*present, list)))
}

fn sort(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let mut items = items(compiler, &args[0])?;
    if !items.iter().any(Value::has_unknowns) {
        items.sort();
        items.windows(2).try_for_each(|pair| compiler.check_ordered(&pair[0], &pair[1]))?;
        return Ok(Value::list(items));
    }
    // An insertion sort whose every step is a `min` and a `max`.
    for next in 1..items.len() {
        for at in (0..next).rev() {
            let both = [items[at].clone(), items[at + 1].clone()];
            items[at] = super::numbers::extreme(compiler, &both, false)?;
            items[at + 1] = super::numbers::extreme(compiler, &both, true)?;
        }
    }
    Ok(Value::list(items))
}

fn distinct(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let members = compiler.members(&args[0])?;
    compiler.spend(members.list.len())?;
    if !args[0].has_unknowns() {
        return Ok(Value::list(members.list.items().iter().cloned().collect::<IndexSet<Value>>()));
    }
    let defined = members.iter().map(|(present, item)| {
        let defined = compiler.defined(item);
        compiler.model.exprs.implies(present, defined)
    });
    let defined: Vec<Expr> = defined.chain([members.defined]).collect();
    let defined = compiler.model.exprs.all(defined);

    let mut possible: BTreeMap<Value, Vec<Expr>> = BTreeMap::new();
    let (mut kept, mut present) = (Vec::new(), Vec::new());
    if members
        .list
        .items()
        .iter()
        .all(|item| !item.has_unknowns() || compiler.case_count(item) <= FEW_VALUES)
    {
        // Each possible value is a member if some item takes it.
        for (counts, item) in members.iter() {
            let mut own: Vec<Value> = Vec::new();
            compiler.coded_by(std::slice::from_ref(item), &mut |value| {
                own.push(value.clone());
                0
            })?;
            for value in own {
                let takes = compiler.equal(item, &value)?;
                possible.entry(value).or_default().push(compiler.model.exprs.all([counts, takes]));
            }
        }
        (kept, present) = possible
            .into_iter()
            .map(|(value, takers)| (value, compiler.model.exprs.any(takers)))
            .unzip();
    } else {
        // Each item is a member unless an earlier one equals it.
        for (index, (counts, item)) in members.iter().enumerate() {
            compiler.spend(index)?;
            let mut is_first = vec![counts];
            for (earlier_counts, earlier) in members.iter().take(index) {
                let differs =
                    compiler.equal(earlier, item).map(|same| compiler.model.exprs.not(same))?;
                is_first.push(compiler.model.exprs.implies(earlier_counts, differs));
            }
            kept.push(item.clone());
            present.push(compiler.model.exprs.all(is_first));
        }
    }
    Ok(compiler.list_of(Members::new(kept, present, defined, true)))
}

fn zip(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let lists = args.iter().map(|list| compiler.array(list)).collect::<Outcome<Vec<_>>>()?;
    let shortest = lists.iter().map(|list| list.len()).min().unwrap_or(0);
    reserve_groups(compiler, shortest, lists.len())?;
    let row = |at: usize| {
        Value::tuple(&lists.iter().map(|list| list.items()[at].clone()).collect::<Vec<Value>>())
    };
    Ok(Value::list((0..shortest).map(row)))
}

fn pairs(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let members = compiler.members(&args[0])?;
    let len = members.list.len();
    reserve_groups(compiler, len * len.saturating_sub(1) / 2, 2)?;
    let (mut pairs, mut present) = (Vec::new(), Vec::new());
    for (index, (has_earlier, earlier)) in members.iter().enumerate() {
        for (has_later, later) in members.iter().skip(index + 1) {
            pairs.push(Value::tuple(&[earlier.clone(), later.clone()]));
            present.push(compiler.model.exprs.all([has_earlier, has_later]));
        }
    }
    Ok(compiler.list_of(Members::new(pairs, present, members.defined, members.is_open)))
}

fn windows(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let length = size(compiler, &args[1])?;
    if let Some(width) = args.get(2) {
        return super::grids::windows(compiler, &args[0], length, size(compiler, width)?);
    }
    let list = compiler.array(&args[0])?;
    reserve_groups(compiler, (list.len() + 1).saturating_sub(length), length)?;
    Ok(Value::list(list.items().windows(length).map(|window| Value::list(window.iter().cloned()))))
}
