//! Results of work on long lists of constants, kept so that it is done once however many unknowns
//! share the list.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Array, Data, Span, Value};
use crate::model::SharedConstraint;

/// Work on a shorter list is simply done again.
pub(super) const LONG: usize = 256;

/// One comprehension keeps this many results, and one list of rows this many tables.
const MOST_KEPT: usize = 64;

/// The options of a choice.
pub(super) type Options = Arc<[Option<Value>]>;

/// Each entry holds what its key points at, which keeps the address from being reused.
#[derive(Default)]
pub(super) struct Memos {
    letters: FxHashMap<char, Value>,
    comprehensions: FxHashMap<Span, Vec<(Vec<Value>, Value)>>,
    /// For options and a key: those options, and the item of each at the key.
    pub items: FxHashMap<(*const [Option<Value>], i64), [Options; 2]>,
    tables: FxHashMap<*const Array, Vec<KeptTable>>,
}

struct KeptTable {
    _rows: Arc<Array>,
    columns: Vec<Options>,
    table: SharedConstraint,
}

impl Memos {
    /// The text of one character.
    pub(super) fn letter(&mut self, letter: char) -> Value {
        self.letters.entry(letter).or_insert_with(|| Value::text(letter)).clone()
    }

    /// What the comprehension at `span` gave for these inputs.
    pub(super) fn comprehension(&self, span: Span, inputs: &[Value]) -> Option<Value> {
        let kept =
            self.comprehensions.get(&span)?.iter().find(|(own, _)| are_identical(own, inputs));
        kept.map(|(_, result)| result.clone())
    }

    /// Gives the result back, or an earlier list of the same items, so that work on that is shared too.
    pub(super) fn keep_comprehension(
        &mut self,
        span: Span,
        inputs: Vec<Value>,
        result: Value,
    ) -> Value {
        let kept = self.comprehensions.entry(span).or_default();
        let is_same = |earlier: &&Value| match (earlier.as_array(), result.as_array()) {
            (Some(a), Some(b)) => a.is_list() && b.is_list() && are_identical(a.items(), b.items()),
            _ => false,
        };
        let result =
            kept.iter().map(|(_, earlier)| earlier).find(is_same).unwrap_or(&result).clone();
        if kept.len() < MOST_KEPT {
            kept.push((inputs, result.clone()));
        }
        result
    }

    /// The table of these rows, coded for unknowns with these options.
    pub(super) fn table(&self, rows: &Arc<Array>, columns: &[Options]) -> Option<SharedConstraint> {
        let kept = self.tables.get(&Arc::as_ptr(rows))?.iter().find(|it| it.columns == columns);
        kept.map(|it| it.table.clone())
    }

    pub(super) fn keep_table(
        &mut self,
        rows: &Arc<Array>,
        columns: Vec<Options>,
        table: SharedConstraint,
    ) {
        if rows.len() >= LONG {
            let kept = self.tables.entry(Arc::as_ptr(rows)).or_default();
            if kept.len() < MOST_KEPT {
                kept.push(KeptTable { _rows: rows.clone(), columns, table });
            }
        }
    }
}

fn are_identical(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_identical(a, b))
}

/// Whether no program could tell two values apart. `==` is looser: to it, `true` is `1`.
fn is_identical(a: &Value, b: &Value) -> bool {
    a.is_loose() == b.is_loose()
        && match (a.data(), b.data()) {
            (Data::Array(a), Data::Array(b)) => Arc::ptr_eq(a, b),
            (Data::Edge(a), Data::Edge(b)) => Arc::ptr_eq(a, b),
            (Data::Graph(a), Data::Graph(b)) => Arc::ptr_eq(a, b),
            (x, y) => std::mem::discriminant(x) == std::mem::discriminant(y) && a == b,
        }
}
