//! Conflicts that counting shows: the rules, their weights, and the sum that cannot hold.

use indexmap::IndexMap;
use serde_json::json;

use super::Effort;
use super::cite::{Citation, json_value};
use crate::analyse::{Flattening, flatten};
use crate::base::text::{counted, printable, with_commas};
use crate::base::{Array, Value};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::engine::lp::counting::{Argument, argument};
use crate::engine::lp::{Column, Row};
use crate::model::{Fact, Flat, Model, Relation, Support};

/// A sum is written out up to this many terms.
const MOST_TERMS: usize = 5;

pub(crate) struct Counting {
    /// The rules that it needs, in increasing order. Those with no row only narrow a domain.
    pub rules: Vec<usize>,
    /// Its rows name their rules by their places in `rules`.
    argument: Argument,
    flat: Flat,
}

/// A counting argument that these rules and facts cannot all hold, unless propagation shows that.
pub(crate) fn counting(
    model: &Model,
    rules: &[usize],
    facts: &[Fact],
    effort: &Effort,
) -> Result<Option<Counting>, Halt> {
    let among = |rules: Vec<usize>| {
        let own = rules.iter().map(|&rule| model.rules[rule].clone()).collect();
        let part = Model { rules: own, objective: None, ..model.clone() };
        let mut flat = flatten(&part, Flattening { plain: true, ..Flattening::default() });
        facts.iter().for_each(|&fact| flat.cut(fact));
        let is_plain = matches!(effort.propagate(&mut Session::new(&flat, &[]), &[]), Ok(None));
        let found = if is_plain { None } else { argument(&flat, &effort.budget())? };
        Ok(found.map(|argument| Counting { rules, argument, flat }))
    };
    let mut rules = rules.to_vec();
    rules.sort_unstable();
    let Some(all) = among(rules)? else { return Ok(None) };
    let mut is_used = vec![false; all.rules.len()];
    all.argument
        .rows
        .iter()
        .filter_map(|(_, row)| row.rule)
        .for_each(|at| is_used[at as usize] = true);
    let is_cut =
        |rule: usize| matches!(model.exprs.support(model.rules[rule].condition), Support::One(_));
    let fewer: Vec<usize> = all
        .rules
        .iter()
        .zip(is_used)
        .filter(|&(&it, is_used)| is_used || is_cut(it))
        .map(|it| *it.0)
        .collect();
    Ok(if fewer.len() < all.rules.len() { among(fewer)?.or(Some(all)) } else { Some(all) })
}

impl Counting {
    fn rule_of(&self, row: &Row) -> Option<usize> {
        row.rule.map(|at| self.rules[at as usize])
    }

    /// A row as its author might write it, with the limit that its weight uses.
    fn inequality(&self, model: &Model, weight: i64, row: &Row, most_terms: usize) -> String {
        let mut text = String::new();
        for (at, &(column, scale)) in row.terms.iter().enumerate() {
            let sign = match (at, scale < 0) {
                (0, is_negative) => {
                    if is_negative {
                        "-"
                    } else {
                        ""
                    }
                }
                (_, is_negative) => {
                    if is_negative {
                        " - "
                    } else {
                        " + "
                    }
                }
            };
            let times =
                if scale.abs() == 1 { String::new() } else { format!("{} * ", scale.abs()) };
            if row.terms.len() <= most_terms || at < 2 || at + 1 == row.terms.len() {
                text += &format!(
                    "{sign}{times}{}",
                    self.term(model, self.argument.columns[column as usize])
                );
            } else if at == 2 {
                text += " + …";
            }
        }
        let text = if text.is_empty() { "0" } else { &text };
        format!("{text} {} {}", if weight > 0 { ">=" } else { "<=" }, row.limit(weight))
    }

    fn term(&self, model: &Model, column: Column) -> String {
        let (Column::Value(var) | Column::Indicator(Fact { var, .. })) = column;
        let Some(variable) = model.variables.get(var.index()) else {
            return format!("part{}", var.index() - model.variables.len() + 1);
        };
        match column {
            Column::Indicator(fact)
                if !self.flat.is_boolean(var) || variable.domain.value(1).as_int() != Some(1) =>
            {
                let sign = if fact.relation == Relation::Equal { "==" } else { ">=" };
                format!(
                    "({} {sign} {})",
                    model.name_of(var),
                    variable.domain.value(fact.value).quoted()
                )
            }
            _ => model.name_of(var),
        }
    }

    /// The argument in words. Rows of one line of source with one weight are told together.
    pub(crate) fn text(&self, model: &Model) -> String {
        let mut groups: IndexMap<(String, i64), Vec<&Row>> = IndexMap::new();
        for (weight, row) in &self.argument.rows {
            let title = self.rule_of(row).map(|rule| Citation::new(model, rule).title());
            groups
                .entry((title.unwrap_or("each unknown has one value".into()), *weight))
                .or_default()
                .push(row);
        }
        let mut text = String::from("Counting shows it. Add these up, each times its weight:\n");
        for ((title, weight), rows) in groups {
            let first = self.inequality(model, weight, rows[0], MOST_TERMS);
            let total: i128 = rows.iter().map(|row| i128::from(row.limit(weight))).sum();
            let side = if weight > 0 { "least" } else { "most" };
            let sums = match rows.len() {
                1 => first,
                many => format!(
                    "{} like {first}; together at {side} {}",
                    counted(many, "sum"),
                    with_commas(total)
                ),
            };
            text += &format!("  {weight:+}  {title}\n        {sums}\n");
        }
        let Argument { needed, possible, .. } = self.argument;
        text += &format!(
            "So the total is at least {}. But whatever values the unknowns take, it is at most {}.\n",
            with_commas(needed),
            with_commas(possible)
        );
        printable(&text).into_owned()
    }

    pub(crate) fn json(&self, model: &Model) -> serde_json::Value {
        let sum = |(weight, row): &(i64, Row)| {
            let mut object =
                self.rule_of(row).map(|rule| Citation::new(model, rule).json()).unwrap_or_default();
            object.insert("weight".into(), json!(weight));
            object.insert("sum".into(), self.inequality(model, *weight, row, usize::MAX).into());
            object.extend(row.place.map(|place| ("place".into(), json_value(&place.into()))));
            object
        };
        let Argument { rows, needed, possible, .. } = &self.argument;
        let [needed, possible] = [needed, possible]
            .map(|it| i64::try_from(*it).map_or_else(|_| json!(it.to_string()), Into::into));
        json!({"sums": rows.iter().map(sum).collect::<Vec<_>>(), "at_least": needed, "at_most": possible})
    }

    /// The weight of each square, if every rule's rows are about different squares of a board.
    pub(crate) fn board(&self, model: &Model) -> Option<Value> {
        let square = |(weight, row): &(i64, Row)| {
            let place =
                row.place.or_else(|| Citation::new(model, self.rule_of(row)?).position())?;
            Some((place.into(), Value::from(*weight)))
        };
        let rows = self.argument.rows.iter().filter(|(_, row)| row.rule.is_some());
        let squares: Vec<(Value, Value)> = rows.map(square).collect::<Option<_>>()?;
        Array::from_entries(squares).ok().filter(|board| board.len() > 2).map(Value::from)
    }
}
