//! `var` and `helper`.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::compiler::{Compiler, OVERHEAD, deeper};
use super::fault::{Fault, Outcome};
use super::memo::LONG;
use super::program::Binding;
use super::term::{Number, Term};
use crate::base::limits::VARIABLES;
use crate::base::{Array, Data, Diagnostic, Keys, Rectangle, Value};
use crate::model::{Declaration, Domain, Expr, Role, Var, Variable};
use crate::syntax::ast::{Dimension, Expression, Unknown};

/// A domain, ready to make any number of variables.
struct Template {
    domain: Domain,
    values: Decoding,
}

/// How a variable's code becomes its value.
enum Decoding {
    Itself,
    Numbers(Arc<[i64]>),
    Others(Arc<[Option<Value>]>),
    /// The domain is empty.
    Nothing,
}

type KeySet = IndexSet<Value, FxBuildHasher>;

impl<'a> Compiler<'a> {
    pub(super) fn declare(
        &mut self,
        role: Role,
        unknowns: &'a [Unknown],
        domain: &'a Expression,
        guard: Expr,
    ) -> Outcome<()> {
        match (role, self.conditional_call) {
            (Role::Helper, Some(call)) => {
                return Err(self.misplaced_helper(call, &unknowns[0]).into());
            }
            (Role::Answer, _) => self.unconditional("a `var`", guard)?,
            _ => {}
        }
        for unknown in unknowns {
            let name = &unknown.name;
            // Blocks have scopes of their own, but a solution has one name for each `var`.
            if role == Role::Answer && !self.var_names.insert(&name.text) {
                return Err(
                    self.place(format!("two vars are called `{}`", name.text).into(), name.span)
                );
            }
            let first = self.model.variables.len();
            let mut items = Vec::new();
            let is_keyed = unknown
                .dimensions
                .iter()
                .any(|dimension| dimension.binder.is_some() || dimension.filter.is_some());
            let keys = if is_keyed {
                let mut keys = KeySet::default();
                self.keyed_variables(&unknown.dimensions, &mut Vec::new(), &mut |this, key| {
                    let template = this.template(domain)?;
                    items.push(this.variable(&template, role, domain, guard)?);
                    this.insert_key(&mut keys, key)
                })
                .map(|()| Some(Keys::of(keys)))
            } else {
                self.plain_keys(&unknown.dimensions).and_then(|(keys, count)| {
                    let template = self.template(domain)?;
                    items = (0..count)
                        .map(|_| self.variable(&template, role, domain, guard))
                        .collect::<Outcome<_>>()?;
                    Ok(keys)
                })
            };
            let keys = keys.map_err(|fault| self.place(fault, name.span))?;
            if let Binding::Slot(slot) = *self.program.binding(name) {
                self.slots[slot] = match &keys {
                    Some(keys) => Some(Array::new(keys.clone(), items).into()),
                    None => items.pop(),
                };
            }
            let variables = first..self.model.variables.len();
            self.model.declarations.push(Declaration {
                name: name.text.to_string(),
                span: name.span,
                role,
                variables,
                keys,
                frame: None,
            });
        }
        Ok(())
    }

    fn misplaced_helper(&self, call: crate::base::Span, helper: &Unknown) -> Diagnostic {
        let sources = &self.program.sources;
        Diagnostic::error(
            "a definition that declares a `helper` may stand only where it must simply hold",
        )
        .at(sources.locate(call))
        .label("here it is used as a condition")
        .related(sources.locate(helper.name.span), "it declares this helper")
        .help("in place of the helper, write `any(… for h in values)`, which may stand anywhere")
    }

