//! Making a model in Rust, with no `.puz` text.

use std::ops::{Deref, DerefMut, RangeInclusive};

use super::{
    Declaration, Domain, Expr, Exprs, Model, Objective, Origin, Role, Rule, Sense, Var, Variable,
};
use crate::base::{Keys, Source, Span};

/// A model being built. It has the methods of [`Exprs`] too, to make expressions.
#[derive(Debug, Default)]
pub struct ModelBuilder(Model);

impl ModelBuilder {
    /// Declares one unknown.
    pub fn unknown(&mut self, name: &str, domain: RangeInclusive<i64>) -> Expr {
        self.declare(name, 1, None, domain)[0]
    }

    /// Declares a list of unknowns.
    pub fn variables(
        &mut self,
        name: &str,
        count: usize,
        domain: RangeInclusive<i64>,
    ) -> Vec<Expr> {
        self.declare(name, count, Some(Keys::Indices), domain)
    }

    fn declare(
        &mut self,
        name: &str,
        count: usize,
        keys: Option<Keys>,
        domain: RangeInclusive<i64>,
    ) -> Vec<Expr> {
        if domain.is_empty() && count > 0 {
            self.require(Expr::FALSE);
        }
        let (min, max, role) = (*domain.start(), *domain.end().max(domain.start()), Role::Answer);
        let model = &mut self.0;
        let variables = model.variables.len()..model.variables.len() + count;
        model
            .variables
            .resize(variables.end, Variable { domain: Domain::Interval { min, max }, role });
        model.declarations.push(Declaration {
            name: name.into(),
            span: Span::default(),
            role,
            variables: variables.clone(),
            keys,
            frame: None,
        });
        variables.map(|var| model.exprs.variable(Var(var as u32), (min, max))).collect()
    }

    /// Adds a rule: that the expression is not 0.
    pub fn require(&mut self, condition: Expr) {
        let is_condition = matches!(self.bounds(condition), (0.., ..=1));
        let condition = if is_condition {
            condition
        } else {
            self.compare(super::Comparison::Unequal, condition, Expr::FALSE)
        };
        self.0.rules.push(Rule { condition, origin: Origin::default() });
    }

    /// Sets the objective.
    pub fn optimise(&mut self, sense: Sense, value: Expr) {
        self.0.objective = Some(Objective { sense, value, origin: Origin::default() });
    }

    pub fn finish(mut self) -> Model {
        // Every span points here.
        self.0.sources.add(Source::new("<model>", ""));
        self.0
    }
}

impl Deref for ModelBuilder {
    type Target = Exprs;

    fn deref(&self) -> &Exprs {
        &self.0.exprs
    }
}

impl DerefMut for ModelBuilder {
    fn deref_mut(&mut self) -> &mut Exprs {
        &mut self.0.exprs
    }
}
