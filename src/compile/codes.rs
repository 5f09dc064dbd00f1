//! Values of any kind as integers, so that constraints need know only integers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use crate::base::{Data, Diagnostic, Kind, Value};
use crate::model::Expr;

/// The values that have codes so far. A value's code is its index.
pub(super) type Dictionary = IndexSet<Value, FxBuildHasher>;

/// A code for each value, and the condition that each is defined.
pub(super) type Coded = (Vec<Expr>, Vec<Expr>);

impl Compiler<'_> {
    pub(super) fn numbers(&mut self, values: &[Value]) -> Outcome<Coded> {
        values
            .iter()
            .map(|value| self.number(value).map(|number| (number.value, number.defined)))
            .collect()
    }

    /// Codes that are equal exactly where the values are.
    pub(super) fn codes(&mut self, values: &[Value]) -> Outcome<Coded> {
        if values.iter().all(|value| self.is_number(value)) {
            return self.numbers(values);
        }
        if let Some(coded) = self.codes_by_component(values)? {
            return Ok(coded);
        }
        self.codes_in_dictionary(values)
    }

    /// Codes that are indices into a list of every constant that the values can be.
    pub(super) fn codes_in_dictionary(&mut self, values: &[Value]) -> Outcome<Coded> {
        let mut dictionary = Dictionary::default();
        let coded =
            self.coded_by(values, &mut |value| dictionary.insert_full(value.clone()).0 as i64)?;
        for other in dictionary.iter().skip(1) {
            self.check_alike(&dictionary[0], other)?;
        }
        Ok(coded)
    }

    /// Each value's code under `code`, which sees every constant that the value can be.
    pub(super) fn coded_by(
        &mut self,
        values: &[Value],
        code: &mut dyn FnMut(&Value) -> i64,
    ) -> Outcome<Coded> {
        let codes = values.iter().map(|value| match self.as_choice(value) {
            // Nothing is left to settle in these, so an option costs no more than its code.
            Some(choice) if choice.is_plain() => {
                self.spend(choice.options.len() / 4)?;
                let codes = choice.options.iter().map(|it| it.as_ref().map(|it| code(it).into()));
                self.merge(choice.index, codes.collect(), choice.defined)
            }
            _ => self.by_constants(value, &mut |_, constant| Ok(code(constant).into())),
        });
        let codes: Vec<Value> = codes.collect::<Outcome<_>>()?;
        self.numbers(&codes)
    }

    /// Tuples of unknowns, read as the digits of a number. That is far cheaper than trying every combination.
    fn codes_by_component(&mut self, values: &[Value]) -> Outcome<Option<Coded>> {
        let length = values.first().and_then(Value::sequence).map(|items| items.len());
        let is_uniform =
            values.iter().all(|value| value.sequence().map(|items| items.len()) == length);
        let Some(length) = length.filter(|_| is_uniform && values.iter().any(Value::has_unknowns))
        else {
            return Ok(None);
        };
        let (mut codes, mut defined) =
            (vec![Expr::FALSE; values.len()], vec![Expr::TRUE; values.len()]);
        for place in 0..length {
            let column: Vec<Value> =
                values.iter().filter_map(|value| Some(value.items()?.get(place))).collect();
            let (digits, digits_defined) = self.codes(&column)?;
            let exprs = &mut self.model.exprs;
            let bounds = digits.iter().map(|&digit| exprs.bounds(digit));
            let (min, max) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            let base = max.checked_sub(min).and_then(|span| span.checked_add(1));
            for (index, code) in codes.iter_mut().enumerate() {
                match base.map(|base| {
                    exprs.linear([(base, *code), (1, digits[index])], min.saturating_neg())
                }) {
                    Some(Ok(longer)) => *code = longer,
                    _ => return self.codes_by_first_equal(values).map(Some),
                }
                defined[index] = exprs.all([defined[index], digits_defined[index]]);
            }
        }
        Ok(Some((codes, defined)))
    }

    /// Codes each value by the index of the first that equals it. Serves values of any size.
    fn codes_by_first_equal(&mut self, values: &[Value]) -> Outcome<Coded> {
        let mut coded = Coded::default();
        for (index, value) in values.iter().enumerate() {
            let mut code = self.model.exprs.constant(index as i64);
            for (earlier, other) in values[..index].iter().enumerate().rev() {
                let (same, earlier) =
                    (self.equal(other, value)?, self.model.exprs.constant(earlier as i64));
                code = self.model.exprs.if_then_else(same, earlier, code);
            }
            coded.extend([(code, self.defined(value))]);
        }
        Ok(coded)
    }

    /// Codes in the same order as the values. Also gives the value of each code, unless they are numbers.
    pub(super) fn ranks(&mut self, values: &[Value]) -> Outcome<(Coded, Option<Dictionary>)> {
        if values.iter().all(|value| self.is_number(value)) {
            return Ok((self.numbers(values)?, None));
        }
        if values.iter().any(|value| value.as_array().is_some_and(|array| array.has_unknowns())) {
            return Err(Fault::with_help(
                "lists of unknowns compare only with `==` and `!=`",
                "to order them, write `lex_less(xs, ys)`",
            ));
        }
        let mut seen = Dictionary::default();
        self.coded_by(values, &mut |value| {
            seen.insert(value.clone());
            0
        })?;
        seen.sort();
        for (lesser, greater) in seen.iter().zip(seen.iter().skip(1)) {
            self.check_ordered(lesser, greater)?;
        }
        let coded =
            self.coded_by(values, &mut |value| seen.get_index_of(value).unwrap_or(0) as i64)?;
        Ok((coded, Some(seen)))
    }

    /// Checks that two constants may be tested for equality.
    pub(super) fn check_alike(&self, a: &Value, b: &Value) -> Outcome<()> {
        if a.is_loose() || b.is_loose() {
            Ok(())
        } else {
            self.check_kinds(a, b, Self::check_alike)
        }
    }

    /// Checks that one of two constants may be said to come first.
    pub(super) fn check_ordered(&self, a: &Value, b: &Value) -> Outcome<()> {
        self.check_kinds(a, b, Self::check_ordered)
    }

    #[inline]
    fn check_kinds(
        &self,
        a: &Value,
        b: &Value,
        parts: fn(&Self, &Value, &Value) -> Outcome<()>,
    ) -> Outcome<()> {
        match (a.data(), b.data()) {
            _ if a.kind() != b.kind() => Err(self.unlike(a, b)),
            (Data::Array(_), _) | (_, Data::Array(_)) => {
                let (Some(a_items), Some(b_items)) = (a.items(), b.items()) else { return Ok(()) };
                // The items of a list are all alike, or all loose. Those of a tuple need not be.
                let telling = if a.is_tuple() || b.is_tuple() { usize::MAX } else { 1 };
                a_items
                    .iter()
                    .zip(b_items.iter())
                    .take(telling)
                    .try_for_each(|(a, b)| parts(self, &a, &b))
            }
            _ => Ok(()),
        }
    }

    #[cold]
    pub(super) fn unlike(&self, a: &Value, b: &Value) -> Fault {
        let error = Diagnostic::error(format!(
            "{} cannot be compared with {}",
            self.describe(a),
            self.describe(b)
        ));
        let either = |test: &dyn Fn(&Value) -> bool| test(a) || test(b);
        let has_number = either(&|value| self.is_number(value));
        Fault::from(
            if has_number
                && either(&|value| value.as_text().is_some_and(|text| text.parse::<i64>().is_ok()))
            {
                error.help("write the number without quotes, or read the text with `int(…)`")
            } else if either(&|value| value.kind() == Kind::Edge) && either(&Value::is_tuple) {
                error.help("an edge is written `edge(a, b)`")
            } else if either(&|value| value.as_text().is_some())
                && either(&|value| matches!(value.kind(), Kind::Name(_)))
            {
                error.help("an enum's names are written without quotes")
            } else if either(&|value| value.as_text().is_some())
                && either(&|value| value.sequence().is_some())
            {
                error.help("the list of a text's letters is `split(word, \"\")`")
            } else if has_number && either(&|value| value.items().is_some() && !value.is_tuple()) {
                error.help(
                    "to test each item, write `all(v > 0 for v in xs)`; for one of them, `x in xs`",
                )
            } else if has_number && either(&Value::is_loose) {
                error.help("test it first, with `is_number(…)`")
            } else {
                error
            },
        )
    }
}
