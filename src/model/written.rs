//! The compiled puzzle, before any rewriting. Every printed solution is checked against it.

use indexmap::IndexMap;

use super::{Declaration, Evaluation, Expr, Exprs, Origin, Role, Var, Variable};
use crate::base::{Rectangle, Sources, Value};

/// What is asked of a puzzle. With an objective, it is asked of the best solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    One,
    Unique,
    All,
    Count,
}

impl Goal {
    pub const ALL: [Goal; 4] = [Goal::One, Goal::Unique, Goal::All, Goal::Count];

    /// The word for it after `find`.
    pub fn name(self) -> &'static str {
        match self {
            Goal::One => "one",
            Goal::Unique => "unique",
            Goal::All => "all",
            Goal::Count => "count",
        }
    }

    pub fn named(name: &str) -> Option<Goal> {
        Self::ALL.into_iter().find(|goal| goal.name() == name)
    }
}

/// A condition that every solution meets. One that is always true is kept, as [`Expr::TRUE`].
#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Expr,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Minimize,
    Maximize,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub sense: Sense,
    pub value: Expr,
    pub origin: Origin,
}

/// A grid param that only one `given` reads, left open so that a batch shares the model.
///
/// The rules hold none of its clues. A clue `v` in cell `i` asks that `cells[i]` has the value `v`.
#[derive(Clone, Debug)]
pub struct ClueSlot {
    pub param: String,
    pub rectangle: Rectangle,
    /// In reading order.
    pub cells: Vec<Var>,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub variables: Vec<Variable>,
    /// In the order of their variables.
    pub declarations: Vec<Declaration>,
    pub exprs: Exprs,
    pub rules: Vec<Rule>,
    pub objective: Option<Objective>,
    /// What its `find` asks for.
    pub goal: Goal,
    /// The value of each param, in order of declaration.
    pub params: IndexMap<String, Value>,
    pub slot: Option<ClueSlot>,
    /// The texts that its spans refer to.
    pub sources: Sources,
}

impl Model {
    /// The declarations that make up a solution.
    pub fn answers(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.declarations.iter().filter(|declaration| declaration.role == Role::Answer)
    }

    pub fn has_helpers(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.role == Role::Helper)
    }

    pub fn declaration_of(&self, var: Var) -> &Declaration {
        &self.declarations[self.declarations.partition_point(|d| d.variables.end <= var.index())]
    }

    /// The variable as its author would write it: `x`, `queen[3]`, `cell[0, 4]`.
    pub fn name_of(&self, var: Var) -> String {
        let declaration = self.declaration_of(var);
        let Some(key) = declaration.key(var) else { return declaration.name.clone() };
        let written = key.quoted().to_string();
        let bare = if key.is_tuple() { &written[1..written.len() - 1] } else { &written };
        format!("{}[{bare}]", declaration.name)
    }

    /// The value of a declared name. An assignment has a code for each variable, helpers too.
    pub fn value_of(&self, declaration: &Declaration, assignment: &[i64]) -> Value {
        declaration.shaped(|var| self.variables[var.index()].domain.value(assignment[var.index()]))
    }

    /// The rules that an assignment breaks. `evaluation` is left holding every expression's value.
    pub fn broken_rules<'a>(
        &'a self,
        assignment: &[i64],
        evaluation: &'a mut Evaluation,
    ) -> impl Iterator<Item = &'a Rule> + use<'a> {
        evaluation.run(&self.exprs, assignment);
        self.rules.iter().filter(|rule| evaluation.value(rule.condition) == 0)
    }
}
