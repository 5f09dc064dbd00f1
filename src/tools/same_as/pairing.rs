//! Matches the vars of two models by name and key, and their values by spelling.

use rustc_hash::FxHashMap;

use crate::base::text::counted;
use crate::base::{Diagnostic, Value};
use crate::model::{Comparison, Declaration, Domain, Expr, Exprs, Model, Overflow, Role, Var};
use crate::tools::answer::Answer;
use crate::tools::models::{code_by_spelling, spelling};

/// An interval with more values than this is not written out as a table.
const MOST_TABULATED: u64 = 4096;

pub(super) struct Pairing<'a> {
    pub from: &'a Model,
    pub to: &'a Model,
    /// For each variable of `to`, its namesake in `from`. Only a helper may lack one.
    namesakes: Vec<Option<Var>>,
}

fn keyed(declaration: &Declaration) -> impl Iterator<Item = (Option<String>, Var)> {
    let vars = declaration.variables.clone().map(|index| Var(index as u32));
    vars.map(|var| (declaration.key(var).as_ref().map(spelling), var))
}

fn shape(declaration: &Declaration) -> String {
    let keys = declaration.keys.as_ref();
    match (keys, declaration.variables.len()) {
        (None, _) => "a single unknown".into(),
        (Some(_), 0) => "an empty array".into(),
        (Some(keys), len) => format!(
            "{}, keyed from {} to {}",
            counted(len, "unknown"),
            keys.key(0).quoted(),
            keys.key(len - 1).quoted()
        ),
    }
}

impl<'a> Pairing<'a> {
    /// Finds every answer of `to` in `from`.
    pub(super) fn new(from: &'a Model, to: &'a Model) -> Result<Self, Diagnostic> {
        // A `def` declares its helpers afresh at each call, so a name may have several.
        let mut by_name: FxHashMap<(&str, bool), Vec<&Declaration>> = FxHashMap::default();
        let name = |it: &'a Declaration| (it.name.as_str(), it.role == Role::Answer);
        from.declarations.iter().rev().for_each(|it| by_name.entry(name(it)).or_default().push(it));
        let mut namesakes = vec![None; to.variables.len()];
        for declaration in &to.declarations {
            let other = by_name.get_mut(&name(declaration)).and_then(Vec::pop);
            let vars: FxHashMap<_, _> = other.into_iter().flat_map(keyed).collect();
            keyed(declaration)
                .for_each(|(key, var)| namesakes[var.index()] = vars.get(&key).copied());
            let missing = declaration.variables.clone().find(|&var| namesakes[var].is_none());
            if let (Some(missing), Role::Answer) = (missing, declaration.role) {
                return Err(mismatch(from, to, Var(missing as u32), other));
            }
        }
        Ok(Self { from, to, namesakes })
    }

    pub(super) fn namesake(&self, var: Var) -> Option<Var> {
        self.namesakes[var.index()]
    }

    /// The variable of `from` that an answer variable of `to` stands for.
    pub(super) fn source(&self, var: Var) -> Var {
        self.namesake(var).expect("every answer is paired")
    }

    /// A solution of `from` as an answer to `to`, or the variable whose value `to` lacks.
    pub(super) fn translate(&self, solution: &[i64]) -> Result<Answer, Var> {
        let code = |(variable, var): (&crate::model::Variable, u32)| {
            if variable.role == Role::Helper {
                return Ok(None);
            }
            let source = self.source(Var(var));
            let value = self.from.variables[source.index()].domain.value(solution[source.index()]);
            code_by_spelling(&variable.domain, &value).map(Some).ok_or(source)
        };
        self.to.variables.iter().zip(0..).map(code).collect()
    }

