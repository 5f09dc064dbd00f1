//! `xs[key]`, where either may depend on unknowns.

use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Members, Number, leaves};
use crate::base::{Array, Data, Diagnostic, Keys, Kind, Value};
use crate::model::{Comparison, Expr};
use crate::syntax::ast::Comparator;

/// A key with more cases than this, and more than the array has keys, is compared with each key instead.
const MOST_TRIED: u64 = 1 << 14;

impl Compiler<'_> {
    /// The value at `key`, or `default` where there is no such key.
    #[inline]
    pub(super) fn index(
        &mut self,
        within: &Value,
        key: &Value,
        default: Option<&Value>,
    ) -> Outcome<Value> {
        if let Some(found) =
            within.as_array().filter(|_| !key.has_unknowns()).and_then(|array| array.get(key))
        {
            return Ok(found.clone());
        }
        if let Some(choice) = self.as_choice(within) {
            return self.index_options(&choice, key, default);
        }
        let at = key.as_int().and_then(|at| usize::try_from(at).ok());
        if let Some((text, at)) = within.as_text().zip(at)
            && let Some(letter) = text.chars().nth(at)
        {
            self.spend(at / 16)?;
            return Ok(self.memos.letter(letter));
        }
        if let (Some(items), Some(at)) = (within.sequence(), at)
            && at < items.len()
        {
            return Ok(items.get(at));
        }
        if within.items().is_none()
            && within.as_text().is_none()
            && (self.is_number(within) || !within.has_unknowns())
        {
            return Err(format!("{} cannot be indexed", self.describe(within)).into());
        }
        let array = self.array(within)?;
        if key.has_unknowns() {
            return self.index_by_unknown(within, &array, key, default);
        }
        // A pair of nodes names the edge between them.
        let as_edge = key
            .sequence()
            .filter(|ends| ends.len() == 2)
            .map(|ends| Value::edge(ends.get(0), ends.get(1)));
        if let Some(found) = array.get(key).or_else(|| array.get(&as_edge?)) {
            return Ok(found.clone());
        }
        match (default, self.lists_keys(&array, key)) {
            (Some(default), _) if array.is_empty() || array.key(0).kind() == key.kind() => {
                Ok(default.clone())
            }
            (Some(default), _) => match self.missing_key(&array, key) {
                Fault::Undefined(_) => Ok(default.clone()),
                slip => Err(slip),
            },
            (None, true) => self.select(within, key),
            (None, false) => Err(self.missing_key(&array, key)),
        }
    }

    /// Whether `key` is a list of keys of the array, rather than one.
    fn lists_keys(&self, array: &Array, key: &Value) -> bool {
        let is_position = |value: &Value| matches!(value.data(), Data::Position(_));
        let first = key.as_array().and_then(|keys| keys.items().first());
        if first.is_some_and(is_position) && !array.is_empty() && is_position(&array.key(0)) {
            return true;
        }
        let depth = |value: &Value| {
            let mut inner = Some(value.clone());
            std::iter::from_fn(|| {
                let value = inner.take()?;
                let value = self
                    .as_choice(&value)
                    .and_then(|choice| choice.values().next().cloned())
                    .unwrap_or(value);
                inner = value.items().filter(|items| !items.is_empty()).map(|items| items.get(0));
                value.items().map(drop)
            })
            .count()
        };
        let is_empty_list = key.items().is_some_and(|items| items.is_empty());
        is_empty_list
            || key.items().is_some()
                && (array.is_empty() && !key.is_tuple()
                    || !array.is_empty() && depth(key) > depth(&array.key(0)))
    }

    /// The values at each of `keys`. Part of a text is a text.
    fn select(&mut self, within: &Value, keys: &Value) -> Outcome<Value> {
        let keys = self.array(keys)?;
        self.reserve(keys.len())?;
        let array = Value::from(Data::Array(self.array(within)?));
        let items = keys
            .items()
            .iter()
            .map(|key| self.index(&array, key, None))
            .collect::<Outcome<Vec<Value>>>()?;
        let text = within
            .as_text()
            .and_then(|_| items.iter().map(Value::as_text).collect::<Option<String>>());
        self.measured(text.map_or_else(|| Value::list(items), Value::text))
    }

    fn index_by_unknown(
        &mut self,
        within: &Value,
        array: &Arc<Array>,
        key: &Value,
        default: Option<&Value>,
    ) -> Outcome<Value> {
        if self.is_open(key) {
            let keys = self.members(key)?;
            let list = self.select(
                &Data::Array(array.clone()).into(),
                &Data::Array(keys.list.clone()).into(),
            )?;
            let list = self.array(&list)?;
            return Ok(self.list_of(Members { list, ..keys }));
        }
        if default.is_none() && self.lists_keys(array, key) {
            return self.select(within, key);
        }
        if self.combinations(&leaves(key)) <= MOST_TRIED.max(array.len() as u64) {
            let within = if within.as_text().is_some() {
                within.clone()
            } else {
                Data::Array(array.clone()).into()
            };
            return self.by_constants(key, &mut |this, key| this.index(&within, key, default));
        }

        // Too wide to try: number the keys from 1, with 0 for none of them.
        self.met_undefined |= default.is_none();
        self.spend(array.len())?;
        let place = if array.is_list() && self.is_number(key) {
            let Number { value, .. } = self.number(key)?;
            let exprs = &mut self.model.exprs;
            let (below, len) = (exprs.constant(-1), exprs.constant(array.len() as i64));
            let is_inside = exprs.compare(Comparison::Less, value, len);
            let raised = exprs.max(vec![value, below]);
            let clamped = exprs.min(vec![raised, len]);
            let shifted = exprs.linear([(1, clamped)], 1)?;
            exprs.if_then_else(is_inside, shifted, Expr::FALSE)
        } else {
            let numbered = (0..array.len()).map(|at| {
                Ok((at as i64 + 1, self.compare(Comparator::Equal, key, &array.key(at))?))
            });
            let numbered: Vec<(i64, Expr)> = numbered.collect::<Outcome<_>>()?;
            let exprs = &mut self.model.exprs;
            let (sum, last) = (exprs.linear(numbered, 0)?, exprs.constant(array.len() as i64));
            exprs.min(vec![sum, last])
        };
        let (min, max) = self.model.exprs.bounds(place);
        let at = |place: i64| {
            usize::try_from(place - 1)
                .ok()
                .and_then(|at| array.items().get(at))
                .or(default)
                .cloned()
        };
        let defined = self.defined(key);
        self.merge(place, (min..=max).map(at).collect(), defined)
    }

    #[cold]
    pub(super) fn missing_key(&self, array: &Array, key: &Value) -> Fault {
        let written = self.brief(key);
        let known = match array.keys() {
            _ if array.is_empty() => "it is empty".to_owned(),
            Keys::Indices => format!("its keys are 0..{}", array.len() - 1),
            Keys::Grid(whole) => {
                format!("its keys run from (0, 0) to ({}, {})", whole.height - 1, whole.width - 1)
            }
            Keys::Listed(keys) => {
                format!("its keys are {}", self.brief(&Value::list(keys.iter().take(30).cloned())))
            }
        };
        let error = Diagnostic::error(format!("there is no key {written}"));
        let in_frame =
            array.rectangle().zip(key.as_position()).and_then(|(frame, at)| frame.index_of(at));
        let first_kind = (!array.is_empty()).then(|| array.key(0).kind());
        let is_unlike = first_kind.is_some_and(|kind| kind != key.kind() && kind != Kind::Edge);
        let error = match key.as_int() {
            _ if in_frame.is_some() => error.label("that cell is blank").help(
                "a blank has no key: test `p in keys(…)` first, or write `get(…, p, default)`",
            ),
            Some(_) if array.rectangle().is_some() => error
                .label(known)
                .help("a cell of a grid is `g[row, column]`, and a row is `rows(g)[row]`"),
            Some(..0) if array.is_list() => error.label(known).help(
                "a negative index does not count from the end; the last item is `xs[len(xs) - 1]`",
            ),
            Some(at) if array.is_list() && at == array.len() as i64 => {
                error.label(known).help("keys start at 0")
            }
            _ => error.label(known),
        };
        // A key of the wrong kind is a slip whatever its value.
        if is_unlike
            && !key.is_loose()
            && !array.key(0).is_loose()
            && array.entries().all(|(own, _)| own.kind() != key.kind())
        {
            Fault::Invalid(error)
        } else {
            Fault::Undefined(error)
        }
    }
}