    /// A dimension's keys as a list: a number `n` stands for `0..<n`.
    fn dimension(&mut self, dimension: &'a Dimension) -> Outcome<Value> {
        let keys = self.known(&dimension.keys)?;
        let keys = match keys.data() {
            Data::Int(size @ 0..) => Ok(Value::range(0, size - 1)),
            Data::Int(size) => Err(format!("an array cannot have {size} items").into()),
            _ if keys.items().is_some() => Ok(keys),
            _ => self.array(&keys).map(|keys| Data::Array(keys).into()),
        };
        keys.map_err(|fault| self.place(fault, dimension.keys.span))
    }

    /// The keys of an array whose dimensions name nothing, and how many there are.
    fn plain_keys(&mut self, dimensions: &'a [Dimension]) -> Outcome<(Option<Keys>, usize)> {
        let lists: Vec<Value> =
            dimensions.iter().map(|dimension| self.dimension(dimension)).collect::<Outcome<_>>()?;
        let sizes: Vec<usize> = lists.iter().filter_map(|list| Some(list.items()?.len())).collect();
        let count = sizes.iter().fold(1, |product: usize, size| product.saturating_mul(*size));
        VARIABLES.check(count.saturating_add(self.model.variables.len()))?;
        let count_from_zero =
            lists.iter().all(|list| matches!(list.data(), Data::Range(range) if range.start == 0));
        let whole = match &lists[..] {
            [only] => only.as_array().and_then(|keys| Rectangle::filled_by(keys.items().iter())),
            _ => None,
        };
        let keys = match sizes[..] {
            _ if whole.is_some() => whole.map(Keys::Grid),
            [] => None,
            [_] if count_from_zero => Some(Keys::Indices),
            [height, width] if count_from_zero && count > 0 => {
                Some(Keys::Grid(Rectangle { height, width }))
            }
            _ if count == 0 => Some(Keys::Indices),
            _ => {
                let mut keys = KeySet::default();
                self.keyed_variables(dimensions, &mut Vec::new(), &mut |this, key| {
                    this.insert_key(&mut keys, key)
                })?;
                Some(Keys::of(keys))
            }
        };
        Ok((keys, count))
    }

    /// Calls `each` on every key, with the dimensions' names bound.
    fn keyed_variables(
        &mut self,
        dimensions: &'a [Dimension],
        parts: &mut Vec<Value>,
        each: &mut dyn FnMut(&mut Self, Value) -> Outcome<()>,
    ) -> Outcome<()> {
        let Some(dimension) = dimensions.first() else {
            return each(
                self,
                if let [only] = &parts[..] { only.clone() } else { Value::tuple(parts) },
            );
        };
        let keys = self.dimension(dimension)?;
        let Some(items) = keys.items() else { return Ok(()) };
        self.spend(items.len())?;
        for (index, item) in items.iter().enumerate() {
            let own_key = || keys.as_array().map_or(index.into(), |array| array.key(index));
            // `var x[v at k in xs]` is keyed as `xs` is.
            parts.push(if dimension.binder.as_ref().is_some_and(|binder| binder.key.is_some()) {
                own_key()
            } else {
                item.clone()
            });
            let mut go_on = |this: &mut Self| {
                let passes =
                    dimension.filter.as_ref().map(|filter| this.known(filter)).transpose()?;
                match passes.map_or(Ok(Expr::TRUE), |passes| this.condition(&passes))? {
                    Expr::TRUE => deeper(|| this.keyed_variables(&dimensions[1..], parts, each)),
                    _ => Ok(()),
                }
            };
            match &dimension.binder {
                Some(binder) => self.with_bound(binder, item, own_key, go_on)?,
                None => go_on(self)?,
            }
            parts.pop();
        }
        Ok(())
    }

    fn insert_key(&mut self, keys: &mut KeySet, key: Value) -> Outcome<()> {
        self.spend(2 + key.as_array().map_or(0, |parts| OVERHEAD + parts.len()))?;
        keys.replace(key).map_or(Ok(()), |key| {
            Err(Fault::with_help(
                format!("the key {} stands twice", self.brief(&key)),
                "a dimension lists the keys themselves: write `keys(xs)`, `cells(grid)` or `distinct(xs)`",
            ))
        })
    }

