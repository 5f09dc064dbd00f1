//! Unknowns: values that depend on variables.
//!
//! What is made from an unknown stays one, even where the domains decide it. So whether a puzzle
//! compiles does not depend on how much the bounds happen to fold.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::placed::Placed;
use crate::base::{Array, Value};
use crate::model::Expr;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(Number),
    /// A condition. It is never undefined: it is false instead.
    Truth(Expr),
    Choice(Arc<Choice>),
    Open(Arc<Members>),
    Region(Region),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: Expr,
    /// The condition under which the language gives it a value at all.
    pub defined: Expr,
}

impl Number {
    pub(super) fn total(value: Expr) -> Self {
        Self { value, defined: Expr::TRUE }
    }
}

/// One of several values of any kind, picked by an integer.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub index: Expr,
    /// The least value of `index`.
    pub first: i64,
    /// One for each value within the bounds of `index`; `None` where it is undefined. No option is
    /// itself a choice, though it may hold one.
    pub options: Arc<[Option<Value>]>,
    /// What else must hold for it to be defined.
    pub defined: Expr,
}

impl Choice {
    pub(super) fn values(&self) -> impl Iterator<Item = &Value> + Clone {
        self.options.iter().flatten()
    }

    /// Whether its options are all constants.
    pub(super) fn is_plain(&self) -> bool {
        self.values().all(|value| !value.has_unknowns())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Members {
    pub list: Arc<Array>,
    /// The condition under which each item is a member, unless all are sure to be.
    pub present: Option<Arc<[Expr]>>,
    pub defined: Expr,
    /// Whether unknowns decide its members, even if their domains leave no doubt.
    pub is_open: bool,
}

impl Members {
    pub(super) fn closed(list: Arc<Array>) -> Self {
        Self { list, present: None, defined: Expr::TRUE, is_open: false }
    }

    pub(super) fn new(items: Vec<Value>, present: Vec<Expr>, defined: Expr, is_open: bool) -> Self {
        let is_in_doubt = present.iter().any(|&condition| condition != Expr::TRUE);
        Self {
            list: Arc::new(Array::list(items)),
            present: is_in_doubt.then(|| present.into()),
            defined,
            is_open: is_open || is_in_doubt || defined != Expr::TRUE,
        }
    }

    pub(super) fn presence(&self, index: usize) -> Expr {
        self.present.as_ref().map_or(Expr::TRUE, |present| present[index])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Expr, &Value)> {
        self.list.items().iter().enumerate().map(|(index, item)| (self.presence(index), item))
    }

    /// The closed list, if `known` decides it; `Some(None)` if it is undefined.
    pub(super) fn settle(&self, terms: &[Term], known: &mut Valuation) -> Option<Option<Value>> {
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

/// Items that stand on cells. Those on the region that holds `start` are the list's members.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub items: Arc<Placed>,
    pub start: u32,
}

impl Region {
    pub(super) fn settle(&self, terms: &[Term], known: &mut Valuation) -> Option<Option<Value>> {
        let board = &self.items.shared.board;
        let values = board.cells.iter().map(|&cell| known(cell)).collect::<Option<Vec<i64>>>()?;
        let region: FxHashSet<u32> =
            board.region(self.start, |cell| values[cell as usize]).into_iter().collect();
        let members = self
            .items
            .cells
            .iter()
            .zip(self.items.list.items())
            .filter(|(cell, _)| region.contains(cell));
        Some(
            members
                .map(|(_, item)| settle(item, terms, known))
                .collect::<Option<Vec<Value>>>()
                .map(Value::list),
        )
    }
}

/// Gives an expression's value, if it is known.
pub(super) type Valuation<'a> = dyn FnMut(Expr) -> Option<i64> + 'a;

/// Replaces each unknown that `known` decides. Gives `None` if one of them is undefined.
pub(super) fn settle(value: &Value, terms: &[Term], known: &mut Valuation) -> Option<Value> {
    let id = match value.data() {
        crate::base::Data::Unknown(id) => id.0 as usize,
        crate::base::Data::Array(array) if array.has_unknowns() => {
            let items = array
                .items()
                .iter()
                .map(|item| settle(item, terms, known))
                .collect::<Option<Vec<Value>>>()?;
            return Some(if array.is_tuple() {
                Value::tuple(&items)
            } else {
                array.with_items(items).into()
            });
        }
        _ => return Some(value.clone()),
    };
    let settled = match &terms[id] {
        Term::Truth(condition) => known(*condition).map(|truth| Some((truth != 0).into())),
        Term::Number(number) => known(number.defined)
            .zip(known(number.value))
            .map(|(defined, value)| (defined != 0).then(|| value.into())),
        Term::Choice(choice) => {
            known(choice.defined).zip(known(choice.index)).map(|(defined, index)| {
                let option = choice.options[(index - choice.first) as usize]
                    .as_ref()
                    .filter(|_| defined != 0);
                settle(option?, terms, known)
            })
        }
        Term::Open(members) => members.settle(terms, known),
        Term::Region(region) => region.settle(terms, known),
    };
    let keep_looseness =
        |settled: Value| if value.is_loose() { settled.loosened() } else { settled };
    settled.map_or(Some(value.clone()), |settled| settled.map(keep_looseness))
}

/// The unknowns in a value, at any depth.
pub(super) fn leaves(value: &Value) -> Vec<Value> {
    match value.as_array() {
        _ if !value.has_unknowns() => Vec::new(),
        Some(array) => array.items().iter().flat_map(leaves).collect(),
        None => vec![value.clone()],
    }
}

pub(super) fn replace(value: &Value, leaf: &Value, with: &Value) -> Value {
    match value.as_array().filter(|array| array.has_unknowns()) {
        Some(array) => {
            let items: Vec<Value> =
                array.items().iter().map(|item| replace(item, leaf, with)).collect();
            if array.is_tuple() { Value::tuple(&items) } else { array.with_items(items).into() }
        }
        None if value == leaf => with.clone(),
        None => value.clone(),
    }
}
