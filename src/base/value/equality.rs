//! Equality, order and hashing of values, which go by meaning and agree with each other.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Data, Value};

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.data, &other.data) {
            (Data::Int(a), Data::Int(b)) => a.cmp(b),
            (Data::Position(a), Data::Position(b)) => a.cmp(b),
            _ if self.kind() != other.kind() => self.kind().cmp(&other.kind()),
            (Data::Text(a), Data::Text(b)) => a.cmp(b),
            (Data::Name(a), Data::Name(b)) => a.index.cmp(&b.index),
            (Data::Edge(a), Data::Edge(b)) => a.cmp(b),
            (Data::Graph(a), Data::Graph(b)) => (a.nodes(), a.edges()).cmp(&(b.nodes(), b.edges())),
            (Data::Unknown(a), Data::Unknown(b)) => a.cmp(b),
            (Data::Range(a), Data::Range(b)) if !a.is_empty() && !b.is_empty() => {
                (a.start, a.end).cmp(&(b.start, b.end))
            }
            _ => match (self.items(), other.items()) {
                (Some(a), Some(b)) => {
                    a.iter().cmp(b.iter()).then_with(|| compare_keys(self, other))
                }
                _ => self.as_int().cmp(&other.as_int()),
            },
        }
    }
}

/// Orders two collections of the same length by their keys.
fn compare_keys(a: &Value, b: &Value) -> Ordering {
    let key =
        |of: &Value, index: usize| of.as_array().map_or(index.into(), |array| array.key(index));
    match [a, b].into_iter().find(|value| value.sequence().is_none()).and_then(Value::items) {
        Some(items) => (0..items.len()).map(|i| key(a, i)).cmp((0..items.len()).map(|i| key(b, i))),
        None => Ordering::Equal,
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Int(a), Data::Int(b)) => a == b,
            (Data::Position(a), Data::Position(b)) => a == b,
            (Data::Array(a), Data::Array(b)) if Arc::ptr_eq(a, b) => true,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

/// Longer collections hash by their length and this many items, so that a huge range stays cheap.
const MOST_HASHED: usize = 4096;

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.data {
            Data::Int(number) => state.write_i64(*number),
            Data::Bool(truth) => state.write_i64((*truth).into()),
            Data::Text(text) => text.hash(state),
            Data::Name(name) => state.write_u32(name.index),
            Data::Position(at) => {
                state.write_usize(2);
                state.write_i64(at.row.into());
                state.write_i64(at.column.into());
            }
            Data::Edge(ends) => ends.iter().for_each(|end| end.hash(state)),
            Data::Graph(graph) => graph.nodes().hash(state),
            Data::Unknown(id) => id.hash(state),
            Data::Range(_) | Data::Array(_) => {
                let Some(items) = self.items() else { return };
                state.write_usize(items.len());
                items.iter().take(MOST_HASHED).for_each(|item| item.hash(state));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn a_tuple_a_list_and_a_range_of_the_same_items_are_one_value() {
        let items = [Value::from(1i64), Value::from(2i64)];
        let forms = [Value::tuple(&items), Value::list(items.clone()), Value::range(1, 2)];
        assert_eq!(forms.iter().collect::<HashSet<_>>().len(), 1);
        assert_ne!(forms[0], Value::edge(items[1].clone(), items[0].clone()));
    }
}