    /// Each code of `to` as an expression over `own`, the codes of `from`, with a helper at its
    /// least. Also the conditions that the values are in the domains of `to`.
    pub(super) fn images(
        &self,
        exprs: &mut Exprs,
        own: &[Expr],
    ) -> Result<(Vec<Expr>, Vec<Expr>), Overflow> {
        let (mut images, mut conditions) = (Vec::new(), Vec::new());
        for (variable, var) in self.to.variables.iter().zip(0..) {
            if variable.role == Role::Helper {
                images.push(exprs.constant(variable.domain.bounds().0));
            } else {
                let (image, condition) = self.image(exprs, own, Var(var), self.source(Var(var)))?;
                images.push(image);
                conditions.push(condition);
            }
        }
        Ok((images, conditions))
    }

    /// The code that `var` has for the value of `source`, and whether it has one.
    pub(super) fn image(
        &self,
        exprs: &mut Exprs,
        own: &[Expr],
        var: Var,
        source: Var,
    ) -> Result<(Expr, Expr), Overflow> {
        let (code, from) = (own[source.index()], &self.from.variables[source.index()].domain);
        let to = &self.to.variables[var.index()].domain;
        Ok(match (from, to) {
            (Domain::Bool | Domain::Interval { .. }, Domain::Bool | Domain::Interval { .. }) => {
                let image = clamp(exprs, code, to.bounds());
                (image, exprs.compare(Comparison::Equal, image, code))
            }
            (Domain::Interval { .. }, Domain::Listed(values)) if from.size() > MOST_TABULATED => {
                let numbers =
                    (0..).zip(values.iter()).filter_map(|(at, it)| Some((at, it.as_int()?)));
                let cases: Vec<(i64, Expr)> = numbers
                    .map(|(at, number)| {
                        let number = exprs.constant(number);
                        (at, exprs.compare(Comparison::Equal, code, number))
                    })
                    .collect();
                let image = exprs.linear(cases.iter().copied(), 0)?;
                (clamp(exprs, image, to.bounds()), exprs.any(cases.iter().map(|it| it.1)))
            }
            _ => {
                let listed: FxHashMap<String, i64> = match to {
                    Domain::Listed(values) => values.iter().map(spelling).zip(0..).collect(),
                    _ => FxHashMap::default(),
                };
                let code_of = |value: Value| match to {
                    Domain::Listed(_) => listed.get(&spelling(&value)).copied(),
                    _ => to.code(&value),
                };
                let (min, max) = from.bounds();
                let codes: Vec<Option<i64>> =
                    (min..=max).map(|it| code_of(from.value(it))).collect();
                let table = codes.iter().map(|it| it.unwrap_or(to.bounds().0)).collect();
                let is_there = codes.iter().map(|it| i64::from(it.is_some())).collect();
                (exprs.lookup(code, table), exprs.lookup(code, is_there))
            }
        })
    }
}

/// The nearest value within the bounds.
pub(super) fn clamp(exprs: &mut Exprs, mut value: Expr, (min, max): (i64, i64)) -> Expr {
    if exprs.bounds(value).0 < min {
        let least = exprs.constant(min);
        value = exprs.max(vec![value, least]);
    }
    if exprs.bounds(value).1 > max {
        let most = exprs.constant(max);
        value = exprs.min(vec![value, most]);
    }
    value
}

fn mismatch(from: &Model, to: &Model, var: Var, other: Option<&Declaration>) -> Diagnostic {
    let declaration = to.declaration_of(var);
    let (name, here) = (&declaration.name, to.sources.locate(declaration.span));
    let error = match other {
        Some(other) => {
            Diagnostic::error(format!("`{name}` has different shapes in the two puzzles"))
                .at(here)
                .label(shape(declaration))
                .related(from.sources.locate(other.span), shape(other))
                .note(format!("only the first of these has `{}`", to.name_of(var)))
        }
        None => {
            let names: Vec<&str> = from.answers().map(|it| it.name.as_str()).collect();
            let known = match names.is_empty() {
                true => "the other has no vars".to_owned(),
                false => format!("the other has `{}`", names.join("`, `")),
            };
            Diagnostic::error(format!("only one of the two puzzles has the var `{name}`"))
                .at(here)
                .note(known)
        }
    };
    error.help("solutions are compared var by var, so give both the same names and keys; what is no part of the answer is a `helper`")
}