    fn template(&mut self, written: &'a Expression) -> Outcome<Arc<Template>> {
        let values = self.known(written)?;
        if let Data::Range(range) = values.data()
            && !range.is_empty()
        {
            let domain = Domain::Interval { min: range.start as i64, max: (range.end - 1) as i64 };
            return Ok(Arc::new(Template { domain, values: Decoding::Itself }));
        }
        let list = self.array(&values).map_err(|fault| self.place(fault, written.span))?;
        match list.len() {
            ..LONG => self.listed_template(&list).map(Arc::new),
            _ => self.remember(&list, "domain", |this| this.listed_template(&list)),
        }
    }

    fn listed_template(&mut self, list: &Array) -> Outcome<Template> {
        self.spend(OVERHEAD + 2 * list.len())?;
        let distinct: Vec<Value> =
            list.items().iter().cloned().collect::<KeySet>().into_iter().collect();
        let as_integer =
            |value: &Value| if let Data::Int(number) = value.data() { Some(*number) } else { None };
        let numbers: Option<Arc<[i64]>> = distinct.iter().map(as_integer).collect();
        let (domain, values) = match numbers {
            _ if distinct.is_empty() => (Domain::Bool, Decoding::Nothing),
            _ if distinct.iter().map(Value::as_bool).eq([Some(false), Some(true)]) => {
                (Domain::Bool, Decoding::Itself)
            }
            Some(numbers)
                if numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) =>
            {
                (
                    Domain::Interval { min: numbers[0], max: numbers[numbers.len() - 1] },
                    Decoding::Itself,
                )
            }
            Some(numbers) => (Domain::Listed(distinct.into()), Decoding::Numbers(numbers)),
            None => (
                Domain::Listed(distinct[..].into()),
                Decoding::Others(distinct.into_iter().map(Some).collect()),
            ),
        };
        Ok(Template { domain, values })
    }

    fn variable(
        &mut self,
        template: &Template,
        role: Role,
        written: &Expression,
        guard: Expr,
    ) -> Outcome<Value> {
        VARIABLES.check(self.model.variables.len() + 1)?;
        self.spend(OVERHEAD)?;
        let var = Var(self.model.variables.len() as u32);
        self.model.variables.push(Variable { domain: template.domain.clone(), role });
        let code = self.model.exprs.variable(var, template.domain.bounds());
        let term = match &template.values {
            Decoding::Itself if template.domain == Domain::Bool => Term::Truth(code),
            Decoding::Itself => Term::Number(Number::total(code)),
            Decoding::Numbers(table) => {
                self.spend(table.len() / 8)?;
                Term::Number(Number::total(self.model.exprs.lookup(code, table.clone())))
            }
            Decoding::Others(options)
                if options.iter().flatten().all(|value| value.as_int().is_some()) =>
            {
                return self.merge(code, options.to_vec(), Expr::TRUE);
            }
            Decoding::Others(options) => {
                Term::Choice(self.new_choice(code, options.clone(), Expr::TRUE))
            }
            Decoding::Nothing => {
                self.post(Expr::FALSE, guard, written.span, None)?;
                Term::Choice(self.new_choice(Expr::FALSE, [None].into(), Expr::TRUE))
            }
        };
        Ok(self.unknown(term))
    }

    /// Lets an array keyed by some cells of a grid param be shown on that grid.
    pub(super) fn frame_declarations(&mut self) {
        let frames: Vec<Rectangle> =
            self.model.params.values().filter_map(|param| param.as_array()?.rectangle()).collect();
        for declaration in &mut self.model.declarations {
            if let Some(Keys::Listed(keys)) = &declaration.keys {
                let holds = |frame: &&Rectangle| {
                    keys.iter()
                        .all(|key| key.as_position().and_then(|at| frame.index_of(at)).is_some())
                };
                declaration.frame = frames.iter().find(holds).copied();
            }
        }
    }
}
