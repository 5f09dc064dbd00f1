//! Lists as loops and built-ins see them: closed, or open with a condition on each member.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Compiler;
use super::cases::{Known, settle};
use super::fault::{Fault, Outcome};
use super::term::{Choice, Term};
use crate::base::{Array, Data, Value};
use crate::model::Expr;

#[derive(Clone, Debug)]
pub(super) struct Members {
    pub list: Arc<Array>,
    /// For an open list, the condition under which each item is a member.
    pub present: Option<Arc<[Expr]>>,
    pub defined: Expr,
}

impl Members {
    pub fn closed(list: Arc<Array>) -> Self {
        Self { list, present: None, defined: Expr::TRUE }
    }

    pub fn open(items: Vec<Value>, present: Vec<Expr>, defined: Expr) -> Self {
        let is_open = present.iter().any(|&condition| condition != Expr::TRUE);
        Self {
            list: Arc::new(Array::list(items)),
            present: is_open.then(|| present.into()),
            defined,
        }
    }

    pub fn presence(&self, index: usize) -> Expr {
        self.present.as_ref().map_or(Expr::TRUE, |present| present[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Expr, &Value)> {
        self.list.items().iter().enumerate().map(|(index, item)| (self.presence(index), item))
    }

    /// The closed list, if `known` decides it; `Some(None)` if it is undefined.
    pub fn settle(&self, terms: &[Term], known: &mut Known) -> Option<Option<Value>> {
        let mut items = Vec::new();
        for (present, item) in self.iter() {
            if known(present)? != 0 {
                items.push(settle(item, terms, known));
            }
        }
        let is_defined = known(self.defined)? != 0;
        Some(
            items
                .into_iter()
                .collect::<Option<Vec<Value>>>()
                .filter(|_| is_defined)
                .map(Value::list),
        )
    }
}

impl Compiler<'_> {
    /// Any collection whose members are fixed, as an array.
    pub(super) fn array(&mut self, value: &Value) -> Outcome<Arc<Array>> {
        let items: Vec<Value> = match (value.data(), value.items()) {
            (Data::Array(array), _) => return Ok(array.clone()),
            (Data::Text(text), _) => {
                self.reserve(text.len())?;
                text.chars().map(Value::text).collect()
            }
            (_, Some(items)) => {
                self.reserve(items.len())?;
                items.iter().collect()
            }
            (Data::Unknown(_), _) if !self.is_number(value) => {
                let members = self.members(value)?;
                if members.present.is_none() && members.defined == Expr::TRUE {
                    return Ok(members.list);
                }
                return Err(Fault::with_help(
                    "this needs a list whose members are fixed, but these depend on unknowns",
                    "`len`, `count`, `sum`, `all`, `any`, `all_different`, `in` and `for` take such a list",
                ));
            }
            _ => return Err(self.not_a_list(value)),
        };
        Ok(Arc::new(Array::list(items)))
    }

    pub(super) fn not_a_list(&self, value: &Value) -> Fault {
        let fault = self.mismatch("a list", value);
        match value.data() {
            Data::Int(count) => {
                fault.map(|e| e.help(format!("the numbers below it are `0..<{count}`")))
            }
            Data::Graph(_) => fault.map(|e| e.help("write `nodes(…)` or `edges(…)`")),
            _ => fault,
        }
    }

    pub(super) fn members(&mut self, value: &Value) -> Outcome<Members> {
        match self.term(value).cloned() {
            Some(Term::Open(members)) => Ok(Members::clone(&members)),
            Some(Term::Region(region)) => self.region_members(&region),
            Some(Term::Choice(choice)) => self.choice_members(&choice),
            Some(_) => Err(self.not_a_list(value)),
            None => Ok(Members::closed(self.array(value)?)),
        }
    }

    /// The members as a value: a plain list where nothing about them is open.
    pub(super) fn list_of(&mut self, members: Members) -> Value {
        match members {
            Members { list, present: None, defined: Expr::TRUE } => Data::Array(list).into(),
            open => self.unknown(Term::Open(Arc::new(open))),
        }
    }

    /// The members of an unknown whose values are lists.
    fn choice_members(&mut self, choice: &Choice) -> Outcome<Members> {
        let each = choice
            .options
            .iter()
            .map(|option| option.as_ref().map(|list| self.members(list)).transpose());
        let each: Vec<Option<Members>> = each.collect::<Outcome<_>>()?;
        let each_defined =
            each.iter().map(|list| list.as_ref().map_or(Expr::FALSE, |list| list.defined));
        let defined = self.pick_condition(choice.index, each_defined.collect());
        let defined = self.model.exprs.all([choice.defined, defined]);

        let lists = || each.iter().flatten();
        let is_set = |list: &Members| {
            !list.list.has_unknowns() && list.list.items().is_sorted_by(|a, b| a < b)
        };
        let longest = lists().map(|list| list.list.len()).max().unwrap_or(0);
        // Short tuples and words are wanted by place; sets of cells or numbers by member.
        let by_place = choice
            .values()
            .all(|list| list.is_tuple() || list.as_text().is_some() || list.as_edge().is_some());
        let (mut items, mut present) = (Vec::new(), Vec::new());
        if !by_place && lists().all(is_set) {
            let mut holders: BTreeMap<&Value, Vec<(usize, Expr)>> = BTreeMap::new();
            for (option, list) in each.iter().enumerate() {
                for (condition, item) in list.iter().flat_map(Members::iter) {
                    holders.entry(item).or_default().push((option, condition));
                }
            }
            for (item, holders) in holders {
                self.spend(each.len())?;
                let mut conditions = vec![Expr::FALSE; each.len()];
                holders.into_iter().for_each(|(option, condition)| conditions[option] = condition);
                items.push(item.clone());
                present.push(self.pick_condition(choice.index, conditions));
            }
        } else {
            for place in 0..longest {
                self.spend(each.len())?;
                let long_enough =
                    || each.iter().map(|list| list.as_ref().filter(|list| place < list.list.len()));
                let conditions =
                    long_enough().map(|list| list.map_or(Expr::FALSE, |list| list.presence(place)));
                present.push(self.pick_condition(choice.index, conditions.collect()));
                let options =
                    long_enough().map(|list| list.map(|list| list.list.items()[place].clone()));
                items.push(self.merge(choice.index, options.collect(), Expr::TRUE)?);
            }
        }
        Ok(Members::open(items, present, defined))
    }

    /// The `count` parts of a tuple, list or edge that a pattern unpacks.
    pub(super) fn unpack(
        &mut self,
        value: &Value,
        count: usize,
    ) -> Outcome<smallvec::SmallVec<[Value; 4]>> {
        if let Some(choice) = self.as_choice(value) {
            let part = |this: &mut Self, place: usize| {
                this.split(&choice, &mut |this, option, _| {
                    Ok(this.unpack(option, count)?.swap_remove(place))
                })
            };
            return (0..count).map(|place| part(self, place)).collect();
        }
        let parts = match value.items() {
            Some(items) if items.len() == count => return Ok(items.iter().collect()),
            None if value.as_text().is_some() => self.array(value)?.items().into(),
            _ => smallvec::SmallVec::new(),
        };
        if parts.len() == count {
            return Ok(parts);
        }
        Err(format!("{} does not unpack into {count} parts", self.describe(value)).into())
    }
}
