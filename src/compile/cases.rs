//! Any function of an unknown: try each of its values, and merge the results into one unknown.

use std::sync::Arc;

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::term::{Choice, Number, Term, leaves, replace, settle};
use crate::base::{Diagnostic, Value};
use crate::model::{Comparison, Expr, Node, Support};

/// The most values, or combinations of them, that are tried one by one.
pub(super) const MOST_CASES: u64 = 1 << 20;

/// What is known while one case is tried: that `selector` has the value `code`.
#[derive(Clone, Copy)]
pub(super) struct Case {
    selector: Expr,
    code: i64,
}

impl Compiler<'_> {
    pub(super) fn width(&self, expr: Expr) -> u64 {
        let (min, max) = self.model.exprs.bounds(expr);
        max.abs_diff(min).saturating_add(1)
    }

    /// The expression whose values are the fewest cases that decide `expr`.
    fn selector(&mut self, expr: Expr) -> Expr {
        let Support::One(var) = self.model.exprs.support(expr) else { return expr };
        let domain = &self.model.variables[var.index()].domain;
        // The variable itself is best even when somewhat wider: it has no cases that cannot happen.
        match domain.size() <= self.width(expr).max(1024) {
            true => self.model.exprs.variable(var, domain.bounds()),
            false => expr,
        }
    }

    /// How many cases `choice` would make of a value.
    pub(super) fn case_count(&mut self, value: &Value) -> u64 {
        self.selector_of(value).map_or(u64::MAX, |selector| self.width(selector))
    }

    fn selector_of(&mut self, value: &Value) -> Option<Expr> {
        match self.term(value)? {
            Term::Choice(choice) => Some(choice.index),
            &Term::Truth(expr) | &Term::Number(Number { value: expr, .. }) => {
                Some(self.selector(expr))
            }
            Term::Open(_) | Term::Region(_) => None,
        }
    }

    /// Any single value as a choice among its cases.
    pub(super) fn choice(&mut self, value: &Value) -> Outcome<Arc<Choice>> {
        let (number, is_truth) = match self.term(value) {
            Some(Term::Choice(choice)) => return Ok(choice.clone()),
            Some(Term::Number(number)) => (*number, false),
            Some(Term::Truth(condition)) => (Number::total(*condition), true),
            Some(_) => return Err(self.must_be_known(value)),
            None => {
                return Ok(self.new_choice(Expr::FALSE, [Some(value.clone())].into(), Expr::TRUE));
            }
        };
        let index = self.selector(number.value);
        if self.width(index) > MOST_CASES {
            return Err(too_many_cases());
        }
        self.spend(self.width(index) as usize)?;
        let (min, max) = self.model.exprs.bounds(index);
        let order = self.model.exprs.under([number.value]);
        let options = (min..=max).map(|code| {
            let number = self.under_case(number.value, &order, Case { selector: index, code })?;
            let option = if is_truth { Value::from(number != 0) } else { Value::from(number) };
            Some(if value.is_loose() { option.loosened() } else { option })
        });
        let options = options.collect();
        Ok(self.new_choice(index, options, number.defined))
    }

    pub(super) fn new_choice(
        &self,
        index: Expr,
        options: Arc<[Option<Value>]>,
        defined: Expr,
    ) -> Arc<Choice> {
        Arc::new(Choice { index, first: self.model.exprs.bounds(index).0, options, defined })
    }

    /// The value of `expr` in a case, if that decides it. `order` is the expressions under it.
    fn under_case(&mut self, expr: Expr, order: &[Expr], case: Case) -> Option<i64> {
        let exprs = &self.model.exprs;
        match (exprs.node(case.selector), exprs.support(expr)) {
            _ if expr == case.selector => Some(case.code),
            (Node::Var(var), Support::One(only)) if *var == only => {
                let (evaluation, assignment) = &mut self.scratch;
                assignment.resize(self.model.variables.len(), 0);
                assignment[var.index()] = case.code;
                evaluation.run_only(exprs, order, assignment);
                Some(evaluation.value(expr))
            }
            _ => exprs.as_constant(expr),
        }
    }

    /// Applies `work` to each option of a choice, and merges the results.
    ///
    /// In every assignment the result has the value that `work` gives for the option picked there,
    /// and is undefined exactly where the choice or that value is.
    pub(super) fn split(
        &mut self,
        choice: &Choice,
        work: &mut dyn FnMut(&mut Self, &Value, Case) -> Outcome<Value>,
    ) -> Outcome<Value> {
        self.spend(choice.options.len())?;
        let mut results = Vec::with_capacity(choice.options.len());
        for (offset, option) in choice.options.iter().enumerate() {
            let case = Case { selector: choice.index, code: choice.first + offset as i64 };
            results.push(match option.as_ref().map(|option| work(self, option, case)) {
                Some(Ok(result)) => Some(result),
                Some(Err(Fault::Undefined(_))) => {
                    self.met_undefined = true;
                    None
                }
                Some(Err(Fault::Invalid(_)))
                    if self.tested.contains(&choice.index)
                        && option
                            .as_ref()
                            .is_some_and(|it| it.is_loose() && !self.is_number(it)) =>
                {
                    None
                }
                Some(Err(fault)) => return Err(fault),
                None => None,
            });
        }
        self.merge(choice.index, results, choice.defined)
    }

    /// Applies `work` to each constant that `value` can be.
    ///
    /// Each level fixes one selector, and with it every unknown in `value` that it decides.
    pub(super) fn by_constants(
        &mut self,
        value: &Value,
        work: &mut dyn FnMut(&mut Self, &Value) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let leaves = leaves(value);
        let Some(leaf) = leaves.first() else { return work(self, value) };
        if self.combinations(&leaves) > MOST_CASES {
            let open = leaves.iter().find(|leaf| self.selector_of(leaf).is_none());
            return Err(open.map_or_else(too_many_cases, |open| self.must_be_known(open)));
        }
        let choice = self.choice(leaf)?;
        self.split(&choice, &mut |this, option, case| {
            let rest = replace(value, leaf, option);
            let terms = std::mem::take(&mut this.terms);
            let rest = settle(&rest, &terms, &mut |expr| {
                let is_simple = matches!(this.model.exprs.support(expr), Support::One(_));
                let order = if is_simple { this.model.exprs.under([expr]) } else { Vec::new() };
                this.under_case(expr, &order, case)
            });
            this.terms = terms;
            this.by_constants(&rest.ok_or_else(|| Fault::undefined("this is undefined"))?, work)
        })
    }

    /// How many cases `by_constants` would try for these unknowns.
    pub(super) fn combinations(&mut self, leaves: &[Value]) -> u64 {
        let Some(mut selectors) =
            leaves.iter().map(|leaf| self.selector_of(leaf)).collect::<Option<Vec<Expr>>>()
        else {
            return u64::MAX;
        };
        selectors.sort_unstable();
        selectors.dedup();
        selectors.iter().fold(1, |product, &selector| product.saturating_mul(self.width(selector)))
    }

    /// `options[index - min]` as one value, with an option for each value within the bounds of `index`.
    pub(super) fn merge(
        &mut self,
        index: Expr,
        options: Vec<Option<Value>>,
        defined: Expr,
    ) -> Outcome<Value> {
        let values = || options.iter().flatten();
        let Some(example) = values().next() else {
            let nothing = self.new_choice(index, options.into(), defined);
            return Ok(self.unknown(Term::Choice(nothing)));
        };
        if values().all(|value| self.is_condition(value)) {
            let each = options
                .iter()
                .map(|option| option.as_ref().map_or(Ok(Expr::FALSE), |v| self.condition(v)));
            let picked = self.pick_condition(index, each.collect::<Outcome<_>>()?);
            let condition = self.model.exprs.all([defined, picked]);
            return Ok(self.truth(condition, true));
        }
        if values().all(|value| self.is_number(value)) {
            let number = self.pick_number(index, &options, example)?;
            let defined = self.model.exprs.all([defined, number.defined]);
            let merged = self.unknown(Term::Number(Number { defined, ..number }));
            return Ok(if values().any(Value::is_loose) { merged.loosened() } else { merged });
        }
        if values().any(|value| self.as_choice(value).is_some()) {
            return self.merge_choices(index, &options, defined);
        }
        let is_mixed =
            values().any(|value| !value.has_unknowns() && value.kind() != example.kind());
        let options = options
            .into_iter()
            .map(|option| if is_mixed { option.map(Value::loosened) } else { option });
        let choice = self.new_choice(index, options.collect(), defined);
        Ok(self.unknown(Term::Choice(choice)))
    }

    /// The unknown that has this value in every assignment, or with `None` is always undefined.
    pub(super) fn always(&mut self, value: Option<Value>) -> Outcome<Value> {
        match value {
            Some(value) if self.term(&value).is_some() => Ok(value),
            value => self.merge(Expr::FALSE, vec![value], Expr::TRUE),
        }
    }

    fn pick_number(
        &mut self,
        index: Expr,
        options: &[Option<Value>],
        filler: &Value,
    ) -> Outcome<Number> {
        let filled = || options.iter().map(|option| option.as_ref().unwrap_or(filler));
        let value = match filled().map(Value::as_int).collect() {
            Some(table) => self.model.exprs.lookup(index, table),
            None => {
                let each = filled()
                    .map(|option| Ok(self.number(option)?.value))
                    .collect::<Outcome<_>>()?;
                self.model.exprs.element(index, each)
            }
        };
        let each = options
            .iter()
            .map(|option| option.as_ref().map_or(Expr::FALSE, |v| self.defined(v)))
            .collect();
        Ok(Number { value, defined: self.pick_condition(index, each) })
    }

    /// `conditions[index - min]`, as a plain comparison where one will do.
    pub(super) fn pick_condition(&mut self, index: Expr, conditions: Vec<Expr>) -> Expr {
        let exprs = &mut self.model.exprs;
        let first = exprs.bounds(index).0;
        if let [otherwise, then] = conditions[..]
            && first == 0
            && otherwise != then
        {
            match (then, otherwise) {
                (_, Expr::FALSE) => return exprs.all([index, then]),
                (_, Expr::TRUE) => return exprs.implies(index, then),
                _ => {}
            }
        }
        let count =
            |wanted: Expr| conditions.iter().filter(|&&condition| condition == wanted).count();
        let (trues, falses) = (count(Expr::TRUE), count(Expr::FALSE));
        let (comparison, odd_one) = match (trues, falses) {
            _ if trues + falses < conditions.len() => return exprs.element(index, conditions),
            (1, 1..) => (Comparison::Equal, Expr::TRUE),
            (1.., 1) => (Comparison::Unequal, Expr::FALSE),
            _ => return exprs.element(index, conditions),
        };
        let code =
            exprs.constant(first + conditions.iter().take_while(|&&c| c != odd_one).count() as i64);
        exprs.compare(comparison, index, code)
    }

    /// Merges options of which some are choices themselves, by laying their options end to end.
    fn merge_choices(
        &mut self,
        index: Expr,
        options: &[Option<Value>],
        defined: Expr,
    ) -> Outcome<Value> {
        let mut all: Vec<Option<Value>> = Vec::new();
        let (mut indices, mut each_defined) = (Vec::new(), Vec::new());
        // Options that share their values, as the cells of one array do, share a stretch.
        let mut last: Option<(Arc<[Option<Value>]>, i64)> = None;
        for option in options {
            let inner = match option.as_ref().and_then(|value| self.as_choice(value)) {
                Some(inner) => inner,
                None => self.new_choice(Expr::FALSE, [option.clone()].into(), Expr::TRUE),
            };
            let start = match &last {
                Some((shared, start)) if Arc::ptr_eq(shared, &inner.options) => *start,
                _ => {
                    self.reserve(inner.options.len())?;
                    all.extend_from_slice(&inner.options);
                    (all.len() - inner.options.len()) as i64
                }
            };
            indices.push(self.model.exprs.linear([(1, inner.index)], start - inner.first)?);
            each_defined.push(inner.defined);
            last = Some((inner.options.clone(), start));
        }
        let inner_defined = self.pick_condition(index, each_defined);
        let defined = self.model.exprs.all([defined, inner_defined]);
        let index = self.model.exprs.element(index, indices);
        self.merge(index, all, defined)
    }
}

fn too_many_cases() -> Fault {
    Diagnostic::error("this depends on unknowns with too many values to try one by one")
        .note(format!(
            "at most {} combinations are tried",
            crate::base::text::with_commas(MOST_CASES)
        ))
        .help("narrow their domains, or use arithmetic and comparisons, which take any range")
        .into()
}
