//! `(a, b, c) in rows`.

use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::Outcome;
use crate::base::{Array, Value};
use crate::constraints::table::Table;
use crate::model::{Expr, SharedConstraint};

impl Compiler<'_> {
    /// The condition that a tuple of unknowns is one of these constant rows.
    ///
    /// A column's codes depend only on the rows and on the values that its unknown can take, so
    /// tuples over the same values share one constraint.
    pub(super) fn table(&mut self, tuple: &[Value], rows: &Arc<Array>) -> Outcome<Expr> {
        let plain = |item: &Value| self.as_choice(item).filter(|it| it.is_plain());
        let choices: Option<Vec<_>> = tuple.iter().map(plain).collect();
        let key = choices.map(|all| all.iter().map(|it| it.options.clone()).collect::<Vec<_>>());
        if let Some(table) = key.as_ref().and_then(|key| self.memos.table(rows, key)) {
            let codes = tuple
                .iter()
                .map(|item| Ok(self.codes_in_dictionary(std::slice::from_ref(item))?.0[0]));
            let scope = codes.collect::<Outcome<_>>()?;
            return Ok(self.model.exprs.holds(table, scope));
        }
        let (table, scope) = self.coded_table(tuple, rows)?;
        if let Some(key) = key {
            self.memos.keep_table(rows, key, table.clone());
        }
        Ok(self.model.exprs.holds(table, scope))
    }

    fn coded_table(
        &mut self,
        tuple: &[Value],
        rows: &Array,
    ) -> Outcome<(SharedConstraint, Vec<Expr>)> {
        let mut fitting = Vec::new();
        for row in rows.items() {
            match row.sequence() {
                Some(row) if row.len() == tuple.len() => fitting.push(row),
                None if !row.is_loose() => return Err(self.unlike(&Value::tuple(tuple), row)),
                _ => {}
            }
        }
        if let Some(row) = rows.items().first().filter(|_| fitting.is_empty()) {
            return Err(format!(
                "no row has {} items: the first is {}",
                tuple.len(),
                self.describe(row)
            )
            .into());
        }
        self.spend(fitting.len() * tuple.len())?;
        let (mut scope, mut coded) = (Vec::new(), vec![Vec::new(); fitting.len()]);
        for (place, item) in tuple.iter().enumerate() {
            let column: Vec<Value> = std::iter::once(item.clone())
                .chain(fitting.iter().map(|row| row.get(place)))
                .collect();
            let (codes, _) = match column.iter().all(|value| self.is_number(value)) {
                true => self.numbers(&column)?,
                false => self.codes_in_dictionary(&column)?,
            };
            scope.push(codes[0]);
            coded
                .iter_mut()
                .zip(&codes[1..])
                .for_each(|(row, &code)| row.extend(self.model.exprs.as_constant(code)));
        }
        Ok((SharedConstraint::new(Table::new(coded)).named("table"), scope))
    }
}
