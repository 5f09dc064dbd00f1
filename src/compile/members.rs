//! Lists as loops and built-ins see them: closed, or open with a condition on each member.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Choice, Members, Term};
use crate::base::{Array, Data, Value};
use crate::model::Expr;

impl Compiler<'_> {
    /// Any collection whose members are fixed, as an array.
    pub(super) fn array(&mut self, value: &Value) -> Outcome<Arc<Array>> {
        let items: Vec<Value> = match (value.data(), value.items()) {
            (Data::Array(array), _) => return Ok(array.clone()),
            (Data::Text(text), _) => {
                self.reserve(text.len())?;
                text.chars().map(|letter| self.memos.letter(letter)).collect()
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
            Data::Int(..=0) => {
                fault.map(|e| e.help("if this is meant as a range, write it with two dots: `1..9`"))
            }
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

    /// Whether it is an open list.
    pub(super) fn is_open(&self, value: &Value) -> bool {
        matches!(self.term(value), Some(Term::Open(_) | Term::Region(_)))
    }

    /// The members as a value: a plain list where nothing about them is open.
    pub(super) fn list_of(&mut self, members: Members) -> Value {
        match members {
            Members { list, is_open: false, .. } => Data::Array(list).into(),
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
        // Lists of one length make a closed list, whose items are unknowns; empty ones have no items.
        Ok(Members::new(items, present, defined, longest == 0))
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
            None if value.as_text().is_some() || self.is_open(value) => {
                self.array(value)?.items().into()
            }
            _ => smallvec::SmallVec::new(),
        };
        if parts.len() == count {
            return Ok(parts);
        }
        Err(format!("{} does not unpack into {count} parts", self.describe(value)).into())
    }
}
