//! The values are one of a list of rows: `(a, b, c) in table`.

use crate::model::Constraint;

#[derive(Debug)]
pub struct Table {
    rows: Vec<Vec<i64>>,
}

impl Table {
    pub fn new(mut rows: Vec<Vec<i64>>) -> Self {
        rows.sort_unstable();
        rows.dedup();
        Self { rows }
    }

    /// In increasing order, without repeats. Some may lie outside the domains.
    pub fn rows(&self) -> &[Vec<i64>] {
        &self.rows
    }
}

impl Constraint for Table {
    fn holds(&self, values: &[i64]) -> bool {
        self.rows.binary_search_by(|row| row[..].cmp(values)).is_ok()
    }
}
